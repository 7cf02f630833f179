"""Offer files to be read, and check and add the concepts and relations found in them, whoever found them."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache, partial
from math import log
from pathlib import Path
from typing import Any

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.extraction_edges import EndResolver, QuoteFinder, quote_fingerprint, text_digest, words_of
from graphify.index.extractions import ExtractedRelation, changing_extractions, read_extractions
from graphify.index.phrases import key_of
from graphify.index.refresh import check_folder, read_index, stored_problems
from graphify.notes.paths import CONCEPT, TAG, is_file, normalise, tag_id
from graphify.recall.lookup import find_node
from graphify.support.secret_filter import redact
from graphify.support.words import STOP_WORDS

PART = 20_000  # characters, which an agent's shell shows whole
_MIN_LENGTH = 40
MAX_INPUT = 2_000_000  # bytes
MAX_NAME = 80
MAX_TYPE = 40
MAX_QUOTE = 600
FIELDS = {"concepts": ("name",), "relations": ("source", "type", "target")}
_MAX_ITEMS = 1000
_MIN_WORDS = 4
_MIN_BYTES = 20
_TYPE = re.compile(r"[^\W\d_]\w*(?: \w+){0,4}")
_PATH = re.compile(r"\w\.md$|\S::\S|\w/.*\.\w{1,5}$")


@dataclass(frozen=True)
class UnreadFile:
    """A file whose concepts have not been added since it last changed."""

    path: str
    characters: int


@dataclass(frozen=True)
class TextPart:
    """One part of a file's text."""

    path: str
    part: int
    parts: int
    text: str


def unread(index: Index, root: Path) -> list[UnreadFile]:
    """Return the new or changed notes and documents: documents first, having no links; then the long and linked."""
    _, read, unfinished = read_extractions(root)
    ranked = []
    for path, file, is_note, length, links in index.documents(_MIN_LENGTH):
        if path not in read or path in unfinished or read[path] != text_digest(index, file):
            ranked.append((is_note, -log(length) * log(3 + links), path, length))
    return [UnreadFile(path, length) for *_, path, length in sorted(ranked)]


def find_file(index: Index, name: str) -> tuple[str, int]:
    """Return the path and id of the file with this name, or raise if it has no readable text."""
    found = index.files(paths=[name], hidden=False) or index.files(paths=[find_node(index, name)], hidden=False)
    if not found:
        raise GraphifyError(f"{name}: is not a file")
    path = found[0].path
    if not index.has_file(path, has_text=True):
        raise GraphifyError(f"{path}: {stored_problems(index).get(path, 'has no text that was read')}")
    return path, found[0].id


