"""A project called shop beside a vault, and transcripts as Claude Code writes them."""

import io
import json
import shutil
from pathlib import Path

import pytest

DAY = "2026-03-10"
JOURNAL = f"20-JOURNAL/shop/{DAY}_user.md"


def marker(topic, body, kind="decision", **more):
    fields = {"topic": topic, "kind": kind, **more, "body": body}
    return "<!-- learning\n" + "".join(f"{name}: {value}\n" for name, value in fields.items()) + "-->"


def said(text, day=DAY, time="12:00:00", **more):
    message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
    return json.dumps({"type": "assistant", "message": message, "timestamp": f"{day}T{time}.000Z", **more})


class Shop:
    def __init__(self, top, cli, monkeypatch):
        self.top, self.cli, self.monkeypatch = top, cli, monkeypatch
        self.folder, self.vault, self._transcripts = top / "shop", top / "vault", 0
        (self.folder / ".claude").mkdir(parents=True)
        self.vault.mkdir()
        monkeypatch.chdir(self.folder)

    def run(self, *arguments):
        return self.cli("learnings", *arguments, "--vault", self.vault)

    def transcript(self, *lines):
        """A line that is not JSON is what the assistant said."""
        self._transcripts += 1
        file = self.top / f"session-{self._transcripts}.jsonl"
        file.write_text("".join(f"{line if line[0] == '{' else said(line)}\n" for line in lines), encoding="utf-8")
        return file

    def save(self, *lines):
        return self.run("save", self.transcript(*lines), "--json")

    def scan(self, *lines):
        return self.run("scan", self.transcript(*lines), "--json")

    def pipe(self, text, *arguments):
        self.monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return self.run("save", *(arguments or ["-"]), "--json")

    def put(self, path, text):
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())

    def read(self, path):
        return (self.folder / path).read_bytes().decode()

    def note(self, path):
        return (self.vault / path).read_text(encoding="utf-8")

    def state_of(self, topic):
        return self.note(f"10-WIKI/shop/{topic}.md").split("## Current state")[1].split("## Sources")[0].strip()

    def journal(self):
        return "".join(file.read_text(encoding="utf-8") for file in sorted(self.vault.glob("20-JOURNAL/shop/*.md")))

    def files(self):
        return {file: file.read_bytes() for top in (self.folder, self.vault) for file in top.rglob("*.md")}

    @property
    def state_file(self) -> Path:
        return next(self.top.glob("graphify-home/state/*/learnings.json"))

    def lose_state(self):
        shutil.rmtree(self.top / "graphify-home")


@pytest.fixture(name="shop")
def shop_fixture(tmp_path, cli, monkeypatch):
    for name in ("CLAUDECODE", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Shop(tmp_path.resolve(), cli, monkeypatch)
