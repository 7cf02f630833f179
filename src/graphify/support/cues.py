"""Tell in one pass which of many patterns occur in a text, so that slower searches run only where they may find."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Cues(Generic[T]):
    """Patterns, each with what it stands for. They are in RE2's syntax, which has no lookarounds and ASCII classes."""

    def __init__(self, cues: Iterable[tuple[str, T]]) -> None:
        self._cues = list(cues)

    def found_in(self, text: str) -> list[T]:
        """Return what stands for each pattern that occurs in the text, in the order in which they were given."""
        numbers = self._automaton.Match(text.encode(errors="replace"))
        return [self._cues[number][1] for number in sorted(numbers)] if numbers else []

    @cached_property
    def _automaton(self) -> Any:
        import re2  # most hooks never search

        automaton = re2.Set.SearchSet()
        for pattern, _ in self._cues:
            automaton.Add(pattern)
        automaton.Compile()
        return automaton
