"""Notice a sentence that states a rule, changes one or asks for something to be kept: the anchor of a thought."""

from enum import Enum, auto
from itertools import pairwise

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.grammar import is_question, is_task
from graphify.agent.capture.sentences import Sentence

_TEAM = {"we", "weve", "were", "team", "ive", "repo", "project"}
_BETWEEN = {"have", "has", "are", "just", "finally", "all", "now", "officially", "recently", "already", "fully", "is"}
_NEEDS_NO_GOAL = {"dropped", "ditched", "stopped", "retired", "abandoned", "adopted", "dropping", "ditching", "off"}
_GOALS = {"to", "from", "with", "for", "off", "away", "onto"}
_NO_HABITS = {"working", "trying", "thinking", "looking", "messing", "everything", "waiting", "debugging"}
_NO_ORDER_AFTER = {
    "i",
    "it",
    "they",
    "he",
    "she",
    "that",
    "which",
    "is",
    "are",
    "was",
    "will",
    "would",
    "should",
    "can",
}
_ORDERS = f"{edges.CHORES} {edges.MANNERS} edit touch modify include hardcode".split()
_IRREGULAR_PAST = {"been", "ran", "made", "came", "went", "took", "said", "thought", "knew", "wrote", "sent", "gave"}


class Anchor(Enum):
    """Why a sentence seems worth keeping."""

    REMEMBER = auto()  # it is asked for
    RETRACT = auto()  # it withdraws a rule
    CHANGE = auto()  # it announces a change
    STANDING = auto()  # it says that it lasts
    ORDER = auto()  # `always` or `never` alone, which a feature's requirements also have
    HINT = auto()  # a general statement after a rebuke


def anchor_of(said: Sentence, body: Sentence, *, rebuked: bool = False, reconsidered: bool = False) -> Anchor | None:
    """Return the kind of anchor that a sentence is, if any. `body` is the sentence without its lead-in.

    `rebuked` and `reconsidered` tell whether a rebuke or a change of mind has just been voiced.
    """
    has = said.has
    if is_question(said) and not has(phrases.POLITE):
        return None
    has_end = _has_end(said)
    if is_for_now(said):
        return None
    if _retracts(said):
        return Anchor.RETRACT
    if has(phrases.REMEMBER) and not has(phrases.NOT_REMEMBER):
        return Anchor.REMEMBER
    if _announces_change(said, body) or (reconsidered and _is_new_choice(body)):
        return Anchor.CHANGE
    is_general = has(phrases.EVERY) and not body.has(phrases.TASK)
    lasts = is_general or has(phrases.STANDING + changes.AS_OF) or body.has(phrases.STANDING)
    if lasts and not has(phrases.NOT_STANDING):
        return Anchor.STANDING
    if (has(phrases.OURS) or body.has(phrases.OURS)) and (rebuked or not has(phrases.NOT_OURS)):
        return Anchor.STANDING
    if has_end and has(changes.HOLDS_MEANWHILE) and not (has(phrases.TASK) or body.has(changes.ONLY_REPORTS)):
        return Anchor.STANDING
    if _is_order(said, body):
        return Anchor.ORDER
    return Anchor.HINT if rebuked and _outlasts_rebuke(said, body) else None


def is_for_now(said: Sentence) -> bool:
    """Tell whether a sentence holds only for the work in hand. `For now, until the release` lasts longer."""
    is_brief = said.has(phrases.FOR_NOW) or said.has("until i|until you|until it|until ive")
    return is_brief and not _has_end(said) and not said.has("as of today|from today|starting today|not just|not only")


def _has_end(said: Sentence) -> bool:
    at = next((at for at, word in enumerate(said.words) if word in ("until", "till", "til")), None)
    ends = at is not None and Sentence(" ".join(said.words[at : at + 7])).has(changes.ENDS)
    return ends or said.has(changes.FOR_A_WHILE)


def _retracts(said: Sentence) -> bool:
    is_over = said.has(changes.RECALLS) and said.has(changes.IS_OVER)
    names_rule = said.has(changes.A_RULE) or (said.has("thing $|thing ,") and said.has(edges.PRACTICE))
    withdraws = is_over or said.has(changes.RETRACT) or (said.has(changes.WITHDRAWS) and names_rule)
    return withdraws and not said.has(changes.NOT_A_RULE) and not said.has("dont forget|never forget|do not forget")


def _announces_change(said: Sentence, body: Sentence) -> bool:
    has = said.has
    if body.has("@ stop|@ quit|@ you can stop|@ lets stop") and _stops_habit(body.words):
        return True
    if (
        has(changes.CONVENTION)
        and has("instead of|, not|to 1*|to 2*|to 4|to 7*|to 8*|to 9*")
        and not has("this file|here $")
    ):
        return True
    if has("^ actually") and body.has("@ make it|@ make that") and has(changes.UNITS):
        return True
    if is_task(body) and not body.has(f"@ go back to|@ lets go back to|@ switch back to{changes.WITHDRAWS}"):
        return False
    is_fault = has(changes.FAULT)
    if not is_fault and (_team_switched(said.words) or has(changes.SWITCHED_ELSEWISE) or has(changes.BACK_ON)):
        return True
    if has(changes.ANY_MORE) and has(changes.NO_MORE):
        needless = Sentence(said.text.lower().partition("need")[2])
        if needless.has("@ the|@ this|@ that") and not needless.has(edges.PRACTICE):  # `we don't need the modal`
            return False
        return not is_fault and not has("dont see|dont get|dont know|dont show|dont load|dont pass|no idea|no error*")
    if has(changes.STATUS) and not has("now not|now , not|now instead of"):
        return False
    if has(changes.ALLOWED) or (body.has("@ you can") and has("again")):
        is_verdict = body.has("@ the|@ everything|@ all|@ tests|@ ci|@ build|@ staging|@ prod") and not has(
            "allowed|to"
        )
        return has("again|now|after all|din nou") and not is_verdict
    if has("is out|are out") and has("is in $|are in $|is in ,"):
        return True
    return (has(changes.NOW) or (has(changes.NEW_VALUE) and not body.has("@ i|@ ive"))) and has(changes.SETTING)


