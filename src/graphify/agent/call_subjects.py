"""What a tool call is about: the words that a rule may share with it, and the files that it opens or changes."""

import os
import re

from graphify.agent.session import text_of
from graphify.memory.reminders import CallSubject
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.words import STOP_WORDS, words

_STRONG = 1.0
_WEAK = 0.5
_FAINT = 0.34
_MAX_TEXT = 4000  # characters of a command or of new text
_MAX_WORDS = 60
_MAX_FILES = 5
_OPENERS = ("cat", "sed", "head", "tail", "less", "more", "bat", "nl", "awk", "grep", "rg", "jq", "tee", "perl")
_MAY_OPEN = rf"\b(?:{'|'.join(_OPENERS)}) [^|;&]*[^\W\d]{{2}}|>\s*[\w.]"
_GENERIC_WORDS = """always never use using new get set add run file files src lib app main index code line true false
none null self def return import const let var function class else try str int string value name data type make sure
cd ls cat echo head tail grep rg find sed awk wc sort pwd sudo env status diff show list help tmp home user usr bin
dev mcp http https www com org project page layout util utils helper helpers common time store"""
_GENERIC = STOP_WORDS | frozenset(_GENERIC_WORDS.split())
# So much is done with these that their name alone says little.
_BROAD = {"git", "gh", "python", "python3", "node", "bash", "sh", "go"}
# What these are given is only looked at, or is no subcommand.
_READ_ONLY = {"cd", "ls", "cat", "echo", "head", "tail", "grep", "rg", "find", "sed", "awk", "wc", "sort", "which"}
_GIT_READ_ONLY = {"log", "status", "diff", "show", "blame"}
_RUNNERS = {"sudo", "env", "time", "timeout", "nice", "nohup", "xargs", "npx", "run", "exec"}
_EVERYDAY_CALLS = {"open", "close", "map", "filter", "join", "split", "push", "pop", "len", "range", "read", "write"}
_LANGUAGES = {
    "py": "python", "js": "javascript", "jsx": "javascript react", "ts": "typescript", "tsx": "typescript react",
    "rs": "rust", "go": "golang", "rb": "ruby", "kt": "kotlin", "sh": "shell bash", "md": "markdown", "yml": "yaml",
    "tf": "terraform", "scss": "css",
}  # fmt: skip
_SYNONYMS = {
    "pytest": "test", "jest": "test", "vitest": "test", "rspec": "test", "spec": "test", "ruff": "lint linter",
    "eslint": "lint linter", "kubectl": "kubernetes", "psql": "postgres", "pip3": "pip", "dockerfile": "docker",
}  # fmt: skip


def subject_of(tool: str, arguments: dict[str, object], folder: str) -> CallSubject:
    """Return what a call is about. A rule fits when the weights of the words that they share add up to 1."""
    texts = {key: text_of(value)[:_MAX_TEXT] for key, value in arguments.items()}
    if command := texts.pop("command", "").replace(folder, ""):
        if tool == "PowerShell":
            command = _as_bash(command)
        return _of_command(command, texts.get("description", ""))
    if file := texts.get("file_path") or texts.get("notebook_path"):
        new = texts.get("new_string") or texts.get("content") or texts.get("new_source") or ""
        return _of_file(file.removeprefix(folder), new, only_read=tool == "Read")
    parts = [(tool if tool.startswith("mcp__") else "", _WEAK), (" ".join(texts.values()), _WEAK)]
    return CallSubject(_weights(parts), acts=set(), steps=[])


def files_of(tool: str, arguments: dict[str, object], cwd: str) -> list[str]:
    """Return the absolute paths of the files that a call opens or changes, with a file tool or from the shell."""
    command = text_of(arguments.get("command"))
    if file := text_of(arguments.get("file_path")) or text_of(arguments.get("notebook_path")):
        files = [os.path.join(cwd, file)]
    elif tool == "PowerShell" or (tool in SHELL_TOOLS and re.search(_MAY_OPEN, command)):
        files = _files_in_command(command, cwd, tool)
    else:
        return []
    return list(dict.fromkeys(os.path.normpath(file) for file in files if "\0" not in file))[:_MAX_FILES]


