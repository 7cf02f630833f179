"""Read a date back from a name that was made with a moment.js format, such as `YYYY/MM/ww/DD`."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from graphify.notes.dates import MONTHS
from graphify.support.words import fold

_WORD = r"[^\W\d_]+\.?"
_ORDINAL = r"(?:[^\W\d_]{1,3}|\.)?"
# By token: the part of a date that it gives, if that is needed, and what it looks like.
_TOKENS = {
    token: (part, shape)
    for tokens, part, shape in (
        ("YYYY Y", "year", r"\d{4}"),
        ("YY", "year", r"\d\d"),
        ("gggg GGGG", "week_year", r"\d{4}"),
        ("gg GG", "week_year", r"\d\d"),
        ("Q Qo", "quarter", "[1-4]"),
        ("MMMM MMM", "month_name", rf"{_WORD}|\d\d?[月월]"),
        ("MM", "month", r"\d\d"),
        ("M Mo", "month", r"\d\d?"),
        ("DDDD", "day_of_year", r"\d{3}"),
        ("DDD DDDo", "day_of_year", r"\d{1,3}"),
        ("DD", "day", r"\d\d"),
        ("D Do", "day", r"\d\d?"),
        ("WW W Wo", "iso_week", r"\d\d?"),
        ("ww w wo", "week", r"\d\d?"),
        ("E", "iso_weekday", "[1-7]"),
        ("d do", "weekday", "[0-6]"),
        ("e", "", "[0-6]"),
        ("dddd ddd dd", "weekday_name", rf"{_WORD}(?:-feira)?"),
        ("HH hh kk mm ss", "", r"\d\d"),
        ("H h k m s", "", r"\d\d?"),
        ("A a", "", _WORD),
    )
    for token in tokens.split()
}
_PIECE = re.compile("|".join([r"\[[^\[\]]*\]", r"\\.", *sorted(_TOKENS, key=len, reverse=True), "."]), re.DOTALL)
_LOCALISED = {"LL": "MMMM D, YYYY", "ll": "MMM D, YYYY"}  # in English; other languages then do not match
_WEEKDAYS = ("su", "mo", "tu", "we", "th", "fr", "sa")
_MAX_FORMAT = 200  # characters
_MAX_UNSEPARATED = 6  # tokens in a row; matching more could take very long


def parts_in(name: str, moment_format: str) -> dict[str, str] | None:
    """Return the text of each part of a date, such as `year`, or None if the name does not have this format."""
    pattern, parts = _compiled(moment_format)
    found = pattern.fullmatch(name)
    if not found:
        return None
    return {part: text for part, text in zip(parts, found.groups(), strict=True) if part}


def day_of(parts: dict[str, str]) -> date | None:
    """Return the day that these parts name, or None for a longer period, no real day, or either of two."""
    try:
        days = set(_days(parts))
    except (KeyError, ValueError, OverflowError):
        return None
    return days.pop() if len(days) == 1 else None


@cache
def _compiled(moment_format: str) -> tuple[re.Pattern[str], list[str]]:
    pattern = ""
    parts = []
    in_a_row = 0
    for piece in _PIECE.findall(_LOCALISED.get(moment_format, moment_format)):
        if piece in _TOKENS:
            part, shape = _TOKENS[piece]
            pattern += f"({shape})" + (_ORDINAL if piece.endswith("o") else "")
            parts.append(part)
            in_a_row += 1
        else:
            literal = piece if len(piece) == 1 else piece[1:-1] if piece.startswith("[") else piece[1:]
            pattern += re.escape(literal)
            in_a_row = in_a_row if literal.isalnum() or not literal else 0
        if in_a_row > _MAX_UNSEPARATED or len(moment_format) > _MAX_FORMAT:
            return re.compile("(?!)"), []
    return re.compile(pattern, re.IGNORECASE), parts


def _days(parts: dict[str, str]) -> Iterator[date]:
    year = _year(parts.get("year") or parts["week_year"])
    if "day_of_year" in parts:
        day = date(year, 1, 1) + timedelta(int(parts["day_of_year"]) - 1)
        if day.year == year:
            yield day
    elif "day" in parts and "year" in parts:
        yield date(year, _month(parts), int(parts["day"]))
    elif "day" in parts:  # around New Year, a week's year is not its days' year
        month, day_number = _month(parts), int(parts["day"])
        week = int(parts.get("week") or parts.get("iso_week") or 0)
        if not week and not (1, 3) < (month, day_number) < (12, 26):
            return
        if month == 1 and week > 50:
            year += 1
        elif month == 12 and week == 1:
            year -= 1
        yield date(year, month, day_number)
    else:  # where `w` starts a week depends on the language, so only `W` gives a day
        week_year = _year(parts["week_year"]) if "week_year" in parts else year
        day = date.fromisocalendar(week_year, int(parts["iso_week"]), _iso_weekday(parts))
        if "year" not in parts or day.year == year:
            yield day


def _year(text: str) -> int:
    if len(text) == 4:
        return int(text)
    return int(text) + (1900 if int(text) > 68 else 2000)  # as moment.js has it


def _month(parts: dict[str, str]) -> int:
    if "month" in parts:
        return int(parts["month"])
    name = parts["month_name"].rstrip(".")
    return int(name[:-1]) if name[0].isdecimal() else MONTHS.get(fold(name)) or _other_months()[fold(name)]


@cache
def _other_months() -> dict[str, int]:
    """More names than a question is searched for, and their starts where those fit one month only."""
    languages = (
        "januar februar märz april mai juni juli august september oktober november dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    )
    numbers: dict[str, set[int]] = {}
    for names in languages:
        for number, name in enumerate(fold(names).split(), 1):
            for spelling in (name, name[:3], name[:4]):
                numbers.setdefault(spelling, set()).add(number)
    return {spelling: min(found) for spelling, found in numbers.items() if len(found) == 1}


def _iso_weekday(parts: dict[str, str]) -> int:
    if "iso_weekday" in parts:
        return int(parts["iso_weekday"])
    if "weekday" in parts:
        return int(parts["weekday"]) or 7
    return _WEEKDAYS.index(parts["weekday_name"][:2].lower()) or 7
