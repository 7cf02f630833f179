"""What the user sees: results on standard output, and warnings and progress on standard error."""

import errno
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from graphify.support.feedback import Listener

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_PROGRESS_AFTER = 0.5  # seconds
_LOG_EVERY = 5.0
# A note could otherwise move the cursor or retitle the window.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_STYLES = {"bold": "1", "faint": "2", "yellow": "33", "cyan": "36"}


class Terminal(Listener):
    def __init__(self) -> None:
        self._said: set[str] = set()

    def warn(self, message: str) -> None:
        if message not in self._said:  # `--watch` would repeat it at every save
            self._said.add(message)
            print(f"warning: {plain(message)}", file=sys.stderr)

    def tell(self, message: str) -> None:
        print(plain(message), file=sys.stderr)

    def track(self, items: Iterable[T], doing: str, total: int) -> Iterator[T]:
        remaining = iter(items)
        due = time.monotonic() + _PROGRESS_AFTER
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() > due and done < total:
                if sys.stderr.isatty():
                    yield from _with_bar(remaining, doing, total, done)
                    return
                print(f"{doing}: {done:,} of {total:,}", file=sys.stderr)
                due = time.monotonic() + _LOG_EVERY


def prepare_streams() -> None:
    """Make output to pipes UTF-8 with line feeds, on every system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def is_closed_pipe(error: Exception) -> bool:
    """Whether the error says that nobody reads our output any more, as after `| head`."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None and not sys.stdout.isatty()
    return isinstance(error, BrokenPipeError)


def plain(text: str) -> str:
    """Return the text with spaces for its control characters."""
    return _CONTROL.sub(" ", text)


def styled(text: str, style: str) -> str:
    """Like `plain`, and in colour on a terminal."""
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and (os.name != "nt" or "WT_SESSION" in os.environ)
    return f"\x1b[{_STYLES[style]}m{plain(text)}\x1b[0m" if wanted else plain(text)


def print_json(value: object) -> None:
    """Print a value as one line of JSON. A result becomes an object with its fields as the keys."""
    print(json.dumps(value, ensure_ascii=False, default=_as_json), flush=True)


def print_result(result: object, *lines: str, as_json: bool) -> None:
    """Print a result as JSON, or else the lines that describe it, without control characters."""
    if as_json:
        print_json(result)
    else:
        print(*map(plain, lines), sep="\n")


def _as_json(value: object) -> object:
    if hasattr(value, "__dataclass_fields__"):
        return {name.removesuffix("_"): getattr(value, name) for name in value.__dataclass_fields__}  # `from_`
    return str(value)


def print_text(text: str) -> None:
    """Like `plain`, but it keeps its lines."""
    print(*map(plain, text.split("\n")), sep="\n")


def confirmed(question: str) -> bool:
    """Ask a question whose answer is no by default, and always so without a terminal."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("CI"):
        return False
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


def fail(problem: str | Exception) -> int:
    """Print an error, and return the exit code for it."""
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    print(f"error: {plain(str(problem))}", file=sys.stderr)
    return 1


def _with_bar(items: Iterator[T], doing: str, total: int, done: int) -> Iterator[T]:
    from rich.markup import escape

    bars = _bars()
    bar = bars.add_task(escape(plain(doing)), total=total, completed=done)  # it may hold a file's name
    bars.start()
    try:
        yield from bars.track(items, total, done, bar)
    finally:
        if len(bars.tasks) == 1:
            bars.stop()
        bars.remove_task(bar)


@cache
def _bars() -> "Progress":
    """One for all, so that a file's bar stands under the build's and does not fight it for the line."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True)
