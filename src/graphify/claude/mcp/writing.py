"""The tools `write_journal` and `write_wiki`."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from graphify.agent.project_memory import Place
from graphify.claude.mcp.results import ProjectId, Result
from graphify.memory.footer import clean_tags
from graphify.memory.journal import add_entry
from graphify.memory.wiki import write_page
from graphify.memory.writer import Writer

_AGENT = "claude"


class Writing(NamedTuple):
    place: Place

    def write_journal(
        self,
        text: Annotated[str, Field(description="Markdown, with [[links]] to notes")],
        section: Literal["summary", "learnings", "created", "approved", "notes"] = "summary",
        projectId: ProjectId = "",
    ) -> Result:
        """Add an entry to today's journal: what was done or found out. The same entry is not added twice."""
        entry = self.place.write(lambda writer: add_entry(writer, writer.clean(text), _AGENT, section), projectId)
        return {"path": entry.path, "status": "added" if entry.added else "unchanged"}

    def write_wiki(
        self,
        topic: Annotated[str, Field(description="The page's name, such as auth-refresh")],
        text: Annotated[str, Field(description="All that is true now, in Markdown with [[links]]")],
        sources: Annotated[tuple[str, ...], Field(description="Links or addresses to list under Sources")] = (),
        tags: Annotated[tuple[str, ...], Field(description="Up to five")] = (),
        projectId: ProjectId = "",
    ) -> Result:
        """Set the "Current state" of a wiki page, which is made if need be.

        The text replaces that whole section, so read the page first. What it said before goes to the journal.
        """

        def work(writer: Writer) -> Result:
            given = list(map(writer.clean, sources)), clean_tags(writer, tags)
            return dict(write_page(writer, topic, writer.clean(text), _AGENT, *given)._asdict())

        return self.place.write(work, projectId)
