"""Work out every change before making any, so that a refusal leaves nothing half done."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock

from graphify.errors import GraphifyError
from graphify.interfaces.claude.setup.places import SetupScope, client_file
from graphify.support.atomic import write_atomically
from graphify.support.file_access import delete_file
from graphify.support.folders import user_folder
from graphify.support.state_files import DamagedError, read_state_file

_VERSION = 1
Keys = tuple[str | int, ...]  # the path to a value in a JSON file
Status = Literal["created", "changed", "removed"]


class SetupReceipt:
    """What was there before `setup`: for a file, folder or JSON value, the text to put back, or None to leave it.

    Whatever else is ours goes at `--uninstall`, so a lost receipt costs little.
    """

    def __init__(self, place: SetupScope) -> None:
        self.file = user_folder("state") / f"setup-{digest(place.settings)}.json"
        self.exists = False
        self._place = place
        self._before: dict[tuple[str | int, ...], str | None] = {}
        with suppress(DamagedError):
            read_state_file(self.file, _VERSION, self._load)

    def _load(self, stored: dict[str, Any]) -> None:
        self._before = {tuple(row["at"]): row["text"] and str(row["text"]) for row in stored["before"]}
        self.exists = True

    def note(self, path: Path, keys: Keys = (), text: str | None = None) -> None:
        """Record what was there, unless that is already recorded."""
        self._before.setdefault((str(path), *keys), text)

    def has(self, path: Path, keys: Keys = ()) -> bool:
        """Return whether it was there before `setup`."""
        return (str(path), *keys) in self._before

    def text_of(self, path: Path, keys: Keys = ()) -> str | None:
        """Return the text to put back, if there is any."""
        return self._before.get((str(path), *keys))

    def adopt(self, other: "SetupReceipt", paths: Collection[Path]) -> None:
        """Take over what another receipt has recorded of these files or folders."""
        for (path, *keys), text in other._before.items():
            if (file := Path(str(path))) in paths:
                self.note(file, tuple(keys), text)

    def move_to(self, place: SetupScope) -> None:
        """Make this the receipt of the same project in another folder."""
        if not (self.exists and self._place.root and place.root):
            return
        moved = SetupReceipt(place)
        moved._before = {}
        for (path, *keys), text in self._before.items():
            file = Path(str(path))
            if file.is_relative_to(self._place.root):
                file = place.root / file.relative_to(self._place.root)
            keys = [place.root.as_posix() if key == self._place.root.as_posix() else key for key in keys]
            moved.note(file, tuple(keys), text)
        _put(moved.file, moved.text(), private=True)
        self.file.unlink()

    def text(self) -> str:
        """Return the receipt as it is stored."""
        before = [{"at": at, "text": text} for at, text in self._before.items()]
        return json.dumps({"version": _VERSION, "settings": str(self._place.settings), "before": before}) + "\n"


def setup_lock() -> FileLock:
    """Return the lock to change a setup under, since all projects share the bindings and the client's own file."""
    user_folder("state").mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(user_folder("state") / "setup.lock")


def digest(*parts: object) -> str:
    """Return a short hash. It is stored in receipts' names and in installed files, so it must not change."""
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()


class Change(NamedTuple):
    """A file that setup creates, changes or removes."""

    path: Path
    status: Status


class Plan:
    """Pending changes to files. A missing file's text is None, and bytes that are not UTF-8 pass through."""

    def __init__(self, place: SetupScope, force: bool = False) -> None:
        self.place = place
        self.force = force
        self.receipt = SetupReceipt(place)
        self.is_first = False  # if so, what looks like ours was put there by someone else, such as a colleague
        self._old: dict[Path, str | None] = {}
        self._new: dict[Path, str | None] = {}

    def read(self, path: Path) -> str | None:
        """Return a file's text as it will be."""
        if path not in self._old:
            self._old[path] = _text_of(path)
        return self._new.get(path, self._old[path])

    def write(self, path: Path, text: str | None) -> None:
        """Plan to write a file, or with None to remove it."""
        if self.read(path) is None and text is not None:
            folder = _nearest_folder(path)
            if not any(folder.iterdir()):
                self.receipt.note(folder)
        self._new[path] = text

    def changes(self) -> list[Change]:
        """Return the files whose planned text differs from what was read."""
        changes = []
        for path, new in self._new.items():
            if new != self._old[path]:
                status: Status = "created" if self._old[path] is None else "changed"
                changes.append(Change(path, "removed" if new is None else status))
        return changes

    def check(self) -> None:
        """Raise an error if a file to be changed is in a read-only folder."""
        for path, _ in self.changes():
            folder = _nearest_folder(Path(os.path.realpath(path)))
            if not os.access(folder, os.W_OK):
                raise GraphifyError(f"{path}: cannot be written, since {folder} is read-only")

    def save_receipt(self) -> None:
        """Write the receipt, if it has changed."""
        if (text := self.receipt.text()) != _text_of(self.receipt.file):
            _put(self.receipt.file, text, private=True)

    def apply(self) -> None:
        """Make the changes, stopping at a file that something else changed meanwhile."""
        for path, _ in self.changes():
            if _text_of(path) != self._old[path]:  # a running client writes some of these files too
                raise GraphifyError(f"{path}: was changed just now by something else; run this again")
            if (text := self._new[path]) is not None:
                _put(path, text, private=path == client_file())
            else:
                delete_file(Path(os.path.realpath(path)))
                with suppress(OSError):  # folders that this leaves empty go too
                    for folder in path.parents:
                        if self.receipt.has(folder) or folder in (self.place.root, Path.home(), user_folder("config")):
                            break
                        folder.rmdir()


def _text_of(path: Path) -> str | None:
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except (FileNotFoundError, NotADirectoryError):  # Windows gives the first for both
        if in_the_way := next((folder for folder in path.parents if folder.is_file()), None):
            raise GraphifyError(f"{in_the_way}: is a file, but has to be a folder") from None
        return None
    except OSError as error:
        raise GraphifyError(f"{path}: cannot be read: {error.strerror}") from error


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in path.parents if folder.is_dir())


def _put(path: Path, text: str, private: bool) -> None:
    real = Path(os.path.realpath(path))  # a link into someone's dotfiles stays a link
    real.parent.mkdir(parents=True, exist_ok=True)
    if private and not real.exists():
        real.touch(0o600)
    write_atomically(real, [text.encode(errors="surrogateescape")])
