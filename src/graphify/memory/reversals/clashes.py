"""Tell how surely one claim reverses another: by denying it, by giving it another value, or by retracting it."""

from enum import IntEnum
from itertools import combinations

from graphify.memory.reversals.claims import Claim, Stance, Terms
from graphify.memory.reversals.phrasing import Signal
from graphify.memory.reversals.statements import Statement
from graphify.memory.reversals.terms import (
    ACTIONS,
    CHOICES,
    COMMON,
    ENVIRONMENTS,
    EXCLUSIVE,
    LANGUAGES,
    MANNERS,
    OPTIONS,
    SCOPES,
    VERSIONED,
    Choice,
    is_literal,
    purposes_of,
)


class Clash(IntEnum):
    """How surely something new reverses something old."""

    NONE = 0
    UNSURE = 1
    LIKELY = 2  # the new one says less than the old, so it reverses that only if no other fits
    SURE = 3


OPPOSED = ({Stance.WANTED, Stance.BANNED}, {Stance.WANTED, Stance.OPTIONAL}, {Stance.ALLOWED, Stance.BANNED})
_STYLES = frozenset(option for choice in CHOICES if not choice.is_tool for option in choice.options)
_TOOLS = OPTIONS - _STYLES
_NOTHING: Terms = frozenset()


