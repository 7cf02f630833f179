"""Find out whether the user has said something that sets a rule aside without retiring it."""

from graphify.memory.doubts import unsettled_pairs
from graphify.memory.memories import GLOBAL, Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text

_MAX_COMPARED = 50


def is_set_aside(reader: Reader, rule: Memory, text: str) -> bool:
    """Tell whether an exception for a while, or the project's own rule against a global one, holds in its place."""
    index, settings = reader.index, reader.settings
    temporary = [path for _, path, _, _ in index.memories_with_until(settings.memory_folder)]
    rivals = [other for other in find_memories(index, settings, paths=temporary) if not _is_older(other, rule)]
    if rule.project == GLOBAL != reader.project:
        from graphify.memory.reversals import weigh  # slow to import

        rivals += [other for other in weigh(reader, text).nearest if other.project != GLOBAL]
    rivals = [other for other in rivals if other.active and other.project in (reader.project, GLOBAL)]
    return any(reverses(memory_text(reader, other), text) for other in rivals[:_MAX_COMPARED] if other != rule)


def is_in_doubt(reader: Reader, rule: Memory) -> bool:
    """Tell whether a newer memory may reverse the rule, and nobody has settled that."""
    return any(older.path == rule.path for _, older in unsettled_pairs(reader, reader.project))


def _is_older(memory: Memory, than: Memory) -> bool:
    return (memory.created or "") < (than.created or "")


def reverses(newer: str, older: str) -> bool:
    """Tell whether the newer text reverses the older one, or may."""
    from graphify.memory.reversals.judging import judge

    judgement = judge(newer, {"rule": older}, trigger="")
    return bool(judgement.retires or judgement.unsure)
