"""Bring the maps, the index, the report, the canvas and the colour groups up to date."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.export.as_report import report_lines
from graphify.export.contents import ExportContents
from graphify.export.obsidian import pages
from graphify.export.obsidian.canvas import draw, find_canvas, with_drawing, without_drawing
from graphify.export.obsidian.colors import GRAPH_SETTINGS, color_groups, has_groups, with_groups
from graphify.export.obsidian.copies import keep_copies, note_copies
from graphify.export.obsidian.links import MapLinks, can_link, link
from graphify.export.obsidian.pages import MapPage
from graphify.export.obsidian.place import MapLocation
from graphify.export.obsidian.prose import MapText
from graphify.graph.history import history_file, read_history
from graphify.graph.model import Community, Graph
from graphify.memory.editing import with_properties
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.filenames import file_name
from graphify.memory.files import Files
from graphify.notes.paths import UNRESOLVED, normalise, unresolved_id
from graphify.notes.resolve import lookup_name
from graphify.notes.scan import scan


def write_maps(
    root: Path,
    place: MapLocation,
    contents: ExportContents,
    existing: list[MapPage],
    page_of: dict[int, MapPage],
    add_colors: bool,
) -> tuple[bool, list[str]]:
    """Return whether a file changed, and warnings. Without `add_colors`, only existing colour groups are updated."""
    if later := next((page for page in existing if page.version > pages.BLOCK_VERSION), None):
        raise GraphifyError(f"{place.vault / later.path}: is from a later graphify; upgrade, or delete it")
    changed: set[Path] = set()
    files = Files(place.vault, changed)
    graph = contents.graph
    listing = scan(root)[0]
    if files.locate(place.folder) != files.root / place.folder:  # the maps would be read back where it leads
        raise GraphifyError(f"{place.path}: is a link to another folder; set another `generated_folder`")
    copied, warnings = (
        keep_copies(files, note_copies(root, contents, listing.respelled)) if place.is_copy else (False, [])
    )

    # Retire the notes that are no longer wanted, and settle every path before any link is written.
    mapped = [community for community in graph.communities if graph.top_notes(community, 1)]
    page_of = {community.id: page_of[community.id] for community in mapped if community.id in page_of}
    index = pages.original([page.path for page in existing if page.kind == "index"])
    report = pages.original([page.path for page in existing if page.kind == "report"])
    canvas = find_canvas(place)
    users_links = _UsersLinks(place)
    for path in {page.path for page in existing} - {index, report, *(page.path for page in page_of.values())}:
        with _or_warn(warnings):
            _retire(files, path, is_linked=users_links.lead_to(path))
    namer = _Namer(place, files, graph, listing.stamps, users_links)
    maps = {community.id: namer.place_map(community.name, page_of.get(community.id)) for community in mapped}
    index = namer.place_file("Index", "md", index)
    report = namer.place_file("Report", "md", report)
    canvas = namer.place_file("Communities", "canvas", canvas)
    # The generated folder is never read, so a user's links to these files look like links to missing notes.
    paths = map(normalise, (*maps.values(), index, report, canvas))
    generated = {unresolved_id(target) for path in paths for target in (path, path.rpartition("/")[2])}

    links = MapLinks(graph, maps, index, attachments=contents.text or not place.is_copy)
    prose = MapText(contents, links, generated)
    records = read_history(history_file(root)).records
    for community in mapped:
        is_given = community.id in records and bool(records[community.id].given)
        fields = pages.map_fields(maps[community.id], community, is_given)
        with _or_warn(warnings):
            block = pages.block_of(pages.MAP, prose.map_lines(community), fields)
            files.edit(maps[community.id], partial(_with_map, block, community, page_of.get(community.id)), start="")
    index_lines = prose.index_lines(see_also=[link(canvas, "Canvas"), link(report, "Report")])
    findings = report_lines(contents, links.node, links.communities, not_missing=generated)
    for path, block in (
        (index, pages.block_of("index", index_lines, {"text": "yes" if contents.text else "no"})),
        (report, pages.block_of("report", [links.index, "", *findings], {})),
    ):
        files.edit(path, partial(pages.with_block, block=block), start=block)

    shown = {community: list(filter(links.has_file, notes)) for community, notes in prose.notes.items()}
    with _or_warn(warnings):
        files.edit(canvas, partial(with_drawing, drawing=draw(graph, prose, links)), start="")
    with _or_warn(warnings):
        if add_colors or has_groups(files.read(GRAPH_SETTINGS) or ""):
            files.edit(GRAPH_SETTINGS, partial(with_groups, groups=color_groups(graph, shown, maps)), start="")
    return copied or bool(changed), warnings


def _with_map(block: str, community: Community, before: MapPage | None, text: str) -> str:
    if before and (now := pages.page_in(before.path, text)) and before.name != now.name:
        return text  # renamed since it was read; the next build follows
    note = pages.with_block(text, block) if text else block
    return with_properties(note, {"community": community.id, "name": community.name})


def remove_maps(place: MapLocation) -> None:
    """Remove the maps, our cards, our colour groups and the copies. What the user wrote stays."""
    files = Files(place.vault, set())
    for page in pages.read_pages(place):
        if page.version <= pages.BLOCK_VERSION:
            _retire(files, page.path)
    if canvas := find_canvas(place):
        files.edit(canvas, without_drawing)
    remove_colors(files)
    if place.is_copy:
        keep_copies(files, [])


def remove_colors(files: Files) -> None:
    """Remove our colour groups from Obsidian's graph settings."""
    if has_groups(files.read(GRAPH_SETTINGS) or ""):
        files.edit(GRAPH_SETTINGS, lambda text: with_groups(text, []))


