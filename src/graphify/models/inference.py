"""Run a model of natural language inference, which reads a premise together with a hypothesis."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.models.deberta import MAX_TOKENS
from graphify.models.local import network_in
from graphify.models.model_files import TOKENIZER
from graphify.models.tokenizer import TokenizerFile


class InferenceModel:
    """It gives what it makes of a pair as a vector, for a classifier of our own to read."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = TokenizerFile(folder / TOKENIZER)
        self._network = network_in(folder)

    def read(self, premise: str, hypothesis: str) -> NDArray[np.float32] | None:
        """Return the mean vector of the premise's tokens and then of the hypothesis's, or None if they are too many."""
        first, second = self._tokenizer.ids([premise, hypothesis])
        ids = np.array(first + second[1:], np.int64)  # `[CLS] premise [SEP] hypothesis [SEP]`
        if len(ids) > MAX_TOKENS:
            return None
        tokens = self._network(ids, np.zeros_like(ids))
        return np.concatenate([tokens[1 : len(first)].mean(axis=0), tokens[len(first) :].mean(axis=0)])


@lru_cache(maxsize=1)
def load_inference(folder: Path) -> InferenceModel:
    """Return the model in a folder. It is loaded once in a process."""
    try:
        return InferenceModel(folder)
    except Exception as error:  # from the tokeniser or the runtime, which have no common base
        cause = f"{folder}: holds no model that can be run ({error})"
        raise GraphifyError(f"{cause}; `graphify setup` fetches it again") from error
