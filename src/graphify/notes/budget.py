"""How much work one file may cause. The size limit alone does not bound it: a mark costs as much as a line of prose."""

import re
from itertools import islice

MAX_LINES = 1_000_000  # each `>` counts as one, since a quote's lines are read again at each level
MAX_STEPS = 1_000_000  # of the search for blocks, which is not linear for quotes
MAX_MARKS = 250_000  # places where inline markup may start; each paragraph and table cell counts as one too

_LINES = re.compile(r"[\n>]")


class BudgetExceededError(Exception):
    """Stops the search for blocks. Those already found are good."""


class Budget:
    """The work left for one file. It counts work and not time, so that a file reads the same on any machine."""

    def __init__(self, size: int) -> None:
        self.problem = ""
        self.is_small_file = size <= MAX_MARKS  # so small a file needs neither its lines nor its marks counted
        self._lines, self._steps, self._marks = MAX_LINES, MAX_STEPS, MAX_MARKS

    def step(self, count: int) -> None:
        """Spend steps of the search for blocks, and raise when they run out."""
        self._steps -= count
        if self._steps < 0:
            self._set_problem()
            raise BudgetExceededError

    def limit_lines(self, markdown: str) -> str:
        """Return as much of the text as the remaining lines allow."""
        markdown, self._lines = self._cut(markdown, _LINES, self._lines)
        return markdown

    def limit_marks(self, texts: list[str], marks: re.Pattern[str]) -> list[str]:
        """Return as much of the texts as the remaining inline marks allow."""
        kept = []
        for text in texts:
            if self._marks <= 0:
                self._set_problem()
                break
            text, self._marks = self._cut(text, marks, self._marks - 1)
            kept.append(text)
        return kept

    def _cut(self, text: str, pattern: re.Pattern[str], allowed: int) -> tuple[str, int]:
        """The start of `text` in which `pattern` occurs at most `left` times, and how many of those remain."""
        places = [found.start() for found in islice(pattern.finditer(text), allowed + 1)]
        if len(places) <= allowed:
            return text, allowed - len(places)
        self._set_problem()
        return text[: places[-1]], 0

    def _set_problem(self) -> None:
        self.problem = "has too many lines or too much markup, so only its first part is read"
