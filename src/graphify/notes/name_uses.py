"""Where known names stand in plain text, and how each is written there."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from graphify.notes.name_senses import PREPOSITIONS
from graphify.notes.names import NameFinder
from graphify.notes.sentences import quote, sentence_starts
from graphify.support.ordinary_words import (
    CALENDAR_WORDS,
    COMMON_PAIRS,
    GIVEN_NAMES,
    LONE_CHARACTERS,
    WORD_ENDINGS,
    is_common,
)
from graphify.support.words import ENGLISH_STOP_WORDS, fold_word, is_unspaced, term_pattern

# How a name was written. It tells a thing that is meant from a word that merely occurs.
PROPER = "proper"  # with a capital that only a name explains
CAPITALISED = "capitalised"  # at the start of a sentence or in a heading, where any word may have one
LABEL = "label"  # as a whole heading, cell or item, or before a colon
PLAIN = "plain"
PART = "part"  # of a longer word or name, or of a field, so it is no mention

_FIRST_LETTER = re.compile(r"\w|$")
_JOINED_BEFORE = re.compile(r"(?<=\w[./@_'’])")
_JOINED_AFTER = re.compile(r"[/@_](?P<letter>\w)|\.[a-z]")
_HYPHENS = ("-", "\u2010", "\u2011")
_OPENS_A_PART = re.compile(r"(?:[:|\n]|\[.\]| [-–—→])\W*\Z")  # of a sentence, as after a colon or a checkbox
_ENDS_A_LABEL = re.compile(r" *(?:[:：|\n]|\Z)")
_WORD_BEFORE = re.compile(r"([^\W\d_]++)( of(?: the)?)? \Z")
_WORD_AFTER = re.compile(r" ([^\W\d_]+)")
_OF_AFTER = re.compile(r" of (?:the )?(\w)")
_OBJECT_AFTER = re.compile(r" (?:an?|the|all|any|it|this|these|them|me|us|you|we|my|your|our)\b")
_VERB_AFTER = re.compile(r"['’]s\b| (?:is|was|has|had|will|can|and|said|says|came|went|told|wants|\w+ed)\b")
_LOOK_BACK = 30  # characters
# The start of a field's value, up to a date in it. Dataview reads the emoji of Tasks as fields too.
_FIELD_BEFORE = re.compile(r"(?:::[^\n\])]*|[📅📆🗓⏳⌛🛫➕✅❌]\ufe0f? *)\Z")
_LONGEST_FIELD = 200  # characters

# With a capital, these still make no longer name: `Aunt Rose` is Rose, and the `Kafka API` is Kafka's.
_BEFORE_A_NAME = "aunt dear doctor dr grandma grandpa miss mr mrs ms prof professor uncle"
_AFTER_A_NAME = "api app cli config docs integration plugin plugins project sdk server settings support team theme ui"
_NO_NAME = ENGLISH_STOP_WORDS | CALENDAR_WORDS
_FREE_BEFORE = _NO_NAME | frozenset(_BEFORE_A_NAME.split())
_FREE_AFTER = _NO_NAME | frozenset(_AFTER_A_NAME.split())

Use = tuple[str, str, int, str]  # the name, its manner, lines from the start of the block, the sentence


class UseFinder(NameFinder):
    """Finds the uses of known names in a note's blocks."""

    def __init__(self, keys: Iterable[str]) -> None:
        super().__init__(keys)
        self.uses = lru_cache(maxsize=2048)(self._uses)  # templates repeat their lines
        self._places = lru_cache(maxsize=2048)(self._find_places)  # and more of them differ only in their links

    def _uses(self, kind: str, text: str, *marked: int) -> list[Use]:
        if kind not in ("text", "heading") or marked == (0, len(text)):
            return []
        prose = _blank_marked_spans(text, marked) if marked else text
        if not (places := self._places(prose)):
            return []
        starts = sentence_starts(text)
        openings = {letter.start() for start in starts if (letter := _FIRST_LETTER.search(text, start))}
        uses = []
        lines = 0
        counted = 0
        for name, start, end, is_part in places:
            lines += text.count("\n", counted, start)
            counted = start
            if is_part or _is_in_a_name(prose, start, end, openings):
                uses.append((name, PART, lines, ""))
            else:
                manner = _manner(text, start, end, is_heading=kind == "heading", openings=openings)
                uses.append((name, manner, lines, quote(text, starts, start)))
        return uses

    def _find_places(self, prose: str) -> list[tuple[str, int, int, bool]]:
        """Return each name with its start and end, and whether it is part of a word or of a field."""
        is_ascii = prose.isascii()
        pieces = term_pattern(prose).split(prose.lower() if is_ascii else prose)  # gaps and terms by turns
        folded = pieces[1::2] if is_ascii else list(map(fold_word, pieces[1::2]))
        if not (spans := list(self.spans(folded))):
            return []
        ends = list(accumulate(map(len, pieces)))
        places = []
        previous_end = -1
        for name, first, last in spans:
            start, end = ends[2 * first], ends[2 * last + 1]
            is_compound = start == previous_end and is_unspaced(prose[start])  # of two names, with no space
            previous_end = end
            is_part = is_compound or _is_in_a_word(prose, start, end) or _is_date_in_a_field(prose, start, end)
            places.append((name, start, end, is_part))
        return places


