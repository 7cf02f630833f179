"""Parse the text of a canvas into a `Note`."""

import re

import orjson

from graphify.notes.body import Budget, read_quotable_body
from graphify.notes.note import Note, empty_note, make_link
from graphify.notes.syntax.wikilink import MAX_LINK

MAX_CARDS = 50_000

_LINE_END = re.compile(r"\r\n?")
_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')


def parse_canvas(text: str) -> Note:
    """Parse a JSON Canvas. Links in text cards count, a file card embeds its file, and arrows are only drawing."""
    try:
        canvas = orjson.loads(text.strip() or "{}")
    except orjson.JSONDecodeError as error:
        return empty_note(f"is not a valid canvas: {error}")
    cards = canvas.get("nodes", []) if isinstance(canvas, dict) else None
    if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
        return empty_note("is not a valid canvas: expected an object with a list of `nodes`")
    if len(cards) > MAX_CARDS:
        return empty_note(f"has more than {MAX_CARDS:,} cards")
    lines = {card: number for number, line in enumerate(text.split("\n"), 1) for card in _ID.findall(line)}
    note = empty_note()
    budget = Budget(len(text))
    for card in cards:
        line = lines.get(str(card.get("id")), 1)
        match card:
            case {"type": "text", "text": str(markdown)} if not budget.problem:
                body = read_quotable_body(_LINE_END.sub("\n", markdown), budget=budget)
                # However many lines a card shows, it stands on one line of the file.
                note.links.extend(link._replace(line=line) for link in body.links)
                note.blocks.extend((line, kind, words.replace("\n", " "), at) for _, kind, words, at in body.blocks)
            case {"type": "file", "file": str(file)} if 0 < len(file) <= MAX_LINK:
                file = file.replace("\0", "\ufffd")
                subpath = str(card.get("subpath") or "")[:MAX_LINK].removeprefix("#")
                note.links.append(make_link("embeds", f"{file}#{subpath}" if subpath else file, line, f"Card: {file}"))
    return note._replace(problem=budget.problem)
