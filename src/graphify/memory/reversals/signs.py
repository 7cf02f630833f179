"""Give points for the signs that a text reverses a rule. No sign needs a parse, so a new wording breaks none."""

from collections.abc import Iterable
from itertools import pairwise, takewhile

from graphify.memory.reversals.claims import Claim, Terms
from graphify.memory.reversals.sides import Side, Stretch, stretches_in
from graphify.memory.reversals.terms import (
    ASPECTS,
    COMMON,
    ENVIRONMENTS,
    LANGUAGES,
    MANNERS,
    OPTIONS,
    SCOPES,
    TOOL_NAMES,
    UNITS,
    alternatives_to,
    is_literal,
    is_number,
    purposes_of,
)
from graphify.memory.reversals.tones import OUTRIGHT, Tone, tones_of

# Rounded from a logistic regression on model-labelled pairs, with more weight on a few signs against.
POINTS = {
    "any pair": -1.5,
    # How the whole text speaks.
    "recants": 1.5,  # "scratch that"
    "decides": 1.5,  # "the team voted"
    "lasts": 1.0,  # "from now on"
    "ours": 0.5,  # "we"
    "adds": -1.0,  # "also"
    "once": -4.0,  # "this time"
    "doubts": -4.0,  # "might", "the other team"
    # Whether it is about the rule.
    "shares terms": 3.5,
    "dwells on it": 2.0,  # in more than one clause
    "omits its place": -1.0,  # the rule is for production, or for YAML
    # Whether it is against the rule.
    "turns it": 1.0,  # the rule's terms, and no others, stand on the other side
    "recalls it": 1.0,  # "the thing about X"
    "names a successor": 1.0,
    "swaps the value": 1.5,  # another number or tool in the same frame
    "turns something more": -1.0,  # "stop using pnpm dlx"
    "no conflict": -1.0,
    # Whether it is about less, or about something else.
    "a part of it": -1.0,  # a foreign word follows one of the rule's
    "another kind": -2.0,  # or comes before it
    "another subject": -1.0,  # and one of the rule's own is missing
    "another aspect": -1.5,  # "after" for "before"
    "one thing": -2.0,  # "the flag", where the rule is about flags
    "a scope": -2.0,
    "a go-ahead": -1.5,  # "you can push now"
    "foreign terms": -2.5,
    "another place": -2.5,
    "a condition": -3.0,
}
_OPENS_CONDITION = frozenset(("for", "in", "on", "if", "when", "only"))
_OPENS_SCOPE = _OPENS_CONDITION.union(
    ("inside", "under", "whenever", "unless", "that", "which", "with", "without", "during", "after", "before"),
    ("at", "to", "from"),
)
_POINTERS = ("the", "this", "that", "my", "old")
_SOME, _MUCH, _MOST = 0.3, 0.5, 0.7  # shares of a rule's terms
_ENOUGH = 3  # terms, shared or foreign; more say no more


def terms_named(text: str) -> Terms:
    """Return the terms of a text, on whichever side."""
    return _joined(stretch.terms for stretch in stretches_in(text))


def share_named(claim: Claim, text: str) -> float:
    """Return how much of a claim a text names. To name an alternative to its choice is to name the choice."""
    named = terms_named(text)
    replaced = frozenset(term for term in claim.terms if _alternatives(frozenset([term])) & named)
    return _share(claim.terms, named | replaced)


