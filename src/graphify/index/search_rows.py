"""Gather new rows for the full-text tables, since writing many to one table at a time is quicker."""

from graphify.index.database import Index

_MANY_NOTES = 500


class SearchRows:
    """The rows that wait to be written, by table."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.searchable: list[tuple[object, ...]] = []
        self.note_search: list[tuple[object, ...]] = []
        self.passage_search: list[tuple[object, ...]] = []
        self.passages: list[tuple[object, ...]] = []

    def write_if_many(self) -> None:
        """Write the rows if enough have gathered, which bounds the memory that they take."""
        if len(self.searchable) >= _MANY_NOTES:
            self.write()

    def write(self) -> None:
        """Write the rows that wait."""
        self._insert("searchable", self.searchable)
        self._insert("note_search (rowid, names, tags, body, template, parts, labels)", self.note_search)
        self._insert("passage_search (rowid, names, body, parts)", self.passage_search)
        self._insert("passages", self.passages)

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            places = ", ".join("?" * len(rows[0]))
            self._index.executemany(f"INSERT INTO {table} VALUES ({places})", rows)
            rows.clear()
