"""Tell with the next prompt of a retirement that the hook did not foresee: the model found it, or the index was cold.

Each is an empty file, so that the usual prompt finds out that there is none without opening a database.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graphify.agent.jobs import digest_of
from graphify.agent.session import Session
from graphify.support.file_access import delete_file
from graphify.support.folders import user_folder


def leave_untold(project: Path, retired: Iterable[str], *, noted: str = "") -> None:
    """Leave word for the project's next prompt that the memories with these ids were retired, and one `noted`."""
    for memory_id in [*retired, *([f"noted {noted}"] if noted else [])]:
        _folder().mkdir(mode=0o700, exist_ok=True)
        _file(project, memory_id).touch()


def has_untold(project: Path) -> bool:
    """Tell whether any word waits for the project's next prompt."""
    return any(_folder().glob(f"{digest_of(str(project))}-*"))


def is_noted_untold(project: Path, memory_id: str) -> bool:
    """Tell whether the agent is yet to hear that this memory was noted."""
    return _file(project, f"noted {memory_id}").exists()


def tell_untold(session: Session) -> tuple[str, str] | None:
    """Return what to tell the agent and the user of such memories, once."""
    if not os.path.isdir(_folder()) or not (files := list(_folder().glob(f"{digest_of(str(session.folder))}-*"))):
        return None
    from graphify.agent.capture.telling import of_retired

    message = of_retired(session, {file.name.partition("-")[2] for file in files})
    if message is not None:  # or else the index is still busy
        for file in files:
            delete_file(file)
        with suppress(OSError):  # it has another project's files
            _folder().rmdir()
    return message


def _file(project: Path, word: str) -> Path:
    return _folder() / f"{digest_of(str(project))}-{digest_of(word)}"


def _folder() -> Path:
    return user_folder("state") / "untold"
