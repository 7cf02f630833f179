"""Read what one clause claims: what it wants or rules out, where, and with which value."""

import re
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from graphify.memory.reversals import terms
from graphify.memory.reversals.terms import Word, is_literal, is_number, is_telling, words_in
from graphify.support.lazy_pattern import LazyPattern

Terms = frozenset[str]


class Stance(Enum):
    """What a clause says of its subject."""

    WANTED = "wanted"
    ALLOWED = "allowed"
    OPTIONAL = "optional"
    BANNED = "banned"
    RETRACTED = "retracted"  # whatever was said of it


class Claim(NamedTuple):
    """One thing that a text wants, allows or rules out."""

    stance: Stance
    core: Terms  # what it is about, with its value
    scope: Terms  # where, when or what for
    order: tuple[str, ...]  # the terms as they come, with the words that give a direction
    aspects: dict[str, str]  # by their group in the vocabulary, and the `unit` of its number
    picked: Terms  # its value, as far as its place in the clause shows: what is used, or where something goes
    slot: str  # "means", "place" or "name"; "" if it is only a name in the scope
    is_named: bool  # the value is written as a name, a path or code
    modifiers: Terms  # options that only describe the next word, as in "npm token"
    rule: int = 0  # claims that are two sides of one rule share this
    is_remark: bool = False  # it describes, and does not instruct
    names_replaced: bool = False  # "A instead of B"

    @property
    def terms(self) -> Terms:
        """All of its terms."""
        return self.core | self.scope

    @property
    def numbers(self) -> Terms:
        """Its counts, versions and times."""
        return frozenset(filter(is_number, self.terms))

    @property
    def is_for(self) -> bool:
        """Whether it wants or allows its subject."""
        return self.stance in (Stance.WANTED, Stance.ALLOWED)


_CONDITION = "when|whenever|if|while|until|once|where|that|which|before|after|during|without"
_OPENS_CONDITION = frozenset(_CONDITION.split("|"))
_OPENS_SCOPE = frozenset(f"{_CONDITION}|in|inside|within|for|on|under|outside|against".split("|"))
_ENDS_SCOPE = re.compile("is|are|uses?|must|should|can|may|never|always|do|does|go|goes|we|you")
_DIRECTIONS = frozenset(("from", "to", "into", "before", "after"))
_PLACING = re.compile(
    r"(?:live|go|goes|put|keep|kept|store|move|belong|sit|host|manage|send|sent|save|land)(?:s|d|ed|ing)?"
)
_MEANS = ("use", "uses", "using", "prefer", "with", "via", "through", "by")
_PREPOSITIONS = ("in", "into", "to", "at", "on", "under")

_OPTIONAL = LazyPattern(
    r"\b(?:no|not|longer) (?:\w+ )?(?:need|needed|required?|necessary|mandatory|have to|has to|bother|enforced?)\b"
    r"|\boptional\b|\bneed not\b"
)
_BANNED = re.compile(
    r"(?<!-)\b(?:not|never|no|nobody|nothing|avoid|stop|stopped|quit|hate|banned|forbidden|deprecated)\b"
    r"|\b(?:is|are) (?:now )?(?:gone|dead|out|off|retired)(?: now)?(?= *$| in | for )"
)
_ALLOWED = re.compile(r"\b(?:fine|ok|okay|allowed|permitted|acceptable|welcome|can|may|safe to|free to|fair game)\b")
_LEAVING_OUT = LazyPattern(r"\b(?:skip|drop|ditch|remov|disabl|omit|scrap|kill|abandon)(?:e|ed|ing|ped|ping)?\b")
_CONTRAST = re.compile(r" instead of |(?<=\w) (?:and |but )?(?:not|never) ")
_BEFORE_A_VERB = LazyPattern(
    r"\b(?:do|does|did|is|are|am|was|were|must|should|would|will|can|may|need|have|has|we|you|i|please|to|rather"
    r"|just|now|actually|and|but|so|try|definitely|also|let)$"
)
_ABOVE = r"over|above|exceed\w*|past|beyond|(?:more|longer|larger|bigger) than"
_BELOW = r"under|below|(?:less|fewer|shorter|smaller) than"
_LIMIT = LazyPattern(rf"\b(?:(?P<above>{_ABOVE})|{_BELOW}) (?=\d)")


