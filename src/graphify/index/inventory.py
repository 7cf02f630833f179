"""List and read the files that the index is made from: the vault's notes, its other files, and joined folders."""

import os
import re
import stat
import unicodedata
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL for every question
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.unread import Unread
from graphify.notes.exclusions import Exclusions, GitIgnoreRules
from graphify.notes.exports import EXPORT_NAMES, is_export
from graphify.notes.paths import extension, kind_of, normalise
from graphify.notes.scan import (
    ATTACHMENT,
    EXCLUDED,
    UNSETTLED,
    FileEntries,
    Listing,
    recent_times,
    scan,
    stamp_of,
    walk_folders,
)
from graphify.notes.template_folders import Templates
from graphify.settings import VaultSettings, user_settings
from graphify.support.credentials import is_credential_file
from graphify.support.file_access import open_to_read
from graphify.support.folders import vault_folder
from graphify.support.graph_folders import graph_folder, graphed_repository
from graphify.support.paths import long_path
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

SCOPE_VERSION = 1
_VAULT_NOTES = 100
_SNAPSHOTS = (
    r"(?:^|/)(?:__\w*(?:snapshots|screenshots)__|(?:tests?|e2e)/(?:.*/)?[^/]*(?:baseline|golden|snapshot)[^/]*)/"
)


class BuildScope(NamedTuple):
    """What a graph covers beyond the vault's notes. It holds this machine's paths, so it is the user's state."""

    attachments: bool
    joined: dict[str, str]  # folders, by the name that their files' paths start with


def read_build_scope(root: Path) -> BuildScope:
    """Return the stored scope; by default, the notes alone. A repository's graph has the notes and that repository."""
    if repository := graphed_repository.get():
        name = _free_name(Path(repository.name), {name.lower() for name in os.listdir(root)})
        return BuildScope(attachments=False, joined={name: str(repository.folder)})
    try:
        return read_state_file(_scope_file(root), SCOPE_VERSION, _parse_scope) or BuildScope(False, {})
    except DamagedError as error:
        raise GraphifyError(f"{error}; delete it and build again") from error


def _parse_scope(stored: dict[str, Any]) -> BuildScope:
    return BuildScope(bool(stored["attachments"]), {name: os.fspath(path) for name, path in stored["joined"].items()})


def node_of_file(root: Path, file: Path) -> str | None:
    """Return the path that a file has in the graph, if it is in the vault or in a joined folder."""
    for name, folder in {"": str(root), **read_build_scope(root).joined}.items():
        if file.is_relative_to(folder):
            return normalise(Path(name, file.relative_to(folder)).as_posix())
    return None


def change_build_scope(root: Path, attachments: bool, join: list[Path], leave: list[Path]) -> None:
    """Store whether attachments are read, add the folders in `join`, and take out those in `leave`."""
    old = read_build_scope(root)
    joined = {name: folder for name, folder in old.joined.items() if Path(folder) not in leave}
    for folder in leave:
        if str(folder) not in old.joined.values():
            raise GraphifyError(f"{folder}: is not joined to this vault")
    for folder in join:
        if not folder.is_dir():
            raise GraphifyError(f"{folder}: no such folder")
        if folder.is_relative_to(root):
            raise GraphifyError(f"{folder}: is in the vault; `--attachments` reads what is there")
        if str(folder) not in joined.values():
            joined[_free_name(folder, {name.lower() for name in (*joined, *os.listdir(root))})] = str(folder)
    if (new := BuildScope(attachments, joined)) != old:
        write_state_file(_scope_file(root), SCOPE_VERSION, new._asdict())


def _free_name(folder: Path, taken: set[str]) -> str:
    name = normalise(folder.name).lstrip(".").replace(":", "-") or "joined"
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 3)))
    return next(candidate for candidate in names if candidate.lower() not in taken)


def _scope_file(root: Path) -> Path:
    return vault_folder("state", root) / "reach.json"


