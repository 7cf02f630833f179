"""The text that a conversation starts with, within its budget."""

from graphify import feedback
from graphify.agent.frame import MAX_CHARACTERS, framed
from graphify.errors import GraphifyError
from graphify.memory.checkpoint import SECTIONS, load_checkpoint
from graphify.memory.context import past_context
from graphify.memory.memories import Memory, memories_of
from graphify.memory.reader import Reader
from graphify.memory.reading import said_in
from graphify.memory.rules import active_rules, one_line
from graphify.words import tokens

_CHECKPOINT_SHARE = 0.25  # of the budget, at most
_CONTEXT_SHARE = 0.4  # kept from the rules, if there is that much context
_LONGEST = 320  # characters of a memory in the context
_CONTEXT = "## Relevant Past Context"


def briefing(reader: Reader, topics: list[str], notices: list[str]) -> str:
    """Empty if there is nothing to say."""
    room = int(min(reader.settings.injection_budget, MAX_CHARACTERS / 4 - 100)) - tokens(framed("")) - 5
    notice = "\n".join(["## Waiting", *(f"- {one}" for one in notices)]) if notices else ""
    checkpoint = _checkpoint(reader, int(room * _CHECKPOINT_SHARE))
    room -= tokens(notice) + tokens(checkpoint)

    memories, most = memories_of(reader.db, reader.settings, reader.project), int(reader.settings.injection_top_k)
    near = past_context(reader, memories, topics, most)
    wanted = _context(reader, [one for one in near if not one.is_rule], most, int(room * _CONTEXT_SHARE))
    rules = active_rules(reader, max(1, room - tokens(wanted)), memories)
    listed = rules.markdown() if rules.rules else ""
    shown = {rule.memory.path for rule in rules.rules}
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
