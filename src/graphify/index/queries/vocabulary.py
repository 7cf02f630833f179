"""The words that the vault has, for finding the other forms of a query's word and for mending a typo."""

from collections import Counter
from collections.abc import Collection
from enum import IntEnum

from graphify.index.queries.files import Queries
from graphify.support.sql import EACH, each


class Setting(IntEnum):
    """The language of the line that a word stands in."""

    FOREIGN = 0
    UNKNOWN = 1  # such as a heading or an item of a list
    ENGLISH = 2


class VocabularyQueries(Queries):
    """Queries for words. They know nothing of who is asking, unless they take `but`."""

    def languages(self) -> dict[str, float]:
        """Return the share of the notes that is in each language. A short note may count for several, or for none."""
        counts: Counter[str] = Counter()
        rows = self.execute("SELECT languages, count(*) FROM searchable GROUP BY languages").fetchall()
        for languages, count in rows:
            counts.update(dict.fromkeys(languages.split(), count))
        total = sum(count for _, count in rows)
        return {language: count / total for language, count in counts.items()}

    def spellings_with(self, parts: Collection[str], setting: Setting) -> list[str]:
        """Return the spellings of the words that hold any of these folded parts. An English word is not unknown."""
        has_part = " OR ".join(["instr(word, ?)"] * len(parts))
        query = f"SELECT iif(spelling = '', word, spelling) FROM vocabulary own WHERE setting = ? AND ({has_part})"
        if setting == Setting.UNKNOWN:
            query += f" AND NOT EXISTS (SELECT 1 FROM vocabulary WHERE setting = {Setting.ENGLISH} AND word = own.word)"
        return self.column(query, setting, *parts)

    def words_starting(self, start: str, lengths: range) -> dict[str, str]:
        """Return the folded words with this start and length, each with a spelling of it."""
        rows = self.execute(
            f"SELECT word, min(iif(spelling = '', word, spelling)) FROM vocabulary WHERE setting IN {EACH}"
            " AND word >= ? AND word < ? AND length(word) BETWEEN ? AND ? GROUP BY word",
            [each(list(map(int, Setting))), start, start + "\U0010ffff", lengths[0], lengths[-1]],
        )
        return dict(rows)

    def notes_spelling(self, word: str, *, but: Collection[int], limit: int) -> int:
        """Count the notes that have this very word, and not only one with its stem, up to `limit`."""
        text = "' ' || names || ' ' || tags || ' ' || body || ' ' || template || ' ' || parts || ' ' || labels || ' '"
        query = f"SELECT rowid FROM note_search WHERE note_search MATCH ? AND +rowid NOT IN {EACH} AND instr({text}, ?)"
        return len(self.column(f"{query} LIMIT ?", f'"{word}"', each(but), f" {word} ", limit))
