"""Cut a text into stretches of words, and tell on which side each stands: taken up, allowed or given up.

Nothing here needs a sentence to be understood. A word such as `not`, `dropped` or `instead of` colours what is near it.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from graphify.memory.reversals import phrasing
from graphify.memory.reversals.languages import language_of, with_english_markers
from graphify.memory.reversals.terms import Word, is_telling, terms_of, words_in
from graphify.support.words import fold


class Side(Enum):
    """What a text does with some of its words."""

    TAKEN_UP = auto()
    ALLOWED = auto()
    GIVEN_UP = auto()
    BLAMED = auto()  # "X is too slow"
    RECALLED = auto()  # "the rule about X", whichever way that went
    REPORTED = auto()  # a reason, a fault or something that was done


class Stretch(NamedTuple):
    """Words on one side. Those of one clause have its number."""

    side: Side
    words: tuple[Word, ...]
    terms: frozenset[str]
    clause: int


_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_QUESTION = re.compile(r"\?$|^(?:why|how|what|would|should) ")
_CLAUSE_END = re.compile(
    r"[,;:] (?:(?:so|but|and) )?| \(|\) | (?:so|but|then) | (?=(?:because|since|now that|otherwise) )"
    r"| and (?=(?:we|i|it|you|use|just|the|then|keep|leave|your|never|always|do|\S+ (?:is|are|was|has|won))\b)"
)
_REASON = re.compile(r"(?:because|since|now that|otherwise)\b")
_RECALLS = re.compile(
    r"\b(?:know|what|how) (?:i|we) (?:\w+ )?(?:said|wanted|asked for|told you)\b"
    r"|\bwrong about\b|\bmind (?:about|on)\b|\btake back\b"
    r"|\b(?:the|that|my|our) (?:\S+ ){0,4}(?:rule|thing|requirement|ban|instruction|convention|restriction)\b"
    r"|\b(?:never ?mind|nvm) about\b"
)
_ENDED = (
    r"gone|dead|out(?! of| now| for)|over|off|history|deprecated|retired|archived|decommissioned|deleted|dropped|sunset"
    r"|removed|disbanded|lifted|obsolete|unmaintained|switched off|shut down|cancell?ed|killed|scrapped|banned|optional"
    r"|on (?:its|the) way out|a (?:mistake|bad idea)"
)
_HAS_ENDED = re.compile(
    rf"\b(?:is|are|was|were|got|been) (?:now |finally |officially |all )?(?:{_ENDED})\b"
    r"|\b(?:ended|expired|went away|can go|has to go|run its course|did not work out|does not exist)\b(?! \w)"
    r"|\b(?:leave|turn) (?:it|them) (?:alone|off|out)\b|\b(?:out|no)$"
)
_BLAMES = re.compile(
    r"\b(?:is|are|was|were|got|(?:ha(?:s|ve) )?been) (?:\w+ ){0,2}(?:too \w+|useless"
    r"|annoying|overkill|pointless|noise|a mess"
    r"|a pain|trouble|killing|slowing|driving|awful)\b|\bkeeps? (?:breaking|wrecking|causing)\b"
)
_FAULT = re.compile(
    r"\b(?:does|did|is|are|do) not (?:work|finish|run|start|load|build|pass|compile|show|know|have(?! to))\w*"
    r"|^you (?:just |still |are |are not )?(?!need)\w+(?:ed|ing)\b|\bdid not\b"
)
_LEAVE = re.compile(
    r"\b(?:fine|ok|okay|allowed|permitted|acceptable|welcome|can|fair game|unfrozen|open again|ours to|approved"
    r"|(?:not|no longer) (?:banned|forbidden|frozen|protected))\b"
)
_GIVES_UP = re.compile(
    r"(?<![\w-])(?:instead of|better than|not|never|no|nothing|nobody|without"
    r"|avoid|stop(?:ped|ping)?|quit|enough(?= \w)"
    r"|(?:drop|scrap|skip)(?:ped|ping)?|(?:ditch|kill|abandon)(?:ed|ing)?|removed|deleted|retired|lose|(?<=we )left"
    r"|(?:done|finished|through) with|got off|(?:sick|tired) of)(?![\w-])"
)
_NEGATES_ALL = re.compile(r"\b(?:do|does|is|are|am|was|must|should|will|can|need) (?:not|no longer|never)\b")
# They tell of the change, and not of what has changed.
_OF_CHANGE = terms_of("""
add adopt anymore approved archive bad ban bar behind cancel constraint contract course dead decommission delete
deprecate disband ditch drop dropped exist finish forget gate give great heads history honestly idea ignore kill know
leave left lift lol lose migrate mind mistake nvm ours pls policy replace retire scrap settle skip stuff sunset swap
take taken vote wrong yep
""")


@lru_cache(maxsize=256)
def stretches_in(text: str) -> list[Stretch]:
    """Return a text's stretches in order, without its questions."""
    folded = fold(text)
    language = language_of(folded)
    stretches: list[Stretch] = []
    for number, clause in enumerate(_clauses(phrasing.spelled_out(with_english_markers(folded, language)))):
        for side, said in _sides_of(clause):
            words = tuple(words_in(said, language))
            terms = frozenset(word.term for word in words if is_telling(word)) - _OF_CHANGE
            if side is Side.GIVEN_UP and not terms and re.search(r"\b(?:it|them)\b", clause):  # "quit adding them"
                earlier = (one.terms for one in reversed(stretches) if one.side is Side.BLAMED or one.side is side)
                terms = next(earlier, terms)
            stretches.append(Stretch(side, words, terms, number))
    return stretches


