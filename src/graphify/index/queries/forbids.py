"""What rules forbid. These queries run before every call that could break one, so none passes over all notes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from graphify.index.queries.files import FileQueries, under
from graphify.settings import VaultSettings
from graphify.support.sql import EACH, each

FORBIDDING_TYPES = ("correction", "devops", "preference", "decision")
_READ_UP_TO = "forbids_read"  # the last file id whose rule has been read
_STORE_WRITTEN = f"""
INSERT OR IGNORE INTO forbids SELECT files.id, coalesce(project, ''), json_quote(property.value)
FROM files JOIN details USING (id), json_each(properties) AS property
WHERE files.id IN (SELECT id FROM filter_keys WHERE name = 'forbids' AND id IN {EACH})
AND lower(property.key) = 'forbids'
"""
_FORBIDDING = f"""
SELECT path, forbids.project, stamp, entries FROM forbids CROSS JOIN files ON files.id = forbids.id
WHERE forbids.project IN (SELECT value FROM json_each(:projects)) AND NOT hidden AND NOT {under(":archive")}
ORDER BY forbids.id DESC
"""
_UNREAD = f"""
SELECT path, id FROM files NOT INDEXED CROSS JOIN texts USING (id)
WHERE id > :last AND NOT hidden AND (lower(type) IN {FORBIDDING_TYPES} OR (type IS NULL AND {under(":top")}))
AND id NOT IN (SELECT id FROM filter_keys WHERE name = 'forbids') LIMIT :limit
"""


class ForbiddingNote(NamedTuple):
    """A note with entries. It may be retired, or no memory at all."""

    path: str
    project: str
    stamp: str
    entries: str  # as JSON


class ForbidsQueries(FileQueries):
    """Queries for the `forbids` of rules."""

    def forbidding_projects(self) -> list[str]:
        """Return each spelling of a project that has a note with entries; "" for none."""
        return self.column("SELECT DISTINCT project FROM forbids")

    def forbidding_notes(self, settings: VaultSettings, projects: Iterable[str]) -> list[ForbiddingNote]:
        """Return the projects' notes with entries, outside the archive, the last changed first."""
        values = {"projects": each(projects), "archive": settings.archive_folder}
        return list(map(ForbiddingNote._make, self.execute(_FORBIDDING, values)))

    def memory_stamps(self, settings: VaultSettings, *, most: int) -> list[tuple[str, str]]:
        """Return the path and stamp of each file in the memory folder, or none if there are over `most`."""
        in_folder = f"FROM files WHERE {under('?1')}"
        if self.column(f"SELECT 1 {in_folder} LIMIT 1 OFFSET ?2", settings.memory_folder, most):
            return []
        return self.execute(f"SELECT path, stamp {in_folder} AND kind = 'note'", [settings.memory_folder]).fetchall()

    def unread_rules(self, settings: VaultSettings, *, limit: int = -1) -> dict[str, int]:
        """Return the ids, by path, of the rules without `forbids` that came since the last were read."""
        values = {"last": self.read_meta(_READ_UP_TO) or 0, "top": settings.memory_folder, "limit": limit}
        return dict(self.execute(_UNREAD, values))

    def has_read_the_vault(self) -> bool:
        """Tell whether it was ever filled. While that takes place for the first time, others see it empty."""
        return self.read_meta("max_file_mb") is not None

    def last_file_id(self) -> int:
        """Return the id of the file that was indexed last."""
        return int(self.column("SELECT coalesce(max(id), 0) FROM files")[0])

    def store_written_forbids(self, ids: Iterable[int]) -> None:
        """Store the `forbids` property of these newly indexed files."""
        self.execute(_STORE_WRITTEN, [each(ids)])

    def store_derived_forbids(self, entries: Mapping[int, str], *, read_up_to: int) -> None:
        """Store entries, as JSON, by file id. A file that has changed meanwhile has another id, and gets none."""
        with self.transaction(writing=True):
            insert = "REPLACE INTO forbids SELECT id, coalesce(project, ''), ?2 FROM files WHERE id = ?1"
            self.executemany(insert, entries.items())
            self.write_meta(_READ_UP_TO, read_up_to)
