"""Commands take only what they were asked to take, and a purge reaches what a vault left behind."""

import json
import os
import re
import shutil

import pytest

from graphify.memory.checkpoint import _digest, _texts, _without_old_save
from graphify.notes.periodic import Calendar, NameFormat
from graphify.support.folders import user_folder, vault_folder

SAID = "The zanzibar ledger is kept under the stairs"


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({".obsidian/app.json": "{}", "Notes/essay.md": "An essay on tides and the moon.\n"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


@pytest.mark.parametrize("purge", [[], ["--purge"]])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_forgetting_a_link_leaves_the_note(vault, cli, link, purge):
    essay, path = vault.root / "Notes/essay.md", "40-MEMORY/fact/essay.md"
    (vault.root / path).parent.mkdir(parents=True)
    link(essay, vault.root / path)
    cli("reinforce", path)
    before = essay.read_text()
    cli("forget", *purge, path)
    assert not os.path.lexists(vault.root / path)
    assert essay.read_text() == before


@pytest.mark.parametrize("purge", [[], ["--purge"]])
def test_a_copy_outside_the_memory_folder_stays(vault, cli, purge):
    memory = vault.remember(SAID)
    kept = shutil.copy(vault.root / memory.path, vault.root / "00 ledger.md")
    cli("forget", *purge, memory.id)
    assert not (vault.root / memory.path).exists()
    assert SAID in kept.read_text()


def test_an_id_on_two_reworded_lines_is_refused(vault, cli):
    note = vault.root / "00-INBOX/Tasks.md"
    note.parent.mkdir()
    note.write_text("- [ ] Pay April invoice ^t12345zz\n- [ ] Pay March invoice ^t12345zz\n")
    refused = cli("tasks", "done", "t12345zz", "--global")
    ids = {month: key for key, month in re.findall(r"(t\w+) \(Pay (\w+)", refused.err)}
    assert sorted(ids) == ["April", "March"]
    cli("tasks", "done", ids["March"], "--global")
    assert re.findall(r"\[(.)\] Pay (\w+)", note.read_text()) == [(" ", "April"), ("x", "March")]


@pytest.mark.parametrize("recorded", [True, False])
def test_a_purge_reaches_what_a_deleted_vault_left(vault, cli, tmp_path, recorded):
    memory = vault.remember(SAID)
    old = shutil.copytree(vault.root, tmp_path / "old")
    cli("build", old, "--out", tmp_path / "exports")
    state = vault_folder("state", old)
    assert (state / "communities.json").exists()
    (state / "learnings.json").write_text(json.dumps({"waiting": [SAID, "Another"]}))
    if not recorded:
        (state / "vault.json").unlink()
    shutil.rmtree(old)
    assert "exports of a former vault" in cli("forget", "--purge", memory.id).err
    files = [file for kind in ("cache", "state") for file in user_folder(kind).rglob("*") if file.is_file()]
    assert [file for file in files if b"zanzibar" in file.read_bytes().lower()] == []
    assert json.loads((state / "learnings.json").read_text()) == {"waiting": ["[erased]", "Another"]}


@pytest.mark.parametrize("name", ["GRAPH_REPORT.md", "graph.cypher", "graph.json"])
def test_an_edited_export_is_set_aside_and_named_by_a_purge(vault, cli, name):
    memory, out = vault.remember(SAID), vault.root / "graphify-out"
    cli("build", vault.root, "--out", out, "--format=report", "--format=cypher", "--format=json")
    edited = (out / name).read_text() + "My own line\n"
    (out / name).write_text(edited)
    assert f"{name}.edited-1" in cli("build", vault.root, "--out", out).err
    assert "My own line" not in (out / name).read_text()
    assert f"{name}.edited-1" in cli("forget", "--purge", memory.id).err
    assert (out / f"{name}.edited-1").read_text() == edited


def test_an_import_does_not_bring_back_what_was_purged(vault, cli, tmp_path):
    source = tmp_path / "export.json"
    source.write_text(json.dumps({"memories": [{"key": "one", "type": "preference", "value": SAID}]}))
    cli("import", source)
    (note,) = vault.root.glob("40-MEMORY/*/*.md")
    cli("forget", "--purge", note.relative_to(vault.root))
    assert cli("import", source).status == 0
    assert list(vault.root.glob("40-MEMORY/*/*.md")) == []


OLD = "## Completed\n\n- Parser\n\n## Remaining\n\n- Lexer\n- Docs\n\n## Blockers\n\n## Notes\n"


def test_an_old_checkpoint_keeps_only_the_typed_line():
    note = _without_old_save(OLD.replace("- Docs", "- Call Ana\n- Docs"), _digest(_texts(OLD)))
    assert _texts(note) == ("", "- Call Ana", "", "")
    assert "Parser" not in note


def test_an_old_checkpoint_that_was_reworded_is_moved_out_of_the_way():
    note = _without_old_save(OLD.replace("Docs", "Docs for Ana"), _digest(_texts(OLD)))
    assert _texts(note) == ("", "", "", "")
    assert note.endswith("(out of date)\n\n**Completed**\n\n- Parser\n\n**Remaining**\n\n- Lexer\n- Docs for Ana\n")


@pytest.mark.parametrize("name", ["2024-03-02", "2024-03-02 Trip", "2024-03-02-trip", "Trip (2024-03-02)"])
def test_a_titled_daily_note_is_dated_by_the_format(name):
    calendar = Calendar((NameFormat("Daily/", "YYYY-DD-MM"),))
    assert calendar.date_of(f"Daily/{name}.md") == "2024-02-03"
    assert calendar.date_of(f"Other/{name}.md") is None
