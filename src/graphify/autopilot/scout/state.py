"""What the scout remembers: each feed's validators and the items it has judged, and what it wrote lately."""

import os
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from graphify import feedback
from graphify.folders import vault_folder
from graphify.state_files import DamagedError, read_state_file, write_state_file

VERSION = 1
DAYS = 30


class Seen(NamedTuple):
    validators: dict[str, str]
    marks: dict[str, int]  # the last day on which each was in the feed


class Written(NamedTuple):
    keys: list[str]
    title: str
    day: int
    pending: str  # its note's path, until that is known to be there


class State:
    """Days are ordinals."""

    def __init__(self, root: Path) -> None:
        self._file, self.today = vault_folder("state", root) / "scout.json", date.today().toordinal()
        self.feeds: dict[str, Seen] = {}
        self.written: list[Written] = []
        try:
            read_state_file(self._file, VERSION, lambda stored: self._load(stored, root))
        except DamagedError as error:
            feedback.warn(f"{error}, so only the notes tell what was written before")

    def _load(self, stored: dict[str, Any], root: Path) -> None:
        self.feeds = {
            key: Seen(dict(validators), {mark: int(day) for mark, day in marks.items()})
            for key, (validators, marks) in stored["feeds"].items()
        }
        self.written = [
            Written(list(keys), str(title), day, "")
            for keys, title, day, pending in stored["written"]
            if self.today - day <= DAYS and (not pending or os.path.exists(root / pending))
        ]

    def of_feed(self, key: str) -> Seen:
        return self.feeds.get(key, Seen({}, {}))

    def judged(self, key: str, validators: dict[str, str], marks: list[str]) -> None:
        """An item is remembered for as long as its feed has it, however long that is."""
        recent = {mark: day for mark, day in self.of_feed(key).marks.items() if self.today - day <= DAYS}
        self.feeds[key] = Seen(validators, recent | dict.fromkeys(marks, self.today))

    def save(self) -> None:
        write_state_file(self._file, VERSION, {"feeds": self.feeds, "written": self.written})
