"""Read the English words for a time that is counted from today: `yesterday`, `last week`, `three days ago`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from graphify.notes.dates import Period

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNIT = r"(day|weekend|week|month|year)"
_IN_THE_PAST = r"\b(?:did|was|were|had|happened)\b"


class Span(NamedTuple):
    """Some days, and the query's words for them."""

    first: date
    last: date
    written: str


def recent_span(query: str, today: date) -> Span | None:
    """Return the days that the query names by counting from today, if it does. Weeks begin on Monday."""
    # With a capital in mid-sentence it is a name, as in `who wrote Yesterday?`, unless it is a weekday's.
    text = re.sub("|".join(map(str.title, _WEEKDAYS)), lambda day: day[0].lower(), query[:1].lower() + query[1:])
    text = " ".join(text.split())
    count = rf"(\d{{1,2}}|a|{'|'.join(_NUMBERS)})"
    if found := re.search(r"\b(day before )?yesterday\b|(?<!the )\blast night\b", text):
        days = _whole("day", today, back=2 if found[1] else 1)
    elif found := re.search(rf"\b{count} {_UNIT}s? ago\b", text):
        days = _whole(found[2], today, back=_number(found[1]))
    elif found := re.search(rf"\b(?:last|past) {count} (day|week|month)s\b", text):
        days = today - timedelta(_number(found[1]) * {"day": 1, "week": 7, "month": 30}[found[2]]), today
    elif found := re.search(rf"(?<!the )\blast ({'|'.join(_WEEKDAYS)})\b(?! of)", text):
        days = _whole("day", today, back=(today.weekday() - _WEEKDAYS.index(found[1])) % 7 or 7)
    elif found := re.search(r"(?<!the )(?<!'s )\blast (weekend|week|month|year)\b(?! of)", text):
        days = _whole(found[1], today, back=1)
    # `what should I cook today?` is not about today's notes.
    elif re.search(_IN_THE_PAST, text) and (found := re.search(r"\btoday\b|\bthis (week|month|year)\b", text)):
        days = _whole(found[1] or "day", today, back=0)
    else:
        return None
    is_open = re.search(rf"\bsince (?:the )?{re.escape(found[0])}", text)
    return Span(days[0], today if is_open else days[1], found[0])


def _number(written: str) -> int:
    if written.isdigit():
        return int(written)
    return 1 if written == "a" else _NUMBERS.index(written) + 1


def _whole(unit: str, today: date, *, back: int) -> tuple[date, date]:
    """Return the first and last day of the day, week, month or year that lies so many before today's."""
    if unit == "day":
        return today - timedelta(back), today - timedelta(back)
    if unit == "year":
        return Period(today.year - back).days()
    if unit == "month":
        years, month = divmod(today.month - 1 - back, 12)
        return Period(today.year + years, month + 1).days()
    monday = today - timedelta(days=today.weekday(), weeks=back)
    return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6)
