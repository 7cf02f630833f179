"""After `forget --purge`, no file that graphify wrote has the memory's words."""

import json
import shutil
import time
from pathlib import Path

import pytest

from graphify import Vault
from graphify.automation.telegram.store import open_store
from graphify.memory.checkpoint import save_checkpoint
from graphify.memory.writer import write
from graphify.purge.traces import Traces
from graphify.support import hook_log
from graphify.support.buffer import using_buffer
from graphify.support.folders import vault_folder

SAID = "Never mention Zanzibar to the café's auditors"
NOTES = {"Tea.md": "Brewed in a warm [[Pot]].", "Pot.md": "Made of clay."}
APP = {".obsidian/app.json": "{}"}


def holding(text, folder):
    files = [file for file in Path(folder).rglob("*") if file.is_file()]
    return [file for file in files if text.encode() in (file.name.encode() + file.read_bytes()).lower()]


@pytest.mark.parametrize("app", [APP, {}], ids=["vault", "folder"])
@pytest.mark.parametrize("cache", ["kept", "deleted"])
def test_no_file_of_ours_has_it(make_vault, cli, tmp_path, monkeypatch, app, cache):
    digest = {"20-JOURNAL/2026-01-05_digest.md": f"- Ran it. {SAID}. <!-- o1 o2 --> ^r1\nMy own line.\n"}
    (tmp_path / "above").mkdir()
    vault = make_vault(NOTES | app | digest, name="above/vault")
    Path(".claude").mkdir()
    made = vault.remember(SAID, type="preference", tags=["audit"])
    vault.remember("The auditors come to the café in May", tags=["audit"])
    write(vault.root, lambda writer: save_checkpoint(writer, "Tea", f"- Finish what was asked: {SAID}\n- Wash up"))
    state = vault_folder("state", vault.root)
    replaced = state / "replaced/1/rules/old.md"
    replaced.parent.mkdir(parents=True)
    replaced.write_text("- Never mention **Zanzibar** to the\n  café's auditors.\n- Keep this.\n", encoding="utf-8")
    hook_log.log("Stop", f"{made.path}: cannot be written")
    for name in ("nightly-errors.log", "buffer-damaged-1.sqlite"):
        (state / name).write_text(f"error: {SAID}", encoding="utf-8")
    as_json = json.dumps({"text": f"Hi.\n{SAID}"})
    with open_store(vault.root) as store, store:
        store.execute("INSERT INTO updates (id, time, heard) VALUES (1, 0, ?)", [as_json])
        store.execute("INSERT INTO cards (id, card) VALUES ('c', ?)", [as_json])
        store.execute("INSERT INTO outbox (chat, method, body) VALUES (1, 'sendMessage', ?)", [as_json])
        store.execute("INSERT INTO for_agent VALUES (1, 0, ?, '')", [SAID])
    with using_buffer(vault.root) as buffer:
        buffer.execute("INSERT INTO questions VALUES (?, ?, '[]')", [time.time(), f"Why {SAID.lower()}?"])
    assert cli("nightly", "--vault", vault.root).status == 0
    assert holding("zanzibar", vault.root / "40-DAILY-REPORTS")
    vault.build(obsidian=True)
    vault.build("shared", formats=["json", "report"], text=False)
    Vault(vault.root.parent).build("from above")
    Vault(vault.root / "40-MEMORY").recall("auditors")
    make_vault(NOTES, name="other").build("joined", join=[vault.root])
    if cache == "deleted":
        shutil.rmtree(tmp_path / "graphify-home/cache")

    run = cli("forget", made.id, "--purge", "--vault", vault.root)
    assert (run.status, run.err) == (0, "")
    assert holding("zanzibar", tmp_path) == []
    assert replaced.read_text() == "- [erased].\n- Keep this.\n"
    assert holding("my own line", vault.root) and holding("wash up", vault.root)
    assert sorted(file.name for file in Path("shared").iterdir()) == [".gitignore", "GRAPH_REPORT.md", "graph.json"]
    assert holding("brewed", "shared") == []
    assert Path("graphify-out/graph.html") in holding("brewed", "graphify-out")
    assert holding("brewed", vault.root / "60-graphify" if app else "graphify-out/obsidian-vault/60-graphify")


@pytest.mark.parametrize("app", [APP, {}], ids=["vault", "folder"])
def test_exports_of_which_all_record_is_lost_are_removed(make_vault, cli, tmp_path, app):
    vault = make_vault(NOTES | app)
    made = vault.remember(SAID)
    vault.build(obsidian=True)
    shutil.rmtree(tmp_path / "graphify-home")
    assert "graph.json: had the erased memory" in cli("forget", made.id, "--purge", "--vault", vault.root).err
    assert holding("zanzibar", tmp_path) == []


@pytest.mark.parametrize("escape", ["&amp;", "&#10;", "\\u003c", "\\n"])
def test_an_edited_export_is_found_to_have_the_memory_despite_its_escapes(make_vault, cli, escape):
    vault = make_vault(NOTES)
    made = vault.remember("Zanzibar & Pemba & Mafia are where the servers stand")
    vault.build()
    edited = Path("graphify-out/graph.graphml.edited-1")
    edited.write_text(f"Zanzibar {escape} Pemba {escape} Mafia are where the servers stand", encoding="utf-8")
    assert edited.name in cli("forget", made.id, "--purge", "--vault", vault.root).err


def test_exports_that_moved_with_the_vault(make_vault, cli, tmp_path):
    vault = make_vault(NOTES | APP)
    made = vault.remember(SAID)
    vault.build(vault.root / "site", obsidian=True)
    moved = vault.root.rename(tmp_path / "moved")
    assert cli("forget", made.id, "--purge", "--vault", moved).err == ""
    assert holding("zanzibar", tmp_path) == []
    assert moved / "site/graph.json" in holding("brewed", moved)


def test_the_users_own_words_stay_and_are_pointed_out(make_vault, cli):
    vault = make_vault({"Diary.md": f"I said: {SAID}."})
    run = cli("forget", vault.remember(SAID).id, "--purge", "--vault", vault.root)
    assert "Diary.md: still has words of the erased memory" in run.err
    assert holding("zanzibar", vault.root) == [vault.root / "Diary.md"]


@pytest.mark.parametrize(
    ("said", "text", "left"),
    [
        ("Use tabs", "We use *tabs*, and abuse tabs.", "We [erased]*, and abuse tabs."),
        ("Yes. The gateway drops calls.", "Yes, the gateway drops calls? Yes.", "[erased]? Yes."),
        ("Yes. The gateway drops calls.", "Now the gateway drops calls. Yes.", "Now [erased]. Yes."),
        ("暗号は桜です", "あの暗号は桜ですよ", "あの[erased]よ"),
        ("", "Anything", "Anything"),
    ],
)
def test_what_counts_as_a_memorys_words(said, text, left):
    assert Traces(said, others=[]).erased_from(text) == left
