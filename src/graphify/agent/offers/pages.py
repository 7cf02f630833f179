"""The notes that a prompt might name, and what each goes by besides its title and aliases."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from graphify.agent.offers import name_words
from graphify.agent.offers.name_words import is_ordinary
from graphify.index.queries.files import FileDetails
from graphify.index.queries.text import Phrase
from graphify.memory.memories import superseded_notes
from graphify.memory.reader import Reader
from graphify.notes.names import QUALIFIER, name_keys
from graphify.support.words import words

PERSON, COMPANY, TOPIC = "person", "company", "topic"
_TOPIC_ENDINGS = ("ing", "tion", "sion", "ment", "ure", "ics", "ology", "ols", "ams", "ers", "ons")


class Page(NamedTuple):
    """A note that is no memory."""

    path: str
    kind: str
    names: set[str]  # the keys of its title and aliases
    first_words: set[str]  # a person's given name, or the start of a company's name
    surnames: set[str]


def pages_called(reader: Reader, names: Collection[str], single_words: Collection[str]) -> list[Page]:
    """Return the pages in use that have one of the names, or one of the words in a name."""
    index, settings = reader.index, reader.settings
    ids = {note for _, _, note in index.names(names)}
    if single_words:
        ids.update(index.notes_named_with(*map(Phrase, single_words)))
    found = index.paths(ids=ids, kind="note", hidden=False, stub=False)
    if not (ids := found.keys() - index.memory_paths(settings, ids=found).keys()):
        return []
    unused = index.archived_notes(settings.archive_folder) | superseded_notes(index, settings)
    unused.update(index.templates().values(), index.empty_notes().values())
    return [_page(note) for note in index.details(ids=ids) if note.path not in unused]


def _page(note: FileDetails) -> Page:
    spelled = [QUALIFIER.sub("", name).lstrip("@") for name in note.names]
    kind = _kind_said(note) or _kind_of_title(spelled[0])
    first_words: set[str] = set()
    surnames: set[str] = set()
    for name in spelled if kind != TOPIC else ():
        family, comma, given = name.partition(", ")  # `Raman, Priya`
        parts = [" ".join(words(part)) for part in (f"{given} {family}" if comma and kind == PERSON else name).split()]
        parts = [part for part in parts if len(part) > 1 and part not in name_words.HONORIFICS]
        first_words.update(parts[:1])
        surnames.update(parts[1:][-1:] if kind == PERSON else ())
    return Page(note.path, kind, name_keys(note.names), first_words, surnames)


def _kind_said(note: FileDetails) -> str | None:
    """Return what the note's properties or folder say that it is."""
    properties = {name.lower(): value for name, value in note.properties.items()}
    said = [properties.get(name) for name in ("type", "category", "categories", "tags")]
    for label in [*_texts(said), *note.path.split("/")[-2:-1]]:
        word = "".join(words(label)[-1:]).removesuffix("s")
        if word in name_words.PERSON_KINDS:
            return PERSON
        if word in name_words.COMPANY_KINDS:
            return COMPANY
    if properties.get("type"):
        return TOPIC
    return PERSON if properties.keys() & name_words.PERSON_PROPERTIES else None


def _texts(values: Iterable[object]) -> list[str]:
    return [str(item) for value in values if value for item in (value if isinstance(value, list) else [value])]


def _kind_of_title(title: str) -> str:
    """Two or three capitalised words that mean nothing else are someone's name."""
    parts = title.split()
    if not 2 <= len(parts) <= 3 or not all(part[0].isupper() for part in parts) or any(map(str.isdigit, title)):
        return TOPIC
    first, *rest = [" ".join(words(part)) for part in parts]
    if rest[-1] in name_words.COMPANY_ENDINGS:
        return COMPANY
    may_be_given = first in name_words.ORDINARY_GIVEN_NAMES | name_words.HONORIFICS or not is_ordinary(first)
    may_be_family = all(word in name_words.ORDINARY_SURNAMES or not is_ordinary(word) for word in rest)
    is_term = any(word.endswith(_TOPIC_ENDINGS) and len(word) > 6 for word in (first, *rest))
    return PERSON if may_be_given and may_be_family and not is_term and not parts[0].isupper() else TOPIC
