"""Tell a sentence that announces a change of ways from one that reports on the work in hand."""

from itertools import pairwise, takewhile

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.grammar import is_task
from graphify.agent.capture.sentences import PAUSES, Sentence
from graphify.support.known_tools import TOOLS
from graphify.support.words import STOP_WORDS

_TEAM = {"we", "weve", "were", "team", "ive", "repo", "project"}
_BETWEEN = {"have", "has", "are", "just", "finally", "all", "now", "officially", "recently", "already", "fully", "is"}
_NEEDS_NO_GOAL = {"dropped", "ditched", "stopped", "retired", "abandoned", "adopted", "dropping", "ditching", "off"}
_NEEDS_NO_GOAL |= {"switched", "migrated", "replaced", "replacing"}
_TOOLS = "|".join(tool.replace("-", " ") for tools, _ in TOOLS for tool in tools.split())
_GOALS = {"to", "from", "with", "for", "off", "away", "onto"}
_NO_HABITS = {"working", "trying", "thinking", "looking", "messing", "everything", "waiting", "debugging"}


def announces_change(said: Sentence, body: Sentence) -> bool:
    """Tell whether a sentence says that things are done otherwise now. `body` is without its lead-in."""
    if _orders_change(said, body):
        return True
    if is_task(body) and not body.has(changes.GOES_BACK + changes.WITHDRAWS):
        return False
    # What follows the first comma may be the reason, and that may well name a fault.
    claim = Sentence(body.text.partition(",")[0])
    if said.has(changes.FAULT) and (claim.has(changes.FAULT) or not claim.has(changes.ALLOWED)):
        return False
    if (news := _team_news(said.words)) and _is_about_ways(news):
        return True
    if said.has(changes.SWITCHED_ELSEWISE + changes.BACK_ON):
        return True
    if said.has(changes.ANY_MORE) and said.has(changes.NO_MORE):
        return _ends_custom(said)
    is_status = (claim if claim.has(changes.NOW + changes.ALLOWED) else said).has(changes.STATUS)
    is_status &= not (claim.has("@ running") and claim.has(changes.ALLOWED))  # there it is the subject
    if is_status and not said.has("now not|now , not|now instead of"):
        return False
    if said.has(changes.ALLOWED) or body.has("@ you can|@ no need to"):
        return _lifts_rule(said, body)
    if said.has("is out|are out") and said.has("is in $|are in $|is in ,"):
        return True
    return not news and _gives_new_value(said, body)


def _orders_change(said: Sentence, body: Sentence) -> bool:
    if body.has("@ stop|@ quit|@ you can stop|@ you can quit|@ lets stop") and _stops_habit(body.words):
        return True
    if said.has(changes.CONVENTION) and said.has(changes.TO_A_VALUE):
        return not said.has("this file|here $")
    return said.has("^ actually") and body.has("@ make it|@ make that") and said.has(changes.UNITS)


def _ends_custom(said: Sentence) -> bool:
    needless = Sentence(said.text.lower().partition("need")[2])
    if needless.has("@ the|@ this|@ that") and not needless.has(edges.PRACTICE):  # `we don't need the modal`
        return False
    return not said.has("dont see|dont get|dont know|dont show|dont load|dont pass|no idea")


def _lifts_rule(said: Sentence, body: Sentence) -> bool:
    """Tell `you can push to main now` from `you can push now`, which is about this once."""
    if not said.has("again|now|after all|too strict|din nou|acum|现在"):
        return False
    if not said.has(changes.ALLOWED):
        return said.has(changes.ANY_TIME)
    is_verdict = body.has("@ the|@ everything|@ all|@ tests|@ ci|@ build|@ staging|@ prod")
    return not is_verdict or said.has("allowed|to")


def _gives_new_value(said: Sentence, body: Sentence) -> bool:
    """A statement with `now` or `moved to` is a rule if it is about a setting, or about things of a kind."""
    if not said.has(changes.NOW + changes.NEW_VALUE) or said.has("still|wont|cant|anymore"):
        return False
    if body.has("@ i|@ ive") and not said.has(changes.NOW):  # `I moved the file` is part of the work
        return said.has("port|timeout|limit")
    has_name = any(letter.isupper() for letter in body.text.partition(" ")[2])
    is_generic = not body.has(changes.IN_SIGHT) and (has_name or body.has(f"{changes.HOW_THINGS_GO}|{changes.DAYS}"))
    return is_generic or said.has(changes.SETTING)


def _stops_habit(words: list[str]) -> bool:
    verb = next((after for word, after in pairwise(words) if word in ("stop", "quit")), "")
    return verb == "with" or (verb.endswith("ing") and verb not in _NO_HABITS)


def _team_news(words: list[str]) -> list[str]:
    """Return what follows `we moved`, `we've dropped` or the like."""
    words = [word for word in words if word not in _BETWEEN]
    for at, (subject, verb) in enumerate(pairwise(words)):
        if subject in _TEAM and verb in changes.SWITCHED.split():
            if subject == "ive" and verb not in ("switched", "migrated"):
                continue
            rest = words[at + 2 :]
            if verb == "stopped" and not "".join(rest[:1]).endswith("ing"):  # `we stopped docker` ends no habit
                continue
            if verb in _NEEDS_NO_GOAL or _GOALS.intersection(rest[:2]):
                return rest
            moved = Sentence(" ".join(rest))  # `we moved the button to the left` is no change of ways
            return rest if _GOALS.intersection(rest) and moved.has(changes.SETTING + edges.PRACTICE) else []
    return []


def _is_about_ways(news: list[str]) -> bool:
    """Tell `to vitest` and `the changelog` from `to the new office`: a tool is called by its bare name."""
    told = Sentence(" ".join(takewhile(lambda word: word not in PAUSES and word != "so", news)))
    if told.has(changes.WHEREABOUTS):
        return False
    first = next((word for word in news if word not in _GOALS | {"on", "over", "back"}), "")
    is_name = bool(first) and first not in STOP_WORDS and not first.isdecimal() and not first.endswith("s")
    return is_name or "." in told.words[:-1] or told.has(changes.SETTING + edges.PRACTICE) or told.has(_TOOLS)


def is_new_choice(body: Sentence) -> bool:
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
