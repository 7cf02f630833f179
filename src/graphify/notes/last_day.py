"""The last day of a span of time as people name it: `2027-03-05`, `March 5`, `Friday`, `next week`, `two weeks`."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from graphify.notes.dates import MONTHS, WEEKDAYS, Period, ambiguous_days, periods_in

_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {"a": 1, "couple of": 2, "few": 4} | {name: number for number, name in enumerate(_SPELLED, 1)}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "sprint": 14, "month": 31}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_MAX_READ = 100  # characters

REVIEW_DAYS = 30  # for "until the release", whose day nobody knows
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
LENGTH = rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)}) (?:more )?(?P<unit>{'|'.join(_DAYS_IN)})s?"
PERIOD = "(?:weekend|week|sprint|month|quarter|year)"
_LEAD = r"^(?:(?:until|till|through|for|in|on|the|end of|rest of) )+"


def last_day(written: str, *, said_on: date) -> date | None:
    """Return the last day of the time that is written, or None. Of two readings, it takes the later."""
    text = " ".join(written[:_MAX_READ].lower().split())
    with suppress(ValueError, OverflowError):  # beyond the calendar
        return _relative_day(re.sub(_LEAD, "", text), said_on) or _calendar_day(text, said_on)
    return None


@lru_cache(maxsize=1024)
def until_of(written: str, created: str | None) -> date | None:
    """Read a note's `until`. `Friday` counts from the day of the note, and so means nothing in an undated one."""
    if created:
        return last_day(written, said_on=date.fromisoformat(created))
    return last_day(written, said_on=date.today()) if re.search(r"\d{4}", written) else None


def _relative_day(text: str, today: date) -> date | None:
    if text in ("today", "tonight", "day", "tomorrow"):
        return today + timedelta(text == "tomorrow")
    if found := re.fullmatch(rf"(this |next )?({WEEKDAY})", text):
        weekday = [name[:3] for name in WEEKDAYS].index(found[2][:3])
        if found[1] == "next ":
            return today + timedelta(7 - today.weekday() + weekday)
        return today + timedelta((weekday - today.weekday()) % 7 or (0 if found[1] else 7))
    if found := re.fullmatch(rf"(?:next |coming |another )?{LENGTH}", text):
        count = _NUMBERS.get(found["count"]) or int(found["count"])
        return today + timedelta(count * _DAYS_IN[found["unit"]])
    if found := re.fullmatch(rf"(this |next )?({PERIOD})", text):
        end = _end_of(found[2], today)
        return _end_of(found[2], end + timedelta(1)) if found[1] == "next " else end
    if found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)", text):
        days = (today + timedelta(ahead) for ahead in range(62))
        return next((day for day in days if day.day == int(found[1])), None)
    if found := re.fullmatch(r"q([1-4])(?: (\d{4}))?", text):
        return _next_end(Period(year=int(found[2] or 0), month=3 * int(found[1])), today)
    return _next_end(Period(year=0, month=MONTHS[text]), today) if text in MONTHS else None


def _end_of(period: str, day: date) -> date:
    if period == "sprint":
        return day + timedelta(_DAYS_IN[period])
    if period in _MONTHS_IN:
        return Period(day.year, day.month + -day.month % _MONTHS_IN[period]).days()[1]
    return day + timedelta(6 - day.weekday())


def _calendar_day(text: str, today: date) -> date | None:
    if readings := ambiguous_days(text):
        return date.fromisoformat(max(readings))
    if not (periods := periods_in(text)):
        return None
    period = periods[0]
    # `2027-13-45` holds a year, and `30 February 2027` a month, but the writer meant more than that.
    if not period.day and len(re.findall(r"\d+", text)) > (2 if re.search(r"\d{4}[-年]\d", text) else 1):
        return None
    return _next_end(period, today)


def _next_end(period: Period, today: date) -> date:
    """Return a period's last day. Without a year, it is the next such day."""
    end = period.days(today.year)[1]
    return end if end >= today else period.days(today.year + 1)[1]
