"""The one duplicate check. It errs towards keeping both: a rule swallowed by its opposite is lost for good."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple, TypeVar

from graphify.recall.forms import irregular_forms
from graphify.words import STOP_WORDS, fold, is_unspaced, term_pattern, words

T = TypeVar("T")
Verdict = Literal["duplicate", "conflict", "different"]

_CONFLICT_THRESHOLD = 0.5  # one changed word of three

# All words here are folded: no capitals and no accents.
_NEGATIONS = """not no never none nothing nobody neither without avoid stop disable forbid forbidden dont cannot
nu niciodata fara evita evitati interzis asla degil hicbir yok yasak kullanma kullanmayin"""
_NEGATIVE = frozenset([*_NEGATIONS.split(), *"不别勿禁没无非未避"])
# Words that turn a rule round, narrow it or loosen it. Like a number or a name, one more or less makes another rule.
_DECISIVE_WORDS = """before after above below off out only until under over up down except unless or some few more most
less least first last again other same own could might may sometimes rarely seldom usually often optional optionally
skip ignore remove drop ban non bad wrong false broken unsafe unnecessary deprecated obsolete fails formerly previously
if doar exceptand inainte dupa pana sau uneori rar poate poti daca sadece haric sonra veya bazen nadiren"""
_DECISIVE = frozenset([*_DECISIVE_WORDS.split(), *"除只仅前后或少可偶"])
_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve twenty thirty hundred once twice
doi doua trei patru cinci iki uc dort bes"""
_NUMBERS = frozenset([*_NUMBER_WORDS.split(), *"二两三四五六七八九十百千"])
# What follows one of these depends on it.
_GOVERNING = frozenset({"not", "before", "after", "over", "than", "to", "into", "from", "then", "inainte", "dupa"})
_PIVOTS = _GOVERNING | {"decat", "yerine", "sonra"}
_OPENERS = "in on for with when while during at and but pe pentru la cu cand si dar ve ama"
_PHRASE_OPENERS = _GOVERNING.union(_OPENERS.split(), "在和但")
# Words that add stress or politeness, and no meaning.
_FILLERS = """always please remember make sure ensure really definitely important note correction rule every need want
use prefer thing code change project repo repository codebase time
mereu intotdeauna foloseste folositi folosim utilizeaza trebuie rog
daima her zaman lutfen hep mutlaka kullan kullanin kullaniyoruz kullanilmali"""
_FILLER = frozenset([*_FILLERS.split(), *"的了是在我你们请要都就也把个用"])
# Other ways to say the same.
_PLAINER = {
    r"总是|始终|一直|永远|一定|务必|必须|应该|记得|记住|使用": " ",
    r"(?im)^## (?:Description|Example|Problem|Solution) *$": "",
    r"(?i)\b(?:can|won|\w+?n)['’]t\b": " not ",
    r"(?i)\b(?:instead of|rather than|[iî]n loc de)\b": ", not ",
    r"(?i)\b(prefer [^,.]{1,60}) over\b": r"\1, not",
    r"(?i)\bprior to\b": "before",
    r"(?i)\bexecute\b": "run",
    r"(?i)\butili[sz]e\b": "use",
    r"(?i)(?<=\w)['’]s\b": "",
    r"(?<=\d)[.,](?=\d)": "x",  # 3.11 is one number
}
# What is lost when a text is cut into words: operators, flags, signs, and the spelling of paths and identifiers.
_SIGNS = (
    r"[<>!=]=+|(?<=\s)(?:[<>+*/~]|&&?|\|\|?)(?=\s)|[<>^~](?=\d)|(?<![\w-])--?\w+|(?<=\d)[%+]"
    r"|\b[A-Za-z0-9]++(?:[_/][A-Za-z0-9]++)+"
)


class _Wording(NamedTuple):
    sequence: list[str]
    words: set[str]  # those that carry meaning, stemmed
    exact: set[str]  # those of which one more or less makes another rule
    counted: Counter[str]  # negations, numbers and signs
    phrases: list[set[str]]
    governed: dict[str, set[str]]  # what stands between a word such as `not` and the end of its clause


def compare(one: str, other: str, threshold: float) -> Verdict:
    """Alike, by the Jaccard index of their words, is a duplicate only if neither says what the other does not."""
    first, second = _wording(one), _wording(other)
    if not first.words or not second.words:
        return "duplicate" if fold(one).split() == fold(other).split() else "different"
    likeness = len(first.words & second.words) / len(first.words | second.words)
    lacking, added = first.words - second.words, second.words - first.words
    if (
        first.counted != second.counted
        or (lacking and added)  # a word was swapped, be it a name in lower case such as npm
        or (lacking | added) & (first.exact | second.exact)
        or any(phrase and phrase <= lacking | added for phrase in (*first.phrases, *second.phrases))  # `on staging`
        or _is_turned_round(first, second)
    ):
        is_close = likeness >= min(threshold, _CONFLICT_THRESHOLD) or _is_short_swap(first, second)
        return "conflict" if is_close else "different"
    return "duplicate" if likeness >= threshold else "different"


