"""Readers go on during a long write, and get nothing that was hidden meanwhile."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from graphify.automation.mission_control import turns
from graphify.index import refresh, search
from graphify.index.database import with_index
from graphify.index.workers import workers
from graphify.memory.writer import write

NOTES = {
    "Otter.md": "The otter eats fish near the [[River]].",
    "River.md": "It runs north, past the quarry.",
    "00-INBOX/List.md": "- [ ] Count the fish in the quarry\n",
    "40-MEMORY/fact/Depth.md": "The quarry is deep.",
}
QUARRY = ["00-INBOX/List.md", "40-MEMORY/fact/Depth.md", "River.md"]
PATIENCE = 60  # seconds


@contextmanager
def held(work):
    """Run `work` in a thread, and this block while that is in the pause that it is given."""
    paused, released = threading.Event(), threading.Event()

    def pause(*_):
        paused.set()
        assert released.wait(PATIENCE)

    with ThreadPoolExecutor(1) as threads:
        result = threads.submit(work, pause)
        try:
            assert paused.wait(PATIENCE)
            yield
        finally:
            released.set()
        result.result()


def index_locked(root):
    def lock(index, pause):
        with index.transaction(writing=True):
            pause()

    return held(lambda pause: with_index(root, lambda index: lock(index, pause)))


def found(client, query):
    return sorted(hit["path"] for hit in client.post("/api/recall", json={"query": query}).json()["hits"])


def all_that_is_said(client):
    routes = ["tasks", "memories", "doubts", "related?path=Otter.md", *(f"note?path={path}" for path in QUARRY)]
    answers = [client.get(f"/api/{route}") for route in routes]
    answers.append(client.post("/api/recall", json={"query": "quarry fish"}))
    answers.append(client.post("/api/ask", json={"question": "Where is the quarry?"}))
    assert {answer.status_code for answer in answers} <= {200, 404}
    return " ".join(answer.text for answer in answers)


@pytest.fixture
def client(serving):
    client = serving(NOTES)
    assert set(QUARRY) <= set(found(client, "quarry"))
    return client


@pytest.mark.parametrize(("module", "step"), [(refresh, "_update_files"), (search, "catch_up")])
def test_a_fresh_build_leaves_readers_the_index_as_it_was(client, monkeypatch, module, step):
    before = found(client, "quarry")

    def build(pause):
        real = getattr(module, step)
        monkeypatch.setattr(module, step, lambda *given, **named: pause() or real(*given, **named))
        client.vault.build("out", formats=["json"], fresh=True)

    with held(build):
        assert found(client, "quarry") == before
    assert found(client, "quarry") == before


@pytest.mark.parametrize(
    "hidden",
    [
        {path: f"---\nprivate: true\n---\n{NOTES[path]}" for path in QUARRY},
        {path: f"{NOTES[path]}\n\nprivate:: true" for path in QUARRY},
        {path: f"%% {NOTES[path]} %%" for path in QUARRY},
        {".graphifyignore": "\n".join(QUARRY)},
    ],
)
def test_what_is_hidden_during_a_write_is_not_served(client, make_vault, hidden):
    assert "quarry" in all_that_is_said(client)
    with index_locked(client.vault.root):
        make_vault(hidden)
        assert "quarry" not in all_that_is_said(client)
        assert found(client, "otter") == ["Otter.md"]


def test_a_journals_copy_of_a_page_goes_with_the_page(client):
    root = client.vault.root
    page = root / client.vault.wiki("Dam", "Beavers dammed the stream.").path
    assert len(found(client, "beavers")) == 2
    with index_locked(root):
        page.write_text(page.read_text() + "\nprivate:: true\n")
        assert found(client, "beavers") == []


def test_an_edit_during_a_write_is_read_from_the_disk_and_found_afterwards(client, make_vault):
    before = client.get("/api/health").json()["revision"]
    with index_locked(client.vault.root):
        make_vault({"River.md": "It runs south.", "00-INBOX/List.md": "- [ ] Feed the otter\n"})
        assert client.get("/api/health").json()["revision"] != before
        assert client.get("/api/note?path=River.md").json()["text"] == "It runs south."
        assert [task["text"] for task in client.get("/api/tasks").json()["tasks"]] == ["Feed the otter"]
    deadline = time.monotonic() + PATIENCE  # the server's own update now has the lock, and readers do not wait for it
    while "River.md" not in found(client, "south"):
        assert time.monotonic() < deadline


def test_readers_go_on_while_the_text_tables_lag(client, make_vault):
    root = make_vault({"River.md": "---\nprivate: true\n---\nPast the quarry.", "00-INBOX/List.md": "Empty."}).root
    with workers() as pool:
        with_index(root, lambda index: refresh.refresh(index, root, pool))
    with index_locked(root):
        assert found(client, "quarry") == ["40-MEMORY/fact/Depth.md"]
        assert "Past the quarry" not in all_that_is_said(client)


def test_the_servers_own_long_update_holds_up_nobody(client, make_vault, monkeypatch):
    real = refresh._update_files
    monkeypatch.setattr(turns, "_MOMENTS_A_TURN", 0)

    def update(pause):
        monkeypatch.setattr(refresh, "_update_files", lambda *given, **named: pause() or real(*given, **named))
        make_vault({"Heron.md": "It spears trout."})
        client.get("/api/health")

    with held(update):
        assert "Otter.md" in found(client, "otter")


def test_a_task_that_waits_for_another_writer_holds_up_no_reader(client, monkeypatch):
    waiting = threading.Event()
    real = turns.is_vault_locked
    monkeypatch.setattr(turns, "is_vault_locked", lambda root: waiting.set() or real(root))
    with ThreadPoolExecutor(1) as threads:
        with held(lambda pause: write(client.vault.root, pause)):
            added = threads.submit(client.post, "/api/tasks", json={"text": "Feed the otter"})
            assert waiting.wait(PATIENCE)
            assert "Otter.md" in found(client, "otter")
            assert not added.done()
        assert added.result().json()["status"] == "created"
