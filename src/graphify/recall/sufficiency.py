"""Decide how much of a question a passage must hold to be quoted as its answer. The weights are fitted."""

import re
from math import sqrt
from typing import NamedTuple

USUAL_CLOSENESS = 0.35
_LEAST_NEEDED, _MOST_NEEDED = 0.25, 0.95
_FEW_PASSAGES, _MOST_NEEDED_AMONG_FEW = 100, 0.48  # few words meet there by chance
_ASKS_WHAT = r"(?i:(?:\w+ )?(?:who|whose|what|which|when|where|why|how)\b(?! (?:do|can|should) (?:I|we|you)\b| to ))"
_ASKS_WHETHER = r"(?i:did|do|does|is|are|was|were|has|have) [A-Z]\w"  # of a name


class Signs(NamedTuple):
    """What speaks for a passage, besides the question's words in it."""

    lead: float  # of its note over the other hits: when nothing answers, many notes match about as well
    closeness: float  # of its note in meaning
    odds: float | None  # the cross-encoder's log-odds that it answers, if that has read it


class _Rule(NamedTuple):
    """A passage must cover `needed`, less each sign times its weight."""

    needed: float
    length: float  # for the root of the number of words: a longer question has more that an answer does not repeat
    lead: float
    closeness: float = 0
    odds: float = 0
    most_lead: float = 1  # that counts


_UNJUDGED = _Rule(needed=1.47, length=0.4, lead=0.3, closeness=0.5)
_JUDGED = _Rule(needed=2, length=0.6, lead=0.6, odds=0.02)
# The note with a fact stands out, and the cross-encoder knows it. Advice is mostly in other words than the request for
# it, so there these signs say little.
_UNJUDGED_FACT = _Rule(needed=1.63, length=0.4, lead=0.6, closeness=0.5)
_JUDGED_FACT = _Rule(needed=3.2, length=0.5, lead=3.5, odds=0.16, most_lead=0.5)


def asks_for_fact(query: str) -> bool:
    """Tell `when did Ada move?` from `how do I move a note?` and from bare keywords. It knows only English."""
    return bool(re.match(rf"\W*(?:{_ASKS_WHAT}|{_ASKS_WHETHER})", query))


def needed_coverage(query: str, signs: Signs, *, length: float, passage_count: float) -> float:
    """Return the share of the query that a passage must have. `length` counts its words, general ones in part."""
    unjudged, judged = (_UNJUDGED_FACT, _JUDGED_FACT) if asks_for_fact(query) else (_UNJUDGED, _JUDGED)
    rule = unjudged if signs.odds is None else judged
    in_favour = rule.length * sqrt(length)
    in_favour += rule.lead * min(signs.lead, rule.most_lead)
    in_favour += rule.closeness * (signs.closeness - USUAL_CLOSENESS)
    in_favour += rule.odds * (signs.odds or 0)
    most = _MOST_NEEDED_AMONG_FEW if passage_count < _FEW_PASSAGES else _MOST_NEEDED
    return min(most, max(_LEAST_NEEDED, rule.needed - in_favour))