def _as_bash(line: str) -> str:
    """Spell a PowerShell line in Bash's words, with each cmdlet's own name too unless it only looks."""
    from graphify.support.windows_shells.powershell import as_bash, commands_if_readable

    steps = [step for step in commands_if_readable(line) if step.words[0] not in ("true", "export", "test", "pwd")]
    cmdlets = [step.cmdlet[0] for step in steps if step.cmdlet and step.words[0] not in _READ_ONLY]
    return "; ".join([*map(as_bash, steps), *cmdlets])


def _files_in_command(command: str, cwd: str, tool: str) -> list[str]:
    from graphify.support.shell import TooComplexError, programs_in  # slow to import

    files: list[str] = []
    try:
        for program in programs_in(command, cwd, shell=SHELL_TOOLS[tool]):
            given = [os.path.join(program.cwd, word) for word in program.arguments if program.name in _OPENERS]
            files += filter(os.path.isfile, given[:_MAX_WORDS])
            files += [
                os.path.join(program.cwd, name) for name in program.command.written if not name.startswith("/dev/")
            ]
    except TooComplexError:
        return []
    return files


def _of_command(command: str, description: str) -> CallSubject:
    # Several words in quotes are a message or a pattern, and say less about the call.
    bare = re.sub(r"""(["'])(.*?)\1""", lambda quote: "" if " " in quote[2] else quote[2], command.partition("<<")[0])
    steps = [step for step in re.split(r"[;&|\n()]+", bare) if _programs(step.split())]
    if not steps:  # it only looks
        return CallSubject({}, acts=set(), steps=[])
    programs = " ".join(name for step in steps for name in _programs(step.split()))
    weights = _weights([(programs, _STRONG), (" ".join(steps), _WEAK), (f"{command} {description}", _FAINT)])
    weights |= {word: min(weights[word], _WEAK) for word in _BROAD.intersection(weights)}
    return CallSubject(weights, acts=set(words(programs)) - _GENERIC - _BROAD, steps=steps)


def _of_file(file: str, new: str, only_read: bool) -> CallSubject:
    stem, suffix = os.path.splitext(file)
    if only_read:
        return CallSubject(_weights([(stem, _STRONG)]), acts=set(), steps=[])
    names = re.findall(r"\b[a-z]+[A-Z]\w+|\b[a-z]+(?=\()|(?<=import )\w+", new)  # what it calls and imports
    called = " ".join(name for name in names if name not in _EVERYDAY_CALLS)
    parts = [(stem, _STRONG), (_LANGUAGES.get(suffix[1:], suffix), _STRONG), (called, _STRONG), (new, _FAINT)]
    return CallSubject(_weights(parts), acts=set(_keywords(called)), steps=[file, *new.split("\n")])


def _weights(parts: list[tuple[str, float]]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for text, weight in parts:
        for word in _keywords(text):
            max_weight = _STRONG if word.isascii() else _FAINT  # one Chinese character says little
            weights[word] = max(weights.get(word, 0), min(weight, max_weight))
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MAX_WORDS])


def _keywords(text: str) -> list[str]:
    found = []
    for word in words(text):
        if word not in _GENERIC and not word.isdecimal() and (len(word) > 1 or not word.isascii()):
            found += [word, *_SYNONYMS.get(word, "").split()]
    return found


def _programs(command: list[str]) -> list[str]:
    """Return the program and its subcommand, as in `git -C web commit`, and after each runner the next two."""
    given = [word for before, word in zip(["", *command], command, strict=False) if before != "-C"]
    typed = [word for word in given if "=" not in word and word[0] != "-" and not word[0].isdecimal()]
    plain = list(map(os.path.basename, typed))
    starts = [0, *(position + 1 for position, word in enumerate(plain[:4]) if word in _RUNNERS)]
    found = []
    for start in (start for start in starts if start < len(plain)):
        pair = plain[start : start + 2]
        if pair[0] in _READ_ONLY or (pair[0] == "git" and pair[-1] in _GIT_READ_ONLY):
            continue
        # A file or an address is no subcommand, but a script is the program.
        is_operand = any(mark in "".join(typed[start + 1 : start + 2]) for mark in "./")
        found += pair[:1] if is_operand and pair[0] not in _BROAD | _RUNNERS else pair
    return found
