"""Our notes in the generated folder: the marked block, and what the user has done around it.

The block's first line records what we wrote. So a note alone tells that it was renamed, and which community it is
about, even on another computer or after `--fresh`.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from graphify.errors import GraphifyError
from graphify.export.obsidian.place import MapLocation
from graphify.graph.model import Community
from graphify.memory.files import Files
from graphify.notes.paths import normalise, title_of
from graphify.notes.properties import read_frontmatter
from graphify.support.frontmatter import split_note

BLOCK_VERSION = 1
MAP = "map"

_BLOCK = re.compile(
    r"^<!-- graphify:begin v(\d{1,9}) (\w+)([^\n]*?) -->[ \t]*\n.*?^<!-- graphify:end -->[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_SUFFIX = re.compile(r" \(map(?: \d+)?\)$")
_OUR_PROPERTY = re.compile(r"---\s*|(?:community|name):.*|\s*")
_QUOTE = re.compile(r"^\t?- .*\]\]: \S", re.MULTILINE)
_LINK_OR_MARKUP = re.compile(r"\[\[[^\[\]]*\]\]|[\s|*_:-]")
_LOOSE_DIGITS = 4
_ANCHORS = 8
_MAX_NAME = 200
_BY_ID_AND_NOTES, _BY_NOTES, _BY_ID = range(3)


class MapPage(NamedTuple):
    """A note that holds a generated block."""

    path: str
    kind: str  # map, index or report
    version: int
    fields: dict[str, str]  # from the block's first line
    community: int | None
    name: str  # the property
    is_readable: bool  # false if its properties are not

    @property
    def has_new_name(self) -> bool:
        """Whether the user changed the `name` property."""
        return self.is_readable and digest(self.name) != self.fields.get("name")

    @property
    def has_new_file_name(self) -> bool:
        """Whether the user renamed the file."""
        return digest(title_of(normalise(self.path))) != self.fields.get("file")

    @property
    def is_renamed(self) -> bool:
        """Whether this is a map that the user renamed either way."""
        return self.kind == MAP and (self.has_new_name or self.has_new_file_name)

    @property
    def given_name(self) -> str:
        """What the user calls the community, if anything."""
        if self.has_new_file_name and not self.has_new_name:
            return _one_line(_SUFFIX.sub("", title_of(normalise(self.path))))
        return self.name if self.has_new_name or self.fields.get("by") == "user" else ""


def read_pages(place: MapLocation) -> list[MapPage]:
    """Read the generated notes."""
    files = Files(place.vault, set())
    pages = []
    for path in own_files(place, ".md"):
        with suppress(GraphifyError):  # what cannot be read is not ours
            if page := page_in(path, files.read(path) or ""):
                pages.append(page)
    return pages


def have_text(place: MapLocation, pages: list[MapPage]) -> bool:
    """Return whether the maps quote the notes. The index records it; failing that, look for a quote."""
    if stated := [page.fields["text"] for page in pages if "text" in page.fields]:
        return all(answer == "yes" for answer in stated)
    files = Files(place.vault, set())
    blocks = (_BLOCK.search(files.read(page.path) or "") for page in pages if page.kind == MAP)
    return any(block and _QUOTE.search(block[0]) for block in blocks)


def own_files(place: MapLocation, suffix: str) -> list[str]:
    """Return the files that may be ours. Symbolic links never are, and writing through one could change a note."""
    files = {path: place.vault / path for path in place.files() if path.endswith(suffix)}
    return [path for path, file in files.items() if file.is_file() and not file.is_symlink()]


def original(paths: list[str]) -> str | None:
    """Return which of a generated file and the user's copies of it is ours: the one that still has our name."""
    return min(paths, key=lambda path: not path.endswith((" (graphify).md", " (graphify).canvas")), default=None)


def page_in(path: str, text: str) -> MapPage | None:
    """Parse a generated note, or return None if the text has no block."""
    if not (block := _BLOCK.search(text)):
        return None
    front = read_frontmatter(text)
    number = front.properties.get("community")
    name = front.properties.get("name")
    return MapPage(
        path=path,
        kind=block[2],
        version=int(block[1]),
        fields=dict(re.findall(r"(\w+)=(\S*)", block[3])),
        community=number if type(number) is int else None,
        name="" if name is None or isinstance(name, list | dict) else _one_line(str(name)),
        is_readable=not front.problem,
    )


