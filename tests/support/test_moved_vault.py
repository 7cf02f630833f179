"""A vault's state follows it when it moves, and goes to no other vault."""

import json
import os
import shutil
from contextvars import copy_context
from pathlib import Path

import pytest

from graphify import Vault
from graphify.agent.jobs import waiting_jobs
from graphify.interfaces.claude.hooks import answer
from graphify.support.folders import user_folder, vault_folder
from graphify.support.project_bindings import read_bindings
from graphify.support.vault_identity import records
from graphify.support.vault_identity.recognise import path_after_move
from graphify.support.vault_identity.records import default_folder_name, read_record, write_record
from platforms import WINDOWS


def make_vault(root, text="Sow beans in May."):
    (root / ".obsidian").mkdir(parents=True)
    (root / "Garden.md").write_text(text)
    (root / "Home.md").write_text("Alike in every vault.")
    return root


def skip_without_birth(folder):
    if not records.folder_id(str(folder)).birth:
        pytest.skip("this disk cannot tell a folder from a later one with its inode")


def state(root):
    return vault_folder("state", root)


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    root = make_vault(tmp_path / "disk" / "notes")
    Vault(root).recall("beans")
    return root


@pytest.fixture
def new(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return tmp_path / "elsewhere" / "garden"


def move_across_disks(old, new):
    shutil.copytree(old, new, copy_function=shutil.copyfile)
    shutil.rmtree(old)


MOVES = pytest.mark.parametrize("move", [os.rename, move_across_disks])


@MOVES
def test_state_and_cache_follow(old, new, move):
    folders = state(old), vault_folder("cache", old)
    (old / "out").mkdir()
    move(old, new)
    before = sorted(new.rglob("*"))
    assert Vault(new).recall("beans")[0].path == "Garden.md"
    assert (state(new), vault_folder("cache", new)) == folders
    assert path_after_move(new, old / "out") == new / "out"
    assert sorted(new.rglob("*")) == before


def test_a_renamed_vault_is_known_whatever_was_edited(old, new):
    folder = state(old)
    old.rename(new)
    (new / "Garden.md").write_text("All new.")
    skip_without_birth(new)
    assert state(new) == folder


def test_a_link_is_the_same_vault(old, new):
    new.symlink_to(old)
    assert state(new) == state(old)


@pytest.mark.parametrize(
    ("name", "spelled"),
    [("notes", "NOTES"), ("caf\u00e9", "cafe\u0301"), ("cafe\u0301", "caf\u00e9")],
    ids=["case", "decomposed", "composed"],
)
def test_another_spelling_is_the_same_vault(tmp_path, monkeypatch, name, spelled):
    root = make_vault(tmp_path / name)
    folder, stat, opening = state(root), os.stat, os.open

    def as_on_a_mac(call):
        return lambda path, *rest, **more: call(os.fspath(path).replace(spelled, name), *rest, **more)

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", as_on_a_mac(stat))
        patch.setattr(os, "open", as_on_a_mac(opening))
        patch.setattr(records, "_birth", lambda path, status: read_record(folder.name).identity.birth)
        assert state(root.with_name(spelled)) == folder
    assert read_record(folder.name).former_paths == ()


def test_two_folders_whose_names_differ_only_in_unicode_form_are_two_vaults(tmp_path):
    composed, decomposed = make_vault(tmp_path / "caf\u00e9"), tmp_path / "cafe\u0301"
    if decomposed.exists():
        pytest.skip("this disk takes both for one name")
    assert state(composed) != state(make_vault(decomposed))


def test_a_copy_is_another_vault(old, new):
    folder = state(old)
    shutil.copytree(old, new)
    assert state(new) != folder == state(old)


def test_a_copy_does_not_steal_from_a_renamed_vault(old, new):
    folder = state(old)
    shutil.copytree(old, new)
    renamed = old.rename(old.with_name("renamed"))
    assert state(new) != folder == state(renamed)


def test_a_copy_does_not_steal_from_an_unplugged_disk(old, new):
    record = read_record(state(old).name)
    write_record(record._replace(identity=record.identity._replace(device=record.identity.device + 1)))
    move_across_disks(old, new)
    assert state(new).name != record.name


def test_a_vault_that_is_restored_or_mounted_anew_keeps_its_state(old, new):
    record = read_record(state(old).name)
    write_record(record._replace(identity=record.identity._replace(device=record.identity.device + 1)))
    assert state(old).name == record.name
    move_across_disks(old, new)
    move_across_disks(new, old)
    assert state(old).name == record.name


@pytest.mark.parametrize("by_statx", [False, True])
def test_a_new_vault_with_a_reused_inode_inherits_nothing(old, monkeypatch, by_statx):
    if by_statx:
        monkeypatch.setattr(records, "_generation", lambda path: "", raising=False)
    record = read_record(state(old).name)
    shutil.rmtree(old)
    make_vault(old, "Pay the rent.")
    write_record(record._replace(identity=record.identity._replace(inode=old.stat().st_ino, birth="earlier")))
    skip_without_birth(old)
    assert state(old).name != record.name


def test_a_state_folder_without_a_record_is_adopted(tmp_path):
    root = make_vault(tmp_path / "notes")
    (folder := user_folder("state") / default_folder_name(str(root))).mkdir(parents=True)
    assert state(root) == folder


@pytest.mark.skipif(WINDOWS and "WINEPREFIX" in os.environ, reason="Wine keeps no time of creation for a file")
def test_also_if_the_vault_moved_before_it_had_a_record(old, new):
    folder = state(old)
    for name in ("vault.json", "sample.json"):
        (folder / name).unlink()
    assert state(Path(shutil.copytree(old, new.with_name("copy")))) != folder
    old.rename(new)
    assert state(new) == folder


def test_purge_reaches_the_index_from_before_the_move(old, new, cli):
    memory = cli("remember", "The gate code word is xylophone", "--vault", str(old), "--json").json["id"]
    old.rename(new)
    assert cli("forget", memory, "--purge", "--vault", str(new)).status == 0
    ours = [file for kind in ("cache", "state") for file in user_folder(kind).rglob("*") if file.is_file()]
    assert not [file for file in ours if b"xylophone" in file.read_bytes()]


@pytest.fixture
def project(old, tmp_path, cli, monkeypatch):
    (folder := tmp_path / "shop" / ".claude").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr("graphify.agent.jobs.start_worker", lambda root: None)
    assert cli("setup", "--vault", str(old)).status == 0
    return folder.parent


def say(project, prompt="Remember that the shop closes on Mondays"):
    event = json.dumps({"session_id": "s", "cwd": str(project), "prompt": prompt}).encode()
    printed = copy_context().run(answer, "UserPromptSubmit", lambda size: event, None, False)
    return json.loads(printed)["systemMessage"]


def has_note(root):
    return any("closes on Mondays" in note.read_text() for note in root.rglob("*.md"))


@MOVES
@pytest.mark.parametrize("words", [("recall", "beans"), ("doctor",), ("setup",), ("build",)], ids=lambda one: one[0])
def test_what_waited_arrives_once_a_command_sees_the_vault(old, new, project, cli, move, words):
    move(old, new)
    said = say(project)
    assert "waiting" in said and "noted" not in said
    doctor = cli("doctor")
    assert doctor.status == 1 and "is missing, with 1 job" in doctor.out

    assert cli(*words, "--vault", str(new)).status == 0
    assert has_note(new) and not old.exists()
    assert read_bindings() == {str(project): str(new)}
    assert cli("doctor").status == 0
    assert "Garden" in cli("recall", "beans", "--vault", str(old)).out  # as a timer asks


def test_a_newcomer_at_the_old_path_gets_neither_ties_nor_notes(old, new, project, cli):
    folder = state(old)
    old.rename(new)
    make_vault(old, "Pay the rent.")
    assert "waiting" in say(project)
    assert state(old) != folder and not waiting_jobs(old)
    cli("recall", "beans", "--vault", str(new))
    assert has_note(new) and not has_note(old)
    assert read_bindings() == {str(project): str(new)}


@pytest.mark.parametrize("same_path", [False, True])
def test_setup_with_a_new_vault_brings_the_projects_waiting_notes(old, new, project, cli, same_path):
    shutil.rmtree(old)
    say(project)
    vault = old if same_path else new
    assert cli("setup", "--vault", str(vault)).status == 0
    assert has_note(vault) and read_bindings() == {str(project): str(vault)}


def test_lint_names_a_sync_conflict_copy(old, cli):
    note = old / cli("remember", "Water at dusk", "--vault", str(old), "--json").json["path"]
    copy = Path(shutil.copy(note, note.with_name(f"{note.stem}.sync-conflict-20260101-101010-ABCDEFG.md")))
    findings = cli("lint", "--vault", str(old), "--json").json["findings"]
    assert [old / one["path"] for one in findings if one["kind"] == "copied-note"] == [copy]
