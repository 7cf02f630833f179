"""Decide which note a name means in each place, where it could mean several or something else."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from graphify.notes.name_senses import ADD_ON, ADD_ON_KINDS, KEYWORD, THING, TOPIC
from graphify.notes.names import terms
from graphify.notes.paths import without_md
from graphify.support.words import STOP_WORDS, words

_MIN_CONFIRMING = 3  # notes that clearly mean an add-on, for the others to be believed too
_MIN_LINKS = 5  # in two notes together, for the lack of one more to tell anything
_VERSIONS = frozenset({"cover", "demo", "live", "mix", "remaster", "remix", "remixes", "take", "version"})
_STEM = 5  # letters, so that `directed` fits `(director)`


class Namesake(NamedTuple):
    """One of the notes that go by a name."""

    path: str
    sense: str
    qualifier: str  # what its title adds in brackets
    by_chance: frozenset[str]  # the manners of writing the name that need more evidence


class Place(NamedTuple):
    """Where a note first writes a name in one manner."""

    source: str
    manner: str
    line: int
    sentence: str
    times: int


class Mention(NamedTuple):
    """A place, and a note that it means."""

    place: Place
    target: str
    score: float


Scores = dict[str, dict[Namesake, float]]  # for each manner of writing a name, the notes that it can mean
_LinksOf = Callable[[str], Collection[str]]  # the `path_ending` of each of a note's links


def mentions_of(name: str, places: Iterable[Place], scores: Scores, *, links_of: _LinksOf) -> list[Mention]:
    """Return the mentions that a name makes. Where it fits several notes alike, it makes none."""
    mentions = []
    for place in places:
        candidates = scores.get(place.manner, {})
        meant = [note for note in candidates if not _is_another_version(name, note, place.sentence)]
        if len(meant) > 1:
            meant = _likeliest(meant, source=place.source, links=links_of(place.source), sentence=place.sentence)
        if len(meant) == 1 and not _is_in_passing(place, meant[0], links_of):
            mentions.append(Mention(place, meant[0].path, candidates[meant[0]]))
    for add_on in {note for candidates in scores.values() for note in candidates if note.sense == ADD_ON}:
        doubtful = _doubtful(name, add_on, mentions, links_of)
        mentions = [one for one in mentions if one not in doubtful]
    return mentions


def _is_another_version(name: str, note: Namesake, sentence: str) -> bool:
    """Whether the sentence lacks the words in the note's brackets, where it needs them.

    It does for one version of a work, such as `Tango (live)`, and where it puts brackets of its own after the name.
    """
    if not note.qualifier:
        return False
    qualifier = set(words(note.qualifier)) - STOP_WORDS
    if _VERSIONS.isdisjoint(words(note.qualifier)) and f"{name} (" not in " ".join(terms(sentence)):
        return False
    telling = qualifier - _VERSIONS or qualifier  # the `club` of `club mix`, as there are other mixes
    return telling.isdisjoint(words(sentence))


def _is_in_passing(place: Place, note: Namesake, links_of: _LinksOf) -> bool:
    """Whether ordinary words are in a note that is neither beside theirs nor linked from it.

    A link to their note is no evidence: an author who has linked one thing often leaves another of its kind unlinked.
    Where notes have few links, as in a vault of imported text, a missing link is no evidence either.
    """
    if place.manner not in note.by_chance:
        return False
    if note.sense != THING and place.source.rpartition("/")[0] == note.path.rpartition("/")[0]:
        return False
    links_back = links_of(note.path)
    if not links_back or _is_linked(place.source, links_back):
        return False
    return len(links_back) + len(links_of(place.source)) >= _MIN_LINKS


def _doubtful(name: str, add_on: Namesake, mentions: Iterable[Mention], links_of: _LinksOf) -> set[Mention]:
    """Return the mentions that may be of what an add-on is named after, as with a plugin `Kindle`."""
    own = {one for one in mentions if one.target == add_on.path}
    called_so = {one for one in own if _names_its_kind(name, one.place.sentence)}
    linked = {one for one in own if _is_linked(add_on.path, links_of(one.place.source))}
    confirming = {one.place.source for one in called_so | linked}
    if " " not in name and len(confirming) < _MIN_CONFIRMING:
        return own - called_so
    return linked - called_so  # a note that links the add-on often leaves the other thing unlinked


def _likeliest(namesakes: Sequence[Namesake], *, source: str, links: Collection[str], sentence: str) -> list[Namesake]:
    """Return those of a name's notes that `source` most likely means, given its links as written."""
    stems = {word[:_STEM] for word in words(sentence) if word not in STOP_WORDS}
    folders = {note.path.rpartition("/")[0] for note in namesakes}

    def fit(note: Namesake) -> tuple[int, ...]:
        return (
            _is_linked(note.path, links),
            sum(word[:_STEM] in stems for word in words(note.qualifier)),
            # Beside its versions, the bare title is the thing itself. Beside another kind of thing, it need not be.
            not note.qualifier and len(folders) == 1,
            any(word[:_STEM] in stems for word in words(note.path.rpartition("/")[0])[-1:]),  # `the Kanban plugin`
            note.sense != KEYWORD,
            note.sense == TOPIC,  # a theme may be named after LaTeX, but not the other way round
            max(1, _shared_folders(source, note.path)),  # one top folder holds too much to tell
        )

    best = max(map(fit, namesakes))
    return [note for note in namesakes if fit(note) == best]


def _shared_folders(path: str, other: str) -> int:
    folders = accumulate(f"{name}/" for name in path.split("/")[:-1])
    return sum(map(other.startswith, folders))


def _names_its_kind(name: str, sentence: str) -> bool:
    """Whether the sentence says so much as `the Kindle plugin`."""
    said = " ".join(words(sentence))
    return any(f"{name} {kind}" in said for kind in ADD_ON_KINDS)


def path_ending(link: str) -> str:
    """Return how the path of a link's target ends, without case or `.md`."""
    return without_md(link).lower().lstrip("./")


def _is_linked(path: str, links: Collection[str]) -> bool:
    """Goes by the links as written, which change only with their note; their targets change with any other."""
    parts = without_md(path).lower().split("/")
    return any("/".join(parts[start:]) in links for start in range(len(parts)))
