"""A real Ollama on loopback, with models made from downloads, so that its own registry is never needed."""

import hashlib
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest
from huggingface_hub import snapshot_download


class Ollama(NamedTuple):
    url: str
    home: Path
    environment: dict[str, str]

    def download(self, repository, wanted):
        folder = self.home / repository
        snapshot_download(repository, local_dir=folder, cache_dir=folder / ".cache", allow_patterns=wanted)
        return folder

    def add_embedding_model(self, name):
        wanted = ["config.json", "modules.json", "1_Pooling/config.json", "tokenizer*.json", "model.safetensors"]
        folder, files = self.download("sentence-transformers/all-MiniLM-L6-v2", wanted), {}
        with httpx.Client(base_url=self.url, timeout=120, trust_env=False) as client:
            for file in (file for pattern in wanted for file in folder.glob(pattern)):
                content = file.read_bytes()
                files[file.relative_to(folder).as_posix()] = digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
                client.post(f"/api/blobs/{digest}", content=content).raise_for_status()
            created = client.post("/api/create", json={"model": name, "files": files, "stream": False})
        assert created.json() == {"status": "success"}

    def add_chat_model(self, name):
        wanted = ["config.json", "tokenizer*.json", "special_tokens_map.json", "model.safetensors"]
        folder = self.download("HuggingFaceTB/SmolLM2-135M-Instruct", wanted)
        # With a thread for each core, one busy core holds up every token.
        (folder / "Modelfile").write_text("FROM .\nPARAMETER num_thread 1\n")
        created = subprocess.run(["ollama", "create", name], cwd=folder, env=self.environment, capture_output=True)
        assert created.returncode == 0, created.stderr[-500:]


class ChatModel(NamedTuple):
    url: str
    name: str

    def configure(self, provider="ollama", **more):
        """Make it the chat model of the test's scratch user."""
        url = self.url + "/v1" * (provider == "openai")
        settings = {"chat_provider": provider, "chat_url": url, "chat_model": self.name} | more
        file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))


@contextmanager
def running_ollama(home):
    assert shutil.which("ollama"), "ollama is not on the PATH"
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=environment, stdout=log, stderr=log)
    try:
        _wait_for(f"http://{host}")
        yield Ollama(f"http://{host}", home, environment)
    finally:
        server.terminate()
        server.wait()
        shutil.rmtree(home)  # pytest would keep three runs' worth of models


def _wait_for(url):
    for _ in range(150):
        try:
            return httpx.get(f"{url}/api/version", timeout=120, trust_env=False)
        except httpx.ConnectError:
            time.sleep(0.2)
    pytest.fail("ollama did not start")