class ReaderChoice(NamedTuple):
    """How a file that is no note is read."""

    reader: str
    max_mb: float
    setup: str  # what else the reading depends on
    is_joined: bool


class Inventory(NamedTuple):
    """The files to index, and those that were passed over."""

    listing: Listing
    readers: dict[str, ReaderChoice]  # by path
    unread: Unread
    passed_over: int  # attachments of a vault that was known for one only by its notes
    folders: dict[str, str]  # where the joined folders are, by name; the vault's name is empty


def take_inventory(root: Path, settings: VaultSettings) -> Inventory:
    """Scan the vault and its joined folders."""
    scope = read_build_scope(root)
    is_vault = _is_in_obsidian_vault(root)
    listing, others = scan(root, None if is_vault else GitIgnoreRules(root))
    if repository := graphed_repository.get():
        others = []  # they may be another project's code
        _leave_out_folder(listing, root, repository.folder)
    # A vault that is shared or cloned often comes without its `.obsidian`.
    notes = len(listing.stamps) - sum(path in listing.stamps for path, _ in others)
    seems_a_vault = not is_vault and notes >= max(_VAULT_NOTES, 4 * len(others))
    passed_over = len(others) if seems_a_vault and not scope.attachments else 0
    on_disk = {name: Path(folder).as_posix() for name, folder in {"": str(root), **scope.joined}.items()}
    unread = Unread(types=Counter(), lacking=Counter())
    inventory = Inventory(listing, readers={}, unread=unread, passed_over=passed_over, folders=on_disk)
    if scope.attachments and is_vault:  # Obsidian lists what git ignores, but it is not read
        folders = walk_folders(root, Exclusions(root), {}, GitIgnoreRules(root))
        seen = {entry.path for _, files in folders for _, entry in files}
        _add(inventory, [(path, entry) for path, entry in others if entry.path in seen], joined=False)
    elif scope.attachments:
        _add(inventory, others, joined=False)
    elif not (is_vault or seems_a_vault):
        _add(inventory, _without_snapshots(others), joined=False)
    for name, folder in scope.joined.items():
        _add(inventory, _without_snapshots(_joined(root, name, Path(folder), listing)), joined=True)
    return inventory


def list_notes(root: Path, paths: Collection[str]) -> Listing:
    """Return what `take_inventory` would list of the notes with these paths."""
    folders = {folder.as_posix() for path in paths for folder in PurePosixPath(path).parents}
    listing, _ = scan(root, None if _is_in_obsidian_vault(root) else GitIgnoreRules(root), only={*paths, *folders})
    return listing._replace(stamps={path: stamp for path, stamp in listing.stamps.items() if kind_of(path) == "note"})


def _is_in_obsidian_vault(root: Path) -> bool:
    return any(os.path.isdir(os.path.join(folder, ".obsidian")) for folder in (root, *root.parents))


def _leave_out_folder(listing: Listing, root: Path, folder: Path) -> None:
    """Keep a repository that lies inside the vault from being listed twice."""
    if folder.is_relative_to(root):
        start = normalise(folder.relative_to(root).as_posix()) + "/"
        for path in [path for path in listing.stamps if path.startswith(start)]:
            del listing.stamps[path]


def _without_snapshots(files: FileEntries) -> FileEntries:
    """Leave out tests' reference pictures, which are many, say nothing, and would each take seconds of OCR."""
    return [(path, entry) for path, entry in files if not (path.endswith(".png") and re.search(_SNAPSHOTS, path))]


def _joined(root: Path, name: str, folder: Path, listing: Listing) -> FileEntries:
    if not folder.is_dir():
        listing.problems[f"{name}/"] = f"is joined, but {folder} is not there; `build --without` takes it out"
        return []
    problems: dict[str, str] = {}
    exclusions = Exclusions(folder)
    vault = root.relative_to(folder).as_posix().lower() if root.is_relative_to(folder) else ""
    wanted = []
    for _, files in walk_folders(folder, exclusions, problems, GitIgnoreRules(folder), left_out=vault):
        for on_disk, entry in files:
            path = normalise(on_disk)
            is_excluded = exclusions.excludes(path) or (entry.is_symlink() and exclusions.excludes_target(entry))
            if not is_excluded and not (entry.name in EXPORT_NAMES and is_export(entry.path)):
                wanted.append((f"{name}/{path}", entry))
    listing.problems.update({f"{name}/{path}": problem for path, problem in problems.items()})
    return wanted


