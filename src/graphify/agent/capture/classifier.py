"""Judge English clauses by two logistic regressions, in pure Python and within a hook's time.

`edges` tells the clauses of a thought from the asides round it: tasks, questions, chatter and pasted output. `lasting`
tells whether such a thought is meant for later conversations. Scores are log odds, and `benchmarks/fit_capture.py`
fits both.
"""

import os
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate

from graphify.agent.capture.clauses import Clause, Features, clauses_in, edge_features, lasting_features
from graphify.errors import GraphifyError
from graphify.support.words import OTHER_STOP_WORDS

WEIGHTS_FOLDER = os.path.join(os.path.dirname(__file__), "weights")
WEIGHTS_HEADER = "# graphify capture weights, version 1"

_SURE = 2.5  # from this score on, a statement needs no phrase
# An English text has at least this share of known words, and less than that of another language's.
_KNOWN_WORDS = 0.4
_FOREIGN_WORDS = 0.1


class Weights:
    """Sorted lines of a feature, a tab and its weight. They are searched, since parsing them would slow every hook."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    def of(self, feature: str) -> float | None:
        """Return a feature's weight, if it has one."""
        at = bisect_left(self.lines, feature)
        name, _, weight = self.lines[at].partition("\t") if at < len(self.lines) else ("", "", "")
        return float(weight) if name == feature else None

    def score(self, features: Features) -> float:
        """Return the log odds of something with these features."""
        return sum((self.of(name) or 0.0) * value for name, value in features.items())


class Reading:
    """What the weights make of a prompt's `typed_text`. In another language it has no clauses."""

    def __init__(self, text: str) -> None:
        self._text = text
        clauses = clauses_in(text)
        self.clauses = clauses if _is_english(clauses) else []

    @cached_property
    def belonging(self) -> list[float]:
        """For each clause, the score that it is part of a thought and no aside."""
        return belonging_of(self.clauses, weights("edges"))

    @cached_property
    def statement(self) -> range | None:
        """The clauses that surely state something lasting, if any do."""
        if not self.clauses:
            return None
        likeliest = best_run(self.belonging) if len(self.clauses) > 1 else range(1)
        return likeliest if self.lasting(likeliest) >= _SURE else None

    def lasting(self, run: range) -> float:
        """Return the score that these clauses state something for later conversations."""
        return weights("lasting").score(lasting_features(self.clauses, run))

    def between(self, start: int, end: int) -> range:
        """Return the clauses that reach into this stretch of the text."""
        inside = [at for at, clause in enumerate(self.clauses) if clause.start < end and clause.end > start]
        return range(inside[0], inside[-1] + 1) if inside else range(0)


def belonging_of(clauses: Sequence[Clause], edges: Weights) -> list[float]:
    """Return each clause's score by these weights."""
    return [edges.score(edge_features(clauses, at)) for at in range(len(clauses))]


def best_run(scores: Sequence[float]) -> range:
    """Return the neighbours, at least one, whose scores have the highest sum."""
    sums = [0.0, *accumulate(scores)]
    runs = (range(start, stop) for stop in range(1, len(sums)) for start in range(stop))
    return max(runs, key=lambda run: sums[run.stop] - sums[run.start])


@cache
def weights(name: str) -> Weights:
    """Return the shipped weights of `edges` or `lasting`."""
    path = os.path.join(WEIGHTS_FOLDER, f"{name}.tsv")
    with open(path, encoding="utf-8") as file:
        header, *lines = file.read().splitlines()
    if header != WEIGHTS_HEADER:
        raise GraphifyError(f"{path}: is of another version of graphify; install it again")
    return Weights(lines)


def _is_english(clauses: Sequence[Clause]) -> bool:
    """Tools, code and numbers are the same in every language, and do not count."""
    pairs = (pair for clause in clauses for pair in zip(clause.words, clause.outline, strict=True))
    words = [word for word, kind in pairs if word.isalpha() and kind not in ("TOOL", "CODE", "NUMBER")]
    foreign = sum(word in OTHER_STOP_WORDS or not word.isascii() for word in words)
    if not words or foreign >= _FOREIGN_WORDS * len(words):
        return False
    known = [word for word in words if weights("lasting").of(word) is not None]
    return len(known) >= _KNOWN_WORDS * len(words)
