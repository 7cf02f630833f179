"""Read one clause as a ban. Every word must be understood, since an unknown one may be a condition."""

import re
from typing import NamedTuple

from graphify.memory.forbids.entries import Entry
from graphify.memory.forbids.targets import Literals, command_in, path_in
from graphify.memory.reversals.terms import is_telling, purposes_of, words_in
from graphify.support.languages import ENGLISH

_LEAD = (
    r"(?:(?:please|pls|also|and|so|just|but|ok|okay|actually|again|now|oh|btw|really|always|remember(?: to| that)?"
    r"|(?:i|we) (?:said|told you)(?: to)?|i (?:want|need) you to|you|we|claude|agents?|the agent|should|must|are|will"
    r"|this (?:repo|project|codebase)|here) )*"
)
_NEVER = r"(?:never|do not|does not|not(?: allowed to| to)?|no longer|stop|quit|avoid|no more|no|nobody should) "
_NEUTRAL_ENDING = (
    r" (?:here|please|ever|again|any ?more|anywhere|now|either|though|at all costs|for any reason|for anything"
    r"|thanks|yourself"
    r"|under any circumstances|no matter what|in any way|in (?:any|all|every)(?: of)?(?: my)? (?:project|repo)s?)$"
)
_DIRECT_ENDING = r" (?:by hand|manually|directly)$"
_DAY = (
    r"(?:next )?(?:\w+day|tomorrow|week|month|\d[\w -]*|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d+\w*)"
)
FOR_A_WHILE = rf"(?:until|till|through) {_DAY}|(?:for )?(?:today|this week|this month)|for (?:now|the next \w+ \w+)"
_VERBS = {
    "edit": r"(?:hand)?edit(?:ing|s)?(?: to| in)?|touch(?:ing)?|modify(?:ing)?|chang(?:e|ing)|changes (?:to|in)"
    r"|alter(?:ing)?|(?:over)?writ(?:e|ing) (?:to|in|into)|overwrit(?:e|ing)|patch(?:ing)?",
    "delete": r"delet(?:e|ing)|remov(?:e|ing)|wip(?:e|ing)|mov(?:e|ing)|renam(?:e|ing)",
    "commit": r"commit(?:ting)?|stag(?:e|ing)|git add",
    "run": r"run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)|do(?:ing)?(?= (?:a )?(?:git|lit))",
    "use": r"us(?:e|ing)|call(?:ing)?|pass(?:ing)?|install(?:ing)? (?:\w+ )?(?:with|using|via)",
}
_PARTICIPLES = {"edit": "(?:hand)?edited|modified|changed|touched", "delete": "deleted|removed", "commit": "committed"}
_PARTICIPLES |= {"run": "run", "use": "used"}
_PRONOUN = (
    r"(?:(?:anything|files|the files) (?:in|under|inside) )?(?:it|them|there|(?:that|this|those|these)(?: files?"
    r"| folder| dir\w*)?)"
)
_USE = r"(?:only )?(?P<verb>uses?|using|run|install \w+ with|run (?:the )?tests with|(?:format|lint)(?: code)? with)"
_SWAP = rf"(?:{_USE} |it is )?(?P<wanted>.+?) instead of (?:with |using |running )?(?P<other>.+?)"
_INSTEAD = " instead of "
_BRANCH = "main|master|develop"
_NEEDS_MORE = ("git commit", "git push", "* migrate")  # said by themselves, these are for the task at hand


class Context(NamedTuple):
    """What a clause needs to know of its text."""

    literals: Literals
    referent: str  # the words that "it" stands for
    expires: bool  # the memory has a last day


class _BareClause(NamedTuple):
    """A clause without its lead-in and its endings, and what those said."""

    text: str
    asks: bool  # "without asking"
    is_direct: bool  # "by hand"


def entries_of(clause: str, context: Context) -> list[Entry]:
    """Return what a clause forbids."""
    clause, asks, is_direct = _bare(clause, expires=context.expires)
    entries = _swapped(clause, context) if _INSTEAD in clause else _banned(_as_ban(clause), context)
    if not asks and any(entry.action == "run" and entry.target in _NEEDS_MORE for entry in entries):
        return []
    return [entry._replace(asks=asks, is_direct=is_direct and _may_be_indirect(entry)) for entry in entries]


def rules_something_out(clause: str, *, expires: bool) -> bool:
    """Tell whether a clause is worded as a ban or a swap. Only then can it have entries."""
    bare = _bare(clause, expires=expires).text
    return _INSTEAD in bare or bool(_as_ban(bare))


def _bare(clause: str, *, expires: bool) -> _BareClause:
    clause = re.sub(rf"^{_LEAD}", "", clause)
    clause = re.sub(
        r"^(?:ask|check with|confirm with)(?: me)?(?: first)? before (?:you )?(.+)", r"never \1 without asking", clause
    )
    asks, is_direct = " without asking" in clause, "handedit" in clause
    clause = clause.replace(" without asking", "")
    endings = [_NEUTRAL_ENDING, _DIRECT_ENDING, *([rf" (?:{FOR_A_WHILE})$"] if expires else [])]
    while ending := next(filter(None, (re.search(pattern, clause) for pattern in endings)), None):
        is_direct = is_direct or ending.re.pattern == _DIRECT_ENDING
        clause = clause[: ending.start()]
    return _BareClause(clause, asks=asks, is_direct=is_direct)


