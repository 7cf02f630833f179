"""What a word is, in any script. Search, mentions and community names all use this one answer."""

import re
import unicodedata
from functools import cache, lru_cache

# Chinese and Japanese leave no spaces, so each character is a word and a phrase search finds longer ones.
CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Nor do Thai, Lao, Burmese and Khmer. Each letter with its vowels and marks is a word there.
_CLUSTERED = "\u0e01-\u0e4e\u0e81-\u0ecf\u1000-\u103f\u1780-\u17d3"
_CLUSTER = (
    "[\u0e40-\u0e44\u0ec0-\u0ec4]?"  # vowels that are written first
    f"[{_CLUSTERED}]"
    "(?:[\u1039\u17d2][\u1000-\u1021\u1780-\u17a2]"  # a consonant that is written below
    "|[\u0e30-\u0e3a\u0e45\u0e47-\u0e4e\u0eb0-\u0ebd\u0ec8-\u0ecd\u102b-\u103e\u17b4-\u17d3])*+"
)
# Vowel marks of Hebrew and Arabic, the dot below an Indic letter, and what only guides the typesetter.
_OPTIONAL = (
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u093c\u0a3c\u00ad\u200c\u200d"
)
# `\w` leaves out combining marks, which would cut Indic and decomposed words in pieces.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
# The first branch changes no result: it takes the usual word without the costlier tests of the others.
_SPACED_WORD = (
    r"[A-Za-z0-9]++(?![^\0-\x7f]|[+#])|[A-Za-z](?:\+\+|#)(?!\w)"
    rf"|(?:[^\W_{CJK}{_CLUSTERED}]++|[{_MARKS}]++|(?<=[\w{_MARKS}])[{_OPTIONAL}]++)++"
)
_WORD = f"{_SPACED_WORD}|[{CJK}]|{_CLUSTER}"
_TERM = f"{_SPACED_WORD}|[{CJK}]|[{_CLUSTERED}]++"  # a short Thai name would be found inside many other words
_TERM_OR_MARK = rf"({_TERM}|[^\w\s'’\u2010-\u2013-])"
# `_WORD`, for a text with none of the characters above: Latin, Greek and Cyrillic letters, symbols and emoji.
_SIMPLE_WORD = r"[A-Za-z](?:\+\+|#)(?!\w)|[^\W_]++"
_NOT_SIMPLE = "[^\0-\u00ac\u00ae-\u02ff\u0370-\u0590\u200e-\u27ff\ufe0f\U0001f000-\U0001ffff]"
# An ASCII word, or one mark. With the first character as one class, `re` skips the gaps quickly.
_ASCII_TERM = r"([!-&(-,.-^`-~\0-\x08\x0e-\x1b\x7f](?:(?<=[A-Za-z])(?:\+\+|#)(?!\w)|(?<=[A-Za-z0-9])[A-Za-z0-9]++|))"
_UNSPACED_LETTER = f"[{CJK}{_CLUSTERED}]"
_PUNCTUATION_TO_SPACE = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
ACCENTS = f"[\u0300-\u036f{_OPTIONAL}]"
# Letters that Unicode does not take apart, and those that keyboards of one script spell in two ways.
PLAIN_LETTERS = {
    **dict(zip("ıłøđðħŧ", "iloddht", strict=True)),
    **dict(zip("æœþ", ("ae", "oe", "th"), strict=True)),
    **dict(zip("ىیکةٱ", "ييكها", strict=True)),
    "\u0901": "\u0902",  # Hindi's two signs for a nasal vowel
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966, 0xE50) for digit in range(10)},
}
_NOT_PLAIN = f"[{''.join(PLAIN_LETTERS)}]"
_HUMP = r"(?<=[a-z\d])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_MAY_HAVE_PARTS = r"[A-Z](?<=[A-Za-z\d].)(?:[a-z]|(?<=[a-z\d].)[A-Z])"
_MAY_HAVE_NUMBER = r"\.(?<=\d.)\d"
_WITH_HUMP = r"(?<![^\W_])[^\W_][^\W_A-Z]*+[A-Z][^\W_]++"
_LONGEST_NAME = 60  # characters; a longer word in mixed case is a key or encoded data
DOTTED_NUMBER = r"(?<![\d.])\d++(?:\.\d++)++"  # a version, an IP address or a decimal

