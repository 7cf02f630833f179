"""What rules forbid. These queries run before every call that could break one, so none passes over all notes."""

from collections.abc import Mapping

from graphify.index.queries.files import FileQueries, is_archived, under
from graphify.settings import VaultSettings

FORBIDDING_TYPES = ("correction", "devops", "preference", "decision")
_READ_UP_TO = "forbids_read"  # the last file id that `derived_forbids` has caught up with
_WRITTEN = "SELECT json_quote(value) FROM json_each(properties) WHERE lower(key) = 'forbids'"
_FORBIDDING = f"""
SELECT path, project, stamp, coalesce(
    (SELECT entries FROM derived_forbids WHERE derived_forbids.id = files.id),
    (SELECT ({_WRITTEN}) FROM details WHERE details.id = files.id), 'null'
)
FROM files
WHERE id IN (SELECT id FROM filter_keys WHERE name = 'forbids' UNION SELECT id FROM derived_forbids)
AND NOT hidden AND NOT {is_archived(":archive")} ORDER BY id DESC
"""
_UNREAD = f"""
SELECT id, path, folded FROM files NOT INDEXED CROSS JOIN texts USING (id)
WHERE id > :last AND NOT hidden AND (lower(type) IN {FORBIDDING_TYPES} OR (type IS NULL AND {under(":top")}))
AND id NOT IN (SELECT id FROM filter_keys WHERE name = 'forbids') LIMIT :limit
"""


class ForbidsQueries(FileQueries):
    """Queries for the `forbids` of rules."""

    def forbidding_notes(self, settings: VaultSettings) -> list[tuple[str, str | None, str, str]]:
        """Return the path, project, stamp and `forbids` (as JSON) of each unarchived note with any, newest first."""
        return self.execute(_FORBIDDING, {"archive": settings.archive_folder}).fetchall()

    def memory_stamps(self, settings: VaultSettings, *, limit: int) -> list[tuple[str, str]]:
        """Return the path and stamp of the first notes in the memory folder."""
        query = f"SELECT path, stamp FROM files WHERE {under('?1')} AND kind = 'note' LIMIT ?2"
        return self.execute(query, [settings.memory_folder, limit]).fetchall()

    def unread_rules(self, settings: VaultSettings, *, limit: int = -1) -> list[tuple[int, str, str]]:
        """Return the id, path and folded text of the rules without `forbids` that came since the last were read."""
        values = {"last": self.read_meta(_READ_UP_TO) or 0, "top": settings.memory_folder, "limit": limit}
        return self.execute(_UNREAD, values).fetchall()

    def last_file_id(self) -> int:
        """Return the id of the file that was indexed last."""
        return int(self.column("SELECT coalesce(max(id), 0) FROM files")[0])

    def store_derived_forbids(self, entries: Mapping[int, str], *, read_up_to: int) -> None:
        """Store entries, as JSON, by file id. A file that has changed meanwhile has another id, and gets none."""
        with self.transaction(writing=True):
            insert = "REPLACE INTO derived_forbids SELECT id, ?2 FROM files WHERE id = ?1"
            self.executemany(insert, entries.items())
            self.write_meta(_READ_UP_TO, read_up_to)
