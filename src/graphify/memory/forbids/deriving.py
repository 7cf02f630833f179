"""Work out what a rule's words forbid. A wrong stop is worse than none, so any doubt gives no entry."""

import re

from graphify.memory.forbids.bans import FOR_A_WHILE, Context, entries_of, rules_something_out
from graphify.memory.forbids.commands import is_forbidden, programs_of
from graphify.memory.forbids.entries import Entry, read_entry
from graphify.memory.forbids.targets import Literals, command_in, path_in
from graphify.memory.forbids.vocabulary import BRANCHES
from graphify.memory.forbids.wording import LITERAL, Clause, plain_sentences
from graphify.memory.reversals import phrasing
from graphify.memory.reversals.vocabulary import ENVIRONMENTS

_LONGEST = 2000  # characters; a longer note is a document, whose conditions may stand anywhere
# A rule with one of these has an exception, or is not meant strictly.
_EXCEPTION = (
    r"\b(?:unless|except|exceptions?|apart from|other than|only (?:appl|hold|matter|when|if|on|in|for|during)\w*"
    r"|applies|(?:if|where|when(?:ever)?) (?:at all )?possible|if you can|still (?:uses?|needs?|requires?)"
    r"|elsewhere|kidding|almost|mostly|usually|generally|normally|ideally|by default"
    r"|this (?:once|time)|as long as|any longer|obsolete|outdated|(?:not|no longer) (?:true|apply|hold))\b"
)
_PERMISSION = (
    r"\b(?:(?:is|are) (?:\w+ )?(?:fine|ok|okay|acceptable|fair game)|(?<!not )allowed|you (?:can|may)(?! not))\b"
)
_HARMLESS_PERMISSION = r"\b(?:read|reading|regenerat\w+|look\w*)\b"
_HEARSAY = (
    r"\b(?:says?|(?<!i )(?<!we )(?:said|told)|according to|claim\w*|suggest\w*|warn(?:s|ed)|printed|wrote|reads)\b"
)
_CONDITION = (
    r"(?:but |and |only |just |at least |especially |not )*(?:in|inside|within|on|for|at|under|outside|when|whenever"
    r"|if|while|during|before|after|once|until|till|with|without|against|from|where|there|(?:this|next) (?:week"
    r"|month|sprint)|today)\b"
    r"(?! (?:any|all|every)(?: of)?(?: my)? (?:project|repo|circumstance))(?! (?:is|are)\b)|.* only$"
)
_OWN_ADVICE = r"(?:if|when|whenever|for) "  # "if it is wrong, fix the template" does not limit the ban before it
_NEUTRAL_HEADING = (
    r"(?:\w+ )?(?:note|important|rules?|remember|reminder|warning|fyi|again|things?|correction|please|always"
    r"|conventions?|up|no)"
)
_SETTING = (
    rf"\b(?:{ENVIRONMENTS.replace(' ', '|')}|prod|frontend|backend|mobile|server|branch|\w+days?|weekends?|ci"
    r"|container|image)\b"
)
_GENERATED = r"generat|by hand|codegen|built from|compiled from|build output|\block\b|lockfile"
_NEW_ONES = r"migrat|alembic|\b(?:add|create|write|make) (?:a )?new\b|append.only"


def derive(text: str, *, expires: bool = False, domain: str = "") -> list[str]:
    """Return the entries for a rule.

    `expires` says that its memory has a last day, so that "this week" is no condition. A `domain` such as frontend is
    one, which no command shows.
    """
    if len(text) > _LONGEST:
        return []
    sentences, literals = plain_sentences(text)
    clauses = [clause.text for sentence in sentences for clause in sentence]
    if not any(rules_something_out(clause, expires=expires) for clause in clauses):  # as in most texts
        return []
    if any(_has_exception(clause, literals) for clause in clauses):
        return []
    reading = _Reading(literals, expires=expires)
    reading.has_setting = bool(re.search(_SETTING, domain.lower()))
    for sentence in sentences:
        reading.read_sentence(sentence)
    entries = (_fitted(entry, text.lower(), reading.wanted) for entry in reading.entries)
    return list(dict.fromkeys(str(entry) for entry in entries if entry and read_entry(str(entry)) == entry))


