"""Write a date in a moment.js format, as Obsidian and its plugins do. `moment.py` reads one back."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

ISO_DAY = "YYYY-MM-DD"
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_MONTHS = "January February March April May June July August September October November December"
_TOKEN = (
    r"\[[^\[]*\]|\\.|MMMM|MMM|MM|Mo?|DDDD|DDDo?|DD|Do?|dddd|ddd|dd|do?|[wW]o|ww?|WW?|Qo?|YYYY|YY?|gggg|gg|GGGG|GG"
    r"|[eEaAxX]|hh?|HH?|kk?|mm?|ss?|S{1,3}|ZZ?"
)
_LOCALISED_TOKEN = r"\[[^\[]*\]|\\.|LTS?|L{1,4}|l{1,4}"
_LOCALISED = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "LL": "MMMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
    "l": "M/D/YYYY",
    "ll": "MMM D, YYYY",
    "lll": "MMM D, YYYY h:mm A",
    "llll": "ddd, MMM D, YYYY h:mm A",
}
_LETTERS_OF_NAME = {"MMMM": None, "MMM": 3, "dddd": None, "ddd": 3, "dd": 2}
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
_SECONDS_IN = {"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}


class WeekRule(NamedTuple):
    """How weeks are counted. The default is that of moment's English."""

    first_weekday: int = 0  # 0 is Sunday
    january_day: int = 1  # the day of January that is always in week 1

    def week_of(self, day: date) -> tuple[int, int]:
        """Return the year that the day's week belongs to, and the week's number."""
        year = next(year for year in (day.year + 1, day.year, day.year - 1) if self._first_day(year) <= day)
        return year, (day - self._first_day(year)).days // 7 + 1

    def days_into_week(self, day: date) -> int:
        """Return 0 for the first day of a week, and 6 for its last."""
        return (day.isoweekday() - self.first_weekday) % 7

    def _first_day(self, year: int) -> date:
        in_first_week = date(year, 1, self.january_day)
        return in_first_week - timedelta(self.days_into_week(in_first_week))


ISO_WEEKS = WeekRule(first_weekday=1, january_day=4)


class Locale(NamedTuple):
    """What depends on the language of Obsidian."""

    weeks: WeekRule = WeekRule()
    words: Mapping[tuple[str, str], str] = {}  # by token and English name; a name that is missing stays English


ENGLISH = Locale()


def format_moment(when: datetime, moment_format: str, locale: Locale = ENGLISH) -> str:
    """Return a time in this format. Text in square brackets stands for itself."""
    return re.sub(_TOKEN, lambda token: _written(token[0], when, locale), _spelled_out(moment_format))


def name_tokens(moment_format: str) -> list[str]:
    """Return a format's tokens for the names of months and weekdays, in order."""
    return [token for token in re.findall(_TOKEN, _spelled_out(moment_format)) if token in _LETTERS_OF_NAME]


def english_name(token: str, day: date) -> str:
    """Return the name that one of the `name_tokens` gives a day in English."""
    name = _MONTHS.split()[day.month - 1] if token.startswith("M") else WEEKDAYS[day.isoweekday() % 7]
    return name[: _LETTERS_OF_NAME[token]]


def shifted(when: datetime, amount: int, unit: str) -> datetime:
    """Add so many of a unit, such as `days` or `d`. `M` is a month and `m` a minute.

    Raise ValueError for an unknown unit, and for a result outside the calendar.
    """
    by_letter = {name[0]: name for name in (*_MONTHS_IN, *_SECONDS_IN)}
    name = "month" if unit == "M" else by_letter.get(unit.lower(), unit.lower().removesuffix("s"))
    try:
        if name in _SECONDS_IN:
            return when + timedelta(seconds=amount * _SECONDS_IN[name])
        year, month = divmod(when.year * 12 + when.month - 1 + amount * _MONTHS_IN[name], 12)
        last_day = date(year + (month + 1) // 12, (month + 1) % 12 + 1, 1) - timedelta(1)
        return when.replace(year=year, month=month + 1, day=min(when.day, last_day.day))
    except (KeyError, OverflowError) as error:
        raise ValueError(f"cannot add {amount} {unit} to a date") from error


def _spelled_out(moment_format: str) -> str:
    return re.sub(_LOCALISED_TOKEN, lambda token: _LOCALISED.get(token[0], token[0]), moment_format)


def _written(token: str, when: datetime, locale: Locale) -> str:
    if token.startswith("["):
        return token[1:-1]
    if token.startswith("\\"):
        return token[1:]
    if token in _LETTERS_OF_NAME:
        name = english_name(token, when)
        return locale.words.get((token, name), name)
    if token in ("A", "a"):
        half = "AM" if when.hour < 12 else "PM"
        return half if token == "A" else half.lower()
    if token in ("Z", "ZZ"):
        offset = when.astimezone().strftime("%z")
        return offset if token == "ZZ" else f"{offset[:3]}:{offset[3:]}"
    if token.startswith("S"):
        return f"{when.microsecond:06}"[: len(token)]
    number = _number(token, when, locale.weeks)
    if token.endswith("o"):
        return f"{number}{_ordinal_suffix(number)}"
    if token in ("YY", "gg", "GG"):
        return f"{number % 100:02}"
    digits = {"DDD": 1, "DDDD": 3}.get(token, len(token))
    return str(number).zfill(digits)


def _number(token: str, when: datetime, weeks: WeekRule) -> int:
    letter = token[0]
    if token.startswith("DDD"):
        return when.timetuple().tm_yday
    if letter in "gGwW":
        year, week = (weeks if letter.islower() else ISO_WEEKS).week_of(when.date())
        return year if letter in "gG" else week
    if letter in "xX":
        return int(when.timestamp() * (1000 if letter == "x" else 1))
    return {
        "Y": when.year,
        "Q": (when.month + 2) // 3,
        "M": when.month,
        "D": when.day,
        "d": when.isoweekday() % 7,
        "E": when.isoweekday(),
        "e": weeks.days_into_week(when),
        "H": when.hour,
        "h": when.hour % 12 or 12,
        "k": when.hour or 24,
        "m": when.minute,
        "s": when.second,
    }[letter]


def _ordinal_suffix(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return "th"
    return {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
