"""Find the memory notes that are copies of another, as a sync conflict or "Make a copy" leaves them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.paths import title_of

# How Syncthing, Dropbox, Obsidian Sync and Nextcloud mark the side that lost. Other tools only lengthen the name.
_CONFLICT_MARK = r"(?i)sync-conflict-\d|\(.*(?:conflicted copy|case conflict).*\)"
_LINKS = ("Tags: ", "Project: ", "Related: ")


class Copy(NamedTuple):
    """What a copied memory is a copy of."""

    original: str
    adds_nothing: bool  # it has the original's text, or is the side that a sync tool set aside


class _Note(NamedTuple):
    path: str
    title: str  # in lower case
    project: str | None
    text: str
    has_id: bool


def find_copies(index: Index, archive: str, among: Iterable[str] | None = None) -> dict[str, Copy]:
    """Return the copies, by path. `archive` is the archive inside the memory folder.

    A note that was both renamed and reworded is a memory of its own, and so is one that was given to another project.
    With `among`, only the answer for those paths is complete.
    """
    folder = archive.rpartition("/")[0]
    groups = index.lookalike_memories(folder, among)
    archived = index.archived_notes(archive) if groups else set()
    copies: dict[str, Copy] = {}
    for paths in groups:
        copies.update(_copies_among([_read(index, path) for path in paths], archived, folder))
    return copies


def retired_copies(index: Index, archive: str) -> dict[int, str]:
    """Return the paths of the copies whose original is archived, by file id."""
    archived = index.archived_notes(archive)
    paths = [path for path, copy in find_copies(index, archive).items() if copy.original in archived]
    return index.paths(paths=paths)


def is_named_after(title: str, original: str) -> bool:
    """Tell whether a title extends another, as `Tasks 2`, `Tasks-LAPTOP` and `Copy of Tasks` do `Tasks`."""
    return len(title) > len(original) and (title.startswith(original) or title.endswith(original))


def _copies_among(notes: list[_Note], archived: set[str], folder: str) -> Iterator[tuple[str, Copy]]:
    def original_first(note: _Note) -> tuple[bool, bool, int, str]:
        # A memory is named after its opening words. If a sync brings an archived note back, the archived one counts.
        is_named_after_text = note.title in note.text.lower()
        return not is_named_after_text, note.path not in archived, len(note.title), note.path

    # Otherwise the id could mean a copy that the user keeps elsewhere, and `forget` would take that one.
    likely = [note for note in notes if note.path.startswith(f"{folder}/")] or notes
    shortest = min((note.title for note in likely), key=len)
    original = min((note for note in likely if not is_named_after(note.title, shortest)), key=original_first)
    for note in notes:
        if note is original:
            continue
        has_its_name = note.title == original.title or is_named_after(note.title, original.title)
        if has_its_name and re.search(_CONFLICT_MARK, note.title.removeprefix(original.title)):
            yield note.path, Copy(original.path, adds_nothing=True)
        elif note.project == original.project and (note.text == original.text or (has_its_name and note.has_id)):
            yield note.path, Copy(original.path, adds_nothing=note.text == original.text)


def _read(index: Index, path: str) -> _Note:
    (file,) = index.files(paths=[path])
    key = index.property_values("id", lower=True, paths=[path])[path]
    texts = [text for _, kind, text, _ in index.blocks(file.id) if kind != "property" and not text.startswith(_LINKS)]
    return _Note(path, title_of(path).lower(), file.project, "\n".join(texts), has_id=bool(key))
