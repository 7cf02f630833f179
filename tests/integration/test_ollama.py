"""Vectors from a real Ollama, through its own route and through its OpenAI-compatible one."""

import hashlib
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download

from meanings import NOTES, QUERY, configure

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    program = shutil.which("ollama")
    assert program, "ollama is not on the PATH"
    home = tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with (home / "log").open("w") as log:
        server = subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log)
    try:
        with httpx.Client(base_url=f"http://{host}", timeout=120, trust_env=False) as client:
            wait_for(client)
            import_model(client, home / "model")
        yield f"http://{host}"
    finally:
        server.terminate()
        server.wait()


def wait_for(client):
    for _ in range(150):
        try:
            return client.get("/api/version")
        except httpx.ConnectError:
            time.sleep(0.2)
    pytest.fail("ollama did not start")


def import_model(client, folder):
    wanted = ["config.json", "modules.json", "1_Pooling/config.json", "tokenizer*.json", "model.safetensors"]
    snapshot_download(
        "sentence-transformers/all-MiniLM-L6-v2", local_dir=folder, cache_dir=folder / ".cache", allow_patterns=wanted
    )
    files = {}
    for file in (file for pattern in wanted for file in Path(folder).glob(pattern)):
        content = file.read_bytes()
        files[file.relative_to(folder).as_posix()] = digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        client.post(f"/api/blobs/{digest}", content=content).raise_for_status()
    created = client.post("/api/create", json={"model": "minilm", "files": files, "stream": False})
    assert created.json() == {"status": "success"}


@pytest.mark.parametrize(("provider", "route"), [("ollama", ""), ("openai", "/v1")])
def test_recall_finds_a_note_by_meaning(ollama, make_vault, cli, provider, route):
    vault = make_vault(NOTES)
    configure(provider=provider, url=ollama + route, model="minilm")
    assert cli("embed", "--vault", vault.root, "--json").json == {"model": "minilm", "passages": 4, "embedded": 4}
    assert vault.recall(QUERY)[0].path == "Vehicle.md"


def test_a_model_that_was_not_pulled_is_named(ollama, make_vault, cli):
    configure(provider="ollama", url=ollama)
    run = cli("embed", "--vault", make_vault(NOTES).root)
    assert run.status == 1
    assert "404" in run.err
    assert "nomic-embed-text" in run.err
