"""One conversation with an agent, for the time of one hook: its project, vault, buffer and error log."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.encoding import valid_unicode
from graphify.support.paths import repository_top
from graphify.support.vault_identity.records import folder_id

if TYPE_CHECKING:
    from graphify.support.buffer import Buffer

_ALL_TURNS = "*"


class Session:
    """The vault is found, and its buffer opened, on first use: most prompts need neither."""

    def __init__(
        self, find_root: Callable[[], Path], folder: Path, id: str, *, subagent: str = "", timeout: float = 3
    ) -> None:
        self._find_root = find_root
        self.start = folder  # where the conversation began
        self.folder = repository_top(folder) or folder  # of the project
        self.id = id
        self.subagent = subagent
        self._timeout = timeout  # seconds to wait for a locked buffer

    @cached_property
    def root(self) -> Path:
        """The vault's folder."""
        return self._find_root()

    @cached_property
    def buffer(self) -> "Buffer":
        """The vault's buffer, open until `close`."""
        from graphify.support.buffer import open_buffer

        buffer = open_buffer(self.root, self._timeout)
        if not buffer.execute("SELECT 1 FROM meta WHERE key = ? AND value = ?", self._folder_mark).fetchone():
            self.record_folder(buffer)
        return buffer

    def record_folder(self, buffer: "Buffer") -> None:
        """Record whose folder this is, so that what is buffered for it stays its project's if the folder goes."""
        from graphify.agent.whereabouts import record_folder

        try:
            record_folder(self.root, buffer, self.folder)
        except GraphifyError as error:  # what the user said is still to be buffered
            feedback.warn(str(error))
        else:
            buffer.execute("REPLACE INTO meta VALUES (?, ?)", self._folder_mark)

    @property
    def _folder_mark(self) -> list[str]:
        found = folder_id(str(self.folder))
        return [f"folder {valid_unicode(str(self.folder))}", f"{found.inode} {found.birth}" if found else "gone"]

    def mark_off_record(self, prompt_id: str = _ALL_TURNS) -> None:
        """Keep nothing of this turn, or by default of the conversation. Only ids are stored, never words."""
        self.buffer.execute("REPLACE INTO heard VALUES (?, ?)", [self._mark(prompt_id), time.time()])

    def is_off_record(self, prompt_id: str = _ALL_TURNS) -> bool:
        """Tell whether nothing is to be kept of this turn, or by default of the conversation."""
        marks = [self._mark(prompt_id), self._mark(_ALL_TURNS)]
        return bool(self.buffer.execute("SELECT 1 FROM heard WHERE digest IN (?, ?)", marks).fetchone())

    def end_turn(self) -> None:
        """Record when the turn ended, and clear its off-record mark if it has no id: such turns share one mark."""
        self.buffer.execute("DELETE FROM heard WHERE digest = ?", [self._mark("")])
        # The worker prunes every key that starts with `undo`.
        self.buffer.execute(
            "REPLACE INTO meta SELECT ?1, json_object('time', ?2, 'before',"
            " (SELECT json_extract(value, '$.time') FROM meta WHERE key = ?1))",
            [self._turns_key, time.time()],
        )

    def start_of_last_turn(self) -> float:
        """Return a time from which on all tool calls belong to the last turn, be it finished or interrupted."""
        query = "SELECT json_extract(value, '$.before'), json_extract(value, '$.time') FROM meta WHERE key = ?"
        before, end = self.buffer.execute(query, [self._turns_key]).fetchone() or (0, 0)
        later = "SELECT 1 FROM observations WHERE session = ? AND time > ? AND processed IS NULL"
        return float(end if self.buffer.execute(later, [self.id, end]).fetchone() else before or 0)

    @property
    def _turns_key(self) -> str:
        return f"undo turns {self.id}"

    def _mark(self, prompt_id: str) -> str:
        return f"unsaved {self.id} {prompt_id}"

    def close(self) -> None:
        """Close the buffer, if it was opened."""
        if "buffer" in self.__dict__:
            self.buffer.close()


class HookLog(feedback.Listener):
    """Sends warnings and errors to the hooks' log, since a hook must neither print them nor fail."""

    def __init__(self, event: str) -> None:
        self._event = event

    def warn(self, message: str) -> None:
        """Write the message to the hooks' log."""
        from graphify.support.hook_log import log

        with suppress(OSError):  # there is nowhere left to say it
            log(self._event, message)

    def failure(self, error: Exception) -> None:
        """Log an error, with its type if it is not one of ours."""
        self.warn(str(error) if isinstance(error, GraphifyError) else f"{type(error).__name__}: {error}")


def text_of(value: object) -> str:
    """Return a JSON value if it is text, else "". Half a surrogate pair is replaced, since it cannot be stored."""
    return valid_unicode(value) if isinstance(value, str) else ""
