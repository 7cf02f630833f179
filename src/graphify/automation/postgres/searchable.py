"""Make a memory searchable on the server, by words and by vectors.

Words come from `words.py`, since Postgres's parser knows no Chinese. Each vector records its model, so that vectors
of two models are never compared.
"""

import json
from typing import TYPE_CHECKING

from graphify.automation.nightly.store import Result, Summary
from graphify.automation.postgres.connection import PostgresConnection
from graphify.memory.filenames import kebab
from graphify.support import feedback
from graphify.support.encoding import valid_unicode
from graphify.support.languages import english_lead
from graphify.support.words import fold, spellings, words

if TYPE_CHECKING:
    from graphify.models.embeddings import Embedder, Vectors

_MAX_WORDS = 5000  # a tsvector counts positions up to 16,383
_MAX_LABEL = 200  # words of the title, and of the tags
_MAX_WORD = 100  # characters; a lexeme has at most 2 kB
_MAX_EMBEDDED = 2000  # characters, as of a note's passage
_BATCH = 32  # each is saved by itself
_SAME_MODEL = 0.95
OF_MODEL = "graphify.memories JOIN graphify.vectors USING (number) WHERE space = %(space)s AND model = %(model)s"
_DROP_VECTORS = f"DELETE FROM graphify.vectors WHERE model = %(model)s AND number IN (SELECT number FROM {OF_MODEL})"
_WITHOUT_VECTOR = (
    f"SELECT number FROM graphify.memories WHERE space = %(space)s EXCEPT SELECT number FROM {OF_MODEL} ORDER BY 1"
)
_ADD_VECTORS = """INSERT INTO graphify.vectors SELECT number, %(model)s, value::vector
FROM json_each_text(%(vectors)s::json) JOIN graphify.memories ON number = key::bigint ON CONFLICT DO NOTHING"""
_UPDATE_WORDS = """UPDATE graphify.memories SET project = given.project, type = given.type, english = given.english,
    words = given.words::tsvector || to_tsvector('english', to_stem)
FROM json_to_recordset(%(rows)s::json)
    AS given (number bigint, project text, type text, english bool, words text, to_stem text)
WHERE memories.number = given.number"""
_PAGE = 500


def text_of(summary: Summary) -> str:
    """Return a summary's text and facts as one storable string."""
    return storable(" ".join([summary.text, *summary.facts]))


def _embedded_text(summary: Summary) -> str:
    return f"{storable(summary.title)}\n{text_of(summary)}".strip()[:_MAX_EMBEDDED]


def memory_row(result: Result, summary: Summary) -> dict[str, object]:
    """Return a result's row for `graphify.memories`, with its words weighted for search."""
    text = text_of(summary)
    title, tags = words(summary.title), words(" ".join(summary.tags))
    parts = {"A": title[:_MAX_LABEL], "B": tags[:_MAX_LABEL], "D": words(text)[:_MAX_WORDS]}
    weighted = [(word, weight) for weight, some in parts.items() for word in some]
    return {
        "id": result.id,
        "project": project_key(result.project),
        "day": result.day,
        "type": fold(summary.type),
        "tags": tags_of(summary),
        "english": english_lead(spellings(text)) >= 0,
        "words": " ".join(f"{lexeme(word)}:{at}{weight}" for at, (word, weight) in enumerate(weighted, 1)),
        "to_stem": " ".join(word for word, _ in weighted if can_be_stemmed(word)),
    }


def index_words_again(db: PostgresConnection) -> None:
    """Make every memory's searchable words anew from its result, in every space. Its vectors stay."""
    numbers = [number for (number,) in db.run("SELECT number FROM graphify.memories ORDER BY number")]
    starts = range(0, len(numbers), _PAGE)
    for start in feedback.track(starts, "Upgrading shared memories", len(starts)):
        rows = []
        for number, result in _results(db, numbers[start : start + _PAGE]).items():
            if result.summary:
                rows.append(memory_row(result, result.summary) | {"number": number})
        db.run(_UPDATE_WORDS, rows=json.dumps(rows))


def tags_of(summary: Summary) -> list[str]:
    """Return a summary's tags in kebab case."""
    return list(filter(None, map(kebab, summary.tags)))


def project_key(project: str) -> str:
    """Return the form of a project's name that the server compares."""
    return " ".join(words(project)) or storable(project)


def lexeme(word: str) -> str:
    """Quote a word for a tsvector or tsquery. A word has no quote or backslash, so it never becomes syntax."""
    return f"'{word[:_MAX_WORD]}'"


def can_be_stemmed(word: str) -> bool:
    """Return whether Postgres's English stemmer may be given the word."""
    return word.isascii() and word.isalpha() and len(word) <= _MAX_WORD


def vector_text(vector: "Vectors") -> str:
    """Return a vector in pgvector's text form."""
    return "[" + ",".join(f"{number:.6g}" for number in vector.tolist()) + "]"


def storable(text: str) -> str:
    """Remove what Postgres's text cannot hold: NUL, and half a surrogate pair."""
    return valid_unicode(text.replace("\0", " "))


def embed_missing(db: PostgresConnection, space: str, embedder: "Embedder") -> int:
    """Embed the memories that have no vector from this model, and return how many there were."""
    ours = {"space": space, "model": embedder.model.identity}
    if _is_another_model(db, embedder, ours):
        feedback.warn(f"{embedder.model.name} is no longer the model that made the shared vectors; making them again")
        db.run(_DROP_VECTORS, **ours)
    missing = [number for (number,) in db.run(_WITHOUT_VECTOR, **ours)]
    starts = range(0, len(missing), _BATCH)
    for start in feedback.track(starts, "Embedding shared memories", len(starts)):
        if texts := _texts(db, missing[start : start + _BATCH]):
            vectors = map(vector_text, embedder.passages(list(texts.values())))
            db.run(_ADD_VECTORS, model=ours["model"], vectors=json.dumps(dict(zip(texts, vectors, strict=True))))
    return len(missing)


def _is_another_model(db: PostgresConnection, embedder: "Embedder", ours: dict[str, str]) -> bool:
    """Return whether another model took the old name, which its vector of a known text gives away."""
    for number, stored in db.run(f"SELECT number, embedding::real[] FROM {OF_MODEL} ORDER BY number LIMIT 1", **ours):
        for text in _texts(db, [number]).values():
            (now,) = embedder.passages([text])
            return len(now) != len(stored) or (any(stored) and float(now @ stored) < _SAME_MODEL)
    return False


def _results(db: PostgresConnection, numbers: list[int]) -> dict[int, Result]:
    rows = db.run("SELECT number, result FROM graphify.results WHERE number = ANY(%(numbers)s)", numbers=numbers)
    return {number: Result.from_json(text, None) for number, text in rows}


def _texts(db: PostgresConnection, numbers: list[int]) -> dict[int, str]:
    summaries = {number: result.summary for number, result in _results(db, numbers).items()}
    return {number: _embedded_text(summary) for number, summary in summaries.items() if summary}
