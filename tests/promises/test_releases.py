"""What each release stored still opens, whole. The files in `releases/` are never changed."""

import json
import shutil
from contextlib import closing
from math import inf
from pathlib import Path

import pytest

from graphify import Vault
from graphify.agent.learnings.state import read_state
from graphify.analysis.ask import asked_lately
from graphify.automation.scout.state import ScoutState
from graphify.automation.telegram.for_agent import take_messages
from graphify.memory.checkpoint import load_checkpoint
from graphify.memory.writer import write
from graphify.support.buffer import open_buffer
from graphify.support.folders import vault_folder


@pytest.fixture(params=sorted(Path(__file__).with_name("releases").iterdir()), ids=lambda release: release.name)
def root(request, tmp_path, monkeypatch):
    root = shutil.copytree(request.param / "vault", tmp_path / "vault")
    shutil.copytree(request.param / "state", vault_folder("state", root), dirs_exist_ok=True)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    return root


@pytest.fixture
def run(root, cli):
    def run(*words):
        done = cli(*words, "--json")
        assert (done.status, done.err) == (0, "")
        return done.json

    return run


def test_memories_keep_their_ids_and_history(root, run):
    rules = {one["text"]: one for one in run("rules", "--project", "shop")["rules"]}
    assert {"Keep tokens in httpOnly cookies", "Builds run on Jenkins", "Name branches after their ticket"} <= set(
        rules
    )
    assert not any("localStorage" in text or "Travis" in text for text in rules)
    assert run("reinforce", rules["Keep tokens in httpOnly cookies"]["id"])["reinforced"] == 2
    assert Vault(root).recall("localStorage")[0].title == "Keep tokens in httpOnly cookies"
    assert run("remember", "Builds run on Jenkins", "--project", "shop")["status"] == "reinforced"


def test_the_wiki_the_checkpoint_and_the_tasks(root, run):
    assert run("wiki", "auth-refresh", "Access tokens last ten minutes.", "--project", "shop")["status"] == "unchanged"
    assert write(root, load_checkpoint, "shop").remaining == "The logout button"
    assert [(one["text"], one["status"], one["category"]) for one in run("tasks", "--all")["tasks"]] == [
        ("Rotate the staging certificate", "open", "infra"),
        ("Renew the domain", "done", "project"),
    ]


@pytest.mark.parametrize(("page", "word"), [("auth-refresh", "minutes"), ("login", "gateway")])
def test_the_journal_hides_its_entry_on_a_page_that_is_made_private(root, run, page, word):
    assert "20-JOURNAL/" in str(run("recall", word))
    file = root / f"10-WIKI/shop/{page}.md"
    file.write_text(file.read_text(encoding="utf-8").replace("---\n", "---\nprivate: true\n", 1), encoding="utf-8")
    assert run("recall", word)["hits"] == []
    run("build")
    assert [file.name for file in Path("graphify-out").iterdir() if word.encode() in file.read_bytes()] == []
    assert "Traced the sign-outs" in str(run("recall", "race between tabs")["hits"])


def test_the_buffer_gives_up_its_questions_and_waiting_observations(root, run):
    with closing(open_buffer(root)) as buffer:
        assert [one.question for one in asked_lately(buffer, inf)] == ["where do sessions live?"]
    (memory,) = run("nightly")["memories"]
    assert "KeyError" in memory["summary"]


def test_proposals_wait_and_a_rejected_one_stays_rejected(root, run):
    assert [one["text"] for one in run("learnings", "approve", "--all", "--project", "shop")["approved"]] == [
        "Always tag before publishing."
    ]
    statuses = {one.change: one.status for one in read_state(root).of("shop").proposals}
    assert statuses == {"new-rule": "approved", "workflow-fix": "rejected"}


def test_communities_maps_and_claims(root, run):
    maps = {file.name for file in (root / "60-graphify/communities").iterdir()}
    run("build", "--obsidian")
    graph = json.loads(Path("graphify-out/graph.json").read_bytes())
    assert {f"{one['name']} (map).md" for one in graph["graph"]["communities"]} >= maps
    assert {file.name for file in (root / "60-graphify/communities").iterdir()} == maps
    assert "concept:token rotation" in {node["id"] for node in graph["nodes"]}


def test_the_bots_messages_and_the_scouts_feeds(root):
    assert [text.partition(": ")[2] for text in take_messages(root, root)] == ["The staging database is back"]
    assert [list(seen.validators) != [] for seen in ScoutState(root).feeds.values()] == [True]
