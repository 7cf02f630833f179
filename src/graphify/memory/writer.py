"""Change a vault: one writer at a time, with the lock held and the index up to date."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from graphify.errors import GraphifyError
from graphify.index.database import Index, with_index
from graphify.index.refresh import check_folder, refresh_notes, refresh_search
from graphify.index.workers import workers
from graphify.memory.editing import with_properties
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.filenames import file_name, kebab
from graphify.memory.files import Files, ReadOnlyError, TextEdit
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import Reader
from graphify.memory.templates import fill_template, find_template
from graphify.notes.paths import normalise, title_of, without_md
from graphify.notes.resolve import folded_name
from graphify.support import feedback
from graphify.support.encoding import valid_unicode
from graphify.support.folders import vault_folder
from graphify.support.secret_filter import redact

T = TypeVar("T")

MAX_TEXT = 100_000  # characters in one memory, entry or page
_WAIT_SECONDS = 600


class Writer(Reader):
    """A turn at changing a vault. `index` shows it as it was when the turn began, or at the last `catch_up`."""

    def __init__(self, root: Path, index: Index, project: str | None, folder: Path | None) -> None:
        super().__init__(root, index, folder)
        self.removed: Counter[str] = Counter()  # what the secret filter took out
        self.project_files = Files(self.checkout.root, self.changed) if self.checkout else None
        self._project_given = project
        self._made_projects: dict[str, str] = {}
        self._written: dict[str, set[str]] = {}  # by name: notes that the index may not know yet
        self._links: ExistingLinks | None = None
        self._chosen: dict[str, str] = {}  # the paths that `note_path` gave to new notes
        self.catch_up()

    def catch_up_with_own_changes(self) -> None:
        """Like `catch_up`, for just the notes that this turn changed. That spares a large vault a second scan."""
        in_vault = (file.relative_to(self.files.root) for file in self.changed if file.is_relative_to(self.files.root))
        paths = {normalise(file.as_posix()) for file in in_vault}
        paths.update(*self._written.values())  # a note that is a symbolic link was changed under another path
        if not paths:
            return
        with workers() as pool:
            for path, problem in sorted(refresh_notes(self.index, self.root, paths, pool).items()):
                feedback.warn(f"{path}: {problem}")
        refresh_search(self.index)

    def clean(self, text: str, *, passive: bool = False) -> str:
        """Remove secrets from outside text. All of it passes through here, be it for a body, a name or a property.

        E-mail addresses and phone numbers are removed only from `passive` text, which nobody asked to keep.
        """
        if len(text) > MAX_TEXT:
            raise GraphifyError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT:,}")
        text = valid_unicode(text).removeprefix("\ufeff").replace("\0", "")
        text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
        text, removed = redact(text, contacts=passive and self.settings.redact_contacts)
        self.removed.update(removed)
        return text.strip()

    # Notes

    def from_template(self, names: tuple[str, ...], title: str, properties: Mapping[str, object]) -> str:
        """Return a new note's text, from the first of these templates that exists."""
        path, template = find_template(self.files, self.settings, *names)
        try:
            return with_properties(fill_template(template, title, self.now), properties)
        except ValueError as error:
            raise GraphifyError(f"{path}: this template has {error}") from error

    def create_note(self, folder: str, title: str, text: Callable[[str], str]) -> str:
        """Create a note under a name that no note, in any folder or case, and no link has. `text` gets that name."""
        name = file_name(title)
        for number in count(1):
            unique = name if number == 1 else f"{name} {number}"
            path = f"{folder}/{unique}.md"
            is_free = not self.notes_called(unique) and not self.files.exists(path) and self.links.allow_new(path)
            if is_free and self.files.create(path, text(unique)):
                break
        self._note_written(path)
        return path

    def note_path(self, path: str, *, may_fulfil: bool = False) -> str:
        """Return where the note that is usually at `path` is, or where to make it so that it takes over no link.

        With `may_fulfil`, the user asked for a note of this name, so unresolved links may come to lead to it.
        """
        if path not in self._chosen:
            spelled = (note for note in self.notes_called(title_of(path)) if note.casefold() == path.casefold())
            found = self.files.other_name(self.on_disk(path)) or next(spelled, path)  # some disks ignore case
            if self.files.exists(self.on_disk(found)):
                return normalise(found)
            self._chosen[path] = self.links.free_path(path, may_fulfil=may_fulfil)
        return self._chosen[path]

    def edit_note(self, path: str, change: TextEdit, start: str | None = None) -> bool:
        """Edit a note as `Files.edit` does. With a text to `start` from, the path must come from `note_path`."""
        is_new = start is not None and not self.files.exists(self.on_disk(path))
        if is_new and not self.links.allow_new(path, may_fulfil=True):
            raise GraphifyError(f"{self.root / path}: cannot be made, since it would change where a link leads")
        if changed := self.files.edit(self.on_disk(path), change, start):
            self._note_written(path)
        return changed

    def move_note(self, path: str, to: str, successor: str | None = None) -> bool:
        """Move a note. Return False if the path is taken, or if a link would lead elsewhere (see `allow_move`)."""
        if not self.links.allow_move(path, to, successor) or not self.files.move(self.on_disk(path), to):
            return False
        self.links.note_moved(path, to)
        self._note_written(to)
        return True

    def check_writable(self, *paths: str) -> None:
        """Raise if one of these notes is read-only. Work on several notes calls this before it changes any."""
        for path in paths:
            self.files.check_writable(self.on_disk(path))

    @property
    def links(self) -> ExistingLinks:
        """The vault's links. It is listed at the first use, so a turn that makes no note does not pay for that."""
        if self._links is None:
            self._links = ExistingLinks(self.files.root, self.index)
            for path in chain.from_iterable(self._written.values()):
                self._links.note_written(path)
        return self._links

    def _note_written(self, path: str) -> None:
        self._written.setdefault(folded_name(path), set()).add(path)
        if self._links and self.files.exists(self.on_disk(path)):
            self._links.note_written(path)

    def notes_called(self, title: str) -> list[str]:
        """Return the paths of the notes with this title, in any case, including those written in this turn."""
        return sorted({*super().notes_called(title), *self._written.get(folded_name(title), ())})

    def link(self, path: str, subpath: str = "") -> str:
        """Return a wiki-link to a note. Wiki and journal names repeat across projects, so those get the whole path.

        A memory's name is its own, and a link by that alone still holds when the memory is archived.
        """
        title = title_of(path)
        if path.startswith(f"{self.settings.memory_folder}/") and len(self.notes_called(title)) <= 1:
            return f"[[{title}{subpath}]]"
        return f"[[{without_md(path)}{subpath}|{title}]]"

    # Projects

    @cached_property
    def project(self) -> str:
        """The project that was asked for, or else the one whose folder we are in."""
        if self._project_given is None:
            return self.own_project
        if not (name := kebab(self.clean(self._project_given))):
            raise GraphifyError(f"{self._project_given!r} is no name for a project")
        return name

    @contextmanager
    def writing_as(self, *, project: str, now: datetime | None = None) -> Iterator[None]:
        """Within this block, write for another project or as of another time."""
        usual = self.project, self.now, self.today
        self.project = project
        self.now = now or self.now
        self.today = self.now.date().isoformat()
        try:
            yield
        finally:
            self.project, self.now, self.today = usual

    def project_note(self, name: str) -> str | None:
        """Return a project's note, made if need be. It records which folders and remotes are this project."""
        if name == GLOBAL:
            return None
        if name not in self._made_projects:
            path, keys = self._projects.get(name, ("", set()))
            path = path or self.note_path(f"{self.settings.projects_folder}/{name}.md")
            wanted = self.checkout.identity.keys_to_store(keys) if self.checkout and name == self.own_project else []
            properties = {"type": "project", "project": name}
            changes = {} if keys.issuperset(wanted) else {**properties, "project_keys": wanted}
            if changes or not self.files.exists(self.on_disk(path)):
                start = self.from_template(("project",), name, properties)
                try:
                    self.edit_note(path, lambda text: with_properties(text, changes), start)
                except ReadOnlyError as error:
                    if not self.files.exists(self.on_disk(path)):
                        raise
                    feedback.warn(f"this folder is not recorded as the project's: {error}")
            self._made_projects[name] = path
        return self._made_projects[name]