def statements_in(text: str) -> list[str]:
    """Return the sentences of a `spelled_out` text that ask nothing."""
    sentences = _SENTENCE_END.split(text)
    return [one for one in sentences if not _QUESTION.search(one) or re.match("(?:can|could) we|remember", one)]


def _clauses(text: str) -> Iterator[str]:
    for sentence in statements_in(text):
        sentence = re.sub(r"(\S+) -+> (\S+)", r"\2 instead of \1", sentence.rstrip(".!? "))
        sentence = re.sub(r"\b(any ?more) its\b", r"\1, it is", sentence).replace("insted ", "instead ")
        sentence = re.sub(r", (?:and )?not (?!even|just|only|that)", " instead of ", sentence)
        if not _RECALLS.search(sentence):
            sentence = phrasing.in_plain_words(sentence)
        sentence = re.sub(r"^((?!we |i )\S+) replaced ", r"\1 instead of ", sentence)
        yield from filter(None, (" ".join(clause.split()) for clause in _CLAUSE_END.split(sentence)))


def _sides_of(clause: str) -> list[tuple[Side, str]]:
    if _RECALLS.search(clause):
        return [(Side.RECALLED, clause.replace("asked for", "wanted"))]
    if (ended := _HAS_ENDED.search(clause)) and not _GIVES_UP.match(clause):
        return [(Side.GIVEN_UP, clause[: ended.start()]), (Side.REPORTED, clause[ended.end() :])]
    if _REASON.match(clause) or _FAULT.search(clause):
        return [(Side.REPORTED, clause)]
    if blame := _BLAMES.search(clause):
        return [(Side.BLAMED, clause[: blame.start()])]
    turn = _GIVES_UP.search(clause)
    leave = _LEAVE.search(clause)
    if leave and (not turn or turn.start() == leave.start()):
        return [(Side.ALLOWED, clause)]
    if not turn:
        return [(Side.TAKEN_UP, clause)]
    if _NEGATES_ALL.search(clause[: turn.end() + len(" longer")]):
        return [(Side.GIVEN_UP, clause)]
    return [(Side.ALLOWED if leave else Side.TAKEN_UP, clause[: turn.start()]), (Side.GIVEN_UP, clause[turn.end() :])]
