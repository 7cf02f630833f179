"""Tell which words are forms of one word. Snowball does it for some thirty languages; a few rules serve the others."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from Stemmer import Stemmer

from graphify.support.words import fold_word

_LATIN = """basque catalan czech danish dutch estonian finnish french german hungarian indonesian irish italian
lithuanian norwegian polish portuguese romanian serbian spanish swedish turkish"""
_ANY_OTHER = "other"
# The languages of each script, by the last character of its block in Unicode. The first is the most written.
_SCRIPTS = {
    "\u036f": _LATIN.split(),
    "\u03ff": ["greek"],
    "\u052f": ["russian", "ukrainian", "bulgarian", "serbian"],
    "\u058f": ["armenian"],
    "\u05ff": ["hebrew"],
    "\u08ff": ["arabic", "persian"],
    "\u097f": ["hindi", "nepali"],
    "\u0b7f": [_ANY_OTHER],
    "\u0bff": ["tamil"],
    "\u1dff": [_ANY_OTHER],
    "\u1eff": _LATIN.split(),
    "\uabff": [_ANY_OTHER],
    "\ud7ff": ["korean"],
    "\U0010ffff": [_ANY_OTHER],
}
# Snowball has none of these. Their endings are short, and start with a vowel.
_WITH_VOWEL_ENDINGS = ("bulgarian", "latvian", "slovak", "slovene", "ukrainian")
_VOWELS = "aeiouyаеиіоуъьюяє"
_LONGEST_ENDING = 4
_TURKISH_ROOT = 5  # letters
_STACKING = ("estonian", "finnish", "greek", "hungarian", "persian", "turkish")  # one pass may leave an ending
_LEAVING_VOWELS = ("estonian", "finnish", "portuguese")  # as in `kaupa` of `kaupassa`, beside `kaup` of `kauppa`
# Regular plurals that change the last letters of the stem, which Snowball does not undo: `lápiz` and `lápices`.
_PLURALS = {
    "catalan": {"ga": "gues", "ca": "ques"},
    "french": {"eu": "eux", "ou": "oux", "ail": "aux"},
    "italian": {"co": "chi", "go": "ghi", "ca": "che", "ga": "ghe"},
    "portuguese": {"al": "ais", "el": "eis", "ol": "ois", "ul": "uis", "il": "is eis", "m": "ns"},
    "spanish": {"z": "ces"},
}
_COMPOUNDING = frozenset({"danish", "dutch", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish"})

# Hebrew and Arabic write `and`, `the` and prepositions as one word with what follows.
_ARABIC_PREFIXES = [joiner + rest for joiner in ("", "و", "ف") for rest in ("", "ال", "ب", "بال", "كال", "ل", "لل")]
_HEBREW_PREFIXES = [
    joiner + clause + rest for joiner in ("", "ו") for clause in ("", "ש", "כש") for rest in ("", *"הבלכמ", "מה")
]
_HEBREW_ENDING = "(?<=...)(?:ימ|ות|יות|ינו|תי|נו|יה|יו|[הותי])$"
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")
# Korean particles, the copula, and the endings of verbs, most of which are a noun with 하다 or 되다.
_KOREAN_ENDING = """(?x)(?<=.)(?:
    들?(?:에서|에게서?|한테서?|께서?|으로[서써]?|로[서써]?|부터|까지|처럼|보다|마다|하고|이?랑|이?나|[에와과])?[은는이가을를의도만]?
    |(?:[했됐였]|[았었겠]|[이하되]었)?(?:습니다|습니까|어요|아요|다|나요|는데|지만|고|던|어)
    |입니다|입니까|이다|이에요|예요|인가요
    |(?<=..)(?:[하되](?:다|는|고|기|면|려면|여|지|나요|세요)|[합됩]니[다까]|[한된]다|[해돼][요서야]?|[한할된될])
)$"""


def languages_of_script(word: str) -> list[str]:
    """Return the languages other than English that are written in the word's script."""
    return next(languages for last, languages in _SCRIPTS.items() if word[0] <= last)


def is_latin(word: str) -> bool:
    """Return whether the word starts in the Latin script."""
    return "german" in languages_of_script(word)