class Pair:
    """A new claim and an old one, each with the statement that it is part of."""

    def __init__(self, new: Claim, old: Claim, said: Statement, stored: Statement) -> None:
        self.new = new
        self.old = old
        self.said = said
        self.stored = stored
        self.signal = said.signal
        self.shared = new.terms & old.terms
        # A term counts as said if the other's statement has it as the subject of the same rule or in a remark.
        self.added = new.terms - old.terms - _context(old, stored)
        self.omitted = old.terms - new.terms - _context(new, said)
        if new.is_for:
            self.added -= MANNERS
        if self.signal:
            self.omitted -= MANNERS

    def clash(self) -> Clash:
        """Return how surely the new claim reverses the old."""
        if self.new.stance is Stance.RETRACTED:
            return self._retraction()
        if self.is_about_another_thing():
            return Clash.NONE
        if {self.new.stance, self.old.stance} in OPPOSED:
            return self._denial()
        if not (self.new.is_for and self.old.is_for) or self.said.is_addition:
            return Clash.NONE
        named = self.old.terms & OPTIONS
        swaps = [self._other_option(choice) for choice in CHOICES if choice.options & named] if named else []
        return max(*swaps, self._other_number(), self._other_pick(), self._rewording())

    def agrees(self) -> bool:
        """Tell whether the new claim says the old one again, be it for fewer cases."""
        if self.new.stance is Stance.RETRACTED or self.new.is_for != self.old.is_for:
            return False
        value = self.old.core & OPTIONS | self.old.numbers
        added = self.new.core - self.old.terms - SCOPES - purposes_of(self.shared)
        return not added and (value or self.old.terms) <= self.new.terms

    def is_about_another_thing(self) -> bool:
        """Tell whether the claims differ in their time, action or direction, or the new one excepts the old."""
        is_excepted = bool(self.omitted & self.said.excepted)
        return is_excepted or self._differs_in_aspect() or _swaps_roles(self.new, self.old)

    def _differs_in_aspect(self) -> bool:
        are_timed = "order" in self.new.aspects and "order" in self.old.aspects
        if are_timed and "action" in self.new.aspects.keys() - self.old.aspects.keys() and not self.new.scope:
            return bool(self.old.scope)  # "before creating files" is not "before deleting files"
        return any(self.old.aspects.get(group, aspect) != aspect for group, aspect in self.new.aspects.items())

    def _denial(self) -> Clash:
        """ "Never squash commits" after "Always squash commits"."""
        met = self.shared & (self.old.core | OPTIONS | self.old.numbers) - self.old.modifiers
        if not met or self.shared.isdisjoint(self.new.core) or self.new.modifiers - self.old.terms:
            return Clash.NONE
        implied = purposes_of(self.shared)
        added, omitted = self.added - implied, self.omitted - implied
        if met & _TOOLS and not self.new.is_for:  # "we dropped poetry for uv"
            added -= _NOTHING.union(*(choice.options for choice in CHOICES if choice.options & met))
        if self._is_mirrored():
            added &= self.new.scope | SCOPES
        if met & self.old.picked:
            omitted -= purposes_of(self.old.picked) - ENVIRONMENTS
        if met & OPTIONS and not self.new.is_for:
            omitted -= self.old.numbers  # "no more spaces" after "indent with 4 spaces"
        is_named = bool(met & (OPTIONS | self.old.picked | self.old.numbers)) and not self.new.is_for
        is_tool = any(term in _TOOLS or is_literal(term) for term in met)
        may_omit = max(len(self.shared) - 1, is_named and (self.old.picked <= self.new.terms or is_tool))
        if self.new.is_for and self.signal < Signal.CHANGED:
            may_omit = 0  # the old one may be an exception to it
        place = self.old.picked if self.old.slot == "place" else _NOTHING
        is_close = len(omitted & self.old.core - place - LANGUAGES) <= may_omit
        if self.signal >= Signal.REPLACED and self.new.stance is Stance.BANNED and self.new.slot == "means":
            is_close |= self.new.terms == self.old.picked  # "we no longer use X" ends whatever X was used for
        clash = self._fit(added, omitted, is_close=is_close, is_style=bool(met & _STYLES & self.old.picked))
        # "Deploys are allowed again" shares only the verb with "Never deploy on Fridays", and may mean another rule.
        is_vague = self.shared <= ACTIONS and bool(omitted - LANGUAGES)
        return min(clash, Clash.UNSURE) if is_vague else clash

    def _other_option(self, choice: Choice) -> Clash:
        """ "We've moved to bun" after "We use pnpm"."""
        new = self.new.terms & choice.options - self.new.modifiers
        old = self.old.terms & choice.options - self.old.modifiers
        if not new or not old or new & old or self.new.stance is Stance.ALLOWED or self.old.stance is Stance.ALLOWED:
            return Clash.NONE
        implied = choice.options | choice.purpose | self.old.numbers
        if self.old.numbers or not choice.is_tool or not self.new.is_remark or self.signal >= Signal.REPLACED:
            implied |= self.new.numbers  # else the number is the news, as in "npm is on version 11 now"
        added, omitted = self.added - implied, self.omitted - implied
        subject = self.shared - choice.options
        if not subject and not self.signal and choice.options.isdisjoint(EXCLUSIVE):
            return Clash.NONE if added or omitted else Clash.UNSURE
        is_close = len(omitted - SCOPES) <= bool(subject) or (self.said.is_everywhere and omitted <= self.old.scope)
        clash = self._fit(added, omitted, is_close=is_close, is_style=not choice.is_tool and not subject)
        return min(clash, Clash.UNSURE) if self._replaces_another() else clash

    def _replaces_another(self) -> bool:
        """Tell whether the new claim names the tool that it replaces, and that is not the old claim's."""
        sides = (claim for claim in self.said.claims if claim.rule == self.new.rule and not claim.is_for)
        replaced = _NOTHING.union(*(claim.terms for claim in sides)) & _TOOLS
        return self.new.names_replaced and bool(replaced) and replaced.isdisjoint(self.old.terms)

    def _other_number(self) -> Clash:
        """ "Line length is 100 now" after "Keep lines under 88 characters"."""
        new, old = self.new.numbers, self.old.numbers
        subject = self.shared - new - MANNERS
        if not new or not old or old <= new:
            return Clash.NONE
        if self.new.stance is Stance.ALLOWED and self.new.aspects.get("unit") == "version":
            return Clash.NONE
        if not subject:  # "We're on 3.12 now"
            majors = {number.partition(".")[0] if "." in number else number + "?" for number in new | old}
            is_bare = len(majors) == 1 and self.new.terms - MANNERS == new and self.old.terms - old <= VERSIONED
            return Clash.LIKELY if is_bare and self.signal else Clash.NONE
        implied = new | old | purposes_of(subject) | MANNERS
        added, omitted = self.added - implied, self.omitted - implied
        measures = self.new.aspects.items() & self.old.aspects.items()  # the same unit, or the same bound
        is_close = len(omitted & self.old.core) <= len(subject) - 1 + 2 * bool(measures)
        clash = self._fit(added, omitted, is_close=is_close, is_style=bool(subject & _STYLES and omitted & SCOPES))
        # "Coverage is 76% now" may tell what was measured, and not what is asked for.
        has_limit = self.old.aspects.get("bound") in ("most", "least") and self.old.aspects.get("unit") != "width"
        may_be_reading = has_limit and not self.said.is_normative
        return min(clash, Clash.UNSURE) if len(old) > len(new) or may_be_reading else clash

    def _other_pick(self) -> Clash:
        """ "Secrets live in Doppler now" after "Keep secrets in Vault", where neither is a known option."""
        new, old = self.new.picked - self.old.terms, self.old.picked - self.new.terms
        subject = self.shared - self.new.picked - self.old.picked
        if not (new and old and subject) or self.new.names_replaced or self.signal < Signal.CHANGED:
            return Clash.NONE
        if self.new.numbers or self.old.numbers or subject & OPTIONS or (new & OPTIONS and old & OPTIONS):
            return Clash.NONE
        added, omitted = self.added - new, self.omitted - old
        clash = self._fit(
            added,
            omitted,
            is_close=len(omitted) < len(subject) + (self.new.is_named and self.old.is_named),
            is_style=False,
        )
        is_same_kind = self.new.slot == self.old.slot or (self.new.is_named and self.old.is_named)
        is_same_slot = (is_same_kind and "" not in (self.new.slot, self.old.slot)) or self.signal >= Signal.REPLACED
        # Many things are used "in tests", so one more of them replaces none.
        is_one_job = len(new) == 1 if self.new.slot == "place" else not subject <= SCOPES
        is_unnamed = not self.new.is_named and new.isdisjoint(OPTIONS)
        if self.new.slot == "means" and is_unnamed and self.signal < Signal.REPLACED:  # "deploy with care now"
            is_one_job = False
        if self.new.slot == "name" and "action" in self.new.aspects:  # nor does one more thing to run or to add
            is_one_job = self.signal >= Signal.REPLACED
        return min(clash, Clash.LIKELY if is_same_slot and is_one_job else Clash.UNSURE)

    def _rewording(self) -> Clash:
        """The user signals a change, and says something else of much the same subject."""
        if self.signal < Signal.CHANGED or not (self.added and self.omitted) or self._is_elsewhere():
            return Clash.NONE
        if len(self.shared) < max(len(self.added), len(self.omitted), 2) or self.shared & OPTIONS:
            return Clash.NONE
        return Clash.UNSURE

    def _retraction(self) -> Clash:
        """ "Forget what I said about tabs"."""
        implied = purposes_of(self.old.terms - self.old.modifiers)
        added = self.added - implied
        if not self.shared and (added or not self.new.terms & implied):
            return Clash.NONE
        omitted = self.old.terms - self.new.terms - implied
        if added:
            is_covered = not omitted and len(self.shared) > len(added) and added.isdisjoint(SCOPES | self.new.scope)
            return Clash.LIKELY if is_covered else Clash(len(self.shared) > len(added))
        if not omitted and self.shared:
            return Clash.SURE
        if len(self.shared) == 1 and self.shared <= COMMON and len(omitted) > (1 if self.shared <= ACTIONS else 2):
            return Clash.UNSURE  # "I changed my mind about pushing" need not mean "Run the e2e suite before pushing"
        is_its_subject = self.shared & (self.old.core | OPTIONS) or len(self.shared) != 1 or self.old.picked
        is_all_in_scope = self.old.core <= ACTIONS  # "ask before adding dependencies"
        return Clash.LIKELY if is_its_subject or is_all_in_scope else Clash.UNSURE

    def _fit(self, added: Terms, omitted: Terms, *, is_close: bool, is_style: bool) -> Clash:
        """Judge two claims that are at odds, by the terms that only one of them has."""
        if not added and not omitted:
            return Clash.SURE
        if added and omitted and self._is_elsewhere():
            return Clash.NONE
        is_narrower = bool(added & (SCOPES | self.new.scope))
        if added and (is_narrower or omitted & self.old.core or self.signal < Signal.RECANTED):
            is_alike = is_close and (not omitted & self.old.core or len(self.shared) > len(added))
            return Clash.UNSURE if self.signal >= Signal.CHANGED and is_alike else Clash.NONE
        if not is_close:
            is_alike = len(self.shared) > 1 or bool(self.old.picked & OPTIONS)
            return Clash.UNSURE if self.signal >= Signal.CHANGED and is_alike else Clash.NONE
        is_given_up = self.said.is_everywhere or (self.signal >= Signal.REPLACED and not self.new.is_for)
        may_be_exception = (omitted & ENVIRONMENTS or (is_style and omitted)) and not is_given_up
        return Clash.LIKELY if self.signal and not may_be_exception else Clash.UNSURE

    def _is_mirrored(self) -> bool:
        """Tell whether "A, not B" has become "B, not A"."""
        news = [claim for claim in self.said.claims if claim.rule == self.new.rule and claim.is_for != self.new.is_for]
        olds = [
            claim for claim in self.stored.claims if claim.rule == self.old.rule and claim.is_for != self.old.is_for
        ]
        return any(old.core <= new.core for new in news for old in olds if old.core)

    def _is_elsewhere(self) -> bool:
        """Tell whether each claim names a scope that the other does not."""
        return bool(self.added & (SCOPES | self.new.scope) and self.omitted & (SCOPES | self.old.scope))


def _context(claim: Claim, statement: Statement) -> Terms:
    """Return the terms of a claim's other side, and of the remarks around it, that name no scope or option."""
    others = (other for other in statement.claims if other is not claim)
    near = (other.terms for other in others if other.rule == claim.rule or other.stance is Stance.RETRACTED)
    return _NOTHING.union(*near) - ENVIRONMENTS - OPTIONS


def _swaps_roles(new: Claim, old: Claim) -> bool:
    """Tell whether two terms change places round a third, as in "api imports db" and "db imports api"."""
    common = [term for term in dict.fromkeys(new.order) if term in old.order]
    places = [old.order.index(term) for term in common]
    return any(first > second > third for first, second, third in combinations(places, 3))
