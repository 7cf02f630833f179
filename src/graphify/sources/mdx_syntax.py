"""Split MDX into Markdown and imports. Tags, expressions and exports go, and the text between tags stays."""

import re
from typing import NamedTuple

from graphify.notes.spans import end_of_code, end_of_fence

_MARK = re.compile(
    r"""(?P<escape>\\.) | (?P<code>``*+|~~~++) | (?P<expression>\{) | (?P<indent>^[ \t]++)
    | (?P<tag></?(?:(?=>)|[^\W\d][\w$.:-]*+(?=[\s>{]|/>)))
    | ^(?P<module>import[ ]*+(?:["'{*]|[\w$]++[ ]*+(?:,|from\b)|type[ ])
      | export[ ]++(?:[{*]|(?:default|const|let|var|function|class|async)\b))""",
    re.VERBOSE | re.MULTILINE,
)
_ATTRIBUTE = re.compile(
    r"""\s*+(?:(?P<name>[\w$:.-]++)\s*+(?:=\s*+(?P<value>"[^"]*+"|'[^']*+')?)?|(?P<mark>\{|/?\s*+>))"""
)
# An apostrophe after a letter, and the slashes of an address, are text between tags.
_SCRIPT = re.compile(
    r"""/\*(?s:.*?)(?:\*/|\Z) | (?<![:\\])//.*+ | `(?:[^`\\]|\\(?s:.))*+` | \\.
    | "(?:[^"\\\n]|\\.)*+" | (?<!\w)'(?:[^'\\\n]|\\.)*+' | [{}()\[\]] | \n(?=[ \t]*+\n)""",
    re.VERBOSE,
)
_IMPORT = re.compile(
    r"""^(?:import|export)\b(?:[\w\s$*,]|\{[^{}]{0,5000}+\}){0,300}?(?:(?<=from)|(?<=import))[ ]*+(["']).*?\1""",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_ROUTE = re.compile(r"(?!//)[^:#]{1,1000}+(?=#|\Z)")
_MAX_UNCLOSED = 3


class MdxParts(NamedTuple):
    """An MDX text taken apart. In both texts, every line keeps its number."""

    markdown: str
    imports: str
    addresses: list[tuple[str, int]]  # the `href` or `to` of each tag that leads within the site, with its line


def split_mdx(text: str) -> MdxParts:
    """Take MDX apart. A mistake in it, such as an unclosed brace, costs no more than its paragraph."""
    return _Splitter(text).split()


class _Splitter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._markdown: list[str] = []
        self._imports: list[str] = []
        self._addresses: list[tuple[str, int]] = []
        self._line = 1
        self._unclosed = 0

    def split(self) -> MdxParts:
        at = 0
        while mark := _MARK.search(self._text, at):
            self._add(self._text[at : mark.start()])
            at = self._take(mark)
        self._add(self._text[at:])
        return MdxParts("".join(self._markdown), "".join(self._imports), self._addresses)

    def _add(self, markdown: str, imports: str | None = None) -> None:
        line_ends = markdown.count("\n")
        self._markdown.append(markdown)
        self._imports.append("\n" * line_ends if imports is None else imports)
        self._line += line_ends

    def _take(self, mark: re.Match[str]) -> int:
        """Deal with what starts at a mark, and return where it ends."""
        start, end = mark.span()
        if mark["indent"]:  # MDX has no indented code, and what is between tags is mostly indented
            return end
        if mark["code"]:
            end = end_of_code(mark)
            code = self._text[start:end]
            self._add(re.sub(r"\n[ \t]+", "\n", code) if end_of_fence(mark) else code)
        elif mark["expression"]:
            end = self._end_of_script(start, is_module=False)
            self._drop(start, end)
        elif mark["module"]:
            end = self._end_of_script(start, is_module=True)
            self._add("\n" * self._text.count("\n", start, end), _only_imports(self._text[start:end]))
        elif mark["tag"]:
            end = self._take_tag(mark)
        else:
            self._add(mark[0])
        return end

    def _drop(self, start: int, end: int) -> None:
        """Leave out a span, but keep the words on its two sides apart."""
        before = next((piece[-1] for piece in self._markdown[:-3:-1] if piece), "")
        joins_words = before.isalnum() and re.match(r"[\w<]", self._text[end : end + 1])
        self._add("\n" * self._text.count("\n", start, end) or (" " if joins_words else ""))

    def _take_tag(self, mark: re.Match[str]) -> int:
        at = mark.end()
        while found := _ATTRIBUTE.match(self._text, at):
            at = found.end()
            if found["mark"] == "{":
                at = self._end_of_script(at - 1, is_module=False)
            elif found["mark"]:
                self._drop(mark.start(), at)
                return at
            elif found["name"] in ("href", "to") and (route := _ROUTE.match((found["value"] or "")[1:-1])):
                self._addresses.append((route[0], self._line))
        self._add(self._text[mark.start() : at])  # no tag, as in `a <b and c`
        return at

    def _end_of_script(self, start: int, *, is_module: bool) -> int:
        """An expression ends with its brace, and imports and exports at a blank line outside brackets."""
        opening, closing = ("{([", "})]") if is_module else ("{", "}")
        # After a few that never close, none is followed past its paragraph, or the time would grow with the square.
        limit = len(self._text) if self._unclosed < _MAX_UNCLOSED else self._end_of_paragraph(start)
        depth = 0
        for token in _SCRIPT.finditer(self._text, start, limit):
            depth += (token[0] in opening) - (token[0] in closing)
            if depth <= 0 and token[0] == ("\n" if is_module else "}"):
                return token.end()
        if depth <= 0 or self._text.startswith("{/*", start):  # a comment that is left open hides the rest
            return limit
        self._unclosed += 1
        return self._end_of_paragraph(start)

    def _end_of_paragraph(self, start: int) -> int:
        found = _BLANK_LINE.search(self._text, start)
        return found.start() if found else len(self._text)


def _only_imports(module: str) -> str:
    """Return the statements that import, each on its own line as before."""
    kept = []
    at = 0
    for found in _IMPORT.finditer(module):
        kept += ["\n" * module.count("\n", at, found.start()), found[0]]
        at = found.end()
    return "".join(kept) + "\n" * module.count("\n", at)
