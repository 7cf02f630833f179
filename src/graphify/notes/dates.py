"""Dates as people write them, in properties, file names and questions."""

import re
from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from graphify.words import fold

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik",
)
_MONTHS = {name: number for names in _MONTH_NAMES for number, name in enumerate(names.split(), 1)} | {"sept": 9}
_DATE_PROPERTIES = ("date", "created", "date created", "date_created", "created_at", "discovered")


class Period(NamedTuple):
    """A day, a month or a year. A zero stands for any."""

    year: int
    month: int = 0
    day: int = 0

    def days(self, this_year: int = 2000) -> tuple[date, date]:
        """The first and the last."""
        year, month = self.year or this_year, self.month or 12
        end = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        last = end.replace(day=min(self.day or 31, end.day))
        return last if self.day else date(year, self.month or 1, 1), last


@cache
def _spellings() -> list[re.Pattern[str]]:
    """Most exact first. `01/02/2024` is missing on purpose: it is a different day on each side of the Atlantic."""
    year, day = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
    number, name = r"(?P<month>\d\d?)", r"\b(?P<month>[a-z]{3,10})\b\.?"
    forms = (
        rf"{year}[-/._年]{number}[-/._月]{day}",
        rf"{day}\.{number}\.{year}",
        rf"{day}[ -](?:of )?{name},?[ -]{year}",
        rf"{name} {day},? ?{year}",
        rf"{year}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"{year}[-年]{number}(?![-\d])",
        rf"{name},? (?:of )?{year}",
        rf"{name} {day}\b",
        rf"{day} (?:of )?{name}",
        r"\b(?:in|of|during|since|early|mid|late|last|this)[ -](?P<month>[a-z]{3,10})\b",
        year,
    )
    return [re.compile(rf"(?<!\d){form}(?!\d)") for form in forms]


def periods_in(text: str) -> list[Period]:
    text = fold(text)
    periods = []
    for spelling in _spellings() if re.search(r"\d", text) else _spellings()[-2:-1]:
        at = 0
        while found := spelling.search(text, at):
            at = found.start() + 1
            if period := _period(found.groupdict()):
                periods.append(period)
                text = text[: found.start()] + "|" * len(found[0]) + text[found.end() :]
    return periods


def day_in(text: str) -> str | None:
    """The first whole date in a text, as `YYYY-MM-DD`."""
    if not re.search(r"(?:19|20)\d\d", text):
        return None
    return next((date(*period).isoformat() for period in periods_in(text[:200]) if all(period)), None)


def note_date(path: str, properties: dict[str, Any]) -> str | None:
    """From a property, else the file name, else the folder. Never the file's time, which a copy or a sync resets."""
    lower = {name.lower(): value for name, value in properties.items()}
    places = [str(lower[name]) for name in _DATE_PROPERTIES if name in lower]
    return next(filter(None, map(day_in, [*places, path.rpartition("/")[2], path])), None)


def _period(parts: dict[str, str]) -> Period | None:
    month = parts.get("month", "0")
    period = Period(
        int(parts.get("year", 0)), int(month) if month.isdecimal() else _MONTHS.get(month, 13), int(parts.get("day", 0))
    )
    try:
        date(period.year or 2000, period.month if "month" in parts else 1, period.day if "day" in parts else 1)
    except ValueError:
        return None
    return period
