"""What was generated in a folder, and which of its other files were imported. Losing it only costs a second import."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphify.atomic import write_atomically
from graphify.folders import vault_folder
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
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            stored = json.loads(self._file.read_bytes())
            if stored["version"] == _VERSION:
                self.written = {path: [inputs, made] for path, (inputs, made) in stored["written"].items()}
                self.imported = {text: Receipt(*receipt) for text, receipt in stored["imported"].items()}
        self._saved = self._text()

    def made(self, view_digest: str) -> bool:
        return any(made == view_digest for _, made in self.written.values())

    def save(self) -> None:
        if (text := self._text()) != self._saved:
            write_atomically(self._file, [text.encode()])
            self._saved = text

    def back_up(self, path: str) -> Path:
        """Not in the vault, since the file has not been through the secret filter."""
        content = (self.folder / path).read_bytes()
        copy = self._file.with_name("replaced") / digest(self.folder, content) / path.removeprefix(".claude/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(copy, [content])
        return copy

    def _text(self) -> str:
        return json.dumps(
            {"version": _VERSION, "folder": str(self.folder), "written": self.written, "imported": self.imported}
        )


def folders_with_views(vault: Path) -> list[Path]:
    folders = []
    for file in sorted(vault_folder("state", vault).glob("views-*.json")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (stored := json.loads(file.read_bytes()))["written"]:
                folders.append(Path(stored["folder"]))
    return folders
