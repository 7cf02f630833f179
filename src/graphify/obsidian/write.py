"""Bring the maps, the index, the report, the canvas and the colour groups up to date."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.export.as_report import report_lines
from graphify.export.contents import Contents
from graphify.graph.history import history_file, read_history
from graphify.graph.model import Community, Graph
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.filenames import file_name
from graphify.memory.files import Files
from graphify.memory.frontmatter import with_properties
from graphify.notes.paths import UNRESOLVED, normalise, unresolved_id
from graphify.notes.resolve import lookup_name
from graphify.notes.scan import scan
from graphify.obsidian.canvas import draw, find_canvas, with_drawing
from graphify.obsidian.colors import GRAPH_SETTINGS, color_groups, has_groups, with_groups
from graphify.obsidian.copies import copy_notes, keep_copies
from graphify.obsidian.pages import (
    BLOCK_VERSION,
    MAP,
    Page,
    block_of,
    digest,
    has_users_text,
    map_fields,
    page_in,
    read_pages,
    with_block,
)
from graphify.obsidian.place import Place
from graphify.obsidian.prose import Links, Prose, can_link, link


class _Places(NamedTuple):
    """The path of each file that is written."""

    maps: dict[int, str]  # by community
    overview: str
    report: str
    canvas: str

    def as_missing_notes(self) -> set[str]:
        """The ids that a user's links to them have, since the generated folder is never read."""
        paths = map(normalise, (*self.maps.values(), self.overview, self.report, self.canvas))
        return {unresolved_id(end) for path in paths for end in (path, path.rpartition("/")[2])}


def write_maps(
    root: Path, place: Place, contents: Contents, pages: list[Page], page_of: dict[int, Page], add_colors: bool
) -> tuple[bool, list[str]]:
    """Whether a file changed, and warnings. Without `add_colors`, colour groups are only updated if there are any."""
    if later := next((page for page in pages if page.version > BLOCK_VERSION), None):
        raise GraphifyError(f"{place.vault / later.path}: is from a later graphify; upgrade, or delete it")
    changed: set[Path] = set()
    files, graph, listing = Files(place.vault, changed), contents.graph, scan(root)[0]
    if files.locate(place.folder) != files.root / place.folder:  # the maps would be read back where it leads
        raise GraphifyError(f"{place.path}: is a link to another folder; set another `generated_folder`")
    copied, warnings = copy_notes(root, files, contents, listing.respelled) if place.is_copy else (False, [])

    mapped = [community for community in graph.communities if graph.top_notes(community, 1)]
    page_of = {community.id: page_of[community.id] for community in mapped if community.id in page_of}
    index, report, canvas = _original(pages, "index"), _original(pages, "report"), find_canvas(place)
    for path in {page.path for page in pages} - {index, report, *(page.path for page in page_of.values())}:
        with _or_warn(warnings):
            _retire(files, path)

    paths = Paths(place, graph, listing.stamps)
    places = _Places(
        {community.id: _map_path(files, paths, community, page_of.get(community.id)) for community in mapped},
        _moved(files, index, paths.for_file("Index", "md", index)),
        _moved(files, report, paths.for_file("Report", "md", report)),
        _moved(files, canvas, paths.for_file("Communities", "canvas", canvas)),
    )
    links = Links(graph, places.maps, places.overview, attachments=contents.text or not place.is_copy)
    warnings += _fill(root, files, places, contents, links, page_of, add_colors)
    return copied or bool(changed), warnings


def remove_maps(place: Place) -> None:
    """Remove the maps, our cards, our colour groups and the copies. What the user wrote stays."""
    files = Files(place.vault, set())
    for page in read_pages(place):
        if page.version <= BLOCK_VERSION:
            _retire(files, page.path)
    if canvas := find_canvas(place):
        files.edit(canvas, lambda text: with_drawing(text, {"nodes": [], "edges": []}))
    remove_colors(files)
    if place.is_copy:
        keep_copies(files, [])


def remove_colors(files: Files) -> None:
    if has_groups(files.read(GRAPH_SETTINGS) or ""):
        files.edit(GRAPH_SETTINGS, lambda text: with_groups(text, []))


def _fill(
    root: Path,
    files: Files,
    places: _Places,
    contents: Contents,
    links: Links,
    page_of: dict[int, Page],
    add_colors: bool,
) -> list[str]:
    """Returns warnings."""
    graph, ours = contents.graph, places.as_missing_notes()
    prose, records = Prose(contents, links, ours), read_history(history_file(root)).records
    warnings: list[str] = []
    for community in graph.communities:
        if path := places.maps.get(community.id):
            is_given = community.id in records and bool(records[community.id].given)
            fields = map_fields(path, community.name, is_given, community.members)
            with _or_warn(warnings):
                block = block_of(MAP, prose.map_lines(community), fields)
                _write_map(files, path, community, block, page_of.get(community.id))
    see_also = [link(places.canvas, "Canvas"), link(places.report, "Report")]
    _write_page(
        files, places.overview, "index", prose.index_lines(see_also), {"text": "yes" if contents.text else "no"}
    )
    findings = report_lines(contents, links.node, links.communities, not_missing=ours)
    _write_page(files, places.report, "report", [links.index, "", *findings], {})
    shown = {community: list(filter(links.has_file, notes)) for community, notes in prose.notes.items()}
    drawing, groups = draw(graph, prose, links), color_groups(graph, shown, places.maps)
    with _or_warn(warnings):
        files.edit(places.canvas, lambda text: with_drawing(text, drawing), start="")
    with _or_warn(warnings):
        if add_colors or has_groups(files.read(GRAPH_SETTINGS) or ""):
            files.edit(GRAPH_SETTINGS, lambda text: with_groups(text, groups), start="")
    return warnings


