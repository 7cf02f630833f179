"""Find all that a line says of a change, without the work that it asks for."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.anchors import is_for_now
from graphify.agent.capture.grammar import is_question
from graphify.agent.capture.parts import Part, parts_in_line
from graphify.agent.capture.typed import lines_in

_ARTICLES = frozenset(f"{edges.DEFINITE} a an one me us".split())


class Passage(NamedTuple):
    """A line with a word of change. `text` is without its lead-in and the work that it asks for."""

    text: str
    with_lead_in: str


def passages_in(prompt: str) -> Iterator[Passage]:
    """Return the passages of a prompt's `typed_text`."""
    for line in lines_in(prompt):
        if line.kind == "block":
            continue
        parts = [part for part in parts_in_line(prompt, line) if not _is_other_business(part)]
        changing = [part for part in parts if part.said.has(phrases.OF_CHANGE)]
        spoken = [part for part in parts if part.body.length]
        if not spoken or not changing or any(is_for_now(part.said) for part in changing):
            continue
        start = spoken[0].start if spoken[0].said.has("@ remember how") else spoken[0].body_start
        yield Passage(
            text=prompt[start : parts[-1].end].strip().rstrip(",;，"),
            with_lead_in=prompt[parts[0].start : parts[-1].end],
        )


def _withdraws(part: Part) -> bool:
    return part.said.has(changes.WITHDRAWS) and part.said.has("thing|limit|rule|ban")


def is_chore(part: Part) -> bool:
    """Tell `update the readme` from `open PRs against main`, which after a change says how things are done now."""
    if not part.is_task or _withdraws(part) or part.said.has("@ remember how i"):
        return False
    if is_question(part.said) or part.said.has("^ can you|^ could you") or part.body.has(edges.THIS_WORK):
        return True
    if part.said.has(changes.SETS_A_WAY):
        return False
    is_pointed = not _ARTICLES.isdisjoint(part.body.words[1:3])
    return is_pointed or part.body.has(changes.FOLLOW_UPS)


def _is_other_business(part: Part) -> bool:
    if part.said.has(phrases.OF_CHANGE):
        return is_chore(part)
    return (
        is_chore(part)
        or part.body.has(edges.CHATTER)
        or (part.said.has(edges.NEW_TOPIC) and part.body.has(edges.PASSING))
    )
