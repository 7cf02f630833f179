"""Answer with no model, by quoting the sentences that hold the most of the question."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.autopilot.ask.answer import Answer, Citation, Statement, answer_of
from graphify.memory.duplicates import stems
from graphify.recall.evidence import Evidence, Passage
from graphify.recall.quotes import SNIPPET_CHARACTERS, cut, from_first_match, matched

_QUOTES = 3
_ENOUGH = 0.48  # of the question's weight, in one passage with its note's title
_NEARLY_AS_GOOD = 0.7  # as the first quote, for a further one
_NEARLY_ALL = 0.8
_SHORT = 160  # characters; a quote takes in the next sentence until it has so many
_SAME = 0.7  # the share of a quote's words that an earlier one may have


class _Candidate(NamedTuple):
    worth: float
    citation: Citation


def quoted(evidence: Evidence) -> Answer:
    # An outdated note is never quoted. What it holds of the question counts for the note that replaced it.
    inherited: dict[str, float] = {}
    for passage in evidence.passages:
        if heir := passage.hit.superseded_by:
            inherited[heir] = max(inherited.get(heir, 0), _held(passage, evidence))
    current = [(one, _held(one, evidence)) for one in evidence.passages if not one.hit.superseded_by]
    current = [(one, max(held, inherited.pop(one.hit.path, 0))) for one, held in current]
    if max((held for _, held in current), default=0) < _ENOUGH:
        return answer_of([])
    candidates = sorted(
        (one for passage, held in current for one in _candidates(passage, held, evidence)), key=lambda one: -one.worth
    )
    chosen: list[Citation] = []
    for worth, citation in candidates:
        if len(chosen) < _QUOTES and worth >= _NEARLY_AS_GOOD * candidates[0].worth and _is_new(citation, chosen):
            chosen.append(citation)
    return answer_of([Statement(one.quote, [one]) for one in chosen])


def _held(passage: Passage, evidence: Evidence) -> float:
    """One word in common with a question of several is a coincidence, however rare the word."""
    text = " ".join([passage.hit.title, *(one.text for one in passage.sentences)])
    held, words = matched(text, evidence.weights), dict.fromkeys(evidence.weights, 1.0)
    return held if matched(text, words) > 1 or held >= _NEARLY_ALL else 0


def _candidates(passage: Passage, held: float, evidence: Evidence) -> Iterator[_Candidate]:
    """A heading or a question is no answer, but lends its words to what follows it."""
    hit, sentences, lead = passage.hit, passage.sentences, ""
    for at, sentence in enumerate(sentences):
        if sentence.kind == "heading" or sentence.text.endswith(("?", "？")):
            lead = sentence.text
            continue
        text = from_first_match(sentence.text, evidence.weights)
        own, led = matched(text, evidence.weights), matched(f"{lead} {text}", evidence.weights)
        for before, after in zip(sentences[at:], sentences[at + 1 :], strict=False):
            reach = 2 if before.text.endswith(":") else 1  # lines; a list may follow after a blank one
            goes_on = after.kind != "heading" and after.line <= before.line + reach
            if not goes_on or len(text) >= _SHORT or len(text) + len(after.text) >= SNIPPET_CHARACTERS:
                break
            text += f" {after.text}"
        whole = matched(f"{hit.title} {lead} {text}", evidence.weights)
        worth = (own + led + whole + 2 * held) * hit.score
        yield _Candidate(worth, Citation(hit.path, sentence.line, cut(text, SNIPPET_CHARACTERS)))
        lead = ""


def _is_new(citation: Citation, chosen: list[Citation]) -> bool:
    said = stems(citation.quote)
    return not any(
        len(said & stems(one.quote)) >= _SAME * len(said)
        or (one.path == citation.path and abs(one.line - citation.line) <= 1)
        for one in chosen
    )
