"""A memory as the server searches it. Words come from `words.py`, since Postgres's parser knows no Chinese."""

from typing import TYPE_CHECKING

from graphify.encoding import valid_unicode
from graphify.memory.filenames import kebab, title_for
from graphify.nightly.store import Result, Summary
from graphify.words import fold, is_english, words

if TYPE_CHECKING:
    from graphify.models.embeddings import Vectors

_MAX_WORDS = 5000  # a tsvector counts positions up to 16,383
_MAX_LABEL = 200  # words of the title, and of the tags
_MAX_WORD = 100  # characters; a lexeme has at most 2 kB
_MAX_EMBEDDED = 2000  # characters, as of a note's passage


def text_of(summary: Summary) -> str:
    return storable(" ".join([summary.text, *summary.facts]))


def title_of_summary(summary: Summary) -> str:
    return storable(summary.title or title_for(summary.text))


def embedded_text(summary: Summary) -> str:
    return f"{storable(summary.title)}\n{text_of(summary)}".strip()[:_MAX_EMBEDDED]


def memory_row(result: Result, summary: Summary) -> dict[str, object]:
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
        "english": is_english(parts["D"], text),
        "words": " ".join(f"{lexeme(word)}:{at}{weight}" for at, (word, weight) in enumerate(weighted, 1)),
        "to_stem": " ".join(word for word, _ in weighted if can_be_stemmed(word)),
    }


def tags_of(summary: Summary) -> list[str]:
    return list(filter(None, map(kebab, summary.tags)))


def project_key(project: str) -> str:
    return " ".join(words(project)) or storable(project)


def lexeme(word: str) -> str:
    """A word has no quote or backslash, so in quotes it is never syntax."""
    return f"'{word[:_MAX_WORD]}'"


def can_be_stemmed(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) <= _MAX_WORD


def vector_text(vector: "Vectors") -> str:
    return "[" + ",".join(f"{number:.6g}" for number in vector.tolist()) + "]"


def storable(text: str) -> str:
    """Postgres's text holds neither NUL nor half a surrogate pair."""
    return valid_unicode(text.replace("\0", " "))
