"""Tell which of many patterns occur in a text, so that slower searches run only where they may find something."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, TypeVar

from graphify.support.lazy_pattern import LazyPattern

T = TypeVar("T")

# RE2 looks for all patterns in one pass, but takes 5 ms to load. A hook searches too little to repay that.
_LITTLE_TEXT = 20_000  # characters


class Cues(Generic[T]):
    """Patterns, each with what it stands for. Both `re` and RE2 must read them: no lookarounds, and ASCII classes."""

    def __init__(self, cues: Iterable[tuple[str, T]]) -> None:
        self._cues = [(LazyPattern(pattern, ascii_only=True), meaning) for pattern, meaning in cues]
        self._searched = 0

    def found_in(self, text: str) -> list[T]:
        """Return what stands for each pattern that occurs in the text, in the order in which they were given."""
        self._searched += len(text)
        if self._searched <= _LITTLE_TEXT:
            return [meaning for pattern, meaning in self._cues if pattern.occurs_in(text)]
        numbers = self._automaton.Match(text.encode(errors="replace"))
        return [self._cues[number][1] for number in sorted(numbers)] if numbers else []

    @cached_property
    def _automaton(self) -> Any:
        import re2

        automaton = re2.Set.SearchSet()
        for pattern, _ in self._cues:
            automaton.Add(pattern.source)
        automaton.Compile()
        return automaton
