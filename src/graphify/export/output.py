"""The output folder: which of its files are up to date, and which are not ours to replace."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from graphify.errors import GraphifyError
from graphify.export import COUNTS
from graphify.export.access import ignore_exports
from graphify.graph.algorithms import ClusteringMethod
from graphify.index.inventory import BuildScope, read_build_scope
from graphify.notes.exports import EDITED, FILES, is_export
from graphify.support.atomic import write_atomically
from graphify.support.file_access import delete_file, read_bytes, rename_file, replace_file
from graphify.support.graph_folders import graph_folder, graph_of, graph_subject, recorded_repositories
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.vault_identity.recognise import path_after_move

RECORD_VERSION = 1
_RECEIPT_VERSION = 1
# People write in the report and draw on the picture, so these two show an edit even without our record.
_CHECKSUMMED = (FILES["report"], FILES["svg"])
_CHECKSUM = re.compile(rb"<!-- checksum ([0-9a-f]{8}) -->")


class WrittenFile(NamedTuple):
    """One export, as it was written."""

    text: bool
    stamp: str
    checksum: int | None = None  # tells it apart once copying has changed its stamp


class Draft(NamedTuple):
    """A complete temporary file that is to become an export."""

    file: Path
    checksum: int


class OutputRecord(NamedTuple):
    """Where exports are and how each was made. It is state and not cache, since a purge has to find them all."""

    folder: Path  # its real path
    method: ClusteringMethod
    reach: BuildScope
    files: dict[str, WrittenFile]  # by name
    upcoming: tuple[int, ...] = ()  # the checksums of the drafts that a build was about to move into place


def records_of(root: Path) -> list[OutputRecord]:
    """Return the records of the vault's output folders, the most recently built last."""

    def parse(stored: dict[str, Any]) -> OutputRecord:
        files = {name: WrittenFile(**written) for name, written in stored["files"].items()}
        method = ClusteringMethod(**stored["method"])
        folder = graph_subject(root) / stored["folder"]
        return OutputRecord(folder, method, BuildScope(**stored["reach"]), files, tuple(stored.get("upcoming", ())))

    found = _from_receipts(root)
    for file in sorted(graph_folder("state", root).glob("output-*.json"), key=os.path.getmtime):
        with suppress(DamagedError):
            if record := read_state_file(file, RECORD_VERSION, parse):
                found.pop(record.folder, None)
                found[record.folder] = record
    return list(found.values())


def _from_receipts(root: Path) -> dict[Path, OutputRecord]:
    """Read the first release's records: it kept only the options of a folder's last build, in the cache."""
    found = {}
    for file in sorted(graph_folder("cache", root).glob("exports-*-v1.json"), key=os.path.getmtime):
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
            receipt = json.loads(read_bytes(file))
            made = receipt["made"]
            folder = path_after_move(root, Path(os.path.realpath(receipt["folder"])))
            with_text = {FILES[form] for form in made["formats"] if made["text"]}
            files = {name: WrittenFile(name in with_text, stamp) for name, (_, stamp) in receipt["files"].items()}
            found[folder] = OutputRecord(folder, ClusteringMethod(*made["method"]), read_build_scope(root), files)
    return found


