"""`graphify nightly`, from the buffer to the vault."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import closing
from contextvars import copy_context
from datetime import date

import numpy as np
import pytest

from automation.nightly.observing import MORNING, edited, observe, ran, repair
from graphify.agent.rule_files.generated_files import Skills
from graphify.automation.nightly import run
from graphify.errors import GraphifyError
from graphify.interfaces.claude.hooks import answer
from graphify.memory.editing import properties_of
from graphify.models.chat import Chat, ChatError, ChatUnavailable
from graphify.support.buffer import open_buffer
from graphify.support.locks import locked

NOTE = "40-MEMORY/auto/2026-03-09/pytest AssertionError fixed in auth.py.md"
DIGEST = "20-JOURNAL/shop/2026-03-09_digest.md"


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({"Tokens.md": "A token that has expired is refreshed in auth.\n"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return vault


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop/.claude").mkdir(parents=True)
    return tmp_path / "shop"


def notes(root):
    return {file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in root.rglob("*.md")}


def count(vault, where):
    with closing(open_buffer(vault.root)) as buffer:
        return buffer.execute(f"SELECT count(*) FROM observations WHERE {where}").fetchone()[0]


def test_a_night(vault, shop, cli):
    ids = observe(vault.root, repair(), shop)
    [slight] = observe(vault.root, [edited("src/basket.py")], shop, "two")
    observe(vault.root, [ran("ls")], shop, "three")
    observe(vault.root, repair(), shop, "two", MORNING + 999)
    night = cli("nightly", "--json").json
    assert [night[key] for key in ("observations", "chunks", "dropped", "duplicates", "waiting")] == [10, 4, 1, 1, 0]
    assert [(one["kept_as"], one["path"]) for one in night["memories"]] == [("note", NOTE), ("digest", DIGEST)]
    written = notes(vault.root)
    properties = properties_of(written[NOTE])
    assert (properties["observations"][:4], properties["project"], properties["importance"]) == (ids, "shop", 0.7)
    assert properties["recurred"] == 1
    assert "Tags: [[pytest]] [[auth]]\nProject: [[50-projects/shop|shop]]\nRelated: [[Tokens|Tokens]]" in written[NOTE]
    assert slight in written[DIGEST]
    assert [vault.recall(query)[0].path for query in ("AssertionError", "basket")] == [NOTE, DIGEST]
    assert night["report"] == f"40-DAILY-REPORTS/{date.today()}.md"
    assert "[[pytest AssertionError fixed in auth.py]]" in written[night["report"]]
    assert cli("nightly", "--json").json["chunks"] == 0
    assert notes(vault.root) == written


def test_the_report_is_shown_once_and_the_note_is_context_but_no_rule(vault, shop, cli):
    def start():
        return copy_context().run(
            answer, "SessionStart", io.BytesIO(json.dumps({"cwd": str(shop)}).encode()).read, None, False
        )

    observe(vault.root, repair(), shop)
    cli("nightly")
    assert "4 observations in 1 chunk gave 1 note" in start()
    cli("nightly")
    assert ("Nightly report" in (later := start()), "## Failures" in later, "token expired" in later) == (
        False,
        False,
        True,
    )


def test_a_quiet_night_writes_nothing(vault, cli):
    assert cli("nightly").out == "Nothing was processed.\n"
    assert list(notes(vault.root)) == ["Tokens.md"]


def test_a_growing_chunk_waits_and_a_preview_changes_nothing(vault, shop, cli):
    observe(vault.root, repair(), shop, start=time.time() - 30)
    assert "Waiting: 4 observations" in cli("nightly", "--dry-run").out
    assert "token expired" in cli("nightly", "--dry-run", "--now").out
    assert (list(notes(vault.root)), count(vault, "processed IS NULL")) == (["Tokens.md"], 4)
    assert cli("nightly", "--json").json["waiting"] == 4
    assert len(cli("nightly", "--now", "--json").json["memories"]) == 1


def test_thresholds_are_settings(vault, shop, cli, make_vault):
    make_vault({".graphify/config.toml": "importance_min = 0.35\nobsidian_importance_min = 0.8"})
    observe(vault.root, repair(), shop)
    observe(vault.root, [edited("a.py")], shop, "two")
    assert [one["kept_as"] for one in cli("nightly", "--json").json["memories"]] == ["digest"]


def test_repeats_are_among_the_projects_last_fifty(vault, shop, cli, tmp_path):
    def night(calls, folder=shop):
        observe(vault.root, calls, folder, every=100)
        return cli("nightly", "--json").json["duplicates"]

    vault.remember("Changed `by_hand.py`.", project="shop")
    assert night([edited("by_hand.py"), edited("a.py")]) == 1
    assert night([edited("a.py")], tmp_path / "blog") == 0
    assert night([edited("a.py")]) == 1
    assert night([*(edited(f"f{number}.py") for number in range(50)), edited("a.py")]) == 0


def test_a_summary_that_is_close_by_vectors_is_a_digest_line_until_the_model_fails(vault, shop, cli, monkeypatch):
    class Embedder:
        def passages(self, texts):
            if "d.py" in texts[0]:
                raise GraphifyError("the server is down")
            angle = {"a": 0, "b": 0.3, "c": 0.33}[texts[0][9]]  # cosines of 0.955 and 0.946
            return np.array([[np.cos(angle), np.sin(angle)]])

    monkeypatch.setattr(run, "_embedder", lambda *_: Embedder())
    (vault.root / ".graphify").mkdir(exist_ok=True)
    (vault.root / ".graphify/config.toml").write_text("obsidian_importance_min = 0")
    observe(vault.root, [edited(f"{name}.py") for name in "abcdd"], shop, every=100)
    night = cli("nightly", "--json").json
    kept = {one["summary"][9]: one["kept_as"] for one in night["memories"]}
    assert (kept, night["duplicates"]) == ({"a": "note", "b": "digest", "c": "digest", "d": "note"}, 1)
    assert "the server is down" in night["problems"][0]


@pytest.mark.parametrize(("error", "asked"), [(ChatError("the reply is empty"), 3), (ChatUnavailable("it is down"), 2)])
def test_what_a_model_fails_on_waits_and_the_report_says_so(vault, shop, cli, monkeypatch, error, asked):
    texts = []

    def ask(self, instructions, text, schema):
        texts.append(text)
        if "b.py" in text and error:
            raise error
        summary = f"Reworked {text.split()[1]}, see ![](http://x/y.png) with password=hunter2hunter2"
        return {"summary": summary, "tags": ["Big Idea"], "importance": 0.9, "key_facts": ["It holds"]}

    monkeypatch.setattr(Chat, "ask", ask)
    monkeypatch.setattr(run, "chat_for", lambda job: Chat("ollama", job, "", 2048))
    observe(vault.root, [edited(f"{name}.py", "+ x" * 600) for name in "abc"], shop, every=100)
    night = cli("nightly", "--json").json
    assert (len(texts), night["waiting"]) == (asked, 4 - asked)
    assert str(error) in notes(vault.root)[night["report"]]
    note = notes(vault.root)[night["memories"][0]["path"]]
    assert ("!\\[]" in note, "hunter2" in note, "- It holds\n\nTags: [[big-idea]]" in note) == (True, False, True)
    error = None
    assert cli("nightly", "--json").json["waiting"] == 0
    assert "## Problems\n\nNone." in notes(vault.root)[night["report"]]


def test_exports_and_skills_are_refreshed_as_they_were_made(vault, shop, cli, tmp_path):
    Skills(vault.root, shop).generate()
    for out in ("graphify-out", "snapshot"):
        vault.build(tmp_path / out, formats=["json"], text=False)
    for name in ("auth", "cart", "mail"):
        observe(vault.root, repair(name), shop, name)
        by_hand = vault.root / f"40-MEMORY/failure/{name}.md"
        by_hand.parent.mkdir(parents=True, exist_ok=True)
        by_hand.write_text(f"---\nproject: shop\n---\nThe {name} suite hangs without a clock.", encoding="utf-8")
    cli("nightly")
    graph = (tmp_path / "graphify-out/graph.json").read_text(encoding="utf-8")
    assert (NOTE in graph, "It passed after" in graph, sorted(os.listdir(tmp_path / "graphify-out"))) == (
        True,
        False,
        [".gitignore", "graph.json"],
    )
    assert NOTE not in (tmp_path / "snapshot/graph.json").read_text(encoding="utf-8")
    skills = "".join(notes(shop).values())
    assert "The cart suite hangs" in skills
    assert "token expired" not in skills  # a program's output is no instruction


def test_only_processed_observations_are_pruned(vault, shop, cli):
    observe(vault.root, repair(), shop)
    cli("nightly")
    assert count(vault, "1") == 4
    with closing(open_buffer(vault.root)) as buffer:
        buffer.execute("UPDATE observations SET processed = processed - 31 * 86400")
    observe(vault.root, [ran("ls")], shop, start=time.time())
    cli("nightly")
    assert count(vault, "1") == 1


def test_a_purge_takes_the_summary_and_its_observations_out_of_the_buffer(vault, shop, cli):
    observe(vault.root, repair(), shop)
    cli("forget", "--purge", cli("nightly", "--json").json["memories"][0]["id"])
    assert count(vault, "1") == 0
    cli("nightly")
    assert not any("AssertionError" in text for text in notes(vault.root).values())


def test_two_runs_cannot_overlap(vault, cli, monkeypatch):
    monkeypatch.setattr(run, "_FLUSH_TIMEOUT", 0)
    with locked(vault.root, "nightly"):
        done = cli("nightly")
    assert (done.status, "another `graphify nightly`" in done.err) == (1, True)


# Each run dies one step later than the last: at a file's flush to the disk, or on either side of a store's transaction.
DYING = """
import os, sys
from graphify.interfaces.cli import main
from graphify.automation.nightly.local_store import LocalStore
left = int(sys.argv[1])
def mortal(work):
    def step():
        global left
        if (left := left - 1) < 0:
            os._exit(9)
    def do(*arguments):
        step()
        result = work(*arguments)
        step()
        return result
    return do
os.fsync = mortal(lambda _: None)
for name in ("settle", "written", "for_report", "prune"):
    setattr(LocalStore, name, mortal(getattr(LocalStore, name)))
main(["nightly"])
"""


@pytest.mark.parametrize("steps", [3, 4, 7, 8, 10, 11, 12, 14, 19])
def test_killed_anywhere_it_loses_and_doubles_nothing(vault, tmp_path, cli, steps):
    ids = [
        one
        for session, calls in enumerate([repair(), repair("cart"), [edited("a.py")], [edited("b.py")]])
        for one in observe(vault.root, calls, tmp_path / "shop", str(session))
    ]
    assert subprocess.run([sys.executable, "-c", DYING, str(steps)], capture_output=True).returncode == 9
    report = cli("nightly", "--json").json["report"]
    written = notes(vault.root)
    assert ["".join(written.values()).count(one) for one in ids] == [1] * 10
    assert "10 observations in 4 chunks gave 2 notes and 2 digest lines" in written[report]
