"""graph.svg: a map to look at. Each community is a named disc, and notes are labelled for as long as there is room."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice
from math import hypot, sqrt
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from graphify.export.contents import ExportContents
from graphify.export.markup import escape, filled, tenths
from graphify.graph.layout import Disc
from graphify.graph.model import Community, is_bare_attachment, is_test, was_read
from graphify.notes.exports import SIGNATURE

# In ems, a little generous for Helvetica and Arial, as there is no font to measure. The picture stretches text to fit.
_WIDTHS = {
    **dict.fromkeys("ijlI.,:;!|'’ ", 0.28),
    **dict.fromkeys("frt()[]/-", 0.34),
    **dict.fromkeys("mwMW@%…—", 0.88),
}
_PAPER = "#fcfbf8"
_INK = "#23272e"
_FAINT = "#7b8290"
_MARGIN = 90
_HEADER = 70
_SINGLE_LINKS = 400  # with more than this between communities, they are drawn as bundles
_LABEL_SIZE = 12
_LABELLED_SYMBOLS = 300  # in a graph with more nodes, only their files are, and no tests
_LAST_BRACKETS = re.compile(r" \([^()]+\)$")  # what tells `index (Kyoto)` from its namesakes
_STYLES = {"attachment": ' opacity=".4"', "symbol": ' fill-opacity=".35" stroke-width=".6"'}


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def count_overlaps(self, others: Iterable["_Box"]) -> int:
        own_left, own_top = self.left, self.top
        right, bottom = own_left + self.width, own_top + self.height
        count = 0
        for left, top, width, height in others:
            if left < right and top < bottom and own_left < left + width and own_top < top + height:
                count += 1
        return count


def _text_width(text: str, size: float) -> float:
    return size * sum(map(_character_width, text))


def _shortened(text: str, ems: float) -> str:
    text = " ".join(text.split())[:200]
    if _text_width(text, 1) <= ems:
        return text
    place = _LAST_BRACKETS.search(text)
    end = place[0] if place and _text_width(place[0], 1) < 0.7 * ems else ""
    text = text.removesuffix(end)
    while _text_width(f"{text}…{end}", 1) > ems:
        text = text[:-1]
    return f"{text.rstrip(' ,')}…{end}"


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    if combining(character) or character in "\u200d\ufe0f":
        return 0
    if character >= "\U0001f000":
        return 1.25
    if east_asian_width(character) in "WF":
        return 1
    return _WIDTHS.get(character, 0.68 if character.isupper() else 0.55)


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    return (f"{part}\n".encode() for part in _Picture(contents).parts())


class _Picture:
    def __init__(self, contents: ExportContents) -> None:
        self.contents = contents
        self.graph = contents.joined
        layout = contents.layout
        discs = layout.discs.values() or [Disc(0, 0, 1)]
        left, right = min(x - radius for x, _, radius in discs), max(x + radius for x, _, radius in discs)
        top, bottom = min(y - radius for _, y, radius in discs), max(y + radius for _, y, radius in discs)
        # Symbols are drawn small, and need little room.
        wanted = min(2600, 1100 + 28 * sqrt(len(self.graph.nodes) - 0.97 * contents.counts["symbols"]))
        scale = min(2.0, wanted / max(right - left, bottom - top))
        self.width = round(max(640, (right - left) * scale + 2 * _MARGIN))
        self.height = round((bottom - top) * scale + _HEADER + _MARGIN)
        dx, dy = self.width / 2 - (left + right) / 2 * scale, _HEADER + _MARGIN / 2 - top * scale
        places = layout.places.items()
        self.places = {node: (tenths(x * scale + dx), tenths(y * scale + dy)) for node, (x, y) in places}
        self.discs = {key: Disc(x * scale + dx, y * scale + dy, r * scale) for key, (x, y, r) in layout.discs.items()}
        self.radii = {node: radius * min(scale * 1.15, sqrt(scale) * 0.75) for node, radius in contents.radii.items()}
        self.taken = [_Box(0, 0, 600, _HEADER)]  # where there is text, starting with the title
        self.is_bundled = sum(layout.between.values()) > _SINGLE_LINKS

    def _reserve(
        self, width: float, height: float, centres: Iterable[tuple[float, float]], avoid: Sequence[_Box] = ()
    ) -> _Box | None:
        """Take a free box around one of the centres: the first that covers the fewest of the boxes to avoid."""
        boxes = [_Box(x - width / 2, y - height / 2, width, height) for x, y in centres]
        for box in sorted(boxes, key=lambda box: box.count_overlaps(avoid)):
            inside = 0 <= box.left <= self.width - width and 0 <= box.top <= self.height - height
            if inside and not box.count_overlaps(self.taken):
                self.taken.append(box)
                return box
        return None

    def parts(self) -> Iterator[str]:
        title = _shortened(self.contents.vault_name, 22)
        yield f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->'
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" width="{self.width}"'
            f' height="{self.height}" font-family="Helvetica, Arial, sans-serif" role="img">'
        )
        yield f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="{_PAPER}"/>'
        yield f'<text x="28" y="40" font-size="24" font-weight="bold" fill="{_INK}">{escape(title)}</text>'
        yield f'<text x="28" y="62" font-size="14" fill="{_FAINT}">{self.contents.summary()}</text>'
        yield from self._links_between()
        for community in self.graph.communities:
            yield from self._community(community)
        yield from map(self._community_label, self.graph.communities)
        # Each community's first note, then each one's second, so that small ones get their turn.
        ranked = [self._nodes_to_label(community) for community in self.graph.communities]
        for rank in range(max(map(len, ranked), default=0)):
            for community, nodes in zip(self.graph.communities, ranked, strict=True):
                if rank < len(nodes):
                    yield self._label(nodes[rank], community)
        yield "</svg>"

    def _links_between(self) -> Iterator[str]:
        between = self.contents.layout.between
        nodes = self.graph.nodes
        yield f'<g fill="none" stroke="{_FAINT}" stroke-linecap="round">'
        if not self.is_bundled:
            curves = [
                _curve(*self.places[node], *self.places[second])
                for node, near in self.graph.adjacency.items()
                for second in near
                if nodes[node]["community"] < nodes[second]["community"]
            ]
            yield f'<path d="{"".join(curves)}" stroke-opacity="{0.3 if len(curves) < 100 else 0.16}"/>'
        else:
            most = max(between.values())
            for first, second in nlargest(2 * len(self.discs), between, key=between.__getitem__):
                width = 1 + 14 * sqrt(between[first, second] / most)
                curve = _curve(*self.discs[first][:2], *self.discs[second][:2])
                yield f'<path d="{curve}" stroke-width="{width:.1f}" stroke-opacity=".2"/>'
        yield "</g>"

    def _community(self, community: Community) -> Iterator[str]:
        x, y, radius = self.discs[community.id]
        disc = f'cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"'
        places = [self.places[node] for node in community.members]
        spellings = filled([b"%b %b\n"] * len(places), [*chain.from_iterable(places)]).decode().splitlines()
        spots = dict(zip(community.members, spellings, strict=True))
        lines = [
            f"M{spots[node]}L{spots[other]}"
            for node in community.members
            for other in self.graph.adjacency[node]
            if other in spots and node < other
        ]
        yield f'<g fill="{community.color}" stroke="{community.color}">'
        if self.is_bundled:
            yield f'<circle {disc} fill="{_PAPER}" stroke="none"/>'  # bundles end at the rim
        yield f'<circle {disc} fill-opacity=".08" stroke-opacity=".35"/>'
        opacity, width = (0.35, 1) if len(lines) < 120 else (0.22, 0.6) if len(lines) < 1000 else (0.12, 0.5)
        yield f'<path d="{"".join(lines)}" fill="none" stroke-opacity="{opacity}" stroke-width="{width}"/>'
        yield self._dots(reversed(community.members)) + "</g>"

    def _dots(self, nodes: Iterable[str]) -> str:
        """Return a circle for each node, with its name as a tooltip."""
        templates = []
        values: list[object] = []
        for node in nodes:
            attributes = self.graph.nodes[node]
            style = "" if was_read(attributes) else _STYLES.get(attributes["kind"], f' fill="{_PAPER}"')
            name = node if attributes["kind"] in ("file", "symbol") else attributes["label"]
            tip = f"{name} · {attributes['date']}" if "date" in attributes else name
            templates.append(f'<circle cx="%b" cy="%b" r="%b"{style}><title>%b</title></circle>\n'.encode())
            values += *self.places[node], tenths(self.radii[node]), tip
        return filled(templates, values).decode()

    def _community_label(self, community: Community) -> str:
        """Name the community on its rim, in the largest type and the longest form that there is room for."""
        x, y, radius = self.discs[community.id]
        for size in (min(18, max(12, round(radius / 6))), 11, 9):
            text = _shortened(community.name, max(12, 2.2 * radius / size))
            width = 1.06 * _text_width(text, size)
            centres = [(x, y + radius * side) for side in (-1, 1, -0.6, 0.6, 0)]
            if box := self._reserve(width + size * 1.3, size * 1.7, centres):
                backing = _rectangle(box, f'rx="{box.height / 2:.1f}" fill="{community.color}"')
                return backing + _text(box, text, width, size, 'font-weight="bold" fill="#fff"')
        return ""

    def _nodes_to_label(self, community: Community) -> list[str]:
        room = round(self.discs[community.id].radius ** 2 / 1300)
        nodes = filter(self._may_be_labelled, sorted(community.members, key=self.radii.__getitem__, reverse=True))
        is_crowded = len(self.graph.nodes) - self.contents.counts["symbols"] >= 1000
        return list(islice(nodes, max(1, room // 3) if is_crowded else room))

    def _may_be_labelled(self, node: str) -> bool:
        about = self.graph.nodes[node]
        if len(self.graph.nodes) > _LABELLED_SYMBOLS and (about["kind"] == "symbol" or is_test(about)):
            return False
        return not is_bare_attachment(about)

    def _label(self, node: str, community: Community) -> str:
        attributes = self.graph.nodes[node]
        x, y = self.places[node]
        radius = self.radii[node] + 2
        text = _shortened(attributes["label"], 15)
        width, height = _text_width(text, _LABEL_SIZE), _LABEL_SIZE * 1.35
        down, across = radius + height / 2, radius + width / 2 + 3
        centres = [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]
        others = [(*self.places[other], self.radii[other]) for other in community.members[:40]]
        dots = [_Box(left - size, top - size, 2 * size, 2 * size) for left, top, size in others]
        if not text or not (box := self._reserve(width + 6, height, centres, dots)):
            return ""
        style = f'fill="{_INK}"' if attributes["source_file"] else f'fill="{_FAINT}" font-style="italic"'
        return _rectangle(box, f'rx="4" fill="{_PAPER}" opacity=".78"') + _text(box, text, width, _LABEL_SIZE, style)


def _curve(x1: float, y1: float, x2: float, y2: float) -> str:
    bend = min(0.15, 80 / (hypot(x2 - x1, y2 - y1) + 1))
    x, y = (x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend
    return f"M{x1:.1f} {y1:.1f}Q{x:.1f} {y:.1f} {x2:.1f} {y2:.1f}"


def _rectangle(box: _Box, style: str) -> str:
    return f'<rect x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" {style}/>'


def _text(box: _Box, text: str, width: float, size: float, style: str) -> str:
    """Draw text in a box. `textLength` holds it there, whatever font the viewer has."""
    x, y = box.left + (box.width - width) / 2, box.top + box.height / 2 + size * 0.35
    fit = f'textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" {fit} {style}>{escape(text)}</text>'