def _add(inventory: Inventory, files: FileEntries, joined: bool) -> None:
    if not files:
        return
    from graphify.sources.readers import READERS, is_installed, reader_of

    listing = inventory.listing
    recently = recent_times()
    settings = user_settings()
    for path, entry in files:
        if listing.stamps.get(path) == EXCLUDED or (joined and path in listing.stamps):
            continue
        if is_credential_file(path) or (entry.is_symlink() and is_credential_file(os.path.realpath(entry.path))):
            continue
        if not (name := "markdown" if extension(path) == "md" else reader_of(entry.path)):
            inventory.unread.add(path)
            continue
        if not is_installed((reader := READERS[name]).extra):
            inventory.unread.add(path, extra=reader.extra)
            continue
        helpers = filter(is_installed, reader.helped_by)
        setup = " ".join([*helpers, *(str(getattr(settings, key)) for key in reader.settings)])
        stamp = stamp_of(entry, recently)
        listing.stamps[path] = stamp if stamp == UNSETTLED else f"{stamp} {setup}"
        listing.respelled[path] = long_path(entry.path)
        inventory.readers[path] = ReaderChoice(name, reader.max_mb, setup, joined)


class FileContent(NamedTuple):
    """A file's text, or the problem with reading it."""

    stamp: str
    text: str = ""
    problem: str = ""  # completes a sentence that starts with the path

    @property
    def digest(self) -> str:
        """A digest that changes when the text or the problem does."""
        if self.stamp in (ATTACHMENT, EXCLUDED):
            return self.stamp
        return blake2b(f"{self.problem}\0{self.text}".encode(), digest_size=16).hexdigest()


class SourceFile(NamedTuple):
    """A file to index, and how to read it."""

    path: str
    on_disk: str
    stamp: str
    max_file_mb: float
    reader: str = ""  # for a file that is no note; its content's `text` is then only a digest of its bytes
    setup: str = ""  # what else its reading depends on
    readings: str = ""  # the folder with what the engines made
    is_joined: bool = False
    hidden_links: frozenset[str] = frozenset()  # in a journal: the pages whose entries are left out
    templates: Templates = Templates()

    def read(self) -> FileContent:
        """Return the file's content. A file that cannot be read gives a problem, never an error."""
        if self.stamp in (ATTACHMENT, EXCLUDED):
            return FileContent(self.stamp)
        try:
            status = os.stat(long_path(self.on_disk))
            if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
                return FileContent(self.stamp, problem="is not a regular file")
            if status.st_size > self.max_file_mb * 1_000_000:
                setting = "" if self.reader else " (`max_file_mb`)"
                return FileContent(self.stamp, problem=f"is over the size limit of {self.max_file_mb:g} MB{setting}")
            if self.reader:
                with open_to_read(self.on_disk) as raw:
                    from hashlib import file_digest

                    digest = file_digest(raw, "sha256").hexdigest()
                return FileContent(self.stamp, f"{self.reader} {self.setup} {digest}")
            with open_to_read(self.on_disk, buffering=0) as file:  # text mode takes twice as long for a small file
                text = file.read().decode().removeprefix("\ufeff")
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            return FileContent(self.stamp, unicodedata.normalize("NFC", text))
        except UnicodeDecodeError:
            return FileContent(self.stamp, problem="is not UTF-8 text; save it as UTF-8")
        except OSError as error:  # it may pass, so try again next time
            return FileContent(UNSETTLED, problem=f"cannot be read: {error.strerror}")


def readings_folder(root: Path) -> Path:
    """Return the folder that caches what OCR and transcription made."""
    return graph_folder("cache", root) / "readings"
