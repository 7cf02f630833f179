"""Turn a question into terms. Only words survive, so nothing in it can be taken for search syntax."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from graphify.recall.forms import irregular_forms, misstemmed_forms, root
from graphify.support.words import ENGLISH_STOP_WORDS, OTHER_STOP_WORDS, fold, is_unspaced, words

MAX_TERMS = 64

_CHINESE_QUESTION_WORDS = re.compile(
    "为什么|怎么样|如何|怎么|怎样|什么|哪些|哪里|哪个|是否|能否|可以|请问|我们|一个|[吗呢吧]"
)
# A space or a comma parts Chinese words too. Not compiled here, since that is slow and most queries are ASCII.
_GAP = r"(?<=[^\0-\u2fff])[\W_]+(?=[^\0-\u2fff])"
_CHINESE_PARTICLES = frozenset("的了是在和与或我你他她它把被从这那中个")
_MINOR_WEIGHT = 0.3  # the weight of a term that only helps to choose among notes that match anyway
# They say what sort of answer is wanted, and seldom stand in it.
ASKING_WORDS = frozenset({"kind", "kinds", "sort", "many", "much", "often", "long", "ago", "ever"})


class Term(NamedTuple):
    """A word or phrase of a query, and what counts as it."""

    phrase: str  # folded words
    weight: float = 1.0
    forms: tuple[str, ...] = ()  # other words that count as this one
    root: str = ""  # in notes that are not English, any word that starts like this counts too
    optional: bool = False  # it may be no word at all, so that no note has it means nothing
    is_short_form: bool = False  # any word that starts with it counts

    @property
    def is_pair(self) -> bool:
        """Whether it is two words that stand together in the query, and are terms themselves."""
        return self.optional and not is_unspaced(self.phrase)

    @property
    def beginnings(self) -> tuple[str, ...]:
        """How the words that count as this term start. It is rough, and serves only to choose among sentences."""
        stem = self.phrase if " " in self.phrase else self.phrase[:5].removesuffix("s") or self.phrase
        return tuple(filter(None, (stem, self.root, *self.forms)))


def terms_of(query: str, english_share: float) -> list[Term]:
    """Return the query's terms. The share of English notes picks the stop words: `not` and `ca` are nouns elsewhere."""
    found = words(query)
    english = sum(word in ENGLISH_STOP_WORDS for word in found)
    other = sum(word in OTHER_STOP_WORDS for word in found)
    stop_words = ENGLISH_STOP_WORDS if english_share > 0.5 or english > other + 1 else frozenset()
    if english_share < 1 and (english_share <= 0.5 or other > english):
        stop_words |= OTHER_STOP_WORDS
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
        terms += [_word(word, with_roots or word in accented) for word in run_words if word not in stop_words]
        neighbours = filter(stop_words.isdisjoint, pairwise(run_words))
        pairs += [Term(" ".join(pair), _MINOR_WEIGHT, optional=True) for pair in neighbours]
    # `to be or not to be`, `WHO`, and `su` (water), which only looks like `şu` (that) once it is folded
    if not terms and found and (len(found) > 3 or query.isupper() or len(found) == other == 1):
        terms = [Term(" ".join(found[:MAX_TERMS]))]
    return list(dict.fromkeys(terms + pairs))[:MAX_TERMS]


def _word(word: str, with_root: bool) -> Term:
    start = root(word) if with_root and len(word) > 2 and word.isalpha() else ""
    forms = (*irregular_forms(word), *misstemmed_forms(word))
    return Term(word, _MINOR_WEIGHT if word in ASKING_WORDS else 1.0, forms=forms, root=start)


def _character_pairs(run: str) -> list[Term]:
    """Return overlapping pairs, which find most Chinese words with no dictionary, since most have two characters."""
    terms = []
    for part in filter(None, _CHINESE_QUESTION_WORDS.split(run)):
        for pair in [part[at : at + 2] for at in range(max(1, len(part) - 1))]:
            if len(run) > 2 and _CHINESE_PARTICLES.issuperset(pair):
                continue
            weight = 1.0 if _CHINESE_PARTICLES.isdisjoint(pair) else _MINOR_WEIGHT
            terms.append(Term(" ".join(pair), weight, optional=len(part) > 2))
        # A character that stands alone between particles is likely a word: `猫和鱼`.
        between = ["".join(piece) for is_stop, piece in groupby(part, _CHINESE_PARTICLES.__contains__) if not is_stop]
        terms += [Term(piece, _MINOR_WEIGHT, optional=True) for piece in between if len(piece) == 1 and len(part) > 2]
    return terms
