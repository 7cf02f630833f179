"""Tell whether a new or moved file would change where a link leads.

The index cannot tell, since Obsidian also follows the links in private notes, excluded notes and maps.
"""

import html
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.memory.filenames import other_paths
from graphify.memory.files import MAX_FILE_MB
from graphify.notes.exclusions import PACKAGES
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.notes.paths import kind_of, normalise, without_md
from graphify.notes.resolve import Resolver, lookup_name
from graphify.support.file_access import read_text
from graphify.support.paths import is_linked_folder, long_path, real_path
from graphify.support.words import fold

# All that may be a link's destination. Only a note that has a name's words there is worth parsing.
_MAYBE_DESTINATION = re.compile(r"\[\[(?:[^\[\]]++|\[(?!\[)|\](?!\]))*+|\]\(\s*+(?:[^\[\]\n]++|\[(?!\[)|\](?!\())*+")
_WORD = re.compile(r"[^\W_]+")
_PRIVATE_TAG = re.compile(r"(?i)<(/?)private\b")


class _Link(NamedTuple):
    source: str
    target: str  # as it is written
    property: str
    is_card: bool  # a canvas shows a file only by its exact path


class _Listed(NamedTuple):
    paths: list[str]  # from the root, as they are spelled on disk
    symlinked: set[str]  # the files that symbolic links lead to


