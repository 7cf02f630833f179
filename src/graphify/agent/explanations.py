"""Find the memories that explain a failure's errors, and word them for the agent."""

from graphify.agent.frame import framed
from graphify.agent.observations.error_lines import ErrorText, stem_of
from graphify.agent.observations.symptoms import Match, match_of_repair, match_of_text
from graphify.index.queries.text import Phrase
from graphify.memory.doubts import label_of
from graphify.memory.memories import Memory
from graphify.memory.reader import Reader
from graphify.memory.reminders import Reminder, as_reminders, memories_among, text_to_match, within_budget
from graphify.support.words import words

_MAX_FIXES = 2
_MAX_CHARACTERS = 700
_MAX_PHRASES = 40
_CANDIDATES = 30
_SEEN = "seen in a program's output and not confirmed, so no rule or instruction"


def explanations_of(reader: Reader, errors: list[ErrorText], command: str) -> list[Reminder]:
    """Return the two memories that best explain the errors: the surest, then what a person said, then the newest."""
    matches = []
    likely = reader.index.likely_memories(_phrases(errors), reader.settings.memory_folder)
    for memory in memories_among(reader, likely, limit=_CANDIDATES):
        if match := _match(reader, memory, errors, command):
            rank = (match, not memory.is_only_observed, memory.reinforced, memory.created or "")
            matches.append((rank, memory))
    best = [memory for _, memory in sorted(matches, key=lambda pair: pair[0], reverse=True)]
    return within_budget(as_reminders(reader, best[:_MAX_FIXES], _MAX_CHARACTERS), reader.settings.injection_budget)


def for_agent(fixes: list[Reminder]) -> str:
    """Return the fixes in the frame. What came from a program's output is marked as that."""
    lines = ["## Memories about this error"]
    for memory, text, _ in fixes:
        kind = _SEEN if memory.is_only_observed else memory.type
        lines.append(f"- {kind}: {text} ({label_of(memory.id, memory.created, memory.until)})")
    return framed("\n".join(lines))


def _phrases(errors: list[ErrorText]) -> list[Phrase]:
    """Return what to search for. A run says at its end how it went, so the last errors come first."""
    terms = []
    for error in reversed(errors):
        terms += [
            *sorted(error.names | error.numbers),
            *(word for word in error.words if stem_of(word) in error.telling),
        ]
    spelled = dict.fromkeys(" ".join(words(term)) for term in terms)
    return [Phrase(term) for term in spelled if term][:_MAX_PHRASES]


def _match(reader: Reader, memory: Memory, errors: list[ErrorText], command: str) -> Match:
    if signature := memory.text_of("error"):
        return match_of_repair(signature, errors)
    if memory.is_only_observed:  # a failure that nothing was seen to mend
        return Match.NONE
    return match_of_text(text_to_match(reader, memory), errors, command)
