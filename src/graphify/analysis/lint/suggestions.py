"""Which file a broken link was meant to lead to. Silence is better than a guess, so each rule wants one answer."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.analysis.lint.spelling import Slip, Speller, Words, letters_key, name_words, typographic_key
from graphify.index.database import Index
from graphify.index.queries.graph import IndexedLink
from graphify.notes.paths import IMAGES, RECORDINGS, extension, kind_of, title_of, without_md
from graphify.support.words import words

_MIN_MOVED = 3  # files that show that their whole folder has moved
_MAX_NAMESAKES = 50  # among which a link's folder may choose
_SITE = re.compile(r"(?i)(?:[a-z]+:/)?/?(?:[\w-]+\.)+[a-z]{2,}/|www\.")
# Any folder may have its own file of such a name.
_COMMON_NAMES = frozenset({"index", "_index", "readme", "home", "overview", "license", "changelog", "todo", "untitled"})

# How the link's name is like the file's, surest first.
Likeness = Literal["same", "typography", "alias", "letters", "extension", "slip"]


class Suggestion(NamedTuple):
    """The file that a link was meant to lead to."""

    path: str
    likeness: Likeness
    is_certain: bool = False
    moved_from: str = ""  # the folder that the link names, if all of it is now the file's folder


class _Match(NamedTuple):
    paths: list[str]
    likeness: Likeness
    slip: Slip | None = None
    has_rival: bool = False  # an alias `Mercury` has one in the file `Mercury (planet)`


def suggest_files(
    root: Path, index: Index, links: list[IndexedLink], files: Iterable[str], aliases: Mapping[str, list[str]]
) -> dict[IndexedLink, Suggestion]:
    """Return a suggestion for those of the broken links that have one. `aliases` are each note's, by path.

    `files` are all that Obsidian sees. The caller drops those that may not be shown, but here they count as rivals.
    """
    if not links:
        return {}
    names = _Names(files, aliases)
    matches = {link: names.match(link.written.rpartition("/")[2], link.relation == "embeds") for link in links}
    slips = {link: match.slip for link, match in matches.items() if match and match.slip}
    real_words = _words_in_use(index, slips)
    folders = _Folders(root, names.files)
    found = {}
    for link, match in matches.items():
        is_other_word = match and match.slip and match.slip.typed in real_words
        if match and not is_other_word and (suggestion := folders.choose(link, match)):
            found[link] = suggestion
    return _with_moved_folders(found, folders)


class _Names:
    """The files by their names, under each of the keys that make two names alike."""

    def __init__(self, files: Iterable[str], aliases: Mapping[str, list[str]]) -> None:
        self.files = sorted(files)
        self._paths: dict[tuple[object, ...], list[str]] = defaultdict(list)
        self._spelled: set[Words] = set()
        self._qualified: dict[str, set[str]] = defaultdict(set)  # by the name before a bracket
        for path in self.files:
            stem, suffix = _split(path.rpartition("/")[2])
            spelled = name_words(stem)
            self._spelled.add(spelled)
            self._paths["same", stem.lower(), suffix].append(path)
            self._paths["typography", typographic_key(stem), suffix].append(path)
            self._paths["letters", letters_key(spelled), suffix].append(path)
            self._paths["extension", typographic_key(stem), _family(suffix)].append(path)
            self._paths["slip", spelled, suffix].append(path)
            if " (" in stem:
                self._qualified[typographic_key(stem.partition(" (")[0])].add(path)
        for path, others in aliases.items():
            for key in set(map(typographic_key, others)):
                self._paths["alias", key, "md"].append(path)
        self.match = cache(self._match)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._spelled)

    def _match(self, name: str, is_embed: bool) -> _Match | None:
        stem, suffix = _split(name)
        key = typographic_key(stem)
        spelled = name_words(stem)
        # `[[Plan]]` may be a canvas or a PDF, but a cover or a portrait often has the name of a note that is missing.
        family = "image" if is_embed and suffix == "md" else _family(suffix)
        lookups: list[tuple[Likeness, str, str]] = [
            ("same", stem.lower(), suffix),
            ("typography", key, suffix),
            ("alias", key, suffix),
            ("letters", letters_key(spelled), suffix),
            ("extension", key, _family(suffix)),
            ("extension", key, family),
        ]
        for lookup in lookups:
            if lookup[1] and (paths := self._paths.get(lookup)):
                has_rival = lookup[0] == "alias" and bool(self._qualified[key].difference(paths))
                return _Match(paths, lookup[0], has_rival=has_rival)
        slips = [slip for slip in self._speller.slips(spelled) if ("slip", slip.name, suffix) in self._paths]
        return _Match(self._paths["slip", slips[0].name, suffix], "slip", slips[0]) if len(slips) == 1 else None


def _split(name: str) -> tuple[str, str]:
    """A file name's stem and extension. Without one that Obsidian knows, it is a note's name."""
    return (name.rpartition(".")[0], extension(name)) if kind_of(name) else (name, "md")


def _family(suffix: str) -> str:
    if suffix in IMAGES:
        return "image"
    return "recording" if suffix in RECORDINGS else "document"


def _words_in_use(index: Index, slips: Mapping[IndexedLink, Slip]) -> set[str]:
    """Return the mistyped words that are words after all: notes without such a link have them too."""
    linking = {(slip.typed, link.source) for link, slip in slips.items()}
    doubted = {word for word, _ in linking}
    found: set[str] = set()
    for path, text in index.folded_texts() if doubted else ():
        found.update(word for word in doubted.intersection(words(text)) if (word, path) not in linking)
    return found


class _Folders:
    """Judges a match by the folder that the link names."""

    def __init__(self, root: Path, files: list[str]) -> None:
        self._root = root
        self._endings: set[str] = set()  # a link may name only the last parts of a folder
        for folder in {posixpath.dirname(path).lower() for path in files}:
            parts = folder.split("/")
            self._endings.update("/".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end))

    def exists(self, folder: str) -> bool:
        """Whether the vault has a folder that a link may name so."""
        return folder.lower() in self._endings or os.path.isdir(self._root / folder)

    def choose(self, link: IndexedLink, match: _Match) -> Suggestion | None:
        """Return the one file of the match that fits the link's folder, if there is one."""
        paths = match.paths
        if len(paths) > _MAX_NAMESAKES or self._leads_elsewhere(link):
            return None
        folder = named_folder(link)
        last = typographic_key(posixpath.basename(folder))
        in_folder = [path for path in paths if typographic_key(posixpath.basename(posixpath.dirname(path))) == last]
        is_named = bool(folder and in_folder)
        paths = in_folder if is_named else paths
        if len(paths) != 1 or paths[0] == link.source:
            return None
        path = paths[0]
        if "/" in link.written and not is_named and title_of(path).lower() in _COMMON_NAMES:
            return None
        if _are_of_one_series(folder, posixpath.dirname(path)):
            return None
        # `Acme/Contracts/Lease` may be a note still to be written, while `Acme/Contracts` is there.
        has_right_folder = f"/{posixpath.dirname(path)}".lower().endswith(f"/{folder}".lower())
        has_sure_folder = not folder or has_right_folder or (is_named and _is_within(folder, posixpath.dirname(path)))
        leaves_vault = _from_source(link).startswith("../")
        has_sure_name = match.likeness in ("same", "typography", "alias") and not match.has_rival
        return Suggestion(path, match.likeness, is_certain=has_sure_name and has_sure_folder and not leaves_vault)

    def _leads_elsewhere(self, link: IndexedLink) -> bool:
        """Whether the link is to a web site, or to a file that is there but that the vault does not hold."""
        if _SITE.match(link.written) and not self.exists(link.written.partition("/")[0]):
            return True
        places = {_from_source(link), link.written.lstrip("/")}
        return any(os.path.isfile(f"{self._root}/{place}{ending}") for place in places for ending in ("", ".md"))


