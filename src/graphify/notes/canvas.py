"""Parse the text of a JSON Canvas into a `Note`: the links and words of its cards, and the arrows between files."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, TypeGuard

import orjson

from graphify.notes.body import Budget, ParsedBody, read_sorted_body, sort_body
from graphify.notes.exports import CANVAS_ID_PREFIX
from graphify.notes.note import Arrow, Link, Note, empty_note, make_link
from graphify.notes.paths import title_of
from graphify.notes.quotable import quotable_value
from graphify.notes.syntax.wikilink import MAX_LINK

MAX_CARDS = 50_000
MAX_ARROWS = 50_000
MAX_LABEL = 100  # characters of an arrow's label that name its link

_LINE_END = re.compile(r"\r\n?")
_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')

Item = dict[str, Any]  # a card or an arrow, as the file has it


def parse_canvas(text: str) -> Note:
    """Parse a JSON Canvas. Links in text cards count, a file card embeds its file, and arrows join files."""
    try:
        canvas = orjson.loads(text.strip() or "{}")
    except orjson.JSONDecodeError as error:
        return empty_note(f"is not a valid canvas: {error}")
    cards = canvas.get("nodes", []) if isinstance(canvas, dict) else None
    if not _is_list_of_items(cards):
        return empty_note("is not a valid canvas: expected an object with a list of `nodes`")
    if len(cards) > MAX_CARDS:
        return empty_note(f"has more than {MAX_CARDS:,} cards")
    lines = {item: number for number, line in enumerate(text.split("\n"), 1) for item in _ID.findall(line)}
    note = empty_note()
    budget = Budget(len(text))
    ends: dict[str, Link] = {}  # the file that each card stands for, by the card's id
    for card in cards:
        end = _read_card(card, note, lines.get(str(card.get("id")), 1), budget)
        if end and "id" in card:
            ends[str(card["id"])] = end

    drawn = canvas.get("edges") or []
    if not _is_list_of_items(drawn):
        return note._replace(problem="has `edges` that are no list of arrows, so only its cards are read")
    if len(drawn) > MAX_ARROWS:
        return note._replace(problem=f"has more than {MAX_ARROWS:,} arrows, so only its cards are read")
    arrows: list[Arrow] = []
    for edge in drawn:
        if not _is_generated(edge):
            line = lines.get(str(edge.get("id")), 1)
            label = _read_label(edge, note, line)
            arrows += _arrows(edge, ends, label, line)
    return note._replace(problem=budget.problem, arrows=arrows)


def _is_list_of_items(value: object) -> TypeGuard[list[Item]]:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_generated(item: Item) -> bool:
    """Whether graphify drew it. Its own canvas is not read, but a copy of that may stand among the notes."""
    return str(item.get("id")).startswith(CANVAS_ID_PREFIX)


def _read_card(card: Item, note: Note, line: int, budget: Budget) -> Link | None:
    """Add a card's links and words to the note. Return the link to the file that it stands for, if there is one."""
    match card:
        case {"type": "text", "text": str(markdown)} if not budget.problem:
            body = read_sorted_body(sort_body(_LINE_END.sub("\n", markdown)), first_line=1, budget=budget)
            # However many lines a card shows, it stands on one line of the file. Dataview reads no canvas.
            note.links.extend(link._replace(line=line, property="") for link in body.links)
            note.blocks.extend((line, kind, words.replace("\n", " "), at) for _, kind, words, at in body.blocks)
            return _only_link(body)
        case {"type": "file", "file": str(file)} if 0 < len(file) <= MAX_LINK:
            file = file.replace("\0", "\ufffd")
            subpath = quotable_value(str(card.get("subpath") or ""))[:MAX_LINK].removeprefix("#")
            link = make_link("embeds", f"{file}#{subpath}" if subpath else file, line, f"Card: {file}")
            note.links.append(link)
            return link
        case {"type": "group"} if not _is_generated(card):
            _read_label(card, note, line)
    return None


def _only_link(body: ParsedBody) -> Link | None:
    """Return the link of a card that shows one link and nothing else."""
    shown = [link for link in body.links if link.context]  # one in a comment has no sentence
    if len(shown) != 1 or shown[0].relation == "tagged" or len(body.blocks) != 1:
        return None
    _, _, words, marked = body.blocks[0]
    return shown[0] if marked == [0, len(words)] else None


def _read_label(item: Item, note: Note, line: int) -> str:
    """Add the label of a group or an arrow to the note's words, and return it on one line."""
    written = item.get("label")
    if not isinstance(written, str):
        return ""
    shown = quotable_value(_LINE_END.sub("\n", written)).replace("\0", "\ufffd")
    label = unicodedata.normalize("NFC", " ".join(shown.split()))
    if label:
        note.blocks.append((line, "text", label, [0, len(label)]))  # marked, since a verb such as `uses` names no note
    return label


def _arrows(edge: Item, ends: dict[str, Link], label: str, line: int) -> Iterator[Arrow]:
    """Yield an arrow for each way that the edge points. A line with no head says the same of both its ends."""
    start = ends.get(str(edge.get("fromNode")))
    end = ends.get(str(edge.get("toNode")))
    if not (start and end and start.target and end.target):
        return
    forward = edge.get("toEnd") != "none"
    backward = edge.get("fromEnd") == "arrow"
    if backward and not forward:
        start, end = end, start
    sign = "→" if forward != backward else "↔" if forward else "—"
    if len(label) > MAX_LABEL:
        label = f"{label[: MAX_LABEL - 1].rstrip()}…"
    context = f"{_card_name(start)} {sign} {_card_name(end)}" + (f": {label}" if label else "")
    yield Arrow(start.target, end.target, end.subpath, label, line, context)
    if forward == backward:
        yield Arrow(end.target, start.target, start.subpath, label, line, context)


def _card_name(link: Link) -> str:
    return title_of(link.target) + link.subpath
