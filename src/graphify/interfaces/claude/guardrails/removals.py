"""Judge the removal of whole folders: home, the project, a repository or a vault."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, pairwise, takewhile
from pathlib import Path

from graphify.interfaces.claude.guardrails.context import Context
from graphify.interfaces.claude.guardrails.git_repository import Repository, listed
from graphify.interfaces.claude.guardrails.paths import absolute, checkout_of, is_within, resolved, without_braces
from graphify.support.decisions import Decision
from graphify.support.repository_identity import RepositoryIdentity
from graphify.support.shell import Program, has, split

_WINDOWS_DRIVE = r"(?:.*(?<![^/])[a-z]:)?"
# A drive as Git Bash, Cygwin and WSL spell it, or the volume that holds a Mac's /Users.
_MOUNT = r"(?:(?:/mnt|/cygdrive)?/(?:c|[a-z](?=/users))|/system/volumes/data)?"
_HOME_OR_ABOVE = re.compile(rf"{_WINDOWS_DRIVE}{_MOUNT}(?:/root|/(?:home|users)(?:/[^/]+)?)?")
_EVERYTHING = ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*")
_HISTORY = ("objects", "objects/pack", "refs", "refs/heads")  # what a `.git` cannot do without
_MAX_MATCHES = 2000
_NAME_TESTS = ("-name", "-iname")
_UNSELECTIVE = ("-type", "-depth", "-mindepth", "-maxdepth", "-xdev", "-print", "-print0", "-prune", "-delete")


def home_decision(program: Program) -> Decision | None:
    """Deny erasing the root, a home folder, or a folder above the user's."""
    home = os.path.normpath(os.path.expanduser("~"))
    for word in _removed(program):
        folder = _without_wildcards(absolute(word, program.cwd))
        if is_within(home, folder) or _is_any_home(folder):
            advice = "Remove the folders that you mean by their own paths."
            return Decision("deny", f"this would erase all of {folder[-200:]}. {advice}")
    return None


def _is_any_home(folder: str) -> bool:
    """Whether it is a disk's root, anyone's home or the folder of homes, as any system or shell spells that."""
    path = folder.lower().replace("\\", "/")
    return bool(_HOME_OR_ABOVE.fullmatch(path.removesuffix("*").rstrip("/")))


def removal_decision(program: Program, context: Context) -> Decision | None:
    """Ask before the project, its history, a vault, or another repository's only copy of some work is removed."""
    for word in _removed(program):
        for folder in _folders(word, program.cwd):
            if loss := _project_loss(folder, context) or _vault_loss(folder, context) or _work_loss(folder, context):
                return Decision("ask", f"this would erase {loss}.")
        emptied = resolved(absolute(word, program.cwd).removesuffix(f"{os.sep}*"))
        if word.endswith("*") and (loss := _emptying_loss(emptied, context)):
            return Decision("ask", f"this would erase {loss}.")
    for start in _removed_by_find(program, name="Any note.md"):
        if loss := _vault_loss(resolved(absolute(start, program.cwd)), context):
            return Decision("ask", f"this would erase {loss}.")
    return None


def _removed(program: Program) -> list[str]:
    """Return the words that name what is removed with all that is in it."""
    if program.name == "find":
        histories = [os.path.join(start, ".git") for start in _removed_by_find(program, name=".git")]
        return _removed_by_find(program) + histories
    options, operands = split(without_braces(program.arguments))
    if program.name == "rsync":  # copying an empty folder over another empties that
        is_emptying = "--delete" in options and len(operands) == 2 and not has(options, "-n --dry-run")
        return [f"{operands[1]}/"] if is_emptying and _may_be_empty(operands[0], program.cwd) else []
    is_recursive = program.name == "rimraf" or has(options, "-r -R --recursive")
    return [word for word in operands if word] if is_recursive else []


def _removed_by_find(program: Program, *, name: str = "") -> list[str]:
    """Return where a `find` starts, if it removes all that it meets there, or else all that has this name."""
    arguments = [word for word in program.arguments if word not in ("-H", "-L", "-P")]
    runs_rm = any(word in ("-exec", "-execdir") and after.endswith("rm") for word, after in pairwise(arguments))
    if program.name != "find" or not (runs_rm or "-delete" in arguments):
        return []
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), arguments)) or ["."]
    expression = list(takewhile(lambda word: not word.startswith("-exec"), arguments))
    given = dict(pairwise(expression))
    tests = [word for word in expression if word.startswith(("-", "!")) and word not in _UNSELECTIVE]
    if given.get("-type") == "l" or (given.get("-type") == "f" and "-maxdepth" in given):
        return []
    if not name:
        return [] if tests else starts
    takes_name = len(tests) == 1 and tests[0] in _NAME_TESTS and fnmatchcase(name, given.get(tests[0], ""))
    return starts if takes_name and "-mindepth" not in given else []