def parts_of(index: Index, file: int, longest: int) -> list[str]:
    """Return a file's text in parts, without secrets, and cut between paragraphs where possible."""
    blocks = index.blocks(file)
    text = redact("\n\n".join(block[2] for block in blocks), contacts=False)[0]
    parts = []
    start = 0
    while len(text) - start > longest:
        breaks = (text.rfind(gap, start + longest // 2, start + longest) for gap in ("\n\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + longest)
        parts.append(text[start:end].strip())
        start = end
    return [*parts, text[start:].strip()]


@dataclass(frozen=True)
class Verdicts:
    """How many of the items were accepted, and what was said of each."""

    accepted: int
    refused: int
    items: list["Verdict"]


@dataclass(frozen=True)
class Dropped:
    """How many items quoted a file."""

    path: str
    dropped: int


@dataclass(frozen=True)
class Deep:
    """Read files, and add what they say to the graph."""

    root: Path
    viewpoint: Callable[[], AbstractContextManager[None]]
    MAX_INPUT = MAX_INPUT

    def list(self) -> Sequence[UnreadFile]:
        """Return the files that are worth reading, best first."""
        with self.viewpoint():
            return read_index(self.root, lambda index: unread(index, self.root), text=False)

    def text(self, file: str, *, part: int = 1) -> TextPart:
        """Return one part of a file's text, without secrets."""

        def read(index: Index) -> TextPart:
            path, file_id = find_file(index, file)
            parts = parts_of(index, file_id, PART)
            if part > len(parts):
                raise GraphifyError(f"{path}: has no part {part}; the last is {len(parts)}")
            return TextPart(path, part, len(parts), parts[part - 1])

        with self.viewpoint():
            return read_index(self.root, read, text=False)

    def add(self, items: bytes) -> Verdicts:
        """Add the `concepts` and `relations` of a JSON object. One whose quote is not in its file is refused."""
        with self.viewpoint():
            given = _parse_items(items)
            verdicts = read_index(self.root, lambda index: add_to(index, self.root, given), text=False)
        accepted = sum(verdict.accepted for verdict in verdicts)
        return Verdicts(accepted, len(verdicts) - accepted, verdicts)

    def drop(self, file: str) -> Dropped:
        """Take out all items that quote a file, which may be gone."""
        with self.viewpoint():
            check_folder(self.root)
            with changing_extractions(self.root) as extractions:
                if count := extractions.drop(normalise(file)):
                    return Dropped(file, count)
            path = read_index(self.root, lambda index: find_node(index, file), text=False)
            with changing_extractions(self.root) as extractions:
                return Dropped(path, extractions.drop(path))


@dataclass(frozen=True)
class Verdict:
    """Whether one concept or relation was accepted."""

    item: str  # where it was in the input: `relations[0]`
    accepted: bool
    says: str  # the node or the link, or why not


def _parse_items(data: bytes) -> dict[str, list[Any]]:
    if len(data) > MAX_INPUT:
        raise GraphifyError(f"standard input: is over the limit of {MAX_INPUT // 1_000_000} MB")
    try:
        given = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"standard input: is not JSON: {error}") from error
    if not isinstance(given, dict) or not all(kind in FIELDS and type(items) is list for kind, items in given.items()):
        raise GraphifyError("standard input: must be an object with the lists `concepts` and `relations`")
    if sum(map(len, given.values())) > _MAX_ITEMS:
        raise GraphifyError(f"standard input: has more than {_MAX_ITEMS:,} items; give them in several calls")
    return given


def add_to(index: Index, root: Path, given: dict[str, list[Any]]) -> list[Verdict]:
    """Check the items against an open index, store those that hold, and return a verdict on each."""
    verdicts, accepted = check_items(index, given)
    read = {path: text_digest(index, find_file(index, path)[1]) for path in {item.file for item in accepted}}
    with changing_extractions(root) as extractions:
        extractions.items[:] = dict.fromkeys([*extractions.items, *accepted])
        extractions.read.update(read)
        for path in read:
            extractions.unfinished.pop(path, None)
    return verdicts


def check_items(index: Index, given: dict[str, list[Any]]) -> tuple[list[Verdict], list[ExtractedRelation]]:
    """Return a verdict on each item, and the relations of those that hold."""
    validator = _Validator(index)
    verdicts = []
    accepted = []
    for kind, items in given.items():
        for number, item in enumerate(items):
            try:
                relation, says = validator.check(kind, item)
                accepted.append(relation)
                verdicts.append(Verdict(f"{kind}[{number}]", True, says))
            except GraphifyError as error:
                verdicts.append(Verdict(f"{kind}[{number}]", False, str(error)))
    return verdicts, accepted


class _Validator:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._ends = EndResolver(index)
        self._text_of = lru_cache(maxsize=16)(partial(QuoteFinder, index))
        for concept in index.nodes(linker="claims"):
            self._ends.node(CONCEPT + concept.label)  # so that another spelling is reported as this concept

    def check(self, kind: str, item: object) -> tuple[ExtractedRelation, str]:
        """Return an item's relation and what it adds to the graph, or raise to say why it is refused."""
        fields = (*FIELDS[kind], "file", "quote")
        if not isinstance(item, dict) or item.keys() != set(fields):
            raise GraphifyError(f"must be an object with just the keys {', '.join(fields)}")
        values = {field: _text(field, item[field]) for field in fields}
        path, file = find_file(self._index, values["file"])
        words = words_of(values["quote"])
        if len(words) < _MIN_WORDS or len(" ".join(words).encode()) < _MIN_BYTES or STOP_WORDS.issuperset(words):
            raise GraphifyError(f"the quote is too slight; give at least {_MIN_WORDS} words and {_MIN_BYTES} letters")
        if not self._text_of(file).find(mark := quote_fingerprint(words)):
            raise GraphifyError(f"the quote is not in {path}; copy it from `graphify deep text`")
        if kind == "concepts":
            relation = ExtractedRelation(path, mark, "", "", self._end(values["name"]))
        else:
            subject = self._end(values["source"])
            relation = ExtractedRelation(path, mark, subject, _type(values["type"]), self._end(values["target"]))
        source, target = self._ends.node(relation.source or path), self._ends.node(relation.target)
        if source == target:
            raise GraphifyError(f"it would link {source} to itself")
        return relation, f"{source} {relation.type or 'mentions'} {target}"

    def _end(self, given: str) -> str:
        node = tag_id(given[1:]) if given.startswith("#") else normalise(given)
        if not node.startswith(CONCEPT) and self._ends.node(node):
            return node
        name = " ".join(given.removeprefix(CONCEPT).split())
        _check_no_secret(name)
        if node.startswith(TAG) or _PATH.search(name):
            raise GraphifyError(f"the graph has no node {name!r}")
        if len(name) > MAX_NAME:
            raise GraphifyError(f"a concept's name may have {MAX_NAME} characters")
        key = key_of(name)
        if not any(map(str.isalpha, key)) or (key in STOP_WORDS and not name.isupper()):
            raise GraphifyError(f"{name!r} is no name for a concept")
        # Kept by its path, a note's title does not become a concept when the note is made private.
        found = self._ends.node(CONCEPT + name)
        return found if found and is_file(found) else CONCEPT + name


def _text(field: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or re.search("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", value):
        raise GraphifyError(f"`{field}` must be plain text, and not empty")
    if len(value) > MAX_QUOTE:
        raise GraphifyError(f"`{field}` is longer than {MAX_QUOTE} characters")
    return unicodedata.normalize("NFC", value.strip())


def _type(given: str) -> str:
    _check_no_secret(given)
    name = " ".join(re.sub("[-_]", " ", given).lower().split())
    if len(name) > MAX_TYPE or not _TYPE.fullmatch(name):
        raise GraphifyError(f"`type` must be a few words such as `depends on`, of at most {MAX_TYPE} characters")
    if name == "supersedes":  # recall would hide a note on a model's word
        raise GraphifyError("only a note's own property can say `supersedes`; use `replaces`")
    return name


def _check_no_secret(text: str) -> None:
    if redact(text, contacts=False)[0] != text:
        raise GraphifyError("it holds what looks like a secret")
