import pytest
from fastapi.testclient import TestClient

from graphify.interfaces.web.app import make_app

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def serving(make_vault):
    """A client with the token, of a vault with these files. Its `vault` is that vault."""

    def start(files):
        vault = make_vault({".obsidian/app.json": "{}"} | files)
        app, headers = make_app(vault.root, TOKEN), {"Authorization": f"Bearer {TOKEN}"}
        client = TestClient(app, "http://127.0.0.1:8765", raise_server_exceptions=False, headers=headers)
        client.vault = vault
        return client

    return start
