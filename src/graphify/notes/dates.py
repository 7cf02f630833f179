"""Dates as people write them, in properties, file names and questions."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from graphify.support.words import fold

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik",
)
MONTHS = {name: number for names in _MONTH_NAMES for number, name in enumerate(names.split(), 1)} | {"sept": 9}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DATE_PROPERTIES = ("date", "created", "date created", "date_created", "created_at", "discovered")
_MAX_SEARCHED = 200  # characters


class Period(NamedTuple):
    """A day, a month or a year. A zero stands for any."""

    year: int
    month: int = 0
    day: int = 0

    def days(self, this_year: int = 2000) -> tuple[date, date]:
        """Return the period's first and last day."""
        year = self.year or this_year
        month = self.month or 12
        last = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        if self.day:
            day = last.replace(day=min(self.day, last.day))
            return day, day
        return date(year, self.month or 1, 1), last


_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NUMBER = r"(?P<month>\d\d?)"
_NAME = r"(?<![a-z])(?P<month>[a-z]{3,10})(?![a-z])\.?"
_EITHER_ORDER = rf"(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}"
_MONTH_ALONE = r"\b(?:in|of|during|since|early|mid|late|last|this)[ -](?P<month>[a-z]{3,10})\b"
_FORMATS = (  # the most exact first
    rf"{_YEAR}[-–/._年] ?{_NUMBER}[-–/._月] ?{_DAY}",
    rf"{_DAY}\. ?{_NUMBER}\. ?{_YEAR}",
    _EITHER_ORDER,
    rf"{_DAY}\.?[ /-]?(?:of )?{_NAME},?[ /-]?{_YEAR}",
    rf"\b{_NAME}[ -]{_DAY},?[ -]?{_YEAR}",
    rf"{_YEAR}[ /-]{_NAME}[ /-]{_DAY}\b",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
    rf"{_YEAR}[-年]{_NUMBER}(?![-\d])",
    rf"\b{_NAME},? (?:of )?{_YEAR}",
    rf"\b{_NAME} {_DAY}\b",
    rf"{_DAY} (?:of )?{_NAME}\b",
    _MONTH_ALONE,
    _YEAR,
)


@cache
def _pattern(date_format: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\d){date_format}(?!\d)")


def periods_in(text: str) -> list[Period]:
    """Return the days, months and years that a text names, the most exactly written first."""
    return list(_find_periods(text))


def day_in(text: str) -> str | None:
    """Return the full date near a text's start as `YYYY-MM-DD`; of several, the most exactly written."""
    if not re.search(r"(?:19|20)\d\d", text):
        return None
    return next((date(*period).isoformat() for period in _find_periods(text[:_MAX_SEARCHED]) if all(period)), None)


def ambiguous_days(text: str) -> list[str]:
    """Return both readings of an ambiguous date such as `01/02/2024`. Neither is ever used as a note's date."""
    found = _pattern(_EITHER_ORDER).search(text[:_MAX_SEARCHED])
    periods = _in_either_order(found.groupdict()) if found else []
    return [date(*period).isoformat() for period in periods] if len(periods) > 1 else []


def note_date(path: str, properties: dict[str, Any], by_format: str | None = None) -> str | None:
    """Return the date in a property, else the file name, else the folder. Not the file's time, which syncs reset.

    `by_format` is what the vault's own formats make of the path, if one fits. Nothing is then guessed from the path.
    """
    lower = {name.lower(): value for name, value in properties.items()}
    values = [str(lower[name]) for name in DATE_PROPERTIES if name in lower]
    if day := next(filter(None, map(day_in, values)), None):
        return day
    if by_format is not None:
        return by_format or None
    return day_in(path.rpartition("/")[2]) or _day_of_folders(path)


def field_date(fields: dict[str, Any]) -> str | None:
    """Return the day in a note's inline field `date`. Several of them date list items, and not the note."""
    value = next((value for name, value in fields.items() if name.lower() == "date"), None)
    return day_in(value) if isinstance(value, str) else None


def _day_of_folders(path: str) -> str | None:
    """Return the date that folders spell. `2024/03/11/14.md` and `Weekly/2024/03/11.md` are no days."""
    day = day_in(path)
    if not day or any(day_in(folder) == day for folder in path.split("/")):
        return day
    has_fourth_number = re.search(r"(?:19|20)\d\d[-/][^/]+/\d\d?/\d\d?(?![\d])", path)
    is_week = re.search(r"(?i)\bweek(?:s|ly)?\b", path.rpartition("/")[0])
    return None if has_fourth_number or is_week else day


def _find_periods(text: str) -> Iterator[Period]:
    text = " ".join(fold(text).split())
    for date_format in _FORMATS if re.search(r"\d", text) else [_MONTH_ALONE]:
        at = 0
        while found := _pattern(date_format).search(text, at):
            at = found.start() + 1
            if period := _parse_period(found.groupdict()):
                yield period
                text = text[: found.start()] + "|" * len(found[0]) + text[found.end() :]  # so no other form takes it


def _parse_period(parts: dict[str, str]) -> Period | None:
    if "one" in parts:
        periods = _in_either_order(parts)
        return periods[0] if len(periods) == 1 else None
    month = parts.get("month", "0")
    month_number = int(month) if month.isdecimal() else MONTHS.get(month, 13)
    period = Period(year=int(parts.get("year", 0)), month=month_number, day=int(parts.get("day", 0)))
    try:
        date(period.year or 2000, period.month if "month" in parts else 1, period.day if "day" in parts else 1)
    except ValueError:
        return None
    return period


def _in_either_order(parts: dict[str, str]) -> list[Period]:
    orders = (parts["one"], parts["other"]), (parts["other"], parts["one"])
    periods = {_parse_period({"year": parts["year"], "month": month, "day": day}) for month, day in orders}
    return sorted(period for period in periods if period)
