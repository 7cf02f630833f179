"""Edges from links and tags."""

from collections.abc import Collection

from graphify.index.database import Index
from graphify.index.parsing import Parsed
from graphify.notes.paths import tag_id, unresolved_id
from graphify.notes.resolve import Resolver, folded_name, lookup_name
from graphify.sql import EACH, each


def update(index: Index, files: Collection[Parsed], moved: Collection[str]) -> None:
    """Add the links of `files`, and point afresh every older link that shares a name with a `moved` file."""
    affected = index.execute(
        f"SELECT rowid, written, source FROM edges WHERE name IN {EACH}"
        " AND relation NOT IN ('tagged', 'mentions') AND linker = ''",
        [each(set(map(lookup_name, moved)))],
    ).fetchall()
    named = {link[1] or file.path for file in files for link in file.links}
    named.update(written or source for _, written, source in affected)
    # Obsidian does not see a joined folder, so its README.md must not catch links to `[[README]]`.
    rows = index.execute(
        f"SELECT path, hidden FROM files LEFT JOIN facts USING (id) WHERE stem IN {EACH} AND joined IS NOT 1",
        [each(set(map(folded_name, named)))],
    )
    hidden: dict[str, int] = dict(rows)
    resolver = Resolver(hidden)

    def target_of(written: str, source: str) -> str | None:
        if (path := resolver.resolve(written, source)) is None:
            return unresolved_id(written)
        return None if hidden[path] else path

    index.executemany(
        "UPDATE edges SET target = ? WHERE rowid = ?",
        [(target_of(written, source), rowid) for rowid, written, source in affected],
    )
    index.executemany(
        "INSERT INTO edges (source, target, name, relation, written, subpath, line, context, property)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (file.path, tag_id(written), "", relation, written, *rest)
            if relation == "tagged"
            else (file.path, target_of(written, file.path), lookup_name(written), relation, written, *rest)
            for file in files
            for relation, written, *rest in file.links
        ),
    )