def alike(items: Iterable[T], text_of: Callable[[T], str], threshold: float) -> list[list[T]]:
    """Each item, grouped with the later ones that say the same. One is compared with a hundred others at most."""
    groups: list[list[T]] = []
    by_word: dict[str, list[list[T]]] = {}
    for item in items:
        text = text_of(item)
        said = sorted(stems(text), key=lambda word: (len(by_word.get(word, ())), word)) or [text]
        # Of its two rarest words, a text that says the same has at least one, as a rule.
        near = (group for word in [word for word in said if word in by_word][:2] for group in by_word[word][-50:])
        if same := next((one for one in near if compare(text, text_of(one[0]), threshold) == "duplicate"), None):
            same.append(item)
        else:
            groups.append([item])
            for word in said:
                by_word.setdefault(word, []).append(groups[-1])
    return groups


def stems(text: str) -> frozenset[str]:
    """A text's words but for the small ones, without their endings."""
    return frozenset(_stem(word) for word in words(text) if word not in STOP_WORDS)


@lru_cache(maxsize=2048)  # the nightly run compares each summary with the same fifty
def _wording(text: str) -> _Wording:
    for pattern, plainer in _PLAINER.items():
        text = re.sub(pattern, plainer, text)
    wording = _Wording([], set(), set(), Counter(re.findall(_SIGNS, text, re.ASCII)), [set()], {})
    opens, governor, is_shouted = True, "", text.isupper()
    for term in term_pattern(text).findall(text):
        folded = fold(term)
        stem = _stem(folded)
        if folded in _NEGATIVE or stem in _NEGATIVE:
            folded = "not"
            wording.counted[folded] += 1
        if folded in _PHRASE_OPENERS or folded in ",;.!?:。(":
            wording.phrases.append(set())
        if folded in _GOVERNING:
            governor = folded
        elif folded in ",;!?:。":
            governor = ""
        if term[0].isalnum():
            wording.sequence.append(folded if folded in _PIVOTS else stem)
            is_name = not is_shouted and (term[1:] != term[1:].lower() or (term[0].isupper() and not opens))
            is_small = folded in STOP_WORDS and not (is_name and len(term) == 1 and term != "I")  # plan A
            if folded in _DECISIVE or not (is_small or folded == "not" or {folded, stem, stem + "e"} & _FILLER):
                wording.words.add(stem)
                wording.phrases[-1].add(stem)
                if governor != folded:
                    wording.governed.setdefault(governor, set()).add(stem)
                if is_name or not term.isalpha() or folded in _NUMBERS or {folded, stem} & _DECISIVE:
                    wording.exact.add(stem)
                if term[0].isdecimal():
                    wording.counted[folded] += 1
        opens = folded in ".!?:。"
    return wording


def _stem(word: str) -> str:
    if not word.isalpha() or is_unspaced(word) or word in _DECISIVE:
        return word
    word = min([word, *irregular_forms(word)])
    stem = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", re.sub(r"(?<=..)ie[sd]$", "y", word))
    return stem if stem in _NEGATIVE else re.sub(r"(?<=..)(?:e|(?<=(.))\1)$", "", stem)


def _is_turned_round(first: _Wording, second: _Wording) -> bool:
    """As `tabs, not spaces` is in `spaces, not tabs`, or `8080 for web, 9090 for admin` with the ports exchanged."""
    for pivot in _PIVOTS.intersection(first.sequence, second.sequence):
        (before, after), (other_before, other_after) = _sides(first, pivot), _sides(second, pivot)
        if (before - after) & (other_after - other_before) and (after - before) & (other_before - other_after):
            return True
    for governor in first.governed.keys() & second.governed.keys() - {""}:
        some, others = first.governed[governor], second.governed[governor]
        if some - others and others - some:
            return True
    for mine, theirs in ((first, second), (second, first)):
        if _only_after(mine, "to", "from") & _only_after(theirs, "from", "to"):
            return True
    shared = first.words & second.words
    one, other = ([word for word in wording.sequence if word in shared] for wording in (first, second))
    if len(one) == len(other) and sorted(one) != sorted(other):  # a word stands where another of them stood
        return True
    return _have_changed_places(one, other)


def _have_changed_places(one: list[str], other: list[str]) -> bool:
    """Two words, around a third. Moving a clause does not do that."""
    place = {word: at for at, word in enumerate(dict.fromkeys(other))}
    order = [place[word] for word in dict.fromkeys(one) if word in place]
    highest, lowest = accumulate(order, max), reversed(list(accumulate(reversed(order), min)))
    if any(high > at > low for high, at, low in zip(highest, order, lowest, strict=True)):  # three in opposite order
        return True
    moved = [at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]]
    return len(one) == len(other) and len(moved) == 2 and moved[1] - moved[0] > 1


def _only_after(wording: _Wording, governor: str, opposite: str) -> set[str]:
    return wording.governed.get(governor, set()) - wording.governed.get(opposite, set())


def _sides(wording: _Wording, pivot: str) -> tuple[set[str], set[str]]:
    at = wording.sequence.index(pivot)
    return wording.words.intersection(wording.sequence[:at]), wording.words.intersection(wording.sequence[at + 1 :])


def _is_short_swap(first: _Wording, second: _Wording) -> bool:
    """`Port 8080` and `port 9090` have too few words to be alike by the index."""
    return len(first.words) == len(second.words) == 2 and len(first.words & second.words) == 1
