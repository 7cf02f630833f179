"""The text that a conversation starts with, within its budget."""

import time

from graphify import feedback
from graphify.agent.frame import MAX_CHARACTERS, framed
from graphify.agent.indexing import read_memories
from graphify.agent.jobs import count_jobs, enqueue, is_queued, start_worker
from graphify.agent.markers import unsaved_markers
from graphify.agent.recent_work import recent_work
from graphify.agent.session import Session
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.memory.checkpoint import SECTIONS, load_checkpoint
from graphify.memory.context import past_context
from graphify.memory.memories import Memory, memories_of
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line, said_in
from graphify.memory.rules import active_rules
from graphify.settings import user_settings
from graphify.words import counted, tokens

_CHECKPOINT_SHARE = 0.25  # of the budget, at most
_CONTEXT_SHARE = 0.4  # kept from the rules, if there is that much context
_LONGEST = 320  # characters of a memory in the context
_CONTEXT = "## Relevant Past Context"
_INDEX_TIMEOUT = 4.0  # seconds
_WORKER_TIMEOUT = 3.0  # for what the last conversation left to the worker, as after /clear


def briefing(session: Session, source: str) -> str:
    """Return the briefing, and queue the upkeep that is due when a conversation starts."""
    check_folder(session.root)
    topics = recent_work(session.folder)
    if source in ("compact", "clear"):
        session.buffer.execute("UPDATE injections SET in_view = 0 WHERE session = ? AND agent = ''", [session.id])
    _wait_for_worker(session)

    def brief(reader: Reader) -> str:
        if reader.checkout and (reader.checkout.root / ".claude").is_dir():
            enqueue(session, "views")  # notes may have been edited or made private by hand
        notices = []
        if markers := unsaved_markers(session, reader.project):
            notices.append(f"{counted(markers, 'unprocessed learning marker')}; /save-learnings saves them.")
        return _compose(reader, topics(), notices + _nightly_report(session))

    context = read_memories(session, brief, timeout=_INDEX_TIMEOUT, scan=True)
    if user_settings().pull_vault and source != "compact":
        enqueue(session, "pull")
    return context or ""


def _nightly_report(session: Session) -> list[str]:
    """Return the nightly report, but only to the first conversation that starts after it was written."""
    rows = session.buffer.execute(
        "REPLACE INTO meta SELECT 'report_shown', value FROM meta WHERE key = 'report'"
        " AND value IS NOT (SELECT value FROM meta WHERE key = 'report_shown') RETURNING value"
    )
    return [report for (report,) in rows.fetchall()]


def _wait_for_worker(session: Session) -> None:
    if count_jobs(session.buffer):
        start_worker(str(session.root))  # the last one may have been killed
        end = time.monotonic() + _WORKER_TIMEOUT
        while is_queued(session, "prompt", "scan", "checkpoint", within=60) and time.monotonic() < end:
            time.sleep(0.03)


def _compose(reader: Reader, topics: list[str], notices: list[str]) -> str:
    room = int(min(reader.settings.injection_budget, MAX_CHARACTERS / 4 - 100)) - tokens(framed("")) - 5
    notice = "\n".join(["## Waiting", *(f"- {one}" for one in notices)]) if notices else ""
    checkpoint = _checkpoint(reader, int(room * _CHECKPOINT_SHARE))
    room -= tokens(notice) + tokens(checkpoint)

    memories = memories_of(reader.index, reader.settings, reader.project)
    most = int(reader.settings.injection_top_k)
    near = past_context(reader, memories, topics, most)
    wanted = _context(reader, [one for one in near if not one.is_rule], most, int(room * _CONTEXT_SHARE))
    rules = active_rules(reader, max(1, room - tokens(wanted)), memories)
    listed = rules.markdown() if rules.rules else ""
    shown = {rule.path for rule in rules.rules}
    context = _context(reader, [one for one in near if one.path not in shown], most, room - tokens(listed))

    parts = [part for part in (listed, checkpoint, context, notice) if part]
    return framed("\n\n".join(parts)) if parts else ""


def _context(reader: Reader, memories: list[Memory], most: int, room: int) -> str:
    lines = [_CONTEXT]
    for memory in memories[:most]:
        text = one_line(said_in(reader, memory), _LONGEST) or memory.title
        line = f"- {', '.join(filter(None, (memory.type, memory.created)))}: {text} ({memory.id})"
        if tokens("\n".join([*lines, line])) <= room:
            lines.append(line)
    return "\n".join(lines) if lines[1:] else ""


def _checkpoint(reader: Reader, room: int) -> str:
    try:
        checkpoint = load_checkpoint(reader)
    except GraphifyError as error:
        feedback.warn(str(error))
        return ""
    if not checkpoint:
        return ""
    for longest in range(4 * room, 20, -20):
        parts = zip(SECTIONS, checkpoint, strict=False)
        lines = [f"- {title}: {one_line(str(text)[: 2 * longest], longest)}" for title, text in parts if text]
        text = "\n".join([f"## Last checkpoint, saved {checkpoint.saved:%Y-%m-%d %H:%M}", *lines])
        if tokens(text) <= room:
            return text
    return ""
