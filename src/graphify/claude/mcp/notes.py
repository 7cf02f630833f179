"""The tools that look at one or two notes: `read_note`, `explain_note` and `find_path`."""

from typing import Annotated, NamedTuple

from pydantic import Field

from graphify.agent.project_memory import Place
from graphify.claude.mcp.results import UNTRUSTED, ProjectId, Result, and_more, cut, recalled
from graphify.memory.memories import find_memories
from graphify.memory.reader import Reader
from graphify.memory.research import research_notes
from graphify.memory.shown import shown_text
from graphify.notes.paths import cited
from graphify.recall.explain import Link, explain
from graphify.recall.lookup import find_node
from graphify.recall.path import connect

Name = Annotated[str, Field(description="A note's path, name or alias, or a memory's id", max_length=1000)]

_PAGE = 12_000  # characters; few enough tokens for the client even in Chinese
_MAX_LINKS = 15
_MAX_STEPS = 20
_MAX_SENTENCE = 200


class Notes(NamedTuple):
    place: Place

    def read_note(
        self,
        note: Name,
        offset: Annotated[int, Field(description="The last result's next_offset", ge=0)] = 0,
        projectId: ProjectId = "",
    ) -> Result:
        """Read a note of the vault as Markdown, 12,000 characters at a time."""

        def read(reader: Reader) -> Result:
            text = shown_text(reader, path := _node(reader, note))
            end = offset + _PAGE
            more = {"next_offset": end, "characters": len(text)} if end < len(text) else {}
            warning = {"_notice": f"This is {UNTRUSTED}."} if path in _research(reader) else {}
            return recalled(path=path, text=text[offset:end], **more) | warning

        return self.place.read(read, projectId)

    def explain_note(self, note: Name) -> Result:
        """Show the place of a note or a #tag in the graph.

        Gives its community, up to 15 links each way with the sentence that makes each, and close notes that it does
        not link yet.
        """
        node = self.place.read(lambda reader: _node(reader, note))
        about = self.place.look(lambda root: explain(root, node))
        research = self.place.read(_research)
        return recalled(
            id=about.id,
            title=about.title,
            community={name: about.community[name] for name in ("name", "size")},
            **({"superseded_by": about.superseded_by} if about.superseded_by else {}),
            links_out=_listed(about.links_out, research),
            links_in=_listed(about.links_in, research),
            close=[one.path for one in about.close],
        )

    def find_path(self, start: Name, end: Name) -> Result:
        """Show how two notes or #tags connect: the chain of links, with the sentence for each of up to 20 steps."""
        ends = self.place.read(lambda reader: (_node(reader, start), _node(reader, end)))
        found = self.place.look(lambda root: connect(root, *ends))
        research = self.place.read(_research)
        steps = [
            f"{cited(step.source, step.line)} {step.relation} {step.target}: "
            + _sentence(step.context, step.source_file in research)
            for step in found.steps
        ]
        return recalled(found=bool(found.nodes), steps=and_more(steps[:_MAX_STEPS], len(steps)))


def _node(reader: Reader, name: str) -> str:
    """Names are looked up in the index, and never on the disk."""
    memories = find_memories(reader.db, reader.settings, "instr(properties, ?)", [name])
    paths = [one.path for one in memories if one.id == name]
    return paths[0] if len(paths) == 1 else find_node(reader.db, name)


def _research(reader: Reader) -> set[str]:
    return research_notes(reader.db, reader.settings)


def _sentence(text: str, is_research: bool) -> str:
    sentence = cut(text, _MAX_SENTENCE)
    return f"[{UNTRUSTED}] {sentence}" if is_research else sentence


def _listed(links: list[Link], research: set[str]) -> list[str]:
    lines = [
        f"{link.node} ({link.relation}, line {link.line}): {_sentence(link.context, link.source_file in research)}"
        for link in links
    ]
    return and_more(lines[:_MAX_LINKS], len(lines))
