"""Judge by its words whether a tool call obeys a rule or goes against it. Mostly there is no telling."""

import re
from enum import Enum, auto

from graphify.support.stems import stem
from graphify.support.words import ENGLISH_STOP_WORDS, words

_BAN = re.compile(
    r"(?i)(?:^no|\b(?:never|avoid|stop|do not|don['’]?t|(?:must|should) not|(?P<instead>instead of|rather than|over))"
    r"|(?P<but>(?:,|\band|\bbut|\() ?not)) +"
    r"(?:(?:ever|use|using|run|running|call|pass|add|with|in|the|an?|to|any|via|bare|plain|raw) +)*"
    r"(?P<what>(?:`[^`]+`|[^,;:`])+)"
)
_OCCASION = re.compile(r"(?i)\b(?:when|whenever|before|after|if|because|since)\b(?:`[^`]*`|[^,:])*")
_WANTED = re.compile(
    r"(?i)(?:^(?:always )?(?:[\w-]+ ){1,3}(?:with|via|through)|\b(?:use|using|prefer|run|call)) (?:only )?"
    r"(?=(`[^`]+`|[\w.-]+(?: [\w.-]+){0,2}?)(?: *(?:[,;(]|$)| (?:here|for|to|first|everywhere|in this|now|instead)\b))"
)
_FLAG = re.compile(r"(?<![\w-])(?:--[a-z][\w-]+|-[a-zA-Z]\b|[A-Z][A-Z_]+=)")
_SPOKEN_FLAG = re.compile(r"(?i)(?<![\w-])(?:force|amend|sudo)\b")
_HAS_SUBCOMMANDS = ("git", "gh", "docker", "kubectl", "terraform", "helm")
_ASKS_FOR_MORE = re.compile(r"(?i)\b(?:always|must|before|after)\b")


class Conduct(Enum):
    """What a call does about a rule."""

    BREAKS = auto()  # it has what the rule rules out
    OBEYS = auto()
    IS_OCCASION = auto()  # it is what the rule says to do something before or after
    SEEMS_TO_OBEY = auto()  # it lacks what the rule rules out, but that might not show in its words
    UNKNOWN = auto()


def conduct_of(steps: list[str], rule: str) -> Conduct:
    """Judge a call by its `steps`: the commands of a command line, or the lines of new text."""
    sentences = [sentence.rstrip(".!") for sentence in re.split(r"(?<=[.!?]) +", rule)]
    verdicts = [_conduct(steps, sentence) for sentence in sentences]
    for verdict in (Conduct.BREAKS, Conduct.IS_OCCASION):
        if verdict in verdicts:
            return verdict
    open_sentences = [one for one, verdict in zip(sentences, verdicts, strict=True) if verdict is Conduct.UNKNOWN]
    if any(map(_ASKS_FOR_MORE.search, open_sentences)):
        return Conduct.UNKNOWN
    return min(verdicts, key=lambda verdict: verdict.value)


def _conduct(steps: list[str], sentence: str) -> Conduct:
    bans = [ban for ban in _BAN.finditer(sentence) if ban["instead"] != "over" or "prefer" in sentence.lower()]
    rest = sentence
    for ban in bans:
        rest = rest.replace(ban[0], "," + ban["what"].partition(" without ")[2])
    rest = _OCCASION.sub(",", rest)
    wanted = _WANTED.findall(rest)
    for ban in bans:
        if ban["but"] or ban["instead"]:  # as in `pnpm here, not npm`
            wanted += re.findall(r"(`[^`]+`|[\w.-]+)(?: here)?,? *$", sentence[: ban.start()])
    flags = _FLAG.findall(rest)

    def does_as_told(step: str) -> bool:
        return all(_has_flag(step, flag) for flag in flags) if flags else any(_has(step, term) for term in wanted)

    others = [step for step in steps if not does_as_told(step)]
    verdicts = [_against_ban(others, ban["what"].partition(" without ")[0]) for ban in bans]
    if Conduct.BREAKS in verdicts:
        return Conduct.BREAKS
    if len(others) < len(steps):
        return Conduct.OBEYS
    occasions = re.findall(r"(?i)\b(?:before|after) (?:(?:any|each|every|an?|you) )?(`[^`]+`|\w+)", sentence)
    if any(_has(step, term) for step in steps for term in occasions):
        return Conduct.IS_OCCASION
    if not bans or flags or _ASKS_FOR_MORE.search(sentence[: bans[0].start()]):
        return Conduct.UNKNOWN
    return Conduct.OBEYS if set(verdicts) == {Conduct.OBEYS} else Conduct.SEEMS_TO_OBEY


def _against_ban(steps: list[str], banned: str) -> Conduct:
    """A flag or a code span can be looked for. Of plain words, the first is taken for what is ruled out."""
    banned = _OCCASION.sub("", banned)
    if flags := _FLAG.findall(banned) or _SPOKEN_FLAG.findall(banned):
        return Conduct.BREAKS if any(_has_flag(step, flag) for step in steps for flag in flags) else Conduct.OBEYS
    terms = re.findall(r"(?:^| or | nor )(`[^`]+`|[\w.-]+)( (?!n?or )[\w-]+)?", banned)
    named = [first + second if first in _HAS_SUBCOMMANDS else first for first, second in terms]
    if any(_has(step, term) for step in steps for term in named):
        return Conduct.BREAKS
    return Conduct.OBEYS if banned.startswith("`") else Conduct.SEEMS_TO_OBEY


def _has(step: str, term: str) -> bool:
    """Tell whether the step has each word of the term, in any form."""
    wanted = [word for word in words(term) if word not in ENGLISH_STOP_WORDS or term.lower() == word]
    lower = step.lower()
    if not wanted or any(word[:3] not in lower for word in wanted if word.isascii()):
        return False
    return set(map(_root, wanted)) <= set(map(_root, words(step)))


def _root(word: str) -> str:
    return stem("english", word.rstrip("3"))  # `pip3` is `pip`


def _has_flag(step: str, flag: str) -> bool:
    given = {word.partition("=")[0] for word in step.split()}
    if not flag.startswith("-") and not flag.endswith("="):
        flag = "sudo" if flag.lower() == "sudo" else f"--{flag.lower()}"
    if flag == "--force" and "-f" in given:
        return True
    if len(flag) == 2:  # it may stand with others, as in `-xq`
        return any(word[:1] == "-" and word[1:].isalpha() and flag[1] in word for word in given)
    return flag.rstrip("=") in given
