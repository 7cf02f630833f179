"""Fit hits into a prompt."""

from collections.abc import Iterable
from dataclasses import replace

from graphify.recall.hit import Hit
from graphify.recall.quotes import cut

_LEAST_QUOTE = 40  # characters


def tokens(text: str) -> int:
    """An estimate that needs no tokeniser: four ASCII characters to a token, and a token for any other."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + len(text) - plain


def for_prompt(hit: Hit) -> str:
    outdated = f" (superseded by {hit.superseded_by})" if hit.superseded_by else ""
    return f"{hit.path}:{hit.line}{outdated}\n{hit.snippet}\n\n"


def pack(hits: Iterable[Hit], budget: int) -> list[Hit]:
    """Best first, for as long as they fit with their paths. The last may be cut short."""
    packed = []
    for hit in hits:
        shown, length = hit, len(hit.snippet)
        while (over := tokens(for_prompt(shown)) - budget) > 0 and length - over >= _LEAST_QUOTE:
            length = min(length - over, 4 * budget)
            shown = replace(hit, snippet=cut(hit.snippet, length))
        if over <= 0:
            packed.append(shown)
            budget -= tokens(for_prompt(shown))
        if over > 0 or shown is not hit:
            break
    return packed
