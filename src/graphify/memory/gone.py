"""Find the memories that name a file or symbol which their project's repository had, and has no longer.

A false flag is worse than a miss, so whatever git cannot answer is taken to be there.
"""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

from graphify.memory.code_names import code_names_in, symbol_of
from graphify.memory.memories import Memory
from graphify.memory.reader import Reader
from graphify.support.folders import vault_folder
from graphify.support.removals import CODE_FILES, Git, Removal, removals_since

KNOWN_GONE = "known_gone"  # the property with the names that a memory is not to be flagged for
_TRUNKS = ("main", "master", "develop", "trunk")
_LIVE_BRANCH = 30 * 86400  # seconds since its last commit; an abandoned branch keeps every old file
_MAX_BRANCHES = 20
_MAX_SYMBOLS = 200  # for one call of git


@dataclass(frozen=True)
class GoneName:
    """A file or symbol that a memory names and that is gone."""

    name: str
    new_name: str  # if git knows a rename

    def __str__(self) -> str:
        return f"`{self.name}` was renamed to `{self.new_name}`" if self.new_name else f"`{self.name}` is gone"


def find_gone(reader: Reader, git: Git, texts: Iterable[tuple[Memory, str]]) -> dict[str, list[GoneName]]:
    """Return, by the memory's path, what is gone from the repository. Only the reader's own project is looked at."""
    named = [
        (memory, name)
        for memory, text in texts
        if memory.project == reader.own_project
        for name in code_names_in(text)
        if not os.path.lexists(git.root / name) and name not in _known_gone(memory)
    ]
    if not named:
        return {}
    since = min(memory.created or "" for memory, _ in named)
    history = _History(removals_since(git, since, _cache(reader), symbols=any(symbol_of(name) for _, name in named)))
    # Whoever wrote of a thing on a later day than it went knew that, or meant another.
    suspects = [
        (memory, name, removal)
        for memory, name in named
        if (removal := history.last_removal(name)) and removal.day >= (memory.created or "")
    ]
    symbols = {removal.name for _, _, removal in suspects if not removal.is_file}
    present = _Present(git, symbols | {history.latest_name(name, is_file=False) for name in symbols})
    found = defaultdict(list)
    for memory, name, removal in suspects:
        if removal.is_file and not present.may_have_path(name, removal.name):
            new_name = history.latest_name(removal.name, is_file=True)
            found[memory.path].append(GoneName(name, new_name if os.path.lexists(git.root / new_name) else ""))
        elif not removal.is_file and not present.may_have_symbol(removal.name):
            new_name = history.latest_name(removal.name, is_file=False)
            found[memory.path].append(GoneName(removal.name, new_name if present.may_have_symbol(new_name) else ""))
    kept = {memory.path: _known_gone(memory) for memory, _, _ in suspects}
    flagged = {path: [gone for gone in dict.fromkeys(found[path]) if gone.name not in kept[path]] for path in found}
    return {path: names for path, names in flagged.items() if names}


def may_name_removed(reader: Reader, git: Git, memories: list[Memory]) -> list[Memory]:
    """Return the memories that share a word with anything removed. The index tells, so the others are never read."""
    if not memories:
        return []
    removals = removals_since(git, min(memory.created or "" for memory in memories), _cache(reader))
    removed = {word for removal in removals for word in re.findall(r"\w+", os.path.splitext(removal.name)[0])}

    def words_of(memory: Memory) -> list[str]:
        return re.findall(r"\w+", " ".join(text for _, _, text, _ in reader.index.blocks_at(memory.path)))

    return [memory for memory in memories if not removed.isdisjoint(words_of(memory))] if removed else []


def read_ahead(reader: Reader) -> None:
    """Read the checkout's history into the cache, so that the next briefing need not."""
    if reader.checkout and reader.checkout.identity.git:
        removals_since(Git(reader.checkout.root), None, _cache(reader), symbols=False)


def _cache(reader: Reader) -> Path:
    return vault_folder("cache", reader.root) / f"removals-{crc32(reader.own_project.encode()):08x}.json"


def _known_gone(memory: Memory) -> list[object]:
    written = memory.properties.get(KNOWN_GONE)
    return written if isinstance(written, list) else [written]


