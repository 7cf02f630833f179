"""Read-only notes, symbolic and hard links, modes and owners."""

import os
import stat
from pathlib import Path

import pytest
from notes_on_disk import TODAY, snapshot, text_of

from platforms import WINDOWS, needs_modes

MEMORY = "40-MEMORY/fact/Cache.md"
CACHE = "---\nid: m1\n---\nThe cache lasts an hour.\n"
PAGE = "10-WIKI/work/auth.md"
JOURNAL = f"20-JOURNAL/work/{TODAY}_user.md"
TASKS = "00-INBOX/work tasks.md"
as_root = pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give a file away")


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({MEMORY: CACHE, PAGE: "## Current state\n\nOld\n", JOURNAL: "Mine\n", TASKS: "- [ ] Pay rent\n"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.delenv("CLAUDECODE", raising=False)
    return vault


def mode_of(file):
    return stat.S_IMODE(file.stat().st_mode)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (PAGE, ["wiki", "auth", "New"]),
        ("10-WIKI/work", ["wiki", "billing", "New"]),
        (JOURNAL, ["wiki", "auth", "New"]),
        (JOURNAL, ["journal", "New"]),
        (TASKS, ["tasks", "add", "Renew the domain"]),
        (TASKS, ["tasks", "done", "rent"]),
        (MEMORY, ["reinforce", "m1"]),
        (MEMORY, ["remember", "The cache lasts an hour."]),
        (MEMORY, ["remember", "Nothing is cached", "--supersedes", "m1"]),
        (MEMORY, ["forget", "m1"]),
        (MEMORY, ["forget", "m1", "--purge"]),
    ],
)
def test_a_read_only_note_stops_a_command_before_it_changes_anything(vault, make_vault, cli, path, command):
    make_vault({"40-MEMORY/fact/Queue.md": "The queue is slow.\n\nRelated: [[Cache]]\n"})
    if WINDOWS and (vault.root / path).is_dir():
        pytest.skip("Windows has no read-only folders")
    (vault.root / path).chmod(0o555)
    before = snapshot(vault.root)
    run = cli(*command)
    assert run.status == 1 and f"{Path(path)}: is read-only" in run.err
    assert snapshot(vault.root) == before


@pytest.mark.parametrize("target", ["../../Notes/Mine.md", "../../../outside.md"])
@pytest.mark.parametrize("options", [[], ["--purge"]])
def test_forgetting_a_symbolic_link_leaves_its_target(vault, make_vault, cli, target, options):
    make_vault({"Notes/Other.md": ""})
    link = vault.root / "40-MEMORY/fact/Linked.md"
    (file := link.parent / target).write_text("My own words\n")
    link.symlink_to(target)
    run = cli("forget", "40-MEMORY/fact/Linked.md", *options)
    assert (run.status, file.read_text(), link.is_symlink()) == (0, "My own words\n", False)
    if options:
        assert "the text is still in" in run.err
    else:
        assert (vault.root / "40-MEMORY/archive/Linked.md").resolve() == file.resolve()


def test_a_memory_that_a_symbolic_link_leads_to_stays(vault, cli):
    (vault.root / "Shortcut.md").symlink_to(MEMORY)
    assert cli("forget", MEMORY, "--json").json["path"] == MEMORY
    assert "archived_in_place: true" in text_of(vault, "Shortcut.md")


def test_a_hard_link_stays_one_file(vault, cli, tmp_path):
    (other := tmp_path / "other.md").hardlink_to(vault.root / PAGE)
    cli("wiki", "auth", "New")
    assert other.samefile(vault.root / PAGE) and "\nNew\n" in other.read_text()


@needs_modes
def test_a_new_note_is_no_more_open_than_its_folder(vault):
    vault.root.chmod(0o700)
    vault.remember("Tea is at four")
    assert (mode_of(vault.root / "50-projects"), mode_of(vault.root / "50-projects/work.md")) == (0o700, 0o600)


@as_root
def test_root_leaves_notes_with_their_owner(vault, cli):
    for file in (vault.root, *vault.root.rglob("*")):
        os.chown(file, 1234, 5678)
    (vault.root / PAGE).chmod(0o640)
    cli("wiki", "auth", "New")
    assert {(file.stat().st_uid, file.stat().st_gid) for file in vault.root.rglob("*")} == {(1234, 5678)}
    assert mode_of(vault.root / PAGE) == 0o640
