"""Find a word that the notes write in two parts, as `e-mail` and `Node.js` are."""

from collections.abc import Collection

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.recall.inflection import is_in_vault
from graphify.recall.query import Term
from graphify.support.words import ENGLISH_STOP_WORDS

_LENGTHS = range(4, 25)
_NO_FIRST_PART = ENGLISH_STOP_WORDS - {"t"}  # `notable` is not `not able`, but there is `t-shirt`


def with_splits(index: Index, term: Term, unseen: Collection[int] = ()) -> Term:
    """If no note has the word, let its two halves count for it where they stand together."""
    word = term.phrase
    if term.optional or len(word) not in _LENGTHS or not (word.isascii() and word.isalnum()) or word.isdigit():
        return term
    if is_in_vault(index, term, unseen):
        return term
    splits = [Phrase(f"{word[:at]} {word[at:]}") for at in range(1, len(word)) if _may_split(word[:at], word[at:])]
    if not splits or not index.has_any(*splits, but=unseen):  # the usual case, in one query
        return term
    return term._replace(forms=(*term.forms, *(split.words for split in splits if index.has_any(split, but=unseen))))


def _may_split(first: str, second: str) -> bool:
    if second.isdigit():
        return not first[-1].isdigit()
    return len(second) > 1 and first not in _NO_FIRST_PART and second not in ENGLISH_STOP_WORDS
