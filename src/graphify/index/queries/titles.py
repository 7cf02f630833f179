"""Queries for what nodes are called. Whatever shows a note asks `titles` or `labels`."""

from collections.abc import Iterable

from graphify.index.queries.files import Queries
from graphify.notes.paths import title_of
from graphify.notes.titles import told_apart
from graphify.support.sql import EACH, each
from graphify.support.words import fold

_MAX_SHARERS = 3  # a title on more file names than this names none of them
_IS_NOTE = "kind IN ('note', 'canvas') AND NOT hidden"
_NOTES = f"SELECT path FROM files WHERE {_IS_NOTE}"
_TITLED = "SELECT path, title, folded FROM files JOIN titles USING (id)"


class TitleQueries(Queries):
    """Queries for titles and labels."""

    def titles(self, nodes: Iterable[str]) -> dict[str, str]:
        """Return each node's title, to show beside its path: a note's `title` property, or else its file name."""
        nodes = list(nodes)
        return self._titles(nodes, self.execute(f"{_TITLED} WHERE path IN {EACH}", [each(nodes)]).fetchall())

    def _titles(self, nodes: list[str], rows: list[tuple[str, str, str]]) -> dict[str, str]:
        """Return the nodes' titles, given the `rows` of those that have the property."""
        titles = {node: title_of(node) for node in nodes}
        if rows:
            copied = self._copied_titles({folded for _, _, folded in rows})
            titles.update({path: title for path, title, folded in rows if folded not in copied})
        return titles

    def labels(self, nodes: Iterable[str]) -> dict[str, str]:
        """Return each node's label, to show without its path: its title, told apart from the vault's other notes."""
        titles = self.titles(nodes)
        labels = told_apart(self.titles(self.notes_called(titles.values()))) if titles else {}
        return {node: labels.get(node, title) for node, title in titles.items()}

    def note_labels(self) -> dict[str, str]:
        """Return the `labels` of all notes and canvases."""
        rows = self.execute(f"{_TITLED} WHERE {_IS_NOTE}").fetchall()
        return told_apart(self._titles(self.column(_NOTES), rows))

    def notes_called(self, names: Iterable[str]) -> list[str]:
        """Return the notes and canvases that have one of the names as file name or `title`, in any case."""
        folded = each(set(map(fold, names)))
        titled = f"SELECT id FROM titles WHERE folded IN {EACH}"
        return self.column(f"{_NOTES} AND (stem IN {EACH} OR id IN ({titled})) ORDER BY path", folded, folded)

    def _copied_titles(self, folded: Iterable[str]) -> set[str]:
        """Return the titles that notes got from a template: its own name, and those of these that many notes have."""
        sharers = f"SELECT folded FROM titles JOIN files USING (id) WHERE folded IN {EACH} GROUP BY folded"
        shared = f"{sharers} HAVING count(DISTINCT stem) > {_MAX_SHARERS}"
        return set(self.column(f"{shared} UNION SELECT stem FROM files WHERE template", each(folded)))
