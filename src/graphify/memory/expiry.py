"""Tell from a memory's words that it holds only for a while. In doubt it lasts, or a rule would be lost."""

import re
from datetime import date

from graphify.errors import GraphifyError
from graphify.notes.last_day import last_day

LASTING = date.max  # as a draft's `until`: it has none, whatever its words say
_MAX_TEXT = 600  # characters; a longer text says more than the one thing that ends
_CUES = r"\b(?:until|till?|including|through|thru|for|this|today|(?:over|during) the|rest of)\b"


def until_in(text: str, *, said_on: date) -> date | None:
    """Return the last day on which a memory holds, if its words say so. For an event, it is a day for review."""
    if len(text) > _MAX_TEXT or not re.search(_CUES, text.lower()):
        return None
    from graphify.memory.end_phrases import end_of  # slow to import

    return end_of(text, said_on=said_on)


def until_given(written: date | str | None) -> date | None:
    """Read an `until` that someone passed: a day in any usual spelling, or `never`. Raise if it is neither."""
    if not written:
        return None
    if isinstance(written, date):
        return date(written.year, written.month, written.day)  # it may have a time too
    if written.strip().lower() == "never":
        return LASTING
    today = date.today()
    if day := last_day(written, said_on=today) or until_in(written, said_on=today):
        return day
    raise GraphifyError(f"until: {written[:80]!r} is not a day such as 2027-03-05, friday or '2 weeks', nor 'never'")
