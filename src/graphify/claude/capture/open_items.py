"""Something that a turn leaves open and someone can act on, and how that is worded. In doubt, it is nothing."""

import re
from typing import NamedTuple

_SHORTEST, _LONGEST = 8, 300  # characters
_SHORTEST_CHINESE = 4
_VERBS = """add adjust apply approve archive ask audit back backfill benchmark book build bump call change check clean
clear close commit compare configure confirm connect convert copy cover create cut decide delete deploy disable document
drop edit email enable evaluate export extend extract figure file fill find finish fix follow generate get grant handle
hook implement import improve install investigate look make measure merge migrate monitor move notify open order pay pin
point port profile provision publish push raise read rebase rebuild record redeploy reduce refactor regenerate register
release remove rename render renew replace reply rerun research resolve restart restore retry revert review
revisit revoke rewrite roll rotate run schedule seed send set ship sign split switch sync tag tell test try turn update
upgrade upload validate verify wire write"""
# Many of those are nouns too: `Test coverage is low`, `Build time went down`.
_AS_NOUN = r"of |(?:\w+ )?(?:is|are|was|were|has|passe[sd]|remains?|went|still|now)\b"
_ORDER = re.compile(rf"(?i)(?:re-?)?(?:{'|'.join(_VERBS.split())}) (?!{_AS_NOUN})")

# Parts of patterns, for what the user says and for what the agent does.
LATER = (
    r"(?:later(?: on)?|tomorrow|next (?:week|month|sprint)|at some point|eventually|some ?day"
    r"|in a (?:follow-up(?: \w+)?|(?:later|separate) (?:pr|commit|change|session))"
    r"|(?:before|by|on) (?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
MUST = (
    r"(?:i|we|you|someone)(?:'ll| will)?(?: also| still| really)*"
    r" (?:needs? to|ha(?:ve|s) to|should|must|ought to)(?: also| probably| really)*"
)
OPENER = r"(?:(?:also|and|oh|ok|okay|btw|please|but|note|note that|then)[,:]? )*"

_POINTS_BACK = re.compile(
    rf"(?i)\w+ (?:\w+ )?(?:it|that|this|them|these|those)(?: up| out| again)?(?: {LATER})?$|call it a day"
)
_CONDITION = re.compile(r"(?i)\b(?:if|unless|when|whenever|optionally|every time|each time|from now on)\b")


class Item(NamedTuple):
    text: str
    said: str  # word for word
    by_user: bool = False
    blocked: bool = False
    category: str = ""


def as_task(text: str) -> str:
    """Empty if it is too short or long to be one, or only points back, as `fix that` does."""
    text = " ".join(text.split()).rstrip(".!?:。！？ ")
    shortest = _SHORTEST if text.isascii() else _SHORTEST_CHINESE
    if not shortest <= len(text) <= _LONGEST or _POINTS_BACK.match(text):
        return ""
    return text[0].upper() + text[1:] if is_order(text) else text


def is_order(text: str) -> bool:
    return bool(_ORDER.match(text))


def is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def has_condition(sentence: str) -> bool:
    """Then it is advice or a rule, and nothing to do once."""
    return bool(_CONDITION.search(sentence))
