"""Find the words of the vault that count as a word of the query: its other forms, and the compounds that hold it.

A query is too short to tell its language, and a vault may mix several. So the index keeps words as they are written,
and each word of the query is compared with them in each language that may apply. English is left to the index's own
stemmer.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.index.queries.vocabulary import Setting
from graphify.recall.query import Term
from graphify.support.languages import function_words, signs_of_languages
from graphify.support.stems import (
    common_start,
    fitting_languages,
    has_compounds,
    is_latin,
    languages_of_script,
    stems_in,
    turkish_root,
    without_prefixes,
)
from graphify.support.words import fold_word

MAX_FORMS = 40  # of one word, and as many compounds; the shortest are taken
_FEW_NOTES = 50  # too few to show which languages the vault has
_MAIN_LANGUAGE = 0.02  # the share of the notes; fewer may be short ones that were misjudged
_LEAST_PART = 4  # letters of a word that is looked for in compounds
_LEAST_GUESSED_PART = 6
_LEAST_REST = 3
_LEAST_HEAD = 5  # letters of the last part of a query's compound


class _Attempt(NamedTuple):
    """Where to look for a word's forms, and how warily."""

    languages: list[str]
    setting: Setting
    is_guess: bool = False  # nothing says that the vault has these languages, so a short stem may be chance


def with_forms(index: Index, term: Term, languages: Mapping[str, float], note_count: int) -> Term:
    """Return the term with the vault's other forms of it, and its compounds. `languages` are the vault's."""
    if not term.spelling:
        return term
    known = [language for language, share in languages.items() if share >= _MAIN_LANGUAGE]
    own = fitting_languages(term.spelling, [*known, *signs_of_languages([term.spelling])])
    term = _extended(index, term, term.spelling, _Attempt(own, Setting.FOREIGN))
    if term.is_english:
        return term
    if not term.spelling.isascii():  # a foreign word may stand in an English sentence
        term = _extended(index, term, term.spelling, _Attempt(own, Setting.ENGLISH))
    every = languages_of_script(term.spelling)
    if note_count < _FEW_NOTES or not is_in_vault(index, term):
        rare = [language for language in fitting_languages(term.spelling, languages) if language not in own]
        term = _extended(index, term, term.spelling, _Attempt(rare, Setting.FOREIGN))
        term = _extended(index, term, term.spelling, _Attempt(every, Setting.FOREIGN, is_guess=True))
    if not is_in_vault(index, term):
        term = _extended(index, term, term.spelling, _Attempt(every, Setting.UNKNOWN, is_guess=True))
    # A first letter may be a preposition or part of the word, so of the query's word only an article always goes.
    for rest in without_prefixes(term.spelling):
        if term.spelling.removesuffix(rest).endswith(("ال", "لل", "ה")) or not is_in_vault(index, term):
            term = _extended(index, term, rest, _Attempt(own, Setting.FOREIGN))
    return term


def with_head(index: Index, term: Term, languages: Collection[str]) -> Term:
    """Let the last part of a compound that no note has stand for it: `Versicherung` for `Krankenversicherung`."""
    own = fitting_languages(term.spelling, languages) if term.spelling else []
    if term.is_english or not has_compounds(own) or is_in_vault(index, term):
        return term
    for start in range(_LEAST_REST + 1, len(term.spelling) - _LEAST_HEAD + 1):
        if forms := _matching(index, term.spelling[start:], _Attempt(own, Setting.FOREIGN))[0]:
            return term._replace(compounds=_shortest(forms))
    return term


def is_in_vault(index: Index, term: Term, but: Collection[int] = ()) -> bool:
    """Return whether any note but these has the term in some form."""
    phrases = map(Phrase, (term.phrase, *term.forms, *term.compounds))
    return index.has_any(*phrases, but=but)