def _stops_habit(words: list[str]) -> bool:
    verb = next((after for word, after in pairwise(words) if word in ("stop", "quit")), "")
    return verb == "with" or (verb.endswith("ing") and verb not in _NO_HABITS)


def _team_switched(words: list[str]) -> bool:
    """Tell whether the words say `we moved to`, `we've dropped` or the like."""
    words = [word for word in words if word not in _BETWEEN]
    for at, (subject, verb) in enumerate(pairwise(words)):
        if subject in _TEAM and verb in changes.SWITCHED.split():
            if subject == "ive" and verb not in ("switched", "migrated"):
                continue
            rest = words[at + 2 :]
            if verb in _NEEDS_NO_GOAL or _GOALS.intersection(rest[:2]) or verb in ("switched", "migrated", "replaced"):
                return True
            moved = Sentence(" ".join(rest))  # `we moved the button to the left` is no change of ways
            return bool(_GOALS.intersection(rest)) and (moved.has(changes.SETTING) or moved.has(edges.PRACTICE))
    return False


def _is_new_choice(body: Sentence) -> bool:
    """After `scratch that`, tell a way of working from the next thing to try."""
    if (
        body.length < 2
        or body.has(phrases.LOOKS)
        or body.has("use a|use an|the other|the first|the second|the old one")
    ):
        return False
    if is_task(body):
        is_setting = body.has(edges.PRACTICE) or body.has(changes.SETTING)
        return is_setting and not set(edges.DEFINITE.split()) & (set(body.words[1:3]) - {"it"})
    return not body.has(edges.PASSING) and any(map(body.has, (edges.PRACTICE, changes.SETTING, phrases.GENERAL)))


def _is_order(said: Sentence, body: Sentence) -> bool:
    """Tell whether `always` or `never` gives an order, unlike in `never gets called` and `we never finished it`."""
    words = body.words
    places = [at for at, word in enumerate(words[:-1]) if word in ("always", "never")]
    orders = [at for at in places if not _is_inflected(words[at + 1])]
    is_choice = body.has("@ always|@ use") and body.has(", never|, not")  # `always tabs, never spaces`
    if places and not orders and not is_choice:
        return False
    # What follows the first comma may be the reason, and that may well name a fault.
    first = Sentence(body.text.partition(",")[0])
    if (first if first.has(phrases.ALWAYS) else said).has(phrases.NOT_ALWAYS):
        return False
    if said.has(phrases.ALWAYS) or (body.has(phrases.ALWAYS) and not said.has(phrases.LOOKS)):
        return True
    is_manner = body.has("@ dont|@ do not|@ no|@ only|@ use|@ avoid|@ keep|@ all") and not body.has(
        "this one|this file"
    )
    if (is_manner and body.has(edges.ALL_OVER) and not body.has("no idea|no clue")) or body.has("off limits"):
        return True
    if body.has("should always|should never|must always|must never"):
        return body.has(edges.PRACTICE) and words[0] not in edges.DEFINITE.split()
    is_scoped = body.has(edges.SCOPE) and not body.has(edges.PASSING)
    if is_scoped and any(words[at - 1] not in _NO_ORDER_AFTER and "the" not in words[2:at] for at in orders):
        return True  # `for migrations always add a down step`
    after_so = any(words[at - 1] == "so" for at in orders)
    return after_so or any(words[at - 1] in ("and", "but", "just") and words[at + 1] in _ORDERS for at in orders)


def _is_inflected(word: str) -> bool:
    is_past = word in _IRREGULAR_PAST or (word.endswith("ed") and not word.endswith(("eed", "embed")))
    return is_past or (word.endswith("s") and not word.endswith(("ss", "us", "as")))


def _outlasts_rebuke(said: Sentence, body: Sentence) -> bool:
    """Most of what follows a `no` or an `actually` only steers the work in hand."""
    if said.has(phrases.THIS_PLACE):
        return False
    if said.has(phrases.HABIT):
        return True
    is_work = is_task(body) or body.has(
        "@ it should|@ that should|@ this should|should show|should return|need updating"
    )
    is_general = said.has(phrases.GENERAL) or body.has(phrases.GENERAL) or _is_second_thought(said, body)
    return is_general and not said.has(phrases.LOOKS) and not is_work


def _is_second_thought(said: Sentence, body: Sentence) -> bool:
    """Tell whether an `actually` brings another way of working, as in `actually, skip docstrings in tests`."""
    is_manner = body.has("@ dont|@ do not|@ no|@ keep|@ prefer|@ skip|@ go with|, not|instead of|" + changes.ALLOWED)
    is_pointed = not set(edges.DEFINITE.split()).isdisjoint(body.words[1:3])
    is_value = body.has("url is|port is|branch is|limit is|version is|default is")
    return (
        said.has("^ actually")
        and (is_manner or is_value)
        and not is_pointed
        and body.has(edges.PRACTICE + changes.SETTING)
    )
