"""The one exception that callers are meant to catch."""


class GraphifyError(Exception):
    """A failure that the user can mend. The message is one line that names the file and the cause."""


def database_failure(file: object, error: Exception) -> GraphifyError:
    """Turn an SQLite error into ours. SQLite calls it an I/O error when the disk has no room for its log."""
    hint = "; perhaps the disk is full" if str(error) == "disk I/O error" else ""
    return GraphifyError(f"{file}: {error}{hint}")
