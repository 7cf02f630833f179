"""Weigh what the user says of a change against what two claims are about, whatever their wording.

`clashes` needs two claims that mirror each other, and people seldom repeat their own words. So where they say outright
that something has changed, it is enough that they name the old rule's own subject. Where they give leave for a moment,
or name only what many rules are about, even a mirror is not enough.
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
    if _gives_up(pair) or _hands_over(pair):
        clash = max(clash, Clash.LIKELY)
    if _names_successor(pair):  # a mere "now" may as well bring a second tool for the job
        clash = max(clash, Clash.LIKELY if pair.signal >= Signal.REPLACED else Clash.UNSURE)
    if _is_leave_for_now(pair) or _is_broader(pair):
        return min(clash, Clash.UNSURE)
    return clash


def _gives_up(pair: Pair) -> bool:
    """ "We don't keep a changelog any more" after "Add a changelog entry for every PR"."""
    if pair.signal < Signal.REPLACED and not pair.said.is_lasting:
        return False
    if {pair.new.stance, pair.old.stance} not in OPPOSED or pair.new.is_for or pair.is_about_another_thing():
        return False
    subject = _specific(pair.old.core) or _specific(pair.old.terms)
    is_named = bool(subject) and 2 * len(subject & pair.shared) >= len(subject)
    is_narrower = bool(pair.added - purposes_of(pair.shared)) or pair.shared.isdisjoint(pair.new.core)
    return is_named and not is_narrower and pair.omitted.isdisjoint(ENVIRONMENTS)


def _hands_over(pair: Pair) -> bool:
    """ "Lena owns billing now" after "Sam owns billing"."""
    new, old = pair.said.holders, pair.stored.holders
    if not (new & pair.new.terms and old & pair.old.terms) or new & old or not _may_be_swap(pair):
        return False
    job = pair.shared - MANNERS
    omitted = _unexplained(pair, pair.omitted - old)
    return not _unexplained(pair, pair.added - new) and len(job) >= max(2 * len(omitted), 1)


def _names_successor(pair: Pair) -> bool:
    """ "We moved the charts to vega" after "Use d3 for charts": the same job, and one name for another."""
    if not _may_be_swap(pair) or pair.old.slot not in ("means", "place"):
        return False
    new, old = _unexplained(pair, pair.added), _unexplained(pair, pair.omitted)
    if len(new) != 1 or len(old) != 1 or not old <= pair.old.picked or not new <= pair.said.values:
        return False
    are_for_other_jobs = bool(new & OPTIONS and old & OPTIONS)  # or `clashes` would have known them for rivals
    has_scope = bool((new | old) & SCOPES)
    return bool(_specific(pair.shared - pair.old.picked)) and not (are_for_other_jobs or has_scope or pair.new.numbers)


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
