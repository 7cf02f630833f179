"""Turn a question into terms. Only words survive, so nothing in it can be taken for search syntax."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from graphify.recall.forms import irregular_forms, misstemmed_forms, root
from graphify.words import ENGLISH_STOP_WORDS, OTHER_STOP_WORDS, fold, is_unspaced, words

MAX_TERMS = 64

_CHINESE_QUESTION_WORDS = re.compile(
    "为什么|怎么样|如何|怎么|怎样|什么|哪些|哪里|哪个|是否|能否|可以|请问|我们|一个|[吗呢吧]"
)
# A space or a comma parts Chinese words too. Not compiled here, since that is slow and most queries are ASCII.
_GAP = r"(?<=[^\0-\u2fff])[\W_]+(?=[^\0-\u2fff])"
_CHINESE_PARTICLES = frozenset("的了是在和与或我你他她它把被从这那中个")
_SLIGHT = 0.3  # the weight of a term that only helps to choose among notes that match anyway
# They say what sort of answer is wanted, and seldom stand in it.
ASKING = frozenset({"kind", "kinds", "sort", "many", "much", "often", "long", "ago", "ever"})


class Term(NamedTuple):
    phrase: str  # folded words
    weight: float = 1.0
    forms: tuple[str, ...] = ()  # other words that count as this one
    root: str = ""  # in notes that are not English, any word that starts like this counts too
    optional: bool = False  # it may be no word at all, so that no note has it means nothing
    is_short_form: bool = False  # any word that starts with it counts

    @property
    def is_pair(self) -> bool:
        """Two words that stand together in the query, and are terms themselves."""
        return self.optional and not is_unspaced(self.phrase)

    @property
    def beginnings(self) -> tuple[str, ...]:
        """How the words that count as this term start. It is rough, and serves only to choose among sentences."""
        stem = self.phrase if " " in self.phrase else self.phrase[:5].removesuffix("s") or self.phrase
        return tuple(filter(None, (stem, self.root, *self.forms)))


def terms_of(query: str, english_share: float) -> list[Term]:
    """`english_share` is of the vault's notes. One language's small words are another's nouns: `not`, `ca`."""
    found = words(query)
    english, other = (sum(word in small for word in found) for small in (ENGLISH_STOP_WORDS, OTHER_STOP_WORDS))
    small = ENGLISH_STOP_WORDS if english_share > 0.5 or english > other + 1 else frozenset()
    if english_share < 1 and (english_share <= 0.5 or other > english):
        small |= OTHER_STOP_WORDS
    with_roots = english_share <= 0.5 or (english_share < 1 and other >= english)
    # A word with accents keeps its language inside an English question.
    accented = {fold(word) for word in re.findall(r"\w+", query) if english_share < 1 and not word.isascii()}
    terms: list[Term] = []
    pairs: list[Term] = []
    parts = [query] if query.isascii() else re.split(_GAP, query)
    for unspaced, run in (run for part in parts for run in groupby(words(part), is_unspaced)):
        if unspaced:
            terms += _character_pairs("".join(run))
            continue
        run_words = list(run)
        terms += [_word(word, with_roots or word in accented) for word in run_words if word not in small]
        pairs += [
            Term(" ".join(pair), _SLIGHT, optional=True) for pair in pairwise(run_words) if small.isdisjoint(pair)
        ]
    # `to be or not to be`, `WHO`, and `su` (water), which only looks like `şu` (that) once it is folded
    if not terms and found and (len(found) > 3 or query.isupper() or len(found) == other == 1):
        terms = [Term(" ".join(found[:MAX_TERMS]))]
    return list(dict.fromkeys(terms + pairs))[:MAX_TERMS]


def _word(word: str, with_root: bool) -> Term:
    start = root(word) if with_root and len(word) > 2 and word.isalpha() else ""
    return Term(word, _SLIGHT if word in ASKING else 1.0, (*irregular_forms(word), *misstemmed_forms(word)), start)


def _character_pairs(run: str) -> list[Term]:
    """Most Chinese words have two characters, so overlapping pairs find them with no dictionary."""
    terms = []
    for part in filter(None, _CHINESE_QUESTION_WORDS.split(run)):
        for pair in [part[at : at + 2] for at in range(max(1, len(part) - 1))]:
            if len(run) > 2 and _CHINESE_PARTICLES.issuperset(pair):
                continue
            weight = 1.0 if _CHINESE_PARTICLES.isdisjoint(pair) else _SLIGHT
            terms.append(Term(" ".join(pair), weight, optional=len(part) > 2))
        # A character that stands alone between particles is likely a word: `猫和鱼`.
        between = ["".join(piece) for small, piece in groupby(part, _CHINESE_PARTICLES.__contains__) if not small]
        terms += [Term(piece, _SLIGHT, optional=True) for piece in between if len(piece) == 1 and len(part) > 2]
    return terms
