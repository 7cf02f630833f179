"""Run a cross-encoder, which reads a query and a passage together and says how well the one answers the other."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np

from graphify.errors import GraphifyError
from graphify.models.local import network_in
from graphify.models.model_files import TOKENIZER
from graphify.models.tokenizer import TokenizerFile

_MAX_TOKENS = 256  # of a pair; most passages have half as many, and the time grows faster than the length
_MAX_QUERY_TOKENS = 64
_MAX_THREADS = 4


class Reranker:
    """A BERT that classifies pairs. It starts loading at once, while the caller goes on with other work."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        loader = ThreadPoolExecutor(1)
        self._network = loader.submit(network_in, folder)
        self._tokenizer = loader.submit(TokenizerFile, folder / TOKENIZER)
        loader.shutdown(wait=False)

    def scores(self, query: str, passages: list[str]) -> list[float]:
        """Return the log-odds that each passage answers the query, from about -11 to 11."""
        try:
            query_ids, *passage_ids = self._tokenizer.result().ids([query, *passages])
            with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
                return list(pool.map(lambda ids: self._score(query_ids, ids), passage_ids))
        except Exception as error:  # from the tokeniser or the runtime, which have no common base
            load_reranker.cache_clear()  # it may be mended while a server runs
            cause = f"{self._folder}: holds no model that can be run ({error})"
            raise GraphifyError(f"{cause}; `graphify embed` fetches it again") from error

    def _score(self, query: list[int], passage: list[int]) -> float:
        """Each text comes as `[CLS] … [SEP]`, and a pair is `[CLS] query [SEP] passage [SEP]`."""
        first = _cut(query, _MAX_QUERY_TOKENS)
        second = _cut(passage[1:], _MAX_TOKENS - len(first))
        types = [0] * len(first) + [1] * len(second)
        output = self._network.result()(np.array(first + second, np.int64), np.array(types, np.int64))
        return float(output.item())


@lru_cache(maxsize=1)
def load_reranker(folder: Path) -> Reranker:
    """Return the reranker in a folder. It is loaded once in a process."""
    return Reranker(folder)


def _cut(ids: list[int], length: int) -> list[int]:
    return [*ids[:-1][: length - 1], ids[-1]]
