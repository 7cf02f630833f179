"""Keep the list of the vault's words in step with the notes, and tell each note's language on the way."""

from collections import Counter
from collections.abc import Collection, Iterable

from graphify.index.database import Index
from graphify.index.queries.vocabulary import Setting
from graphify.support.languages import ENGLISH, likeliest_languages
from graphify.support.sql import EACH, each
from graphify.support.words import fold, is_unspaced

_LONGEST_WORD = 50
_SAMPLE = 1000  # characters that tell a note's language


class Vocabulary:
    """Gathers the changes of one update. A word's count is the number of notes that have it."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._changes: dict[Setting, Counter[str]] = {setting: Counter() for setting in Setting}

    def remove(self, ids: Collection[int]) -> None:
        """Take out the words of these notes."""
        columns = "foreign_words, unknown_words, english_words"
        for row in self._index.take(columns, f"vocabulary_of WHERE id IN {EACH}", each(ids)):
            for setting, listed in zip(Setting, row, strict=True):
                self._changes[setting].subtract(listed.split())

    def add(self, file_id: int, lines: Iterable[tuple[str, int]]) -> list[str]:
        """Put in a note's words, and return its likeliest languages. A line is its spellings and its `english_lead`."""
        by_setting: tuple[list[str], list[str], list[str]] = [], [], []
        for spelled, lead in lines:
            by_setting[2 if lead > 0 else 0 if lead < 0 else 1].append(spelled)
        foreign, unknown, english = map(" ".join, by_setting)
        if len(foreign) > len(english):
            languages = likeliest_languages(foreign[:_SAMPLE].split())
            foreign, unknown = f"{foreign} {unknown}", ""
        else:
            languages = [ENGLISH] if english else []
        distinct = [list(dict.fromkeys(spelled.split())) for spelled in (foreign, unknown, english)]
        for counts, some in zip(self._changes.values(), distinct, strict=True):
            counts.update(some)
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
        add = (
            "INSERT INTO vocabulary VALUES (?, ?, ?, ?)"
            " ON CONFLICT (setting, word, spelling) DO UPDATE SET notes = notes + excluded.notes"
        )
        self._index.executemany(add, rows)
        drop = "DELETE FROM vocabulary WHERE setting = ? AND word = ? AND spelling = ? AND notes = 0"
        self._index.executemany(drop, [row[:3] for row in rows if row[3] < 0])


def _is_listed(spelling: str) -> bool:
    """Numbers have no forms, and text without spaces is searched by its characters."""
    return len(spelling) <= _LONGEST_WORD and (spelling.isalpha() if spelling.isascii() else not is_unspaced(spelling))
