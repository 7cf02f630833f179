"""A project with a vault, and the client's side of the hooks."""

import io
import json
from contextlib import closing
from contextvars import copy_context
from itertools import count

from graphify.agent import briefing, jobs
from graphify.interfaces.claude.hooks import answer
from graphify.memory.editing import properties_of
from graphify.memory.memories import text_in
from graphify.support.buffer import open_buffer
from graphify.support.hook_log import log_file
from graphify.worker import work


class Client:
    """Calls the hooks in this process, and runs the worker when a hook has answered."""

    def __init__(self, vault, tmp_path, monkeypatch):
        self.vault, self.project, self.session = vault, tmp_path / "shop", "one"
        self.transcript, self._numbers = tmp_path / "transcript.jsonl", count()
        self.project.mkdir()
        monkeypatch.chdir(self.project)
        monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
        for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CONFIG_DIR"):
            monkeypatch.delenv(name, raising=False)
        self._started = []
        monkeypatch.setattr(jobs, "start_worker", self._started.append)
        monkeypatch.setattr(briefing, "start_worker", lambda _: self.work())

    def hook(self, event, guardrails=False, **own):
        given = {"session_id": self.session, "cwd": str(self.project), "transcript_path": str(self.transcript)} | own
        out = copy_context().run(answer, event, io.BytesIO(json.dumps(given).encode()).read, None, guardrails)
        if self._started:
            self._started.clear()
            self.work()
        return json.loads(out) if out else None

    def work(self):
        copy_context().run(work, self.vault.root)

    def context(self, event="SessionStart", **own):
        reply = self.hook(event, **own)
        assert reply is None or reply["hookSpecificOutput"]["hookEventName"] == event
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def bash(self, command, event="PreToolUse", **own):
        return self.context(event, tool_name="Bash", tool_input={"command": command}, **own)

    def said(self, role, content, **own):
        record = {"type": role, "timestamp": "2026-01-01T10:00:00.000Z", "message": {"content": content}} | own
        with self.transcript.open("a", encoding="utf-8") as lines:
            lines.write(json.dumps(record) + "\n")

    def used(self, name, result="ok", failed=False, **given):
        call = f"toolu_{next(self._numbers)}"
        self.said("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        self.said("user", [{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}])

    def rows(self, query):
        with closing(open_buffer(self.vault.root)) as buffer:
            return buffer.execute(query).fetchall()

    @property
    def memories(self):
        notes = [file.read_text(encoding="utf-8") for file in sorted(self.vault.root.glob("40-MEMORY/*/*.md"))]
        return {text_in(note): properties_of(note) for note in notes}

    @property
    def active_memories(self):
        return {text: properties for text, properties in self.memories.items() if "archived" not in properties}

    @property
    def log(self):
        return log_file().read_text(encoding="utf-8") if log_file().exists() else ""
