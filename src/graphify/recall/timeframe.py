"""Part a query such as `who called yesterday?` into its days and its subject, and find what tells of those days."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.notes.dates import WEEKDAYS, periods_in
from graphify.notes.names import name_key
from graphify.recall.recent import Span, is_in_the_past, recent_span
from graphify.support.words import STOP_WORDS, words

_ARCHIVE_AGE = timedelta(365)  # of its newest note; questions to it seldom count from today
_QUESTION = r"(?i)\W*(?:who|what|which|when|where|why|how|do|does|is|are|can|should)\b"
_NO_SUBJECT = """did do doing done get going got happen happened happening journal note notes recap show summarise
summarize summary tell went work worked working write wrote"""
_ASKS_FOR_ONE_THING = frozenset({"who", "when", "where", "why", "much", "many"})
_LOOKING_BACK = (
    "yesterday",
    *(f"last {unit}" for unit in ("night", "weekend", "week", "month", "year", *WEEKDAYS)),
    *(f"on {weekday}" for weekday in WEEKDAYS),
)


class Timeframe(NamedTuple):
    """The days that a query counts from today, and what it asks about them."""

    span: Span
    subject: str  # the query without its words for the days; empty if it asks for all that happened
    days: dict[int, date]  # of every dated note

    @property
    def notes(self) -> set[int]:
        """The notes that are dated in the span."""
        return {note for note, day in self.days.items() if self.span.holds(day, day)}

    def later_notes(self, index: Index) -> set[int]:
        """Return the later notes that look back on the span, as the next day's does with `yesterday`."""
        later = {note for note, day in self.days.items() if day > self.span.last}
        return {
            note
            for phrase in (_LOOKING_BACK if later else ())
            for note in index.bm25(Phrase(phrase), "note", among=later)
            if self.is_named_in(phrase, note)
        }

    def is_named_in(self, text: str, note: int) -> bool:
        """Tell whether a note's text names days of the span: by their date, or counted from the note's own."""
        day = self.days.get(note)
        counted = recent_span(text, day, is_past=True) if day else None
        if counted and self.span.holds(counted.first, counted.last):
            return True
        year = (day or self.span.last).year
        return any(self.span.holds(*period.days(year)) for period in periods_in(text))


def timeframe_of(index: Index, query: str, today: date) -> Timeframe | None:
    """Return the query's timeframe, or None if it has no words such as `last week` or they are plain words in it."""
    span = recent_span(query, today)
    if not span or periods_in(query):  # beside a date they are counted from that
        return None
    days = days_of_notes(index)
    written = r"\s+".join(map(re.escape, span.written.split()))
    before, *after = re.split(rf"(?i)\b{written}(?:['’]s)?", query, maxsplit=1)
    if not days or today - max(days.values()) > _ARCHIVE_AGE or _is_quoted(index, query, span, days):
        return None
    subject = " ".join([before.strip(), *map(str.strip, after)]).strip()
    said = set(words(subject))
    if said - STOP_WORDS <= {*_NO_SUBJECT.split(), "s"} and said.isdisjoint(_ASKS_FOR_ONE_THING):
        return Timeframe(span, "", days)
    return Timeframe(span, subject, days)


def days_of_notes(index: Index) -> dict[int, date]:
    """Return the day of each dated note."""
    return {file.id: date.fromisoformat(file.date) for file in index.files(after="")}


def _is_quoted(index: Index, query: str, span: Span, days: dict[int, date]) -> bool:
    """Tell whether the words are a note's own, as in `how do I get last month's invoices?`.

    The note must be called so, or have them with their neighbour in the query. A dated note's `cooked yesterday` tells
    of another day, so it counts only for a question in the present tense.
    """
    said, written = words(query), words(span.written)
    if said == written:
        return bool(list(index.names([name_key(query)])))
    start = next((at for at in range(len(said)) if said[at : at + len(written)] == written), 0)
    end = start + len(written)
    telling = [at for at, word in enumerate(said) if len(word) > 1 and word not in STOP_WORDS]
    with_earlier = [said[at:end] for at in telling if at < start]
    with_later = [said[start : at + 1] for at in telling if at >= end]
    runs = with_earlier[-1:] + with_later[:1]
    notes = {note for run in runs for note in index.bm25(Phrase(" ".join(run)), "note", among=None)}
    is_present = re.match(_QUESTION, query) and not is_in_the_past(query)
    return bool(notes if is_present else notes - days.keys())
