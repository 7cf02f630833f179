"""An item as a research note."""

from collections.abc import Callable

from graphify.autopilot.research_note import as_text, write_research
from graphify.autopilot.scout.closeness import Scored
from graphify.memory.filenames import kebab
from graphify.memory.writer import Writer


def write_note(writer: Writer, topic: str, scored: Scored, before: Callable[[str], None]) -> str:
    """`before` is told the path just before the note is there."""
    item = scored.item
    title, summary, site = (writer.clean(text, passive=True) for text in (item.title, item.summary, item.site))
    paragraphs = [f"# {as_text(title)}"]
    if summary:
        paragraphs.append(f"> [!quote] From a feed, and not checked\n> {as_text(summary)}")
    address = f"<{item.address}>" if item.address else ""
    if source := f"{as_text(site)} {address}".strip():
        paragraphs.append(f"Source: {source}")
    if links := [writer.link(hit.path) for hit in scored.notes if set("#^|[]").isdisjoint(hit.path)]:
        paragraphs.append(f"Related: {', '.join(links)}")
    properties = {"topic": topic, "published": item.published or None, "source": item.address or None}
    return write_research(writer, kebab(topic), title, properties, paragraphs, before)
