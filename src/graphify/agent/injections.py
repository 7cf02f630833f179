"""PreToolUse: the guardrails, and then the rules that fit the call."""

import time
from typing import TYPE_CHECKING

from graphify.agent.session import Call, Reply, text_of

if TYPE_CHECKING:
    from graphify.memory.reader import Reader
    from graphify.memory.rules import Rule

_MOST = 3
_PATIENCE = 2.0  # seconds


def handle(call: Call) -> Reply:
    if not call.tool or call.is_own_tool:
        return None
    if call.guardrails and (reason := _refusal(call)):
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": call.event, **denial}}
    return _reminder(call)


def _refusal(call: Call) -> str | None:
    """It needs no vault, and holds even when the settings cannot be read."""
    from graphify import feedback
    from graphify.claude.guardrails import refusal
    from graphify.errors import GraphifyError
    from graphify.settings import UserSettings, user_settings

    try:
        settings = user_settings()
    except GraphifyError as error:
        feedback.warn(str(error))
        settings = UserSettings()
    return refusal(call.tool, call.tool_input, call.text("cwd") or str(call.folder), settings.protected_services)


def _reminder(call: Call) -> Reply:
    from graphify.agent.frame import framed
    from graphify.agent.indexing import look
    from graphify.agent.tool_words import words_of
    from graphify.memory.fitting import fitting_rules, within

    weights, shown = words_of(call.tool, call.tool_input, str(call.folder)), _in_view(call)
    file = text_of(call.tool_input.get("file_path"))

    def fitting(reader: "Reader") -> "list[Rule]":
        rules = fitting_rules(reader, weights, shown, _MOST)
        if file and reader.db.execute("SELECT 1 FROM facts").fetchone():  # a repository is in the graph
            from graphify.memory.about_file import memories_about

            but = shown | {rule.memory.id for rule in rules}
            rules += memories_about(reader, str(call.folder / file), but, _MOST)
        return within(rules, reader.settings.injection_budget)

    rules = look(call, fitting, _PATIENCE, scan=False) if weights or file else None
    if not rules:
        return None
    with call.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        shown = _in_view(call)
        rules = [rule for rule in rules if rule.memory.id not in shown]
        buffer.executemany(
            "INSERT INTO injections (session, agent, time, memory, tool_use) VALUES (?, ?, ?, ?, ?)",
            [(call.session, call.agent, time.time(), rule.memory.id, call.tool_use) for rule in rules],
        )
    if not rules:
        return None
    lines = [f"- {rule.memory.type}: {rule.text} ({rule.memory.id})" for rule in rules]
    return call.with_context(framed("\n".join(["## Memories that bear on this tool call", *lines])))


def _in_view(call: Call) -> set[str]:
    """A subagent sees nothing of what its parent was shown."""
    query = "SELECT memory FROM injections WHERE session = ? AND agent = ? AND in_view"
    return {memory for (memory,) in call.buffer.execute(query, [call.session, call.agent])}
