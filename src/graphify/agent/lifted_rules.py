"""Ask the user before the agent lifts a rule that has stopped it. That is another way to insist."""

from collections.abc import Mapping

from graphify.agent.indexing import read_memories
from graphify.agent.session import Session
from graphify.memory.doubts import quoted_rule
from graphify.memory.forbids.lifting import lifted_by
from graphify.memory.memories import find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.support.decisions import Decision, strictest

_INDEX_SECONDS = 0.75


def ask_before_lifting(
    session: Session, rule_ids: list[str], tool: str, arguments: Mapping[str, object], *, cwd: str
) -> Decision | None:
    """Return a question if the call would lift one of these rules. One that the user has retired needs none."""

    def lifted(reader: Reader) -> list[str]:
        rules = [rule for rule in find_memories(reader.index, reader.settings, memory_ids=rule_ids) if rule.active]
        return [
            quoted_rule(rule, text)
            for rule in lifted_by(reader, rules, tool, arguments, cwd=cwd)
            if (text := memory_text(reader, rule))
        ]

    lines = read_memories(session, lifted, timeout=_INDEX_SECONDS, scan=False) or []
    lead = "graphify: this would change or retire your rule, which stopped a call in this conversation"
    return strictest(Decision("ask", f"{lead}: {line}.") for line in lines)
