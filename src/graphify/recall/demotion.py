"""Keep templates and empty notes behind the notes that have an answer, however well their few words match."""

from collections.abc import Container, Mapping

from graphify.index.database import Index
from graphify.notes.paths import title_of
from graphify.notes.template_folders import TEMPLATE_WORDS
from graphify.support.words import STOP_WORDS, words

_TEMPLATE_SEED = 0.5  # what a template links to is no answer either, while what links to an empty note may be


def asked_templates(index: Index, query: str) -> dict[int, float]:
    """Score the templates that a query such as `meeting template` asks for, by how much of their title it has."""
    asked, says_template = _subject(query)
    if not says_template:
        return {}
    titles = {note: _subject(title_of(path))[0] for note, path in index.templates().items()}
    if not asked:
        return dict.fromkeys(titles, 0.0)
    return {note: len(title & asked) / len(title | asked) for note, title in titles.items() if title & asked}


def _subject(text: str) -> tuple[set[str], bool]:
    """Return the words that say which template is meant, and whether the text speaks of one at all."""
    spaced = rest = f" {' '.join(words(text))} "
    for word in TEMPLATE_WORDS:
        rest = rest.replace(f" {word} ", " ")
    return {word.removesuffix("s") for word in rest.split() if word not in STOP_WORDS}, rest != spaced


class Demotion:
    """The notes that come last for one query: the empty ones, and the templates that it does not ask for."""

    def __init__(self, index: Index, query: str) -> None:
        asked = asked_templates(index, query)
        templates = index.templates()
        self.notes = {note: path for note, path in (index.empty_notes() | templates).items() if note not in asked}
        self._templates = templates.keys()
        self._query = words(query)

    def cap_seeds(self, scores: Mapping[int, float]) -> Mapping[int, float]:
        """Return the seeds, with none of these notes above the best of the others."""
        if not (demoted := self.notes.keys() & scores.keys()):
            return scores
        best = max((score for note, score in scores.items() if note not in demoted), default=1)
        caps = {note: best * (_TEMPLATE_SEED if note in self._templates else 1) for note in demoted}
        return {**scores, **{note: min(scores[note], cap) for note, cap in caps.items()}}

    def cap_hits(self, scores: dict[int, float], matching: Container[int], least: float) -> dict[int, float]:
        """Return the scores, with none of these notes above a `matching` one that has `least` of the best score.

        One whose name is the whole query yields only to the best, so that it can still be found.
        """
        if not (demoted := self.notes.keys() & scores.keys()):
            return scores
        others = {note: score for note, score in scores.items() if note not in demoted}
        floor = least * max(others.values(), default=0)
        if not (answers := [score for note, score in others.items() if note in matching and score >= floor]):
            return scores
        best, worst = max(answers), min(answers)
        return others | {note: min(scores[note], best if self._is_named(note) else worst) for note in demoted}

    def _is_named(self, note: int) -> bool:
        return words(title_of(self.notes[note])) == self._query
