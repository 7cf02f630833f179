"""Put a learning on its wiki page, unless the page knows better.

The page's own Sources say when each state was learned, so the newest wins on any machine and in any order.
"""

import re
from datetime import UTC, datetime

from graphify.learnings.learning import STAMP, Learning
from graphify.learnings.record import Record
from graphify.memory.frontmatter import properties_of
from graphify.memory.journal import Entry
from graphify.memory.sections import section
from graphify.memory.wiki import CURRENT_STATE, write_page
from graphify.memory.writer import Writer
from graphify.notes.dates import day_in

_LEARNED = rf", learned ({STAMP})"


def update_page(record: Record, learning: Learning, path: str, entry: Entry) -> bool:
    """False if the page has something newer."""
    writer, origin = record.writer, learning.origin
    note = writer.read_note(path)
    said = re.findall(rf"#\^{entry.block}\b.*{_LEARNED}", note)
    if origin.stamp not in said and (origin.dated or not said):
        if _is_newer(writer, path, note, learning):
            return False
        if not writer.files.exists(writer.on_disk(path)):
            record.created(writer.link(path), origin.day)
        source = f"{writer.link(entry.path, f'#^{entry.block}')}, learned {origin.stamp}"
        write_page(writer, learning.topic, learning.body, record.agent, [source], day=origin.day, journal=False)
    record.touched.add(path)
    return True


def _is_newer(writer: Writer, path: str, note: str, learning: Learning) -> bool:
    if not section(note, *CURRENT_STATE):
        return False
    origin, sources = learning.origin, section(note, "Sources")
    if max(re.findall(_LEARNED, sources), default="") > origin.stamp:
        return True
    updated = day_in(str(properties_of(note).get("updated", ""))) or ""
    if updated != origin.day:
        return updated > origin.day
    # `graphify wiki` notes only the day. If it had the last word, the file has to tell the hour.
    entries = [line for line in sources.split("\n") if "#^" in line and "Earlier state" not in line]
    if entries and re.search(_LEARNED, entries[-1]):
        return False
    return datetime.fromtimestamp(writer.files.locate(writer.on_disk(path)).stat().st_mtime, UTC) > origin.time