def _endings(path: str) -> Iterator[str]:
    """Yield each way to name a path: `src/db/pool.py`, `db/pool.py` and `pool.py`."""
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _folders(path: str) -> list[str]:
    """Return the folders above a file: `src/` and `src/db/`."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


class _History:
    """The last removal of each file, folder and symbol."""

    def __init__(self, removals: list[Removal]) -> None:
        self._removals = removals
        self._exact = {(removal.is_file, removal.name): removal for removal in removals}
        self._by_ending: dict[str, Removal] = {}
        for removal in removals:
            if removal.is_file:
                self._by_ending |= dict.fromkeys(_endings(removal.name), removal)

    @cached_property
    def _of_folders(self) -> "_History":
        return _History([folder for removal in self._removals for folder in _of_folders(removal)])

    def last_removal(self, name: str) -> Removal | None:
        # A folder counts only with its last slash, or `and/or` and `client/server` would be taken for one.
        history = self._of_folders if name.endswith("/") else self
        return (
            history._exact.get((True, name))
            or history._by_ending.get(name)
            or self._exact.get((False, symbol_of(name)))
        )

    def latest_name(self, name: str, *, is_file: bool) -> str:
        """Follow the renames. It may have been deleted in the end."""
        history = self._of_folders if name.endswith("/") else self
        seen = set()
        while name not in seen and (removal := history._exact.get((is_file, name))) and removal.new_name:
            seen.add(name)
            name = removal.new_name
        return name


def _of_folders(removal: Removal) -> Iterator[Removal]:
    """Yield the folders that a file left, each with where it went if the file kept its place within it."""
    for folder in _folders(removal.name):
        inside = removal.name[len(folder) - 1 :]
        moved_to = f"{removal.new_name.removesuffix(inside)}/" if removal.new_name.endswith(inside) else ""
        yield Removal(is_file=True, name=folder, new_name=moved_to, day=removal.day)


class _Present:
    """What the working tree and the branches in use have. Git is asked only when something was removed."""

    def __init__(self, git: Git, symbols: set[str]) -> None:
        self._git = git
        self._symbols = sorted(symbols)
        self._ignored: dict[str, bool] = {}

    def may_have_path(self, name: str, path: str) -> bool:
        if self._paths is None or name in self._paths or os.path.lexists(self._git.root / path):
            return True
        if path not in self._ignored:  # build output that was once committed
            self._ignored[path] = self._git.ask("check-ignore", "--no-index", "--", path, may_find_nothing=True) != ""
        return self._ignored[path]

    def may_have_symbol(self, symbol: str) -> bool:
        return self._used is None or symbol in self._used

    @cached_property
    def _branches(self) -> list[str] | None:
        """The last commits of the other local branches that are in use."""
        form = "--format=%(HEAD)%(objectname) %(committerdate:unix) %(refname:lstrip=2)"
        if (listing := self._git.ask("for-each-ref", "--sort=-committerdate", form, "refs/heads")) is None:
            return None
        others = re.findall(r"(?m)^ (\w+) (\d+) (.+)$", listing)
        trunks = [commit for commit, _, name in others if name in _TRUNKS]
        recent = [commit for commit, when, _ in others if time.time() - int(when) < _LIVE_BRANCH]
        return list(dict.fromkeys(trunks + recent[:_MAX_BRANCHES]))

    @cached_property
    def _paths(self) -> set[str] | None:
        """Every ending of each file's and folder's path."""
        listed = self._git.ask("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        deleted = self._git.ask("ls-files", "-z", "--deleted")
        if listed is None or deleted is None or self._branches is None:
            return None
        files = set(listed.split("\0")) - set(deleted.split("\0"))
        for branch in self._branches:
            if (there := self._git.ask("ls-tree", "-r", "-z", "--name-only", branch)) is None:
                return None
            files.update(there.split("\0"))
        holders = {file[: file.rfind("/") + 1] for file in files}
        folders = {folder for holder in holders for folder in _folders(holder)}
        return {ending for path in files | folders for ending in _endings(path)}

    @cached_property
    def _used(self) -> set[str] | None:
        """The symbols that any code still has, be it only as a call or an import: a library may define them now."""
        if self._branches is None:
            return None
        used: set[str] = set()
        for start in range(0, len(self._symbols), _MAX_SYMBOLS):
            wanted = [f"-e{symbol}" for symbol in self._symbols[start : start + _MAX_SYMBOLS]]
            search = ("grep", "-I", "-w", "-F", "-o", "-h", "--no-color", "--no-line-number", "--no-column")
            for places in filter(None, (["--untracked"], self._branches)):
                found = self._git.ask(*search, *wanted, *places, "--", *CODE_FILES, may_find_nothing=True)
                if found is None:
                    return None
                used.update(found.split())
        return used