class ExistingLinks:
    """The links of a vault. Notes are read only when needed, and `index` spares reading those that it knows."""

    def __init__(self, root: Path, index: Index | None = None) -> None:
        self._root = root
        self._index = index
        listed = _files_under(root)
        self._respelled = {normalise(path): path for path in listed.paths if not path.isascii()}  # by vault path
        paths = {*filter(str.isascii, listed.paths), *self._respelled}
        self._symlinked = listed.symlinked
        self._indexed = paths.intersection(index.parsed_paths() if index else ())
        self._paths: dict[str, set[str]] = defaultdict(set)  # by name, apart from the indexed ones
        for path in paths - self._indexed:
            self._paths[lookup_name(path)].add(path)
        self._unread = {path for path in paths if path.endswith(".md") or _may_have_links(path)}
        self._unindexed = self._unread - self._indexed
        self._sources: dict[str, set[str]] = defaultdict(set)  # by each word in their links
        self._links: dict[str, list[_Link]] = {}  # by source

    def free_path(self, path: str, *, may_fulfil: bool = False) -> str:
        """Return `path` if `allow_new` holds for it, or else the first of its other names for which it does."""
        if self.allow_new(path, may_fulfil=may_fulfil):
            return path
        for other in other_paths(path):
            if self.allow_new(other, may_fulfil=True):
                return other
        raise GraphifyError(f"{self._root / path}: cannot be made, since it would change where a link leads")

    def allow_new(self, path: str, *, may_fulfil: bool = False) -> bool:
        """Tell whether a new file would leave every link as it is.

        It may become the target of an unresolved link that names its folder. With `may_fulfil`, of any unresolved link.
        """
        if self._enclosing and not self._enclosing.allow_new(self._in_enclosing(path), may_fulfil=True):
            return False
        name = lookup_name(path)
        namesakes = self._files_named(name) - {path}
        if may_fulfil and not namesakes:
            return True
        before, after = Resolver(namesakes), Resolver([*namesakes, path])
        for link in self._links_named(name, thorough=bool(namesakes)):
            old = before.resolve(link.target, link.source)
            if old == after.resolve(link.target, link.source):
                continue
            if old or not (may_fulfil or "/" in link.target):
                return False
        return True

    def allow_move(self, path: str, to: str, successor: str | None = None) -> bool:
        """Tell whether every link to the note, from it or to a namesake would still lead to the same note.

        The `supersedes` of `successor` does not count: the caller has just written it, and mends it.
        """
        if self._enclosing:
            outer_successor = successor and self._in_enclosing(successor)
            if not self._enclosing.allow_move(self._in_enclosing(path), self._in_enclosing(to), outer_successor):
                return False
        if str(self._root / path) in self._symlinked:
            return False
        for link in chain(self._links_in(path), self._links_named(lookup_name(path), thorough=True)):
            if (link.source, link.property, link.target) == (successor, "supersedes", without_md(path)):
                continue
            files = self._files_named(lookup_name(link.target))
            old = Resolver(files).resolve(link.target, link.source)
            moved = Resolver(to if file == path else file for file in files)
            new = moved.resolve(link.target, to if link.source == path else link.source)
            if new != (to if old == path else old) or (link.is_card and old == path):
                return False
        return True

    def sources_of(self, path: str) -> set[str]:
        """Return the notes and canvases that link to a file."""
        name = lookup_name(path)
        resolver = Resolver(self._files_named(name))
        links = self._links_named(name, thorough=True)
        return {link.source for link in links if resolver.resolve(link.target, link.source) == path}

    def note_written(self, path: str) -> None:
        """Take account of a file that was made or changed since the vault was listed."""
        self._paths[lookup_name(path)].add(path)
        if _may_have_links(path):
            self._unread.add(path)
        self._links.pop(path, None)
        self._unindexed.add(path)
        if self._enclosing:
            self._enclosing.note_written(self._in_enclosing(path))

    def note_moved(self, path: str, to: str) -> None:
        """Take account of a file that was moved since the vault was listed."""
        self._paths[lookup_name(path)].discard(path)
        self._indexed.discard(path)
        self._links[path] = []
        self.note_written(to)
        if self._enclosing:
            self._enclosing.note_moved(self._in_enclosing(path), self._in_enclosing(to))

    @cached_property
    def _enclosing(self) -> "ExistingLinks | None":
        """The links of the Obsidian vault that our vault is a folder of, if there is one."""
        top = next((folder for folder in self._root.parents if (folder / ".obsidian").is_dir()), None)
        return ExistingLinks(top) if top and not (self._root / ".obsidian").is_dir() else None

    @cached_property
    def _with_private_spans(self) -> list[str]:
        """The notes with `<private>` spans. The index lacks the links inside those."""
        return [path for path in self._unread if _PRIVATE_TAG.search(self.text_of(path))]

    def _in_enclosing(self, path: str) -> str:
        assert self._enclosing
        return normalise((self._root / path).relative_to(self._enclosing._root).as_posix())

    def _files_named(self, name: str) -> set[str]:
        """Return the files with this lookup name. Asking the index spares a large vault a table of all names."""
        alike = self._index.paths(stems=[fold(name)], unnarrowed=True).values() if self._index else ()
        return self._paths[name] | {path for path in alike if path in self._indexed and lookup_name(path) == name}

    def _links_named(self, name: str, *, thorough: bool) -> Iterator[_Link]:
        """Find the links to a name. Only `thorough` finds those in the `<private>` spans of indexed notes."""
        self._read(self._unindexed)
        self._unindexed.clear()
        if thorough:
            self._read(self._with_private_spans)
        if self._index:
            self._read(link.source for link in self._index.links_named(name, unnarrowed=True))
        sources_by_word = sorted((self._sources[word] for word in _words(name) or [""]), key=len)
        sources = set.intersection(*sources_by_word)
        return (link for source in sources for link in self._links_in(source) if lookup_name(link.target) == name)

    def _read(self, paths: Iterable[str]) -> None:
        for path in self._unread.intersection(paths):
            self._unread.remove(path)
            if kind_of(path) == "canvas":
                destinations = [link.target for link in self._links_in(path)]
            else:
                destinations = _MAYBE_DESTINATION.findall(self.text_of(path))
            for word in {"", *_words("\n".join(destinations))}:
                self._sources[word].add(path)

    def _links_in(self, path: str) -> list[_Link]:
        from graphify.notes.canvas import parse_canvas  # slow to import
        from graphify.notes.parse import parse_note

        if path not in self._links:
            is_canvas = kind_of(path) == "canvas"
            # The parser leaves out private spans, which Obsidian reads like any other text.
            text = _PRIVATE_TAG.sub(r"<\1span", self.text_of(path))
            links = (parse_canvas if is_canvas else parse_note)(text).links
            self._links[path] = [
                _Link(path, link.target, link.property.lower(), is_card=is_canvas and link.context.startswith("Card: "))
                for link in links
                if link.relation != "tagged" and link.target
            ]
        return self._links[path]

    def text_of(self, path: str) -> str:
        """Return a note's text as it is written, or "" if it cannot be read."""
        file = Path(long_path(str(self._root / self._respelled.get(path, path))))
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= MAX_FILE_MB << 20:
                return read_text(file, encoding="utf-8-sig", errors="replace")
        return ""


def _may_have_links(path: str) -> bool:
    return kind_of(path) in ("note", "canvas")


def _words(destinations: str) -> list[str]:
    return _WORD.findall(normalise(unquote(html.unescape(destinations))).casefold())


def _files_under(root: Path) -> _Listed:
    """List the files, excluded or not. A linked folder is entered if it leads somewhere new."""
    listed = _Listed(paths=[], symlinked=set())
    entered = [root]
    folders = [(str(root), "")]
    while folders:
        folder, prefix = folders.pop()
        try:
            entries = list(os.scandir(long_path(folder)))
        except OSError:
            continue
        for entry in entries:
            if entry.name[0] == ".":
                continue
            if entry.is_file(follow_symlinks=False) or not os.path.isdir(long_path(entry.path)):
                listed.paths.append(prefix + entry.name)
                if entry.is_symlink():
                    listed.symlinked.add(os.path.realpath(entry))
            elif entry.name != OUTPUT_FOLDER and entry.name not in PACKAGES:
                if is_linked_folder(entry):
                    target = real_path(entry.path)
                    if any(target.is_relative_to(seen) or seen.is_relative_to(target) for seen in entered):
                        continue
                    entered.append(target)
                folders.append((entry.path, f"{prefix}{entry.name}/"))
    return listed
