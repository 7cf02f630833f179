"""The commands that the user lets through in one project.

The list is kept with the user's settings. A project is known by its `.git` folder as the file system knows that, so
the list follows a move and holds in worktrees, while no clone, copy or file in a repository can bring one.
"""

import os
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.interfaces.claude.guardrails.paths import ALLOW_LIST_NAME, checkout_of, resolved, upwards, write_decision
from graphify.support import feedback
from graphify.support.decisions import SHELL_TOOLS, Shell
from graphify.support.repository_identity import RepositoryIdentity, names_a_checkout
from graphify.support.shell import Program, ShellCommand, TooComplexError, programs_in
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.user_folders import user_folder

_VERSION = 1
_ANY_MORE = "*"


class _Project(NamedTuple):
    path: str  # where it was when its list last changed
    keys: list[str]
    commands: list[str]


def allowed_commands(folder: Path) -> list[str]:
    """Return the commands that are allowed in the project that a folder lies in."""
    project = _find(str(folder), _load())
    return project.commands if project else []


def allow(root: Path, command: str) -> bool:
    """Add a command to a project's list. Return whether it is new there."""
    command = command.strip()
    if not any(_parsed(command, str(root), shell) for shell in SHELL_TOOLS.values()):
        advice = "leave out `cd`, `&&`, pipes and `$(...)`"
        raise GraphifyError(f"{shlex.quote(command[:200])}: is not one command; {advice}")
    return _change(root, command, is_wanted=True)


def disallow(root: Path, command: str) -> None:
    """Take a command off a project's list."""
    if not _change(root, command.strip(), is_wanted=False):
        raise GraphifyError(f"{root}: `{command}` is not allowed there; `graphify allow list` shows what is")


def is_allowed(program: Program) -> bool:
    """Whether the user allows the command that starts this program, in the project where it runs."""
    command = program.outermost
    try:
        entries = [_parsed(text, command.cwd, command.shell) for text in allowed_commands(Path(command.cwd))]
    except GraphifyError as error:  # then nothing is allowed
        feedback.warn(str(error))
        return False
    return any(_matches(command, entry) for entry in entries if entry)


def _matches(command: ShellCommand, entry: ShellCommand) -> bool:
    words, wanted = command.words, entry.words
    if wanted[-1] == _ANY_MORE:
        wanted = wanted[:-1]
        words = words[: len(wanted)]
    writes_elsewhere = any(write_decision(path, command.cwd) for path in set(command.written) - set(entry.written))
    return words == wanted and command.input() == entry.input() and not writes_elsewhere


def _parsed(text: str, cwd: str, shell: Shell) -> ShellCommand | None:
    """Return an entry as a shell reads it, or None if it is not one command there."""
    try:
        commands = list(dict.fromkeys(program.outermost for program in programs_in(text, cwd, shell=shell)))
    except TooComplexError:
        return None
    return commands[0] if len(commands) == 1 and commands[0].words not in ([], [_ANY_MORE]) else None


def _change(root: Path, command: str, *, is_wanted: bool) -> bool:
    from graphify.interfaces.claude.setup.plan import setup_lock

    with setup_lock():
        projects = _load()
        old = _find(str(root), projects)
        commands = old.commands if old else []
        if (command in commands) == is_wanted:
            return False
        commands = [*commands, command] if is_wanted else [other for other in commands if other != command]
        projects = [project for project in projects if project is not old]
        if commands:
            identity = RepositoryIdentity(Path(checkout_of(str(root)) or root))
            projects.append(_Project(str(identity.main), identity.quick_keys(), commands))
        _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_state_file(_file(), _VERSION, {"projects": [project._asdict() for project in projects]})
        return True


def _find(folder: str, projects: list[_Project]) -> _Project | None:
    if not projects or not os.path.isdir(folder):
        return None
    checkout = checkout_of(folder)
    for root in [checkout] if checkout else upwards(resolved(folder)):
        identity = RepositoryIdentity(Path(root))
        for project in projects:
            if identity.kinship(Path(project.path), project.keys) in ("same", "moved"):
                return project
            if not checkout and root == project.path and not names_a_checkout(project.keys):
                return project  # a plain folder, on a file system that knows it only by its path
    return None


def _file() -> Path:
    return user_folder("config") / ALLOW_LIST_NAME


def _load() -> list[_Project]:
    try:
        return read_state_file(_file(), _VERSION, _parse) or []
    except DamagedError as error:
        raise GraphifyError(f"{error}; mend it, or delete it and allow the commands again") from error


def _parse(stored: dict[str, Any]) -> list[_Project]:
    return [
        _Project(os.fspath(project["path"]), list(map(str, project["keys"])), list(map(str, project["commands"])))
        for project in stored["projects"]
    ]
