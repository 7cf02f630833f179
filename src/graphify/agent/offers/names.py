"""Find the notes that a prompt names: by title or alias, a person by either name, and a company by its first word.

People type in lower case, so a name that is also an ordinary word, as `mark` is, counts only where it is used as one.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from graphify.agent.offers import name_words
from graphify.agent.offers.name_words import is_ordinary
from graphify.agent.offers.pages import PERSON, TOPIC, Page, pages_called
from graphify.memory.reader import Reader
from graphify.notes.names import NameFinder
from graphify.support.languages import function_words, likeliest_languages
from graphify.support.ordinary_words import is_common_chinese, is_everyday
from graphify.support.words import ENGLISH_STOP_WORDS, fold_word, is_unspaced, spellings, term_pattern

_LONGEST_NAME = 12  # terms
_MAX_NAMESAKES = 2  # a name that more notes go by names none of them
_CODE = r"(?s)```.*?(?:```|\Z)|(?<!\S)\S*?(?:\w[/\\_@=]\w|\w\.[a-z]{1,4}\b|://)\S*"  # blocks, paths and addresses
_SENTENCE_ENDS = frozenset(["", ".", "!", "?", ":", "*", '"'])


class Named(NamedTuple):
    """A note that the prompt names, and the name as the prompt has it."""

    path: str
    name: str


class _Use(NamedTuple):
    """A name in the prompt, with the terms round it as they are written; "" at either end."""

    key: str
    written: list[str]
    before: list[str]  # two, the nearest first
    after: str

    @property
    def has_capital(self) -> bool:
        """Whether it has a capital that no start of a sentence explains."""
        inside = self.written[1:] if self.before[0] in _SENTENCE_ENDS else self.written
        return any(word[0].isupper() for word in inside) or (self.written[0].isupper() and len(self.key) > 1)


def named_notes(reader: Reader, subject: str) -> list[Named]:
    """Return the notes that a prompt's subject names, in its order."""
    prose = re.sub(_CODE, " ; ", subject).replace("\n", " . ")
    written = term_pattern(prose).findall(prose)
    folded = list(map(fold_word, written))
    runs = {" ".join(folded[at : at + 1 + more]) for at in range(len(folded)) for more in range(_LONGEST_NAME)}
    small = ENGLISH_STOP_WORDS - name_words.ORDINARY_GIVEN_NAMES
    pages = pages_called(reader, runs, {word for word in folded if word.isalpha()} - small)
    whole, short = defaultdict(list), defaultdict(list)
    for page in pages:
        for key in page.names:
            whole[key].append(page)
        for key in page.first_words | page.surnames:
            short[key].append(page)
    spoken = likeliest_languages(spellings(prose))
    foreign = {word for language in spoken for word in function_words()[language]} - ENGLISH_STOP_WORDS
    padded = ["", "", *written, ""]
    found = []
    for key, first, last in NameFinder([*whole, *short]).spans(folded):
        use = _Use(key, written[first : last + 1], before=[padded[first + 1], padded[first]], after=padded[last + 3])
        if key in foreign and not use.has_capital:
            continue
        meant = [page for page in whole.get(key) or short[key] if _means(use, page)]
        found.append((use, meant))
    return _told_apart(reader, found)


def _means(use: _Use, page: Page) -> bool:
    if not any(map(str.isalpha, use.key)) or is_common_chinese("".join(use.written)):
        return False
    if use.key not in page.names and _is_someone_else(use):
        return False
    if len(use.written) > 1:
        return use.has_capital or page.kind != TOPIC or not _is_turn_of_phrase(use.key.split())
    if page.kind == TOPIC:
        return not is_everyday(use.key) and (use.has_capital or not is_ordinary(use.key))
    before = use.before[0].lower()
    if before in name_words.HONORIFICS:
        return True
    if before in (name_words.DETERMINERS if page.kind == PERSON else name_words.ARTICLES):
        return use.written[0].istitle() and not is_ordinary(use.key)
    if not is_ordinary(use.key):
        return len(use.key) > 2 or use.written[0][0].isupper() or use.key in page.first_words
    if use.has_capital and use.key not in name_words.DATES and not use.written[0].isupper():
        return True
    return _is_used_as_name(use, page)


def _is_someone_else(use: _Use) -> bool:
    """Whether a part of a name stands in another whole one, as in `Mark Twain`."""
    before, earlier = use.before
    neighbours = [use.after] if earlier in _SENTENCE_ENDS and is_ordinary(before.lower()) else [before, use.after]
    others = [word.lower() for word in neighbours if word.istitle() and len(word) > 1]
    return use.written[0].istitle() and any(map(name_words.may_be_in_a_name, others))


def _is_turn_of_phrase(parts: list[str]) -> bool:
    """Whether a title's words are common as mere words, as `next steps` and `the gap` are."""
    if is_unspaced(parts[0]):
        return False
    telling = [part for part in parts if part not in ENGLISH_STOP_WORDS]
    return all(map(is_everyday, telling)) or (len(telling) == 1 and is_ordinary(telling[0]))


def _is_used_as_name(use: _Use, page: Page) -> bool:
    """Whether the words round an ordinary word make it a name: `ask mark`, `mark said`, `lunch with mark tomorrow`."""
    before, after = use.before[0].lower(), use.after.lower()
    has_capital = use.written[0].istitle()
    is_given_name = page.kind == PERSON and use.key in name_words.ORDINARY_GIVEN_NAMES
    if before in name_words.DETERMINERS or (use.key in page.surnames and not has_capital):
        return False
    if after in name_words.SPEAKING or (before in name_words.ADDRESSING and is_given_name):
        return True
    if use.key in name_words.DATES or (use.key in ENGLISH_STOP_WORDS and not has_capital and before != "with"):
        return False
    if after == "s" or (has_capital and after in name_words.VERBS):
        return has_capital or is_given_name
    is_closed = after in name_words.CLOSING or not after.isalnum()
    return is_given_name and before in name_words.PREPOSITIONS and is_closed


def _told_apart(reader: Reader, found: list[tuple[_Use, list[Page]]]) -> list[Named]:
    """Of notes that go by one name, take those that are linked with another note that the prompt names."""
    certain = {pages[0].path for _, pages in found if len(pages) == 1}
    named: dict[str, Named] = {}
    for use, pages in found:
        paths = sorted(page.path for page in pages)
        if len(paths) > 1 and certain:
            linked = {link.source for link in reader.index.links_to(*certain)}
            linked |= {link.target for link in reader.index.links_from(*certain)}
            paths = [path for path in paths if path in certain] or [path for path in paths if path in linked] or paths
        name = ("" if is_unspaced(use.key) else " ").join(use.written)
        for path in paths if len(paths) <= _MAX_NAMESAKES else ():
            named.setdefault(path, Named(path, name))
    return list(named.values())