class _Match(NamedTuple):
    """A possible match of a map and a community. The best sorts first."""

    evidence: int
    fewer_votes: int
    is_renamed: bool  # of a map and a copy of it, the one with the name that we gave it is the original
    page: int
    community: int


def match_communities(pages: list[MapPage], community_of: dict[str, int], same_ids: bool) -> dict[int, MapPage]:
    """Return each community's map: the one with its id, unless the map's main notes show that the id has moved."""
    community_by_digest = {digest(node): community for node, community in community_of.items()}
    ids = set(community_of.values())
    candidates = []
    for number, page in enumerate(pages):
        if page.kind != MAP or page.version > BLOCK_VERSION:
            continue
        anchors = page.fields.get("notes", "").split(",")
        votes = Counter(community_by_digest[anchor] for anchor in anchors if anchor in community_by_digest)
        if same_ids and page.community in ids and votes[page.community] * 4 >= votes.total():
            evidence = _BY_ID_AND_NOTES if votes else _BY_ID
            candidates.append(_Match(evidence, 0, page.has_new_file_name, number, page.community))
        for community, count in votes.items():
            if count * 2 >= len(anchors):
                candidates.append(_Match(_BY_NOTES, -count, page.has_new_file_name, number, community))
    matched: dict[int, MapPage] = {}
    used = set()
    for match in sorted(candidates):
        if match.community not in matched and match.page not in used:
            matched[match.community] = pages[match.page]
            used.add(match.page)
    return matched


def map_fields(path: str, community: Community, is_given: bool) -> dict[str, str]:
    """Return what a map's block records, to notice a later rename and to find its community again."""
    return {
        "name": digest(_one_line(community.name)),
        "file": digest(title_of(normalise(path))),
        "by": "user" if is_given else "graphify",
        "notes": ",".join(map(digest, community.members[:_ANCHORS])),
    }


def block_of(kind: str, lines: Iterable[str], fields: dict[str, str]) -> str:
    """Return a marked block. Its first line records each line in it, to tell them from lines that the user types."""
    body = "\n".join(lines)
    stated = "".join(f" {name}={value}" for name, value in (fields | {"lines": line_marks(body)}).items())
    return f"<!-- graphify:begin v{BLOCK_VERSION} {kind}{stated} -->\n\n{body}\n\n<!-- graphify:end -->\n"


def with_block(text: str, block: str) -> str:
    """Replace the block in a note. Lines typed or changed in the old block move to just below the new one."""
    if not (old := _BLOCK.search(text)):
        raise ValueError("it has no block of graphify's")
    marks = re.search(r" lines=(\S*)", old[3])
    body = old[0].rstrip().split("\n")[1:-1]
    typed = "".join(f"{line}\n" for line in typed_lines(body, marks[1])) if marks else ""
    return text[: old.start()] + block + (typed and f"\n{typed}") + text[old.end() :]


def has_users_text(text: str) -> bool:
    """Return whether the user added text or properties to a generated note."""
    front, body = split_note(with_block(text, ""))
    return bool(body.strip()) or not all(map(_OUR_PROPERTY.fullmatch, front.split("\n")))


def line_marks(text: str) -> str:
    """Return a short digest of each line."""
    return ",".join(digest(line) + _loose_digest(line) for line in text.split("\n") if line.strip())


def typed_lines(lines: list[str], marks: str) -> list[str]:
    """Return the lines that the user typed: those that `marks` was not made from."""
    unseen = Counter(marks.split(","))
    others = []
    for line in filter(str.strip, lines):
        mark = line_marks(line)
        if unseen[mark]:
            unseen[mark] -= 1
        else:
            others.append(line)
    # Obsidian respells the links in our lines when a note is renamed, and that does not make them the user's.
    changed = Counter(mark[-_LOOSE_DIGITS:] for mark in unseen.elements())
    typed = []
    for line in others:
        if changed[_loose_digest(line)]:
            changed[_loose_digest(line)] -= 1
        else:
            typed.append(line)
    return typed


def _loose_digest(line: str) -> str:
    """Digest a line's words outside its links."""
    return digest(_LINK_OR_MARKUP.sub("", line))[:_LOOSE_DIGITS]


def digest(text: str) -> str:
    """Return a six-digit checksum."""
    return f"{crc32(text.encode(errors='replace')) & 0xFFFFFF:06x}"


def _one_line(name: str) -> str:
    return " ".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", name[:_MAX_NAME]).split())
