"""A text's words and pairs of words, as the features of a linear classifier."""

import re
from collections.abc import Mapping
from itertools import pairwise

_WORD = re.compile(r"\w+|\?")


def grams_in(text: str) -> dict[str, float]:
    """Return each word and each two neighbours once, with values that make a unit vector."""
    words = _WORD.findall(re.sub(r"\d+", "0", re.sub("['’]", "", text.lower())))
    grams = dict.fromkeys([*words, *map(" ".join, pairwise(["^", *words, "$"]))])
    return dict.fromkeys(grams, len(grams) ** -0.5)


def score_by_grams(text: str, weights: Mapping[str, float]) -> float:
    """Return the weighted sum of a text's grams. The weight of "" is added as it is."""
    return weights[""] + sum(weights.get(gram, 0.0) * value for gram, value in grams_in(text).items())
