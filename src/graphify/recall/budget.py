"""Fit hits into a prompt."""

from collections.abc import Iterable
from dataclasses import replace

from graphify.recall.hit import Hit
from graphify.recall.quotes import cut
from graphify.words import tokens

_LEAST_QUOTE = 10  # tokens


def pack(hits: Iterable[tuple[Hit, Hit]], budget: int) -> list[Hit]:
    """Each hit comes with its whole passage, and with its snippet in case it is the last and must be cut short."""
    packed: list[Hit] = []
    for whole, brief in hits:
        if (size := tokens(whole.for_prompt())) > budget:
            return [*packed, *_cut_to_fit(brief, budget)]
        packed.append(whole)
        budget -= size
    return packed


def _cut_to_fit(hit: Hit, budget: int) -> list[Hit]:
    for length in range(len(hit.snippet), 0, -1):
        shown = replace(hit, snippet=cut(hit.snippet, length))
        if tokens(shown.for_prompt()) <= budget:
            return [shown] if shown == hit or tokens(shown.snippet) >= _LEAST_QUOTE else []
    return []