def claims_in(clause: str, language: str, names: Terms) -> list[Claim]:
    """Return a clause's claim, and then any that it implies. `names` are the terms that are written as names."""
    clause = _with_limit_wanted(clause)

    def read(text: str, stance: Stance) -> Claim:
        return read_claim(text, stance, language, names)

    for contrast in _CONTRAST.finditer(clause):
        wanted, replaced = clause[: contrast.start()], clause[contrast.end() :]
        is_negation = "instead" not in contrast[0] and (_BEFORE_A_VERB.search(wanted) or _BANNED.search(wanted))
        if not is_negation and (first := read(wanted, stance_of(wanted))).core:
            return _contrasted(first, read(replaced, Stance.BANNED))
    stance = stance_of(clause)
    action, without, need = clause.partition(" without ")
    if without and stance is Stance.BANNED:  # "never merge without a review" asks for a review
        return [read(f"{need} before {action}", Stance.WANTED)]
    if without and stance is Stance.ALLOWED:
        return [read(f"{need} before {action}", Stance.OPTIONAL), read(action, stance)]
    if without and stance is Stance.WANTED:  # "run the tests without Docker" rules Docker out for the tests
        done = read(action, stance)
        return [done._replace(scope=done.scope | {"without"}), read(f"{need} for {action}", Stance.BANNED)]
    claims = [read(clause, stance)]
    if claims[0].is_for and _LEAVING_OUT.search(clause):
        implied = Stance.OPTIONAL if stance is Stance.ALLOWED else Stance.BANNED
        claims.append(read(_LEAVING_OUT.sub("", clause), implied))
    return claims


def stance_of(clause: str) -> Stance:
    """Return what a clause says of its subject. A negation in its condition does not count."""
    main = re.split(r"(?<=\w) (?:when|if|while|until|that (?:do|does|are|is)) ", clause)[0]
    if _OPTIONAL.search(main):
        return Stance.OPTIONAL
    if negations := _BANNED.findall(main):
        is_lifted = len(negations) > 1 and negations[-1] in ("banned", "forbidden")
        return Stance.ALLOWED if is_lifted else Stance.BANNED
    return Stance.ALLOWED if _ALLOWED.search(main) else Stance.WANTED


def read_claim(clause: str, stance: Stance, language: str, names: Terms) -> Claim:
    """Sort a clause's words into its core, its scope, its aspects and its value."""
    words, aspects = _without_units(list(words_in(clause, language)))
    aspects |= dict(terms.ASPECTS[word.term] for word in reversed(words) if word.term in terms.ASPECTS)
    parts: dict[str, list[str]] = {"subject": [], "scope": [], "means": [], "place": []}
    order = []
    part = "subject"
    written = [word.written for word in words]
    for position, word in enumerate(words):
        part = _part_after(written[:position], word.written, part)
        if is_telling(word):
            parts[part].append(word.term)
            order.append(word.term)
        elif word.written in _DIRECTIONS:
            order.append(word.term)
    core = frozenset(parts["subject"] + parts["means"] + parts["place"])
    scope = frozenset(parts["scope"]) - core
    names = names | {word.term for word in words if is_literal(word.written)}
    named = core & names
    slots = {"place": frozenset(parts["place"]), "means": frozenset(parts["means"]), "name": named}
    slot = next((slot for slot, picked in slots.items() if picked), "")
    if not core:  # "we are on Node 20"
        core = frozenset(term for term in scope if term in terms.OPTIONS | terms.VERSIONED or is_number(term))
    picked = slots.get(slot, scope & names - terms.SCOPES)
    return Claim(stance, core, scope - core, tuple(order), aspects, picked, slot, picked <= names, _modifiers(words))


