"""Find the notes that tell of the time which a query names: `on 9 March`, `in 2023` or `before May`."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product, takewhile
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.notes.dates import MONTHS, Period, periods_in
from graphify.recall.confidence import rarity
from graphify.recall.timeframe import Timeframe, days_of_notes
from graphify.support.words import fold, words

_MAX_PERIODS = 5
_DAYS_AFTER = 10  # what happened on a day is often written down a little later
_AFTERWARDS = 0.7  # what such a note counts at most, and one that says `last month`
_FAIR_FIT = 0.5  # up to two days after
# `the week before 9 June` is no limit: it is about the days round that date.
_LIMIT = r"(?<!day )(?<!days )(?<!night )(?<!week )(?<!weekend )\b(as of|until|till|before|after|since) "
_WORDS_OF_A_DATE = 5
_HALF_A_YEAR = timedelta(182)
_SEASONS = frozenset({"spring", "summer", "autumn", "fall", "winter"})


class _Limits(NamedTuple):
    """The days that words such as `since` and `before` leave, and the periods that they stand with."""

    first: date
    last: date
    periods: list[Period]


def notes_of_periods(index: Index, query: str, timeframe: Timeframe | None = None) -> dict[int, float]:
    """Score the notes of the timeframe, or of the periods that the query names, by how few notes each period has."""
    scores: dict[int, float] = {}
    for fits in [_fits_of_timeframe(index, timeframe)] if timeframe else _fits_of_each(index, query):
        weight = rarity(sum(fit >= _AFTERWARDS for fit in fits.values()), len(fits))
        scores |= {note: fit * weight for note, fit in fits.items() if fit * weight > scores.get(note, 0)}
    return scores


def notes_of_other_times(index: Index, query: str) -> set[int]:
    """Return the dated notes that tell of none of the days or months which the query names.

    A year alone says too little, and so does a month alone, which may be another word: `this may fail`.
    """
    periods = periods_in(query)
    are_exact = periods and all(period.month and (period.year or period.day) for period in periods)
    if not are_exact:
        return set()
    days = days_of_notes(index)
    if not days or any(_is_history(period, days) for period in periods):
        return set()
    fitting = {note for fits in _fits_of_each(index, query) for note, fit in fits.items() if fit >= _FAIR_FIT}
    return days.keys() - fitting


def names_same_time(query: str, text: str) -> bool:
    """Tell whether the text names a month or a day that overlaps one of the query's."""
    return any(
        written.month and all(one == other or not (one and other) for one, other in zip(asked, written, strict=True))
        for written in periods_in(text)
        for asked in periods_in(query)
    )


def _fits_of_timeframe(index: Index, timeframe: Timeframe) -> dict[int, float]:
    fits = dict.fromkeys(timeframe.days, 0.0)
    return fits | dict.fromkeys(timeframe.later_notes(index), _AFTERWARDS) | dict.fromkeys(timeframe.notes, 1.0)


def _fits_of_each(index: Index, query: str) -> Iterator[dict[int, float]]:
    """For each time that the query names, yield how well every dated note fits it, from 0 to 1."""
    periods = periods_in(query)[:_MAX_PERIODS]
    limited = _limited_periods(query)
    if not (periods or limited) or not (days := days_of_notes(index)):
        return
    limited = [(word, period) for word, period in limited if not _is_history(period, days)]
    limits = _limits_of(limited, newest=max(days.values()))
    if limits.periods:
        yield {note: _fit(day, limits.first, limits.last) for note, day in days.items()}
    for period in periods:
        if period not in limits.periods:
            fit_of_day = {day: _fit(day, *period.days(day.year)) for day in set(days.values())}
            fits = {note: fit_of_day[day] for note, day in days.items()}
            referring = _referring_to(index, period, query, days)
            yield fits | {note: max(fits[note], _AFTERWARDS) for note in referring}


def _is_history(period: Period, days: dict[int, date]) -> bool:
    """Tell whether it lies before the first note's year, and so is a subject and not when a note was written."""
    return 0 < period.year < min(days.values()).year


def _limited_periods(query: str) -> list[tuple[str, Period]]:
    """Return each word such as `before` that has a date straight after it, with that date."""
    text = " ".join(fold(query).split())
    limited = []
    for limit in re.finditer(_LIMIT, text):
        following = text[limit.end() :].split()[:_WORDS_OF_A_DATE]
        written = " ".join(takewhile(_is_part_of_date, following))
        limited += [(limit[1], period) for period in periods_in(f"in {written}")[:1]]
    return limited


def _is_part_of_date(word: str) -> bool:
    return word[0].isdigit() or word.strip(".,;:?!") in MONTHS or word in ("the", "of")


def _limits_of(limited: list[tuple[str, Period]], newest: date) -> _Limits:
    first, last = date.min, date.max
    for word, period in limited:
        # With no year, the latest such date is meant. That of a deadline may be still to come.
        horizon = newest if word in ("since", "after") else newest + _HALF_A_YEAR
        has_come = period.days(horizon.year)[0] <= horizon
        start, end = period.days(horizon.year if has_come else horizon.year - 1)
        if word == "since":
            first = max(first, start)
        elif word == "after":
            first = max(first, end + timedelta(1))
        elif word == "before":
            last = min(last, start - timedelta(1))
        else:
            last = min(last, end)
    return _Limits(first, last, [period for _, period in limited])


def _fit(day: date, first: date, last: date) -> float:
    if first <= day <= last:
        return 1
    return _AFTERWARDS * max(0, 1 - (day - last) / timedelta(_DAYS_AFTER)) if day > last else 0


def _referring_to(index: Index, period: Period, query: str, days: dict[int, date]) -> Iterator[int]:
    """Yield the notes in which `last month`, `next year` or the like means this month or year."""
    if period.day:
        return
    units = ["month"] if period.month else ["year", *_SEASONS.intersection(words(query))]
    for (word, step), unit in product([("last", -1), ("next", 1)], units):
        for note in index.bm25(Phrase(f"{word} {unit}"), "note", among=None):
            if note in days and _is_steps_away(period, days[note], step):
                yield note


def _is_steps_away(period: Period, day: date, step: int) -> bool:
    """Tell whether the period is so many months from the day or, if it is a year, so many years."""
    if not period.month:
        return period.year == day.year + step
    years, month = divmod(day.month - 1 + step, 12)
    return period.month == month + 1 and period.year in (0, day.year + years)
