"""The only code that changes a user's files. A change is whole or not made, and keeps what others wrote meanwhile."""

import operator
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.memory.filenames import other_paths
from graphify.support import feedback
from graphify.support.atomic import draft_file
from graphify.support.file_access import (
    delete_file,
    patiently,
    read_bytes,
    refuse_while_written,
    rename_file,
    replace_file,
    replace_now,
)
from graphify.support.paths import long_path, real_path

MAX_FILE_MB = 100
_TRIES = 20
_BOM = "\ufeff"

TextEdit = Callable[[str], str]


class ReadOnlyError(GraphifyError):
    """A file's or folder's permissions forbid changing it."""


class Files:
    """The files under one folder, by their paths in it. Text has line feeds here, whatever it has on the disk.

    Our own processes take turns by the vault's lock. An editor does not, so a file is read again before it is replaced.
    """

    def __init__(self, root: Path, changed: set[Path]) -> None:
        self.root = root.resolve()
        self._changed = changed

    def locate(self, path: str) -> Path:
        """Return the real file, so that a symbolic link is written through. Raise if it is outside the root."""
        file = real_path(self.root / path)
        if not file.is_relative_to(self.root):
            raise GraphifyError(f"{self.root / path}: leads out of {self.root}, so it is left alone")
        return file

    def exists(self, path: str) -> bool:
        """Tell whether the path is taken, even by a broken symbolic link."""
        return os.path.lexists(long_path(os.path.join(self.root, path)))

    def read(self, path: str) -> str | None:
        """Return a file's text, or None if it is missing."""
        raw = self._raw(self.root / path)
        return None if raw is None else _with_line_feeds(raw)

    def other_name(self, path: str) -> str | None:
        """Return the file that was made in place of `path` so as not to take over a link, or None."""
        return next(filter(self.exists, other_paths(path)), None)

    def check_writable(self, path: str) -> None:
        """Raise if the file, or the folder that it would be made in, is read-only.

        Work that changes several files calls this first, so that it does not stop halfway.
        """
        _check_writable(self.locate(path))

    def create(self, path: str, text: str) -> bool:
        """Create a file that is no more open to others than its folder. Return False if it exists already."""
        file = self.locate(path)
        self.make_folder(file.parent)
        with draft_file(file, [text.encode()]) as draft:
            _inherit_permissions(draft)
            created = _rename_if_free(draft, long_path(file))
        if created:
            self._changed.add(file)
        return created

    def edit(self, path: str, change: TextEdit, start: str | None = None) -> bool:
        """Apply `change`, and return whether it changed anything. It may be retried; a ValueError is the file's fault.

        A missing file is an error, unless there is a text to `start` from.
        """
        file = self.locate(path)
        for _ in range(_TRIES):
            if (raw := self._raw(file)) is None and start is None:
                raise GraphifyError(f"{file}: is no longer there")
            old = (start or "") if raw is None else _with_line_feeds(raw)
            try:
                new = change(old)
            except ValueError as error:
                raise GraphifyError(f"{file}: is left as it is: {error}") from error
            if raw is None:
                if self.create(path, new):
                    return True
            elif new == old:
                return False
            else:
                _check_writable(file)
                with draft_file(file, [_with_endings_of(raw, new).encode()]) as draft:
                    if patiently(partial(self._replace_if_unchanged, file, raw, draft)):
                        self._changed.add(file)
                        return True
        raise GraphifyError(f"{file}: keeps being changed by another program; try again")

    def move(self, path: str, to: str) -> bool:
        """Move a file, or return False if the name is taken. A symbolic link still leads to the same file."""
        source, target = self._entry(path), self._entry(to)
        if os.path.lexists(long_path(target)):
            return False
        _check_writable(source)
        self.make_folder(target.parent)
        if source.is_symlink() and not source.readlink().is_absolute():
            target.symlink_to(os.path.relpath(source.parent / source.readlink(), target.parent))
            source.unlink()
        else:
            rename_file(source, target)
        self._changed.update((source, target))
        return True

    def check_erasable(self, path: str) -> None:
        """Raise if `erase` would."""
        _check_writable(self._entry(path))

    def erase(self, path: str) -> None:
        """Delete a file. Of a symbolic link, only the link is deleted."""
        self.check_erasable(path)
        file = self._entry(path)
        if file.is_symlink():
            feedback.warn(f"{path}: was a symbolic link; the text is still in {os.path.realpath(file)}")
        elif file.exists() and file.stat().st_nlink > 1:
            feedback.warn(f"{path}: was a hard link; the text is still there under the file's other names")
        delete_file(file)
        self._changed.add(file)

    def make_folder(self, folder: Path) -> None:
        """Create a folder and its parents, if they are missing."""
        _check_writable(folder)
        folders = map(long_path, (folder, *folder.parents))
        try:
            for missing in reversed([above for above in folders if not above.is_dir()]):
                missing.mkdir(exist_ok=True)
                _inherit_permissions(missing)
        except OSError as error:
            raise GraphifyError(f"{folder}: cannot be made a folder: {error.strerror}") from error

    def _entry(self, path: str) -> Path:
        """Like `locate`, but a link in the last place is not followed."""
        return self.locate(os.path.dirname(path)) / os.path.basename(path)

    def _replace_if_unchanged(self, file: Path, raw: str, draft: Path) -> bool:
        """Whoever has the file open may be saving it, so each try looks at it again."""
        refuse_while_written(file)
        if self._raw(file) != raw:
            return False
        _replace(long_path(file), draft)
        return True

    @staticmethod
    def _raw(file: Path) -> str | None:
        try:
            if long_path(file).stat().st_size > MAX_FILE_MB << 20:
                raise GraphifyError(f"{file}: is over {MAX_FILE_MB} MB, so it is left alone")
            return read_bytes(file).decode()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except UnicodeDecodeError as error:
            raise GraphifyError(f"{file}: is not UTF-8 text, so it is left alone; save it as UTF-8") from error
        except OSError as error:
            raise GraphifyError(f"{file}: cannot be read: {error.strerror}") from error