def write(root: Path, work: Callable[[Writer], T], project: str | None = None, folder: Path | None = None) -> T:
    """Wait for our turn at the vault, and do `work`. `folder` decides the project; by default the current one does."""
    from filelock import FileLock, Timeout

    def turn(index: Index) -> T:
        writer = Writer(root, index, project, folder)
        result = work(writer)
        if writer.removed:
            said = ", ".join(f"{kind} ({number})" for kind, number in sorted(writer.removed.items()))
            feedback.warn(f"left out of what was written: {said}")
        return result

    check_folder(root)
    try:
        with FileLock(_lock_file(root), timeout=_WAIT_SECONDS):
            return with_index(root, turn)
    except Timeout as error:
        raise GraphifyError(f"{root}: another graphify has been writing for ten minutes; try again") from error
    except OSError as error:
        raise GraphifyError(f"{error.filename or root}: {error.strerror}") from error


def is_vault_locked(root: Path) -> bool:
    """Tell whether someone has their turn at the vault just now."""
    from filelock import FileLock

    try:
        with FileLock(_lock_file(root), timeout=0):
            return False
    except OSError:  # as a timeout is; `write` reports any other
        return True


def _lock_file(root: Path) -> Path:
    return vault_folder("state", root) / "write.lock"


def preview(root: Path, work: Callable[[Writer], T], project: str | None = None, folder: Path | None = None) -> T:
    """Do `work` like `write`, but without the lock, so it never waits. The work must change nothing."""
    check_folder(root)
    return with_index(root, lambda index: work(Writer(root, index, project, folder)))
