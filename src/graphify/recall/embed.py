"""Make the passages' vectors, and compare a query with them."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.index.database import Index, peek
from graphify.index.narrowing import unseen_in
from graphify.index.queries.text import PASSAGE_BITS
from graphify.index.refresh import read_index
from graphify.index.vectors import (
    DamagedVectorsError,
    VectorStore,
    digest,
    passage_digests,
    passage_texts,
    vector_store,
    vectors_file,
)
from graphify.models.embeddings import Embedder, Model, chosen_model
from graphify.models.model_files import ENGLISH_MODEL, fetch
from graphify.recall import auto_embed
from graphify.recall.fusion import Meaning
from graphify.recall.language import asks_in_english
from graphify.support import feedback
from graphify.support.words import counted

_Vectors = NDArray[np.float32]
_STORED = np.dtype("<f2")
_BATCH = 32  # each is saved by itself, so an interrupted run loses no more than one
_ROUNDS = 3  # of looking for what is missing, since notes may change while others are embedded
# A command embeds up to this much itself, and leaves more to the background.
_FEW_PASSAGES_TO_EMBED = 64
_FEW_CHARACTERS = 12_000
# Every model has its own scale of similarity. What these reach in a vault shows what mere chance reaches there.
DECOYS = (
    "How do I prune a quince tree?",
    "Who won the curling final?",
    "zxqv blorft wug",
    "What is the tariff on imported zinc?",
    "When do eels spawn?",
    "lyrics of a sea shanty",
    "Why is my dentist late?",
)
_ABOVE_CHANCE = 0.12  # of the way from there to a perfect match
_FEW_PASSAGES = 10  # the mean of so few is mostly the passages themselves


@dataclass(frozen=True)
class Embedded:
    """How many passages the vault has, and how many of them were newly embedded."""

    model: str
    passages: int
    embedded: int


def embed(root: Path, *, asked: bool = True) -> Embedded:
    """Embed the passages that have no vector yet. Unless the user `asked`, only with a model that is in use already."""
    from graphify.support.locks import locked

    chosen_model()  # wrong settings are refused before a large vault is read
    model, passages = read_index(root, lambda index: (auto_embed.model_for(index), len(passage_digests(index))))
    if not asked and not auto_embed.may_embed_unasked(root, model):
        return Embedded(model.name, passages, 0)
    if asked and model.provider == "local":
        fetch(model.name)
    with locked(root, "embed"):
        try:
            return Embedded(model.name, passages, embed_missing(root, model))
        except DamagedVectorsError:
            feedback.warn(f"{vectors_file(root)}: is damaged; embedding every passage again")
            vectors_file(root).unlink()
            return Embedded(model.name, passages, embed_missing(root, model))


def embed_missing(root: Path, model: Model, *, should_stop: Callable[[], bool] = lambda: False) -> int:
    """Embed what the index holds and the store lacks, and return how much that was. It never updates the index."""
    embedder = Embedder(model, blocking=True)
    decoys = embedder.queries(list(DECOYS))  # before any file is made, so a failure leaves recall as it was
    embedded = 0
    with vector_store(root, model.identity) as store:
        if (stored := store.read()) and not _is_same_model(stored, decoys[0]):
            feedback.warn(f"{model.name} is no longer the model that made the vectors; embedding every passage again")
            store.forget_model()
        store.add(_rows(list(DECOYS), decoys))
        for _ in range(_ROUNDS):
            keys = peek(root, lambda index: _tidy(index, store)) or {}
            if not (missing := _missing(keys, store.read())):
                break
            batch: list[int] = []
            for done, passage in enumerate(feedback.track(missing, "Embedding passages", len(missing)), 1):
                batch.append(passage)
                if len(batch) == _BATCH or done == len(missing):
                    if should_stop():
                        return embedded
                    embedded += len(_embed_batch(root, store, embedder, batch))
                    batch = []
    return embedded


def embed_soon(root: Path, model: Model) -> None:
    """Embed what is missing: at once if it is little, and otherwise in the background."""
    try:
        with vector_store(root, model.identity) as store:
            missing = _missing(peek(root, passage_digests) or {}, store.read())
        if peek(root, lambda index: _is_little(index, missing)):
            embed_missing(root, model)
            return
    except GraphifyError as error:
        feedback.warn(f"recall goes without vectors: {error}")
        return
    auto_embed.start_background(root)
    feedback.tell(f"Embedding {counted(len(missing), 'passage')} in the background; recall goes by keywords until then")


def drop_stale_vectors(index: Index, root: Path) -> None:
    """Delete the vectors of passages that the index does not hold."""
    with vector_store(root, "") as store:
        store.keep_only({*passage_digests(index).values(), *map(digest, DECOYS)})


def compare_each(index: Index, root: Path, queries: list[str], among: Container[int] | None) -> Iterator[Meaning]:
    """Yield each query's similarity to the passages. `among` limits the notes.

    Yield nothing until every passage has a vector, since the notes that have one would be favoured.
    """
    model = auto_embed.model_for(index)
    if not model.is_ready:
        auto_embed.warn_of_missing_model(root, model)
        return
    if model.name == ENGLISH_MODEL and not asks_in_english(index, " ".join(queries)):
        return
    all_keys = passage_digests(index)
    unseen = unseen_in(index)
    keys = {
        passage: key
        for passage, key in all_keys.items()
        if passage >> PASSAGE_BITS not in unseen and (among is None or passage >> PASSAGE_BITS in among)
    }
    with vector_store(root, model.identity) as store:
        stored = store.read()
        if not stored and model.provider != "local":
            raise GraphifyError(f"there are none from {model.name}; run `graphify embed`")
        embedder = Embedder(model, blocking=False)
        *query_vectors, decoy = embedder.queries([*queries, DECOYS[0]])
        if stored and not _is_same_model(stored, decoy):
            raise GraphifyError(f"{model.name} is no longer the model that made them; run `graphify embed`")
        if lacking := [text for text in DECOYS if digest(text) not in stored]:
            stored.update(rows := _rows(lacking, embedder.queries(lacking)))
            store.add(rows)
        if missing := _missing(keys, stored):
            if not _is_little(index, missing):
                auto_embed.start_background(root)
                waiting = counted(len(missing), "passage")
                feedback.tell(f"Going by keywords while {waiting} are embedded; `graphify embed` waits for that")
                return
            stored.update(_embed_batch(root, store, embedder, missing))
        if len(stored.keys() - all_keys.values()) > len(DECOYS):
            peek(root, lambda latest: _tidy(latest, store))
    if not (keys := {passage: key for passage, key in sorted(keys.items()) if key in stored}):
        return
    passages = _matrix([stored[key] for key in keys.values()])
    decoys = _matrix([stored[digest(text)] for text in DECOYS])
    yield from _meanings(list(keys), passages, query_vectors, decoys)


def _meanings(ids: list[int], passages: _Vectors, queries: list[_Vectors], decoys: _Vectors) -> Iterator[Meaning]:
    """Compare each query with the passages, whose ids are in order. Their vectors are overwritten."""
    note_ids, starts = np.unique(np.array(ids) >> PASSAGE_BITS, return_index=True)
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
    chance = float(np.median(by_chance))
    return chance + _ABOVE_CHANCE * (1 - chance)


def unrelated_similarity(by_chance: Sequence[float], usual: float) -> float:
    """Return the zero of a model's scale: halfway from the decoys' `usual` similarity to the best that they reach."""
    return min(0.99, (float(np.median(by_chance)) + usual) / 2)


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


def _tidy(index: Index, store: VectorStore) -> dict[int, bytes]:
    """Delete the vectors of text that is gone or has become private, and return the passages' digests."""
    with index.transaction():
        keys = passage_digests(index)
        revision = index.read_meta("revision")
        is_whole = revision and index.read_meta("searchable") == revision  # a new index has no passages at first
    if is_whole:
        store.keep_only({*keys.values(), *map(digest, DECOYS)})
    return keys


