"""Whether a vault has anything to say about a query, or only happens to share a word with it."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from graphify.recall.query import ASKING, Term
from graphify.words import is_unspaced

# A small vault has few words, so a fair question misses more of them, and an unrelated one meets fewer by chance.
_LEAST_SHARE, _LEAST_SHARE_IF_LARGE, _LARGE = 0.19, 0.36, 300
_GENERAL_WEIGHT = 0.3
_ENOUGH_WORDS = 8  # a long prompt need not be matched in proportion

# Words that turn up in text on any subject. How rare they are in one vault says nothing about that.
_GENERAL_WORDS = """able add ask back bad become begin best better big bring call change check choose come common could
day decide different easy end enough even every explain far favorite favourite feel find first follow get give go going
good great happen hard help high home important include keep know large last late learn leave let life like little live
long look lot low main make mean move near need never new next now number often old one open part people pick place plan
play please point possible put question quick read real really right run say see seem set show simple small something
start still stop take talk tell thing think time today top try turn two use usual want way week well work world write
wrong year"""
_GENERAL_ELSEWHERE = """azi bine bun buna care fac face mare nou pot trebuie vreau
bugun buyuk gerek iyi kim lazim sey var yeni yok zaman"""
_GENERAL_CHINESE = "今天 现在 最好 时候 应该 需要 知道 东西 事情"
_GENERAL = frozenset([*_GENERAL_WORDS.split(), *_GENERAL_ELSEWHERE.split(), *map(" ".join, _GENERAL_CHINESE.split())])


def is_on_topic(found_in: Mapping[Term, Collection[int]], rarity: Mapping[Term, float], passages: float) -> bool:
    """Some one note must have enough of the query, counted in words or by their rarity."""
    telling = [notes for term, notes in found_in.items() if _is_telling(term)]
    if telling and not any(telling):  # `make` is no answer to `how to make pancakes`
        return False
    weights = {term: weight_of(term, bool(notes)) for term, notes in found_in.items()}
    best = 0.0
    for scale in (weights, {term: weight * rarity[term] for term, weight in weights.items()}):
        held: defaultdict[int, float] = defaultdict(float)
        for term, weight in scale.items():
            for note in found_in[term]:
                held[note] += weight
        best = max(best, max(held.values(), default=0) / (sum(sorted(scale.values())[-_ENOUGH_WORDS:]) or 1))
    size = min(1, passages / _LARGE)
    # Among a few dozen passages, even one telling word of a long question is seldom there by chance.
    return best >= min(size, _LEAST_SHARE + (_LEAST_SHARE_IF_LARGE - _LEAST_SHARE) * size)


def notes_on_topic(found_in: Mapping[Term, Collection[int]]) -> set[int]:
    """Those with a telling word of the query, if it has any."""
    telling = [notes for term, notes in found_in.items() if _is_telling(term)]
    return {note for notes in telling or found_in.values() for note in notes}


def weight_of(term: Term, is_found: bool) -> float:
    if term.optional and not is_found:  # of a run of Chinese characters, about every other pair is a word
        return term.weight / 2 if is_unspaced(term.phrase) else 0
    return term.weight * (_GENERAL_WEIGHT if _is_general(term) else 1)


def _is_telling(term: Term) -> bool:
    return not (term.is_pair or term.phrase in ASKING or _is_general(term))


def _is_general(term: Term) -> bool:
    word = term.phrase
    forms = (
        word,
        *term.forms,
        word.removesuffix("s"),
        word.removesuffix("d"),
        word.removesuffix("ed"),
        word.removesuffix("ing"),
    )
    return not _GENERAL.isdisjoint(forms)
