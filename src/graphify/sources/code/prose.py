"""Docstrings, comments and signatures: what recall searches in a code file."""

import re

from graphify.notes.note import Block
from graphify.support.escaping import escape_markdown
from graphify.support.named_secrets import MARKER

MAX_LINE = 200
STAND_IN = "_redacted_"  # for the secret filter's marker
_MAX_SUMMARY = 240
_QUOTES = re.compile(r"""[A-Za-z]{0,2}("{3}|'{3}|["'])(.*)\1""", re.DOTALL)
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+[!<]?|//+[!<]?|#+|\*+(?!/))?[ \t]*|[ \t]*\*+/$", re.MULTILINE)
_FOR_TOOLS = re.compile(r"#!|\W*(?:-\*-|noqa|type:|pragma|go:|eslint|@ts-|prettier|shellcheck|pylint|fmt:)")
_LICENCE = re.compile(r"(?i)copyright|spdx-|licen[sc]ed? ")
_ATTRIBUTES = ("#[", "@", "template")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class CodeProse:
    """Collects a file's searchable text. Lines count from 1, and comments must come in their order."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._blocks: list[Block] = []
        self._runs: dict[int, tuple[int, list[str]]] = {}  # comments on lines of their own, by their last line
        self._described: set[int] = set()

    def line(self, number: int) -> str:
        """Return a line, shortened and with single spaces."""
        return " ".join(self._lines[number - 1][: 4 * MAX_LINE].split())[:MAX_LINE]

    def add_comment(self, line: int, written: str) -> None:
        """Add a comment, unless it is meant for a tool. Those on successive lines are joined."""
        written = written.rstrip().replace(STAND_IN, MARKER)
        if _FOR_TOOLS.match(written):
            return
        text = _COMMENT_MARKS.sub("", written)
        if not self._lines[line - 1].lstrip().startswith(written.partition("\n")[0]):
            self._blocks.append((line, "code", text, []))
            return
        first, texts = self._runs.pop(line - 1, (line, []))
        texts.append(text)
        self._runs[line + text.count("\n")] = first, texts

    def add_docstring(self, line: int, written: str) -> str:
        """Add a docstring, and return it without its quotes."""
        written = written.replace(STAND_IN, MARKER)
        text = found[2] if (found := _QUOTES.fullmatch(written)) else written
        text = "\n".join([part.strip() for part in text.split("\n")])
        self._blocks.append((line, "code", text, []))
        return text

    def add_signature(self, line: int, name: str) -> None:
        """Add a definition's line, with a camel-case name split, so that `parse header` finds `parseHeader`."""
        words = name if name.islower() else _HUMP.sub(" ", name)
        text = self.line(line) if words == name else f"{self.line(line)} · {words}"
        self._blocks.append((line, "code", text, []))

    def comment_above(self, line: int) -> str:
        """Return the comment above a line, but only once, since several symbols may start on one line."""
        while line > 1 and line - 1 not in self._runs and self._lines[line - 2].lstrip().startswith(_ATTRIBUTES):
            line -= 1
        if line - 1 not in self._runs or line in self._described:
            return ""
        self._described.add(line)
        text = "\n".join(self._runs[line - 1][1])
        return "" if _LICENCE.search(text, 0, 200) else text

    def blocks(self, docstring: str, docstring_line: int) -> list[Block]:
        """Return the text as `code` blocks, where no names of notes are looked for. The file's summary is `text`."""
        runs = [(first, "\n".join(texts)) for first, texts in self._runs.values()]
        kept = [(line, text) for line, text in runs if line > 9 or not _LICENCE.search(text, 0, 200)]
        blocks: list[Block] = [(line, "code", text, []) for line, text in kept]
        found: list[Block] = []
        for line, kind, text, marked in sorted([*self._blocks, *blocks]):
            if text is docstring and line == docstring_line:
                opening, gap, text = re.split(r"(?<=\S)(\n\n|$)", text, maxsplit=1) if text.strip() else ("", "", "")
                found.append((line, "text", opening, []))
                line += (opening + gap).count("\n")
            found.append((line, kind, text, marked))
        return [block for block in found if block[2].strip()]


def summary(docstring: str) -> str:
    """Return a docstring's first paragraph, shortened and escaped."""
    text = " ".join(docstring.strip().partition("\n\n")[0].partition("\n@")[0].split())
    if len(text) > _MAX_SUMMARY:
        text = text[:_MAX_SUMMARY].rsplit(" ", 1)[0] + "…"
    return text and escape_markdown(text)
