"""Name each community after what sets its notes apart, and keep that name for as long as it fits."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from itertools import chain, pairwise

from graphify.graph.history import CommunityRecord, Evidence, History, Name
from graphify.graph.model import Nodes
from graphify.graph.subjects import FILED, TITLES, Subject, Subjects
from graphify.graph.terms import fits_any_subject, is_handle, key_for, terms_in, tidy
from graphify.graph.traits import Traits, Way
from graphify.notes.paths import is_file, title_of
from graphify.support.words import STOP_WORDS, fold, is_unspaced, truncate

_MOST_PARTS = 3
_RUNNER_UP = 0.3  # another subject is named if what it adds has this share of the first one's score
_STILL_FITS = 0.5  # a name stays while its best part has this share of the best score
_RESIZED = 1.5  # a community that has grown or shrunk by this factor has its name looked at again
_CLEAR = 0.6  # a score; a subject that all of a community has, and no other note, has about 0.9
_COMMON = 0.25  # of the vault
_MAX_PART = 44
_MAX_LIST = 46
_MAX_NAME = 56
_OF_TEXT = "text:"  # before the key of a word that only the notes' text has


def with_names(history: History, members: Mapping[int, list[str]], nodes: Nodes, traits: Traits) -> History:
    """Name the communities that have no name, or whose name no longer holds. `members` has the central ones first."""
    namer = _Namer(members, nodes, traits)
    records = dict(history.records)
    taken = {fold(name) for record in records.values() for name in (record.loose, record.given) if name}
    unnamed = []
    for number, record in records.items():
        others = taken - {fold(record.given)}
        if record.loose:
            records[number] = record._replace(name=Name(record.loose))
        elif all(namer.holds(name, members[number]) and fold(name.text) not in others for name in _names(record)):
            taken.update(fold(name.text) for name in _names(record))
        else:
            unnamed.append(number)
    for number in sorted(unnamed, key=lambda number: -len(members[number])):
        record = records[number]
        others = taken - {fold(record.given)}
        name = namer.name([number], record.name, others, text=True)
        has_text = any(part.key.startswith(_OF_TEXT) for part in name.evidence)
        spare = namer.name([number], record.without_text or Name(), others, text=False) if has_text else None
        records[number] = record._replace(name=name, without_text=spare)
        taken.update(fold(name.text) for name in _names(records[number]))
    return history._replace(records=_with_family_names(records, members, namer))


def _names(record: CommunityRecord) -> list[Name]:
    return [record.name, record.without_text] if record.without_text else [record.name]


def _with_family_names(
    records: dict[int, CommunityRecord], members: Mapping[int, list[str]], namer: "_Namer"
) -> dict[int, CommunityRecord]:
    """Give the parts of each community that was split the name of the whole."""
    families = defaultdict(list)
    for number, record in sorted(records.items()):
        if record.family is not None:
            families[record.family].append(number)
    names: dict[int | None, Name] = {}
    for family, parts in families.items():
        taken = {fold(name.text) for name in names.values()}
        name = records[parts[0]].family_name or Name()
        if not namer.holds(name, [node for part in parts for node in members[part]]) or fold(name.text) in taken:
            name = namer.name(parts, name, taken, text=False)
        names[family] = name
    return {number: record._replace(family_name=names.get(record.family)) for number, record in records.items()}


class _Namer:
    """Makes names, which takes the whole vault's traits, and checks them, which takes only a few notes'."""

    def __init__(self, members: Mapping[int, list[str]], nodes: Nodes, traits: Traits) -> None:
        self._members = members
        self._nodes = nodes
        self._traits = traits
        self._subjects = Subjects(members, nodes, traits)

    def holds(self, name: Name, members: Collection[str]) -> bool:
        """Return whether members still have each part of the name, so that nothing deleted or hidden lingers in it."""
        if not name.size / _RESIZED <= len(members) <= name.size * _RESIZED:
            return False
        if not name.evidence:
            return not any(map(self._traits.has_traits, members))
        return all(part.witness in members and part.source in members and self._shows(part) for part in name.evidence)

    def _shows(self, part: Evidence) -> bool:
        note = part.witness
        if not part.key:
            return self._traits.has_traits(note) or self._nodes[note]["kind"] in ("tag", "concept")
        if not self._traits.has_traits(note):
            return False
        if part.key.startswith(_OF_TEXT):
            return part.key.removeprefix(_OF_TEXT) in terms_in("|".join(self._traits.lines_of(note)))
        traits = chain([self._traits.label_of(note)], self._traits.of(note))  # lazily, as a hub has thousands
        return any(trait.key == part.key and (trait.source or note) == part.source for trait in traits)

    def name(self, communities: list[int], old: Name, taken: Container[str], text: bool) -> Name:
        """Return a name whose folded form is not taken: the old one, if that still fits."""
        members = [node for community in communities for node in self._members[community]]
        # The links to a deleted note still spell its title.
        deleted = [part.source for part in old.evidence if is_file(part.source) and part.source not in self._nodes]
        subjects = self._subjects.of(communities, text, not_missing={key_for(tidy(title_of(note))) for note in deleted})
        if not subjects:
            has_templates = any(self._nodes[node].get("template") for node in members)
            return Name(_numbered("Templates" if has_templates else "Attachments", taken), size=len(members))
        parts = [subject for part in old.evidence for subject in subjects if _key(subject) == part.key]
        is_whole = parts and len(parts) == len(old.evidence) and fold(old.text) not in taken
        if is_whole and max(part.score() for part in parts) >= _STILL_FITS * subjects[0].score():
            spelled = old.text
        else:
            spelled, parts = _compose(subjects, taken)
        evidence = (Evidence(_key(part), part.witness, part.trait.source or part.witness) for part in parts)
        return Name(spelled, tuple(evidence), len(members))


def _key(subject: Subject) -> str:
    return _OF_TEXT + subject.trait.key if subject.trait.way is Way.TEXT else subject.trait.key


def _compose(subjects: list[Subject], taken: Container[str]) -> tuple[str, list[Subject]]:
    """Return a name that is not taken, and the subjects in it."""
    best, *others = subjects
    is_replaced = fold(_spelled(best)) in taken and others and others[0].score() > _STILL_FITS * best.score()
    parts = _parts(others if is_replaced else subjects, taken)
    name = _listed(parts)
    details = [part for part in parts if part.trait.way is not Way.FOLDER]
    folders = [part for part in parts if part not in details]
    needs_heading = parts[0] in details and (folders or parts[0].score() <= _CLEAR)
    if needs_heading and (heading := _heading(folders, details) or _heading(subjects, details)):
        parts = [heading, *details]
        name = f"{_spelled(heading)}: {_listed(details)}"
    # Code and titles keep their spelling, and so does a word such as `iOS`.
    if not _is_code(parts[0]) and parts[0].trait.way not in TITLES and name.split()[0].islower():
        name = name[0].upper() + name[1:]
    return _numbered(name, taken), parts


def _parts(subjects: list[Subject], taken: Container[str]) -> list[Subject]:
    """Return the best subject, and the next ones that say much that it does not."""
    parts = [subjects[0]]
    covered = set(subjects[0].shares)
    while len(parts) < _MOST_PARTS:
        is_taken = fold(_listed(parts)) in taken
        room = _MAX_PART if is_taken else _MAX_LIST - len(_listed(parts)) - 2
        others = [subject for subject in subjects if len(_spelled(subject)) <= room and not _repeats(subject, parts)]
        best = max(others, key=lambda subject: subject.score(covered), default=None)
        if not best or (best.score(covered) < _RUNNER_UP * subjects[0].score() and not is_taken):
            break
        parts.append(best)
        covered.update(best.shares)
    return parts


def _heading(subjects: list[Subject], parts: list[Subject]) -> Subject | None:
    """Return the folder or category to put before parts that need one to be understood, as in `Recipes: soup, stew`."""
    first = parts[0]
    if _is_code(first):
        return None
    # A proper title is understood as it is, and gains nothing from a folder that much of the vault is in.
    is_hub = first.trait.way in TITLES and not is_handle(first.trait.spelling)
    covered = {note for part in parts for note in part.shares}
    room = _MAX_NAME - len(_listed(parts)) - 2
    headings = [
        subject
        for subject in subjects
        if subject.trait.way in FILED and len(subject.filed & covered) >= 0.4 * len(covered)
        if subject.filed_share() > 0.35
        if not (is_hub and subject.spread > _COMMON) and not fits_any_subject(subject.trait.key)
        if len(_spelled(subject)) <= room and not _repeats(subject, parts)
    ]
    return min(headings, key=lambda subject: (subject.filed_share() < 0.5, subject.spread), default=None)


def _repeats(subject: Subject, parts: Iterable[Subject]) -> bool:
    """Return whether a subject has a word of the parts."""
    stems = _stems(subject)
    return any(stems & _stems(part) for part in parts)


def _stems(subject: Subject) -> set[str]:
    key = subject.trait.key
    if _is_code(subject):
        return {key}
    if is_unspaced(key):
        return {key, *map("".join, pairwise(key.split()))}
    return {key, *(word[:5].removesuffix("s") for word in key.split() if word not in STOP_WORDS)}


def _is_code(subject: Subject) -> bool:
    return subject.trait.way in (Way.FILE_OF_CODE, Way.LABEL) or subject.trait.key.endswith("/")


def _spelled(subject: Subject) -> str:
    return truncate(subject.trait.spelling, _MAX_PART)


def _listed(parts: list[Subject]) -> str:
    spellings = list(map(_spelled, parts))
    return ("; " if any("," in spelling for spelling in spellings) else ", ").join(spellings)


def _numbered(name: str, taken: Container[str]) -> str:
    numbered, number = name, 1
    while fold(numbered) in taken:
        number += 1
        numbered = f"{name} {number}"
    return numbered
