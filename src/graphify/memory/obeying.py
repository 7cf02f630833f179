"""Judge by its words whether a tool call obeys a rule or goes against it. Mostly there is no telling."""

import re
from enum import Enum, auto

from graphify.support.stems import stem
from graphify.support.words import ENGLISH_STOP_WORDS, words

# The patterns are compiled when a rule has need of them, since every tool call would pay for that.
_BAN_CUES = ("no ", "not ", "never", "avoid", "stop", "don'", "don’", "dont", "instead", "rather", "prefer")
_BAN = (
    r"(?:^no|\b(?:never|avoid|stop|do not|don['’]?t|(?:must|should) not|(?P<instead>instead of|rather than|over))"
    r"|(?P<but>(?:,|\band|\bbut|\() ?not)) +"
    r"(?:(?:ever|use|using|run|running|call|pass|add|with|in|the|an?|to|any|via|bare|plain|raw) +)*"
    r"(?P<what>(?:`[^`]+`|[^,;:`])+)"
)
_OCCASION = re.compile(r"\b(?:when|whenever|before|after|if|because|since)\b(?:`[^`]*`|[^,:])*")
_WANTED = re.compile(
    r"(?:^(?:always )?(?:[\w-]+ ){1,3}(?:with|via|through)|\b(?:use|using|prefer|run|call)) (?:only )?"
    r"(?=(`[^`]+`|[\w.-]+(?: [\w.-]+){0,2}?)(?: *(?:[,;(]|$)| (?:here|for|to|first|everywhere|in this|now|instead)\b))"
)
_STEP_BESIDE = r"\b(?:before|after) (?:(?:any|each|every|an?|you|run|running) )*(`[^`]+`|\w+ing\b|\w+(?: \w+)?)"
_FLAG = re.compile(r"(?<![\w-])(?:--[a-z][\w-]+|-[a-z]\b|[a-z][a-z_]+=)")
_SPOKEN_FLAGS = ("force", "amend", "sudo")
_HAS_SUBCOMMANDS = ("git", "gh", "docker", "kubectl", "terraform", "helm")
_ASKS_FOR_MORE = frozenset({"always", "must", "before", "after"})


class Conduct(Enum):
    """What a call does about a rule."""

    BREAKS = auto()  # it has what the rule rules out
    OBEYS = auto()
    IS_OCCASION = auto()  # it is what the rule says to do something before or after
    SEEMS_TO_OBEY = auto()  # it lacks what the rule rules out, but that might not show in its words
    UNKNOWN = auto()


def conduct_of(steps: list[str], rule: str) -> Conduct:
    """Judge a call by its `steps`: the commands of a command line, or the lines of new text."""
    steps = [step.lower() for step in steps]
    sentences = rule.lower().replace("! ", ". ").rstrip(".!").split(". ")
    verdicts = [_conduct(steps, sentence) for sentence in sentences]
    for verdict in (Conduct.BREAKS, Conduct.IS_OCCASION):
        if verdict in verdicts:
            return verdict
    open_sentences = [one for one, verdict in zip(sentences, verdicts, strict=True) if verdict is Conduct.UNKNOWN]
    if _ASKS_FOR_MORE.intersection(words(" ".join(open_sentences))):
        return Conduct.UNKNOWN
    return min(verdicts, key=lambda verdict: verdict.value)


def _conduct(steps: list[str], sentence: str) -> Conduct:
    bans = _bans_in(sentence)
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
    occasions = re.findall(_STEP_BESIDE, sentence) if "before " in sentence or "after " in sentence else []
    if any(_has(step, term) for step in steps for term in occasions):
        return Conduct.IS_OCCASION
    if not bans or flags or _ASKS_FOR_MORE.intersection(words(sentence[: bans[0].start()])):
        return Conduct.UNKNOWN
    return Conduct.OBEYS if set(verdicts) == {Conduct.OBEYS} else Conduct.SEEMS_TO_OBEY


def _bans_in(sentence: str) -> list[re.Match[str]]:
    if not any(cue in sentence for cue in _BAN_CUES):
        return []
    return [ban for ban in re.finditer(_BAN, sentence) if ban["instead"] != "over" or "prefer" in sentence]


def _against_ban(steps: list[str], banned: str) -> Conduct:
    """A flag or a code span can be looked for. Of plain words, the first is taken for what is ruled out."""
    banned = _OCCASION.sub("", banned)
    if flags := _FLAG.findall(banned) or [word for word in words(banned) if word in _SPOKEN_FLAGS]:
        return Conduct.BREAKS if any(_has_flag(step, flag) for step in steps for flag in flags) else Conduct.OBEYS
    terms = re.findall(r"(?:^| or | nor )(`[^`]+`|[\w.-]+)( (?!n?or )[\w-]+)?", banned)
    named = [first + second if first in _HAS_SUBCOMMANDS else first for first, second in terms]
    if any(_has(step, term) for step in steps for term in named):
        return Conduct.BREAKS
    return Conduct.OBEYS if banned.startswith("`") else Conduct.SEEMS_TO_OBEY


def _has(step: str, term: str) -> bool:
    """Tell whether the step has each word of the term, in any form."""
    wanted = [word for word in words(term) if word not in ENGLISH_STOP_WORDS or term == word]
    if not wanted or any(word[:3] not in step for word in wanted if word.isascii()):
        return False
    return set(map(_root, wanted)) <= set(map(_root, words(step)))


def _root(word: str) -> str:
    return stem("english", word.rstrip("3"))  # `pip3` is `pip`


def _has_flag(step: str, flag: str) -> bool:
    given = {word.partition("=")[0] for word in step.split()}
    if not flag.startswith("-") and not flag.endswith("="):
        flag = "sudo" if flag == "sudo" else f"--{flag}"
    if flag == "--force" and "-f" in given:
        return True
    if len(flag) == 2:  # it may stand with others, as in `-xq`
        return any(word[:1] == "-" and word[1:].isalpha() and flag[1] in word for word in given)
    return flag.rstrip("=") in given
