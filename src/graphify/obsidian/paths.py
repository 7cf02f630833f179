"""Name our files, so that none takes the place of another file or draws a user's link to itself."""

from collections.abc import Iterable
from functools import cached_property
from itertools import count
from urllib.parse import unquote

from graphify.graph.model import Graph
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.filenames import file_name
from graphify.notes.paths import UNRESOLVED, normalise
from graphify.notes.resolve import lookup_name
from graphify.obsidian.links import can_link
from graphify.obsidian.pages import Page, page_in, with_block
from graphify.obsidian.place import Place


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
