"""An item as a research note. Whatever a feed says stays text."""

import os
import re
from collections.abc import Callable

from graphify.autopilot.scout.closeness import Scored
from graphify.inert import inert
from graphify.memory.filenames import file_name, kebab
from graphify.memory.frontmatter import with_properties
from graphify.memory.research import RESEARCH
from graphify.memory.writer import Writer
from graphify.notes.resolve import lookup_name

# Obsidian makes links of bare addresses, Dataview a property of `name:: value`, and we a learning of a comment.
_AS_CODE = re.compile(r"[^\s`]*(?:://|www\.|mailto:|\w@\w)[^\s`]*")
_PARTED = re.compile(r"(?<=:)(?=:)|(?<=<)(?=!--)")


def write_note(writer: Writer, topic: str, scored: Scored, before: Callable[[str], None]) -> str:
    """`before` is told the path just before the note is there."""
    item, folder = scored.item, f"{writer.settings.research_folder}/{kebab(topic)}"
    title, summary, site = (writer.clean(text) for text in (item.title, item.summary, item.site))
    properties = {"type": RESEARCH, "topic": topic, "created": writer.today, "published": item.published or None}
    links = [writer.link(hit.path) for hit in scored.notes if set("#^|[]").isdisjoint(hit.path)]
    source = " ".join(filter(None, [_text(site), item.address and f"<{item.address}>"]))
    parts = [
        f"# {_text(title)}",
        f"> [!quote] From a feed, and not checked\n> {_text(summary)}" * bool(summary),
        f"Source: {source}" * bool(source),
        f"Related: {', '.join(links)}" * bool(links),
    ]
    front = with_properties("", properties | {"source": item.address or None})

    def note(name: str) -> str:
        before(f"{folder}/{name}.md")
        return front + "\n" + "\n\n".join(filter(None, parts)) + "\n"

    return writer.create_note(folder, _name(writer, title), note)


def _name(writer: Writer, title: str) -> str:
    """With the day in front it is no word that notes use. A note also goes by its name without a part in brackets."""
    words = file_name(re.sub("[(){}]", " ", title))
    name = file_name(f"{writer.today} {words if any(map(str.isalnum, words)) else 'Untitled'}")
    is_linked = writer.db.execute("SELECT 1 FROM edges WHERE name = ?", [lookup_name(name)]).fetchone()
    return f"{writer.today} {os.urandom(3).hex()} {words}" if is_linked else name


def _text(text: str) -> str:
    return inert(_AS_CODE.sub(r"`\g<0>`", _PARTED.sub(" ", text.replace("`", "'"))))
