"""Keep the list of the vault's words in step with the notes, and tell each note's language on the way."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.vocabulary import Setting
from graphify.support.languages import ENGLISH, english_lead, likeliest_languages
from graphify.support.sql import EACH, each
from graphify.support.words import fold, is_unspaced

_LONGEST_WORD = 50
_SAMPLE = 200  # words that tell a note's language


class Line(NamedTuple):
    """The words of a line in lower case, and how many more signs of English they have than of other languages."""

    spellings: list[str]
    lead: int


def line_of(spellings: list[str]) -> Line:
    """Judge the language of a line's words."""
    return Line(spellings, english_lead(spellings))


class Vocabulary:
    """Gathers the changes of one update. A word's count is the number of notes that have it."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._changes: dict[Setting, Counter[str]] = {setting: Counter() for setting in Setting}

    def remove(self, ids: Collection[int]) -> None:
        """Take out the words of these notes."""
        query = f"DELETE FROM vocabulary_of WHERE id IN {EACH} RETURNING foreign_words, unknown_words, english_words"
        for row in self._index.execute(query, [each(ids)]).fetchall():
            for setting, listed in zip(Setting, row, strict=True):
                self._changes[setting].subtract(listed.split())

    def add(self, file_id: int, lines: Iterable[Line]) -> list[str]:
        """Put in the words of a note, and return the languages that it is likeliest to be in."""
        foreign: list[str] = []
        unknown: list[str] = []
        english: list[str] = []
        for spellings, lead in lines:
            (english if lead > 0 else foreign if lead < 0 else unknown).extend(spellings)
        if len(foreign) > len(english):
            languages = likeliest_languages(foreign[:_SAMPLE])
            foreign, unknown = foreign + unknown, []
        else:
            languages = [ENGLISH] if english else []
        distinct = [dict.fromkeys(some).keys() for some in (foreign, unknown, english)]
        for setting, some in zip(Setting, distinct, strict=True):
            self._changes[setting].update(some)
        self._index.execute("INSERT INTO vocabulary_of VALUES (?, ?, ?, ?)", [file_id, *map(" ".join, distinct)])
        return languages

    def save(self) -> None:
        """Write the changes to the index."""
        rows = [
            (int(setting), word, "" if word == spelling else spelling, change)
            for setting, changes in self._changes.items()
            for spelling, change in sorted(changes.items())
            if change and _is_listed(spelling) and (word := fold(spelling))
        ]
        add = "INSERT INTO vocabulary VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET notes = notes + excluded.notes"
        self._index.executemany(add, rows)
        drop = "DELETE FROM vocabulary WHERE setting = ? AND word = ? AND spelling = ? AND notes = 0"
        self._index.executemany(drop, [row[:3] for row in rows if row[3] < 0])


def _is_listed(spelling: str) -> bool:
    """Numbers have no forms, and text without spaces is searched by its characters."""
    return len(spelling) <= _LONGEST_WORD and (spelling.isalpha() if spelling.isascii() else not is_unspaced(spelling))
