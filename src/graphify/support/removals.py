"""What a repository's recent commits and uncommitted changes removed: files, and definitions in code.

Each commit is read once and cached, so that a hook reads only those that are new.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.support.git import ask_git
from graphify.support.state_files import read_state_file, write_state_file

REMOVALS_VERSION = 1
_SUFFIXES = "py pyi js jsx mjs cjs ts tsx vue svelte go rs rb php java kt cs swift scala c h cc cpp hpp lua sh ex"
CODE_FILES = [f"*.{suffix}" for suffix in _SUFFIXES.split()]
_MAX_COMMITS = 1000
_BATCH = 25  # commits for one call of git
_PATIENCE = 60.0  # seconds for one call, if nobody waits
# A partial clone must not fetch, no large file is compared, and no program of the repository's is started.
_SAFE = ("-c", "protocol.allow=never", "-c", "core.bigFileThreshold=1m", "-c", "log.showSignature=false")
_DIFF = ("-M", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules")
_FILES = ("--name-status", "--diff-filter=DR", "-z")
_PATCH = ("--patch", "--unified=0", "--diff-filter=DMR")
_MODIFIERS = r"(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|abstract|final|async) +)"
_KEYWORDS = "def|defp|class|function|func|fn|fun|interface|struct|enum|trait|type|module|record|#define"
_DEFINITION = re.compile(
    rf"[ \t]*{_MODIFIERS}*(?:{_KEYWORDS}) +(?:\([^()]*\) *|self\.)?(\w+)"
    rf"|{_MODIFIERS}*(?:const|let|var) +(\w+)\b(?!.*\b(?:require|import)\()"
    rf"|[ \t]*{_MODIFIERS}+(?:[\w<>\[\],.?]+ +)?(\w+)\("
    r"|([A-Z][A-Z0-9_]+) *(?::[^=]+)?=(?!=)"
)


class Removal(NamedTuple):
    """A file or a definition that a change took away. It may have come back since, or be somewhere else."""

    is_file: bool
    name: str  # a path from the repository's top, or a symbol
    new_name: str  # if it was renamed
    day: str


class Git:
    """A repository that is asked against a deadline, if `seconds` are given. A failure gives None."""

    def __init__(self, root: Path, seconds: float | None = None) -> None:
        self.root = root
        self.was_late = False  # some answer is missing for lack of time
        self._deadline = None if seconds is None else time.monotonic() + seconds

    def ask(self, *arguments: str, may_find_nothing: bool = False) -> str | None:
        """Return what a read-only command prints."""
        left = _PATIENCE if self._deadline is None else self._deadline - time.monotonic()
        answer = None
        if left > 0:
            answer = ask_git(self.root, *_SAFE, *arguments, timeout=left, may_find_nothing=may_find_nothing)
        if answer is None and self._deadline is not None and time.monotonic() >= self._deadline:
            self.was_late = True
        return answer


def removals_since(git: Git, day: str | None, cache: Path, *, symbols: bool = True) -> list[Removal]:
    """Return what was removed on this branch since the start of a day, oldest first.

    Without `symbols`, the uncommitted changes are not searched for definitions.
    """
    since = [f"--since={day} 00:00"] if day else []
    commits = (git.ask("rev-list", "--first-parent", f"-{_MAX_COMMITS}", *since, "HEAD", "--") or "").split()
    today = date.today().isoformat()
    uncommitted = list(_removed_files(git.ask("diff-index", *_DIFF, *_FILES, "HEAD", "--") or "", today))
    if symbols:
        patch = git.ask("diff-index", *_DIFF, *_PATCH, "HEAD", "--", *CODE_FILES)
        uncommitted += _removed_definitions(patch or "", today)
    known = _read_commits(git, commits, cache) if commits else {}
    return [Removal(*row) for commit in commits[::-1] for row in json.loads(known.get(commit, "[]"))] + uncommitted


def _read_commits(git: Git, commits: list[str], cache: Path) -> dict[str, str]:
    """Return each commit's removals as JSON, which is parsed only for the commits that are asked about."""
    known: dict[str, str] = {}
    with suppress(GraphifyError):
        known = read_state_file(cache, REMOVALS_VERSION, lambda stored: dict(stored["commits"])) or {}
    unread = [commit for commit in commits if commit not in known]
    log = ("log", "--no-walk", "--first-parent", "-m", "--format=%x01%H %cd", "--date=short-local", *_DIFF)
    for start in range(0, len(unread), _BATCH):
        batch = unread[start : start + _BATCH]
        files, patches = git.ask(*log, *_FILES, *batch, "--"), git.ask(*log, *_PATCH, *batch, "--", *CODE_FILES)
        if files is None or patches is None:
            break
        found: dict[str, list[Removal]] = defaultdict(list)
        for output, read in ((files, _removed_files), (patches, _removed_definitions)):
            parts = re.split(r"(?<![^\0\n])\x01([0-9a-f]{40,64}) (\S{10})\0?\n?", output)
            for commit, day, changes in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
                found[commit] += read(changes, day)
        known |= {commit: json.dumps(found[commit]) for commit in batch}
    if unread:
        if len(known) > 2 * _MAX_COMMITS:
            known = {commit: known[commit] for commit in commits if commit in known}
        with suppress(OSError, GraphifyError):  # it only saves time
            write_state_file(cache, REMOVALS_VERSION, {"commits": known})
    return known


def _removed_files(changes: str, day: str) -> Iterator[Removal]:
    for deleted, old, new in re.findall(r"D\0([^\0]+)\0|R\d+\0([^\0]+)\0([^\0]+)\0", changes):
        yield Removal(is_file=True, name=deleted or old, new_name=new, day=day)


def _removed_definitions(patch: str, day: str) -> Iterator[Removal]:
    """Yield the definitions that a patch removes and adds nowhere. A line that changes only in the name is a rename."""
    new_names: dict[str, str] = {}
    added: set[str] = set()
    for hunk in patch.split("\n@@"):
        old, new = (_definitions(hunk, sign) for sign in "-+")
        added.update(new)
        for name, line in old.items():
            is_rename = len(old) == len(new) == 1 and hunk.count("\n-") <= 5 and line in new.values()
            new_names[name] = next(iter(new)) if is_rename else ""
    for name in sorted(new_names.keys() - added):
        yield Removal(is_file=False, name=name, new_name=new_names[name], day=day)


def _definitions(hunk: str, sign: str) -> dict[str, str]:
    """Return the names that a hunk's removed or added lines define, each with the rest of its line."""
    lines = (line[1:300] for line in hunk.split("\n") if line.startswith(sign))
    matches = ((found[found.lastindex or 0], line) for line in lines if (found := _DEFINITION.match(line)))
    return {name: line.replace(name, "", 1) for name, line in matches}
