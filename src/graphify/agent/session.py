"""One call of a hook: what the client sent, and the project and vault that it is about."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.errors import GraphifyError
from graphify.settings import find_vault

if TYPE_CHECKING:
    from graphify.buffer import Buffer

Reply = dict[str, object] | None
_OWN_TOOLS = ("mcp__graphify__", "mcp__plugin_graphify_")


class Call:
    def __init__(self, event: str, payload: dict[str, object], vault: str | None, guardrails: bool) -> None:
        self.event, self.payload, self.guardrails, self._vault = event, payload, guardrails, vault
        self.session, self.agent = self.text("session_id")[:100], self.text("agent_id")[:100]
        self.tool, self.tool_use = self.text("tool_name")[:100], self.text("tool_use_id")[:100]
        self.prompt_id = self.text("prompt_id")[:100]
        given = payload.get("tool_input")
        self.tool_input: dict[str, object] = given if isinstance(given, dict) else {}

    def text(self, key: str) -> str:
        return text_of(self.payload.get(key))

    @property
    def is_own_tool(self) -> bool:
        return self.tool.startswith(_OWN_TOOLS)

    @cached_property
    def folder(self) -> Path:
        """Where the conversation began, since `cwd` follows the agent's `cd`."""
        return Path(os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd") or "."))

    @cached_property
    def root(self) -> Path:
        """It need not be there just now: what is buffered waits for a drive to be mounted."""
        if (vault := find_vault(self._vault, folder=self.folder)) is None:
            raise GraphifyError(f"{self.folder}: has no vault; run `graphify setup` there")
        return Path(os.path.realpath(os.path.expanduser(vault)))

    @cached_property
    def buffer(self) -> "Buffer":
        from graphify.buffer import open_buffer

        return open_buffer(self.root, patience=1 if self.event == "SessionEnd" else 3)

    def with_context(self, context: str) -> dict[str, object]:
        return {"hookSpecificOutput": {"hookEventName": self.event, "additionalContext": context}}

    def close(self) -> None:
        if "buffer" in self.__dict__:
            self.buffer.close()


def text_of(value: object) -> str:
    """JSON may hold half of a surrogate pair, which cannot be stored."""
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else value.encode(errors="replace").decode()
