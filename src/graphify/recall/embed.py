"""Make the passages' vectors, and compare a query with them."""

from collections.abc import Callable, Collection, Container, Iterator
from dataclasses import dataclass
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
    read_meanwhile,
    vector_store,
    vectors_file,
)
from graphify.models.embeddings import Embedder, Model, chosen_model
from graphify.models.model_files import ENGLISH_MODEL, fetch_with_reranker
from graphify.recall import auto_embed
from graphify.recall.fusion import Meaning
from graphify.recall.language import asks_in_english
from graphify.recall.similarity import STORED, matrix_of, meanings
from graphify.support import feedback
from graphify.support.file_access import delete_file
from graphify.support.words import counted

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
    model, passages = read_index(root, lambda index: (auto_embed.model_for(index, root), len(passage_digests(index))))
    if not asked and not auto_embed.may_embed_unasked(root, model):
        return Embedded(model.name, passages, 0)
    if asked and model.provider == "local":
        fetch_with_reranker(model.name)
    with locked(root, "embed"):
        try:
            return Embedded(model.name, passages, embed_missing(root, model))
        except DamagedVectorsError:
            feedback.warn(f"{vectors_file(root)}: is damaged; embedding every passage again")
            delete_file(vectors_file(root))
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


def compare_each(
    index: Index,
    root: Path,
    queries: list[str],
    among: Container[int] | None,
    *,
    most_to_embed: int = _FEW_PASSAGES_TO_EMBED,
) -> Iterator[Meaning]:
    """Yield each query's similarity to the passages. `among` limits the notes.

    Yield nothing until every passage has a vector, since the notes that have one would be favoured. Up to
    `most_to_embed` that lack one are embedded at once.
    """
    model = auto_embed.model_for(index, root)
    if not model.is_ready:
        auto_embed.warn_of_missing_model(root, model)
        return
    if model.name == ENGLISH_MODEL and not asks_in_english(index, " ".join(queries)):
        return
    all_keys = passage_digests(index)
    keys = _searched(all_keys, unseen_in(index), among)
    with vector_store(root, model.identity) as store:
        if model.provider != "local" and store.is_empty():
            raise GraphifyError(f"there are none from {model.name}; run `graphify embed`")
        with read_meanwhile(root, model.identity) as stored:  # loading and running a model leave Python free
            embedder = Embedder(model, blocking=False)
            *query_vectors, decoy = embedder.queries([*queries, DECOYS[0]])
        if stored and not _is_same_model(stored, decoy):
            raise GraphifyError(f"{model.name} is no longer the model that made them; run `graphify embed`")
        if lacking := [text for text in DECOYS if digest(text) not in stored]:
            stored.update(rows := _rows(lacking, embedder.queries(lacking)))
            store.add(rows)
        if missing := _missing(keys, stored):
            if len(missing) > most_to_embed or not _is_little(index, missing):
                auto_embed.start_background(root)
                waiting = counted(len(missing), "passage")
                feedback.tell(f"Going by keywords while {waiting} are embedded; `graphify embed` waits for that")
                return
            stored.update(_embed_batch(root, store, embedder, missing))
        if len(stored.keys() - all_keys.values()) > len(DECOYS):
            peek(root, lambda latest: _tidy(latest, store))
    if not (ids := sorted([passage for passage, key in keys.items() if key in stored])):
        return
    passages = matrix_of([stored[keys[passage]] for passage in ids])
    decoys = matrix_of([stored[digest(text)] for text in DECOYS])
    yield from meanings(ids, passages, query_vectors, decoys)


def _searched(keys: dict[int, bytes], unseen: Collection[int], among: Container[int] | None) -> dict[int, bytes]:
    """Return the digests of the passages whose notes are `among` these, and are not `unseen`."""
    if not unseen and among is None:
        return keys
    return {
        passage: key
        for passage, key in keys.items()
        if passage >> PASSAGE_BITS not in unseen and (among is None or passage >> PASSAGE_BITS in among)
    }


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
    rows = _rows(texts, embedder.passages([_without_number_as_title(text) for text in texts]))
    store.add(rows, still_wanted=lambda: (peek(root, lambda index: passage_digests(index, passages)) or {}).values())
    return rows


def _without_number_as_title(text: str) -> str:
    """A title such as `2026-03-09` means nothing to a model, and blurs the passage's vector."""
    title, _, rest = text.partition("\n")
    return text if any(map(str.isalpha, title)) or not rest else rest


def _is_same_model(stored: dict[bytes, bytes], first_decoy: NDArray[np.float32]) -> bool:
    """Compare the vectors of a known text, since a server may put another model under the old name."""
    old = stored.get(digest(DECOYS[0]), b"")
    return len(old) == len(first_decoy) * STORED.itemsize and float(matrix_of([old])[0] @ first_decoy) > 0.95


def _rows(texts: list[str], vectors: NDArray[np.float32]) -> dict[bytes, bytes]:
    return {digest(text): vector.tobytes() for text, vector in zip(texts, vectors.astype(STORED), strict=True)}
