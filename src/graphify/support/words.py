"""What a word is, in any script. Search, mentions and community names all use this one answer."""

import re
import unicodedata
from functools import cache, lru_cache

# Chinese and Japanese leave no spaces, so each character is a word and a phrase search finds longer ones.
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# `\w` leaves out combining marks, which would cut Indic and decomposed words in pieces.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
# The first branch changes no result: it takes the usual word without the costlier tests of the others.
_WORD = (
    r"[A-Za-z0-9]++(?![^\0-\x7f]|[+#])|[A-Za-z](?:\+\+|#)(?!\w)"
    rf"|(?:[^\W_{_CJK}]++|[{_MARKS}]++)++|[{_CJK}]"
)
_ASCII_WORD = r"[A-Za-z](?:\+\+|#)(?!\w)|[A-Za-z0-9]++"
_OTHER_LETTERS = re.compile("[\u00e0-\u00f6\u00f8-\u021b\u03b1-\u045f]")
_ACCENTS = re.compile("[\u0300-\u036f]")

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
OTHER_STOP_WORDS = frozenset(f"{_ROMANIAN} {_TURKISH}".split()) - {"ai"}
STOP_WORDS = ENGLISH_STOP_WORDS | OTHER_STOP_WORDS


def fold(text: str) -> str:
    """Drop case, accents and width, so that `Işık`, `ISIK` and `ışık` are one word."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).replace("ı", "i")


fold_word = lru_cache(maxsize=1 << 16)(fold)


def words(text: str) -> list[str]:
    """Return the folded words of a text."""
    folded = fold(text)
    return _pattern(folded.isascii(), False).findall(folded)


def term_pattern(text: str) -> re.Pattern[str]:
    """Return a pattern for the text's words and the punctuation between phrases. Hyphens and apostrophes are none."""
    return _pattern(text.isascii(), True)


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script without spaces: Chinese or Japanese."""
    return not word.isascii() and re.match(f"[{_CJK}]", word) is not None


def is_english(some_words: list[str], some_text: str) -> bool:
    """Guess from stop words, or else letters, whether a text is English. It only affects how word forms are found."""
    english = sum([len(word) > 1 and word in ENGLISH_STOP_WORDS for word in some_words])
    if english * 6 > len(some_words):
        return True
    other = sum([word in OTHER_STOP_WORDS for word in some_words])
    return other <= max(1, english) and len(_OTHER_LETTERS.findall(some_text)) < 2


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


@cache
def _pattern(ascii_only: bool, with_punctuation: bool) -> re.Pattern[str]:
    """Compiled on demand, since the Chinese ranges take a tenth of a recall's time."""
    word = _ASCII_WORD if ascii_only else _WORD
    return re.compile(rf"({word}|[^\w\s'’\u2010-\u2013-])" if with_punctuation else word)
