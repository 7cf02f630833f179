"""Read the English words for a time that is counted from today: `yesterday`, `last week`, `three days ago`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from graphify.notes.dates import WEEKDAYS, Period

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ROUGHLY = {"a couple of": (2, 3), "couple of": (2, 3), "a few": (2, 6), "few": (2, 6), "a": (1, 1)}
_COUNT = rf"(\d{{1,3}}|{'|'.join([*_ROUGHLY, *_NUMBERS])})"
_WEEKDAY = f"({'|'.join(WEEKDAYS)})"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_IN_THE_PAST = r"\b(?:(?:did|was|were|had)(?:n['’]t)?|happened|have (?:[iI]|we)|^wh(?:o|at) \w+[^e]ed|^summari[sz]e)\b"
# `the last week of term` and `her last year at school` are not counted from today.
_LAST = r"(?<!\bthe )(?<!['’]s )(?<!\bmy )(?<!\bhis )(?<!\btheir )(?<!\bour )(?<!\bits )(?<!\byour )\blast"


class Span(NamedTuple):
    """Some days, and the query's words for them."""

    first: date
    last: date
    written: str

    def holds(self, first: date, last: date) -> bool:
        """Tell whether these days all lie in it."""
        return self.first <= first and last <= self.last


def recent_span(query: str, today: date, *, is_past: bool = False) -> Span | None:
    """Return the days that the query names by counting from today, if it does. Weeks begin on Monday.

    `today` and `on Friday` count only in the past tense, or if `is_past`: `what to cook today` is not about its notes.
    """
    text = _plain(query)
    span = _earlier_days(text, today)
    if not span and (is_past or is_in_the_past(query)):
        span = _present_days(text, today)
    if span and (since := re.search(rf"\bsince {re.escape(span.written)}", text)):
        return Span(span.first, today, since[0])
    return span


def is_in_the_past(query: str) -> bool:
    """Tell whether a question is in the past tense."""
    return bool(re.search(_IN_THE_PAST, _plain(query)))


def _plain(query: str) -> str:
    """Lower the capitals that mark no name. Others stay, as in `who wrote Yesterday?`."""
    text = " ".join(query.split())
    text = text.lower() if text.isupper() else text[:1].lower() + text[1:]
    return re.sub("|".join(map(str.title, WEEKDAYS)), lambda day: day[0].lower(), text)


def _earlier_days(text: str, today: date) -> Span | None:
    """Read the words that always look back."""
    if found := re.search(rf"\b((?:the )?day before )?yesterday(?: {_PART_OF_DAY})?\b|{_LAST} night\b", text):
        days = _whole("day", today, back=2 if found[1] else 1)
    elif found := re.search(rf"\b{_COUNT} (day|weekend|week|month|year)s? ago\b", text):
        least, most = _counts(found[1])
        days = _whole(found[2], today, back=most)[0], _whole(found[2], today, back=least)[1]
    elif found := re.search(rf"\b(?:the )?(?:last|past) {_COUNT} (day|week|month|year)s\b(?! of)", text):
        days = today - timedelta(_counts(found[1])[1] * _DAYS_IN[found[2]]), today
    elif found := re.search(r"\b(?:the|this) past (week|month|year)\b", text):
        days = today - timedelta(_DAYS_IN[found[1]]), today
    elif found := re.search(rf"{_LAST} {_WEEKDAY}(?: {_PART_OF_DAY})?\b(?! of)", text):
        days = _latest(found[1], today)
    elif found := re.search(rf"{_LAST} (weekend|week|month|year)\b(?! of)", text):
        days = _whole(found[1], today, back=1)
    elif found := re.search(r"\bthe (week|month|year) before last\b", text):
        days = _whole(found[1], today, back=2)
    else:
        return None
    return Span(*days, found[0])


def _present_days(text: str, today: date) -> Span | None:
    """Read the words that may as well look ahead, or tell of a habit."""
    if found := re.search(rf"\btoday\b|\btonight\b|\bthis (?:{_PART_OF_DAY}|(week|month|year))\b", text):
        days = _whole(found[1] or "day", today, back=0)
    elif found := re.search(rf"\b(on|since) {_WEEKDAY}(?: {_PART_OF_DAY})?\b", text):
        day, _ = _latest(found[2], today)
        days = day, (today if found[1] == "since" else day)
    elif found := re.search(r"\b(?:this|(?:at|on|over) the) weekend\b(?! of)", text):
        days = _whole("weekend", today, back=0 if today.weekday() >= WEEKDAYS.index("saturday") else 1)
    elif found := re.search(r"\b(?:in|over|during) the last (week|month|year)\b(?! of| before)", text):
        days = today - timedelta(_DAYS_IN[found[1]]), today
    else:
        return None
    return Span(*days, found[0])


def _counts(written: str) -> tuple[int, int]:
    """Return the least and the most that a count may mean."""
    if written in _ROUGHLY:
        return _ROUGHLY[written]
    number = int(written) if written.isdigit() else _NUMBERS.index(written) + 1
    return number, number


def _latest(weekday: str, today: date) -> tuple[date, date]:
    return _whole("day", today, back=(today.weekday() - WEEKDAYS.index(weekday)) % 7 or 7)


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
