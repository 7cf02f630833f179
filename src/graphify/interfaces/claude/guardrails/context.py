"""What the checks know beyond the command itself."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

_SECONDS_FOR_GIT = 2.5  # a hook that reaches its own deadline ends in silence, which would let the call through


class Context:
    """Where a call is made, and what is protected there. The vault is looked for only when a check needs it."""

    def __init__(
        self, *, cwd: str, project: str, find_vault: Callable[[], Path | None], services: Sequence[str] = ()
    ) -> None:
        self.cwd = cwd
        self.project = project
        self.find_vault = find_vault
        self.services = services
        self.deadline = time.monotonic() + _SECONDS_FOR_GIT


class TooSlowError(Exception):
    """Git did not say in time what a command would lose."""
