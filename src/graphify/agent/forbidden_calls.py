"""Stop a call that breaks a rule: deny it the first time, ask the user the next, and let it be once they agree."""

import time
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphify.agent.frame import framed
from graphify.agent.indexing import read_memories, read_memories_from_disk
from graphify.agent.jobs import digest_of
from graphify.agent.session import Session
from graphify.memory.forbids.entries import FORBIDS, Entry, entries_in
from graphify.memory.forbids.stored import forbidding_notes, is_behind, prohibitions_in
from graphify.memory.memories import find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.support.decisions import SHELL_TOOLS, Decision, strictest

if TYPE_CHECKING:
    from graphify.memory.forbids.calls import Breach

_TOOLS = (*SHELL_TOOLS, "Edit", "MultiEdit", "Write", "NotebookEdit")
_MEMORY_TOOLS = ("__store_memory", "__revise_memory", "__delete_memory")
_INDEX_SECONDS = 1.5  # for the index to catch up; after that it is asked as it stands
_MAX_RULES = 3
_LEAD = "graphify stopped this call before it ran, since it breaks a rule in the user's vault."
_WHAT_NEXT = (
    "Find a way that keeps the rule. If the user wants this all the same, or the rule does not mean this call, make the"
    " same call again: the user is then asked."
)
# A stop is a row of `injections`, so that the hook after the call records whether it ran. It counts for no rule.
_RECORD = "INSERT INTO injections (session, agent, time, memory, tool_use, in_view, counted) VALUES (?,?,?,?,?,0,1)"
_EARLIER = "SELECT agent, tool_use, outcome FROM injections WHERE session = ? AND memory = ?"
_STOPPED_BY = (
    "SELECT DISTINCT memory FROM injections WHERE session = ? AND (agent GLOB 'denied *' OR agent GLOB 'asked *')"
)


class _BrokenRule(NamedTuple):
    id: str
    path: str
    line: str  # its text, id and date
    entry: Entry
    files: list[str]  # [""] for a command
    is_in_doubt: bool


def decide(session: Session, tool: str, arguments: Mapping[str, object], *, cwd: str, tool_use: str) -> Decision | None:
    """Return the decision on a call in the folder `cwd`, or None if no rule stands in its way."""
    decision = _on_breaking(session, tool, arguments, cwd=cwd, tool_use=tool_use) if tool in _TOOLS else None
    if not _may_change_memories(tool, arguments) or (decision and decision.action == "deny"):
        return decision
    if not (rule_ids := [rule_id for (rule_id,) in session.buffer.execute(_STOPPED_BY, [session.id])]):
        return decision
    from graphify.agent.lifted_rules import ask_before_lifting  # few conversations come this far

    return strictest([decision, ask_before_lifting(session, rule_ids, tool, arguments, cwd=cwd or str(session.start))])


def _may_change_memories(tool: str, arguments: Mapping[str, object]) -> bool:
    if tool not in _TOOLS:
        return "graphify" in tool and tool.endswith(_MEMORY_TOOLS)
    given = str(arguments.get("command") or arguments.get("file_path"))
    return "graphify" in given or ".md" in given