def _original(pages: list[Page], kind: str) -> str | None:
    """Beside a copy, it is the one that still has our name."""
    found = [page.path for page in pages if page.kind == kind]
    return min(found, key=lambda path: not path.endswith(" (graphify).md"), default=None)


def _retire(files: Files, path: str) -> None:
    if (text := files.read(path)) is None or not page_in(path, text):
        return
    if has_users_text(text):
        files.edit(path, lambda text: with_block(text, ""))
    else:
        files.erase(path)


def _map_path(files: Files, paths: Paths, community: Community, page: Page | None) -> str:
    if not page:
        return paths.for_map(community.name, None, is_same_name=False)
    if not page.is_readable:  # it is left as it is
        return page.path
    return _moved(
        files, page.path, paths.for_map(community.name, page, digest(community.name) == page.fields.get("name"))
    )


def _moved(files: Files, old: str | None, new: str) -> str:
    """Where the file is afterwards."""
    if old and old != new and files.exists(old):
        return new if files.move(old, new) else old
    return new


def _write_map(files: Files, path: str, community: Community, block: str, before: Page | None) -> None:
    def change(text: str) -> str:
        now = page_in(path, text)
        if text and before and now and before.name != now.name:  # renamed since we read it; the next build follows
            return text
        return with_properties(
            with_block(text, block) if text else block, {"community": community.id, "name": community.name}
        )

    files.edit(path, change, start="")


def _write_page(files: Files, path: str, kind: str, lines: list[str], fields: dict[str, str]) -> None:
    block = block_of(kind, lines, fields)
    files.edit(path, lambda text: with_block(text, block), start=block)


@contextmanager
def _or_warn(warnings: list[str]) -> Iterator[None]:
    """One file that cannot be changed does not hold up the others."""
    try:
        yield
    except GraphifyError as error:
        warnings.append(str(error))


class Paths:
    def __init__(self, place: Place, graph: Graph, vault_files: Iterable[str]) -> None:
        self._vault, self._folder = place.vault, place.folder
        missing = [node for node in graph.nodes if node.startswith(UNRESOLVED)]
        tags = filter(graph.is_wiki_link_tag, missing)
        self._users = {_name(path.removeprefix(UNRESOLVED)) for path in (*vault_files, *tags)}
        self._taken = {_name(path) for path in place.files()}

    def for_map(self, name: str, page: Page | None, is_same_name: bool) -> str:
        """A map's file follows its community's name, unless the user chose the file's name or links to it."""
        if page and self._may_stay(page.path):
            chosen = page.has_new_file_name and not page.has_new_name
            if is_same_name or chosen or self._is_linked(page.path):
                return page.path
        folder = page.path.rpartition("/")[0] if page and can_link(page.path) else f"{self._folder}/communities"
        return self._free(f"{folder}/{file_name(name, 'Community')} (map", ").md", page.path if page else None)

    def for_file(self, title: str, extension: str, old: str | None) -> str:
        return old if old and self._may_stay(old) else self._free(f"{self._folder}/{title} (graphify", f").{extension}")

    @cached_property
    def _links(self) -> ExistingLinks:
        return ExistingLinks(self._vault)

    def _is_linked(self, path: str) -> bool:
        """From any note, be it private or excluded, but not from what we write and would rewrite."""
        for source in self._links.sources_of(normalise(path)):
            if not source.startswith(f"{self._folder}/"):
                return True
            if source.endswith(".md"):
                text = self._links.text_of(source)
                users_text = with_block(text, "") if page_in(source, text) else text
                if _name(path) in normalise(unquote(users_text)).casefold():
                    return True
        return False

    def _may_stay(self, path: str) -> bool:
        return can_link(path) and _name(path) not in self._users

    def _free(self, start: str, end: str, own: str | None = None) -> str:
        for number in count(1):
            path = f"{start} {number}{end}" if number > 1 else start + end
            if own and _name(own) == _name(path) and self._may_stay(own):
                return own  # some disks cannot tell the two spellings apart
            if _name(path) not in self._taken and _name(path) not in self._users:
                break
        self._taken.add(_name(path))
        return path


def _name(path: str) -> str:
    return lookup_name(normalise(path))
