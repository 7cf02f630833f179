"""Which notes are archived: those in the archive folder, and those that a link kept from being moved there."""

from graphify.index.database import Index, under

IN_PLACE = "archived_in_place"  # the property
# Spelled just as in the partial index `details_archived`, or SQLite would read every note's properties.
_MARKED = f"""SELECT id FROM details WHERE instr(properties, '"{IN_PLACE}":true')"""


def is_archived(parameter: int) -> str:
    """SQL for an archived row of `files`. That parameter holds the archive folder."""
    return f"({under(parameter)} OR files.id IN ({_MARKED}))"


def archived_notes(db: Index, archive_folder: str) -> set[str]:
    """Their paths."""
    return {path for (path,) in db.execute(f"SELECT path FROM files WHERE {is_archived(1)}", [archive_folder])}
