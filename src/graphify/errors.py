"""The one exception that callers are meant to catch."""


class GraphifyError(Exception):
    """A failure that the user can mend. The message is one line that names the file and the cause."""
