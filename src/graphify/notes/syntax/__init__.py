"""Obsidian's Markdown as markdown-it rules: one file a syntax, and a line here to switch it on."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from graphify.notes.syntax import code, footnote, link, maths, one_line, reference, table, tag, text, wikilink
from graphify.notes.syntax.engine import (
    MAX_NESTING,
    ByFirstCharacter,
    inline_tokens,
    join_block_rules,
    join_inline_rules,
)

_BLOCK_STARTS = {
    "fence": "`~",
    "maths": "$",
    "blockquote": ">",
    "hr": "-*_",
    "list": "-*+0123456789",
    "footnote": "[",
    "reference": "[",
    "html_block": "<",
    "heading": "#",
}
_INLINE_STARTS = {
    "wikilink": "[!",
    "link": "[!",
    "escape": "\\",
    "backticks": "`",
    "strikethrough": "~",
    "emphasis": "*_",
    "html_inline": "<",
    "entity": "&",
    "tag": "#",
    "maths": "$",
    "address": "h<",
    "mark": "=%",
}


def obsidian_markdown(underlined_headings: bool = True) -> MarkdownIt:
    """Return a parser with Obsidian's rules."""
    # At its own limit markdown-it drops the rest of the note, so that one lies beyond ours.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2}).enable("strikethrough")

    blocks = parser.block.ruler
    blocks.before("code", "one_line", one_line.one_line)
    blocks.after("fence", "maths", maths.maths_block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    blocks.before("reference", "footnote", footnote.footnote, {"alt": ["paragraph", "reference"]})
    blocks.at("reference", reference.reference)
    blocks.after("heading", "obsidian_table", table.table)
    if not underlined_headings:
        blocks.disable("lheading")
    parser.block.ruler = ByFirstCharacter(blocks, _BLOCK_STARTS, join_block_rules)

    inline = parser.inline.ruler
    inline.disable(["newline", "image", "autolink"])  # line ends stay in the text; `link` and `address` do the rest
    inline.at("text", text.text)
    inline.after("text", "wikilink", wikilink.wikilink)
    inline.at("link", link.link)
    inline.at("backticks", code.code_span)
    inline.push("tag", tag.tag)
    inline.push("maths", maths.maths_span)
    inline.before("html_inline", "address", link.address)
    inline.push("mark", tag.paired_mark)
    parser.inline.ruler = ByFirstCharacter(inline, _INLINE_STARTS, join_inline_rules)
    return parser


PARSER = obsidian_markdown()
_recent_tokens = lru_cache(maxsize=256)(inline_tokens)


def tokens_of(source: str) -> list[Token]:
    """Parse one paragraph. Short ones are cached, since a note's opening needs them again: never change the tokens."""
    parse = _recent_tokens if len(source) <= 700 else inline_tokens
    return parse(source, PARSER)
