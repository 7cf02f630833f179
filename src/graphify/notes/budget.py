"""How much work one file may cause. The size limit alone does not bound it: a mark costs as much as a line of prose."""

import re
from itertools import islice

MAX_LINES = 1_000_000  # each `>` counts as one, since a quote's lines are read again at each level
MAX_STEPS = 1_000_000  # of the search for blocks, which is not linear for quotes
MAX_MARKS = 250_000  # places where inline markup may start; each paragraph and table cell counts as one too

_LINES = re.compile(r"[\n>]")


class SpentError(Exception):
    """Stops the search for blocks. Those already found are good."""


class Budget:
    """It counts work and not time, so that a file reads the same on any machine."""

    def __init__(self, size: int) -> None:
        self.problem = ""
        self.is_ample = size <= MAX_MARKS  # so small a file needs neither its lines nor its marks counted
        self._lines, self._steps, self._marks = MAX_LINES, MAX_STEPS, MAX_MARKS

    def step(self, count: int) -> None:
        self._steps -= count
        if self._steps < 0:
            self._run_out()
            raise SpentError

    def lines_within(self, markdown: str) -> str:
        markdown, self._lines = self._cut(markdown, _LINES, self._lines)
        return markdown

    def marks_within(self, texts: list[str], marks: re.Pattern[str]) -> list[str]:
        kept = []
        for text in texts:
            if self._marks <= 0:
                self._run_out()
                break
            text, self._marks = self._cut(text, marks, self._marks - 1)
            kept.append(text)
        return kept

    def _cut(self, text: str, pattern: re.Pattern[str], left: int) -> tuple[str, int]:
        """The start of `text` in which `pattern` occurs at most `left` times, and how many of those remain."""
        places = [found.start() for found in islice(pattern.finditer(text), left + 1)]
        if len(places) <= left:
            return text, left - len(places)
        self._run_out()
        return text[: places[-1]], 0

    def _run_out(self) -> None:
        self.problem = "has too many lines or too much markup, so only its first part is read"
