"""What the scout remembers: each feed's validators and the items it has judged, and what it wrote lately."""

import os
from copy import deepcopy
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from graphify.automation.scout.items import FeedItem, digest, page_of
from graphify.automation.scout.ranking import Scored
from graphify.index.database import Index
from graphify.memory.duplicates import comparison_key, stemmed_words, stems
from graphify.settings import VaultSettings
from graphify.support import feedback
from graphify.support.folders import vault_folder
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

VERSION = 1
DAYS = 30


class FeedState(NamedTuple):
    """What is remembered of one feed."""

    validators: dict[str, str]
    marks: dict[str, int]  # the last day on which each was in the feed


class WrittenItem(NamedTuple):
    """An item that was written as a note."""

    keys: list[str]
    title: str
    day: int
    pending: str  # its note's path, until that is known to be there


class ScoutState:
    """The contents of scout.json. Days are ordinals."""

    def __init__(self, root: Path) -> None:
        self._file = vault_folder("state", root) / "scout.json"
        self.today = date.today().toordinal()
        self.feeds: dict[str, FeedState] = {}
        self.written: list[WrittenItem] = []
        try:
            read_state_file(self._file, VERSION, lambda stored: self._load(stored, root))
        except DamagedError as error:
            feedback.warn(f"{error}, so only the notes tell what was written before")

    def _load(self, stored: dict[str, Any], root: Path) -> None:
        self.feeds = {
            key: FeedState(dict(validators), {mark: int(day) for mark, day in marks.items()})
            for key, (validators, marks) in stored["feeds"].items()
        }
        self.written = [
            WrittenItem(list(keys), str(title), day, "")
            for keys, title, day, pending in stored["written"]
            if self.today - day <= DAYS and (not pending or os.path.exists(root / pending))
        ]

    def of_feed(self, key: str) -> FeedState:
        """Return what is remembered of a feed, which is nothing for a new one."""
        return self.feeds.get(key, FeedState({}, {}))

    def judged(self, key: str, validators: dict[str, str], marks: list[str]) -> None:
        """Record a feed's validators and items. An item is remembered for as long as its feed has it."""
        recent = {mark: day for mark, day in self.of_feed(key).marks.items() if self.today - day <= DAYS}
        self.feeds[key] = FeedState(validators, recent | dict.fromkeys(marks, self.today))

    def save(self) -> None:
        """Write the state to its file."""
        write_state_file(self._file, VERSION, {"feeds": self.feeds, "written": self.written})


class KnownItems:
    """The items that were written before, from any feed and under any topic."""

    def __init__(self, index: Index, settings: VaultSettings, written: list[WrittenItem]) -> None:
        """Count the vault's research notes too, whoever wrote them and whenever."""
        sources = index.property_values("source", research=settings.research_folder)
        urls = index.property_values("url", research=settings.research_folder)
        pages = {page_of(str(urls[path] if source is None else source)) for path, source in sources.items()}
        self._keys = {digest(page) for page in pages if page}
        self._keys.update(key for record in written for key in record.keys)
        self._titles = {_title_key(record.title) for record in written}

    def __contains__(self, item: FeedItem) -> bool:
        is_distinctive = sum(map(str.isalpha, stems(item.title))) > 1  # every project has a `Release 2.0`
        return not self._keys.isdisjoint(item.keys) or (is_distinctive and _title_key(item.title) in self._titles)

    def first_new(self, ranked: list[Scored], limit: int) -> list[Scored]:
        """Return the first items that repeat neither what was written nor each other."""
        known = deepcopy(self)
        found: list[Scored] = []
        for scored in ranked:
            if len(found) < limit and scored.item not in known:
                known.add(scored.item)
                found.append(scored)
        return found

    def add(self, item: FeedItem) -> None:
        """Count an item as written."""
        self._keys.update(item.keys)
        self._titles.add(_title_key(item.title))


def _title_key(title: str) -> tuple[str, ...]:
    """Return a key that ignores capitals and word endings, which sites change when they pass a headline on."""
    pieces = comparison_key(title.casefold())
    return tuple(" ".join(stemmed_words(piece, without=())) if piece.isalpha() else piece for piece in pieces)