def _check_writable(file: Path) -> None:
    """Check the mode bits ourselves: they do not stop root, and a rename can replace a read-only file."""
    nearest = next(path for path in map(long_path, (file, *file.parents)) if os.path.lexists(path))
    for path in (nearest,) if nearest.is_dir() else (nearest, nearest.parent):
        if sys.platform == "win32" and path.is_dir():
            continue  # there a folder is marked read-only to give it an icon, as Documents and OneDrive's are
        if not path.is_symlink() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise ReadOnlyError(f"{path}: is read-only, so it is left alone")


def _inherit_permissions(new: Path) -> None:
    """Limit a new file's or folder's permissions to its parent's. If root made it, give it to the parent's owner."""
    with suppress(OSError):  # some file systems have no modes or owners
        folder = new.parent.stat()
        closed = stat.S_IRWXG | stat.S_IRWXO
        new.chmod(stat.S_IMODE(new.stat().st_mode) & ~(closed & ~folder.st_mode))
        if new.stat().st_uid == 0 and folder.st_uid != 0:
            os.chown(new, folder.st_uid, folder.st_gid)


def _replace(file: Path, draft: Path) -> None:
    """Replace the file atomically, or in place if that would lose its owner or its other hard links."""
    if file.stat().st_nlink == 1 and _copy_metadata(file, draft):
        replace_now(draft, file)
        return
    with file.open("r+b") as stream:  # should we be killed in here, the draft stays beside it
        stream.write(read_bytes(draft))
        stream.truncate()
        os.fsync(stream.fileno())


def _copy_metadata(file: Path, draft: Path) -> bool:
    """Give the draft the file's owner, group and extended attributes. False if we may not."""
    import shutil  # slow to import for a hook, which only reads

    old, new = file.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except OSError:
            return False
    with suppress(OSError):
        shutil.copystat(file, draft)
    os.utime(draft)  # the old times came along
    return True


def _rename_if_free(draft: Path, file: Path) -> bool:
    try:
        if sys.platform == "win32":  # where a rename fails if the name is taken, and OneDrive refuses hard links
            rename_file(draft, file)
            return True
        os.link(draft, file)  # unlike a rename, this fails if the name is taken
    except FileExistsError:
        return False
    except OSError:  # FAT and some synced folders have no hard links
        if os.path.lexists(file):
            return False
        replace_file(draft, file)
    return True


def _with_line_feeds(raw: str) -> str:
    return raw.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


def _with_endings_of(raw: str, text: str) -> str:
    """Give `text` the byte-order mark of `raw`. Old lines keep their endings; new ones get the commonest."""
    mark = _BOM if raw.startswith(_BOM) else ""
    if "\r" not in raw:
        return mark + text
    old = raw.removeprefix(_BOM).encode().splitlines(keepends=True)
    new = text.encode().splitlines(keepends=True)
    ends = [line[len(line.rstrip(b"\r\n")) :] for line in old]
    usual = max((b"\r\n", b"\n", b"\r"), key=ends.count)
    lines = [line.replace(b"\n", usual) for line in new]
    if len(set(ends) - {b""}) > 1:
        plain = [line.removesuffix(end) + b"\n" if end else line for line, end in zip(old, ends, strict=True)]
        for before, after in _same_lines(plain, new):
            if ends[before]:
                lines[after] = new[after].replace(b"\n", ends[before])
    return mark + b"".join(lines).decode()


def _same_lines(old: list[bytes], new: list[bytes]) -> list[tuple[int, int]]:
    """Pair the old and the new number of each line that stays, be it as it was or edited in its place."""
    from difflib import SequenceMatcher  # slow to import for a hook, which only reads

    matcher = SequenceMatcher(None, old, new)
    matched = sum(block.size for block in matcher.get_matching_blocks())
    # Where lines repeat, the matcher may see a move though nothing has moved.
    if len(old) == len(new) and sum(map(operator.eq, old, new)) >= matched:
        return [(number, number) for number in range(len(old))]
    pairs: list[tuple[int, int]] = []
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            pairs += zip(range(start, end), range(new_start, new_end), strict=True)
    return pairs
