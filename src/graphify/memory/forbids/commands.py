"""Tell whether a program that a script starts is the command that an entry forbids."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from graphify.memory.forbids.entries import Entry
from graphify.support.repository_identity import read_or_empty
from graphify.support.shell import Program, TooComplexError, has, programs_in, split, subcommand, values
from graphify.support.windows_shells.names import POWERSHELL_COMMAND

ANY_PROGRAM = "*"
_INTERPRETERS = ("python", "python3", "py", "node", "ruby", "bash", "sh", "zsh", "source", ".")
_RUNNERS = {"uv", "poetry", "pipenv", "pdm", "conda", "bundle", "pnpm", "npx", "uvx"}
# What these are given is text, or another command, which is looked at by itself.
_TAKE_TEXT = {"echo", "printf", "grep", "egrep", "rg", "ag", "sed", "awk", "cat", "man", "which", "type", "test", "["}
_TAKE_TEXT |= {"find", "sudo", "env", "xargs", "command", "time", "timeout", "nohup", "eval", "ssh", "uv", "poetry"}
# And what these are given is a name, such as a file's or a branch's.
_TAKE_NAMES = {"git", "gh", "cd", "ls", "tree", "mkdir", "rm", "mv", "cp", "touch", "head", "tail", "wc", "pytest"}
# Options whose value is neither an option nor a subcommand.
_VALUED = {
    "git": "-C --git-dir --work-tree -m --message -F --grep -S -G --author",
    "gh": "-R --repo -t --title -b --body",
    "npm": "--prefix -w --workspace",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "make": "-C -f",
    "kubectl": "-n --namespace --context --kubeconfig",
    "helm": "-n --namespace --kube-context",
    "docker": "-H --context",
    "aws": "--profile --region",
}
_GIT_OPTIONS = "-c -C --git-dir --work-tree"
_NEW_BRANCH = "-b -B -c -C --create --orphan"
_COMPOSE_OPTIONS = "-f --file -p --project-name --profile --env-file"
_SAME_OPTIONS = {
    "docker compose": {"-v": "--volumes"},
    "git push": {"-f": "--force", "-d": "--delete", "-n": "--dry-run"},
    "git commit": {"-n": "--no-verify", "-a": "--all"},
    "git add": {"-A": "--all", "-f": "--force", "-n": "--dry-run"},
    "git clean": {"-f": "--force", "-n": "--dry-run"},
    "git rebase": {"-i": "--interactive"},
    "npm install": {"-g": "--global"},
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    "sed": {"-i": "--in-place"},
}
_SAME_SUBCOMMANDS = {"npm i": "install", "npm add": "install", "pnpm i": "install"}
_HARMLESS = {"--help", "--version", "--dry-run", "--abort"}
_ONLY_LOOK = (["stash", "list"], ["stash", "show"], ["help"])


class _Command(NamedTuple):
    name: str
    operands: list[str]
    options: dict[str, str]
    is_module: bool  # started by `python -m`


def is_forbidden(program: Program, entry: Entry, *, earlier: Sequence[Program] = ()) -> bool:
    """Tell whether a program is the entry's command: the same subcommands, and at least its options.

    The `earlier` programs of its script may have switched to another branch.
    """
    if not (first := next(iter(programs_of(entry.target)), None)):
        return False
    if first.command.cmdlet:  # the rule is about that cmdlet, and not about all that does the same
        if not program.command.cmdlet:
            return False
        first, program = (Program(one.command.cmdlet, one.cwd, one.command) for one in (first, program))
    ruled_out, run = _read(first), _read(program)
    if _HARMLESS & (run.options.keys() - ruled_out.options.keys()):
        return False
    if run.operands[:2] in _ONLY_LOOK and run.operands[:2] != ruled_out.operands[:2]:
        return False
    if entry.is_direct and _has_runner(program, run) and not ruled_out.is_module:
        return False
    if ruled_out.name == "git" == run.name and ruled_out.operands[:1] == ["push"] == run.operands[:1]:
        run = _with_pushed_branches(run, _branch_at(program, earlier))
    if ruled_out.name == "git" == run.name and ruled_out.operands[:1] == ["commit"] == run.operands[:1]:
        run = run._replace(operands=[*run.operands, _branch_at(program, earlier)])
    given = run.options
    has_options = all(name in given and value in ("", given[name]) for name, value in ruled_out.options.items())
    if ruled_out.name == ANY_PROGRAM:
        is_named = run.name in _TAKE_TEXT or (run.name in _TAKE_NAMES and ruled_out.operands)
        return has_options and not is_named and _follow(ruled_out.operands, run.operands)
    if ruled_out.name == "python3" or (ruled_out.name == "python" and entry.is_direct):
        is_same_program = _family(program.name) in (ruled_out.name, "python3")
        run = run if ruled_out.is_module or not is_same_program else run._replace(name=ruled_out.name)
    is_same_program = ruled_out.name in (run.name, program.name) and (run.is_module or not ruled_out.is_module)
    return is_same_program and has_options and _has_operands(run, ruled_out.operands)


def programs_of(command: str) -> list[Program]:
    """Return the programs in a command that a rule spells out; none if it is too complex to read."""
    try:
        return list(programs_in(command, "/", shell="powershell" if re.match(POWERSHELL_COMMAND, command) else "bash"))
    except TooComplexError:
        return []


def _read(program: Program) -> _Command:
    """Return a program's command in one spelling, so that `python3 -m pip` and `pip3` are `pip`."""
    name, arguments, is_module = _family(program.name), program.arguments, False
    if program.command.shell == "powershell":
        arguments = [word.replace("\\", "/") for word in arguments]
    if name in _INTERPRETERS:
        options, rest = split(arguments, "-m -c -W -X", mixed=False)
        if name.startswith("py") and options.get("-m"):
            after = next(at for at, word in enumerate(arguments) if word.endswith(options["-m"])) + 1
            name, arguments, is_module = options["-m"], arguments[after:], True
        elif rest and "-c" not in options and "-n" not in options and "." in os.path.basename(rest[0]):
            name, arguments = os.path.basename(rest[0]).lower(), rest[1:]
    if name == "git":
        arguments = split(arguments, _GIT_OPTIONS, mixed=False)[1] or arguments
    if name == "docker" and arguments[:1] == ["compose"]:
        arguments = ["compose", *split(arguments[1:], _COMPOSE_OPTIONS, mixed=False)[1]]
    options, operands = split(arguments, _VALUED.get(name, ""))
    if same := _SAME_SUBCOMMANDS.get(" ".join([name, *operands[:1]])):
        operands[0] = same
    long_names = _SAME_OPTIONS.get(name) or _SAME_OPTIONS.get(" ".join([name, *operands[:1]]), {})
    options = {long_names.get(option, option): value for option, value in options.items()}
    return _Command(name, [os.path.normpath(word) if word else word for word in operands], options, is_module)


