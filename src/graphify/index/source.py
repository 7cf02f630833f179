"""Read a file's text, or find the reason why there is none."""

import os
import stat
import unicodedata
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

from graphify.folders import vault_folder
from graphify.notes.scan import ATTACHMENT, EXCLUDED, UNSETTLED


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


class Source(NamedTuple):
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

    def read(self) -> FileContent:
        """Return the file's content. A file that cannot be read gives a problem, never an error."""
        if self.stamp in (ATTACHMENT, EXCLUDED):
            return FileContent(self.stamp)
        try:
            status = os.stat(self.on_disk)
            if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
                return FileContent(self.stamp, problem="is not a regular file")
            if status.st_size > self.max_file_mb * 1_000_000:
                setting = "" if self.reader else " (`max_file_mb`)"
                return FileContent(self.stamp, problem=f"is over the size limit of {self.max_file_mb:g} MB{setting}")
            if self.reader:
                with open(self.on_disk, "rb") as raw:
                    digest = file_digest(raw, "sha256").hexdigest()
                return FileContent(self.stamp, f"{self.reader} {self.setup} {digest}")
            with open(self.on_disk, encoding="utf-8-sig") as file:
                return FileContent(self.stamp, unicodedata.normalize("NFC", file.read()))
        except UnicodeDecodeError:
            return FileContent(self.stamp, problem="is not UTF-8 text; save it as UTF-8")
        except OSError as error:  # it may pass, so try again next time
            return FileContent(UNSETTLED, problem=f"cannot be read: {error.strerror}")


def readings_folder(root: Path) -> Path:
    """Return the folder that caches what OCR and transcription made."""
    return vault_folder("cache", root) / "readings"
