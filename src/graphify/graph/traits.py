"""What a note has that could name its community: folders, tags, properties, the notes it is linked with, and words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from graphify.graph.model import NOTES, Attributes, Nodes, bare_title, is_prose, is_test, was_read
from graphify.graph.terms import key_for, terms_in, tidy
from graphify.notes.note import Block
from graphify.notes.paths import CONCEPT, UNRESOLVED, kind_of
from graphify.settings import VaultSettings

_TEXT_BYTES = 400  # from the start of a note; in bytes, since a Chinese character says as much as three letters
_TEXT_BLOCKS = 12
_HUB_LINKS = 4
_REPEATED = 3  # a line in so many notes is a template's
_CATEGORY_NAMES = """area areas categories category class client collection course genre genres kind moc parent project
projects series subject subjects topic topics type up"""
# These properties say how a note is shown, kept or found, and not what it is about.
_HOUSEKEEPING_NAMES = """agent alias aliases banner color confidence cover cssclass cssclasses icon id image lang
language layout permalink placeholder priority scope session slug stage state status tag tags template title todo
visibility"""
_CATEGORIES = frozenset(_CATEGORY_NAMES.split())
_HOUSEKEEPING = frozenset(_HOUSEKEEPING_NAMES.split())
_OUR_FILING = ("type", "source", "observations")
_PLUGINS_OWN = re.compile(r"(?:excalidraw|kanban|dg|mindmap|banner|obsidianui|tq)[-_m]|.*[-_](?:plugin|id)$")
_NOT_A_LABEL = re.compile(r"\s#[^\s\d]|[\[/:{<.@]")  # a link, an address, a time, a file name or a template's field
_FOLDER_NUMBER = re.compile(r"^\d{1,3} ")
_EDITION = re.compile(r" ?[(（][^()（）]*[)）]$")


class Way(float, Enum):
    """How a note comes by a trait. The value is how surely the note is then about it."""

    FOLDER = 1.0
    CATEGORY = 0.95  # the value of a property such as `type` or `project`
    TAG = 0.9  # or a concept
    OWN_TITLE = 0.85
    TITLE_WORD = 0.8
    LINK = 0.55  # to or from the note of that title
    PROPERTY = 0.5
    MISSING_NOTE = 0.45
    TEXT = 0.4
    FILE_OF_CODE = 0.35
    LABEL = 0.001  # for a community that has nothing else, such as one of a few days' notes


class Trait(NamedTuple):
    """Something that a note has, and others may share."""

    way: Way
    key: str  # the same however it is spelled, and whichever way it comes
    spelling: str
    source: str = ""  # the other note, if this is its title


class Traits:
    """Finds the traits of a graph's files. Templates, pictures and what stands in comments give none."""

    def __init__(
        self,
        nodes: Nodes,
        links: list[Attributes],
        blocks_of: Callable[[str], Sequence[Block]],
        settings: VaultSettings,
    ) -> None:
        self._nodes = nodes
        self._links = links
        self._blocks_of = blocks_of
        self._memory_folder = f"{settings.memory_folder}/"
        shelves = settings.wiki_folder, settings.journal_folder, settings.projects_folder, settings.reports_folder
        self._own_folders = (self._memory_folder, *(f"{folder}/" for folder in (*shelves, settings.research_folder)))
        # Many notes share a folder, or link the same node.
        self._of_folder = cache(_folder_traits)
        self._of_neighbour = cache(self._neighbour_traits)

    def has_traits(self, node: str) -> bool:
        """Return whether the node is something that a community can be about."""
        about = self._nodes[node]
        is_content = was_read(about) and about["file_type"] != "image" and not about.get("template")
        return is_content or about["kind"] == "symbol"

    def of(self, note: str, all_titles: bool = True) -> Iterator[Trait]:
        """Yield a note's traits, but for the words of its text. Without `all_titles`, only hubs' titles count."""
        about = self._nodes[note]
        if about["file_type"] == "code":
            yield from self._code_traits(about)
        else:
            title = _title_of(about)
            yield from self._filing_traits(note, about.get("fields", {}) | about["properties"])
            yield from [Trait(Way.TITLE_WORD, key, term) for key, term in terms_in(title).items()]
            if all_titles or self._is_hub(note):
                yield from _named(Way.OWN_TITLE, _forms_of(title))
        for link in self._visible_links[note]:
            is_own = link["source"] == note
            is_category = is_own and "property" in link and link["property"].lower() in _CATEGORIES
            yield from self._of_neighbour(link["target" if is_own else "source"], is_category, all_titles)

    def label_of(self, note: str) -> Trait:
        """Return the trait that is left when a note has no other."""
        label = self._nodes[note]["label"]
        return Trait(Way.LABEL, f"label:{label}", label.strip() or "Untitled")

    def lines_of(self, note: str) -> list[str]:
        """Return a note's first lines of prose, without its links, tags and code."""
        if self._nodes[note]["file_type"] == "code":
            return []
        prose = [(text, marked) for _, kind, text, marked in self._blocks_of(note) if kind in ("text", "heading")]
        lines = []
        for text, marked in prose[:_TEXT_BLOCKS]:
            plain = "|".join([text[start:end] for start, end in pairwise([0, *marked, len(text)])][::2])
            lines += plain[: 2 * _TEXT_BYTES].split("\n")
        return lines

    def _filing_traits(self, note: str, properties: Attributes) -> list[Trait]:
        """Return what a note's folders and properties say. How graphify files its own notes says nothing of them."""
        folder = note.rpartition("/")[0]
        if note.startswith(self._own_folders):
            shelf = next(own for own in self._own_folders if note.startswith(own))
            folder = "" if shelf == self._memory_folder else folder[len(shelf) :]
            properties = {name: value for name, value in properties.items() if name not in _OUR_FILING}
        return [*self._of_folder(folder), *_property_traits(properties)]

    def _code_traits(self, about: Attributes) -> Iterator[Trait]:
        if is_test(about) or about["label"].startswith("_"):
            return
        yield Trait(Way.FILE_OF_CODE, key_for(about["label"]), about["label"])
        folders = about["source_file"].split("/")[:-1]
        for depth, name in enumerate(folders):
            outer = folders[:depth][-1:] if self._code_folder_names[name] > 1 else []
            yield Trait(Way.FOLDER, "/".join([*folders[: depth + 1], ""]), "/".join([*outer, name, ""]))

    def _neighbour_traits(self, node: str, is_category: bool, all_titles: bool) -> list[Trait]:
        about = self._nodes[node]
        if about["kind"] == "tag":
            *outer, name = about["label"].removeprefix("#").split("/")
            # The `genre` of `#genre/jazz` only says what kind of tag it is, and `#status/done` is no subject at all.
            if outer and outer[0].lower() in _HOUSEKEEPING:
                return []
            outer = [part for part in outer if part.lower() not in _CATEGORIES]
            return _named(Way.PROPERTY, outer) + _named(Way.TAG, [name])
        if about["kind"] == "concept":
            return _named(Way.TAG, [about["label"]])
        if about["kind"] == "unresolved":
            return [] if kind_of(about["label"]) else _named(Way.MISSING_NOTE, [about["label"].rpartition("/")[2]])
        has_title = all_titles or is_category or self._is_hub(node)
        if not has_title or about["file_type"] == "code" or not self.has_traits(node):
            return []
        titles = _named(Way.CATEGORY if is_category else Way.LINK, _forms_of(_title_of(about)))
        return [title._replace(source=node) for title in titles]

    def _is_hub(self, note: str) -> bool:
        return len(self._visible_links[note]) >= _HUB_LINKS

    @cached_property
    def _visible_links(self) -> defaultdict[str, list[Attributes]]:
        """The links from and to each node that are in plain sight."""
        links_of = defaultdict(list)
        for link in self._links:
            if not link["context"]:  # a link in a comment has no sentence
                continue
            target, relation = link["target"], link["relation"]
            is_guess = relation == "mentions" and not target.startswith(CONCEPT)
            is_missing_file = relation == "embeds" and target.startswith(UNRESOLVED)
            if not (is_guess or is_missing_file):
                links_of[link["source"]].append(link)
                links_of[target].append(link)
        return links_of

    @cached_property
    def _code_folder_names(self) -> Counter[str]:
        files = {about["source_file"] for about in self._nodes.values() if about["file_type"] == "code"}
        folders = {tuple(file.split("/")[:depth]) for file in files for depth in range(1, file.count("/") + 1)}
        return Counter(folder[-1] for folder in folders)


