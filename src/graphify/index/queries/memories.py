"""Memories and projects' notes. These queries run at every hook and write, so they leave the work to SQLite."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

from graphify.index.queries.files import FileQueries, Filter, is_archived, is_research, under
from graphify.settings import VaultSettings
from graphify.support.sql import each

RULE_TYPES = ("correction", "devops", "preference", "failure")  # in order of priority
TYPES = (*RULE_TYPES, "decision", "pattern", "gotcha", "fact")
GLOBAL = "global"
MAY_CONFLICT = "may_conflict_with"  # the property that links a memory to older ones that it may reverse
STANDS_WITH = "stands_with"  # and to those of which someone said that both hold


def _property(name: str) -> str:
    """Return SQL for a property, whose name counts in any case."""
    return f"json_extract(lower(properties), '$.{name}')"


# Every note in the memory folder is a memory. Elsewhere an `id` and a `type` prove nothing, since people use those
# names too: the note must also have an id of our making, or the properties that we give to every memory.
_OUR_ID = f"{_property('id')} GLOB 'm{'[0-9a-f]' * 10}'"
_OUR_PROPERTIES = " AND ".join(f"{_property(name)} != ''" for name in ("id", "source", "confidence", "reinforced"))
_IS_MEMORY = f"""kind = 'note' AND NOT {is_research(":research_folder")} AND (
    substr(path, 1, length(:memory_folder) + 1) = :memory_folder || '/'
    OR (lower(type) IN {TYPES} AND ({_OUR_ID} OR ({_OUR_PROPERTIES})))
)"""

# The order within a type is that of `rules`.
_RANKED = f"""
WITH own AS (
    SELECT path, digest, lower(type) AS type, project, date, tags, lower(properties) AS p
    FROM files JOIN details USING (id)
    WHERE coalesce(project, '') IN (SELECT value FROM json_each(:projects))
    AND NOT {is_archived(":archive_folder")} AND {_IS_MEMORY}
    LIMIT -1 OFFSET 0  -- keeps SQLite from merging this with the query below, and working out `p` at each use
)
SELECT path, digest, type, tags,
    iif(json_type(p, '$.domain') IN ('text', 'integer'), CAST(json_extract(p, '$.domain') AS TEXT), ''),
    max(0, coalesce(CAST(json_extract(p, '$.reinforced') AS INTEGER), 0)) AS reinforced,
    date, json_extract(p, '$.last_reinforced'), project
FROM own
WHERE type IS NOT 'failure' OR json_type(p, '$.observations') IS NULL
    OR reinforced > max(0, coalesce(CAST(json_extract(p, '$.recurred') AS INTEGER), 0))
ORDER BY reinforced DESC, coalesce(CAST(json_extract(p, '$.importance') AS REAL), 0.5) DESC,
    CASE json_extract(p, '$.confidence') WHEN 'high' THEN 0 WHEN 'low' THEN 2 ELSE 1 END,
    lower(coalesce(project, '')) IN ('', '{GLOBAL}'), date DESC, path
