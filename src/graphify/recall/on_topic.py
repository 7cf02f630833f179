"""Tell which of the similar notes a reader would call related, for a link that nobody checks.

Shared words are not enough: a long note has a few words of any memory somewhere, and a large vault has a note named
after any word. So the note must be named for what the memory says, say much of it in one passage, or say
little else.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS, Phrase
from graphify.notes.paths import title_of
from graphify.recall.similar import Likeness
from graphify.recall.subject import Subject, indexed_subject, new_subject
from graphify.support.common_words import GENERAL_WORDS, singular
from graphify.support.ordinary_words import is_common
from graphify.support.words import STOP_WORDS, is_unspaced, words

# Shares of the subject's words.
_WITH_UNUSUAL_NAME = 0.2
_WITH_COMMON_NAME = 0.5
_WITH_SHORT_NOTE = 0.4
_IN_ONE_PASSAGE = 0.6
_MANY_IN_ONE_PASSAGE = 5  # unusual words, which a long text needs in place of that share
_TELLING = 5  # words of this weight seldom meet by chance
_SHORT_NAME = 3  # words
_OF_SHORT_NOTE = 0.25  # the share of its own words


def on_topic(index: Index, subject: Subject, similar: Mapping[str, Likeness]) -> set[str]:
    """Return the paths of the similar notes that are about the same thing as the subject."""
    specific = {path: like for path, like in similar.items() if not GENERAL_WORDS.issuperset(like.words)}
    found = {path for path, like in specific.items() if _is_named_for(path, like)}
    rest = {path: like for path, like in specific.items() if path not in found}
    fair = index.paths(paths=[path for path, like in rest.items() if _may_do_for_short_note(like)])
    found.update(path for note, path in fair.items() if _says_little_but(index, note, path, similar[path].words))
    much = index.paths(paths=[path for path, like in rest.items() if _is_much_of(subject, like.words)])
    shared = {word for path in much.values() for word in similar[path].words}
    for passage, together in _by_passage(index, shared, among=much).items():
        if _is_much_of(subject, together):
            found.add(much[passage >> PASSAGE_BITS])
    return found


def _is_named_for(path: str, likeness: Likeness) -> bool:
    """Tell whether the subject has a note's name, or a telling part of it."""
    title = title_of(path)
    name = {singular(word) for word in new_subject(title, tags=()).words}
    in_name = [word for word in likeness.words if singular(word) in name]
    if GENERAL_WORDS.issuperset(in_name):
        return False
    if len(in_name) > 1:
        return 2 * len(in_name) >= len(name) or len(_unusual(in_name)) > 1
    # One word may be meant in another sense, unless more than that is shared.
    name_length = sum(word not in STOP_WORDS and not is_unspaced(word) for word in words(title))
    if max(len(name), name_length) > 1:
        has_more = len(likeness.words) > 1 and likeness.word_share >= _WITH_COMMON_NAME
        return has_more and len(name) <= _SHORT_NAME and bool(_unusual(in_name))
    if _unusual(in_name):
        return len(likeness.words) > 1 or likeness.word_share >= _WITH_UNUSUAL_NAME
    return likeness.word_share >= _WITH_COMMON_NAME


def _may_do_for_short_note(likeness: Likeness) -> bool:
    """Tell whether enough is shared, if the note says little else."""
    if _weight(likeness.words) < 2:
        return False
    return likeness.word_share >= _WITH_SHORT_NOTE or _weight(likeness.words) >= _TELLING


def _is_much_of(subject: Subject, shared: Collection[str]) -> bool:
    is_most = len(shared) >= _IN_ONE_PASSAGE * len(subject.words) and _weight(shared) >= _TELLING
    return is_most or len(_unusual(shared)) >= _MANY_IN_ONE_PASSAGE


def _weight(shared: Collection[str]) -> int:
    """Count words, and an unusual one twice."""
    return len(shared) + len(_unusual(shared))


def _says_little_but(index: Index, note: int, path: str, shared: Collection[str]) -> bool:
    is_short = len(index.passages(note)) <= 2  # its properties and its text
    return is_short and len(shared) >= _OF_SHORT_NOTE * len(indexed_subject(index, path).words)


def _unusual(shared: Collection[str]) -> list[str]:
    return [word for word in shared if not is_common(word)]


def _by_passage(index: Index, shared: Collection[str], among: Collection[int]) -> dict[int, list[str]]:
    """Return which of the words each passage of these notes has."""
    found = defaultdict(list)
    for word in shared:
        for passage in index.bm25(Phrase(word), "passage", among=among):
            found[passage].append(word)
    return found
