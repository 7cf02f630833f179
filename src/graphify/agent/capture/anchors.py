"""Notice a sentence that states a rule, changes one or asks for something to be kept: the anchor of a thought."""

from enum import Enum, auto

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.announcements import announces_change, is_new_choice
from graphify.agent.capture.grammar import is_question, is_task
from graphify.agent.capture.sentences import Sentence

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
    if announces_change(said, body) or (reconsidered and is_new_choice(body)):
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
    names_rule = said.has(changes.A_RULE) or (
        said.has("thing $|thing ,|thing in|thing for") and said.has(edges.PRACTICE)
    )
    withdraws = is_over or said.has(changes.RETRACT) or (said.has(changes.WITHDRAWS) and names_rule)
    return withdraws and not said.has(changes.NOT_A_RULE) and not said.has("dont forget|never forget|do not forget")


def _is_order(said: Sentence, body: Sentence) -> bool:
    """Tell whether `always` or `never` gives an order, unlike in `never gets called` and `we never finished it`."""
    words = body.words
    places = [at for at, word in enumerate(words[:-1]) if word in ("always", "never")]
    orders = [at for at in places if not _is_inflected(words[at + 1]) and words[at + 1] != "the"]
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
    if body.has("always $") and (is_manner or body.has(", always $")):
        return True
    if body.has("should always|should never|must always|must never|always need|always require"):
        return body.has(edges.PRACTICE) and words[0] not in edges.DEFINITE.split()
    is_scoped = body.has(edges.SCOPE) and not body.has(edges.PASSING)
    # In `when I save the page always reloads`, `the` opens a subject. After `when touching` it opens an object.
    has_subject = bool(orders) and "the" in words[3 if words[1].endswith("ing") else 2 : orders[0]]
    if is_scoped and not has_subject and any(words[at - 1] not in _NO_ORDER_AFTER for at in orders):
        return True  # `for migrations always add a down step`
    if body.has("@ use") and body.has("and always|and never"):
        return True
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
