"""The entries of a claude-learn file, as the plugin, a person or graphify wrote them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.memory.memories import CONFIDENCES, SOURCES
from graphify.memory.remember import Draft
from graphify.notes.dates import day_in
from graphify.views.escaping import fenced, unescaped
from graphify.views.mark import LABEL_LINE, Label, label_in

_NAMES = "Discovered|Source|Confidence|Reinforced|Trigger|Description|Problem|Solution|Example|Tags"
_FIELD = re.compile(rf"(?i)(?:[-*] )?\*\*({_NAMES})(?::\*\*|\*\*(?:\s*\((.*)\))?\s*[:：]|\*\*\s*$)\s*(.*)")
_ONE_LINE = ("discovered", "source", "confidence", "reinforced", "trigger", "tags")
_CODE = re.compile(r"\s*(`{3,}+|~{3,}+)([^\n]*)\n(.*?)\n?[ \t]*\1[`~]*[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_RULER = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")


class Block(NamedTuple):
    """An entry, or what stands between entries."""

    start: int  # as an index into the lines
    title: str | None
    section: str
    lines: list[str]


class Entry(NamedTuple):
    draft: Draft
    created: str | None
    reinforced: int
    label: Label | None
    doubts: list[str]  # fields with a value that could not be read


def blocks_of(lines: list[str]) -> Iterator[Block]:
    block = Block(0, None, "", [])
    for at, (line, code) in enumerate(zip(lines, fenced(lines), strict=True)):
        if not code and (heading := re.match(r" {0,3}(#{1,3})\s+(\S.*)", line)):
            yield block
            name = heading[2].strip()
            block = Block(at, name, block.section, []) if len(heading[1]) == 3 else Block(at, None, name.lower(), [])
        block.lines.append(line)
        if not code and block.title and LABEL_LINE.match(line):  # what follows is not ours
            yield block
            block = Block(at + 1, None, block.section, [])
    yield block


def entry_in(block: Block, domain: str) -> Entry:
    """An old entry has no source, confidence, count or trigger."""
    found = LABEL_LINE.match(block.lines[-1])
    label = label_in(found) if found else None  # only an entry of ours has one
    fields, place = _fields(block.lines[1:-1] if label else block.lines[1:])
    language, code, after = _example_in(fields.get("example", ""))
    text = "\n\n".join(filter(None, [*(fields.get(name) for name in ("description", "problem", "")), after]))
    solution = fields.get("solution", "")
    if label:
        text, solution = unescaped(text), unescaped(solution)
    is_gotcha = "gotcha" in block.section or ("problem" in fields and "description" not in fields)
    values = {name: re.sub(r"[`*]", "", fields.get(name, "")).lower().partition(" ")[0] for name in _ONE_LINE}
    feature = re.search(r"(?i)\(feature:\s*(.*)\)", fields.get("discovered", ""))
    draft = Draft(
        text=text or block.title or "",
        type="gotcha" if is_gotcha else "pattern",
        tags=re.split(r"[,;，]|(?<=[`\]])\s+|\s(?=#)", fields.get("tags", "")),
        title=block.title or "",
        domain=domain,
        feature=feature[1] if feature else "",
        source=values["source"] if values["source"] in SOURCES else "inferred",
        confidence=values["confidence"] if values["confidence"] in CONFIDENCES else "medium",
        importance=label.importance if label else 0.5,
        trigger=re.sub(r'^["“„](.*)["”“]$', r"\1", fields.get("trigger", "")),
        solution=solution,
        example=code,
        example_at=place,
        language=language,
    )
    created, count = day_in(fields.get("discovered", "").partition("(")[0]), re.match(r"\d{1,9}", values["reinforced"])
    understood = {"source": draft.source == values["source"], "confidence": draft.confidence == values["confidence"]}
    understood |= {"discovered": bool(created), "reinforced": bool(count)}
    doubts = [name for name, good in understood.items() if not good and values[name] not in ("", "-")]
    return Entry(draft, created, int(count[0]) if count else 0, label, doubts)


def _example_in(field: str) -> tuple[str, str, str]:
    """Its language, its code, and the text that is no code."""
    if not (found := _CODE.match(field)):
        return "", "", field
    return found[2].strip().partition(" ")[0], found[3], found[4].strip()


def _fields(lines: list[str]) -> tuple[dict[str, str], str]:
    """By name, with text that belongs to no field under the empty one; and the place of the example."""
    fields: dict[str, list[str]] = {}
    name = place = ""
    for line, code in zip(lines, fenced(lines), strict=True):
        if code or not (found := _FIELD.match(line)) or (found[1].lower() == "example" and "example" in fields):
            if code or not _RULER.fullmatch(line):
                fields.setdefault(name, []).append(line)
        elif found[1].lower() in ("discovered", "source", "confidence", "reinforced"):
            name = ""
            for part in filter(None, map(_FIELD.match, re.split(r"[|,;]\s*(?=\*\*)", line))):
                fields.setdefault(part[1].lower(), [part[3]])
        elif found[1].lower() in _ONE_LINE:
            name = ""
            fields.setdefault(found[1].lower(), []).append(found[3])
        else:
            name = found[1].lower()
            place = (found[2] or "").strip("` ") if name == "example" else place
            fields.setdefault(name, []).append(found[3])
    return {key: (" " if key in _ONE_LINE else "\n").join(value).strip() for key, value in fields.items()}, place