def _part_after(earlier: list[str], word: str, part: str) -> str:
    """Return which part of a clause a word is in, given the words before it and the part of the last of those."""
    if word in _PREPOSITIONS and part in ("subject", "place"):
        follows_is = [before for before in earlier if before not in ("now", "back")][-1:] in (["is"], ["are"])
        if part == "subject" and (follows_is or any(map(_PLACING.fullmatch, earlier))):
            return "place"
    if word in _OPENS_SCOPE:
        return "scope"
    is_in_condition = part == "scope" and not _OPENS_CONDITION.isdisjoint(earlier[1:])
    if is_in_condition and word not in ("is", "are"):
        return part
    if word in _MEANS:
        return "means"
    if (part == "scope" and _ENDS_SCOPE.fullmatch(word)) or (part == "means" and word in ("to", "as", "is", "are")):
        return "subject"
    return part


def _without_units(words: list[Word]) -> tuple[list[Word], dict[str, str]]:
    """Take out the word that follows a number as its unit, and return what the number measures."""
    kept: list[Word] = []
    unit = ""
    for before, word in pairwise([Word("", ""), *words]):
        if is_number(before.term) and word.term in terms.UNITS:
            unit = unit or terms.UNITS[word.term]
        else:
            kept.append(word)
        if is_number(word.term) and (before.term in terms.VERSIONED or re.match(r"v\d", word.written)):
            unit = "version"
    if not any(is_number(word.term) for word in kept):
        return kept, {}
    implied = (terms.UNITS_OF_SUBJECTS[word.term] for word in kept if word.term in terms.UNITS_OF_SUBJECTS)
    unit = unit or next(implied, "")
    if unit == "width" and all(is_number(word.term) or not is_telling(word) or word.term == "wrap" for word in kept):
        kept = [Word("line", "line"), *(word for word in kept if word.term != "wrap")]  # "wrap at 80 columns"
    return kept, {"unit": unit} if unit else {}


def _modifiers(words: list[Word]) -> Terms:
    """Return the options that only describe the next word, as in "npm token" and "the weekly job"."""
    found = set()
    for before, word, following in zip([Word("", ""), *words], words, words[1:], strict=False):
        if word.term not in terms.OPTIONS:
            continue
        is_noun = is_telling(following) and not is_number(following.term) and not following.written.startswith("-")
        for choice in terms.CHOICES if is_noun else ():
            may_describe = choice.is_tool or before.written == "the"
            if word.term in choice.options and may_describe and following.term not in choice.purpose:
                found.add(word.term)
    return frozenset(found)


def _with_limit_wanted(clause: str) -> str:
    """Reword "never over 80" and "under 80" as "at most 80"."""
    if not (limit := _LIMIT.search(clause)):
        return clause
    is_banned = stance_of(clause) is Stance.BANNED
    bound = "at most " if bool(limit["above"]) == is_banned else "at least "
    return _BANNED.sub("", _LIMIT.sub(bound, clause))


def _contrasted(wanted: Claim, replaced: Claim) -> list[Claim]:
    """Return both sides of "A instead of B". They share their subject and scope, on whichever side those stand."""
    rivals = terms.alternatives_to(replaced.terms)
    value = (wanted.terms & rivals) or wanted.numbers | wanted.picked
    subject = wanted.core - value - wanted.numbers - wanted.picked if value else wanted.core & terms.SCOPES
    if not replaced.core:  # "in tests/, not in src/"
        replaced = replaced._replace(core=replaced.scope, scope=frozenset())
    scope = (wanted.scope - value) | replaced.scope
    return [
        wanted._replace(scope=wanted.scope | scope, names_replaced=True),
        replaced._replace(scope=(replaced.scope | scope | subject) - replaced.core, aspects={}),
    ]
