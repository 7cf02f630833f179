"""Turn a question into terms. Only words survive, so nothing in it can be taken for search syntax."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from graphify.recall.forms import irregular_forms, misstemmed_forms, regional_spellings, respellings
from graphify.recall.unspaced import pieces_of
from graphify.support.languages import ENGLISH, function_words, signs_of_languages
from graphify.support.words import DOTTED_NUMBER, camel_parts, fold_word, is_unspaced, spellings, words

MAX_TERMS = 64

# A space or a comma parts Chinese words too. Not compiled here, since that is slow and most queries are ASCII.
_GAP = r"(?<=[\u0e01-\u0ecf\u1000-\u103f\u1780-\u17d3\u3000-\u9fff])[\s\u200b!-/:-@、。・，；：？！]+"
_MINOR_WEIGHT = 0.3  # the weight of a term that only helps to choose among notes that match anyway
_MAIN_LANGUAGE = 0.3  # the share of the notes from which a language's function words are always dropped
# They say what sort of answer is wanted, and seldom stand in it.
ASKING_WORDS = frozenset({"kind", "kinds", "sort", "many", "much", "often", "long", "ago", "ever"})
# What is one word to a reader, though it has punctuation inside.
_WHOLE = r"""(?ax)(?<![\w.@-])(
    (?:https?://)[\w.-]+(?:[/:][\w./%-]*)?
    | [\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | [vV]?\d+(?:\.\d+)+(?!\w)
    | [A-Z][A-Z\d]+-\d+(?![\w-]|\.\d)  # a ticket
    | [A-Za-z]+-(?!(?:19|20)\d\d\b)\d{3,}(?![\w-]|\.\d)
    | [A-Za-z][\w-]*(?:\.[A-Za-z][\w-]+){2,}  # a host
)"""
_NAME_IN_CODE = r"(?a)\b(?:[A-Za-z\d]+(?:_[A-Za-z\d]+)+|[A-Za-z\d]+[A-Z][A-Za-z\d]+)\b"
_TWO_PARTS = r"(?<![\w.-])[^\W\d_]+(?:[-.][^\W\d_]+| \d{1,3})(?![\w-]|\.\w)"  # `Wi-Fi`, `Node.js`, `iPhone 15`
_ELIDED = r"(?i)\b(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|[dn]ell|d?all|sull|un|quest)['’](?=[^\W\d_]{2})"
_NEGATION = r"(?i)\b[a-z]+n['’]t\b"  # searched for whole, or `won't` would find `won`
_AFTER_NAME = r"(?<=\w\w)['’][^\W\d_]+"  # Turkish sets a name's endings apart, as in `Ankara'dan`


class Term(NamedTuple):
    """A word or phrase of a query, and what counts as it."""

    phrase: str  # folded words
    weight: float = 1.0
    forms: tuple[str, ...] = ()  # other words that count as this one
    optional: bool = False  # it may be no word at all, so that no note has it means nothing
    is_short_form: bool = False  # any word that starts with it counts
    compounds: tuple[str, ...] = ()  # words that hold this one, or are its last part; they count less
    spelling: str = ""  # in lower case with its accents, if it is a word that may have endings
    is_english: bool = False  # the words around it are

    @property
    def is_pair(self) -> bool:
        """Whether it only backs up other terms: two words that stand together, or a part of a name in code."""
        return self.optional and not is_unspaced(self.phrase)

    @property
    def beginnings(self) -> tuple[str, ...]:
        """How the words that count as this term start. It is rough, and serves only to choose among sentences."""
        is_exact = " " in self.phrase or "." in self.phrase
        stem = self.phrase if is_exact else self.phrase[:5].removesuffix("s") or self.phrase
        return (stem, *self.forms, *self.compounds)


def terms_of(query: str, languages: Mapping[str, float]) -> list[Term]:
    """Return the query's terms. `languages` has each one's share of the notes: `not` and `ca` are nouns elsewhere."""
    spoken = _languages_of(query, languages)
    is_english = spoken == {ENGLISH}
    stop_words = _stop_words(spoken, languages)
    terms: list[Term] = []
    minor: list[Term] = []
    for at, text in enumerate(re.split(_WHOLE, query)):
        if at % 2:
            terms.append(_whole(text))
            continue
        negations = [words(negation) for negation in re.findall(_NEGATION, text)]
        minor += [Term(" ".join(parts), optional=True) for parts in negations if parts[0] not in stop_words]
        text = re.sub(_NEGATION, ",", text)
        if not is_english:
            text = re.sub(_ELIDED, " ", text)
        if "turkish" in (spoken or languages):
            text = re.sub(_AFTER_NAME, " ", text)
        for unspaced, run in _runs(text):
            if unspaced:
                terms += [_piece(*piece) for piece in pieces_of(run)]
                continue
            terms += [_word(spelling, is_english) for spelling in run if fold_word(spelling) not in stop_words]
            neighbours = filter(stop_words.isdisjoint, pairwise(map(fold_word, run)))
            minor += [Term(" ".join(pair), _MINOR_WEIGHT, optional=True) for pair in neighbours]
    terms = _with_joined(_with_names_in_code(terms, query, stop_words), query)
    # `to be or not to be`, `WHO`, and `su` (water), which only looks like `şu` (that) once it is folded
    found = words(query)
    is_foreign_word = len(found) == 1 and found[0] not in function_words()[ENGLISH]
    if not terms and found and (len(found) > 3 or query.isupper() or is_foreign_word):
        terms = [Term(" ".join(found[:MAX_TERMS]))]
    distinct: dict[str, Term] = {}
    for term in terms + minor:
        distinct.setdefault(term.phrase, term)
    return list(distinct.values())[:MAX_TERMS]


def _languages_of(query: str, languages: Mapping[str, float]) -> set[str]:
    """Return the languages that the query's function words point to. One word alone may be chance, as `die` is."""
    signs = signs_of_languages([word for word in spellings(query) if len(word) > 1 or not word.isascii()])
    most = max(signs.values(), default=0)
    likeliest = {language for language, count in signs.items() if count == most}
    if in_vault := {language for language in likeliest if languages.get(language, 0) >= _MAIN_LANGUAGE}:
        return in_vault
    if ENGLISH in likeliest:
        return {ENGLISH} if most > 1 or not _has_other_main_language(languages) else set()
    return likeliest if most > 1 or not query.isascii() else set()


def _has_other_main_language(languages: Mapping[str, float]) -> bool:
    """Whether the vault is less in English than in a language where English function words may be real words."""
    least = max(_MAIN_LANGUAGE, languages.get(ENGLISH, 0))
    main = [language for language, share in languages.items() if share > least]
    return any(min(function_words()[language]).isascii() for language in main)


def _stop_words(spoken: set[str], languages: Mapping[str, float]) -> frozenset[str]:
    chosen = set(spoken)
    if spoken != {ENGLISH}:
        chosen.update(language for language, share in languages.items() if share >= _MAIN_LANGUAGE)
        chosen.discard(ENGLISH)
    if ENGLISH in spoken or not _has_other_main_language(languages):
        chosen.add(ENGLISH)
    return frozenset().union(*(function_words()[language] for language in chosen))


def _runs(text: str) -> Iterator[tuple[bool, list[str]]]:
    """Yield each run of spellings in a script with spaces or without, and whether it is without."""
    for part in [text] if text.isascii() else re.split(_GAP, text):
        for unspaced, group in groupby(spellings(part), is_unspaced):
            run = [word for word in group if fold_word(word)]
            if run:
                yield unspaced, words("".join(run)) if unspaced else run


def _word(spelling: str, is_english: bool) -> Term:
    word = fold_word(spelling)
    return Term(
        word,
        _MINOR_WEIGHT if word in ASKING_WORDS else 1.0,
        forms=(*irregular_forms(word), *misstemmed_forms(word), *regional_spellings(word), *respellings(spelling)),
        spelling=spelling if word.isalpha() or not word.isascii() else "",
        is_english=is_english and spelling.isascii(),
    )


def _piece(phrase: str, is_minor: bool, is_guess: bool) -> Term:
    return Term(phrase, _MINOR_WEIGHT if is_minor else 1.0, optional=is_guess)


def _whole(text: str) -> Term:
    """Make one term of a version, an address or a ticket's number."""
    if re.fullmatch(DOTTED_NUMBER, number := text.lstrip("vV")):
        return Term(number)
    found = words(re.sub(r"^https?://(?:www\.)?", "", text)) or words(text)
    return Term(" ".join(found), forms=("".join(found),) if text[-1].isdigit() and len(found) == 2 else ())


def _with_names_in_code(terms: list[Term], query: str, stop_words: frozenset[str]) -> list[Term]:
    """Let `sendInvoice`, `send_invoice` and `send invoice` find each other."""
    for name in re.findall(_NAME_IN_CODE, query)[:MAX_TERMS]:
        if "_" in name:
            parts = words(name)
            if not stop_words.issuperset(parts):
                terms.append(Term(" ".join(parts), forms=("".join(parts),), optional=True))
        elif apart := " ".join(camel_parts(name)):
            terms = [
                term._replace(forms=(*term.forms, apart)) if term.phrase == name.lower() else term for term in terms
            ]
    return terms


def _with_joined(terms: list[Term], query: str) -> list[Term]:
    """Let `Wi-Fi` find `wifi`: the joined word counts for each of its parts."""
    for written in re.findall(_TWO_PARTS, query)[:MAX_TERMS]:
        parts = words(written)
        if not any(map(is_unspaced, parts)):
            joined = "".join(parts)
            terms = [term._replace(forms=(*term.forms, joined)) if term.phrase in parts else term for term in terms]
    return terms