class _Reading:
    """The entries of a text so far, and what holds for its next clause."""

    def __init__(self, literals: Literals, *, expires: bool) -> None:
        self.literals = literals
        self.expires = expires
        self.entries: list[Entry] = []
        self.wanted: list[str] = []  # the commands that it says to use
        self.referent = ""
        self.is_limited = False  # by a condition or a heading, which holds to the end
        self.has_setting = False  # an earlier clause spoke of some part or place, such as staging
        self.has_branch = False  # an earlier clause spoke of a branch, which limits a command that names none

    def read_sentence(self, clauses: list[Clause]) -> None:
        """Add the entries of a sentence."""
        for position, clause in enumerate(clauses):
            if re.search(_HEARSAY, clause.text) or phrasing.RETRACTION.search(clause.text):
                self.is_limited = True
            elif self._is_condition(clause):
                self._add_condition(clause, following=clauses[position + 1 :])
            else:
                self._add_clause(clause)

    def _is_condition(self, clause: Clause) -> bool:
        if self.expires and re.fullmatch(FOR_A_WHILE, clause.text):
            return False
        if re.fullmatch(r"(?:(?:use )?\S+ only|for (?:\w+ )?(?:reasons|sake)|in (?:short|fact))", clause.text):
            return bool(re.search(_SETTING, clause.text))
        return bool(re.match(_CONDITION, clause.text))

    def _add_condition(self, clause: Clause, *, following: list[Clause]) -> None:
        self.is_limited = True
        advice = " ".join(later.text for later in following)
        if re.search(r"\b(?:ask|tell me|check with)\b", f"{clause.text} {advice}"):
            self.entries = [entry._replace(asks=True) for entry in self.entries]
        elif not (
            re.match(_OWN_ADVICE, clause.text)
            and re.search(r"\b(?:use|run|edit|change|update|regenerate|add|create|send|open|fix|patch)\b", advice)
        ):
            self.entries = []
        self._note_wanted(advice)

    def _add_clause(self, clause: Clause) -> None:
        entries = entries_of(clause.text, Context(self.literals, self.referent, self.expires))
        if not self.is_limited:
            self.entries += [entry for entry in entries if entry.action != "run" or self._holds_anywhere(entry)]
        self._note_wanted(clause.text.partition(" instead of ")[0])
        if entries:
            return
        subject = re.split(r" (?:is|are|was|were|gets?|comes?|has|holds|contains) ", clause.text)[0]
        is_named = path_in(subject, self.literals) or (
            subject != clause.text and command_in(subject, self.literals, verb="")
        )
        if is_named:
            self.referent = subject
        elif not re.match(r"(?:it|they|this|that|never|do not)\b|generated|vendored", clause.text):
            self.referent = ""
        if clause.ending == ":" and not is_named and not re.fullmatch(_NEUTRAL_HEADING, clause.text):
            self.is_limited = self.is_limited or not re.search(r" (?:is|are) ", clause.text)
        settings = set(re.findall(_SETTING, clause.text))
        self.has_branch |= "branch" in settings
        self.has_setting |= bool(settings - {"branch"})
        if not is_named or clause.ending == ":":  # "web/ uses pnpm. Never run npm."
            self.has_setting |= any(name.endswith("/") for name in self._named_in(clause.text))

    def _holds_anywhere(self, entry: Entry) -> bool:
        return not self.has_setting and (not self.has_branch or entry.target.split()[-1] in BRANCHES)

    def _named_in(self, words: str) -> list[str]:
        return [self.literals[key].text for key in re.findall(LITERAL, words) if key in self.literals]

    def _note_wanted(self, words: str) -> None:
        if re.search(r"\b(?:never|not|no|avoid|stop|quit|before)\b", words):
            return
        for found in re.finditer(r"\b(?:uses?|run|with|via|through|needs|requires) (?=(.+))", words):
            self.wanted.append(re.sub(LITERAL, lambda key: "".join(self._named_in(key[0])), found[1]))


def _has_exception(clause: str, literals: Literals) -> bool:
    if re.search(_EXCEPTION, clause):
        return True
    options = [key for key in re.findall(LITERAL, clause) if key in literals and literals[key].text.startswith("-")]
    is_another_option = options and re.fullmatch(rf"{options[0]} is \w+", clause)
    return (
        bool(re.search(_PERMISSION, clause)) and not re.search(_HARMLESS_PERMISSION, clause) and not is_another_option
    )


def _fitted(entry: Entry, text: str, wanted: list[str]) -> Entry | None:
    """Narrow an entry, so that it does not stop what the rule itself asks for."""
    if (
        entry.action == "edit"
        and re.search(_NEW_ONES, text)
        and not re.search(r"\.\w+$", entry.target.replace("*.", ""))
    ):
        entry = entry._replace(action="edit existing")
    if entry.action.startswith("edit"):
        return entry._replace(is_direct=entry.is_direct or bool(wanted) or bool(re.search(_GENERATED, text)))
    if entry.action != "run":
        return entry
    programs = [program for command in wanted for program in programs_of(command)]
    for narrowed in (entry, entry._replace(is_direct=True)):
        if not any(is_forbidden(program, narrowed) for program in programs):
            return narrowed
    return None
