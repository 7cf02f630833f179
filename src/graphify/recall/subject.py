"""Describe what related notes are sought for, by the words that tell its topic and by its links."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.paths import tag_id, title_of
from graphify.notes.sentences import LINK_LINES
from graphify.support.common_words import ALL_ENGLISH, SMALL_CHARACTERS
from graphify.support.languages import english_lead, function_words, likeliest_languages
from graphify.support.words import STOP_WORDS, is_unspaced, spellings, words


class Subject(NamedTuple):
    """A node of the graph, or a note that is about to be written."""

    words: Counter[str]  # folded
    links: Sequence[str]  # the nodes that it links to or is tagged with
    node: str = ""


def indexed_subject(index: Index, node: str) -> Subject:
    """Describe a node. Words that it has only from a template are left out."""
    found = _content_words(" ".join([title_of(node), *_texts(index, node)]))
    if (own_words := index.words_of(node)) is not None:
        found = list(filter(set(own_words).__contains__, found))
    return Subject(_telling(found), links=index.targets([node]).get(node, []), node=node)


def new_subject(text: str, tags: Iterable[str]) -> Subject:
    """Describe a note that is not written yet."""
    return Subject(_telling(_content_words(text)), links=[tag_id(tag) for tag in tags])


def _texts(index: Index, path: str) -> Iterator[str]:
    """Yield a file's text, without a memory's lines of links, and without one-word properties such as `type: fact`."""
    for _, kind, text, _ in index.blocks_at(path):
        is_category = kind == "property" and len(words(text)) == 1
        if not is_category and not text.startswith(LINK_LINES):
            yield text


def _content_words(text: str) -> list[str]:
    """Return a text's words without the function words of its language, which are rare in a vault that mixes some."""
    spelled = spellings(text)
    languages = likeliest_languages(spelled) if english_lead(spelled) < 0 else []
    small = frozenset().union(*(function_words()[language] for language in languages))
    return [word for word in words(text) if word not in small or is_unspaced(word)]


def _telling(all_words: list[str]) -> Counter[str]:
    """Count the words that can tell a topic."""
    spaced = [word for word in all_words if len(word) > 1 and not word.isdigit()]
    telling = [word for word in spaced if word not in ALL_ENGLISH and word not in STOP_WORDS]
    return Counter([*telling, *_character_pairs(all_words)])


def _character_pairs(all_words: list[str]) -> Iterator[str]:
    """Yield the likely words of Chinese and Japanese. A pair that overlaps a more frequent one straddles two words."""
    characters = [word if is_unspaced(word) and word not in SMALL_CHARACTERS else "" for word in all_words]
    pairs = list(pairwise(characters))
    uses = Counter(filter(all, pairs))
    for at, pair in enumerate(pairs):
        if pair in uses and uses[pair] == max(uses[near] for near in pairs[max(0, at - 1) : at + 2]):
            yield " ".join(pair)
