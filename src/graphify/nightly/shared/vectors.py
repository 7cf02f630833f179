"""The shared memories' vectors. Each records its model, so that two models' are never compared."""

import json

from graphify import feedback
from graphify.models.embeddings import Embedder
from graphify.nightly.shared.connection import Database
from graphify.nightly.shared.searchable import embedded_text, vector_text
from graphify.nightly.store import Result

_BATCH = 32  # each is saved by itself
_SAME_MODEL = 0.95
OF_MODEL = "graphify.memories JOIN graphify.vectors USING (number) WHERE space = %(space)s AND model = %(model)s"


def embed_missing(db: Database, space: str, embedder: Embedder) -> int:
    ours = {"space": space, "model": embedder.model.identity}
    if _is_another_model(db, embedder, ours):
        feedback.warn(f"{embedder.model.name} is no longer the model that made the shared vectors; making them again")
        db.run(
            f"DELETE FROM graphify.vectors WHERE model = %(model)s AND number IN (SELECT number FROM {OF_MODEL})",
            **ours,
        )
    rows = db.run(
        f"SELECT number FROM graphify.memories WHERE space = %(space)s EXCEPT SELECT number FROM {OF_MODEL} ORDER BY 1",
        **ours,
    )
    missing, starts = [number for (number,) in rows], range(0, len(rows), _BATCH)
    for start in feedback.track(starts, "Embedding shared memories", len(starts)):
        if texts := _texts(db, missing[start : start + _BATCH]):
            vectors = map(vector_text, embedder.passages(list(texts.values())))
            db.run(
                "INSERT INTO graphify.vectors SELECT number, %(model)s, value::vector"
                " FROM json_each_text(%(vectors)s::json) JOIN graphify.memories ON number = key::bigint"
                " ON CONFLICT DO NOTHING",
                model=ours["model"],
                vectors=json.dumps(dict(zip(texts, vectors, strict=True))),
            )
    return len(missing)


def _is_another_model(db: Database, embedder: Embedder, ours: dict[str, str]) -> bool:
    """A server may put another model under the old name. Its vector of a known text gives it away."""
    for number, stored in db.run(f"SELECT number, embedding::real[] FROM {OF_MODEL} ORDER BY number LIMIT 1", **ours):
        for text in _texts(db, [number]).values():
            (now,) = embedder.passages([text])
            return len(now) != len(stored) or (any(stored) and float(now @ stored) < _SAME_MODEL)
    return False


def _texts(db: Database, numbers: list[int]) -> dict[int, str]:
    rows = db.run("SELECT number, result FROM graphify.results WHERE number = ANY(%(numbers)s)", numbers=numbers)
    summaries = {number: Result.from_json(text, None).summary for number, text in rows}
    return {number: embedded_text(summary) for number, summary in summaries.items() if summary}
