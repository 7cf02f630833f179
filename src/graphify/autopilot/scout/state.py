"""What the scout remembers: each feed's validators and the items it has judged, and what it wrote lately."""

import json
import os
from datetime import date
from pathlib import Path
from typing import NamedTuple

from graphify import feedback
from graphify.atomic import write_atomically
from graphify.errors import GraphifyError
from graphify.folders import vault_folder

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
            stored = json.loads(self._file.read_bytes())
            if stored["version"] > VERSION:
                raise GraphifyError(f"{self._file}: was written by a later graphify; upgrade it")
            self.feeds = {
                key: Seen(dict(validators), {mark: int(day) for mark, day in marks.items()})
                for key, (validators, marks) in stored["feeds"].items()
            }
            self.written = [
                Written(list(keys), str(title), day, "")
                for keys, title, day, pending in stored["written"]
                if self.today - day <= DAYS and (not pending or os.path.exists(root / pending))
            ]
        except FileNotFoundError:
            pass
        except (ValueError, LookupError, TypeError, AttributeError):
            feedback.warn(f"{self._file}: is damaged, so only the notes tell what was written before")

    def of_feed(self, key: str) -> Seen:
        return self.feeds.get(key, Seen({}, {}))

    def judged(self, key: str, validators: dict[str, str], marks: list[str]) -> None:
        """An item is remembered for as long as its feed has it, however long that is."""
        recent = {mark: day for mark, day in self.of_feed(key).marks.items() if self.today - day <= DAYS}
        self.feeds[key] = Seen(validators, recent | dict.fromkeys(marks, self.today))

    def save(self) -> None:
        stored = {"version": VERSION, "feeds": self.feeds, "written": self.written}
        write_atomically(self._file, [json.dumps(stored).encode()])