def _retire(files: Files, path: str, is_linked: bool = False) -> None:
    """Delete a generated note, or only its block if the user links to it or has written in it."""
    if (text := files.read(path)) is None or not pages.page_in(path, text):
        return
    if is_linked or pages.has_users_text(text):
        files.edit(path, lambda text: pages.with_block(text, ""))
    else:
        files.erase(path)


@contextmanager
def _or_warn(warnings: list[str]) -> Iterator[None]:
    """Turn an error into a warning, so that one file that cannot be changed does not hold up the others."""
    try:
        yield
    except GraphifyError as error:
        warnings.append(str(error))


class _UsersLinks:
    """The links that the user made to our files."""

    def __init__(self, place: MapLocation) -> None:
        self._folder = place.folder
        self._links = cache(partial(ExistingLinks, place.vault))  # read only if a map is renamed or goes

    def lead_to(self, path: str) -> bool:
        """Return whether any note links to it, even a private or excluded one. Our own blocks do not count."""
        for source in self._links().sources_of(normalise(path)):
            if not source.startswith(f"{self._folder}/"):
                return True
            if _name(path) in normalise(unquote(self._users_text(source))).casefold():
                return True
        return False

    def _users_text(self, path: str) -> str:
        text = self._links().text_of(path)
        if path.endswith(".canvas"):
            with suppress(ValueError):
                return without_drawing(text)
        return pages.with_block(text, "") if pages.page_in(path, text) else text


class _Namer:
    """Names and moves our files, so that none replaces another file or attracts a user's link."""

    def __init__(
        self, place: MapLocation, files: Files, graph: Graph, vault_files: Iterable[str], users_links: _UsersLinks
    ) -> None:
        self._folder = place.folder
        self._files = files
        self._users_links = users_links
        missing = [node for node in graph.nodes if node.startswith(UNRESOLVED)]
        tags = filter(graph.is_wiki_link_tag, missing)
        self._users = {_name(path.removeprefix(UNRESOLVED)) for path in (*vault_files, *tags)}
        self._taken = {_name(path) for path in place.files()}

    def place_map(self, name: str, page: MapPage | None) -> str:
        """Return a map's path. It follows the community's name, unless the user chose the file name or links to it."""
        if page and not page.is_readable:  # it is left as it is
            return page.path
        if page and self._may_stay(page.path):
            chosen = page.has_new_file_name and not page.has_new_name
            if pages.digest(name) == page.fields.get("name") or chosen or self._users_links.lead_to(page.path):
                return page.path
        folder = page.path.rpartition("/")[0] if page and can_link(page.path) else f"{self._folder}/communities"
        return self._move(page.path if page else None, f"{folder}/{file_name(name, 'Community')} (map", ").md")

    def place_file(self, title: str, extension: str, old: str | None) -> str:
        """Return the path of the index, the report or the canvas."""
        if old and self._may_stay(old):
            return old
        return self._move(old, f"{self._folder}/{title} (graphify", f").{extension}")

    def _may_stay(self, path: str) -> bool:
        return can_link(path) and _name(path) not in self._users

    def _move(self, old: str | None, start: str, end: str) -> str:
        """Move a file to the first free name of the form `start [number]end`, and return where it is then."""
        for number in count(1):
            path = f"{start} {number}{end}" if number > 1 else start + end
            if old and _name(old) == _name(path) and self._may_stay(old):
                return old  # some disks cannot tell the two spellings apart
            if _name(path) not in self._taken and _name(path) not in self._users:
                break
        self._taken.add(_name(path))
        if old and old != path and self._files.exists(old) and not self._files.move(old, path):
            return old
        return path


def _name(path: str) -> str:
    return lookup_name(normalise(path))
