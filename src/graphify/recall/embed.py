"""Make the passages' vectors, and compare a query with them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS
from graphify.index.refresh import read_index
from graphify.index.vectors import DamagedVectorsError, VectorStore, digest, passage_texts, vector_store, vectors_file
from graphify.models.embeddings import Embedder, Model, chosen_model
from graphify.recall.seeds import Meaning
from graphify.support import feedback
from graphify.support.words import counted

_STORED = np.dtype("<f2")
_BATCH = 32  # each is saved by itself, so an interrupted run loses no more than one
_ON_THE_FLY = 64  # recall embeds up to this many changed passages before it answers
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


def embed(root: Path) -> Embedded:
    """Embed the passages that have no vector yet."""
    model = chosen_model()
    texts = list(read_index(root, passage_texts).values())
    try:
        return _embed(texts, root, model)
    except DamagedVectorsError:
        feedback.warn(f"{vectors_file(root)}: is damaged; embedding every passage again")
        vectors_file(root).unlink()
        return _embed(texts, root, model)


def drop_stale_vectors(index: Index, root: Path) -> None:
    """Delete the vectors of passages that the index does not hold."""
    with vector_store(root, "") as store:
        store.keep_only(set(map(digest, (*passage_texts(index).values(), *DECOYS))))


def compare_each(index: Index, root: Path, queries: list[str], among: Container[int] | None) -> Iterator[Meaning]:
    """Yield each query's similarity to the passages, or nothing if none has a vector. `among` limits the notes."""
    model = chosen_model()
    with vector_store(root, model.identity) as store:
        if not (stored := store.read()):
            raise GraphifyError(f"there are none from {model.name}; run `graphify embed`")
        embedder = Embedder(model, blocking=False)
        *query_vectors, decoy = embedder.queries([*queries, DECOYS[0]])
        if not _is_same_model(stored, decoy):
            raise GraphifyError(f"{model.name} is no longer the model that made them; run `graphify embed`")
        if damaged := [text for text in DECOYS if digest(text) not in stored]:
            stored.update(_save(store, damaged, embedder.queries(damaged)))
        all_texts = passage_texts(index)
        texts = {key: text for key, text in all_texts.items() if among is None or key >> PASSAGE_BITS in among}
        keys = {passage: digest(text) for passage, text in texts.items()}
        missing = list({texts[passage] for passage, key in keys.items() if key not in stored})
        if len(missing) > _ON_THE_FLY:
            feedback.warn(f"recall goes without vectors for {counted(len(missing), 'passage')}; run `graphify embed`")
        elif missing:
            stored.update(_save(store, missing, embedder.passages(missing)))
    if not (keys := {passage: key for passage, key in keys.items() if key in stored}):
        return
    passages = _matrix([stored[key] for key in keys.values()])
    by_chance = (passages @ _matrix([stored[digest(text)] for text in DECOYS]).T).max(axis=0)
    alike = [passages @ query_vector > least_similarity(by_chance.tolist()) for query_vector in query_vectors]
    # What all the vault's passages have in common tells none of them apart, so it is taken out.
    common = passages.sum(axis=0) / (len(passages) + _FEW_PASSAGES)
    passages -= common
    lengths = np.linalg.norm(passages, axis=1) + 1e-6
    for query_vector, is_alike in zip(query_vectors, alike, strict=True):
        similarity = passages @ (query_vector - common) / lengths
        notes = {passage >> PASSAGE_BITS for passage in compress(keys, is_alike.tolist())}
        yield Meaning(dict(zip(keys, similarity.round(5).tolist(), strict=True)), notes)


def least_similarity(by_chance: Sequence[float]) -> float:
    """Return the least similarity that is beyond chance, given the best that each decoy reaches."""
    chance = float(np.median(by_chance))
    return chance + _ABOVE_CHANCE * (1 - chance)


def _embed(texts: list[str], root: Path, model: Model) -> Embedded:
    embedder = Embedder(model, blocking=True)
    decoys = embedder.queries(list(DECOYS))  # before any file is made, so a failure leaves recall as it was
    with vector_store(root, model.identity) as store:
        if (stored := store.read()) and not _is_same_model(stored, decoys[0]):
            feedback.warn(f"{model.name} is no longer the model that made the vectors; embedding every passage again")
            store.forget_model()
            stored = {}
        _save(store, list(DECOYS), decoys)
        store.keep_only({digest(text) for text in (*texts, *DECOYS)})
        missing = [text for text in dict.fromkeys(texts) if digest(text) not in stored]
        batch: list[str] = []
        for done, text in enumerate(feedback.track(missing, "Embedding passages", len(missing)), 1):
            batch.append(text)
            if len(batch) == _BATCH or done == len(missing):
                _save(store, batch, embedder.passages(batch))
                batch = []
    return Embedded(model.name, len(texts), len(missing))


def _is_same_model(stored: dict[bytes, bytes], first_decoy: NDArray[np.float32]) -> bool:
    """Compare the vectors of a known text, since a server may put another model under the old name."""
    old = stored.get(digest(DECOYS[0]), b"")
    return len(old) == len(first_decoy) * _STORED.itemsize and float(_matrix([old])[0] @ first_decoy) > 0.95


def _save(store: VectorStore, texts: list[str], vectors: NDArray[np.float32]) -> dict[bytes, bytes]:
    rows = {digest(text): vector.tobytes() for text, vector in zip(texts, vectors.astype(_STORED), strict=True)}
    store.add(rows.items())
    return rows


def _matrix(vectors: list[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(vectors), _STORED).reshape(len(vectors), -1).astype(np.float32)
