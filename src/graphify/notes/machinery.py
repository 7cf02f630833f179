"""Take out of Markdown what is there for a program and not for a reader: queries, Templater code, base64 and badges."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphify.notes.spans import CODE_MARK, Span, end_of_code, end_of_fence, remove_spans
from graphify.support.cues import Cues
from graphify.support.lazy_pattern import LazyPattern

# Obsidian shows what a plugin makes of these blocks, and never their text.
_QUERY_LANGUAGES = (
    "dataview(?:js)?|datacore(?:[jt]sx?)?|tasks|base|query|todoist|tracker|js-engine"
    "|button|meta-bind(?:-[a-z-]+)?|table-of-contents|compressed-json"
)
_QUERY_BLOCK = re.compile(rf"[ \t]*+(?:{_QUERY_LANGUAGES})(?!\S)", re.IGNORECASE)
# Admonitions, columns and tabs show their text as Markdown, so a query in one is run and is no example.
_CONTAINER_BLOCK = re.compile(r"[ \t]*+(?:ad-[\w-]++|col|col-md|tabs)(?!\S)", re.IGNORECASE)
_MAX_CONTAINERS = 3  # within each other
_EMBEDDED_BASE = LazyPattern(r"!\[\[[^\[\]\n|#]{1,300}\.base(?:\\?[#|][^\[\]\n]{0,300}+)?\]\]")
# A query reads a note or calls one of Dataview's functions, unlike `=SUM(A1:A9)`, `= delete` or `=> x`.
_INLINE_QUERY = LazyPattern(
    r" *+(?:\$= *+[A-Za-z(\[]"
    r"|=(?![=>~])[^`]*?(?:\bthis[.\[]|\[\[|(?<![\w.])(?:date|dateformat|dur|choice|e?link|embed)\())"
)
# Over several lines it has to start as a script does, so that a stray `<%` hides no prose.
_TEMPLATER = LazyPattern(
    r"<%(?=[-_]?(?:[*+]|[ \t]*+\n| *+(?:tp\.|await )))(?:[^<%]++|<(?!%)|%(?!>))*+%>"
    r"|<%(?!=)(?:[^<%\n]++|<(?!%)|%(?!>))*+%>"
)
_BADGE_ADDRESS = (
    r"https?://(?:(?:(?:img\.|raster\.)?shields\.io|(?:flat\.)?badgen\.net|badge\.fury\.io|forthebadge\.com)/"
    r"|[^\s()\"<>]{1,300}?[/-]badges?(?:[\w/.-]{0,100}\.svg|/?(?=[?)\"])))"
)
_BADGE_IMAGE = rf"!\[[^\[\]\n]*+\]\({_BADGE_ADDRESS}(?:[^()\n]++|\([^()\n]*+\))*+\)"
_BADGE = (
    rf'(?:{_BADGE_IMAGE}|\[{_BADGE_IMAGE}\]\(https?://[^()\s]*+\)|<img [^<>]{{0,200}}?src="{_BADGE_ADDRESS}[^<>]*+>)'
)
_BADGES = LazyPattern(rf"{_BADGE}(?:[ \t]*+\n?{_BADGE})*+")
_PARAGRAPH_END = re.compile(r"[ \t]*+(?:\n\n++(?![ \t])|\n*+\Z)")
_MARK = re.compile(rf"<%|<img |!\[|\[!\[|{CODE_MARK}")

# The secret filter may have put its marker in the middle.
_DATA_URI = LazyPattern(
    r"data:(?:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=-]{1,40}){0,3};base64,(?:[\w+/=%-]++|\[redacted\]|\n(?=[\w+/=]{60}))++"
    r"|image/[\w.+;=-]{1,80},[^\s\"`)]{20,}+)"
)
_BASE64 = LazyPattern(r"(?<![^\s\"'`(>])[A-Za-z0-9+/]{60,}+(?:\n{1,2}[ \t]*+[A-Za-z0-9+/]{60,}+)*+=*+")
_LAST_BASE64_LINE = re.compile(r"\n[ \t]*+(?:(?:[A-Za-z0-9+/]{4}){4,}+|[A-Za-z0-9+/]++={1,2})$", re.MULTILINE)
_SHORTEST_BASE64 = 120  # a shorter one may be an id or a hash that someone looks for

_PLUGIN_PROPERTY = re.compile(
    r"excalidraw-.*|(?:kanban|mindmap|database)-plugin|tq_.*|cssclass(?:es)?|obsidian(?:ui|editing)mode"
    r"|sr-(?:due|interval|ease)|banner[-_](?:x|y|lock|icon)|iconcolor|linter-yaml-title-alias"
    r"|_(?:links|sort|filters|contexts)"
)
_DECORATIONS = ("banner", "icon", "sticker")


class Prose(NamedTuple):
    """Markdown without its machinery. Every line keeps its number."""

    text: str
    has_same_links: bool  # if false, Obsidian may find other links or anchors in the original


def without_machinery(markdown: str) -> Prose:
    """Remove queries, Templater code and badges, except where code shows them as an example, and base64 anywhere."""
    spans = [span for find in _FINDERS.found_in(markdown) for span in find(markdown)]
    if not spans:
        return Prose(markdown, has_same_links=True)
    has_same_links = all(_is_paragraph_of_badges(markdown, span) for span in spans)
    return Prose(remove_spans(markdown, spans), has_same_links)


def is_bookkeeping(name: str, value: str) -> bool:
    """Return whether a property is a plugin's setting, or names the picture that decorates the note."""
    name = name.lower()
    if name in _DECORATIONS:
        return " " not in value or re.search(r"\.\w{3,4}$", value) is not None
    return _PLUGIN_PROPERTY.fullmatch(name) is not None


