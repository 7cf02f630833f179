"""What runs when, whichever system keeps the time."""

import os
import re
import sys
from hashlib import blake2b
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.errors import GraphifyError

State = Literal["scheduled", "failed", "stopped", "not installed"]

# A timer starts without the shell's variables, and these say where our files are. None of them is a secret.
_FOLDERS = ("GRAPHIFY_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "FASTEMBED_CACHE_PATH")
_NOT_TEXT = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Job(NamedTuple):
    root: Path
    command: str
    hour: int | None  # None for every so many minutes
    minutes: int

    @property
    def name(self) -> str:
        """The digest tells apart vaults of one name, and the rest is for the reader."""
        words = re.findall("[a-z0-9]+", self.root.name[:30].lower())
        return "-".join(["graphify", self.command, *words, blake2b(os.fsencode(self.root), digest_size=6).hexdigest()])

    @property
    def when(self) -> str:
        return f"every {self.minutes} minutes" if self.hour is None else f"at {self.time}"

    @property
    def time(self) -> str:
        return f"{self.hour:02}:{self.minutes:02}"

    @property
    def arguments(self) -> list[str]:
        return [_text(sys.executable), "-P", "-m", "graphify", self.command, "--vault", _text(str(self.root))]


def jobs_for(root: Path) -> list[Job]:
    return [Job(root, "flush", None, 10), Job(root, "nightly", 3, 30)]


def carried_variables() -> dict[str, str]:
    return {name: _text(str(Path(path).expanduser().absolute())) for name in _FOLDERS if (path := os.environ.get(name))}


def _text(path: str) -> str:
    if _NOT_TEXT.search(path):
        raise GraphifyError(f"{path!a}: a timer cannot name a path that has a control character or is not UTF-8")
    return path
