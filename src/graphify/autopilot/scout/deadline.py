"""Give up on work that has no time limit of its own."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from graphify.errors import GraphifyError

T = TypeVar("T")


class TooSlow(GraphifyError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"took more than {seconds:g} seconds")


def within(seconds: float, work: Callable[[], T]) -> T:
    """Work that is given up ends with the process, which an executor's thread would hold open."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise TooSlow(seconds) from None