def _find_code_and_badges(markdown: str, depth: int = 0) -> Iterator[Span]:
    at = 0
    while mark := _MARK.search(markdown, at):
        start = mark.start()
        if mark[0][0] in "<![":
            found = (_TEMPLATER if mark[0] == "<%" else _BADGES).compiled.match(markdown, start)
            found = found or _EMBEDDED_BASE.compiled.match(markdown, start)
            at = found.end() if found else mark.end()
            if found:
                is_whole_link = markdown.endswith("[[", 0, start) and markdown.startswith("]]", at)
                yield (start - 2, at + 2) if is_whole_link else (start, at)
        else:
            at = end_of_code(mark)
            if _is_query(mark, end=at):
                yield start, at
            elif depth < _MAX_CONTAINERS and _is_container(mark):
                inside = markdown[mark.end() : at].rstrip().removesuffix(mark[0])
                for first, last in _find_code_and_badges(inside, depth + 1):
                    yield mark.end() + first, mark.end() + last


def _is_container(mark: re.Match[str]) -> bool:
    return mark[0][0] in "`~" and bool(_CONTAINER_BLOCK.match(mark.string, mark.end())) and bool(end_of_fence(mark))


def _is_query(mark: re.Match[str], end: int) -> bool:
    if mark[0][0] not in "`~" or end == mark.end():
        return False
    if _QUERY_BLOCK.match(mark.string, mark.end()):
        return end_of_fence(mark) is not None
    return _INLINE_QUERY.compiled.match(mark.string, mark.end(), end) is not None


def _is_paragraph_of_badges(markdown: str, span: Span) -> bool:
    """Such a paragraph has no link of the vault's, and what stands around it reads the same without it."""
    start, end = span
    starts_paragraph = markdown.endswith("\n\n", 0, start) or (start < 2 and not markdown[:start].strip("\n"))
    is_badge = markdown.startswith(("![", "[!["), start) and not markdown.startswith("![[", start)
    return is_badge and starts_paragraph and _PARAGRAPH_END.match(markdown, end) is not None


def _find_data_addresses(markdown: str) -> Iterator[Span]:
    return (found.span() for found in _DATA_URI.finditer(markdown))


def _find_base64(markdown: str) -> Iterator[Span]:
    for found in _BASE64.finditer(markdown):
        if _looks_encoded(found[0]):
            last_line = _LAST_BASE64_LINE.match(markdown, found.end()) if "\n" in found[0] else None
            yield found.start(), (last_line or found).end()


def _looks_encoded(text: str) -> bool:
    """Base64 mixes both cases with digits, unlike a hash in hex or a gene's sequence."""
    return len(text) >= _SHORTEST_BASE64 and all(re.search(kind, text) for kind in ("[g-z]", "[G-Z]", "[0-9]"))


# Each finder runs only on a text that has its cue.
_FINDERS: Cues[Callable[[str], Iterator[Span]]] = Cues(
    [
        (r"<%|<img |!\[[^\[]|```|` ?\$?=|~~~|\.base\b", _find_code_and_badges),
        ("data:", _find_data_addresses),
        ("[A-Za-z0-9+/]{60}", _find_base64),
    ]
)