def fitting_languages(word: str, languages: Collection[str]) -> list[str]:
    """Return those of the languages that the word may be in. A script other than Latin always has its main one."""
    own = languages_of_script(word)
    if is_latin(word):
        return [language for language in (*own, "latvian", "slovak", "slovene") if language in languages]
    return [language for language in own if language in languages] or own[:1]


def has_compounds(languages: Iterable[str]) -> bool:
    """Return whether any of the languages writes a compound as one word."""
    return not _COMPOUNDING.isdisjoint(languages)


@lru_cache(maxsize=1 << 15)
def stems_in(language: str, spelling: str) -> frozenset[str]:
    """Return a word and its possible stems, folded. Two words that share one are forms of one word."""
    word = fold_word(spelling)
    if language == "korean":
        found = {re.sub(_KOREAN_ENDING, "", word, count=1)}
    elif language == "hebrew":
        plain = word.translate(_HEBREW_FINALS)
        found = {plain, re.sub(_HEBREW_ENDING, "", plain, count=1)}
    elif language in _WITH_VOWEL_ENDINGS or language == _ANY_OTHER:
        found = _without_any_ending(word, after_vowels_only=language != _ANY_OTHER)
    else:
        found = {stem(language, spelling), stem(language, word)}  # people leave accents out
        found |= _plurals(language, word)
        if language in _STACKING:
            found |= {shorter for longer in found if len(shorter := stem(language, longer)) >= 4}
        if language in _LEAVING_VOWELS:
            found |= {shorter for longer in found if len(shorter := fold_word(longer).rstrip("aeiou")) >= 4}
    return frozenset([word, *filter(None, map(fold_word, found))])


def stem(language: str, spelling: str) -> str:
    """Return Snowball's stem of a word in lower case."""
    return str(Stemmer(language, 0).stemWord(spelling))  # a stemmer is cheap to make, and threads cannot share one


def _plurals(language: str, word: str) -> set[str]:
    return {
        word.removesuffix(ending) + plural
        for ending, plurals in _PLURALS.get(language, {}).items()
        if word.endswith(ending) and len(word) > max(2, len(ending))
        for plural in plurals.split()
    }


def _without_any_ending(word: str, *, after_vowels_only: bool) -> set[str]:
    ends = range(max(3, len(word) - _LONGEST_ENDING), len(word))
    if not after_vowels_only:
        return {word[:end] for end in ends if 2 * end >= len(word)}
    return {word[:end] for end in ends if word[end] in _VOWELS and (end > 3 or end == len(word) - 1)}


def turkish_root(spelling: str) -> str:
    """Return how the forms of a Turkish verb start, or nothing for a short word. Snowball knows only those of nouns."""
    word = fold_word(spelling)
    if word.endswith(("mak", "mek")) and len(word) > _TURKISH_ROOT:
        return word[:-3][:_TURKISH_ROOT]
    return word[:_TURKISH_ROOT] if len(word) > _TURKISH_ROOT else ""


def without_prefixes(spelling: str) -> list[str]:
    """Return what a Hebrew or Arabic word may be without its article, `and` and preposition, the longest first."""
    language = languages_of_script(spelling)[0]
    prefixes = {"arabic": _ARABIC_PREFIXES, "hebrew": _HEBREW_PREFIXES}.get(language, [])
    rests = {spelling[len(prefix) :] for prefix in prefixes if prefix and spelling.startswith(prefix)}
    return sorted((rest for rest in rests if len(rest) >= 3), key=len, reverse=True)


def common_start(word: str, other: str) -> str:
    """Return the letters that both words start with."""
    differing = (at for at, (one, two) in enumerate(zip(word, other, strict=False)) if one != two)
    return word[: next(differing, len(other))]


def shared_start(spelling: str) -> str:
    """Return how the forms of a word start, whichever language of its script it is in. Empty if that is too little."""
    word = fold_word(spelling)
    stems = {stem for language in languages_of_script(word) for stem in stems_in(language, spelling)}
    starts = [common_start(word, stem) for stem in stems]
    return min((start for start in starts if len(start) >= 4 or not is_latin(word)), key=len, default="")
