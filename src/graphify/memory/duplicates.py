"""The one duplicate check. It errs towards keeping both: a rule swallowed by its opposite is lost for good."""

import re
from typing import Literal, NamedTuple

from graphify.recall.forms import irregular_forms
from graphify.words import STOP_WORDS, fold, is_unspaced, term_pattern, words

Verdict = Literal["duplicate", "conflict", "different"]

_CONFLICT_THRESHOLD = 0.5  # one changed word of three

_NEGATIONS = (
    "not no never none nothing without avoid stop disable forbid dont cannot nu niciodata fara evita asla degil"
)
_NEGATIVE = frozenset([*_NEGATIONS.split(), "hicbir", *"不别勿禁没无非未避"])
# Small words that turn a rule round or narrow it, and so count like any other.
_TELLING = frozenset({"before", "after", "above", "below", "off", "only", "until", "under", "over", "up", "down"})
_EXCEPTIONS = frozenset({"except", "unless", "only", "until", "doar", "exceptand", "sadece", "haric", *"除只仅"})
_PIVOTS = _NEGATIVE | {"before", "after", "over", "instead", "than", "to", "into", "then", "loc", "decat", "yerine"}
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve twenty thirty hundred once twice"
_NUMBERS = frozenset([*_NUMBER_WORDS.split(), *"二两三四五六七八九十百千"])
# Words that add stress or politeness, and no meaning.
_FILLERS = """always please remember make sure ensure really definitely important note correction rule every need want
use prefer thing code change mereu intotdeauna daima her zaman lutfen hep"""
_FILLER = frozenset([*_FILLERS.split(), *"的了是在我你们请要都就也把个"])
_CHINESE_FILLERS = re.compile("总是|始终|一直|永远|一定|务必|必须|应该|记得|记住|使用")


class _Wording(NamedTuple):
    sequence: list[str]
    words: set[str]  # those that carry meaning, stemmed
    exact: set[str]  # numbers, names and exceptions: one more or less makes another rule
    negations: int


def compare(one: str, other: str, threshold: float) -> Verdict:
    """Alike, by the Jaccard index of their words, is a duplicate only if neither says what the other does not."""
    first, second = _wording(one), _wording(other)
    if not first.words or not second.words:
        return "duplicate" if fold(one).split() == fold(other).split() else "different"
    likeness = len(first.words & second.words) / len(first.words | second.words)
    lacking, added = first.words - second.words, second.words - first.words
    if (
        first.negations != second.negations
        or (lacking and added)  # a word was swapped, be it a name in lower case such as npm
        or (lacking | added) & (first.exact | second.exact)
        or _is_turned_round(first, second)
    ):
        return (
            "conflict"
            if likeness >= min(threshold, _CONFLICT_THRESHOLD) or _is_short_swap(first, second)
            else "different"
        )
    return "duplicate" if likeness >= threshold else "different"


def stems(text: str) -> frozenset[str]:
    """A text's words but for the small ones, without their endings."""
    return frozenset(_stem(word) for word in words(text) if word not in STOP_WORDS)


def _wording(text: str) -> _Wording:
    text = re.sub(r"(?m)^## (?:Description|Example|Problem|Solution)$", "", text)
    text = re.sub(r"(?i)\b(?:can|won|\w+?n)['’]t\b", " not ", _CHINESE_FILLERS.sub(" ", text))
    text = re.sub(r"(?<=\d)[.,](?=\d)", "x", text)  # 3.11 is one number
    wording = _Wording([], set(), set(), 0)
    opens = True
    for term in term_pattern(text).findall(text):
        folded = fold(term)
        if folded in _NEGATIVE or (stem := _stem(folded)) in _NEGATIVE:
            wording.sequence.append("not")
        elif term[0].isalnum():
            wording.sequence.append(folded if folded in _PIVOTS else stem)
            is_name = term[1:] != term[1:].lower() or (term[0].isupper() and not opens and len(term) > 1)
            if folded in _TELLING or not (folded in STOP_WORDS or {folded, stem, stem + "e"} & _FILLER):
                wording.words.add(stem)
                if is_name or not term.isalpha() or folded in _NUMBERS or folded in _EXCEPTIONS:
                    wording.exact.add(stem)
        opens = term in ".!?:"
    return wording._replace(negations=wording.sequence.count("not"))


def _stem(word: str) -> str:
    if not word.isalpha() or is_unspaced(word):
        return word
    word = min([word, *irregular_forms(word)])
    stem = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", word)
    return stem if stem in _NEGATIVE or word in _TELLING else re.sub(r"(?<=..)(?:e|(?<=(.))\1)$", "", stem)


def _is_turned_round(first: _Wording, second: _Wording) -> bool:
    """As `tabs, not spaces` is in `spaces, not tabs`, or `8080 for web, 9090 for admin` with the ports exchanged."""
    for pivot in _PIVOTS.intersection(first.sequence, second.sequence):
        (before, after), (other_before, other_after) = _sides(first, pivot), _sides(second, pivot)
        if (before - after) & (other_after - other_before) and (after - before) & (other_before - other_after):
            return True
    # Two words that have changed places, with all the rest standing still.
    one, other = ([word for word in wording.sequence if word in wording.words] for wording in (first, second))
    moved = [at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]]
    return sorted(one) == sorted(other) and len(moved) == 2 and moved[1] - moved[0] > 1


def _sides(wording: _Wording, pivot: str) -> tuple[set[str], set[str]]:
    at = wording.sequence.index(pivot)
    return wording.words.intersection(wording.sequence[:at]), wording.words.intersection(wording.sequence[at + 1 :])


def _is_short_swap(first: _Wording, second: _Wording) -> bool:
    """`Port 8080` and `port 9090` have too few words to be alike by the index."""
    return len(first.words) == len(second.words) == 2 and len(first.words & second.words) == 1
