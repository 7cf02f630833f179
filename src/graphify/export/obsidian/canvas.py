"""A JSON Canvas of the communities and their key notes. Whatever has no id of ours is the user's, and stays."""

import json
from contextlib import suppress
from hashlib import blake2b
from math import ceil, hypot, sqrt
from typing import Any

from graphify.errors import GraphifyError
from graphify.export.as_report import plain_start
from graphify.export.obsidian.links import MapLinks, as_text, can_link
from graphify.export.obsidian.pages import digest, line_marks, original, own_files, typed_lines
from graphify.export.obsidian.place import MapLocation
from graphify.export.obsidian.prose import MapText
from graphify.graph.model import Community, Graph
from graphify.memory.files import Files
from graphify.notes.exports import CANVAS_ID_PREFIX
from graphify.support.words import counted

Item = dict[str, Any]
Canvas = dict[str, list[Item]]

_MARKS = "graphifyLines"  # on a text card of ours: which lines we wrote
_GROUPS = 36  # Obsidian draws a file card as a whole note, so many are slow
_CARDS = 4
_FILE_CARDS = 2  # each is a link in the graph view, so the other cards are text
_EDGES_EACH = 2
_CARD_WIDTH, _CARD_HEIGHT = 380, 260
_HEAD = 130
_PAD = 40
_GAP = 320
_WIDTH = 2 * _CARD_WIDTH + 3 * _PAD
_HEIGHT = _HEAD + 2 * _CARD_HEIGHT + 4 * _PAD


def find_canvas(place: MapLocation) -> str | None:
    """Return the path of our canvas, or None if there is none."""
    files = Files(place.vault, set())
    found = []
    for path in own_files(place, ".canvas"):
        with suppress(GraphifyError, ValueError):
            if any(map(_is_ours, _parse(files.read(path) or "")["nodes"])):
                found.append(path)
    return original(found)


def draw(graph: Graph, prose: MapText, links: MapLinks) -> Canvas:
    """Return our cards and edges."""
    shown = [community for community in graph.communities if prose.notes[community.id]][:_GROUPS]
    ids = [community.id for community in shown]
    link_counts = {first: {second: len(prose.crossings[first].get(second, ())) for second in ids} for first in ids}
    cells = _cells(link_counts)
    nodes = [node for community in shown for node in _group(community, cells[community.id], prose, links)]
    strongest = {
        (min(first, second), max(first, second))
        for first, counts in link_counts.items()
        for second in sorted(counts, key=lambda second: -counts[second])[:_EDGES_EACH]
        if counts[second]
    }
    edges = [_edge(first, second, cells, link_counts[first][second]) for first, second in sorted(strongest)]
    return {"nodes": nodes, "edges": edges}


def _edge(first: int, second: int, cells: dict[int, tuple[int, int]], links: int) -> Item:
    across, down = (cells[second][axis] - cells[first][axis] for axis in (0, 1))
    sides = ("right", "left") if abs(across) > abs(down) else ("bottom", "top")
    start, end = sides if max(down, across, key=abs) > 0 else sides[::-1]
    return {
        "id": f"{CANVAS_ID_PREFIX}tie-{first}-{second}",
        "fromNode": f"{CANVAS_ID_PREFIX}group-{first}",
        "fromSide": start,
        "toNode": f"{CANVAS_ID_PREFIX}group-{second}",
        "toSide": end,
        "toEnd": "none",
        "label": counted(links, "link"),
    }


def with_drawing(text: str, drawing: Canvas) -> str:
    """Replace our part of a canvas file, and keep the user's."""
    old = _parse(text)
    nodes = drawing["nodes"] + [node for node in old["nodes"] if not _is_ours(node)]
    nodes += filter(None, map(_typed_card, old["nodes"]))
    ids = [node.get("id") for node in nodes]
    kept = [edge for edge in old["edges"] if not _is_ours(edge) and edge.get("fromNode") in ids]
    edges = drawing["edges"] + [edge for edge in kept if edge.get("toNode") in ids]
    # Obsidian saves a canvas in its own order and spelling, which is no reason to write it again.
    if _by_id(nodes + edges) == _by_id(old["nodes"] + old["edges"]):
        return text
    new = json.dumps(old | {"nodes": nodes, "edges": edges}, ensure_ascii=False, indent="\t")
    return new.encode(errors="backslashreplace").decode() + "\n"  # half an emoji stays the escape that it was


