"""`[[Note#Heading|shown text]]` and `![[embed]]`."""

import re

from markdown_it.rules_inline import StateInline

MAX_LINK = 1_000

# One line, and no opening brackets inside: of nested links only the inner one counts.
# The first branch changes no result: it takes the usual link in one step.
WIKILINK = re.compile(rf"(!?)\[\[([^\[\]\n]{{1,{MAX_LINK}}}+(?=\]\])|(?:(?!\[\[)[^\n]){{1,{MAX_LINK}}}?)\]\]")


def split_wikilink(inside: str) -> tuple[str, str]:
    """Return the destination, and the text that a reader sees."""
    inside = inside.strip()
    pipe = inside.find("|")
    if pipe <= 0:  # a leading pipe is part of the name
        return inside, inside.removeprefix("#").replace("#", " > ")
    destination = inside[:pipe].strip().removesuffix("\\").strip()
    return destination, inside[pipe + 1 :].strip() or destination


def wikilink(state: StateInline, silent: bool) -> bool:
    """Parse a wikilink or an embed."""
    if not (found := WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        destination, shown = split_wikilink(found[2])
        token = state.push("wikilink", "a", 0)
        token.content = destination if found[1] else shown  # an embed's pipe is followed by a size
        token.map = [state.pos, found.end()]
        token.meta = {"destination": destination, "embed": bool(found[1]), "label": shown}
    state.pos = found.end()
    return True
