"""Fill in those of Templater's commands that only give a date or the title. No code from a template is ever run.

Such a command is also a Python expression, so `ast` can take it apart. Any other is left for Templater itself.
"""

import ast
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from graphify.notes.moment_format import ISO_DAY, Locale, format_moment, shifted

_MAX_COMMAND = 500  # characters
_DURATION = re.compile(r"(?P<sign>-?)P(?P<amount>-?\d{1,4})(?P<unit>[YMWD])")


def command_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each `<% ... %>`."""
    end = 0
    while (start := text.find("<%", end)) >= 0 and (close := text.find("%>", start + 2)) >= 0:
        end = close + 2
        yield start, end


def has_commands(text: str) -> bool:
    """Tell whether Templater has yet to run on a text. A `<%+` command stays for good, and runs at each view."""
    return any(not text[start + 2 : end].lstrip("-_ ").startswith("+") for start, end in command_spans(text))


def escape_commands(text: str) -> str:
    """Return a text that Markdown shows the same, and that Templater does not run with the rest of its note."""
    return text.replace("<%", "<\\%")


def fill_commands(template: str, title: str, now: datetime, locale: Locale) -> str:
    """Replace each command that we know with its result."""
    known = _KnownCommands(title, now, locale)
    pieces = []
    at = 0
    for start, end in command_spans(template):
        command = template[start + 2 : end - 2]
        if (result := known.result_of(command)) is None:
            continue
        # Beside the command, `-` takes away one line end, and `_` all white space.
        before = template[at:start]
        pieces += [{"-": before.removesuffix("\n"), "_": before.rstrip()}.get(command[0], before), result]
        trimmed = re.compile({"-": r"\n?", "_": r"\s*"}.get(command[-1], "")).match(template, end)
        at = trimmed.end() if trimmed else end
    return "".join(pieces) + template[at:]


class _KnownCommands:
    """The functions of `tp.date`, `tp.file` and `moment` that need neither Obsidian nor the user."""

    def __init__(self, title: str, now: datetime, locale: Locale) -> None:
        self._title = title
        self._now = now
        self._locale = locale
        self._functions: dict[str, Callable[..., object]] = {
            "moment": self._moment,
            "tp.date.now": self._date_now,
            "tp.date.tomorrow": lambda form=ISO_DAY: self._date_now(form, 1),
            "tp.date.yesterday": lambda form=ISO_DAY: self._date_now(form, -1),
            "tp.date.weekday": self._date_weekday,
            "tp.file.creation_date": lambda form="YYYY-MM-DD HH:mm": self._date_now(form),
            "tp.file.last_modified_date": lambda form="YYYY-MM-DD HH:mm": self._date_now(form),
            "tp.file.cursor": lambda order=0: "",
        }
        self._methods: dict[str, Callable[..., object]] = {
            "add": shifted,
            "subtract": lambda when, amount, unit: shifted(when, -amount, unit),
            "format": lambda when, form: format_moment(when, form, locale),
        }

    def result_of(self, command: str) -> str | None:
        """Return the text that a command gives, or None if only Templater can tell."""
        code = re.sub(r"\A[-_]|[-_]\Z", "", command).strip().removesuffix(";")
        if len(code) > _MAX_COMMAND or "\\" in code or not code.startswith(("tp.", "moment(")):
            return None
        try:
            result = self._value(ast.parse(code, mode="eval").body)
        except (SyntaxError, ValueError, TypeError, KeyError, AttributeError, RecursionError, MemoryError):
            return None
        return result if isinstance(result, str) else None

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str() | int() as value):
                return value
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=ast.Constant(value=int())):
                return ast.literal_eval(node)
            case ast.Attribute() if ast.unparse(node) == "tp.file.title":
                return self._title
            case ast.Call(func=ast.Attribute(value=ast.Call() as moment, attr=method), args=arguments, keywords=[]):
                if isinstance(when := self._value(moment), datetime):
                    return self._methods[method](when, *map(self._value, arguments))
            case ast.Call(func=function, args=arguments, keywords=[]):
                return self._functions[ast.unparse(function)](*map(self._value, arguments))
        raise ValueError("an unknown command")

    def _moment(self, text: str | None = None, form: str = ISO_DAY) -> datetime:
        """Only today is read back from a text, which is what a daily note's title gives."""
        if text is None:
            return self._now
        if text != format_moment(self._now, form, self._locale):
            raise ValueError("another day")
        return self._now.replace(hour=0, minute=0, second=0, microsecond=0)

    def _date_now(self, form: str = ISO_DAY, offset: int | str = 0, *reference: str) -> str:
        when = self._moment(*reference)
        if isinstance(offset, int):
            when = shifted(when, offset, "days")
        elif duration := _DURATION.fullmatch(offset):
            when = shifted(when, int(duration["amount"]) * (-1 if duration["sign"] else 1), duration["unit"])
        else:
            raise ValueError("an unknown duration")
        return format_moment(when, form, self._locale)

    def _date_weekday(self, form: str, weekday: int, *reference: str) -> str:
        return self._date_now(form, weekday - self._locale.weeks.days_into_week(self._now), *reference)
