"""The maps' part in a build. A build with nothing to do loads no more of this package than this and `place`."""

from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphify.export.output import file_stamp
from graphify.graph.history import maps_file
from graphify.obsidian.place import Place, place_for, visible_files
from graphify.state_files import DamagedError, read_state_file, write_state_file

if TYPE_CHECKING:
    from graphify.export.contents import Contents
    from graphify.obsidian.pages import Page

_RECEIPT_VERSION = 1


class Maps:
    """Keeps a receipt of where the maps are and what they were made from. Losing it loses nothing but time."""

    def __init__(self, root: Path, out: Path, writing: bool) -> None:
        self._root, self._writing = root, writing
        self._place: Place | None = None
        self._read, self._written = "", ""  # stamps of when names were last read, and maps last written
        self._pages: list[Page] = []
        self._page_of: dict[int, Page] = {}
        self.warnings: list[str] = []
        with suppress(DamagedError):
            read_state_file(maps_file(root), _RECEIPT_VERSION, self._load)
        if writing:
            self._place = place_for(root, out)

    def _load(self, receipt: dict[str, Any]) -> None:
        self._place = Place(Path(receipt["vault"]), str(receipt["folder"]), receipt["is_copy"])
        self._read, self._written = receipt["read"], receipt["written"]

    def is_behind(self, inputs: str) -> bool:
        if not self._place:
            return False
        if self._writing:
            return self._written != _stamp_of_all(self._place, inputs)
        return self._read != _stamp(self._place, self._place.files())

    def given_names(self, community_of: dict[str, int], same_ids: bool) -> dict[int, str]:
        if not self._place:
            return {}
        last, self._read = self._read, _stamp(self._place, self._place.files())
        if last == self._read and same_ids and not self._writing:
            return {}
        from graphify.obsidian.pages import match_communities, read_pages

        self._pages = read_pages(self._place)
        self._page_of = match_communities(self._pages, community_of, same_ids)
        return {community: page.given_name for community, page in self._page_of.items() if page.is_readable}

    def update(self, contents: "Contents", inputs: str) -> bool:
        """Follows `given_names`. True if a file changed."""
        if not (place := self._place):
            return False
        changed = False
        if self._writing:
            from graphify.obsidian.pages import read_pages
            from graphify.obsidian.write import write_maps

            changed, self.warnings = write_maps(self._root, place, contents, self._pages, self._page_of)
            self._read, self._written = _stamp(place, place.files()), _stamp_of_all(place, inputs)
            # The next build has work to do if something was left alone, or if the user renamed a map during this one.
            if self.warnings or any(page.is_renamed for page in read_pages(place)):
                self._read = self._written = ""
        receipt = place._asdict() | {"vault": str(place.vault), "read": self._read, "written": self._written}
        write_state_file(maps_file(self._root), _RECEIPT_VERSION, receipt)
        return changed


def _stamp_of_all(place: Place, inputs: str) -> str:
    files = visible_files(place.vault) if place.is_copy else place.files()
    return inputs + _stamp(place, [*files, ".obsidian/graph.json"])


def _stamp(place: Place, paths: list[str]) -> str:
    stamps = [(path, file_stamp(place.vault / path)) for path in paths]
    return blake2b(ascii((place, stamps)).encode(), digest_size=12).hexdigest()
