"""The only code that changes a user's files. A change is whole or not made, and keeps what others wrote meanwhile."""

import os
from collections.abc import Callable
from difflib import SequenceMatcher
from pathlib import Path

from graphify.atomic import drafted
from graphify.errors import GraphifyError

MAX_FILE_MB = 100
_TRIES = 20
_BOM = "\ufeff"

Change = Callable[[str], str]


class Files:
    """The files under one folder, by their paths in it. Text has line feeds here, whatever it has on the disk.

    Our own processes take turns by the vault's lock. An editor does not, so a file is read again before it is replaced.
    """

    def __init__(self, root: Path, changed: set[Path]) -> None:
        self.root, self._changed = root.resolve(), changed

    def locate(self, path: str) -> Path:
        """With links followed, so that a link is written through and not replaced."""
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root):
            raise GraphifyError(f"{self.root / path}: leads out of {self.root}, so it is left alone")
        return file

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def read(self, path: str) -> str | None:
        raw = self._raw(self.root / path)
        return None if raw is None else _with_line_feeds(raw)

    def create(self, path: str, text: str) -> bool:
        """False if there is such a file already."""
        file = self._with_folder(path)
        with drafted(file, [text.encode()]) as draft:
            created = _rename_if_free(draft, file)
        if created:
            self._changed.add(file)
        return created

    def edit(self, path: str, change: Change, start: str | None = None) -> bool:
        """False if `change` changes nothing. It may be called again, and a ValueError from it is the file's fault.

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
                with drafted(file, [_spelled_like(raw, new).encode()]) as draft:
                    if self._raw(file) == raw:
                        draft.replace(file)
                        self._changed.add(file)
                        return True
        raise GraphifyError(f"{file}: keeps being changed by another program; try again")

    def move(self, path: str, to: str) -> bool:
        """False if the new name is taken."""
        source, target = self.locate(path), self._with_folder(to)
        if os.path.lexists(target):
            return False
        source.rename(target)
        self._changed.update((source, target))
        return True

    def erase(self, path: str) -> None:
        (file := self.locate(path)).unlink(missing_ok=True)
        self._changed.add(file)

    def _with_folder(self, path: str) -> Path:
        file = self.locate(path)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GraphifyError(f"{file.parent}: cannot be made a folder: {error.strerror}") from error
        return file

    @staticmethod
    def _raw(file: Path) -> str | None:
        try:
            if file.stat().st_size > MAX_FILE_MB << 20:
                raise GraphifyError(f"{file}: is over {MAX_FILE_MB} MB, so it is left alone")
            return file.read_bytes().decode()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except UnicodeDecodeError as error:
            raise GraphifyError(f"{file}: is not UTF-8 text, so it is left alone; save it as UTF-8") from error
        except OSError as error:
            raise GraphifyError(f"{file}: cannot be read: {error.strerror}") from error


def _rename_if_free(draft: Path, file: Path) -> bool:
    try:
        os.link(draft, file)  # unlike a rename, this fails if the name is taken
    except FileExistsError:
        return False
    except OSError:  # FAT and some synced folders have no hard links
        if os.path.lexists(file):
            return False
        draft.replace(file)
    return True


def _with_line_feeds(raw: str) -> str:
    return raw.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


def _spelled_like(raw: str, text: str) -> str:
    """`text` with the byte-order mark of `raw`. Lines that stay keep their ends, and new ones get the commonest."""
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
        for before, after, size in SequenceMatcher(None, plain, new).get_matching_blocks():
            lines[after : after + size] = old[before : before + size]
    return mark + b"".join(lines).decode()