class Reading:
    """A text, seen from one rule: which of the rule's terms it names, on which side, and among what other words."""

    def __init__(self, text: str, claims: list[Claim]) -> None:
        self.claims = claims
        self.tones = tones_of(text)
        self.stretches = stretches_in(text)
        self.named = terms_named(text)

        wanted = _joined(claim.terms for claim in claims if claim.is_for)
        banned = _joined(claim.terms for claim in claims if not claim.is_for)
        self.wanted, self.banned = (wanted, banned - wanted) if claims[0].is_for else (wanted - banned, banned)
        self.rule = wanted | banned
        self.numbers = frozenset(filter(is_number, self.wanted))
        picked = _joined(claim.picked for claim in claims if claim.is_for)
        options = self.wanted & OPTIONS - _joined(claim.modifiers for claim in claims)
        self.value = self.numbers or options or picked or frozenset(filter(is_literal, self.wanted))
        self.frame = (self.wanted or self.banned) - self.value

        new = self._on(Side.TAKEN_UP) - self.rule
        other_options = new & _alternatives(options)
        self.rivals = other_options | (new & _figures(self.stretches) if self.numbers else frozenset())
        self.meant = self.named | purposes_of(self.rule & self.named | other_options)  # said, or goes without saying
        self.known = self.rule | self.rivals | purposes_of(self.rule) | MANNERS | frozenset(UNITS)
        self.turns = [stretch for stretch in self.stretches if self._turned(stretch)]
        self.turned = _joined(map(self._turned, self.turns))

    def points(self) -> float:
        """Return how much speaks for a reversal. Nothing does if the text says the rule again."""
        keeps_value = bool(self.value) and self.value <= self._on(Side.TAKEN_UP, Side.ALLOWED) - self.turned
        banned = self.banned.union(*(claim.core for claim in self.claims if not claim.is_for))
        keeps_ban = bool(banned & self._on(Side.GIVEN_UP)) and self.turned.isdisjoint(self.value)
        if keeps_value or keeps_ban:
            return 0
        return sum(POINTS[name] * strength for name, strength in self.signs().items())

    def is_on_its_subject(self, whole: Terms) -> bool:
        """Tell whether the text gives up the rule's choice by name, or has most of its `whole` terms.

        In a vault of many rules, some will share a word with any text, however plainly that announces a change.
        """
        is_name = self.value <= TOOL_NAMES or self.value.isdisjoint(OPTIONS | COMMON | self.numbers)
        if self.value and self.value <= self.turned and (is_name or (self.rivals and self.frame.isdisjoint(OPTIONS))):
            return True
        frame = _share(whole - self.value, self.meant) if whole - self.value else 1
        if self.rivals and (self.numbers or all(_alternatives(frozenset([one])) & self.rivals for one in self.value)):
            return frame >= (_MUCH if self.numbers else _MOST)
        if not self.turned:  # an unknown value in the same frame
            return bool(self.value) and frame >= _MOST and _weight(whole & self.named) >= 2
        names = _joined(claim.picked for claim in self.claims if claim.is_named) | self.value & OPTIONS
        if names and names.isdisjoint(self.named):
            return False
        ended = _joined(self._turned(one) for one in self.turns if one.side is Side.GIVEN_UP and self._is_plain(one))
        is_telling = ended & self.value & TOOL_NAMES or (ended - COMMON and _weight(whole & self.named) >= 2)
        if is_telling and self._on(Side.TAKEN_UP) and self.value & OPTIONS <= self.named:
            return True
        turns_core = any(claim.core & self.turned for claim in self.claims) and _share(self.rule, self.turned) >= _SOME
        return turns_core and _share(whole, self.meant) > _MUCH

    def signs(self) -> dict[str, float]:
        """Return the strength of each sign, from 0 to 1."""
        tones = {tone.name.lower(): float(tone in self.tones) for tone in Tone if tone.name.lower() in POINTS}
        return tones | self._of_subject() | self._of_conflict() | self._of_narrowing()

    def _of_subject(self) -> dict[str, float]:
        on_it = {stretch.clause for stretch in self.stretches if stretch.terms & (self.rule | self.rivals)}
        places = self.rule & ENVIRONMENTS | _joined(claim.scope for claim in self.claims) & SCOPES - LANGUAGES
        return {
            "any pair": 1,
            "shares terms": min(_weight(self.rule & self.named) / _ENOUGH, 1),
            "dwells on it": len(on_it) > 1,
            "omits its place": bool(places - self.meant),
        }

    def _of_conflict(self) -> dict[str, float]:
        plain = _joined(self._turned(stretch) for stretch in self.turns if self._is_plain(stretch))
        is_outright = not self.tones.isdisjoint(OUTRIGHT)
        is_swap = bool(self.rivals) and (is_outright or self.rivals <= TOOL_NAMES)  # a new number may be a reading
        has_successor = self.rivals or self._on(Side.TAKEN_UP) - self.known
        return {
            "turns it": min(_weight(plain), 1),
            "turns something more": bool(self.turns) and not plain,
            "recalls it": bool(self._on(Side.RECALLED) & self.rule),
            "names a successor": bool(self.turned & self.value and has_successor),
            "swaps the value": is_swap * _share(self.frame, self.meant),
            "no conflict": not self.turned and not self.rivals,
        }

    def _of_narrowing(self) -> dict[str, float]:
        """Look at the clause that bears most on the rule, for words that make it about something else."""
        key = max(self.stretches, key=self._bearing)
        clause = [stretch for stretch in self.stretches if stretch.clause == key.clause]
        words = [word for stretch in clause for word in stretch.words]
        pairs = [(first.term, second.term) for stretch in clause for first, second in pairwise(stretch.words)]
        foreign = _joined(stretch.terms for stretch in clause) - self.known
        scope = foreign & _joined(map(_in_scope, clause))
        is_qualified = any(first in foreign and second in self.rule for first, second in pairs)
        aspects = dict(ASPECTS[word.term] for word in words if word.term in ASPECTS)
        opens_with_scope = bool(foreign) and words[0].written in _OPENS_CONDITION
        is_leave = key.side is Side.ALLOWED and any(word.written == "can" for word in words)
        return {
            "foreign terms": min(len(foreign) / (_ENOUGH + 1), 1),
            "another kind": is_qualified,
            "a part of it": any(first in self.rule | self.rivals and second in foreign for first, second in pairs),
            "another subject": bool(self.frame - self.meant - MANNERS) and (is_qualified or bool(scope)),
            "a scope": bool(scope) and bool(self.turned),
            "another place": bool(foreign & SCOPES),
            "a condition": opens_with_scope or any(self._is_condition(one, key) for one in self.stretches),
            "another aspect": any(
                claim.aspects.get(group, aspect) != aspect for claim in self.claims for group, aspect in aspects.items()
            ),
            "one thing": any(map(self._points_at_one, self.turns)),
            "a go-ahead": is_leave and self.tones.isdisjoint(OUTRIGHT),
        }

    def _on(self, *sides: Side) -> Terms:
        return _joined(stretch.terms for stretch in self.stretches if stretch.side in sides)

    def _turned(self, stretch: Stretch) -> Terms:
        """Return the rule's terms that a stretch has on the other side."""
        if stretch.side is Side.RECALLED:
            return stretch.terms & self.rule
        if stretch.side in (Side.GIVEN_UP, Side.BLAMED):
            return stretch.terms & self.wanted
        return frozenset() if stretch.side is Side.REPORTED else stretch.terms & self.banned

    def _is_plain(self, stretch: Stretch) -> bool:
        """Tell whether a stretch is about the rule's terms and no more, unlike "stop using X in type hints"."""
        before = takewhile(lambda word: word.term not in self.rule, stretch.words)
        is_narrowed = stretch.side is Side.GIVEN_UP and stretch.terms & MANNERS - self.rule  # "not ... directly"
        return (
            stretch.terms <= self.known
            and not is_narrowed
            and not any(word.written in ("in", "inside") for word in before)
        )

    def _bearing(self, stretch: Stretch) -> float:
        return _weight(self._turned(stretch)) + _weight(stretch.terms & (self.rule | self.rivals))

    def _is_condition(self, stretch: Stretch, key: Stretch) -> bool:
        """ "..., but only for docs", "no Tailwind there"."""
        written = [word.written for word in stretch.words]
        if len(written) < 2:
            return False
        is_beside = abs(stretch.clause - key.clause) == 1 and not stretch.terms <= self.known
        return written[-1] == "there" or (is_beside and written[0] in _OPENS_CONDITION)

    def _points_at_one(self, stretch: Stretch) -> bool:
        """ "We removed the feature flag" ends one flag, and not the use of flags."""
        pointed = (second.term for first, second in pairwise(stretch.words) if first.written in _POINTERS)
        return stretch.side is not Side.RECALLED and not self.turned.isdisjoint(pointed)


def _in_scope(stretch: Stretch) -> Terms:
    """Return the terms after the first word such as `for` or `when`."""
    starts = (at for at, word in enumerate(stretch.words) if word.written in _OPENS_SCOPE)
    return frozenset(word.term for word in stretch.words[next(starts, len(stretch.words)) :])


def _figures(stretches: list[Stretch]) -> Terms:
    """Return the numbers that are written in digits. "One" is mostly no value."""
    return frozenset(
        word.term for stretch in stretches for word in stretch.words if is_number(word.written.lstrip("v"))
    )


def _alternatives(terms: Terms) -> Terms:
    return alternatives_to(terms & OPTIONS) if terms & OPTIONS else frozenset()


def _joined(groups: Iterable[Terms]) -> Terms:
    return frozenset(term for group in groups for term in group)


def _weight(terms: Terms) -> float:
    """Count terms. Those that many rules have count half."""
    return len(terms) - len(terms & (COMMON | MANNERS)) / 2


def _share(terms: Terms, among: Terms) -> float:
    return _weight(terms & among) / _weight(terms) if terms else 0
