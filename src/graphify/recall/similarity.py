"""Compare a query's vector with the passages'."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from graphify.index.queries.text import PASSAGE_BITS
from graphify.recall.fusion import Meaning

_Vectors = NDArray[np.float32]
STORED = np.dtype("<f2")
with np.errstate(invalid="ignore"):  # some of these bits are no number
    _FLOAT_OF_BITS = np.arange(1 << 16, dtype="<u2").view(STORED).astype(np.float32)
_ROWS_AT_ONCE = 128
_ABOVE_CHANCE = 0.12  # of the way from there to a perfect match
_FEW_PASSAGES = 10  # the mean of so few is mostly the passages themselves


def matrix_of(vectors: list[bytes]) -> NDArray[np.float32]:
    """Return stored vectors as rows. Looking their numbers up, a few rows at a time, is twice as quick as `astype`."""
    matrix = np.empty((len(vectors), len(vectors[0]) // STORED.itemsize), np.float32)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        bits = np.frombuffer(b"".join(vectors[rows]), "<u2")
        _FLOAT_OF_BITS.take(bits, out=matrix[rows].reshape(-1), mode="wrap")  # the default mode would copy
    return matrix


def meanings(ids: list[int], passages: _Vectors, queries: list[_Vectors], decoys: _Vectors) -> Iterator[Meaning]:
    """Compare each query with the passages, whose ids are in order. Their vectors are overwritten."""
    note_of_passage = np.array(ids) >> PASSAGE_BITS
    starts = np.flatnonzero(np.diff(note_of_passage, prepend=-1))
    note_ids = note_of_passage[starts]
    notes = note_ids.tolist()
    by_chance = passages @ decoys.T
    least = least_similarity(by_chance.max(axis=0).tolist())
    unrelated = unrelated_similarity(by_chance.max(axis=0).tolist(), usual=float(by_chance.mean()))
    best_of_notes = [np.maximum.reduceat(passages @ query, starts) for query in queries]
    # What all the vault's passages have in common tells none of them apart, so it is taken out.
    common = passages.sum(axis=0) / (len(passages) + _FEW_PASSAGES)
    passages -= common
    passages /= _lengths(passages)[:, None]
    note_lengths = _lengths_of_sums(passages, starts.tolist())  # a note's vector is the sum of its passages'
    for query, best in zip(queries, best_of_notes, strict=True):
        similarity = passages @ (query - common)
        yield Meaning(
            passages=_by_id(ids, similarity),
            notes=_by_id(notes, np.add.reduceat(similarity, starts) / note_lengths),
            closeness=_by_id(notes, (best - unrelated) / (1 - unrelated)),
            beyond_chance=set(note_ids[best > least].tolist()),
        )


def least_similarity(by_chance: Sequence[float]) -> float:
    """Return the least similarity that is beyond chance, given the best that each decoy reaches."""
    chance = _median(by_chance)
    return chance + _ABOVE_CHANCE * (1 - chance)


def unrelated_similarity(by_chance: Sequence[float], usual: float) -> float:
    """Return the zero of a model's scale: halfway from the decoys' `usual` similarity to the best that they reach."""
    return min(0.99, (_median(by_chance) + usual) / 2)


def _median(values: Sequence[float]) -> float:
    """Both numpy's median and the standard library's take some 10 ms to import what they need."""
    ordered = sorted(values)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _lengths(vectors: _Vectors) -> _Vectors:
    lengths: _Vectors = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-6
    return lengths


def _lengths_of_sums(unit_vectors: _Vectors, starts: list[int]) -> _Vectors:
    """Return the length of each run's sum. `np.add.reduceat` takes several times as long on a matrix."""
    lengths = np.ones(len(starts), np.float32)
    for run, (start, end) in enumerate(pairwise([*starts, len(unit_vectors)])):
        if end - start > 1:
            total = unit_vectors[start:end].sum(axis=0)
            lengths[run] = (total @ total) ** 0.5 + 1e-6
    return lengths


def _by_id(ids: list[int], values: NDArray[np.floating]) -> dict[int, float]:
    return dict(zip(ids, values.round(5).tolist(), strict=True))