def _extended(index: Index, term: Term, spelling: str, attempt: _Attempt) -> Term:
    forms, compounds = _matching(index, spelling, attempt)
    forms = {*term.forms, *forms} - {term.phrase}
    compounds = {*term.compounds, *compounds} - forms - {term.phrase}
    return term._replace(forms=_shortest(forms), compounds=_shortest(compounds))


def _shortest(found: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(found, key=lambda word: (len(word), word))[:MAX_FORMS])


def _matching(index: Index, spelling: str, attempt: _Attempt) -> tuple[set[str], set[str]]:
    """Return the folded words of the vault that are forms of this one, and those that are compounds with it."""
    forms: set[str] = set()
    compounds: set[str] = set()
    stems = {language: _usable_stems(language, spelling, attempt) for language in attempt.languages}
    cores = {language: _cores(fold_word(spelling), some) for language, some in stems.items() if some}
    root = turkish_root(spelling) if "turkish" in attempt.languages and not attempt.is_guess else ""
    if root:
        cores["turkish"].add(root)
    if not cores:
        return forms, compounds
    for other in index.spellings_with(_fewest(set().union(*cores.values())), attempt.setting):
        word = fold_word(other)
        # In a heading or a list, `plan` is English, and no form of `planet`, though that is so in Swedish.
        if attempt.is_guess and attempt.setting == Setting.UNKNOWN and _is_common_english(other):
            continue
        for language, own_cores in cores.items():
            if word in forms or word in function_words().get(language, ()):
                break
            if not any(core in word for core in own_cores):
                continue
            if any(stems[language] & stems_in(language, bare) for bare in (other, *without_prefixes(other))):
                forms.add(word)
            elif (root and word.startswith(root)) or _is_compound(word, spelling, language, attempt):
                compounds.add(word)
    return forms, compounds


def _usable_stems(language: str, spelling: str, attempt: _Attempt) -> set[str]:
    """Many words share a very short stem, so that counts only if it is the whole word, as Turkish `ev` is."""
    word = fold_word(spelling)
    if not is_latin(spelling):
        least = 1 if language == "korean" else 3 if len(word) > 4 else 2
        return {stem for stem in stems_in(language, spelling) if len(stem) >= least}
    if attempt.is_guess and len(word) < (4 if attempt.setting == Setting.UNKNOWN else 3):
        return set()
    least = 4 if attempt.is_guess else 2 if language == "turkish" else 3
    return {stem for stem in stems_in(language, spelling) if len(stem) >= least or stem == word}


def _cores(word: str, stems: Iterable[str]) -> set[str]:
    """Return the letters that every form holds. A stem's last ones may change, as in `kitap` and `kitabı`."""
    starts = [start if len(start := common_start(word, stem)) > 2 else stem for stem in stems]
    return {start[: max(3, len(start) - 2)] if len(start) > 3 else start[:2] for start in starts}


def _fewest(cores: set[str]) -> list[str]:
    return [core for core in cores if not any(other in core for other in cores - {core})]


def _is_compound(word: str, part: str, language: str, attempt: _Attempt) -> bool:
    """Whether the folded word starts or ends with a form of `part`, and has another word besides."""
    stems = stems_in(language, part)
    if language == "korean":
        return any(len(stem) > 1 and stem in word for stem in stems)
    plain = fold_word(part)
    least = _LEAST_GUESSED_PART if attempt.is_guess or attempt.setting != Setting.FOREIGN else _LEAST_PART
    if not has_compounds([language]) or len(plain) < least:
        return False
    for stem in (stem for stem in stems if len(stem) >= least):
        at = word.rfind(stem)
        if at >= _LEAST_REST and stem in stems_in(language, word[at:]):
            return True
        # What follows a first part is longer than any ending.
        if len(stem) >= len(plain) - 2 and stem in word and at not in (1, 2) and len(word) - at >= len(plain) + 4:
            return True
    return False


def _is_common_english(word: str) -> bool:
    from graphify.support.ordinary_words import is_common  # slow to load, and only needed for words that no note has

    return is_common(word)
