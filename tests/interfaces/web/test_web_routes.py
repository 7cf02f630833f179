"""The routes give what the commands give."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

from graphify.agent.learnings.state import Evidence, LearningsState, ProjectLearnings, Proposal, write_state
from graphify.index import refresh
from graphify.support.buffer import open_buffer
from graphify.support.hook_log import log, log_file

NOTES = {"Otter.md": "The otter eats fish near the [[River]].", "River.md": "It runs north.\n"}


@pytest.fixture
def in_a_project(tmp_path):
    (tmp_path / "work" / ".git").mkdir()
    return tmp_path / "work"


def test_recall_and_ask_match_the_commands(serving, cli):
    client = serving(NOTES | {"Mink.md": "---\nproject: zoo\n---\nIt eats fish too."})
    vault = ("--vault", client.vault.root, "--json")
    for more, flags in (({}, ()), ({"k": 1}, ("-k", 1)), ({"project": "zoo", "budget": 99}, ("--project", "zoo"))):
        found = client.post("/api/recall", json={"query": "fish"} | more).json()
        assert found["hits"]
        assert found == cli("recall", "fish", *flags, *vault).json
    for question, answered in (("What does the otter eat?", True), ("Who won the cup?", False)):
        answer = client.post("/api/ask", json={"question": question}).json()
        assert answer == cli("ask", question, *vault).json
        assert answer["answered"] is answered


def test_recall_takes_filters_in_place_of_a_query(serving):
    client = serving({"Zoo/Mink.md": "fed:: true", "Zoo/Otter.md": "fed:: false", "Cat.md": "fed:: true"})
    found = client.post("/api/recall", json={"folder": "Zoo", "where": {"fed": True}}).json()
    assert [hit["path"] for hit in found["hits"]] == ["Zoo/Mink.md"]
    assert client.post("/api/recall", json={"query": " "}).status_code == 422


def test_related_is_as_the_command_gives_it(serving, make_vault, cli):
    notes = {"Otter.md": "It eats trout.", "Heron.md": "It spears trout.", "Oak.md": "A tree."}
    found = serving(notes).get("/api/related?path=Otter.md").json()
    assert [hit["path"] for hit in found["hits"]] == ["Heron.md"]
    assert found == cli("related", "Otter", "--json", "--vault", make_vault({}).root).json


def test_an_edit_shows_in_the_next_request(serving, make_vault):
    client = serving(NOTES)
    before = client.get("/api/health").json()["revision"]
    assert client.get("/api/health").json()["revision"] == before
    make_vault({"River.md": "It runs south."})
    assert client.get("/api/note?path=River.md").json() == {
        "path": "River.md",
        "title": "River",
        "text": "It runs south.",
    }
    assert client.get("/api/health").json()["revision"] != before


def test_those_who_wait_share_one_scan(make_vault, monkeypatch):
    ours, scans, arrivals = make_vault(NOTES).session(), [], threading.Semaphore(0)
    scan, clock = refresh.take_inventory, ours._turns._clock
    monkeypatch.setattr(refresh, "take_inventory", lambda *given: scans.append(1) or scan(*given))
    ours._turns._clock = iter(lambda: (next(clock), arrivals.release())[0], None)
    with ThreadPoolExecutor(8) as threads:
        with ours._turns._lock:
            answers = [threads.submit(ours.read, "Otter.md") for _ in range(8)]
            for _ in answers:
                arrivals.acquire()
        assert [answer.result() for answer in answers] == [("Otter", NOTES["Otter.md"])] * 8
    assert len(scans) == 1


def test_memories_are_the_newest_that_hold(serving):
    dated = {f"40-MEMORY/fact/{day}.md": f"---\ncreated: 2024-01-0{day}\n---\nFact {day}." for day in (1, 3, 2)}
    client = serving(dated | {"40-MEMORY/archive/Gone.md": "---\ncreated: 2025-01-01\n---\nGone."})
    assert [one["text"] for one in client.get("/api/memories?limit=2").json()["memories"]] == ["Fact 3.", "Fact 2."]


def test_tasks_are_added_once_and_ticked_in_their_note(serving, cli, in_a_project):
    client = serving(NOTES)
    added = client.post("/api/tasks", json={"text": "Fix the login crash"}).json()
    task, note = added["task"], client.vault.root / added["task"]["path"]
    assert (added["status"], task["project"], task["category"]) == ("created", "global", "bug")
    assert client.post("/api/tasks", json={"text": "fix the login crash"}).json() == added | {"status": "unchanged"}
    assert client.get("/api/tasks").json() == cli("tasks", "--vault", client.vault.root, "--json").json

    assert client.patch(f"/api/tasks/{task['id']}", json={"status": "done"}).json() == task | {"status": "done"}
    assert "- [x] Fix the login crash" in note.read_text()
    assert [len(client.get(f"/api/tasks{query}").json()["tasks"]) for query in ("", "?all=true")] == [0, 1]
    client.patch(f"/api/tasks/{task['id']}", json={"status": "open"})
    assert "- [ ] Fix the login crash" in note.read_text()

    assert client.patch("/api/tasks/login", json={"status": "done"}).status_code == 404
    assert "no category" in client.post("/api/tasks", json={"text": "Sleep", "category": "x"}).json()["detail"]
    assert client.post("/api/tasks", json={"text": "Sleep", "project": "Zoo"}).json()["task"]["project"] == "zoo"


def test_proposals_are_decided_in_their_own_project(serving, in_a_project, tmp_path):
    client = serving(NOTES | {"Diary.md": "---\nprivate: true\n---\nMine."})
    (shop := tmp_path / "shop" / ".git").mkdir(parents=True)
    evidence = [Evidence("It runs north.", "River.md"), Evidence("Mine.", "Diary.md")]
    skill = Proposal("aaaaaa", "new-skill", "deploy", "Tag, then push.", "2024", score=0.9, evidence=evidence)
    rule = Proposal("aaaaaa", "new-rule", "tabs", "Never indent with tabs.", "2024")
    projects = {
        "global": ProjectLearnings(proposals=[rule]),
        "shop": ProjectLearnings(proposals=[skill], folder=str(shop.parent)),
    }
    write_state(client.vault.root, LearningsState(projects))

    first, second = client.get("/api/proposals").json()["proposals"]
    assert (first["project"], second["project"]) == ("shop", "global")
    assert [one["path"] for one in first["evidence"]] == ["River.md"]

    def decide(project, status):
        return client.patch("/api/proposals/aaaaaa", json={"project": project, "status": status}).json()

    assert "Tag, then push." in (shop.parent / decide("shop", "approved")["path"]).read_text()
    assert not (in_a_project / ".claude").exists()
    assert decide("global", "rejected") == {"path": None}
    assert "rejected already" in decide("global", "approved")["detail"]
    assert "no proposal" in decide("other", "approved")["detail"]
    assert client.get("/api/proposals").json() == {"proposals": []}


def test_health_follows_the_hooks_and_the_night(serving, cli):
    client = serving(NOTES)
    root, quiet = client.vault.root, client.get("/api/health").json()
    assert (quiet["hooks"], quiet["nightly"]) == ({"last_activity": None, "errors": []}, None)

    assert cli("nightly", "--vault", root).status == 0
    log_file().write_text("half a line\tStop\tcut\n")
    log("Stop", "no transcript")
    with closing(open_buffer(root)) as buffer:
        buffer.execute("INSERT INTO observations VALUES ('o', 's', 1e9, '/', 'Bash', 'ls', '', 0, NULL)")
        buffer.execute("INSERT INTO jobs VALUES (1, 'scan', 's', 2e9, '/', ?)", [json.dumps({})])
    health = client.get("/api/health").json()
    assert health["waiting"] == {"observations": 1, "jobs": 1}
    assert datetime.fromisoformat(health["hooks"]["last_activity"]).timestamp() == 2e9
    assert [(one["event"], one["message"]) for one in health["hooks"]["errors"]] == [("Stop", "no transcript")]
    assert health["nightly"]["problems"] == []
    assert datetime.fromisoformat(health["nightly"]["time"]).timestamp() <= time.time()


def test_an_empty_vault_has_empty_answers(serving):
    client = serving({})
    assert [client.get(f"/api/{name}").json() for name in ("memories", "tasks")] == [{"memories": []}, {"tasks": []}]
    assert client.post("/api/recall", json={"query": "otter"}).json() == {"hits": []}
    assert client.get("/api/graph").status_code == 204


def test_a_pair_is_listed_and_settled(serving):
    new, old = "40-MEMORY/fact/New.md", "40-MEMORY/fact/Old.md"
    linked = '---\ncreated: 2026-02-02\nmay_conflict_with: ["[[Old]]", "[[Hidden]]"]\n---\nTea'
    client = serving({new: linked, old: "Coffee", "40-MEMORY/fact/Hidden.md": "---\nprivate: true\n---\nRum"})
    (pair,) = client.get("/api/doubts").json()["pairs"]
    assert (pair["newer"]["text"], pair["older"]["text"]) == ("Tea", "Coffee")
    assert client.post("/api/settle", json={"path": new, "other": old}).status_code == 422
    assert client.post("/api/settle", json={"path": "40-MEMORY/fact/Hidden.md", "keep": "none"}).status_code == 404
    assert client.post("/api/settle", json={"path": new, "other": old, "keep": "older"}).json()["retired"] == new
    assert client.get("/api/doubts").json() == {"pairs": [], "outdated": []}