def _family(name: str) -> str:
    return re.sub(r"^(?:(pip)[\d.]+|(python3)[\d.]+)$", r"\1\2", name)


def _has_runner(program: Program, run: _Command) -> bool:
    names = [os.path.basename(word) for word in program.command.words]
    before = names[: max(0, len(names) - len(program.arguments) - 1)]
    return run.is_module or not _RUNNERS.isdisjoint(before)


def _has_operands(run: _Command, wanted: list[str]) -> bool:
    """The subcommand comes first, so that `git log push` is no push. Only make takes its targets in any order."""
    if wanted and run.name not in ("make", "rm") and not _follow(wanted[:1], run.operands[:1]):
        return False
    return _follow(wanted, run.operands)


def _follow(wanted: list[str], given: list[str]) -> bool:
    """Tell whether the wanted words are among the given ones, in that order."""
    unread = iter(given)
    return all(any(fnmatchcase(word, pattern) for word in unread) for pattern in wanted)


def _with_pushed_branches(push: _Command, checked_out: str) -> _Command:
    """Name the branches that a push changes, as `HEAD:main` and a bare push do not. `+main` is forced."""
    specs = push.operands[2:] or ([] if "--tags" in push.options else ["HEAD"])
    branches = [spec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for spec in specs]
    if "HEAD" in branches:
        branches.append(checked_out)
    forced = {"--force": ""} if any(spec.startswith("+") for spec in specs) else {}
    remote = push.operands[1:2] or ["origin"]
    return push._replace(operands=["push", *remote, *branches], options=push.options | forced)


def _branch_at(git: Program, earlier: Sequence[Program]) -> str:
    """Return the branch that a git command runs on, or "" if its script does not show that."""
    if has(split(git.arguments, _GIT_OPTIONS, mixed=False)[0], "-C --git-dir"):
        return ""
    for program in reversed(earlier):
        if program.name not in ("git", "gh"):
            continue
        name, arguments = subcommand(program.arguments, _GIT_OPTIONS)
        options, operands = split(arguments, _NEW_BRANCH)
        if name in ("checkout", "switch"):
            if "--" in arguments[:-1] or operands == ["."]:  # it restores files
                continue
            is_same_checkout = program.cwd == git.cwd and program.arguments[0] == name
            return [*values(options, _NEW_BRANCH), *operands, ""][0] if is_same_checkout else ""
        is_renamed = name == "branch" and has(options, "-m -M --move")
        if is_renamed or name in ("init", "clone", "worktree") or operands[:1] in (["checkout"], ["branch"]):
            return ""
    return _checked_out(git.cwd)


def _checked_out(cwd: str) -> str:
    for folder in (Path(cwd), *Path(cwd).parents):
        if os.path.exists(folder / ".git"):
            pointer = read_or_empty(folder / ".git").removeprefix("gitdir:").strip()
            return read_or_empty(folder / (pointer or ".git") / "HEAD").strip().removeprefix("ref: refs/heads/")
    return ""
