"""A note's opening: its first lines as Markdown, and as HTML for the viewer.

The HTML escapes all of the note's text, and neither loads nor links to anything. A link is a `<span>` with its
destination in `data-to`, for which the viewer is given the target that the index resolved.
"""

import re
from functools import lru_cache
from html import escape

from markdown_it import MarkdownIt

from graphify.notes.sentences import with_box
from graphify.notes.syntax import tokens_of
from graphify.notes.syntax.inline import BLOCK_ID, EMPHASIS, MARKUP

OPENING_CHARACTERS = 700
_GAPS = re.compile(r"\n\s*\n")
# A heading, or the lines up to the next heading or paragraph. No code fence is cut, and an unclosed one takes the rest.
_BLOCK = re.compile(r"#+ .*|(?: *(```+(?!.*`)|~~~+)(?s:.*?)(?:\n *\1|\Z)|.+|\n(?!#+ |\n\S))+")
# Most blocks are a paragraph, a heading or plain bullets, and these skip the block parser.
_HEADING = re.compile(r"(#{1,6}) +(.*[^#\s]) *")
_BULLETS = re.compile(r"(?:- (?:[^\W\d_]|\[\[).*+\n?)++")
_NOT_A_PARAGRAPH = re.compile(r"^[-\s\d`~>*_+#|:]", re.MULTILINE)
_CALLOUT = re.compile(r"\[!([^\]\n]+)\](?!\()[-+]? *(.*)")
_HTML = {
    "tag": '<span class="tag">{}</span>',
    "address": '<span class="inert">{}</span>',
    "code_inline": "<code>{}</code>",
    "link_close": "</span>",
    "hardbreak": "\n",
    **{f"{name}_open": f"<{tag}>" for name, tag in EMPHASIS.items()},
    **{f"{name}_close": f"</{tag}>" for name, tag in EMPHASIS.items()},
}
# The block rules of `obsidian_markdown` keep only text, so lists and tables come from markdown-it's own.
_BLOCK_PARSER = MarkdownIt("zero", {"maxNesting": 100}).disable(["inline", "text_join"])
_BLOCK_PARSER.enable(["table", "fence", "blockquote", "hr", "list", "heading"])


def opening_of(body: str) -> str:
    """Return the first lines of a body from which private text has been removed already."""
    text = _GAPS.sub("\n\n", body.lstrip()[:4000]).strip()
    if len(text) <= OPENING_CHARACTERS:
        return text
    line_end = text.rfind("\n", OPENING_CHARACTERS // 2, OPENING_CHARACTERS)
    return text[:line_end].rstrip() + "\n\n…" if line_end > 0 else text[:OPENING_CHARACTERS].rstrip() + "…"


def render_opening(markdown: str) -> str:
    """Render an opening as HTML, block by block, since notes made from templates repeat most of their blocks."""
    return "".join([_render_block(block[0].strip("\n")) for block in _BLOCK.finditer(markdown)])


@lru_cache(maxsize=2048)
def _render_block(source: str) -> str:
    if not _NOT_A_PARAGRAPH.search(source):
        return source and f"<p>{_render_inline(source)}</p>"
    if heading := _HEADING.fullmatch(source):
        level = min(6, len(heading[1]) + 3)  # below the headings of the viewer's panel
        return f"<h{level}>{_render_inline(heading[2])}</h{level}>"
    if _BULLETS.fullmatch(source):
        items = [f"<li>{_render_inline(line[2:].rstrip())}</li>" for line in source.split("\n")]
        return f"<ul>{''.join(items)}</ul>"
    tokens = _BLOCK_PARSER.parse(source)
    for position, token in enumerate(tokens):
        token.block = False  # or line ends would be added between the tags, and the viewer shows those
        if token.type == "inline":
            parent = tokens[max(position - 2, 0)]
            text = token.content
            if parent.type == "blockquote_open" and (callout := _CALLOUT.match(text)):
                parent.attrSet("class", "callout")
                text = f"**{callout[2].strip() or callout[1].capitalize()}**{text[callout.end() :]}"
            elif parent.type == "list_item_open":
                text = with_box(text)
            token.type, token.content = "html_inline", _render_inline(text)
        elif token.type == "fence":
            token.type, token.content = "html_inline", f"<pre>{escape(token.content.rstrip())}</pre>"
        elif token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 3)}"
    return str(_BLOCK_PARSER.renderer.render(tokens, _BLOCK_PARSER.options, {}))


def _render_inline(source: str) -> str:
    source = BLOCK_ID.sub("", source) if "^" in source else source
    if not MARKUP.search(source):
        return escape(source)
    pieces: list[str] = []
    highlights = []
    for token in tokens_of(source):
        text = token.content and escape(token.content)
        if token.type in ("link", "link_open"):
            image = ' class="image"' if token.meta["embed"] else ""
            attribute, key = ("data-to", "destination") if token.meta["destination"] else ("title", "address")
            span = f'<span{image} {attribute}="{escape(token.meta[key])}">'
            text = f"{span}{text}</span>" if token.type == "link" else span
        elif token.type == "wikilink":
            text = f'<span data-to="{escape(token.meta["destination"])}">{text}</span>'
        elif token.type == "mark":
            text = token.markup
            if text == "==":
                highlights.append(len(pieces))
        elif token.type in _HTML:
            text = _HTML[token.type].format(text)
        pieces.append(text)
    for start, end in zip(highlights[::2], highlights[1::2], strict=False):
        pieces[start], pieces[end] = "<mark>", "</mark>"
    return "".join(pieces)