def _missing(keys: dict[int, bytes], stored: Container[bytes]) -> list[int]:
    """Return one passage for each text that has no vector."""
    return list({key: passage for passage, key in keys.items() if key not in stored}.values())


def _is_little(index: Index, passages: list[int]) -> bool:
    if len(passages) > _FEW_PASSAGES_TO_EMBED:
        return False
    return sum(map(len, passage_texts(index, passages).values())) <= _FEW_CHARACTERS


def _embed_batch(root: Path, store: VectorStore, embedder: Embedder, passages: list[int]) -> dict[bytes, bytes]:
    """Embed and store passages. The index is asked before and after, since a note may be purged at any time."""
    if not (texts := list((peek(root, lambda index: passage_texts(index, passages)) or {}).values())):
        return {}
    rows = _rows(texts, embedder.passages(texts))
    store.add(rows, still_wanted=lambda: (peek(root, lambda index: passage_digests(index, passages)) or {}).values())
    return rows


def _is_same_model(stored: dict[bytes, bytes], first_decoy: NDArray[np.float32]) -> bool:
    """Compare the vectors of a known text, since a server may put another model under the old name."""
    old = stored.get(digest(DECOYS[0]), b"")
    return len(old) == len(first_decoy) * _STORED.itemsize and float(_matrix([old])[0] @ first_decoy) > 0.95


def _rows(texts: list[str], vectors: NDArray[np.float32]) -> dict[bytes, bytes]:
    return {digest(text): vector.tobytes() for text, vector in zip(texts, vectors.astype(_STORED), strict=True)}


def _matrix(vectors: list[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(vectors), _STORED).reshape(len(vectors), -1).astype(np.float32)
