"""Find the phrases in one document that could be concepts. `docs/reference/ranking.md` gives the rules.

With no model to tell nouns from other words, lists of words that make no concept separate the phrases.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from graphify.notes.note import Block
from graphify.support.common_words import ALL_ENGLISH, GENERAL_WORDS, SMALL_CHARACTERS, SMALL_WORDS, singular
from graphify.support.words import fold_word, is_unspaced, term_pattern, words

MAX_TEXT = 200_000  # characters of a document in which phrases are looked for
_MAX_PHRASES = 200
_TOPICS = 4  # so many of a document's most frequent words may stand alone
_LINKING = frozenset({"of", "de", "di", "du", "del", "van", "von"})  # as in `base de données`
_STARTS_OF_NAMES = frozenset({"new", "old", "great", "first", "second", "best"})  # small words, but for `New York`
_NO_TOPIC = _STARTS_OF_NAMES | GENERAL_WORDS
_BEFORE_A_NOUN = frozenset({"the", "a", "an", "of", "in", "for", "by", "with", "on", "during"})
_AFTER_A_SENTENCE = frozenset('.!?:•*>"“(|#')

_NO_PROSE = re.compile(r"(?<![!-~])(?=[!-~]*?\w[_/@=\\.(]\w|--?\w|\[REDACTED)[!-~]+")  # paths, code and options
_SMALL_PRINT = re.compile(
    r"copyright|©|rights reserved|licen[cs]e|warrant(?:y|ies)|proceedings of|preprint|privacy policy|\bdoi\b", re.I
)
_REFERENCES = re.compile(r"[\d. ]*(?:references|bibliography|acknowledge?ments?)\s*(?:\n|$)", re.I)
_NO_NOUN = re.compile(r".{3}(?:[^e]ed|ble|ous|ful|less|[^s]ive|ical|[^n]ial|[^g]ular|ize[sd]?)$")
_ADVERB = re.compile(r"(?<!fami)(?<!assemb)(?<!supp)(?<!anoma)(?<!\bita)(?<!monopo)(?<!\bf)ly$")


class KeyPhrase(NamedTuple):
    """A phrase that could be a concept, and how one document uses it."""

    key: str
    label: str
    uses: int  # in different surroundings, so a running head counts once
    is_name: bool
    before: str  # the word that always stands there, if one does: the phrase may be a part of a longer one
    after: str
    context_digest: int  # a digest of the words around its first use
    block: int  # where that is
    offset: int


class _Terms(NamedTuple):
    block: int
    text: str
    is_heading: bool
    written: list[str]
    folded: list[str]
    gaps: list[str]  # before each term
    ends: list[int]  # of gaps and terms by turns


_Use = tuple[_Terms, int, int, str, str]  # its first term, the one after its last, and its neighbours in the run


def key_of(name: str) -> str:
    """Return a name's key, which is the same for `Neural-networks` and `neural network`."""
    return singular(" ".join(words(name)))


def spellings_of(key: str) -> tuple[str, ...]:
    """Return a key and its possible plurals."""
    return key, f"{key}s", *([f"{key[:-1]}ies"] if key.endswith("y") else [])


def phrases_in(blocks: list[Block]) -> list[KeyPhrase]:
    """Return a document's key phrases, the most used first."""
    prose = list(_prose(blocks))
    counts = Counter(word for terms in prose for word in terms.folded)
    language, small = _small_words(counts)
    content = {word for word in counts if word not in small and _is_content(word, language)} | _STARTS_OF_NAMES
    uses: defaultdict[str, list[_Use]] = defaultdict(list)
    for terms in prose:
        for start, end in _runs(terms, content, language):
            _add_parts(uses, terms, start, end, content)
    topical = content - _NO_TOPIC
    frequent = [word for word, count in counts.most_common(200) if count > 2 and word in topical]
    topics = set(map(singular, frequent[:_TOPICS]))
    likeliest = sorted(uses, key=lambda key: (-len(uses[key]), bool(uses[key][0][3]) + bool(uses[key][0][4])))
    found: list[KeyPhrase] = []
    for key in likeliest:
        if len(found) < _MAX_PHRASES and (phrase := _key_phrase(key, uses[key], language, key in topics)):
            found.append(phrase)
    # `Bach` is short for the document's `Johann Sebastian Bach`, and in the next one it is someone else.
    in_names = {word for phrase in found if phrase.is_name and " " in phrase.label for word in phrase.label.split()}
    short_names = {word for word in in_names if word.istitle()}
    return [phrase for phrase in found if phrase.label not in short_names or phrase.key in topics]


