"""Obsidian's Markdown as markdown-it rules: a function for each syntax, and a line here to switch it on."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from graphify.notes.syntax import blocks, engine, inline, link, simple_blocks, wikilink
from graphify.notes.syntax.simple_inline import simple_tokens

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


def obsidian_markdown(underlined_headings: bool = True, *, shortcut: bool = True) -> MarkdownIt:
    """Return a parser with Obsidian's rules. The `shortcut` is quicker, and keeps no lists or heading levels."""
    # At its own limit markdown-it drops the rest of the note, so that one lies beyond ours.
    parser = MarkdownIt("commonmark", {"maxNesting": engine.MAX_NESTING + 2}).enable("strikethrough")

    block_rules = parser.block.ruler
    if shortcut:
        block_rules.before("code", "simple_blocks", simple_blocks.simple_blocks_rule)
    block_rules.after("fence", "maths", blocks.maths_block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    block_rules.before("reference", "footnote", blocks.footnote, {"alt": ["paragraph", "reference"]})
    block_rules.at("reference", blocks.reference)
    block_rules.after("heading", "obsidian_table", blocks.table)
    if not underlined_headings:
        block_rules.disable("lheading")
    parser.block.ruler = engine.ByFirstCharacter(block_rules, _BLOCK_STARTS, engine.join_block_rules)

    inline_rules = parser.inline.ruler
    # The engine takes plain text, in which line ends stay. `link` and `address` do the rest.
    inline_rules.disable(["text", "newline", "image", "autolink"])
    inline_rules.after("text", "wikilink", wikilink.wikilink)
    inline_rules.at("link", link.link)
    inline_rules.at("backticks", inline.code_span)
    inline_rules.at("html_inline", inline.html)
    inline_rules.push("tag", inline.tag)
    inline_rules.push("maths", inline.maths_span)
    inline_rules.before("html_inline", "address", link.address)
    inline_rules.push("mark", inline.paired_mark)
    parser.inline.ruler = engine.ByFirstCharacter(inline_rules, _INLINE_STARTS, engine.join_inline_rules)
    return parser


PARSER = obsidian_markdown()


def _parse(source: str) -> list[Token]:
    return simple_tokens(source, 0, len(source)) or engine.inline_tokens(source, PARSER)


_parse_recent = lru_cache(maxsize=512)(_parse)


def tokens_of(source: str) -> list[Token]:
    """Parse one paragraph. Short ones are cached, since a note's opening needs them again: never change the tokens.

    The `map` of a link, an address, code or maths holds its start and end in `source`.
    """
    return _parse_recent(source) if len(source) <= 700 else _parse(source)