class OutputFolder:
    """One vault's exports in one folder. A receipt in the cache says what each was made from."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self._real = Path(os.path.realpath(folder))
        self.record = next((record for record in records_of(root) if record.folder == self._real), None)
        self._written = dict(self.record.files) if self.record else {}
        self.warnings: list[str] = []
        name = f"exports-{blake2b(os.fsencode(self._real), digest_size=8).hexdigest()}-v{_RECEIPT_VERSION}.json"
        self._receipt_file = graph_folder("cache", root) / name
        try:
            receipt = json.loads(read_bytes(self._receipt_file))
            self._files = dict(receipt["files"])
            self.counts = {name: receipt["counts"][name] for name in COUNTS}
        except (OSError, ValueError, TypeError, KeyError):
            self._files = {}
            self.counts = {}

    def is_current(self, name: str, inputs: str) -> bool:
        """Return whether the export was made from these inputs and is untouched since."""
        return name in self._written and self._files.get(name) == [inputs, file_stamp(self.folder / name)]

    def as_written(self) -> dict[str, bool]:
        """Return the exports that are still as this vault's build left them, and whether each has text."""
        return {name: file.text for name, file in self._written.items() if _is_unchanged(self.folder / name, file)}

    def why_not_replaceable(self, name: str) -> str:
        """Return why the file of this name must not be replaced, or "" if it may be."""
        path = self.folder / name
        written = self._written.get(name)
        if not os.path.lexists(path) or (written and written.stamp == file_stamp(path)):
            return ""
        if path.is_file() and not path.is_symlink() and not path.stat().st_size:  # there is nothing to lose
            return ""
        return "" if is_export(path) else "was not written by this graphify"

    def is_edited(self, name: str) -> bool:
        """Return whether this is an export that someone has changed since it was written."""
        path = self.folder / name
        written = self._written.get(name)
        if not is_export(path) or (written and _is_unchanged(path, written)):
            return False
        content = read_bytes(path).replace(b"\r\n", b"\n")  # git may have changed the line ends
        if name in _CHECKSUMMED and (comment := _CHECKSUM.search(content)):
            return int(comment[1], 16) != crc32(content[: comment.start()] + content[comment.end() :])
        upcoming = self.record.upcoming if self.record else ()
        return written is not None and crc32(content) not in (written.checksum, *upcoming)

    def _set_aside(self, name: str) -> None:
        """Rename an edited export, to a name whose extension is not read back as a note."""
        names = (f"{name}{EDITED}{number}" for number in count(1))
        aside = next(free for free in names if not os.path.lexists(self.folder / free))
        self.warnings += ignore_exports(self.folder, [aside])
        try:
            rename_file(self.folder / name, self.folder / aside)
        except OSError as error:
            raise GraphifyError(f"{self.folder / name}: was edited, and cannot be renamed: {error.strerror}") from error
        self.warnings.append(f"{self.folder / name}: has been edited, so your version is kept as {aside}")

    def make_folder(self, mode: int) -> None:
        """Create the folder if it is missing."""
        try:
            self.folder.mkdir(mode=mode, parents=True, exist_ok=True)
        except OSError as error:
            raise GraphifyError(f"{self.folder}: cannot be made a folder: {error.strerror}") from error

    def replace(self, drafts: dict[str, Draft], inputs: str, text: bool, method: ClusteringMethod) -> None:
        """Move the drafts into place, by the names of their exports. An edited export is kept under another name."""
        edited = [name for name in drafts if self.is_edited(name)]
        # Recorded first, or after a crash the new files would look like the old ones, edited.
        self._save_record(method, upcoming=[draft.checksum for draft in drafts.values()])
        for name, draft in drafts.items():
            path = self.folder / name
            if name in edited:
                self._set_aside(name)
            try:
                replace_file(draft.file, path)
            except OSError as error:
                self._save_record(method)  # of those that have been moved
                raise GraphifyError(f"{path}: cannot be written: {error.strerror}") from error
            self._files[name] = [inputs, file_stamp(path)]
            self._written[name] = WrittenFile(text, file_stamp(path), draft.checksum)
        self._save_record(method)

    def save_receipt(self, counts: dict[str, Any]) -> None:
        """Store what each export was made from, and the size of the graph."""
        self.counts = counts
        write_atomically(self._receipt_file, [json.dumps({"files": self._files, "counts": counts}).encode()])

    def _save_record(self, method: ClusteringMethod, upcoming: Sequence[int] = ()) -> None:
        folder, record_file = self._record_place()
        record = {
            "folder": str(folder),
            "method": method._asdict(),
            "reach": read_build_scope(self.root)._asdict(),
            "files": {name: written._asdict() for name, written in self._written.items()},
            "upcoming": upcoming,
        }
        write_state_file(record_file, RECORD_VERSION, record)
        # The vault's other graphs give the folder up, or they would take these exports for theirs, edited.
        for repository in [None, *recorded_repositories(self.root)]:
            with graph_of(repository):
                if (other := self._record_place()[1]) != record_file:
                    delete_file(other)

    def _record_place(self) -> tuple[Path, Path]:
        """Return the folder as it is recorded, and the record's file. One in the vault or repository moves with it."""
        top = graph_subject(self.root)
        folder = self._real.relative_to(top) if self._real.is_relative_to(top) else self._real
        name = f"output-{blake2b(os.fsencode(folder), digest_size=8).hexdigest()}.json"
        return folder, graph_folder("state", self.root) / name


def with_checksum(name: str, chunks: Iterable[bytes]) -> Iterable[bytes]:
    """Return an export's chunks, with a checksum after its signature (the first comment) if people edit such files."""
    if name not in _CHECKSUMMED:
        return chunks
    content = b"".join(chunks).replace(b"\r\n", b"\n")
    return [content.replace(b"-->", b"--><!-- checksum %08x -->" % crc32(content), 1)]


def _is_unchanged(path: Path, written: WrittenFile) -> bool:
    if written.stamp == file_stamp(path):
        return True
    if written.checksum is None:  # the first release kept none; a move to another disk keeps size and time
        return written.stamp.split()[:2] == file_stamp(path).split()[:2]
    return is_export(path) and crc32(read_bytes(path)) == written.checksum


def file_stamp(path: Path) -> str:
    """Return the file's size, time and inode, or "" if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"
