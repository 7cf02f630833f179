"""Whether an item was written before, from any feed and under any topic."""

from copy import deepcopy

from graphify.autopilot.scout.addresses import page_of
from graphify.autopilot.scout.closeness import Scored
from graphify.autopilot.scout.items import Item, digest
from graphify.autopilot.scout.state import Written
from graphify.index.database import Index
from graphify.memory.duplicates import comparison_key, stemmed_words, stems
from graphify.settings import VaultSettings


class Repeats:
    def __init__(self, index: Index, settings: VaultSettings, written: list[Written]) -> None:
        """The research notes that are in the vault count too, whoever wrote them and whenever."""
        sources = index.property_values("source", research=settings.research_folder)
        urls = index.property_values("url", research=settings.research_folder)
        pages = {page_of(str(urls[path] if source is None else source)) for path, source in sources.items()}
        self._keys = {digest(page) for page in pages if page}
        self._keys.update(key for one in written for key in one.keys)
        self._titles = {_title_key(one.title) for one in written}

    def __contains__(self, item: Item) -> bool:
        is_telling = sum(map(str.isalpha, stems(item.title))) > 1  # every project has a `Release 2.0`
        return not self._keys.isdisjoint(item.keys) or (is_telling and _title_key(item.title) in self._titles)

    def first_new(self, ranked: list[Scored], most: int) -> list[Scored]:
        """Those that repeat neither what was written nor each other."""
        known, found = deepcopy(self), list[Scored]()
        for one in ranked:
            if len(found) < most and one.item not in known:
                known.add(one.item)
                found.append(one)
        return found

    def add(self, item: Item) -> None:
        self._keys.update(item.keys)
        self._titles.add(_title_key(item.title))


def _title_key(title: str) -> tuple[str, ...]:
    """Sites that pass a headline on change its capitals and word endings. Any other change makes another item."""
    pieces = comparison_key(title.casefold())
    return tuple(" ".join(stemmed_words(piece, without=())) if piece.isalpha() else piece for piece in pieces)
