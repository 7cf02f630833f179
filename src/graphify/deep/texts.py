"""What there is to read, and what it says."""

from dataclasses import dataclass
from math import log
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.claims import read_claims
from graphify.index.database import Index
from graphify.index.quotes import digest_of
from graphify.index.reading import read_index
from graphify.index.refresh import stored_problems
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
    return read_index(root, lambda index: unread(index, root), text=False)


def text_of(root: Path, name: str, part: int) -> Text:
    def question(index: Index) -> Text:
        path, file = find_file(index, name)
        parts = parts_of(index, file, PART)
        if part > len(parts):
            raise GraphifyError(f"{path}: has no part {part}; the last is {len(parts)}")
        return Text(path, part, len(parts), parts[part - 1])

    return read_index(root, question, text=False)


def unread(index: Index, root: Path) -> list[Unread]:
    """Notes and documents that are new or changed. Documents lead, having no links; then the long and linked."""
    read, ranked = read_claims(root).read, []
    for path, file, is_note, length, links in index.documents(_SHORTEST):
        if path not in read or read[path] != digest_of(index, file):
            ranked.append((is_note, -log(length) * log(3 + links), path, length))
    return [Unread(path, length) for *_, path, length in sorted(ranked)]


def find_file(index: Index, name: str) -> tuple[str, int]:
    found = index.files(paths=[name], hidden=False) or index.files(paths=[find_node(index, name)], hidden=False)
    if not found:
        raise GraphifyError(f"{name}: is not a file")
    path = found[0].path
    if not index.has_file(path, has_text=True):
        raise GraphifyError(f"{path}: {stored_problems(index).get(path, 'has no text that was read')}")
    return path, found[0].id


def parts_of(index: Index, file: int, longest: int) -> list[str]:
    """Without secrets, and cut between paragraphs where that can be done."""
    blocks = index.blocks(file)
    text, parts, start = redact("\n\n".join(block[2] for block in blocks), contacts=False)[0], [], 0
    while len(text) - start > longest:
        breaks = (text.rfind(gap, start + longest // 2, start + longest) for gap in ("\n\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + longest)
        parts.append(text[start:end].strip())
        start = end
    return [*parts, text[start:].strip()]