def named_folder(link: IndexedLink) -> str:
    """Return the folder that a link names, without the steps up that lead to it."""
    return "/".join(part for part in link.written.split("/")[:-1] if part not in ("", ".", ".."))


def _from_source(link: IndexedLink) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link.source), link.written.lstrip("/")))


def _is_within(folder: str, other: str) -> bool:
    """Whether `other` has all the parts of `folder` in order, as `Projects/Archive/Boat` has of `Projects/Boat`."""
    remaining = map(typographic_key, other.split("/"))
    return all(typographic_key(part) in remaining for part in folder.split("/"))


def _are_of_one_series(folder: str, other: str) -> bool:
    """Whether two folders differ in a number, as `Taxes/2024` and `Taxes/2023` do."""
    numbered = {re.sub(r"\d+", "0", part): part for part in other.lower().split("/")}
    parts = set(folder.lower().split("/")) - set(other.lower().split("/"))
    return any(re.sub(r"\d+", "0", part) in numbered for part in parts)


def _with_moved_folders(found: dict[IndexedLink, Suggestion], folders: _Folders) -> dict[IndexedLink, Suggestion]:
    """Mark the links into a folder that is gone, if several of its files are now together in another."""
    moves = {
        link: (named_folder(link), posixpath.dirname(suggestion.path))
        for link, suggestion in found.items()
        if suggestion.likeness == "same" and named_folder(link) and not _from_source(link).startswith("../")
    }
    files = Counter(move for move, _ in {(move, without_md(found[link].path)) for link, move in moves.items()})
    whole = {move for move, count in files.items() if count >= _MIN_MOVED and not folders.exists(move[0])}
    moved = {link: move[0] for link, move in moves.items() if move in whole}
    return found | {link: found[link]._replace(is_certain=True, moved_from=folder) for link, folder in moved.items()}