def _may_be_empty(source: str, cwd: str) -> bool:
    """A folder whose content is copied and which is not there yet counts too, as in `mkdir empty; rsync empty/`."""
    folder = absolute(source, cwd)
    if not os.path.exists(folder):
        return source.endswith("/") and not re.search(r"^[^/]{2,}:|[$*?]", source)  # and not remote or unknown
    return os.path.isdir(folder) and os.access(folder, os.R_OK) and not os.listdir(folder)


def _without_wildcards(path: str) -> str:
    while os.path.basename(path) in _EVERYTHING:
        path = os.path.dirname(path)
    return path


def _folders(word: str, cwd: str) -> Iterator[str]:
    """Yield the real folders that a word names. Removing a link removes no folder, unless a slash follows it."""
    paths = [os.path.join(cwd, word)]
    if any(mark in word for mark in "*?[") and os.path.isdir(cwd) and "\0" not in word:
        from glob import iglob

        matches = iglob(word.replace("[^", "[!"), root_dir=cwd)
        paths += [os.path.join(cwd, match) for match in islice(matches, _MAX_MATCHES)]
    for path in paths:
        if os.path.isdir(path) and not os.path.islink(path):
            yield os.path.realpath(path)


def _project_loss(folder: str, context: Context) -> str | None:
    checkout = checkout_of(context.project)
    if is_within(checkout or resolved(context.project), folder):
        return f"the whole project {checkout or context.project}"
    git = RepositoryIdentity(Path(checkout)).git if checkout else None
    if git and (is_within(str(git), folder) or folder in [str(git / part) for part in _HISTORY]):
        return f"the history in {git}, with every commit, branch and stash that is not pushed"
    return None


def _vault_loss(folder: str, context: Context) -> str | None:
    if os.path.isdir(os.path.join(folder, ".obsidian")):
        return f"the vault {folder} with all its notes"
    if not (vault := context.find_vault()):
        return None
    if is_within(str(vault), folder):
        return f"the vault {vault} with all its notes and memories"
    if not is_within(folder, str(vault)):
        return None
    parts = Path(folder).parts[len(vault.parts) :]
    if any(part.startswith(".") or part == "graphify-out" for part in parts):
        return None
    # Where the vault is also the project, other folders than the numbered ones are code and what is built from it.
    may_be_code = is_within(resolved(context.project), str(vault)) and not parts[0][:2].isdecimal()
    if may_be_code or not any(Path(folder).rglob("*.md")):
        return None
    return f"the notes in {'/'.join(parts)} of the vault {vault}"


def _work_loss(folder: str, context: Context) -> str | None:
    """Another repository may go if all that it holds is also somewhere else, as with a fresh clone."""
    is_history = os.path.basename(folder) == ".git"
    root = os.path.dirname(folder) if is_history else folder
    git = os.path.join(root, ".git")
    if not os.path.exists(git):
        return None
    repository = Repository(root, context)
    if os.path.isdir(git):  # and not a worktree, whose commits stay
        commits = repository.ask(
            "log",
            "--no-show-signature",
            "--format=“%s”",
            "--branches",
            "--glob=refs/stash*",
            "--not",
            "--remotes",
            "--",
        )
        if commits:
            return f"the repository {root}, with commits that are not pushed: {listed(commits)}"
    return None if is_history else _uncommitted(repository)


def _emptying_loss(folder: str, context: Context) -> str | None:
    """`rm -r *` leaves the folder and its `.git`, but nothing that was not committed."""
    if folder == str(context.find_vault()):
        return f"the notes of the vault {folder}"
    return _uncommitted(Repository(folder, context)) if os.path.exists(os.path.join(folder, ".git")) else None


def _uncommitted(repository: Repository) -> str | None:
    files = repository.changed() + repository.untracked()
    return f"uncommitted work in {repository.folder}: {listed(files)}" if files else None