def _on_breaking(
    session: Session, tool: str, arguments: Mapping[str, object], *, cwd: str, tool_use: str
) -> Decision | None:
    def broken_rules(reader: Reader, *, must_be_current: bool = False) -> list[_BrokenRule] | None:
        notes = forbidding_notes(reader)
        if not reader.index.has_read_the_vault() or (must_be_current and is_behind(reader, notes)):
            return None
        if not notes:
            return []
        from graphify.memory.forbids.calls import breaches  # a project that forbids nothing does not pay for these
        from graphify.memory.forbids.paths import ProjectFiles

        files = ProjectFiles(reader.checkout.root if reader.checkout else session.folder, session.start)
        found = breaches(tool, arguments, prohibitions_in(notes), cwd=cwd or str(session.start), files=files)
        return _broken_rules(reader, found)

    rules = read_memories(session, partial(broken_rules, must_be_current=True), timeout=_INDEX_SECONDS, scan=False)
    if rules is None:
        rules = read_memories(session, broken_rules, timeout=_INDEX_SECONDS / 2, scan=True)
    if rules is None:
        rules = read_memories_from_disk(session, broken_rules)
    if not rules:
        return None
    with session.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        steps = [(rule, _next_step(session, rule, tool_use)) for rule in rules]
        if denied := [rule for rule, step in steps if step == "deny"]:
            _record(session, [(rule, _denial_mark(session, rule)) for rule in denied], tool_use)
            lines = [f"- {rule.line}\n  It forbids: {rule.entry}" for rule in denied[:_MAX_RULES]]
            return Decision("deny", framed("\n".join(lines), lead=_LEAD) + "\n" + _WHAT_NEXT)
        asked = [rule for rule, step in steps if step == "ask"]
        _record(session, [(rule, mark) for rule in asked for mark in _question_marks(rule)], tool_use)
    return strictest(Decision("ask", _question(rule)) for rule in asked[:_MAX_RULES])


def _broken_rules(reader: Reader, breaches: list["Breach"]) -> list[_BrokenRule]:
    """Return the breaches of rules that hold. Each note is read again, since the index may be behind it."""
    if not breaches:
        return []
    from graphify.memory.doubts import quoted_rule
    from graphify.memory.editing import properties_of
    from graphify.memory.forbids.overrides import is_in_doubt, is_set_aside

    rules = []
    for memory in find_memories(reader.index, reader.settings, paths={one.prohibition.path for one in breaches}):
        note = reader.read_note(memory.path)
        text = memory_text(reader, memory)
        if not memory.active or memory.is_only_observed or not text or is_set_aside(reader, memory, text):
            continue
        written = properties_of(note)
        line = quoted_rule(memory, text)
        own = [one for one in breaches if one.prohibition.path == memory.path]
        for entry in dict.fromkeys(one.prohibition.entry for one in own):
            if FORBIDS not in written or entry in entries_in(written[FORBIDS]):
                files = [one.file for one in own if one.prohibition.entry == entry]
                rules.append(_BrokenRule(memory.id, memory.path, line, entry, files, is_in_doubt(reader, memory)))
    return rules


def _next_step(session: Session, rule: _BrokenRule, tool_use: str) -> str:
    """Return "deny", "ask", or "" for what the user has let run. A second copy of the hook comes to the same."""
    if rule.entry.asks and rule.entry.action == "run":  # that is the rule itself
        return "ask"
    rows = session.buffer.execute(_EARLIER, [session.id, rule.id]).fetchall()
    allowed = {mark for mark, _, outcome in rows if outcome}
    if allowed.issuperset(_question_marks(rule)):
        return ""
    was_denied = any(mark == _denial_mark(session, rule) and (not call or call != tool_use) for mark, call, _ in rows)
    return "ask" if was_denied or rule.entry.asks or rule.is_in_doubt else "deny"


def _denial_mark(session: Session, rule: _BrokenRule) -> str:
    """A subagent has not seen what its parent was told."""
    return f"denied {digest_of(f'{session.subagent} {rule.entry}')}"


def _question_marks(rule: _BrokenRule) -> list[str]:
    """To allow one file does not allow the rest of its folder."""
    return [f"asked {digest_of(f'{file} {rule.entry}')}" for file in rule.files]


def _record(session: Session, marks: list[tuple[_BrokenRule, str]], tool_use: str) -> None:
    rows = [(session.id, mark, time.time(), rule.id, tool_use) for rule, mark in marks]
    session.buffer.executemany(_RECORD, rows)


def _question(rule: _BrokenRule) -> str:
    doubt = " A newer memory may reverse it." if rule.is_in_doubt else ""
    return (
        f"graphify: your rule forbids this ({rule.entry}): {rule.line}.{doubt}"
        f" To change what it stops, set `forbids` in {rule.path}; `forbids: []` stops nothing."
    )
