"""Know when the agent stores a change of mind that the model has just noted. It hears of that only a prompt later."""

from pathlib import Path
from typing import NamedTuple

from graphify.agent.capture.several_rules import leaves_a_rule
from graphify.agent.untold import has_untold, is_noted_untold
from graphify.memory.duplicates import is_duplicate
from graphify.memory.footer import MAY_CONFLICT
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.memory.reversals.statements import read_statement


class Retold(NamedTuple):
    """A memory that the agent's words are to replace, and the rules with which it is in doubt."""

    memory: Memory
    doubted: list[Memory]


def retold_by(reader: Reader, folder: Path, text: str) -> Retold | None:
    """Return the change, noted in `folder` since the last prompt, that `text` says in other words."""
    if not has_untold(folder):
        return None
    memories = {memory.path: memory for memory in find_memories(reader.index, reader.settings)}
    links = [*reader.index.linked_by("supersedes"), *reader.index.linked_by(MAY_CONFLICT)]
    for memory in memories.values():
        if memory.active and memory.project == reader.project and is_noted_untold(folder, memory.id):
            rules = [memories[target] for source, target in links if source == memory.path and target in memories]
            old = " ".join(memory_text(reader, rule) for rule in rules)
            if _retells(text, change=memory_text(reader, memory), old=old):
                return Retold(memory, doubted=[rule for rule in rules if rule.active])
    return None


def _retells(text: str, *, change: str, old: str) -> bool:
    """A retelling names the subject and what is new about it, and little else. A duplicate is reinforced as usual."""
    told, changed, before = (read_statement(words).mentioned for words in (text, change, old))
    names_both = bool(told & before) and bool(told & changed - before)
    adds_little = 2 * len(told - changed - before) < len(told)
    return names_both and adds_little and not leaves_a_rule(text, change) and not is_duplicate(text, change)
