"""Find the programs that a script starts, behind `sudo`, `sh -c` and the like."""

import os
from collections.abc import Iterator
from itertools import takewhile

from graphify.claude.guardrails.shell import (
    MAX_DEPTH,
    UNKNOWN,
    ShellCommand,
    TooComplexError,
    commands_in,
    is_assignment,
)

MYSQL_CLIENTS = ("mysql", "mariadb", "mycli", "mysqlsh")  # where a schema is a database
MONGO_CLIENTS = ("mongo", "mongosh")
ADMIN_CLIENTS = ("mysqladmin", "mariadb-admin")
_OTHERS = ("psql", "pgcli", "sqlcmd", "sqlite3", "duckdb", "usql", "cockroach", "clickhouse", "clickhouse-client")
DATABASE_CLIENTS = frozenset(
    {*MYSQL_CLIENTS, *MONGO_CLIENTS, *ADMIN_CLIENTS, *_OTHERS, "cypher-shell", "snowsql", "influx", "dropdb"}
)
DOCKERS = ("docker", "podman", "nerdctl", "docker-compose", "podman-compose")
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})
_RUNNER_OPTIONS = """-c -n -p -C --call --with --from --env-file --package --python --project --directory --group
--extra --name --filter"""
# Programs that run the rest of their line, each with its options that take a value.
_PREFIXES = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C -S --unset --chdir --split-string",
    "exec": "-a",
    "time": "-f -o",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -E -s -a",
    "npx": _RUNNER_OPTIONS,
    "uvx": _RUNNER_OPTIONS,
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "caffeinate"), ""),
}
_RUNNERS = frozenset({"uv", "poetry", "pipenv", "pdm", "conda", "bundle", "pnpm"})
_SSH_OPTIONS = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w"
_ELSEWHERE = f"/{UNKNOWN}"  # the current folder on another machine, or in a container


class Program:
    """A program that a script starts, with its arguments and its folder."""

    def __init__(self, words: list[str], cwd: str, command: ShellCommand) -> None:
        self.name = _name(words[0]) if words else ""
        self.arguments, self.cwd, self.command = words[1:], cwd, command


def programs_in(script: str, cwd: str, depth: int = 0) -> Iterator[Program]:
    """Yield each program that a script starts, prefixes such as `sudo` too. A lone redirect has no name."""
    for command in commands_in(script, cwd, depth):
        yield from _started(command.words, command.cwd, command, depth)


def _started(words: list[str], cwd: str, command: ShellCommand, depth: int) -> Iterator[Program]:
    if depth > MAX_DEPTH:
        raise TooComplexError
    first = next((at for at, word in enumerate(words) if not is_assignment(word)), len(words))
    yield (program := Program(words[first:], cwd, command))
    for script in _scripts(program):
        yield from programs_in(script, _ELSEWHERE if program.name == "ssh" else cwd, depth + 1)
    for inner, folder in _inner_commands(program):
        yield from _started(inner, folder, command, depth + 1)


def _scripts(program: Program) -> list[str]:
    """Return the scripts that a program hands to a shell."""
    name, arguments = program.name, program.arguments
    if name in _SHELLS:
        options, operands = split(arguments, "-o -O --rcfile", mixed=False)
        if "-c" in options:
            return operands[:1]
        return [program.command.input()] if "-s" in options or operands in ([], ["-"]) else []
    if name in ("su", "runuser"):
        return values(split(arguments, "-c --command")[0], "-c --command")
    if name == "env":
        return values(split(arguments, _PREFIXES[name], mixed=False)[0], "-S --split-string")
    if name == "npx":
        return values(split(arguments, _PREFIXES[name], mixed=False)[0], "-c --call")
    if name == "ssh":
        return [" ".join(split(arguments, _SSH_OPTIONS, mixed=False)[1][1:]) or program.command.input()]
    return [" ".join(arguments)] if name == "eval" else []


def _inner_commands(program: Program) -> Iterator[tuple[list[str], str]]:
    """Yield the words of each command that a program runs without a shell, and in which folder."""
    name, arguments, cwd = program.name, program.arguments, program.cwd
    if name in _PREFIXES:
        options, words = split(arguments, _PREFIXES[name], mixed=False)
        if name == "xargs":
            words += program.command.input().split()
        if not (name == "command" and has(options, "-v -V")):
            folders = values(options, "-C --chdir" if name == "env" else "-D --chdir")
            yield words[1:] if name == "timeout" else words, os.path.join(cwd, *folders)
    elif name in _RUNNERS:
        action, rest = subcommand(arguments, _RUNNER_OPTIONS)
        if action in ("run", "exec"):
            yield split(rest, _RUNNER_OPTIONS, mixed=False)[1], cwd
    elif name == "find":
        unread = iter(arguments)
        for word in unread:
            if word in ("-exec", "-execdir"):
                inner = list(takewhile(lambda part: part not in (";", "+"), unread))
                yield inner, _ELSEWHERE if word == "-execdir" else cwd
    elif name in (*DOCKERS, "kubectl") and ("exec" in arguments or "run" in arguments):
        # Their options are too many to know where the inner command starts, so only the telling ones are looked for.
        for at, word in enumerate(arguments):
            if _name(word) in _SHELLS or _name(word) in DATABASE_CLIENTS:
                yield arguments[at:], _ELSEWHERE


def _name(word: str) -> str:
    return word.rpartition("/")[2].lower().removesuffix(".exe")


def split(arguments: list[str], valued: str = "", mixed: bool = True) -> tuple[dict[str, str], list[str]]:
    """Return the options and the operands; `-rf` gives `-r` and `-f`. `valued` lists those that take a value.

    Without `mixed`, the options end at the first operand, as they do before a subcommand.
    """
    options: dict[str, str] = {}
    operands: list[str] = []
    takes_value, words = valued.split(), iter(arguments)
    for word in words:
        if word == "--":
            break
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            options[name] = next(words, "") if name in takes_value and not equals else value
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes_value:
                    options[f"-{letter}"] = word[end:] or next(words, "")
                    break
                options[f"-{letter}"] = ""
        else:
            operands.append(word)
            if not mixed:
                break
    return options, [*operands, *words]


def subcommand(arguments: list[str], valued: str = "") -> tuple[str, list[str]]:
    """Return the first operand, and the words after it."""
    name, *rest = split(arguments, valued, mixed=False)[1] or [""]
    return name, rest


def has(options: dict[str, str], names: str) -> bool:
    """Return whether any of the space-separated options is given."""
    return not options.keys().isdisjoint(names.split())


def values(options: dict[str, str], names: str) -> list[str]:
    """Return the values of those of the space-separated options that are given."""
    return [options[name] for name in names.split() if name in options]
