"""The limits on feeds, Telegram, models, tasks and requests to `serve`."""

import gzip
import json
import time

import httpx
import pytest

from automation.scout.feed_server import configure, item, redirect, rss, serving
from automation.telegram.bot_api import running_telegram
from capping import start_capped
from models.chat_servers import Answer, Says, running

NOTE = "Stripe webhook signatures need the raw body, before the Express middleware parses JSON."


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({"Webhooks.md": NOTE, "Team.md": "Ana reviews on Mondays."})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


def test_feeds(vault, capped):
    long = item(f"{NOTE} " * 50, f"{NOTE} {'<div>' * 5000}" * 20)
    with serving() as server:
        server.pages = {
            "/large": b" " * 10_000_001,
            "/packed": gzip.compress(b" " * 50_000_000, compresslevel=1),
            "/round": redirect("/round"),
            "/many": rss(long, *(item(f"Number {number}") for number in range(300))),
        }
        configure({"dev": [server.url + path for path in server.pages]})
        found = capped("scout", "--json").json
    problems = ["is larger than 10 MB", "is larger than 10 MB", "redirects more than 5 times", ""]
    assert [feed["problem"] for feed in found["feeds"]] == problems
    assert found["feeds"][-1]["new"] == 200
    assert [len(one["title"]) <= 200 for one in found["items"]] == [True]


def test_the_text_of_an_item(vault, capped):
    pages = {"/": rss(item("Stripe webhook signatures", f"{NOTE} " * 1000), item(NOTE, f"{'<i></i>' * 3000}Unseen"))}
    with serving() as server:
        server.pages = pages
        configure({"dev": [server.url]})
        assert len(capped("scout", "--json").json["items"]) == 2
    written = "".join(note.read_text("utf-8") for note in vault.root.glob("30-RESEARCH/**/*.md"))
    assert "Unseen" not in written and 600 < max(map(len, written.split("\n"))) <= len("> ") + 700


@pytest.mark.integration
def test_feeds_that_take_too_long(vault, capped):
    def drip(handler):
        handler.answer(200, headers={"Content-Length": 100})
        for _ in range(100):
            handler.wfile.write(b" ")
            time.sleep(1)

    categories = "".join(f"<category>{number}</category>" for number in range(200_000))
    with serving() as server:
        server.pages = {"/drip": drip, "/tangled": rss(f"<item>{categories}</item>"), "/good": rss(item(NOTE))}
        configure({"dev": [server.url + path for path in server.pages]})
        found = capped("scout", "--json", cpu=60).json
    assert [feed["problem"] for feed in found["feeds"]] == ["took more than 30 seconds"] * 2 + [""]
    assert [one["title"] for one in found["items"]] == [NOTE]


def test_telegram(vault, capped, monkeypatch):
    with running_telegram(monkeypatch) as telegram:
        telegram.speak(b"", duration=601)
        telegram.speak(b"", file_size=20_000_001)
        telegram.speak(b"x" * 20_000_001)
        assert capped("telegram", "--once").status == 0
        assert ["10 minutes or 20 MB" in text for text in telegram.texts] == [True, True, False]
        assert "is larger than 20 MB" in telegram.texts[-1]
        assert capped("telegram", "--alert", "-", given=b"long " * 10_000).status == 0
        assert telegram.texts[-1].endswith("…") and len(telegram.texts[-1]) == len("Alert\n\n") + 3000


def test_a_task_from_telegram(vault, capped, monkeypatch):
    with running_telegram(monkeypatch) as telegram:
        telegram.write("Fix the " + "very " * 200 + "long thing")
        capped("telegram", "--once")
        telegram.press("Task")
        capped("telegram", "--once")
    [task] = capped("tasks", "--json").json["tasks"]
    assert 490 < len(task["text"]) <= 500 and task["text"].endswith("…")


def test_what_one_deep_build_sends_to_a_model(make_vault, capped):
    files = {f"n{number}.md": f"{NOTE} " * 5 for number in range(101)}
    vault = make_vault(files | {"a.md": "It is about a walrus. " * 20_000})
    with running(Says('{"concepts": [], "relations": []}')) as server:
        configure({}, chat_model="tiny", chat_url=server.url, chat_context=100_000)
        run = capped("build", vault.root, "--deep", "--format", "json")
    sent = [request.body["messages"][-1]["content"] for request in server.requests]
    assert "2 more files left for the next" in run.err
    assert (len(sent), sum("walrus" in text for text in sent)) == (20 + 99, 20)
    assert 11_000 < max(map(len, sent)) <= 12_000


@pytest.mark.parametrize(
    ("body", "fault"), [(" " * 20_000_001, "larger than 20 MB"), ("[" * 100_000, "is not JSON")], ids=["size", "depth"]
)
def test_a_model_s_answer(vault, capped, body, fault):
    with running(Answer(200, body)) as server:
        configure({}, chat_model="tiny", chat_url=server.url)
        run = capped("ask", "--json", "webhook signatures " * 1000)
    assert fault in run.err
    assert run.json["citations"][0]["quote"] == NOTE


def test_requests_to_serve(vault):
    with start_capped("serve", "--port", "0") as server:
        try:
            link = next(line for line in server.stdout if "#token=" in line)
            address, token = link.strip().split("#token=")
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            with httpx.Client(base_url=f"{address}api", headers=headers, trust_env=False, timeout=60) as client:
                refused = [
                    client.post("/recall", json={"query": "a" * 64_000}),
                    client.post("/recall", content=iter([json.dumps({"query": "a" * 64_000}).encode()])),
                    client.post("/recall", content="[" * 60_000),
                    client.post("/recall", json={"query": "a" * 4001}),
                    client.post("/ask", json={"question": "a" * 4001}),
                    client.post("/recall", json={"query": "a", "k": 201}),
                    client.get("/memories?limit=201"),
                    client.post("/tasks", json={"text": "a" * 501}),
                ]
                assert [one.status_code for one in refused] == [413, 413, 400, 422, 422, 422, 422, 422]
                assert client.post("/recall", json={"query": "stripe"}).json()["hits"][0]["path"] == "Webhooks.md"
        finally:
            server.terminate()
