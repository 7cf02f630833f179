"""The maps' part in a build. A build with nothing to do loads no more of this package than this and `place`."""

from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphify.errors import GraphifyError
from graphify.export.obsidian.place import MapLocation, place_for, visible_files
from graphify.export.output import file_stamp
from graphify.graph.history import maps_file
from graphify.support.atomic import modes_at_most, restrict_mode
from graphify.support.file_access import read_bytes
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

if TYPE_CHECKING:
    from graphify.export.contents import ExportContents
    from graphify.export.obsidian.pages import MapPage

_RECEIPT_VERSION = 1


class Maps:
    """A vault's maps in a build. A receipt says where they are and what they came from; losing it costs only time."""

    def __init__(self, root: Path, out: Path, asked: bool, text: bool) -> None:
        """Maps that exist are kept up to date even if not `asked` for. They then never gain text."""
        self._root = root
        self._asked = asked
        self._place: MapLocation | None = None
        self._read = self._written = ""  # stamps of when names were last read, and maps last written
        self._had_text: bool | None = None
        self._pages: list[MapPage] = []
        self._page_of: dict[int, MapPage] = {}
        self.warnings: list[str] = []
        self.mode = 0o777  # the most that their files' permissions may be
        with suppress(DamagedError):
            read_state_file(maps_file(root), _RECEIPT_VERSION, self._load)
        place = place_for(root, out)
        self.folder = place.path
        self.is_written = asked or self._are_at(place)
        self.is_in_output = self.is_written and place.is_copy
        self.has_text = text
        if self.is_written:
            if not asked:  # `--no-text` is for the output folder, which is about to be shared
                self.has_text = bool(self._had_text) and (text or not place.is_copy)
            self._place = place

    def _load(self, receipt: dict[str, Any]) -> None:
        self._place = MapLocation(Path(receipt["vault"]), str(receipt["folder"]), receipt["is_copy"])
        self._read, self._written = receipt["read"], receipt["written"]
        self._had_text = receipt.get("text")

    def _are_at(self, place: MapLocation) -> bool:
        """Return whether there are maps in that place, and find out whether they have text."""
        if not (files := place.files()):
            return False
        if place == self._place and self._read == _stamp(place, files) and self._had_text is not None:
            return True
        from graphify.export.obsidian.pages import have_text, read_pages

        pages = read_pages(place)
        self._had_text = have_text(place, pages)
        return bool(pages)

    def is_behind(self, inputs: str) -> bool:
        """Return whether the maps have to be written, or read for new names."""
        if not self._place:
            return False
        if self.is_written:
            return self._written != self._stamp_of_all(self._place, inputs)
        return self._read != _stamp(self._place, self._place.files())

    def given_names(self, community_of: dict[str, int], same_ids: bool) -> dict[int, str]:
        """Return the names that the user gave to communities by renaming their maps."""
        if not self._place:
            return {}
        last = self._read
        self._read = _stamp(self._place, self._place.files())
        if last == self._read and same_ids and not self.is_written:
            return {}
        from graphify.export.obsidian.pages import match_communities, read_pages

        self._pages = read_pages(self._place)
        self._page_of = match_communities(self._pages, community_of, same_ids)
        return {community: page.given_name for community, page in self._page_of.items() if page.is_readable}

    def update(self, contents: "ExportContents", inputs: str) -> bool:
        """Write the maps and the receipt, and return whether a file changed. Call `given_names` first."""
        if not (place := self._place):
            return False
        changed = self.is_written and self._write(place, contents, inputs)
        receipt = place._asdict() | {"vault": str(place.vault), "read": self._read, "written": self._written}
        # Only maps that were just written are known to have text or not.
        receipt["text"] = self.has_text if self.is_written else None
        write_state_file(maps_file(self._root), _RECEIPT_VERSION, receipt)
        return changed

    def remove(self) -> None:
        """Take away all that we wrote, and keep what the user added."""
        if self._place and self.is_written and self._place.files():
            from graphify.export.obsidian.write import remove_maps

            remove_maps(self._place)

    def _write(self, place: MapLocation, contents: "ExportContents", inputs: str) -> bool:
        from graphify.export.obsidian.pages import read_pages
        from graphify.export.obsidian.write import write_maps

        changed = False
        try:
            with modes_at_most(self.mode):
                changed, self.warnings = write_maps(
                    self._root, place, contents, self._pages, self._page_of, add_colors=self._asked
                )
                # Also restrict the unchanged files, and the folders, since a map's name comes from the notes.
                ours = [*visible_files(place.vault), ""] if place.is_copy else [page.path for page in read_pages(place)]
                canvases = [path for path in place.files() if path.endswith(" (graphify).canvas")]
                for path in [*ours, *canvases, place.folder, f"{place.folder}/communities"]:
                    restrict_mode(place.vault / path)
        except GraphifyError as error:
            if self._asked:
                raise
            self.warnings = [f"the maps are not up to date: {error}"]
        self._read = _stamp(place, place.files())
        self._written = self._stamp_of_all(place, inputs)
        # The next build has work to do if something was left alone, or if the user renamed a map during this one.
        if self.warnings or any(page.is_renamed for page in read_pages(place)):
            self._read = self._written = ""
        return changed

    def _stamp_of_all(self, place: MapLocation, inputs: str) -> str:
        files = visible_files(place.vault) if place.is_copy else place.files()
        stamp = _stamp(place, [*files, ".obsidian/graph.json"])
        # Only a build that is asked for maps puts back the colour groups that the user removed.
        settings = place.vault / ".obsidian/graph.json"
        lacks_colors = self._asked and not (settings.is_file() and b"(graphify group)" in read_bytes(settings))
        return f"{inputs} {self.has_text} {self.mode} {lacks_colors} {stamp}"


def _stamp(place: MapLocation, paths: list[str]) -> str:
    stamps = [(path, file_stamp(place.vault / path)) for path in paths]
    return blake2b(ascii((place, stamps)).encode(), digest_size=12).hexdigest()
