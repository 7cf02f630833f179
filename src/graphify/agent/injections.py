"""Show the memories that fit a tool call. While the agent has one in view, only a better fit shows it again."""

from graphify.agent.call_subjects import files_of, subject_of
from graphify.agent.frame import framed
from graphify.agent.indexing import read_memories
from graphify.agent.reminded import occasions_in_view, record_shown
from graphify.agent.session import Session
from graphify.memory.reader import Reader
from graphify.memory.reminders import (
    Fit,
    Reminder,
    as_reminders,
    matching_rules,
    memories_about,
    not_enforced,
    within_budget,
)

_MAX_RULES = 3
_MAX_ABOUT_FILES = 3
_MAX_ABOUT_FILE = 400  # characters


def rules_for(session: Session, tool: str, arguments: dict[str, object], *, tool_use: str, cwd: str = "") -> str:
    """Return the text to show with the call, and record which memories it holds. `cwd` is the shell's folder."""
    subject = subject_of(tool, arguments, str(session.folder))
    files = files_of(tool, arguments, cwd or str(session.start))
    if not subject.weights and not files:
        return ""
    spent = _spent(session)

    def fitting(reader: Reader) -> list[Reminder]:
        rules = matching_rules(reader, subject, spent, _MAX_RULES)
        close = [rule for rule in rules if rule.fit > Fit.FILE]
        about = _about_files(reader, files, spent | {rule.memory.id: rule.fit for rule in close})
        hints = [rule for rule in rules[len(close) :] if all(rule.memory.id != other.memory.id for other in about)]
        return within_budget(close + about + hints, reader.settings.injection_budget)

    if not (reminders := read_memories(session, fitting, timeout=2.0, scan=False)):
        return ""
    with session.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        spent = _spent(session)
        reminders = [one for one in reminders if one.fit > spent.get(one.memory.id, Fit.NONE)]
        record_shown(session, {one.memory.id: one.fit.name.lower() for one in reminders}, tool_use)
    lines = [f"- {memory.type}: {text} ({memory.id})" for memory, text, _ in reminders]
    return framed("\n".join(["## Memories that bear on this tool call", *lines])) if lines else ""


def _about_files(reader: Reader, files: list[str], spent: dict[str, Fit]) -> list[Reminder]:
    if not files:
        return []
    from graphify.memory.named_files import memories_naming  # most commands open no file

    found = [memory for file in files for memory in memories_naming(reader, file)]
    if reader.index.has_sources():  # a repository is in the graph
        found += [memory for file in files for memory in memories_about(reader, file)]
    found = not_enforced(reader, found, on_files=True)
    new = {memory.id: memory for memory in found if spent.get(memory.id, Fit.NONE) < Fit.FILE}
    reminders = as_reminders(reader, list(new.values())[:_MAX_ABOUT_FILES], _MAX_ABOUT_FILE)
    return [reminder._replace(fit=Fit.FILE) for reminder in reminders]


def _spent(session: Session) -> dict[str, Fit]:
    """Return the best fit that each memory in view was shown for. The briefing and the like count as a hint."""
    return {
        memory: max(Fit.__members__.get(occasion.upper(), Fit.HINT) for occasion in occasions)
        for memory, occasions in occasions_in_view(session).items()
    }
