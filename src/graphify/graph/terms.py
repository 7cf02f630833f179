"""The words and short phrases in a title or a text that could name something, in any script."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from graphify.support.common_words import ALL_ENGLISH, GENERAL_WORDS, SMALL_CHARACTERS, SMALL_WORDS, singular
from graphify.support.words import ENGLISH_STOP_WORDS, STOP_WORDS, fold, fold_word, is_unspaced, term_pattern, words

_MOST_WORDS = 3
_MOST_CHARACTERS = 6  # of a term in Chinese or Japanese
_JOINS = {False: (" ", "-"), True: ("",)}  # between words, and between such characters
_LANGUAGE_SHARE = 0.03  # a vault has a language if so many of its words are that language's small ones
# Redacted secrets, and what a template or a query left in a line.
_MAY_HAVE_CODE = re.compile(r"[\[{<@/=\\]|\.[a-z]")
_NOT_WORDS = re.compile(r"\[REDACTED[^\]]*\]|\{\{.*?\}\}|<%.*?%>|(?<![!-~])[!-~]*?\w[/@=\\]\w[!-~]*|\.[a-z]{2,10}\b")
# What sorts a folder or a note first: `02.05 `, `3 - `, `🔑 ` or `_`. A year or a count is a part of the name.
_SORT_PREFIX = re.compile(r"^[\W_]*(?:(?:\d\d(?:\.\d+)+|0\d*|\d0)[-_. )]+|\d{1,2} ?[-_.)] ?(?=[^\W\d]))?[\W_]*")
_DATE = re.compile(r"\b\d{4}[-_.]\d\d(?:[-_.]\d\d)?(?!\d)|\b\d{8,14}(?!\d)")
_LOOSE_END = re.compile(r"[^\w)\]?!+#.…”»）'\"\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]+$")
# Any vault has notes, folders and tags of these names, which say nothing of what is in them.
_EMPTY_NAMES = """archive asset attachment category content dashboard doc done draft file home inbox index main meta
misc moc note other overview page readme reference seedling stub template todo untitled vault wip"""
_ANY_SUBJECT = frozenset(_EMPTY_NAMES.split())


@lru_cache(maxsize=1 << 14)
def tidy(name: str) -> str:
    """Return the name of a note, folder or tag without its date and what sorts it, or "" if no word is left."""
    name = _SORT_PREFIX.sub("", _DATE.sub("", name.removesuffix(".excalidraw")))
    name = _LOOSE_END.sub("", " ".join(name.replace("_", " ").split()))
    letters = sum(map(str.isalpha, name))
    is_word = letters > 1 or is_unspaced(name) or name.endswith(("+", "#"))
    return name if is_word and letters >= sum(map(str.isdigit, name)) - 1 and "REDACTED" not in name else ""


@lru_cache(maxsize=1 << 14)
def key_for(name: str) -> str:
    """Return what the spellings of a name share: `Board games` and `board-game` have one key."""
    *first, last = words(name) or [name]
    return " ".join([*first, singular(last)])


def terms_in(text: str) -> dict[str, str]:
    """Return each run of a few words that has no small word in it, as spelled, by its key."""
    if _MAY_HAVE_CODE.search(text):
        text = _NOT_WORDS.sub("|", text)
    pieces = term_pattern(text).split(text.replace("_", " "))  # gaps and words by turns
    terms = {}
    run: list[tuple[str, str]] = []  # the terms that end at the last word, folded and as spelled
    for gap, written in zip(pieces[::2], pieces[1::2], strict=False):
        word, ending = _content_word(written)
        is_character = len(word) == 1
        is_joined = word and run and (len(run[0][0]) == 1) == is_character and gap in _JOINS[is_character]
        starts = run[: (_MOST_CHARACTERS if is_character else _MOST_WORDS) - 1] if is_joined else []
        run = [(word, written)] if word else []
        if word and not is_character:
            terms[ending] = written
        for folded, spelled in starts:
            run.append((f"{folded} {word}", spelled + gap + written))
            terms[f"{folded} {ending}"] = run[-1][1]
    return terms


@lru_cache(maxsize=1 << 16)
def _content_word(written: str) -> tuple[str, str]:
    """Return a word folded, and also in the singular. Both are empty if it cannot be in a term."""
    word = fold(written)
    if len(word) == 1:
        is_content = is_unspaced(word) and word not in SMALL_CHARACTERS
    else:
        is_content = word[:1].isalpha() and len(word) < 30 and word not in ALL_ENGLISH
    return (word, singular(word)) if is_content else ("", "")


def small_words_in(texts: Iterable[str]) -> frozenset[str]:
    """Return the articles, prepositions and the like of each language that the texts are written in."""
    counts = Counter(fold(" ".join(texts)).split())
    found: set[str] = set()
    for small in SMALL_WORDS.values():
        hits = sum(counts[word] for word in small - ENGLISH_STOP_WORDS if len(word) > 1)
        if hits > _LANGUAGE_SHARE * counts.total():
            found |= small | set(map(singular, small))
    return frozenset(found)


def fits_any_subject(key: str) -> bool:
    """Return whether a name, such as `Index` or `Misc`, says nothing of what it names."""
    return key in _ANY_SUBJECT


def is_general(key: str) -> bool:
    """Return whether a term has only words that would fit any subject, such as `note` or `simple list`."""
    return all(word in GENERAL_WORDS for word in key.split())


def is_handle(title: str) -> bool:
    """Return whether a title is a user name or a slug, such as `jdoe42` or `my-plugin`, which tells a reader little."""
    is_one_word = title.isascii() and " " not in title
    return is_one_word and not (title.isalpha() and (title.istitle() or title.isupper()))


def title_words(title: str) -> list[str]:
    """Return the content words of a title, folded and each once."""
    found = (fold_word(word) for word in term_pattern(title).findall(title) if not is_unspaced(word))
    return list(dict.fromkeys(word for word in found if len(word) > 1 and word.isalpha() and word not in STOP_WORDS))
