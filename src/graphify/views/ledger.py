"""What was generated in a folder, and which of its other files were imported. Losing it only costs a second import."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphify.atomic import write_atomically
from graphify.folders import vault_folder
from graphify.state_files import DamagedError, read_state_file, write_state_file
from graphify.views.mark import digest

_VERSION = 1


class Receipt(NamedTuple):
    whole: bool  # nothing in the file was left out
    ids: list[str]  # of some of its memories, to tell whether the vault has since been emptied


class Ledger:
    """It lives in the vault's state folder, and is only opened with the vault's lock held."""

    def __init__(self, vault: Path, folder: Path) -> None:
        self.folder, self._file = folder, vault_folder("state", vault) / f"views-{digest(folder)}.json"
        self.written: dict[str, list[str]] = {}  # by path: the digests of what a view was made from, and of the view
        self.imported: dict[str, Receipt] = {}  # by the digest of a file's text
        # By pattern: the project for which the user asked for such files, or shared them. The next one here did not.
        self.asked: dict[str, str] = {}
        self.shared: dict[str, str] = {}
        with suppress(DamagedError):
            read_state_file(self._file, _VERSION, self._load)

    def _load(self, stored: dict[str, Any]) -> None:
        self.written = {path: [inputs, made] for path, (inputs, made) in stored["written"].items()}
        self.imported = {text: Receipt(*receipt) for text, receipt in stored["imported"].items()}
        self.asked, self.shared = dict(stored.get("asked", {})), dict(stored.get("shared", {}))

    def made(self, view_digest: str) -> bool:
        return any(made == view_digest for _, made in self.written.values())

    def save(self) -> None:
        if self.written or self.imported or self.asked or self._file.exists():
            fields = {"folder": str(self.folder), "written": self.written, "imported": self.imported}
            write_state_file(self._file, _VERSION, fields | {"asked": self.asked, "shared": self.shared})

    def back_up(self, path: str) -> Path:
        """Not in the vault, since the file has not been through the secret filter."""
        content = (self.folder / path).read_bytes()
        copy = self._file.with_name("replaced") / digest(self.folder, content) / path.removeprefix(".claude/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(copy, [content])
        return copy


def folders_with_views(vault: Path) -> list[Path]:
    folders = []
    for file in sorted(vault_folder("state", vault).glob("views-*.json")):
        with suppress(DamagedError):
            if folder := read_state_file(file, _VERSION, _folder_with_views):
                folders.append(folder)
    return folders


def _folder_with_views(stored: dict[str, Any]) -> Path | None:
    return Path(stored["folder"]) if stored["written"] else None