def text_traits(lines: dict[str, list[str]]) -> dict[str, dict[str, Trait]]:
    """Return the traits that notes have by their first lines, less the lines that they share with others."""
    repeats = Counter(line for own in lines.values() for line in set(own))
    found = {}
    for note, own in lines.items():
        text = "|".join([line for line in own if repeats[line] < _REPEATED])
        if len(encoded := text.encode(errors="replace")) > _TEXT_BYTES:
            text = encoded[:_TEXT_BYTES].decode(errors="ignore")
            text = text.rpartition(" ")[0] or text
        found[note] = {key: Trait(Way.TEXT, key, term) for key, term in terms_in(text).items()}
    return found


def _title_of(about: Attributes) -> str:
    if about["kind"] in NOTES:
        return bare_title(about)
    return str(about["properties"].get("title") or about["label"].rpartition(".")[0] or about["label"])


def _forms_of(title: str) -> list[str]:
    """Return a title, and also `Dune` for `Dune (1984)`."""
    return [title, _EDITION.sub("", title)] if title.endswith((")", "）")) else [title]


def _named(way: Way, names: Iterable[str]) -> list[Trait]:
    return [Trait(way, key_for(spelling), spelling) for spelling in map(tidy, names) if spelling]


def _folder_traits(folder: str) -> list[Trait]:
    return _named(Way.FOLDER, [_FOLDER_NUMBER.sub("", name) for name in folder.split("/")])


def _property_traits(properties: Attributes) -> Iterator[Trait]:
    """Yield the short values. A link is a trait by its edge, which is not there if it leads to a private note."""
    for name, values in properties.items():
        if isinstance(values, str | list) and (way := _way_of_property(name)):
            texts = [value for value in (values if isinstance(values, list) else [values]) if isinstance(value, str)]
            yield from _named(way, [text for text in texts if not (_NOT_A_LABEL.search(text) or is_prose(text))])


@cache
def _way_of_property(name: str) -> Way | None:
    name = name.lower()
    if name in _HOUSEKEEPING or _PLUGINS_OWN.match(name) or is_prose(name):
        return None
    return Way.CATEGORY if name in _CATEGORIES else Way.PROPERTY
