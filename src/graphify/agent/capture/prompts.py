"""Find what a prompt says that should outlast the conversation. In doubt, nothing is captured.

A rule is noticed by a phrase (`anchors`) or, in English, by fitted weights (`classifier`). The prompt is cut into parts
(`parts`), and what is kept is the whole thought round the rule, in the user's words (`thoughts`). In most prompts
nothing is noticed, and those modules are not loaded.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from graphify.agent.capture import phrases
from graphify.agent.capture.classifier import Reading
from graphify.agent.capture.sentences import Sentence, sentences_of, without_quotes
from graphify.agent.capture.typed import lines_in, typed_text

if TYPE_CHECKING:
    from graphify.agent.capture.thoughts import Thought

_MAX_CAPTURES = 8  # memories from one prompt
_NOTICING = (
    phrases.CUES,
    phrases.OF_CHANGE,
    phrases.REMEMBER,
    phrases.STANDING,
    phrases.EVERY,
    phrases.ALWAYS,
    phrases.OURS,
    phrases.REBUKE,
)


class Capture:
    """Something to keep: `text` is the whole thought, and `trigger` the exact words with their lead-in.

    `label` is correction, preference, remember, failure, or retract for words that only take an earlier rule back.
    One that `is_tentative` was found by the model, and is kept only if it reverses a rule or may.
    """

    def __init__(self, label: str, text: str, trigger: str, everywhere: bool, is_tentative: bool = False) -> None:
        self.label = label
        self.text = text
        self.trigger = trigger
        self.everywhere = everywhere
        self.is_tentative = is_tentative


def captures_in(prompt: str) -> list[Capture]:
    """Return the corrections, preferences, changes of mind and requests to remember in a prompt."""
    whole = [thought for thought in _thoughts_in(prompt) if thought.stands_alone]
    return [Capture(one.label, one.text, one.trigger, one.everywhere) for one in whole[:_MAX_CAPTURES]]


def needs_context(prompt: str) -> bool:
    """Tell whether the prompt seems to state a rule whose subject is not in it, as `never do that again` does."""
    return any(not thought.stands_alone for thought in _thoughts_in(prompt))


def is_machine_turn(prompt: str) -> bool:
    """Tell whether the client wrote the prompt. Its turns, such as a command's output, open with a tag."""
    return prompt.startswith("<") and not prompt.lower().startswith("<private")


@lru_cache(maxsize=1)  # the hook asks several times about one prompt
def _thoughts_in(prompt: str) -> list["Thought"]:
    text = typed_text(prompt)
    reading = Reading(text)
    if not reading.statement and not _may_hold_rule(text):
        return []
    from graphify.agent.capture.thoughts import thoughts_in

    return thoughts_in(text, reading)


def _may_hold_rule(text: str) -> bool:
    typed = (text[line.start : line.end] for line in lines_in(text) if line.kind != "block")
    sentences = (Sentence(without_quotes(said)) for line in typed for said in sentences_of(line))
    return any(sentence.has(table) for sentence in sentences for table in _NOTICING)
