"""Judge a shell script by its programs: changed secrets, forced pushes, erased data and stopped services."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from graphify.interfaces.claude.guardrails.paths import absolute, removal_refusal, write_refusal
from graphify.support.shell import (
    ADMIN_CLIENTS,
    DATABASE_CLIENTS,
    DOCKERS,
    MONGO_CLIENTS,
    MYSQL_CLIENTS,
    Program,
    ShellCommand,
    TooComplexError,
    has,
    programs_in,
    split,
    subcommand,
    values,
)

_MAX_PROGRAMS = 5000
_MAX_READ = 1_000_000  # characters, since a prefix, a pipe or a variable has the same ones read again
_TOO_COMPLEX = (
    "the command is too long or too deeply nested to be checked. Split it up, and write long texts with the Write tool."
)
# Each with its options that take a value.
_CHANGE_ALL = {
    "rm": "",
    "unlink": "",
    "shred": "-n -s",
    "tee": "",
    "sponge": "",
    "touch": "-r -d -t",
    "truncate": "-s -r",
}
_TARGET = "-t --target-directory"
_CHANGE_LAST = {
    **dict.fromkeys(("cp", "mv", "ln"), f"{_TARGET} -S"),
    "install": f"{_TARGET} -m -o -g",
    "rsync": "-e -f --exclude --include --filter --exclude-from",
    "scp": "-i -P -o -F -J",
}
_OUTPUT_OPTIONS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output"}
_EDITORS = {"sed": "-e -f --expression --file", "gsed": "-e -f --expression --file", "perl": "-e -E -M -I"}
_GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
_DOCKER_OPTIONS = "-H -c -l --host --context --config --log-level"
_COMPOSE_OPTIONS = "-f -p --file --project-name --project-directory --profile --env-file --ansi --progress --parallel"
# Compiled only when a database client is met.
_OPTION = r"\A(?:--[\w-]+=|-[A-Za-z])"
_MENTION = r"""(?s)'[^']*+'|"[^"]*+"|--[^\n]*+|/\*(?!!).*?(?:\*/|\Z)"""  # strings and comments
_STOPPING = {
    "launchctl": ("unload", "stop", "bootout", "remove", "disable", "kill"),
    "systemctl": ("stop", "disable", "mask", "kill"),
    "brew": ("stop", "kill", "unload", "terminate"),
    "service": ("stop",),
}
_SERVICE_OPTIONS = {"systemctl": "-H -M -s -t -p --host --machine --signal --type"}


def script_refusal(script: str, cwd: str, services: Sequence[str]) -> str | None:
    """Return why a script is denied, or None if it may run."""
    read = 0
    try:
        for number, program in enumerate(programs_in(script, cwd)):
            read += sum(map(len, program.arguments)) + len(program.arguments) + len(program.command.given)
            if number == _MAX_PROGRAMS or read > _MAX_READ:
                return _TOO_COMPLEX
            if reason := _program_refusal(program, services):
                return reason
    except TooComplexError:
        return _TOO_COMPLEX
    return None


def _program_refusal(program: Program, services: Sequence[str]) -> str | None:
    name, arguments = program.name, program.arguments
    if reason := _file_refusal(program):
        return reason
    if name == "git" and _forces_push(arguments):
        return (
            "a forced push can overwrite commits on the remote. Push without force, after merging the remote's changes"
            " or to a new branch. If history must be rewritten, give the user the command to run."
        )
    if name in DOCKERS and _removes_volumes(["compose", *arguments] if name.endswith("-compose") else arguments):
        return (
            "this removes Docker volumes, and the data in them cannot be brought back. Stop or remove the containers"
            " without -v or --volumes. If a volume must go, give the user the command to run."
        )
    if name in DATABASE_CLIENTS and _drops(name, arguments, program.command):
        return (
            "this drops a database, which cannot be undone. Use a migration, or a new database of another name."
            " If it must go, give the user the command to run."
        )
    return _stop_refusal(name, arguments, services)


def _forces_push(arguments: list[str]) -> bool:
    action, rest = subcommand(arguments, _GIT_OPTIONS)
    options, operands = split(rest, "-o --push-option --repo --receive-pack --exec")
    forced = has(options, "-f --force --force-with-lease --mirror") or any(word.startswith("+") for word in operands)
    return action == "push" and forced


def _file_refusal(program: Program) -> str | None:
    name = program.name
    arguments = program.arguments
    cwd = program.cwd
    if name in _CHANGE_ALL or name in _CHANGE_LAST:
        arguments = [expanded for word in arguments for expanded in _without_braces(word)]
    reasons = [write_refusal(path, program.command.cwd) for path in program.command.written]
    if name == "rm" and has(split(arguments)[0], "-r -R --recursive"):
        reasons += [removal_refusal(path, cwd) for path in split(arguments)[1] if path]
    reasons += [write_refusal(path, cwd) for path in _changed(name, arguments, cwd) if path]
    return next(filter(None, reasons), None)


