"""The tool calls that the hooks saw, and what they mean: commands, failures and repairs."""

from typing import NamedTuple

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")  # the tools that change a file


class Observation(NamedTuple):
    """A finished tool call. `subject` is the command, file or address, and `detail` what came of it."""

    id: str
    session: str
    time: float
    project: str
    tool: str
    subject: str
    detail: str
    failed: bool