def without_drawing(text: str) -> str:
    """Return a canvas file with only the user's part."""
    return with_drawing(text, {"nodes": [], "edges": []})


def _typed_card(card: Item) -> Item | None:
    """Return what the user typed into a card of ours, as a card of theirs above it."""
    if not (_is_ours(card) and _MARKS in card):
        return None
    if not (text := "\n".join(typed_lines(str(card.get("text", "")).split("\n"), str(card[_MARKS])))):
        return None
    x, y = (card[axis] if isinstance(card.get(axis), int | float) else 0 for axis in "xy")
    place = {"x": x, "y": y - _HEAD - 3 * _PAD, "width": _CARD_WIDTH, "height": _HEAD}
    return {"id": f"typed-{digest(card['id'] + text)}", "type": "text", "text": text, **place}


def _cells(link_counts: dict[int, dict[int, int]]) -> dict[int, tuple[int, int]]:
    """Place the communities on a grid, largest first, each in the free cell nearest its neighbours and the middle."""
    radius = ceil(sqrt(len(link_counts)))
    free = [(x, y) for y in range(-radius, radius + 1) for x in range(-radius, radius + 1)]
    cells: dict[int, tuple[int, int]] = {}
    for community, counts in link_counts.items():
        total = sum(counts[second] ** 2 for second in cells) or 1
        costs = [
            0.4 * hypot(x, 1.3 * y)
            + sum(counts[second] ** 2 * hypot(x - at[0], y - at[1]) for second, at in cells.items()) / total
            for x, y in free
        ]
        cells[community] = free.pop(costs.index(min(costs)))
    return cells


def _group(community: Community, cell: tuple[int, int], prose: MapText, links: MapLinks) -> list[Item]:
    left, top = cell[0] * (_WIDTH + _GAP), cell[1] * (_HEIGHT + _GAP)

    def box(name: str, kind: str, x: int, y: int, width: int, height: int, **more: str) -> Item:
        return {
            "id": CANVAS_ID_PREFIX + name,
            "type": kind,
            "x": left + x,
            "y": top + y,
            "width": width,
            "height": height,
            **more,
        }

    notes = prose.notes[community.id]
    cards = [note for note in notes if can_link(note) and links.has_file(note)][:_CARDS]
    facts = [*prose.sizes(community.id), *(as_text(tag) for tag, _ in prose.top_tags(community.id, 4))]
    heading = f"## {links.communities[community.id]}\n{' · '.join(facts)}"
    first_row = _HEAD + 2 * _PAD
    row = _CARD_HEIGHT + _PAD
    height = first_row + ceil(len(cards) / 2) * row
    items = [
        box(f"group-{community.id}", "group", 0, 0, _WIDTH, height, label=community.name, color=community.color),
        box(f"map-{community.id}", "text", _PAD, _PAD, _WIDTH - 2 * _PAD, _HEAD, text=heading, color=community.color),
    ]
    items[-1][_MARKS] = line_marks(heading)
    for number, note in enumerate(cards):
        x, y = _PAD + number % 2 * (_CARD_WIDTH + _PAD), first_row + number // 2 * row
        name = f"note-{blake2b(note.encode(), digest_size=8).hexdigest()}"
        if number < _FILE_CARDS and not community.loose:
            items.append(box(name, "file", x, y, _CARD_WIDTH, _CARD_HEIGHT, file=note))
        else:
            text = f"### {links.node(note)}\n{plain_start(prose.description(note))}".rstrip()
            items.append(box(name, "text", x, y, _CARD_WIDTH, _CARD_HEIGHT, text=text, **{_MARKS: line_marks(text)}))
    return items


def _parse(text: str) -> Canvas:
    try:
        canvas = json.loads(text.strip() or "{}")
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if isinstance(canvas, dict):
        parts = [canvas.setdefault(key, []) for key in ("nodes", "edges")]
        if all(isinstance(part, list) and all(isinstance(item, dict) for item in part) for part in parts):
            return canvas
    raise ValueError("it is not a canvas")


def _is_ours(item: Item) -> bool:
    return str(item.get("id")).startswith(CANVAS_ID_PREFIX)


def _by_id(items: list[Item]) -> dict[str, Item]:
    return {str(item.get("id")): item for item in items}
