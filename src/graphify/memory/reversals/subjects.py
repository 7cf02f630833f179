"""Correct the comparison of two claims by what they are about.

A job may pass to someone else in any wording. And where people give leave for a moment, or name only what many rules
are about, even a claim that mirrors the old one is not enough.
"""

from graphify.memory.reversals.claims import Stance, Terms
from graphify.memory.reversals.clashes import OPPOSED, Clash, Pair
from graphify.memory.reversals.phrasing import Signal
from graphify.memory.reversals.terms import (
    COMMON,
    ENVIRONMENTS,
    LANGUAGES,
    MANNERS,
    OPTIONS,
    SCOPES,
    purposes_of,
)


def weighed_clash(pair: Pair) -> Clash:
    """Return how surely the new claim reverses the old, by its wording and by its subject."""
    clash = pair.clash()
    if _hands_over(pair):
        clash = max(clash, Clash.LIKELY)
    if _is_leave_for_now(pair) or _is_broader(pair):
        return min(clash, Clash.UNSURE)
    return clash


def _hands_over(pair: Pair) -> bool:
    """ "Lena owns billing now" after "Sam owns billing"."""
    new, old = pair.said.holders, pair.stored.holders
    if not (new & pair.new.terms and old & pair.old.terms) or new & old or not _may_be_swap(pair):
        return False
    job = pair.shared - MANNERS
    omitted = _unexplained(pair, pair.omitted - old)
    return not _unexplained(pair, pair.added - new) and len(job) >= max(2 * len(omitted), 1)


def _may_be_swap(pair: Pair) -> bool:
    are_wanted = pair.new.stance is Stance.WANTED and pair.old.stance is Stance.WANTED
    is_news = pair.signal >= Signal.CHANGED or pair.said.is_lasting
    return are_wanted and is_news and not pair.said.is_addition and not pair.new.names_replaced


def _is_leave_for_now(pair: Pair) -> bool:
    """ "You can edit the config now, I closed it"."""
    return pair.said.is_go_ahead and pair.new.stance is Stance.ALLOWED


def _is_broader(pair: Pair) -> bool:
    """Tell whether the old claim is about a special case, which may well outlast what is said of all cases."""
    if {pair.new.stance, pair.old.stance} not in OPPOSED or pair.signal is Signal.RECANTED or pair.said.is_everywhere:
        return False
    special = _specific(_unexplained(pair, pair.omitted))
    if pair.new.stance is Stance.ALLOWED:  # "you can merge PRs now" after "Never merge failing PRs"
        return bool(special - OPTIONS) and pair.shared.isdisjoint(SCOPES & pair.old.scope)
    return bool(special & pair.old.scope) and not _specific(
        pair.shared
    )  # "stop adding tests" after "... for bug fixes"


def _specific(terms: Terms) -> Terms:
    """Return the terms that few rules have."""
    return terms - COMMON - MANNERS - LANGUAGES


def _unexplained(pair: Pair, terms: Terms) -> Terms:
    """Return those of one claim's own terms that do not go without saying."""
    return terms - MANNERS - purposes_of(pair.shared) - purposes_of(pair.old.picked - ENVIRONMENTS)
