import time
from types import SimpleNamespace

import pytest

from automation.telegram.bot_api import running_telegram
from interfaces.claude.hooking import Client


@pytest.fixture
def telegram(scratch_home, monkeypatch):
    with running_telegram(monkeypatch) as server:
        yield server


@pytest.fixture
def client(make_vault, tmp_path, monkeypatch):
    """The agent, in the project `shop`, which is also the bot's working folder."""
    return Client(make_vault({}), tmp_path, monkeypatch)


@pytest.fixture
def pauses(monkeypatch):
    made = []
    monkeypatch.setattr("graphify.support.network.sleep", made.append)
    monkeypatch.setattr("graphify.automation.telegram.bot.time", SimpleNamespace(sleep=made.append, time=time.time))
    return made


@pytest.fixture
def once(cli, client, telegram, pauses):
    """Each call is a restart of the bot."""

    def run(status=0):
        ran = cli("telegram", "--once", "--json")
        assert ran.status == status, ran.err
        return ran

    return run


@pytest.fixture
def notes(client):
    root = client.vault.root
    return lambda folder="": {
        file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in (root / folder).rglob("*.md")
    }


@pytest.fixture
def on_disk(tmp_path):
    return lambda text: [
        file.name for file in tmp_path.rglob("*") if file.is_file() and text.encode() in file.read_bytes()
    ]
