"""What may be quoted of a note: not its comments, its `<private>` spans, or a password or key in it.

The parser passes every note through here, so the index holds nothing else. Whatever shows a note from disk calls
`quotable`. Code that edits a note works on the text as it is written, and never writes back what these return.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from graphify.notes.paths import kind_of
from graphify.notes.spans import CODE_MARK, Span, end_of_code, line_before, remove_spans
from graphify.support.frontmatter import find_frontmatter
from graphify.support.named_secrets import MARKER, may_name_a_secret, names_a_secret
from graphify.support.secret_filter import private_spans, without_secrets

_EMPTY_VALUE = "\u2060"  # an invisible stand-in for a value that was taken out, so that the YAML stays valid
_LINK_OR_TAG = r"\[\[|\]\((?!https?:)|#(?<![\w/]#)[^\s#]"
# Each alternative starts with a fixed character, which lets `re` skip plain text quickly.
_MARK = rf"%%|<!--|{CODE_MARK}"
_CLOSING = {"%%": "%%", "<!--": "-->"}


def quotable(note: str) -> str:
    """Return what may be quoted of a note's text, with or without frontmatter. Every line keeps its number."""
    front, body = split_frontmatter(note)
    return _quotable_frontmatter(front) + quotable_body(body)


def quotable_body(markdown: str) -> str:
    """Return what may be quoted of Markdown that has no frontmatter. Every line keeps its number."""
    return without_secrets(remove_spans(markdown, [*private_spans(markdown), *comment_spans(markdown)]))


def hidden_spans(note: str) -> list[Span]:
    """Return where a note's private spans and comments are. They may overlap."""
    found = find_frontmatter(note)
    body_start = found.end("block") if found else 0
    in_body = [(body_start + start, body_start + end) for start, end in comment_spans(note[body_start:])]
    return [*private_spans(note), *comment_spans(note[:body_start]), *in_body]


def quotable_source(text: str) -> str:
    """Return what may be quoted of code or plain text, in which Markdown's comments mean nothing."""
    return without_secrets(without_private_spans(text))


def without_private_spans(text: str) -> str:
    """Remove what stands in `<private>` tags. Every line keeps its number."""
    return remove_spans(text, private_spans(text))


def quotable_file(name: str, content: bytes) -> bytes:
    """Return what a copy of a note, canvas or other file may hold: the same, if it hides nothing or is no text."""
    kind = kind_of(name)
    if kind not in ("note", "canvas") and b"\0" in content:
        return content
    text = re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="surrogateescape"))
    make_quotable = {"note": quotable, "canvas": _quotable_canvas}.get(kind or "", quotable_source)
    shown = make_quotable(text)
    return content if shown == text else shown.encode(errors="surrogateescape")


def quotable_properties(properties: dict[str, Any]) -> dict[str, Any]:
    """Return what may be quoted of properties, at any depth. The value of one such as `password` is a marker."""
    return {quotable_value(name): _quotable_item(value, (name,)) for name, value in properties.items()}


@lru_cache(maxsize=2048)  # most names and values recur in many notes
def quotable_value(text: str) -> str:
    """Return what may be quoted of one text among the properties, whatever its name."""
    shown = quotable_body(text.replace(_EMPTY_VALUE, ""))
    return text if shown == text else shown.strip()


def linking_comments(markdown: str) -> list[tuple[int, str]]:
    """List the `%%` comments that may have a link or tag, each with the count of lines above it. Never show them."""
    if "%%" not in markdown:
        return []
    markdown = _mask_spans(markdown, private_spans(markdown))
    found = []
    lines_above = counted = 0
    for start, end in comment_spans(markdown):
        if markdown[start] == "%" and _may_link(comment := markdown[start:end]):
            lines_above += markdown.count("\n", counted, start)
            counted = start
            found.append((lines_above, comment))
    return found


@lru_cache(maxsize=256)  # a template's comments recur in its notes
def _may_link(comment: str) -> bool:
    return re.search(_LINK_OR_TAG, comment) is not None


