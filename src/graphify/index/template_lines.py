"""Tell which lines a template repeats. Lines are known by their digests.

A line is a template's if five notes have it, and a template or five notes have it as more than an entry. An entry is
a line of text in a dated note: what recurs there has happened again, as a visit to the dentist does.
"""

from collections.abc import Collection, Mapping

import orjson

from graphify.index.database import Index
from graphify.support.sql import EACH, each

TEMPLATE_NOTES = 5
# What a note's line says for its coming from a template.
ENTRY, REPEATED, IN_TEMPLATE = 0, 1, TEMPLATE_NOTES


def update_template_lines(
    index: Index, gone: Collection[int], added: Mapping[int, Mapping[int, int]]
) -> tuple[set[int], set[int]]:
    """Return all template lines, and the notes with a line that has just become or ceased to be one.

    `added` has the votes of each new note's lines.
    """
    touched = _remove_lines(index, gone) | _add_lines(index, added)
    before = set(index.column("SELECT digest FROM template_lines"))
    is_repeated = f"EXISTS (SELECT 1 FROM lines WHERE digest = value LIMIT 1 OFFSET {TEMPLATE_NOTES - 1})"
    votes = f"SELECT sum(vote) FROM (SELECT vote FROM lines WHERE digest = value AND vote LIMIT {TEMPLATE_NOTES})"
    query = f"SELECT value FROM json_each(?) WHERE {is_repeated} AND ({votes}) >= {TEMPLATE_NOTES}"
    after = (before - touched) | set(index.column(query, each(touched)))
    index.execute(f"DELETE FROM template_lines WHERE digest IN {EACH}", [each(before - after)])
    index.execute("INSERT INTO template_lines SELECT value FROM json_each(?)", [each(after - before)])
    return after, set(index.column(f"SELECT file FROM lines WHERE digest IN {EACH}", each(before ^ after)))


def _remove_lines(index: Index, ids: Collection[int]) -> set[int]:
    rows = index.take("id, lines", f"lines_of WHERE id IN {EACH}", each(ids))
    lines = [(int(digest), file_id) for file_id, votes in rows for digest in orjson.loads(votes)]
    index.executemany("DELETE FROM lines WHERE digest = ? AND file = ?", lines)
    return {digest for digest, _ in lines}


def _add_lines(index: Index, notes: Mapping[int, Mapping[int, int]]) -> set[int]:
    rows = ((note, orjson.dumps(notes[note], option=orjson.OPT_NON_STR_KEYS).decode()) for note in notes)
    index.executemany("INSERT INTO lines_of VALUES (?, ?)", rows)
    lines = f"SELECT CAST(key AS INTEGER), note.id, value FROM lines_of note, json_each(lines) WHERE note.id IN {EACH}"
    index.execute(f"INSERT INTO lines {lines} ORDER BY 1, 2", [each(notes)])
    return set().union(*notes.values())
