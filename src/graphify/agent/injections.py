"""Show the rules that fit a tool call, each once for as long as the agent still has it in view."""

import time

from graphify.agent.frame import framed
from graphify.agent.indexing import read_memories
from graphify.agent.session import Session, text_of
from graphify.agent.tool_words import words_of
from graphify.memory.fitting import fitting_rules, within
from graphify.memory.reader import Reader
from graphify.memory.rules import Rule

_MOST = 3
_INDEX_TIMEOUT = 2.0  # seconds


def rules_for(session: Session, tool: str, arguments: dict[str, object], tool_use: str) -> str:
    """Return the text to show with the call, and record which rules it holds."""
    weights = words_of(tool, arguments, str(session.folder))
    shown = _in_view(session)
    file = text_of(arguments.get("file_path"))

    def fitting(reader: Reader) -> list[Rule]:
        rules = fitting_rules(reader, weights, shown, _MOST)
        if file and reader.db.execute("SELECT 1 FROM facts").fetchone():  # a repository is in the graph
            from graphify.memory.about_file import memories_about

            excluded = shown | {rule.memory.id for rule in rules}
            rules += memories_about(reader, str(session.folder / file), excluded, _MOST)
        return within(rules, reader.settings.injection_budget)

    rules = read_memories(session, fitting, timeout=_INDEX_TIMEOUT, scan=False) if weights or file else None
    if not rules:
        return ""
    with session.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        shown = _in_view(session)
        rules = [rule for rule in rules if rule.memory.id not in shown]
        buffer.executemany(
            "INSERT INTO injections (session, agent, time, memory, tool_use) VALUES (?, ?, ?, ?, ?)",
            [(session.id, session.subagent, time.time(), rule.memory.id, tool_use) for rule in rules],
        )
    if not rules:
        return ""
    lines = [f"- {rule.memory.type}: {rule.text} ({rule.memory.id})" for rule in rules]
    return framed("\n".join(["## Memories that bear on this tool call", *lines]))


def _in_view(session: Session) -> set[str]:
    """Return the ids of the memories shown so far. A subagent sees nothing of what its parent was shown."""
    query = "SELECT memory FROM injections WHERE session = ? AND agent = ? AND in_view"
    return {memory for (memory,) in session.buffer.execute(query, [session.id, session.subagent])}