def split_frontmatter(note: str) -> tuple[str, str]:
    """Return the frontmatter with its dashes, and the body, less any private span that starts in the properties."""
    found = find_frontmatter(note)
    if not found:
        return "", note
    front, body = found["block"], note[found.end("block") :]
    if not private_spans(front):
        return front, body
    front = re.sub(r"(?i)([:,\[-] *+)(?=<private)", rf"\1{_EMPTY_VALUE}", front)
    spans = [(start, end) for start, end in private_spans(front + body) if start < len(front)]
    front_spans = [(start, min(end, front.rindex("\n"))) for start, end in spans]
    body_spans = [(0, end - len(front)) for _, end in spans if end > len(front)]
    return remove_spans(front, front_spans), remove_spans(body, body_spans)


def _quotable_frontmatter(front: str) -> str:
    """Return the frontmatter as written if it hides nothing, and otherwise with one property a line."""
    as_text = quotable_body(front)
    needs_parsing = may_name_a_secret(front) or _EMPTY_VALUE in front or "\\" in front
    if as_text == front and not needs_parsing:
        return front
    from graphify.notes.properties import read_frontmatter  # YAML is slow to import

    parsed = read_frontmatter(front)
    properties = quotable_properties(parsed.properties)
    if as_text == front and properties == parsed.properties and not parsed.problem:
        return front
    room = front.count("\n") - 1
    lines = [f"{_yaml_name(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in properties.items()]
    if len(lines) > room:
        lines = [json.dumps(properties, ensure_ascii=False)]
    return "\n".join(["---", *lines, *[""] * (room - len(lines)), "---"])


def _quotable_canvas(text: str) -> str:
    try:
        canvas = json.loads(text)
        shown = _quotable_item(canvas, names=())
    except (ValueError, RecursionError):
        return quotable_body(text)
    return text if shown == canvas else json.dumps(shown, indent="\t")


def _yaml_name(name: str) -> str:
    return name if re.fullmatch(r"\w[\w -]*", name) else json.dumps(name, ensure_ascii=False)


def _quotable_item(value: object, names: tuple[str, ...]) -> object:
    """`names` are those of the property and of the maps that it stands in."""
    if isinstance(value, dict):
        return {quotable_value(name): _quotable_item(item, (*names, name)) for name, item in value.items()}
    if isinstance(value, list):
        return [_quotable_item(item, names) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if any(names_a_secret(name, str(value)) for name in names):
        return MARKER
    return quotable_value(value) if isinstance(value, str) else value


def _mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Blank out the spans so that they make no link or tag, but leave the comment marks where they were."""
    kept = []
    at = 0
    for start, end in spans:
        kept += [text[at:start], re.sub(r"[^\n%`~]", " ", text[start:end])]
        at = end
    return "".join(kept) + text[at:]


@lru_cache(maxsize=1)  # the parser asks twice: for the text around the comments, and for the links in them
def comment_spans(markdown: str) -> tuple[tuple[int, int], ...]:
    """Return the start and end of each `%%` or HTML comment. Marks in code or after a backslash start none.

    This does not use the Markdown parser: a comment may run across blocks, and hooks cannot wait for that import.
    """
    return tuple(_find_comments(markdown))


def _find_comments(markdown: str) -> Iterator[tuple[int, int]]:
    last_start = max(markdown.rfind("%%"), markdown.rfind("<!--"))
    if last_start < 0:
        return
    marks = re.compile(_MARK)
    last_html_end = markdown.rfind("-->")
    at = 0
    while at <= last_start and (mark := marks.search(markdown, at)):
        start = mark.start()
        closing = _CLOSING.get(mark[0])
        if not closing:
            at = end_of_code(mark)
        elif closing == "-->" and last_html_end < start + 2 and line_before(mark).strip():
            at = mark.end()  # in the middle of a line, Obsidian shows an unclosed one as text
        else:
            found = markdown.find(closing, start + 2)
            at = len(markdown) if found < 0 else found + len(closing)
            yield start, at
