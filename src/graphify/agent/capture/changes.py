"""Find the rules that a prompt reverses, by the model. No hook loads this."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from graphify.agent.capture.prompts import Capture
from graphify.agent.capture.several_rules import sparing_other_rules
from graphify.agent.capture.successors import capture_of, successor_in, with_subject
from graphify.memory.memories import Memory
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.memory.reversals import rules_to_weigh
from graphify.memory.reversals.judging import Judgement
from graphify.memory.reversals.learned import judge_by_model
from graphify.recall.language import lead_of


class Change(NamedTuple):
    """What the user said in place of some rules, which are given by path."""

    capture: Capture
    rules: Judgement
    instead_of: Capture | None = None  # a retraction, beside which the user said what holds now


def standing_rules(reader: Reader, passages: Sequence[str], *, said_at: float) -> dict[str, str]:
    """Return the texts of the English rules that a prompt may reverse, by path."""

    def is_answer(memory: Memory) -> bool:
        """The agent may have stored the change before the worker came to the prompt."""
        written = (reader.root / reader.on_disk(memory.path)).stat().st_mtime
        return written > said_at and not memory.text_of("trigger")

    def is_no_older(memory: Memory) -> bool:
        """It is of a later day, or has the prompt's own words: a second worker may have been first."""
        return (memory.created or "") > day or memory.text_of("trigger") == said or is_answer(memory)

    said = " ".join(" ".join(passages).split())
    day = date.fromtimestamp(said_at).isoformat()
    memories = rules_to_weigh(reader, said)
    texts = {memory.path: memory_text(reader, memory) for memory in memories if not is_no_older(memory)}
    return {path: text for path, text in texts.items() if text and _is_english(text)}


def changes_in(passages: Sequence[str], captures: Sequence[Capture], rules: Mapping[str, str]) -> list[Change]:
    """Weigh a prompt's passages. A change has one of the prompt's `captures`, or else a new, tentative one."""
    readable = [passage for passage in passages if _is_english(passage)]
    judged = [(passage, sparing_other_rules(judge_by_model(passage, rules), passage, rules)) for passage in readable]
    changes: list[Change] = []
    for passage, judgement in sorted(judged, key=lambda one: not one[1].retires):
        paths = judgement.retires + judgement.unsure
        is_found_already = any(
            path in change.rules.retires + change.rules.unsure for change in changes for path in paths
        )
        if paths and not is_found_already:  # passages overlap
            free = [capture for capture in captures if not any(capture in change for change in changes)]
            rule = rules[paths[0]]
            successor = successor_in(passage, free, rule)
            if successor.is_tentative and judgement.retires:  # the agent was told the words of the hook's captures
                successor = with_subject(successor, rule)
            change = Change(successor, judgement)
            changes.append(_with_new_word(change, passage, rule) if len(captures) == 1 else change)
    return changes


def _is_english(text: str) -> bool:
    return lead_of(text) >= 0


def _with_new_word(change: Change, passage: str, rule: str) -> Change:
    """Keep "plain subjects are fine" after "forget what I said about commits", of which the hook notes nothing."""
    if change.capture.label != "retract" or not change.rules.retires:
        return change
    whole = capture_of(passage, rule)
    if whole.label == "retract" or len(whole.text) <= len(change.capture.text):
        return change
    return Change(
        Capture(whole.label, whole.text, whole.trigger, change.capture.everywhere), change.rules, change.capture
    )