_ENGLISH = """a about above after again all also am an and any are as at be because been before being below between both
but by can could d did do does doing don down during each few for from further had has have having he her here hers
herself him himself his how i if in into is it its itself just ll m me might more most must my myself no nor not of
off on once only or other our ours out over own re s same shall she should so some such t than that the their theirs
them themselves then there these they this those through to too under until up us ve very was we were what when where
which while who whom whose why will with would you your yours yourself"""
# Folded, and without those that are also English words, such as Romanian `care` and Turkish `her`.
_ROMANIAN = """acea aceasta acel acest aceste acesta ai al ale asa atunci au ca cand cat ce cea cel cele cu cum daca dar
de despre din dintr doar dupa este fara fi fie fost iar il imi intr intre isi iti la le lor lui mai mea mele meu nu
pana pe pentru poate poti prin sa sau se si sunt te un una unde unei unor unui va"""
_TURKISH = """ama bir biri bu bunu cok da daha degil diye en gibi hangi hem icin ile ise kadar ki mi mu nasil ne neden
nedir nerede olan olarak sonra su tum veya ya"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())
ROMANIAN_STOP_WORDS = frozenset(_ROMANIAN.split()) - {"ai"}
TURKISH_STOP_WORDS = frozenset(_TURKISH.split())
OTHER_STOP_WORDS = ROMANIAN_STOP_WORDS | TURKISH_STOP_WORDS
STOP_WORDS = ENGLISH_STOP_WORDS | OTHER_STOP_WORDS


def fold(text: str) -> str:
    """Drop case, accents, vowel marks and width, so that `Işık`, `ISIK` and `ışık` are one word."""
    if text.isascii():
        return text.lower()
    plain = re.sub(ACCENTS, "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", re.sub(_NOT_PLAIN, lambda letter: PLAIN_LETTERS[letter[0]], plain))


fold_word = lru_cache(maxsize=1 << 16)(fold)


def words(text: str) -> list[str]:
    """Return the folded words of a text."""
    folded = fold(text if text.isascii() else _without_typography(text))
    if folded.isascii() and "++" not in folded and "#" not in folded:  # the usual case, and twice as quick
        return folded.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
    return _word_pattern(folded).findall(folded)


def _without_typography(text: str) -> str:
    """Curly quotes and dashes are all that keeps much English text from the quick way."""
    for mark in "‘’“”–—…":
        text = text.replace(mark, " ")
    return text


def spellings(text: str) -> list[str]:
    """Return the words of a text in lower case, but with their accents, which a stemmer needs."""
    if text.isascii():
        return words(text)
    lower = re.sub(f"[{_OPTIONAL}]", "", unicodedata.normalize("NFKC", text).replace("İ", "i").lower())
    return _word_pattern(lower).findall(lower)


def word_parts(text: str) -> list[str]:
    """Return what is searched for besides a text's `words`: the parts of `camelCase`, and each `3.4.19` whole."""
    has_number = _compiled(_MAY_HAVE_NUMBER).search(text)
    if not has_number and not _compiled(_MAY_HAVE_PARTS).search(text):
        return []
    names = [word for word in _compiled(_WITH_HUMP).findall(text) if len(word) <= _LONGEST_NAME]
    numbers = _compiled(DOTTED_NUMBER).findall(text) if has_number else []
    return [part for name in names for part in camel_parts(name)] + numbers


@lru_cache(maxsize=4096)
def camel_parts(name: str) -> tuple[str, ...]:
    """Return the folded parts of a name such as `parseHTTPHeader`, or nothing for a plain word."""
    parts = re.split(_HUMP, name)
    return tuple(words(" ".join(parts))) if len(parts) > 1 else ()


def term_pattern(text: str) -> re.Pattern[str]:
    """Return a pattern for the text's words and the punctuation between phrases. Hyphens and apostrophes are none."""
    return _compiled(_ASCII_TERM if text.isascii() else _TERM_OR_MARK)


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script without spaces, such as Chinese, Japanese or Thai."""
    return word[:1] >= "\u0e01" and _compiled(_UNSPACED_LETTER).match(word) is not None


def estimate_tokens(text: str) -> int:
    """Estimate the tokens in a text: one for four ASCII characters, and one for any other character."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + len(text) - plain


def counted(count: int, noun: str) -> str:
    """Return the count with its noun, as in `1 entry` and `2 entries`."""
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def truncate(text: str, length: int) -> str:
    """Cut the text to `length` characters, ending in an ellipsis if it was longer."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _word_pattern(text: str) -> re.Pattern[str]:
    is_simple = text.isascii() or not _compiled(_NOT_SIMPLE).search(text)
    return _compiled(_SIMPLE_WORD if is_simple else _WORD)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiled on demand, since a hook needs few of them, and the Chinese ranges take milliseconds."""
    return re.compile(pattern)
