"""Find the memories that name a file: by its path, by a name that no other file has, or by its folder or a glob."""

import os
import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from graphify.index.queries.text import Phrase
from graphify.memory.memories import Memory
from graphify.memory.reader import Reader
from graphify.memory.reminders import memories_among, text_to_match
from graphify.notes.paths import normalise
from graphify.support.projects import find_checkout
from graphify.support.words import fold, words

_CANDIDATES = 60
_MAX_FOLDERS = 5000  # that are walked where there is no git
_GIT_SECONDS = 1.0
_MENTION = r"(?:[\w.@~*/+-]|\{[\w,.]+\}|(?<=/)[\[(][\w.-]+[\])])+"
_FOLDER_IN_WORDS = r"([\w.-]+)`? (?:folder|directory)\b"
# Whoever names one of these folders says where the code is, and nothing of each file in it.
_WHOLE_PROJECT = ("src", "lib", "app", "source")
_IN_ANY_FOLDER = ("index", "__init__", "main", "mod", "page", "route", "utils", "types")


class Naming(IntEnum):
    """How a memory names a file."""

    NOT = 0
    AMONG_OTHERS = 1  # by a folder or a glob
    ITSELF = 2


def memories_naming(reader: Reader, file: str) -> list[Memory]:
    """Return the memories that name the file at an absolute path: first those that name it alone."""
    place = _Place(reader, file)
    folders = place.path.parts[:-1] if place.root else ()
    marks = [form.format(fold(name)) for name in folders for form in ("{}/", "/{}", "{} folder", "{} directory")]
    likely = partial(reader.index.likely_memories, memory_folder=reader.settings.memory_folder)
    by_name = likely(_phrases(place.path.name))
    by_place = likely(_phrases(*folders, *words(place.path.name)), paths_like=["*", *marks])
    candidates = memories_among(reader, chain(by_name, by_place), limit=_CANDIDATES)
    namings = [
        (place.naming_in(normalise(text_to_match(reader, memory))), memory)
        for memory in candidates
        if not memory.is_only_observed
    ]
    return [memory for naming, memory in sorted(namings, key=lambda pair: -pair[0]) if naming]


def _phrases(*texts: str) -> list[Phrase]:
    return [Phrase(spelled) for text in texts if (spelled := " ".join(words(text)))]


class _Place:
    """A file, with its `path` from the `root` of its checkout. One outside the project has no root."""

    def __init__(self, reader: Reader, file: str) -> None:
        real = Path(os.path.realpath(os.path.dirname(file))) / os.path.basename(file)
        self._absolute = {normalise(path.as_posix()) for path in (Path(file), real)}
        self.root = _root_above(reader, real)
        self.path = PurePosixPath(normalise((real.relative_to(self.root) if self.root else real).as_posix()))

    def naming_in(self, text: str) -> Naming:
        text = text.replace(os.sep, "/")
        if os.name == "nt" and any(path.lower() in text.lower().replace("`", " ").split() for path in self._absolute):
            return Naming.ITSELF  # a mention cannot hold a drive's colon
        if self.root and " " in str(self.path) and str(self.path) in text:
            return Naming.ITSELF
        namings = [self._naming_by(mention, text) for mention in _mentions(text)]
        return max(namings, default=Naming.NOT)

    def _naming_by(self, mention: str, text: str) -> Naming:
        if mention.startswith(("/", "~/")) and Path(os.path.expanduser(mention)).as_posix() in self._absolute:
            return Naming.ITSELF
        if not self.root:
            return Naming.NOT
        path = str(self.path)
        if "*" in mention or "{" in mention:
            return Naming.AMONG_OTHERS if _fits_glob(path, mention) else Naming.NOT
        ending = "/" + mention.strip("/")
        if f"/{path}".endswith(ending) and not mention.endswith("/"):
            is_plain_word = mention.isalpha() and not mention.endswith("file") and f"`{mention}`" not in text
            return Naming.ITSELF if not is_plain_word and self._is_meant(path, ending, text) else Naming.NOT
        if "/" not in mention or ending[1:] in _WHOLE_PROJECT:
            return Naming.NOT
        folders = [str(folder) for folder in self.path.parents if f"/{folder}".endswith(ending)]
        return Naming.AMONG_OTHERS if any(self._is_meant(one, ending, text) for one in folders) else Naming.NOT

    def _is_meant(self, path: str, ending: str, text: str) -> bool:
        """Of several paths with this ending, it is the one that is given in full, or whose folder the text names."""
        if f"/{path}" == ending and ending[1:].partition(".")[0] not in _IN_ANY_FOLDER:
            return True
        if self._files is None:
            return False
        holders = (f"/{file}/" for file in self._files if ending[1:] in file)
        others = {held[1 : held.index(f"{ending}/") + len(ending)] for held in holders if f"{ending}/" in held} - {path}
        own_folders = set(path.split("/")).difference(_WHOLE_PROJECT, *(other.split("/") for other in others))
        return not others or not own_folders.isdisjoint(re.findall(r"[\w-]+", text))

    @cached_property
    def _files(self) -> list[str] | None:
        """The paths of the checkout's files, or None if git does not answer in time."""
        from graphify.support.git import ask_git  # slow to import, and a full path needs none of this

        if not self.root:
            return None
        if not (self.root / ".git").exists():
            return list(_walked(self.root))
        listing = ask_git(
            self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", timeout=_GIT_SECONDS
        )
        return None if listing is None else normalise(listing).split("\0")


def _root_above(reader: Reader, file: Path) -> Path | None:
    """Return the top of the project's checkout that holds the file, which may be another worktree than the agent's."""
    if not (ours := reader.checkout):
        return None
    nearest = next((folder for folder in file.parents if os.path.exists(folder / ".git")), None)
    other = find_checkout(nearest, reader.root) if nearest and nearest != ours.root else None
    if other and other.identity.main == ours.identity.main:
        return other.root
    return ours.root if file.is_relative_to(ours.root) else None


def _mentions(text: str) -> Iterator[str]:
    """Yield each word that may be a path. A folder that is named in words gets its slash."""
    plain = re.sub(r"\w+://\S+", " ", re.sub(r"(?<![\w/*])\*\*(?=[\w`.])(.+?)(?<![/.])\*\*(?![\w/*])", r"\1", text))
    for word in re.findall(_MENTION, plain, flags=re.ASCII if re.search("[\u3040-\u9fff]", plain) else 0):
        if mention := word.removeprefix("@").removeprefix("./").rstrip(".-"):
            yield mention
    yield from (f"{folder}/" for folder in re.findall(_FOLDER_IN_WORDS, plain))


def _fits_glob(path: str, glob: str) -> bool:
    """A glob is read as in `.gitignore`, but at any depth. One that fits all, and `*emphasis*`, name nothing."""
    fixed = re.sub(r"[*/]", "", glob)
    if not fixed or fixed in _WHOLE_PROJECT or not re.search(r"[./_]", glob):
        return False
    meanings = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "{": "(?:", ",": "|", "}": ")"}
    pattern = "".join(meanings.get(part) or re.escape(part) for part in re.findall(r"\*\*/?|.", glob.strip("/")))
    return glob.count("*") <= 6 and bool(re.search(rf"(?:^|/){pattern}(?:/|$)", path))


def _walked(root: Path) -> Iterator[str]:
    for folder, subfolders, names in islice(os.walk(root), _MAX_FOLDERS):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "node_modules"]
        yield from (normalise(Path(folder, name).relative_to(root).as_posix()) for name in names)