def _changed(name: str, arguments: list[str], cwd: str) -> Iterator[str]:
    if name in _CHANGE_ALL:
        yield from split(arguments, _CHANGE_ALL[name])[1]
    elif name in _CHANGE_LAST:
        yield from _copied_to(name, arguments, cwd)
    elif name in _EDITORS:
        # `-i` may have a backup's ending joined to it, or on a Mac an empty word after it.
        words = [word.partition(".")[0] if word.startswith("-") else word for word in arguments if word]
        options, operands = split(words, _EDITORS[name])
        if has(options, "-i --in-place"):
            yield from operands if has(options, "-e -E" if name == "perl" else _EDITORS[name]) else operands[1:]
    elif name in _OUTPUT_OPTIONS:
        yield from values(split(arguments, _OUTPUT_OPTIONS[name])[0], _OUTPUT_OPTIONS[name])
    elif name == "dd":
        yield from (word[3:] for word in arguments if word.startswith("of="))
    elif name == "openssl":
        yield from (path for option, path in pairwise(arguments) if option in ("-out", "-keyout"))
    elif name == "ssh-keygen":
        options = split(arguments, "-f -t -b -C -N -P -m -E")[0]
        if not has(options, "-y -l -L -e -F -B -Y"):  # these only read
            yield options.get("-f", "~/.ssh")
    elif name == "git":
        yield from _changed_by_git(arguments)


def _copied_to(name: str, arguments: list[str], cwd: str) -> Iterator[str]:
    options, sources = split(arguments, _CHANGE_LAST[name])
    folders = values(options, _TARGET) if _TARGET in _CHANGE_LAST[name] else []
    if folders:
        target = folders[0]
    elif len(sources) > 1:
        target = sources.pop()
    else:  # as in `ln -s FILE`, which links it from here
        target = ""
    yield target
    if folders or len(sources) > 1 or target.endswith(("/", ".")) or os.path.isdir(absolute(target, cwd)):
        yield from (os.path.join(target, os.path.basename(source)) for source in sources)
    if name == "mv":
        yield from sources


def _without_braces(word: str) -> list[str]:
    """Expand `.env{,.bak}` to two words. Only one pair of braces is expanded, which is all that is usual."""
    before, _, rest = word.partition("{")
    choices, closed, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")[:50]] if closed and "," in choices else [word]


def _changed_by_git(arguments: list[str]) -> list[str]:
    action, rest = subcommand(arguments, _GIT_OPTIONS)
    options, operands = split(rest, "-s --source")
    if action == "checkout" and "--" in rest:  # without it, the word may be a branch
        return rest[rest.index("--") + 1 :]
    only_in_index = has(options, "--cached -S --staged") and not has(options, "-W --worktree")
    return operands if action in ("rm", "mv", "restore") and not only_in_index else []


def _removes_volumes(arguments: list[str]) -> bool:
    group, rest = subcommand(arguments, _DOCKER_OPTIONS)
    action = group
    if group in ("volume", "compose", "system", "container"):
        action, rest = subcommand(rest, f"{_DOCKER_OPTIONS} {_COMPOSE_OPTIONS}")
    options = split(rest, "-t")[0]
    if "--help" in options:
        return False
    if group == "volume":
        return action in ("rm", "remove", "prune")
    with_volumes = any(options.get(name, "false") != "false" for name in ("-v", "--volumes", "--volume"))
    return with_volumes and action in ("down", "rm", "remove", "prune")


def _drops(name: str, arguments: list[str], command: ShellCommand) -> bool:
    if name == "dropdb":
        return "--help" not in arguments and "--version" not in arguments
    if name in ADMIN_CLIENTS:
        return "drop" in arguments
    what = "(?:database|schema)" if name in MYSQL_CLIENTS else "database"
    statement = r"\.dropDatabase\s*\(" if name in MONGO_CLIENTS else rf"(?i)\bdrop\s+{what}\b"
    texts = [command.input(), *(re.sub(_OPTION, "", word) for word in arguments)]
    return any(re.search(statement, re.sub(_MENTION, " ", text)) for text in texts)


def _stop_refusal(name: str, arguments: list[str], services: Sequence[str]) -> str | None:
    if name not in _STOPPING or not services:
        return None
    from fnmatch import fnmatchcase

    options, words = split(arguments, _SERVICE_OPTIONS.get(name, ""))
    if name == "brew":
        if words[:1] != ["services"]:
            return None
        words = [*words[1:], "*"] if "--all" in options else words[1:]
    elif name == "service":  # the action comes last
        words = words[1::-1]
    if not words or words[0] not in _STOPPING[name]:
        return None
    for service in services:
        listed = _bare(service)
        for named in map(_bare, words[1:]):
            if fnmatchcase(named, listed) or fnmatchcase(listed, named) or named.partition("@")[0] == listed:
                return (
                    f"{service} is one of the user's protected services, and must keep running. It may be restarted."
                    " If it must stop, give the user the command to run."
                )
    return None


def _bare(name: str) -> str:
    """Return the service's name in a unit, a launchd target such as `gui/501/label`, or a plist's path."""
    name = name.rpartition("/")[2].lower().removeprefix("homebrew.mxcl.")
    stem, _, ending = name.rpartition(".")
    return stem if ending in ("plist", "service", "socket", "timer") else name