def _prose(blocks: list[Block]) -> Iterator[_Terms]:
    left = MAX_TEXT
    for number, (_, kind, text, _) in enumerate(blocks):
        if left <= 0 or (number * 2 > len(blocks) and _REFERENCES.match(text)):
            return
        if kind not in ("text", "heading"):
            continue
        text, left = text[:left], left - len(text)
        if len(text) < 1200 and _SMALL_PRINT.search(text):
            continue
        plain = _NO_PROSE.sub(lambda found: "|".ljust(len(found[0])), text)
        pieces = term_pattern(plain).split(plain)
        written = pieces[1::2]
        ends = list(accumulate(map(len, pieces)))
        yield _Terms(number, text, kind == "heading", written, list(map(fold_word, written)), pieces[::2], ends)


def _small_words(counts: Counter[str]) -> tuple[str, frozenset[str]]:
    """Return the language and its stop words. Without a list for it, they are the short words that it repeats."""
    hits = {name: sum(counts[word] for word in small if len(word) > 1) for name, small in SMALL_WORDS.items()}
    language = max(hits, key=hits.__getitem__)
    small = ALL_ENGLISH | SMALL_CHARACTERS if language == "en" else SMALL_WORDS[language] | SMALL_WORDS["en"]
    if language == "en" and hits[language] * 20 > counts.total():
        return language, small
    frequent = [word for word, count in counts.most_common(40) if count > 2 and len(word) < 5 and word.isalpha()]
    return language, small.union(SMALL_CHARACTERS, [word for word in frequent if not is_unspaced(word)])


def _is_content(word: str, language: str) -> bool:
    if len(word) == 1:
        return is_unspaced(word)
    is_word = word[:1].isalpha() and len(word) <= 40 and word not in _LINKING
    return is_word and not (language == "en" and _ADVERB.search(word))


def _runs(terms: _Terms, content: set[str], language: str) -> Iterator[tuple[int, int]]:
    """Yield the stretches of content words with nothing but a space or a hyphen between them."""
    start = -1
    folded = terms.folded
    for at, word in enumerate([*folded, ""]):
        is_linking = word in _LINKING and start >= 0 and (language != "en" or terms.written[at - 1].istitle())
        belongs = _starts_a_name(terms, at) if word in _STARTS_OF_NAMES else word in content or is_linking
        if start >= 0 and not (belongs and _is_joined(terms, at)):
            yield start, at
            start = -1
        if belongs and start < 0:
            start = at


def _starts_a_name(terms: _Terms, at: int) -> bool:
    pair = terms.written[at : at + 2]
    is_inside = at and terms.written[at - 1] not in _AFTER_A_SENTENCE and not terms.is_heading
    return bool(is_inside) and len(pair) == 2 and all(map(str.istitle, pair))


def _is_joined(terms: _Terms, at: int) -> bool:
    gap = terms.gaps[at]
    left = terms.written[at - 1]
    right = terms.written[at]
    if is_unspaced(left) or is_unspaced(right):
        return gap in ("", "\n") and is_unspaced(left) == is_unspaced(right)
    return gap in (" ", "-", "\u2010", "\u2013", "\xa0") or (gap.isspace() and "\n" in gap and right.islower())


