"""Warnings and progress: the library reports them, and whoever called it decides how they look."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Listener:
    """Receives warnings and progress. This default logs warnings on the `graphify` logger and shows no progress."""

    def warn(self, message: str) -> None:
        """Log a warning."""
        import logging  # slow to import, and most runs have nothing to say

        logging.getLogger("graphify").warning(message)

    def tell(self, message: str) -> None:
        """Log a notice."""
        import logging

        logging.getLogger("graphify").info(message)

    def track(self, items: Iterable[T], doing: str, total: int) -> Iterator[T]:
        """Return the items, with no progress shown."""
        return iter(items)


listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039 - it has no state


def warn(message: str) -> None:
    """Report a problem that does not stop the work."""
    listener.get().warn(message)


def tell(message: str) -> None:
    """Report something that is no problem, but that the user should know of, such as a download."""
    listener.get().tell(message)


def track(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    """Yield `items`, showing how far the work has come."""
    return listener.get().track(items, doing, total)
