"""Compare a prompt with memories word by word, by what each word means where it stands.

One vector for a whole text blurs its details, and shared words cannot tell `round the corners` from `round the tax`.
So each word is paired with the other text's most similar one, as in BERTScore.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphify.agent.offers.wording import Lexicon
from graphify.models.local import LocalModel
from graphify.support.words import fold_word


class Alignment(NamedTuple):
    """How well the words of each text are matched in the other, on average and up to 1. Rare words count more."""

    of_prompt: float
    of_memory: float


class _Words(NamedTuple):
    vectors: NDArray[np.float32]
    rarities: list[float]


def alignments(model: LocalModel, lexicon: Lexicon, prompt: str, texts: Sequence[str]) -> list[Alignment]:
    """Return the prompt's alignment with each text."""
    asked, *memories = (_telling(lexicon, found) for found in model.embed_words([prompt, *texts]))
    return [_aligned(asked, memory) for memory in memories]


def _telling(lexicon: Lexicon, found: list[tuple[str, NDArray[np.float32]]]) -> _Words:
    folded = [(fold_word(word), vector) for word, vector in found if word.isalnum()]
    kept = [(word, vector) for word, vector in folded if lexicon.is_telling(word)]
    return _Words(np.array([vector for _, vector in kept]), [lexicon.rarity(word) for word, _ in kept])


def _aligned(prompt: _Words, memory: _Words) -> Alignment:
    if not prompt.rarities or not memory.rarities:
        return Alignment(0, 0)
    similarity = prompt.vectors @ memory.vectors.T
    return Alignment(
        of_prompt=float(np.average(similarity.max(axis=1), weights=prompt.rarities)),
        of_memory=float(np.average(similarity.max(axis=0), weights=memory.rarities)),
    )
