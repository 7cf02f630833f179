"""Tell whether an English embedding model can read a text, or a vault."""

import re

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.index.vectors import passage_texts, sample_texts
from graphify.support.languages import english_lead
from graphify.support.words import ENGLISH_STOP_WORDS, spellings, words

_SAMPLE = 100  # passages
_MATCHES = 5  # notes
_QUERY_WORDS = 10
# A Latin word that may start with a capital, or a lone Greek letter.
_MAY_BE_NO_SIGN = re.compile(r"\b(?:[A-Z\xc0-\u024f][A-Za-z\xc0-\u024f]*|[\u0391-\u03c9]\b)")


def lead_of(text: str) -> int:
    """Return a text's `english_lead` without its names and symbols, which stay as they are in English too."""
    return english_lead(spellings(_MAY_BE_NO_SIGN.sub(_if_a_sign, text)))


def _if_a_sign(found: re.Match[str]) -> str:
    word = found[0]
    is_sign = len(word) > 1 and (word.islower() or word.lower() in ENGLISH_STOP_WORDS)
    return word if is_sign else ""


def asks_in_english(index: Index, query: str) -> bool:
    """Return whether a query is in English. Bare keywords are in the language of the notes that have them."""
    lead = lead_of(query)
    if not lead and (phrases := [Phrase(word) for word in words(query)[:_QUERY_WORDS]]):
        notes = index.best_notes(phrases, templates=False, but=(), among=None, limit=_MATCHES)
        openings = [passage for note in notes for passage in index.passages(note)[:1]]
        lead = sum(map(lead_of, passage_texts(index, openings).values()))
    return lead >= 0


def is_mostly_english(index: Index) -> bool:
    """Return whether no more of a sample of the vault's passages are in other languages than in English."""
    texts = sample_texts(index, _SAMPLE)
    margin = 0
    for read, lead in enumerate(map(lead_of, texts), 1):
        margin += (lead > 0) - (lead < 0)
        if abs(margin) > len(texts) - read:  # the rest cannot change it
            break
    return margin >= 0
