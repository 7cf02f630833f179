"""What Windows' own programs hand on: a script to another shell, or the work of a Unix command."""

import re
from contextlib import suppress
from itertools import dropwhile

from graphify.support.decisions import Shell
from graphify.support.shell import Program
from graphify.support.windows_shells.variables import as_path

# PowerShell's options that take a value. Any start of a name will do.
_VALUED = ("executionpolicy", "ep", "workingdirectory", "wd", "windowstyle", "inputformat", "outputformat", "version")
_WSL_VALUED = ("-d", "--distribution", "-u", "--user", "--cd", "--shell-type")


def scripts_of(program: Program) -> list[tuple[Shell, str]]:
    """Return the script that `powershell`, `pwsh`, `cmd` or `wsl` is given, with the shell that reads it."""
    arguments = program.arguments
    if program.name == "cmd":
        # Git Bash needs `//c`, since it takes `/c` for a path.
        first, *words = [*dropwhile(lambda word: not re.match("(?i)//?[ck]", word), arguments)] or [""]
        if joined := first.lstrip("/")[1:]:  # as in `/c"dir"`
            words.insert(0, joined)
        quoted = [f'"{word}"' if " " in word and '"' not in word and len(words) > 1 else word for word in words]
        return [("cmd", " ".join(re.sub(r"^//(?=\w$)", "/", word) for word in quoted))]
    if program.name == "wsl":
        words = _after_options(arguments)
        return [("bash", " ".join(f"'{word}'" if " " in word and len(words) > 1 else word for word in words))]
    if program.name in ("powershell", "pwsh"):
        return [("powershell", _powershell_script(program))]
    return []


def counterpart_of(program: Program) -> list[str]:
    """Return the words of the Unix command that does what `net stop`, `sc stop` or `robocopy /MIR` does, or none."""
    arguments = program.arguments
    if program.name in ("net", "sc") and len(arguments) > 1 and arguments[0].lower() in ("stop", "delete"):
        return ["systemctl", "stop", arguments[1]]
    switches = {word.lower() for word in arguments[2:]}
    if program.name == "robocopy" and switches & {"/mir", "/purge"} and "/l" not in switches:
        return ["rsync", "--delete", f"{as_path(arguments[0])}/", as_path(arguments[1])]
    return []


def _after_options(arguments: list[str]) -> list[str]:
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in _WSL_VALUED else 1
    return arguments[at:]


def _powershell_script(program: Program) -> str:
    unread = iter(program.arguments)
    for word in unread:
        option = word.lstrip("-/").lower()
        if not re.fullmatch(r"-.*|/\w+", word):
            return " ".join([word, *unread])
        if not option:
            break
        if "command".startswith(option):
            script = " ".join(unread)
            return program.command.input() if script == "-" else script
        if "file".startswith(option):
            return "& " + " ".join("'" + part.replace("'", "''") + "'" for part in unread)
        if "encodedcommand".startswith(option) or option == "ec":
            return _decoded(next(unread, ""))
        if any(name.startswith(option) for name in _VALUED):
            next(unread, "")
    return program.command.input()


def _decoded(text: str) -> str:
    from binascii import a2b_base64

    with suppress(ValueError):
        return a2b_base64(text).decode("utf-16-le")
    return ""