"""

_MAY_BE_COPY = f"""kind = 'note' AND ({under(":top")} OR (type IS NOT NULL AND instr(properties, '"reinforced"')))"""
_WITH_KEYS = "note_keys CROSS JOIN files USING (id) JOIN details USING (id)"
_REPEATED_KEYS = "SELECT key FROM note_keys WHERE key != '' GROUP BY key HAVING count(*) > 1"
_KEYS_OF_PATHS = """SELECT key FROM files CROSS JOIN note_keys USING (id)
    WHERE path IN (SELECT value FROM json_each(:paths)) AND key != ''"""
_SHARING_AN_ID = f"""
SELECT json_group_array(path) FROM {_WITH_KEYS}
WHERE key IN (KEYS) AND {_MAY_BE_COPY}
GROUP BY key HAVING count(*) > 1
"""
_WITHOUT_AN_ID = f"SELECT path, stem FROM {_WITH_KEYS} WHERE key = '' AND {_MAY_BE_COPY}"


class MemoryNote(NamedTuple):
    """A memory as the index has it."""

    path: str
    type: str | None  # in lower case
    project: str | None
    date: str | None
    tags: str  # as JSON
    properties: str  # as JSON


class MemoryQueries(FileQueries):
    """Queries for memories and projects."""

    def memories(
        self, settings: VaultSettings, *, memory_ids: Iterable[str] | None = None, **which: Unpack[Filter]
    ) -> list[MemoryNote]:
        """Return the notes that are memories, archived ones too, in the order of their paths."""
        where = _IS_MEMORY
        values = _folders(settings)
        if memory_ids is not None:
            where += " AND json_extract(properties, '$.id') IN (SELECT value FROM json_each(:memory_ids))"
            values["memory_ids"] = each(memory_ids)
        columns = "path, lower(type), project, date, tags, properties"
        rows = self._select(columns, which, details=True, where=where, end="ORDER BY path", **values)
        return list(map(MemoryNote._make, rows))

    def memory_paths(self, settings: VaultSettings, **which: Unpack[Filter]) -> dict[int, str]:
        """Return the paths of the memories, archived ones too, by file id."""
        return dict(self._select("id, path", which, details=True, where=_IS_MEMORY, end="", **_folders(settings)))

    def ranked_memories(self, settings: VaultSettings, projects: Iterable[str]) -> Iterable[tuple[Any, ...]]:
        """Return the memories that are not archived, the most important first.

        A failure that was only seen in a program's output is left out, since files of instructions are made of these.
        Each is its path, digest, type, tags, domain, times reinforced, date, day last reinforced, and project.
        """
        return self.execute(_RANKED, {"projects": each(projects), **_folders(settings)})

    def likely_rules(self, ids: Iterable[int], memory_folder: str) -> list[tuple[int, str, str | None]]:
        """Return the id, path and project of those files that have a rule's type, or are memories with no type."""
        where = f"(lower(type) IN {RULE_TYPES} OR (type IS NULL AND {under(':top')}))"
        return self._select("id, path, project", {"ids": ids}, where=where, top=memory_folder).fetchall()

    def lookalike_memories(self, memory_folder: str, among: Iterable[str] | None = None) -> list[list[str]]:
        """Return groups of paths: notes that share an id, or a memory and an id-less note whose name extends its.

        With `among`, a group that has none of those paths may be left out.
        """
        query = _SHARING_AN_ID.replace("KEYS", _REPEATED_KEYS if among is None else _KEYS_OF_PATHS)
        rows = self.execute(query, {"top": memory_folder, "paths": each(among or ())})
        groups = [json.loads(paths) for (paths,) in rows]
        extending = defaultdict(list)  # by each start of a name that a space or punctuation follows
        for path, stem in self.execute(_WITHOUT_AN_ID, {"top": memory_folder}):
            for end, character in enumerate(stem):
                if character < "0":
                    extending[stem[:end]].append(path)
        shorter = self._select("path, stem", {"stems": extending}, details=True, where=_MAY_BE_COPY, top=memory_folder)
        return groups + [[path, longer] for path, stem in shorter for longer in extending[stem]]

    def archived_by(self, day: str | None, archive_folder: str) -> dict[int, str]:
        """Return the paths, by file id, of the notes that were archived by that day, or ever."""
        where = "coalesce(json_extract(properties, '$.archived') <= :day, 1)"
        return dict(self._select("id, path", {"archived": archive_folder}, details=True, where=where, day=day))

    def memories_with_until(self, memory_folder: str) -> list[tuple[int, str, str | None, str]]:
        """Return the file id, path, date and `until` of each memory that has one."""
        columns = f"id, path, date, CAST({_property('until')} AS TEXT)"
        where = f"id IN (SELECT id FROM filter_keys WHERE name = 'until') AND {_property('until')} IS NOT NULL"
        folders = {"memory_folder": memory_folder, "research_folder": ""}
        return self._select(columns, {}, details=True, where=f"{where} AND {_IS_MEMORY}", end="", **folders).fetchall()

    def linked_by(self, name: str) -> list[tuple[str, str]]:
        """Return the source and target of each link in the properties of this name, which is in lower case."""
        return self.execute(
            "SELECT DISTINCT source, target FROM edges WHERE lower(property) = ?1 AND target != source AND source IN"
            " (SELECT path FROM files WHERE id IN (SELECT id FROM filter_keys WHERE name = ?1)) ORDER BY 1, 2",
            [name],
        ).fetchall()

    def last_cleanups(self, archive_folder: str) -> dict[str | None, str | None]:
        """Return, for each project, the last day on which `cleanup` archived one of its memories."""
        columns = "project, max(date(json_extract(properties, '$.archived')))"
        where = "json_extract(properties, '$.archived_because') = 'cleanup'"
        which = {"archived": archive_folder}
        return dict(self._select(columns, which, details=True, where=where, end="GROUP BY project"))

    def project_notes(self, projects_folder: str) -> list[tuple[str, str | None, object]]:
        """Return the path, `project` and `project_keys` of each project's note, those with keys last."""
        return self.execute(
            "SELECT path, project, json_extract(properties, '$.project_keys') AS keys"
            " FROM main.files JOIN details USING (id)"  # a name is taken even by a project that is hidden from us
            f" WHERE (lower(type) = 'project' OR {under('?1')}) AND (keys IS NOT NULL OR {under('?1')})"
            " ORDER BY keys IS NOT NULL, path DESC",
            [projects_folder],
        ).fetchall()


def _folders(settings: VaultSettings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in ("memory_folder", "research_folder", "archive_folder")}
