"""What there is to read, and what it says."""

from dataclasses import dataclass
from math import log
from pathlib import Path

import orjson

from graphify.errors import GraphifyError
from graphify.index.claims import read_claims
from graphify.index.database import Index
from graphify.index.quotes import digest_of
from graphify.index.reading import read_index
from graphify.recall.lookup import find_node
from graphify.secret_filter import redact

PART = 20_000  # characters, which an agent's shell shows whole
_SHORTEST = 40


@dataclass(frozen=True)
class Unread:
    """A file whose concepts have not been added since it last changed."""

    path: str
    characters: int


@dataclass(frozen=True)
class Text:
    """One part of a file's text."""

    path: str
    part: int
    parts: int
    text: str


def worth_reading(root: Path) -> list[Unread]:
    return read_index(root, lambda db: unread(db, root), text=False)


def text_of(root: Path, name: str, part: int) -> Text:
    def question(db: Index) -> Text:
        path, file = find_file(db, name)
        parts = parts_of(db, file, PART)
        if part > len(parts):
            raise GraphifyError(f"{path}: has no part {part}; the last is {len(parts)}")
        return Text(path, part, len(parts), parts[part - 1])

    return read_index(root, question, text=False)


def unread(db: Index, root: Path) -> list[Unread]:
    """Notes and documents that are new or changed. Documents lead, having no links; then the long and linked."""
    read, ranked = read_claims(root).read, []
    for path, file, is_note, length, links in db.execute(
        "SELECT path, id, reader IS NULL, length(folded),"
        " (SELECT count(*) FROM edges WHERE target = path AND linker = '')"
        " FROM files JOIN texts USING (id) LEFT JOIN facts USING (id)"
        " WHERE reader IS NOT 'code' AND length(folded) >= ?",
        [_SHORTEST],
    ).fetchall():
        if path not in read or read[path] != digest_of(db, file):
            ranked.append((is_note, -log(length) * log(3 + links), path, length))
    return [Unread(path, length) for *_, path, length in sorted(ranked)]


def find_file(db: Index, name: str) -> tuple[str, int]:
    query = "SELECT path, id, problem, folded != '' FROM files LEFT JOIN texts USING (id) WHERE path = ? AND NOT hidden"
    row = db.execute(query, [name]).fetchone() or db.execute(query, [find_node(db, name)]).fetchone()
    if not row:
        raise GraphifyError(f"{name}: is not a file")
    if not row[3]:
        raise GraphifyError(f"{row[0]}: {row[2] or 'has no text that was read'}")
    return row[0], row[1]


def parts_of(db: Index, file: int, longest: int) -> list[str]:
    """Without secrets, and cut between paragraphs where that can be done."""
    blocks = orjson.loads(db.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()[0])
    text, parts, start = redact("\n\n".join(block[2] for block in blocks), contacts=False)[0], [], 0
    while len(text) - start > longest:
        breaks = (text.rfind(gap, start + longest // 2, start + longest) for gap in ("\n\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + longest)
        parts.append(text[start:end].strip())
        start = end
    return [*parts, text[start:].strip()]
