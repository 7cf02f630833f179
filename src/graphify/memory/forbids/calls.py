"""Compare a tool call with what the rules forbid. Nothing is run."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphify.memory.forbids.paths import Change, ProjectFiles
from graphify.memory.forbids.stored import Prohibition
from graphify.support.decisions import SHELL_TOOLS, Shell

# A script without a redirect or one of these changes no file that its words name.
_MAY_CHANGE = {"rm", "rmdir", "mv", "cp", "ln", "tee", "sed", "gsed", "perl", "dd", "find", "touch", "truncate"}
_MAY_CHANGE |= {"patch", "install", "rsync", "unlink", "shred", "trash", "sponge", "add", "stage", "commit"}
_WINDOWS_SHELLS = ("powershell", "pwsh", "cmd")
_ELSEWHERE = "/$("  # how the folder starts on another machine, or in a container


class Breach(NamedTuple):
    """A call breaks an entry."""

    prohibition: Prohibition
    file: str = ""  # for an entry with a path


def breaches(
    tool: str, arguments: Mapping[str, object], prohibitions: list[Prohibition], *, cwd: str, files: ProjectFiles
) -> list[Breach]:
    """Return the entries that a call in the folder `cwd` would break."""
    given = arguments.get("command" if tool in SHELL_TOOLS else "file_path") or arguments.get("notebook_path")
    if not isinstance(given, str) or "\0" in cwd:
        return []
    given = given.replace("\0", "")
    if tool in SHELL_TOOLS:
        return list(dict.fromkeys(_by_script(given, SHELL_TOOLS[tool], prohibitions, cwd, files)))
    return list(_by_changes([Change("write", os.path.join(cwd, os.path.expanduser(given)))], prohibitions, files))


def _by_script(
    script: str, shell: Shell, prohibitions: list[Prohibition], cwd: str, files: ProjectFiles
) -> Iterator[Breach]:
    commands = [one for one in prohibitions if one.entry.action == "run"]
    paths = [one for one in prohibitions if one.entry.action != "run"]
    may_change = bool(paths)
    words = set(re.findall(r"\w+", script.lower()))
    if shell == "bash" and words.isdisjoint(_WINDOWS_SHELLS):  # those have other words for the same commands
        commands = [one for one in commands if _may_name(script, one.entry.target)]
        may_change &= _has_redirect(script) or not _MAY_CHANGE.isdisjoint(words)
    if not commands and not may_change:
        return
    # Most calls end above, and need not load the parser.
    from graphify.memory.forbids.changes import changes_by
    from graphify.memory.forbids.commands import is_forbidden
    from graphify.support.shell import TooComplexError, programs_in

    try:
        started = programs_in(script, cwd, shell=shell)
        programs = [program for program in started if not program.cwd.replace(os.sep, "/").startswith(_ELSEWHERE)]
    except TooComplexError:
        return
    for one in commands:
        found = (run for at, run in enumerate(programs) if is_forbidden(run, one.entry, earlier=programs[:at]))
        if any(one.is_global or not files.is_in_another_repository(program.cwd) for program in found):
            yield Breach(one)
    if may_change:
        yield from _by_changes(list(dict.fromkeys(changes_by(programs))), paths, files)


def _has_redirect(script: str) -> bool:
    return ">" in script.replace(">&1", "").replace(">/dev/null", "")


def _may_name(script: str, command: str) -> bool:
    """Tell cheaply whether a script could hold a command."""
    words = command.split()
    name = (
        words[-1].partition("=")[0].strip("*") if words[0] == "*" else os.path.basename(words[0]).rstrip("0123456789.")
    )
    return name.lower() in script.lower()


def _by_changes(changes: list[Change], prohibitions: list[Prohibition], files: ProjectFiles) -> Iterator[Breach]:
    for one in prohibitions:
        for change in changes:
            if files.is_forbidden(change, one.entry):
                yield Breach(one, os.path.realpath(change.path))
