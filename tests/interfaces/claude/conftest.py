import pytest

from interfaces.claude.hooking import Client


@pytest.fixture
def client(make_vault, tmp_path, monkeypatch):
    return Client(make_vault({}), tmp_path, monkeypatch)
