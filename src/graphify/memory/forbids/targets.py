"""Read the words for what is ruled out as a path or a command. Words that are not understood give neither."""

import re
from collections.abc import Mapping
from itertools import pairwise

from graphify.memory.forbids import vocabulary
from graphify.memory.forbids.vocabulary import AMBIGUOUS, DEEDS, PROGRAMS, SUBCOMMANDS
from graphify.memory.forbids.wording import LITERAL, Literal, is_path
from graphify.support.windows_shells.names import POWERSHELL_COMMAND
from graphify.support.words import STOP_WORDS

Literals = Mapping[str, Literal]

_THINGS = r"(?:anything|everything|files?|code|stuff|contents?|migrations?|snapshots?|fixtures?|[\w-]+ files)"
_ADJECTIVES = (
    r"(?:(?:the|any|all|full|our|my|of|these|those|generated|auto-generated|vendored|existing|root|top-level) )*"
)
_PATH = (
    rf"{_ADJECTIVES}(?:{_THINGS} (?:in|under|inside|within|below|of|from) {_ADJECTIVES}|(?:files?|folder|directory) )?"
    rf"(?P<name>{LITERAL})(?P<kind> files?| folders?| director(?:y|ies)| dirs?| tree| subtree| submodule)?"
)
_WITH_OPTION = rf"(?P<command>.+?) (?:with|using) (?:the )?(?P<option>{LITERAL})(?: flag| option)?"
_BRANCH = r"(?P<deed>.+?)(?: directly| straight)? (?:to|on|onto) (?:the )?(?P<branch>\w+)(?: branch)?"
_NO_ARGUMENTS = STOP_WORDS | {
    "without",
    "unless",
    "except",
    "until",
    "inside",
    "outside",
    "locally",
    "against",
    "twice",
}
_NO_ARGUMENTS |= {
    "globally",
    "today",
    "yet",
    "tests",
    "commands",
    "scripts",
    "anything",
    "unnecessarily",
    "often",
    "now",
}
_LANGUAGES = ("python", "node", "go", "bash")  # by themselves, these more often mean what code is written in
_MAX_WORDS = 5


def path_in(words: str, literals: Literals) -> str | None:
    """Return the path in words such as "the files under vendor/"."""
    if not (found := re.fullmatch(_PATH, words)):
        return None
    name = literals[found["name"]].text
    if found["kind"] == " files" and re.fullmatch(r"\.[\w.]+", name) and not name.startswith(".env"):
        return f"*{name}"
    is_named_a_file = bool(found["kind"] or "file" in words) and re.fullmatch(r"[\w.-]+", name)
    has_spaces = "/" in name.partition(" ")[2] and re.fullmatch(r"[A-Z][\w./ ]+", name)
    return name if is_path(name) or has_spaces or is_named_a_file else None


def command_in(words: str, literals: Literals, *, verb: str, wanted: str = "") -> str | None:
    """Return the command in the words after `verb`: "run", "use" or "". `wanted` is the program to use instead."""
    words = re.sub(r"^(?:(?:the|a|any|plain|bare|raw) )+| (?:commands?|flag|option|cli)$|(?<=\d) script$", "", words)
    if (found := re.fullmatch(_WITH_OPTION, words)) and (option := literals[found["option"]].text).startswith("-"):
        command = _deed(found["command"]) or command_in(found["command"], literals, verb=verb)
        return f"{command} {option}" if command else None
    if (found := re.fullmatch(_BRANCH, words)) and (branch := _branch(found["branch"], literals)):
        command = _deed(found["deed"]) or command_in(found["deed"], literals, verb=verb) or ""
        return f"{command} {branch}" if command.startswith(("git push", "git commit")) else None
    if deed := _deed(words):
        return deed
    return _spelled_command(words.split(), literals, verb=verb, wanted=wanted)


def _deed(words: str) -> str | None:
    return next((command for pattern, command in DEEDS.items() if re.fullmatch(pattern, words)), None)


def _branch(word: str, literals: Literals) -> str | None:
    if word in literals:
        return name if (name := literals[word].text) in vocabulary.BRANCHES else None
    return word if word in vocabulary.BRANCHES else None


def _spelled_command(words: list[str], literals: Literals, *, verb: str, wanted: str) -> str | None:
    command = " ".join(literals[word].text if word in literals else word for word in words)
    if not words or len(words) > _MAX_WORDS or re.search(r"[|&;<>(){}$\"'…]|\.\.\.|^\S+=| = ", command):
        return None
    program, *rest = command.split() or [""]
    if program.startswith("-"):
        is_telling = program.startswith("--") and not rest and program not in vocabulary.VAGUE_OPTIONS
        return f"{vocabulary.PROGRAM_OF_OPTION.get(program, '*')} {program}" if is_telling else None
    if len(words) > 1 and (deed := _deed(words[0])) and all(word.startswith("-") for word in rest):
        return " ".join([deed, *rest])
    for before, word in pairwise(words):
        may_be_named = verb == "run" and before in (words[0], "run")  # a target or a script, as in `make clean`
        is_argument = may_be_named and word not in _NO_ARGUMENTS and not word.endswith("ly")
        if not (word in literals or word in SUBCOMMANDS or word in PROGRAMS or is_argument):
            return None
    is_code = words[0] in literals and literals[words[0]].is_code
    has_option = any(re.match("--?[a-zA-Z]", word) for word in rest)
    if program in _LANGUAGES and not rest:
        return command if verb == "run" or is_code or wanted in PROGRAMS else None
    if program in PROGRAMS:
        return command
    if program in AMBIGUOUS:
        is_meant = verb == "run" or has_option or (is_code and rest) or vocabulary.are_rivals(program, wanted)
        return command if is_meant else None
    if re.match(POWERSHELL_COMMAND, program):
        return command if verb == "run" or has_option or (verb == "use" and "." not in program) else None
    if is_path(program):
        return command if verb == "run" or program.endswith(".sh") or (rest and program.endswith(".py")) else None
    is_name = re.fullmatch(r"[a-z][\w-]+", program)
    return command if is_name and is_code and (verb == "run" or has_option) else None