def _add_parts(uses: defaultdict[str, list[_Use]], terms: _Terms, start: int, end: int, content: set[str]) -> None:
    folded, written, gaps = terms.folded, terms.written, terms.gaps
    shortest, longest = (3, 12) if is_unspaced(folded[start]) else (1, 5)

    def neighbour(inner: int, outer: int) -> str | None:
        """Empty where a phrase ends by itself, and None where it cannot: in a hyphenated word, or in a name."""
        if gaps[max(inner, outer)] in ("-", "\u2010"):
            return None
        if not start <= outer < end:
            return ""
        if folded[outer] not in content:  # as in `Duke of York`
            beyond = 2 * outer - inner
            return None if start <= beyond < end and written[inner].istitle() and written[beyond].istitle() else ""
        if "\u30a0" < min(folded[inner], folded[outer]) <= max(folded[inner], folded[outer]) < "\u3100":  # katakana
            return None
        if not written[inner][0].isupper():
            return folded[outer]
        return "" if written[outer].islower() else folded[outer] if terms.is_heading or outer == 0 else None

    afters = [neighbour(last, last + 1) if folded[last] in content else None for last in range(start, end)]
    for first in range(start, end):
        if folded[first] in content and (before := neighbour(first, first - 1)) is not None:
            for last in range(first + shortest, min(end, first + longest) + 1):
                if (after := afters[last - 1 - start]) is not None:
                    uses[singular(" ".join(folded[first:last]))].append((terms, first, last, before, after))


def _key_phrase(key: str, uses: list[_Use], language: str, is_topic: bool) -> KeyPhrase | None:
    terms, first, last, _, _ = uses[0]
    parts = terms.folded[first:last]
    if (len(parts) == 1 and len(uses) == 1) or _NO_TOPIC.issuperset(parts) or len(set(parts)) < min(len(parts), 2):
        return None
    forms = Counter(_written(*use[:3]) for use in uses)
    label = min(forms, key=lambda form: (not form.islower(), -forms[form]))
    is_name = _is_name(label, uses) and (language != "de" or not label.istitle())
    if not is_name and ("of" in parts or not _ends_in_a_noun(label, language)):
        return None
    if len(parts) == 1 and not (len(key) > 2 if is_name else is_topic and _is_term(key, uses, language)):
        return None
    contexts = {" ".join(block.folded[max(0, start - 4) : end + 4]) for block, start, end, _, _ in uses}
    befores, afters = {use[3] for use in uses}, {use[4] for use in uses}
    before = befores.pop() if len(befores) == 1 else ""
    after = afters.pop() if len(afters) == 1 else ""
    # A sentence says more than a heading does.
    terms, first, last, _, _ = next((use for use in uses if not use[0].is_heading), uses[0])
    digest = crc32(" ".join(terms.folded[max(0, first - 4) : last + 4]).encode())
    return KeyPhrase(key, label, len(contexts), is_name, before, after, digest, terms.block, terms.ends[2 * first])


def _ends_in_a_noun(label: str, language: str) -> bool:
    last = label.replace("-", " ").split()[-1]
    return last[0].isupper() if language == "de" else language != "en" or not _NO_NOUN.search(last.lower())


def _is_term(word: str, uses: list[_Use], language: str) -> bool:
    """Return whether a single word is a term. Most are everyday ones, so it must be long, and plainly a noun."""
    if language != "en":
        return len(word) > 10
    return len(word) > 7 and any(
        first and terms.folded[first - 1] in _BEFORE_A_NOUN and not after for terms, first, _, _, after in uses
    )


def _is_name(label: str, uses: list[_Use]) -> bool:
    """Return whether a phrase always has capitals, and at least once where only a name has them."""
    if not all(part[0].isupper() or part in _LINKING for part in label.split()):
        return False
    return any(
        not terms.is_heading and (last - first > 1 or (first and terms.written[first - 1] not in _AFTER_A_SENTENCE))
        for terms, first, last, _, _ in uses
    ) or not (" " in label or label.istitle())


def _written(terms: _Terms, first: int, last: int) -> str:
    pieces = terms.text[terms.ends[2 * first] : terms.ends[2 * last - 1]].split()
    return ("" if is_unspaced(pieces[0]) else " ").join(pieces)
