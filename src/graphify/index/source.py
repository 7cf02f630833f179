"""Get a file's text, or the reason why there is none."""

import os
import stat
import unicodedata
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

from graphify.folders import vault_folder
from graphify.notes.scan import ATTACHMENT, EXCLUDED, UNSETTLED


class Content(NamedTuple):
    stamp: str
    text: str = ""
    problem: str = ""  # completes a sentence that starts with the path

    @property
    def digest(self) -> str:
        if self.stamp in (ATTACHMENT, EXCLUDED):
            return self.stamp
        return blake2b(f"{self.problem}\0{self.text}".encode(), digest_size=16).hexdigest()


class Source(NamedTuple):
    path: str
    on_disk: str
    stamp: str
    max_file_mb: float
    reader: str = ""  # for a file that is no note; its content's `text` is then only a digest of its bytes
    setup: str = ""  # what else its reading depends on
    readings: str = ""  # the folder with what the engines made
    is_joined: bool = False
    hidden_links: frozenset[str] = frozenset()  # in a journal: the pages whose entries are left out

    def read(self) -> Content:
        if self.stamp in (ATTACHMENT, EXCLUDED):
            return Content(self.stamp)
        try:
            status = os.stat(self.on_disk)
            if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
                return Content(self.stamp, problem="is not a regular file")
            if status.st_size > self.max_file_mb * 1_000_000:
                setting = "" if self.reader else " (`max_file_mb`)"
                return Content(self.stamp, problem=f"is over the size limit of {self.max_file_mb:g} MB{setting}")
            if self.reader:
                with open(self.on_disk, "rb") as raw:
                    return Content(self.stamp, f"{self.reader} {self.setup} {file_digest(raw, 'sha256').hexdigest()}")
            with open(self.on_disk, encoding="utf-8-sig") as file:
                return Content(self.stamp, unicodedata.normalize("NFC", file.read()))
        except UnicodeDecodeError:
            return Content(self.stamp, problem="is not UTF-8 text; save it as UTF-8")
        except OSError as error:  # it may pass, so try again next time
            return Content(UNSETTLED, problem=f"cannot be read: {error.strerror}")


def readings_folder(root: Path) -> Path:
    return vault_folder("cache", root) / "readings"
