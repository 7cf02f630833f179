"""Read a Jupyter notebook: Markdown cells as text, and code cells as code. A place in it is a cell, counted from 1.

Outputs are never read, as they hold data and often secrets.
"""

import json
import re
import unicodedata
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

from graphify.notes.note import Block
from graphify.notes.parse import parse_notes
from graphify.notes.privacy import is_private_note
from graphify.notes.quotable import quotable_source, without_private_spans
from graphify.sources.code.facts import cell_of
from graphify.sources.code.languages import LANGUAGES
from graphify.sources.code.magics import without_magics
from graphify.sources.code.reader import read_text
from graphify.sources.metadata import reading_with_title
from graphify.sources.pages import links_of
from graphify.sources.reading import BadFile, Reading, check_count
from graphify.support.encoding import valid_unicode

MAX_CHARACTERS = 2_000_000  # in the cells themselves
MAX_CELLS = 10_000
MAX_BRACKETS = 5_000_000  # each list or object costs memory, however small it is in the file
_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]++|(?<![\w+/])[\w+/]{10000,}+", re.ASCII)
_LANGUAGE_NAMES = {
    "ipython": "python",
    "bash": "shell",
    "sh": "shell",
    "zsh": "shell",
    "shellscript": "shell",
    "c++": "cpp",
}


class _Cell(NamedTuple):
    kind: str  # `markdown`, `code` in the kernel's language, or anything else
    text: str


def read(file: Path, blocking: bool) -> Reading:
    """Return the text of the Markdown cells, and what the code reader makes of the others."""
    language, cells = _load(file)
    if any(is_private_note(cell.text) for cell in cells if cell.kind in ("markdown", "raw")):
        return Reading([], is_private=True)
    cells = _without_private_spans(cells)
    code = _read_code(language, cells)
    markdown = {
        number: _without_frontmatter(cell.text) for number, cell in enumerate(cells, 1) if cell.kind == "markdown"
    }
    notes = dict(zip(markdown, parse_notes([*markdown.values()]), strict=True))
    prose = [_in_cell(number, block) for number, note in notes.items() for block in note.blocks]
    links = [link for number, note in notes.items() for link in links_of(note, place=number)]
    headings = [text for _, kind, text, _ in prose[:3] if kind == "heading"]
    reading = reading_with_title(sorted(prose + code.blocks, key=lambda block: block[0]), *headings[:1])
    return reading._replace(
        properties=reading.properties | code.properties,
        facts={**(code.facts or {}), "links": links},
        problem=code.problem or next((note.problem for note in notes.values() if note.problem), ""),
    )


def _load(file: Path) -> tuple[str, list[_Cell]]:
    """Return the kernel's language and the cells."""
    text = file.read_text(encoding="utf-8-sig")
    check_count(text.count("[") + text.count("{"), MAX_BRACKETS, "brackets")
    try:
        notebook = json.loads(text) if text.strip() else {"cells": []}  # an editor makes a new one empty
        language = _kernel_language(notebook.get("metadata") or {})
        sheets = notebook.get("worksheets") or [notebook]  # format 3 has them
        listed = [cell for sheet in sheets for cell in sheet["cells"]]
        check_count(len(listed), MAX_CELLS, "cells")
        cells = [_cell(cell, language) for cell in listed]
    except json.JSONDecodeError as error:
        raise BadFile(f"is not valid JSON (line {error.lineno})") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise BadFile("is not a Jupyter notebook") from error
    check_count(sum(len(cell.text) for cell in cells), MAX_CHARACTERS, "characters in its cells")
    return language, cells


def _kernel_language(metadata: dict[str, Any]) -> str:
    kernel = metadata.get("kernelspec") or {}
    named = (metadata.get("language_info") or {}).get("name") or kernel.get("language") or metadata.get("language")
    return _language(named or ("r" if kernel.get("name") == "ir" else "python"))


def _language(name: str) -> str:
    """Return our name for one such as `Python3` or `C++17`."""
    name = re.split(r"[^a-z+#]", name.lower(), maxsplit=1)[0][:20]
    return _LANGUAGE_NAMES.get(name, name)


def _cell(cell: dict[str, Any], language: str) -> _Cell:
    text = valid_unicode("".join(cell.get("source") or cell.get("input") or ""))
    text = unicodedata.normalize("NFC", _EMBEDDED.sub("", re.sub(r"\r\n?", "\n", text)).replace("\0", ""))
    if cell["cell_type"] == "heading":
        return _Cell("markdown", f"# {text}")
    own = ((cell.get("metadata") or {}).get("vscode") or {}).get("languageId", language)
    is_foreign = cell["cell_type"] == "code" and _language(own) != language
    return _Cell("foreign" if is_foreign else cell["cell_type"], text)


def _without_private_spans(cells: list[_Cell]) -> list[_Cell]:
    """A span may open in one cell and close in another."""
    lines = iter(without_private_spans("\n".join(cell.text for cell in cells)).split("\n"))
    return [cell._replace(text="\n".join(islice(lines, cell.text.count("\n") + 1))) for cell in cells]


def _without_frontmatter(markdown: str) -> str:
    """In a cell, dashes at the top are a rule."""
    return re.sub(r"\A\s*+---[ \t]*+\n", "***\n", markdown)


def _read_code(language: str, cells: list[_Cell]) -> Reading:
    texts = [cell.text if cell.kind == "code" else "" for cell in cells]
    if not any(texts):
        return Reading([])
    if language not in LANGUAGES:
        return Reading([], problem=f"has code in a language that is not read ({language}); only its text is")
    # A blank line keeps the cells apart.
    texts = [without_magics(quotable_source(text), language) + "\n\n" for text in texts]
    starts = list(accumulate((text.count("\n") for text in texts[:-1]), initial=1))
    try:
        reading = read_text(language, texts)
    except BadFile as error:
        return Reading([], problem=f"{error}; only its text is read")
    blocks = [_in_cell(cell_of(starts, block[0]), block) for block in reading.blocks]
    return reading._replace(blocks=blocks, facts={**reading.facts, "cells": starts})


def _in_cell(number: int, block: Block) -> Block:
    _, kind, text, marked = block
    return number, kind, text.replace("\n", " "), marked
