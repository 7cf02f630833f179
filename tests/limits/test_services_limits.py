"""The limits on feeds, Telegram, models' answers, tasks and requests to `serve`."""

import gzip
import json
import subprocess
import sys

import httpx
import pytest

from limits.conftest import _cap
from models.chat_servers import Answer, running
from scout.feed_server import configure, item, redirect, rss, serving
from telegram.bot_api import running_telegram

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
    command = [sys.executable, "-m", "graphify", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=_cap) as server:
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
                    client.post("/recall", json={"query": "a", "k": 201}),
                    client.get("/memories?limit=201"),
                    client.post("/tasks", json={"text": "a" * 501}),
                ]
                assert [one.status_code for one in refused] == [413, 413, 400, 422, 422, 422, 422]
                assert client.post("/recall", json={"query": "stripe"}).json()["hits"][0]["path"] == "Webhooks.md"
        finally:
            server.terminate()