def _manner(text: str, start: int, end: int, *, is_heading: bool, openings: set[int]) -> str:
    written = text[start:end]
    opens = _opens(text, start, openings)
    last_word = written.rpartition(" ")[2]
    is_title_case = last_word != written and last_word[0].isupper()
    if opens and _ENDS_A_LABEL.match(text, end):
        return CAPITALISED if is_title_case and not is_heading else LABEL
    # `AI assistant` has no capital of its own either.
    if last_word.islower() or is_unspaced(last_word) or written == written.lower():
        return PLAIN
    if written.startswith(PREPOSITIONS):  # the capital in `more about Kafka` is not that of a note `About Kafka`
        return PLAIN
    if not opens or written[1:] != written[1:].lower():
        return CAPITALISED if is_heading else PROPER
    # Only the first letter is a capital, which it would be anyway: `The gap is wide`, `Mark the date`, `Mark called`.
    if " " in written or _OBJECT_AFTER.match(text, end):
        return PLAIN
    return PROPER if written.lower() in GIVEN_NAMES and _VERB_AFTER.match(text, end) else CAPITALISED


def _opens(text: str, start: int, openings: set[int]) -> bool:
    """Whether any word could have a capital here."""
    return start in openings or _OPENS_A_PART.search(text, max(0, start - 6), start) is not None


def _is_date_in_a_field(text: str, start: int, end: int) -> bool:
    """Whether it is a value such as `due:: 2024-03-05`, which says when and does not speak of that day's note."""
    if not text[start].isdigit() or any(map(str.isalpha, text[start:end])):
        return False
    return _FIELD_BEFORE.search(text, max(0, start - _LONGEST_FIELD), start) is not None


def _is_in_a_word(text: str, start: int, end: int) -> bool:
    """Whether the name is part of a path, a compound or a longer Chinese or Japanese word."""
    if is_unspaced(text[start]) or is_unspaced(text[end - 1]):
        return _is_in_unspaced_word(text, start, end)
    joined = _JOINED_AFTER.match(text, end)
    # Such a letter is of a script without spaces. As a class in the pattern, the range is slow to compile.
    is_joined_after = joined and not "\u3040" <= (joined["letter"] or "") <= "\ufaff"
    if _JOINED_BEFORE.match(text, start) or is_joined_after:
        return True  # `src/auth.py`, `O'Neill`
    # A name keeps its capital in a compound that is about it: `ex-Google` and `Kafka-based`, but not `super-max`.
    has_capital = not text[start:end].islower()
    if start > 1 and text[start - 1] in _HYPHENS and text[start - 2].isalnum():
        return not (has_capital and text[max(0, start - 5) : start - 1].endswith(("ex", "non", "pro", "anti", "pre")))
    after = text[end + 1 : end + 2]
    return text.startswith(_HYPHENS, end) and after.isalnum() and not (has_capital and after.islower())


def _is_in_a_name(text: str, start: int, end: int, openings: set[int]) -> bool:
    """Whether the words beside a name make it a longer one, as in `Ottoman Empire` or `James Adam Littlejohn`."""
    if not text[start].isupper():
        return _has_an_owner(text, start, openings)
    after = _WORD_AFTER.match(text, end)
    if after and after[1][0].isupper() and after[1].lower() not in _FREE_AFTER:
        return True
    name = text[start:end].lower()
    after = _OF_AFTER.match(text, end)
    if after and after[1].isupper() and is_common(name):  # `The Dawn of Everything`
        return True
    if not (before := _name_before(text, start)):
        return False
    opens = _opens(text, before.start(), openings)
    if name in GIVEN_NAMES:  # `Ask Max`, but `Mad Max`
        return not (opens and is_common(before[1].lower()))
    if text[start:end].istitle() and all(map(is_common, name.split())):  # `Adjust Image Size`
        return True
    # Before a name of several words, it is mostly a rank or a maker: `Sultan Mehmed the Conqueror`.
    return " " not in name and not opens


def _has_an_owner(text: str, start: int, openings: set[int]) -> bool:
    """Whether a word with no capital follows a name, and so is that one's: `the Notion sidebar`, `PDF 阅读器`."""
    before = _name_before(text, start)
    if not before or before[2]:
        return False
    return is_unspaced(text[start]) or not _opens(text, before.start(), openings)


def _name_before(text: str, start: int) -> re.Match[str] | None:
    """Match the word before this place, with any `of`, if it has a capital that may be a name's."""
    window = max(0, start - _LOOK_BACK)
    if not text.endswith(" ", 0, start) or text[window:start].islower():  # far quicker than the search
        return None
    before = _WORD_BEFORE.search(text, window, start)
    return before if before and before[1][0].isupper() and before[1].lower() not in _FREE_BEFORE else None


def _is_in_unspaced_word(text: str, start: int, end: int) -> bool:
    """With no dictionary, a short name needs a sign that a word ends on each side, and a long one no sign against."""
    before, after = text[max(0, start - 2) : start], text[end : end + 2]
    is_open_before = _script(before[-1:]) == _script(text[start]) != ""
    is_open_after = _script(after[:1]) == _script(text[end - 1]) != ""
    if (is_open_before and _script(before[-1]) != "han") or (is_open_after and _script(after[0]) != "han"):
        return True
    is_open_before = is_open_before and before not in COMMON_PAIRS and before[-1] not in LONE_CHARACTERS
    is_open_after = is_open_after and after not in COMMON_PAIRS and after[0] not in LONE_CHARACTERS
    if end - start > 2:
        return is_open_after and after[0] in WORD_ENDINGS
    return is_open_before or is_open_after


def _script(character: str) -> str:
    if not is_unspaced(character):
        return ""
    return "hiragana" if character < "\u30a0" else "katakana" if character <= "\u30ff" else "han"


def _blank_marked_spans(text: str, marked: tuple[int, ...]) -> str:
    """The text with its marked spans blanked out, so that no name is found in or across them."""
    pieces: list[str] = []
    at = 0
    for start, end in zip(marked[::2], marked[1::2], strict=False):
        span = text[start:end]  # it may reach past the text, whose end is trimmed
        pieces += text[at:start], span and "\0".ljust(len(span))
        at = end
    return "".join(pieces) + text[at:]