def _may_be_indirect(entry: Entry) -> bool:
    return entry.action == "edit" or (entry.action == "run" and not entry.target.startswith(("git ", "* ", "pip")))


def _as_ban(clause: str) -> str:
    """Return what follows "never", with a verb first, or "" if the clause is no ban."""
    if found := re.fullmatch(r"leave (.+) (?:alone|untouched|unchanged|as (?:it is|is|they are))", clause):
        return f"edit {found[1]}"
    if found := re.fullmatch(r"(.+) never edit", clause):  # "is off limits", in plain words
        return f"edit {found[1]}"
    if found := re.fullmatch(r"(.+) (?:is|are) (?:banned|forbidden|prohibited|not allowed)", clause):
        return found[1]
    for verb, participles in _PARTICIPLES.items():
        never = "(?:(?:must|should|may) (?:not|never)|(?:is|are) (?:not|never) to|not|never) be"
        if found := re.fullmatch(rf"(?:(.+?) )??{never} (?:{participles})", clause):
            return f"{verb} {found[1] or 'it'}"
    found = re.match(_NEVER, clause)
    return clause[found.end() :] if found else ""


def _banned(words: str, context: Context) -> list[Entry]:
    """Read "edit or delete A or B", "force push or run C" and their like."""
    entries: list[Entry] = []
    verbs: list[str] = []  # they hold until the next
    is_waiting = False  # for what the verbs apply to
    parts = _alternatives(words)
    for part in parts:
        verb, rest = _verb_in(part)
        if verb:
            verbs = [*verbs, verb] if is_waiting else [verb]
        is_waiting = bool(verb) and not rest
        found = [] if is_waiting else _entries_for(verbs, rest, context)
        is_whole = not is_waiting or part == parts[-1]  # "commit" may be the command, and not only a verb
        if not found and is_whole and (command := command_in(part, context.literals, verb="")):
            found, verbs, is_waiting = [Entry("run", command)], [], False
        if not found and not is_waiting:
            return []
        entries += found
    return _entries_for(verbs, "it", context) if is_waiting and not entries else entries


def _alternatives(words: str) -> list[str]:
    """Split at "or". In "push to main or master", the second branch takes the first one's verb."""
    words = re.sub(r"^(commit|push) (?:or|and) (commit|push)( (?:\w+ )?(?:to|on) .+)", r"\1\3 or \2\3", words)
    words = re.sub(
        rf"(^|(?<= or ))((?:(?! or ).)* (?:to|on) )({_BRANCH}) (?:or|and) ({_BRANCH})\b", r"\2\3 or \2\4", words
    )
    return re.split(r" (?:or|and|nor) ", words)


def _verb_in(words: str) -> tuple[str, str]:
    for verb, pattern in _VERBS.items():
        if found := re.match(rf"(?:{pattern})(?: |$)", words):
            return verb, words[found.end() :]
    return "", words


def _entries_for(verbs: list[str], words: str, context: Context) -> list[Entry]:
    if context.referent and re.fullmatch(_PRONOUN, words):
        words = context.referent
    entries = []
    for verb in ["edit"] if "edit" in verbs and "commit" not in verbs else verbs:
        if verb in ("run", "use"):
            target = command_in(words, context.literals, verb=verb)
        else:
            target = path_in(re.sub(r" (?:to|into) (?:git|the repo\w*)$", "", words), context.literals)
        if not target:
            return []
        action = "edit existing" if verb == "edit" and "existing" in words else verb.replace("use", "run")
        entries.append(Entry(action, target))
    return entries


def _swapped(clause: str, context: Context) -> list[Entry]:
    """Read "use A instead of B". A purpose, as in "for installs", must be all that B is for."""
    purposes = re.findall(r" (?:for|to|as) (.+?)(?= instead of |$)", clause)
    clause = re.sub(r" (?:for|to|as) .+?(?= instead of |$)| here\b| now\b| only\b", "", clause)
    if not (found := re.fullmatch(_SWAP, clause)):
        return []
    wanted = command_in(found["wanted"], context.literals, verb="run" if found["verb"] else "use", wanted="")
    is_a_name = found["verb"] and re.fullmatch(r"[\w-]+", found["wanted"])
    if not (wanted or is_a_name):
        return []
    program = (wanted or found["wanted"]).split()[0]
    verb = "run" if found["verb"] == "run" else "use"
    others = [command_in(part, context.literals, verb=verb, wanted=program) for part in _alternatives(found["other"])]
    if not all(others):
        return []
    commands = [command for command in others if command]
    jobs = purposes_of(_terms(" ".join(command.split()[0] for command in commands)))
    is_whole_job = all(_is_among(purpose, jobs) for purpose in purposes)
    return [Entry("run", command) for command in commands] if is_whole_job else []


def _is_among(purpose: str, jobs: frozenset[str]) -> bool:
    if purpose in ("everything", "all"):
        return True
    return bool(_terms(purpose)) and _terms(purpose) <= jobs and not re.search(r"\b(?:new|old|some)\b", purpose)


def _terms(words: str) -> frozenset[str]:
    return frozenset(word.term for word in words_in(words, ENGLISH) if is_telling(word)) - {"full"}
