"""Score what a community could be named after: the traits that many of its notes have, and few others do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from graphify.graph.model import Nodes, homes_of, is_test
from graphify.graph.terms import fits_any_subject, is_general, is_handle, small_words_in
from graphify.graph.traits import Trait, Traits, Way, text_traits
from graphify.support.words import STOP_WORDS, is_unspaced

WORDS = (Way.TITLE_WORD, Way.TEXT)
TITLES = (Way.OWN_TITLE, Way.LINK)
FILED = (Way.FOLDER, Way.CATEGORY)
_TEXTS = 400  # the text of so many notes is read, shared out among the communities
_FEWEST_TEXTS = 8  # of each
_FEWEST_USES = 3  # a word in the text of fewer is there by chance
_FEW = 40  # nodes
_CANDIDATES = 24
_AGAIN = 0.4  # what it is worth to speak for a note that an earlier part of the name speaks for
_HUB_AGAIN = 0.2  # less, since any subject has a note that the others link
_HUB = 6  # a note that is linked with fewer is no hub
_READABLE = 28  # characters; a sentence makes a poor name
_SPELLING_RANKS = {Way.FOLDER: 3, Way.CATEGORY: 2, Way.TAG: 1, Way.TITLE_WORD: -1, Way.TEXT: -2}

_Holders = dict[str, tuple[Trait, float]]  # the notes that have a trait: how, and how many notes each stands for


class Subject(NamedTuple):
    """A trait as one community has it."""

    trait: Trait  # in its best spelling
    witness: str  # a note that has it so
    shares: dict[str, float]  # by note: its share of the community, times how surely it is about the subject
    worth: float  # how well it tells the community from the others, and how well it reads
    filed: frozenset[str]  # the notes that have it as a folder or a category
    spread: float  # the share of the vault that has it

    def score(self, covered: Container[str] = ()) -> float:
        """Return what it adds to a name that speaks for the `covered` notes already."""
        again = _HUB_AGAIN if self.trait.way in TITLES else _AGAIN
        shares = [share * again if note in covered else share for note, share in self.shares.items()]
        return round(self.worth * sum(shares), 12)

    def filed_share(self) -> float:
        """Return the share of the community that has it as a folder or a category."""
        return sum(self.shares[note] for note in sorted(self.filed))


class Subjects:
    """Compares a community's traits with the whole vault's, which are gathered once, when first needed."""

    def __init__(self, members: Mapping[int, list[str]], nodes: Nodes, traits: Traits) -> None:
        self._members = members
        self._nodes = nodes
        self._traits = traits

    def of(self, communities: Collection[int], text: bool, not_missing: Container[str]) -> list[Subject]:
        """Return what the communities could be named after together, best first.

        Without `text`, no word comes from the text alone. No missing note counts whose key is in `not_missing`.
        """
        members = {node for community in communities for node in self._members[community]}
        size = sum(self._weights.get(node, 0) for node in sorted(members))
        subjects = []
        for key in self._likeliest(communities):
            holders: _Holders = {}
            for community in communities:
                holders |= self._holders(community, key)
            usable = {
                note: trait
                for note, (trait, _) in holders.items()
                if (trait.source or note) in members and (text or trait.way is not Way.TEXT)
                if not (trait.way is Way.MISSING_NOTE and key in not_missing)
            }
            if usable:
                subjects.append(self._subject(holders, usable, size))
        if notes := [node for node in sorted(members) if node in self._weights]:
            label = self._traits.label_of(notes[0])
            subjects.append(Subject(label, notes[0], {notes[0]: Way.LABEL / size}, 1e-3, frozenset(), 0))
        subjects = [subject for subject in subjects if subject.worth and not _is_fragment(subject, subjects)]
        return sorted(subjects, key=lambda subject: (-subject.score(), subject.trait.key))

    def _likeliest(self, communities: Collection[int]) -> list[str]:
        """Return the keys that are worth scoring in full."""
        counts, *others = map(self._sure_counts, communities)
        for own in others:
            for key, count in own.items():
                counts[key] = counts.get(key, 0) + count
        totals = self._totals
        scores = {key: count * count / totals[key] for key, count in counts.items()}
        distinctive = nlargest(_CANDIDATES, scores, key=scores.__getitem__)
        commonest = nlargest(_CANDIDATES // 4, counts, key=counts.__getitem__)  # one of these may make a heading
        return list(dict.fromkeys(distinctive + commonest))

    def _sure_counts(self, community: int) -> dict[str, float]:
        """Return how many notes have each trait. Their text counts only for the words that several have."""
        in_texts = Counter(chain.from_iterable(self._text_traits_of[note] for note in self._samples[community]))
        common = {key: self._counts[community][key] for key, uses in in_texts.items() if uses >= _FEWEST_USES}
        return self._counts_without_text[community] | common

    def _subject(self, holders: _Holders, usable: dict[str, Trait], size: float) -> Subject:
        witness = _best_spelled(usable)
        trait = usable[witness]
        total = self._totals[trait.key]
        precision = sum(weight for _, weight in holders.values()) / total
        by_chance = min(size / self._size, 0.5)
        distinctness = (precision - by_chance) / (1 - by_chance)
        # A folder that sets nothing apart may still head a name, but a tag or a word that is everywhere is useless.
        distinctness = max(distinctness, 0.01 if trait.way in FILED else 0)
        return Subject(
            trait=trait,
            witness=witness,
            shares={note: own.way * weight / size for note, (own, weight) in holders.items()},
            worth=distinctness * self._suitability(trait, len(holders)),
            filed=frozenset(note for note, (own, _) in holders.items() if own.way in FILED),
            spread=total / self._size,
        )

    def _suitability(self, trait: Trait, notes: int) -> float:
        """Return how good a name the trait makes when so many notes have it, from 0 to 1."""
        suitability = min(1, _READABLE / len(trait.spelling))
        if fits_any_subject(trait.key):
            suitability *= 0.15
        if trait.key in STOP_WORDS or (notes == 1 and trait.way in (Way.TAG, Way.PROPERTY, Way.MISSING_NOTE)):
            suitability *= 0.3
        if trait.way in TITLES and notes < _HUB:
            suitability *= 0.7
        if trait.way in TITLES and is_handle(trait.spelling):
            suitability *= 0.5
        if trait.way in WORDS:
            words = trait.key.split()
            if notes < 2 or not self._small_words.isdisjoint(words):
                return 0
            if is_general(trait.key):
                suitability *= 0.2 if trait.way is Way.TEXT else 0.5
            if len(trait.key) <= 3 and trait.key.isascii() and not trait.spelling.isupper():  # seldom a noun
                suitability *= 0.8
            # A phrase says more than a word.
            suitability *= 0.85 + (0.025 if is_unspaced(trait.key) else 0.05) * len(words)
        return suitability

    def _holders(self, community: int, key: str) -> _Holders:
        notes = self._holding[community].get(key, ())
        holders = {note: (self._traits_of[note][key], self._weights[note]) for note in notes}
        texts = self._text_traits_of
        sampled = {
            note: (texts[note][key], weight) for note, weight in self._samples[community].items() if key in texts[note]
        }
        return sampled | holders if len(sampled) >= _FEWEST_USES else holders

    @cached_property
    def _weights(self) -> dict[str, float]:
        """The nodes that have traits. A file of code counts for as much as it holds, and a test for little."""
        symbols = Counter(homes_of(self._nodes).values())
        return {
            node: (1 + symbols.get(node, 0)) * (0.1 if is_test(self._nodes[node]) else 1)
            for members in self._members.values()
            for node in members
            if self._traits.has_traits(node)
        }

    @cached_property
    def _size(self) -> float:
        return sum(self._weights.values())

    @cached_property
    def _traits_of(self) -> dict[str, dict[str, Trait]]:
        """Each note's traits by key, in the surest way that it has them. One title cannot name many notes."""
        return {
            note: {trait.key: trait for trait in sorted(self._traits.of(note, all_titles=len(members) <= _FEW))}
            for members in self._members.values()
            for note in members
            if note in self._weights
        }

    @cached_property
    def _holding(self) -> dict[int, dict[str, list[str]]]:
        """By community and key, the notes that have a trait other than by their text."""
        holding: dict[int, dict[str, list[str]]] = {}
        for community, members in self._members.items():
            notes_with = holding[community] = defaultdict(list)
            for note in members:
                for key in self._traits_of.get(note, ()):
                    notes_with[key].append(note)
        return holding

    @cached_property
    def _samples(self) -> dict[int, dict[str, float]]:
        """The notes whose text speaks for each community, and for how many notes. An edit barely changes them."""
        count = max(_TEXTS // len(self._members), _FEWEST_TEXTS)
        samples = {}
        for community, members in self._members.items():
            notes = [node for node in members if node in self._weights and self._nodes[node]["file_type"] != "code"]
            drawn = nsmallest(count, notes, key=lambda note: crc32(note.encode()))
            samples[community] = {note: len(notes) / len(drawn) for note in drawn}
        return samples

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        return {note: self._traits.lines_of(note) for sample in self._samples.values() for note in sample}

    @cached_property
    def _text_traits_of(self) -> dict[str, dict[str, Trait]]:
        return text_traits(self._lines)

    @cached_property
    def _small_words(self) -> frozenset[str]:
        titles = (self._nodes[note]["label"] for note in self._lines)
        return small_words_in([*titles, *(line for lines in self._lines.values() for line in lines[:4])])

    @cached_property
    def _counts_without_text(self) -> dict[int, dict[str, float]]:
        """By community, how many notes have each trait other than by their text."""
        weight_of = self._weights.__getitem__
        return {
            community: {key: sum(map(weight_of, notes)) for key, notes in notes_with.items()}
            for community, notes_with in self._holding.items()
        }

    @cached_property
    def _counts(self) -> dict[int, dict[str, float]]:
        """By community, how many notes have each trait."""
        counts = {community: dict(own) for community, own in self._counts_without_text.items()}
        for community, own in counts.items():
            for note, weight in self._samples[community].items():
                for key in self._text_traits_of[note]:
                    if key not in self._traits_of[note]:
                        own[key] = own.get(key, 0) + weight
        return counts

    @cached_property
    def _totals(self) -> dict[str, float]:
        """How many of the vault's notes have each trait."""
        totals: defaultdict[str, float] = defaultdict(float)
        for counts in self._counts.values():
            for key, count in counts.items():
                totals[key] += count
        return totals


def _is_fragment(subject: Subject, subjects: list[Subject]) -> bool:
    """Return whether words are a piece of a longer name that most of their notes have, as `Ada` of `Ada Lovelace`."""
    if subject.trait.way not in WORDS:
        return False
    longer = [
        other for other in subjects if other is not subject and f" {subject.trait.key} " in f" {other.trait.key} "
    ]
    as_common = [other for other in longer if len(other.shares) >= 0.7 * len(subject.shares)]
    return any(other.score() >= 0.5 * subject.score() for other in as_common)


def _best_spelled(traits: dict[str, Trait]) -> str:
    """Return a note that has a trait in its usual spelling. A whole name goes before a word in a title or a text."""
    ranks = {note: _SPELLING_RANKS.get(trait.way, 0) for note, trait in traits.items()}
    best = max(ranks.values())
    notes = [note for note, rank in ranks.items() if rank == best]
    spellings = Counter(traits[note].spelling for note in notes)
    return max(notes, key=lambda note: spellings[traits[note].spelling])
