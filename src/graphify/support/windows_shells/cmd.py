"""Find the commands in a line for `cmd /c`. Those that touch files get the words of their Unix counterparts."""

import os
import re

from graphify.support.shell import MAX_VALUE, UNKNOWN, ShellCommand
from graphify.support.windows_shells.variables import as_path, known_environment

_TOKEN = re.compile(r'\d?>&\d|\d?>>?|<|&&?|\|\|?|[()\n]|(?:"[^"\n]*"?|\^.|[^\s&|<>()"])+')
_VARIABLE = re.compile(r"%(\w+)%")
_SWITCHES = re.compile(r"(?:/-?[a-zA-Z](?::\S*)?)+")
_PREFIXES = ("call", "if", "not", "exist", "else", "do", "start", "", "/b", "/wait", "/min")  # "" is a window's title
_UNIX_NAMES = {
    **dict.fromkeys(("rd", "rmdir", "del", "erase"), "rm"),
    **dict.fromkeys(("copy", "xcopy"), "cp"),
    **dict.fromkeys(("move", "ren", "rename"), "mv"),
    **dict.fromkeys(("cd", "chdir", "pushd"), "cd"),
    **dict.fromkeys(("md", "mkdir"), "mkdir"),
    "type": "cat",
    "dir": "ls",
}


def commands_in_cmd(line: str, cwd: str) -> list[ShellCommand]:
    """Return the commands of a line, in their order."""
    values = known_environment() | {"cd": cwd}
    commands = []
    command = ShellCommand(cwd)
    previous = ""
    for token in [*_TOKEN.findall(line), "\n"]:
        if token[0] in "&|()\n":
            command.words = _as_on_unix(command.words)
            if command.words or command.written:
                commands.append(command)
            if command.words[:1] == ["cd"] and command.words[1:]:
                values["cd"] = os.path.normpath(os.path.join(command.cwd, command.words[1]))[-MAX_VALUE:]
            command = ShellCommand(values["cd"], command if token == "|" else None)
            command.joined_by = token if token == "||" else ""
        elif not token.lstrip("0123456789").startswith((">", "<")):
            word = _VARIABLE.sub(lambda name: values.get(name[1].lower(), UNKNOWN), _unquoted(token))
            if not previous.endswith((">", "<")):
                command.words.append(word)
            elif previous != "<" and word.lower() != "nul":
                command.written.append(as_path(word))
        previous = token
    return commands


def _unquoted(token: str) -> str:
    return re.sub(r'"([^"]*)"?|\^(.)', r"\1\2", token)


def _as_on_unix(words: list[str]) -> list[str]:
    words = words[_prefix_length(words) :]
    if not words:
        return []
    typed, slash, switches = words[0].lstrip("@").lower().partition("/")
    if typed not in _UNIX_NAMES:
        return [as_path(words[0].lstrip("@")), *words[1:]]
    arguments = [slash + switches, *words[1:]] if slash else words[1:]
    is_recursive = any("/s" in word.lower() for word in arguments if _SWITCHES.fullmatch(word))
    paths = [as_path(word) for word in arguments if not _SWITCHES.fullmatch(word)]
    if typed in ("ren", "rename") and len(paths) == 2:
        paths[1] = os.path.join(os.path.dirname(paths[0]), paths[1])
    name = _UNIX_NAMES[typed]
    return [name, *["-r"] * (is_recursive and name == "rm"), *paths]


def _prefix_length(words: list[str]) -> int:
    """How many words only lead to a command, as `call` and `if exist FILE` do."""
    at = 0
    while at < len(words) and (word := words[at].lower()) in _PREFIXES:
        at += 2 if word == "exist" else 1
    return at
