"""The routes behind the page's tasks, answers and proposals."""

import json
import socket

import pytest

from graphify.support.folders import user_folder

PATH = "00-INBOX/List.md"
LIST = "- [/] See [[River]], [[Diary]] #water %% mine %% 📅 2026-03-01 #infra ^see\n  - [ ] Pack\n"
NOTES = {PATH: LIST, "River.md": "The river runs north.", "Diary.md": "---\nprivate: true\n---\nMine."}


@pytest.fixture
def client(serving):
    client = serving(NOTES)
    client.note = client.vault.root / PATH
    return client


def test_a_row_has_live_links_and_nothing_hidden(client):
    answer = client.get("/api/task-rows")
    row = answer.json()["tasks"][0]
    assert (row["mark"], row["wording"], row["fields"]) == ("/", "See [[River]], [[Diary]] #water", ["📅 2026-03-01"])
    links = [part["attributes"] for part in row["content"] if not isinstance(part, str)]
    assert [link.get("data-note") or link.get("data-node") for link in links] == ["River.md", None, "tag:water"]
    assert "mine" not in answer.text + client.delete("/api/tasks/see").text


def test_opening_a_task_again_gives_back_its_mark(client):
    for status in ("done", "cancelled", "open", "open"):
        assert client.patch("/api/tasks/see", json={"status": status}).json()["status"] == status
    assert client.note.read_text() == LIST


def test_a_change_to_an_older_version_is_refused(client):
    version = client.get("/api/task-rows").json()["tasks"][0]["version"]
    client.note.write_text(changed := LIST.replace("03-01", "04-01"))
    edit = client.patch("/api/tasks/see", json={"text": "Swim", "version": version})
    deletion = client.delete("/api/tasks/see", params={"version": version})
    refusal = f"{PATH}: is left as it is: this task has been changed in the note meanwhile"
    assert [edit.json()["detail"], deletion.json()["detail"]] == [refusal, refusal]
    assert client.note.read_text() == changed


def test_a_deletion_is_undone_once(client):
    undo = {"undo": client.delete("/api/tasks/see").json()["undo"]}
    assert "see" not in client.patch("/api/tasks/see", json={"status": "done"}).json()["detail"]
    assert [client.post("/api/tasks/restore", json=undo).status_code for _ in range(2)] == [204, 404]
    assert client.note.read_text() == LIST


@pytest.mark.parametrize("change", [{}, {"status": "done", "text": "Swim"}, {"text": " "}, {"text": "📅 2026-03-01"}])
def test_a_change_that_says_nothing_or_two_things_is_refused(client, change):
    assert client.patch("/api/tasks/see", json=change).status_code in (400, 422)
    assert client.note.read_text() == LIST


@pytest.mark.parametrize(("more", "failure"), [("", "timed out"), ('chat_provider = "nobody"', "`chat_provider`")])
def test_a_model_that_hangs_or_is_misnamed_is_mentioned_beside_the_quotes(client, more, failure):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        (config := user_folder("config") / "config.toml").parent.mkdir(parents=True, exist_ok=True)
        config.write_text(f'chat_model = "slow"\nchat_url = "http://127.0.0.1:{silent.getsockname()[1]}"\n{more}')
        answer = client.post("/api/ask", json={"question": "Where does the river run?", "wait": 0.05}).json()
    assert "runs north" in answer["answer"]
    assert failure in answer["model_failure"]


def test_a_markers_proposal_has_its_journal_entry_as_evidence(client):
    marker = {"topic": "tabs", "kind": "convention", "body": "Never indent with tabs."}
    client.vault.learnings.save(json=json.dumps(marker), project="global")
    (proposal,) = client.get("/api/proposals").json()["proposals"]
    (evidence,) = proposal["evidence"]
    assert evidence["quote"] == marker["body"]
    assert f"^{evidence['block']}" in (client.vault.root / evidence["path"]).read_text()

    def decide(status):
        return client.patch(f"/api/proposals/{proposal['id']}", json={"project": "global", "status": status}).json()

    decide("rejected")
    assert decide("approved") == {"detail": "this proposal was rejected already"}
