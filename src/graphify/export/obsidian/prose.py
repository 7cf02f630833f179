"""The Markdown of the map notes and their index."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from graphify.export.as_report import plain_start, table_row
from graphify.export.contents import ExportContents
from graphify.export.obsidian.links import MapLinks, as_text
from graphify.graph.model import NOTES, Attributes, Community, was_read
from graphify.notes.body import read_body
from graphify.notes.parse import list_property
from graphify.notes.sentences import sentence_starts
from graphify.support.words import counted

_KEY_NOTES = 8
_LINKED_NOTES = 3  # of the key notes, those that have their map as a backlink
_TAGS = 12
_BRIDGES = 6
_RECENT = 5
_MISSING = 8
_OTHERS = 300
_ADVICE = "To rename a community, rename its map or change its `name` property. What you write in this note is kept."
_SHORTEST_LINE, _LONGEST_LINE = 50, 220


class MapText:
    """Writes the lines of the maps and their index."""

    def __init__(self, contents: ExportContents, links: MapLinks, ours: set[str]) -> None:
        self._contents = contents
        self._graph = contents.graph
        self._links = links
        self._ours = ours  # the ids of a user's links to the generated files
        nodes = self._graph.nodes
        self.notes = {group.id: self._graph.top_notes(group, len(group.members)) for group in self._graph.communities}
        self._tags: defaultdict[int, Counter[str]] = defaultdict(Counter)
        # By community and other community: one link for each pair of notes that joins the two.
        self.crossings: defaultdict[int, dict[int, dict[frozenset[str], Attributes]]] = defaultdict(dict)
        for link in sorted(self._graph.links, key=self._link_rank):
            source, target = nodes[link["source"]], nodes[link["target"]]
            first, second = source["community"], target["community"]
            if link["relation"] == "tagged":
                self._tags[first][target["label"].removeprefix("#")] += 1
            elif first != second and was_read(target) and link["relation"] != "mentions":
                pairs = self.crossings[first].setdefault(second, self.crossings[second].setdefault(first, {}))
                pairs[frozenset((source["id"], target["id"]))] = link

    def map_lines(self, community: Community) -> list[str]:
        """Return the lines of a community's map."""
        notes = self.notes[community.id]
        facts = self.sizes(community.id)
        days = sorted({self._contents.dates[note] for note in notes if note in self._contents.dates})
        if len(days) > 1:
            facts.append(f"{days[0]} to {days[-1]}")
        if community.parent:
            facts.append(f"part of {as_text(community.parent)}")
        lines = [" · ".join([*facts, self._links.index])]
        if community.loose:
            lines += ["", "These are together only because no link leads from them to any other community."]
        nodes = self._graph.nodes
        things = "notes" if all(nodes[note]["kind"] in NOTES for note in notes) else "files"
        concepts = [self._links.node(node) for node in community.members if nodes[node]["kind"] == "concept"]
        missing = [node for node in community.members if nodes[node]["kind"] == "unresolved" and node not in self._ours]
        wanted = [self._links.node(node) for node in missing if not self._graph.is_wiki_link_tag(node)]
        sections = {
            f"Key {things}": self._key_notes(community),
            "Concepts": _row(concepts[:_TAGS]),
            "Tags": _row(f"{as_text(tag)} ({count})" for tag, count in self.top_tags(community.id, _TAGS)),
            "Bridges": self._bridges(community.id),
            "Recent additions": self._recent(notes),
            "Linked, but not yet written": _row(wanted[:_MISSING]),
            f"Other {things}": self._by_folder(notes[_KEY_NOTES:]),
        }
        return lines + _sections(sections)

    def index_lines(self, see_also: list[str]) -> list[str]:
        """Return the lines of the index."""
        table = [table_row("Community", "Notes", "Start with", "Tags"), "| --- | ---: | --- | --- |"]
        for community in self._graph.communities:
            if notes := self.notes[community.id]:
                tags = " · ".join(as_text(tag) for tag, _ in self.top_tags(community.id, 3))
                start = " · ".join(map(self._links.node, notes[:2]))
                table.append(table_row(self._links.link_to_map(community), f"{len(notes):,}", start, tags))
        everything = [note for notes in self.notes.values() for note in notes]
        sections = {"Communities": [*table, "", _ADVICE], "Recent additions": self._recent(everything)}
        return [" · ".join([self._contents.summary(), *see_also]), *_sections(sections)]

    def sizes(self, community: int) -> list[str]:
        """Return a community's numbers of notes and files, in words."""
        nodes = self._graph.nodes
        kinds = Counter("note" if nodes[note]["kind"] in NOTES else "file" for note in self.notes[community])
        return [counted(count, kind) for kind, count in kinds.items()]

    def top_tags(self, community: int, count: int) -> list[tuple[str, int]]:
        """Return a community's commonest tags, with their counts."""
        return sorted(self._tags[community].items(), key=lambda entry: (-entry[1], entry[0]))[:count]

    def _link_rank(self, link: Attributes) -> tuple[bool, int, float]:
        """Rank a link: one in a sentence explains more than one in a list, and one to a main note matters more."""
        words = min(len(link["context"].split()), 10)
        return link["relation"] == "links_to", words, self._graph.nodes[link["target"]]["pagerank"]

    def _key_notes(self, community: Community) -> list[str]:
        items = []
        for place, note in enumerate(self.notes[community.id][:_KEY_NOTES]):
            # A link would tie together, in the graph view, notes that have nothing to do with each other.
            is_linked = place < _LINKED_NOTES and not community.loose
            title = self._links.link_to_node(note) if is_linked else self._links.node(note)
            items.append(f"- {title}: {line}" if (line := self.description(note)) else f"- {title}")
        return items

    def description(self, note: str) -> str:
        """Return the note's description, or else its first sentences, as one line of Markdown."""
        if not self._contents.text:
            return ""
        properties = self._graph.nodes[note]["properties"]
        described = [*list_property(properties, "description"), *list_property(properties, "summary")]
        blocks = read_body("\n\n".join([*described[:1], self._contents.excerpts.get(note) or ""])).blocks
        texts = [" ".join(text.split()) for _, kind, text, _ in blocks if kind == "text" and text.strip("… \n")]
        text = next((text for text in texts if len(text) >= _SHORTEST_LINE // 2), texts[0] if texts else "")
        line = text[: next((start for start in sentence_starts(text) if start >= _SHORTEST_LINE), len(text))]
        is_its_name = line.rstrip(".") == self._graph.nodes[note]["label"]  # as with a memory of one sentence
        return "" if is_its_name else as_text(line, _LONGEST_LINE)

    def _bridges(self, community: int) -> list[str]:
        lines = []
        strongest = sorted(self.crossings[community].items(), key=lambda entry: (-len(entry[1]), entry[0]))
        for other, pairs in strongest[:_BRIDGES]:
            best = max(pairs.values(), key=self._link_rank)
            ends = " → ".join(self._links.node(best[end]) for end in ("source", "target"))
            sentence = f": “{as_text(best['context'])}”" if len(best["context"]) >= _SHORTEST_LINE // 2 else ""
            lines += [f"- **{self._links.communities[other]}**, {counted(len(pairs), 'link')}", f"\t- {ends}{sentence}"]
        return lines

    def _recent(self, notes: list[str]) -> list[str]:
        dates = self._contents.dates
        newest = sorted(((dates[note], note) for note in notes if note in dates), reverse=True)[:_RECENT]
        return [f"- {day} · {self._links.node(note)}" for day, note in newest]

    def _by_folder(self, notes: list[str]) -> list[str]:
        folders = defaultdict(list)
        for note in sorted(notes[:_OTHERS], key=str.casefold):
            folders[note.rpartition("/")[0]].append(self._links.node(note))
        lines = [f"- **{as_text(folder) or '/'}**: {' · '.join(links)}" for folder, links in sorted(folders.items())]
        return lines + ([f"- and {len(notes) - _OTHERS:,} more"] if len(notes) > _OTHERS else [])


def _row(items: Iterable[str]) -> list[str]:
    line = " · ".join(items)
    return [plain_start(line)] if line else []


def _sections(sections: dict[str, list[str]]) -> list[str]:
    return [line for heading, body in sections.items() if body for line in ("", f"## {heading}", "", *body)]
