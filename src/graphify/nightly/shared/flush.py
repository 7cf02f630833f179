"""A flush by itself, outside the nightly run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graphify.buffer import using_buffer
from graphify.index.reading import check_folder
from graphify.locks import Locked, locked
from graphify.nightly.local_store import LocalStore
from graphify.nightly.projects import project_finder
from graphify.nightly.screening import screen_buffer
from graphify.nightly.shared.store import is_configured, open_shared


@dataclass(frozen=True)
class Flushed:
    """How many observations were moved. `local`: no Postgres is configured. `busy`: another run is at work."""

    status: Literal["flushed", "local", "busy"]
    moved: int = 0


def flush(root: Path) -> Flushed:
    check_folder(root)
    if not is_configured(root):
        return Flushed("local")
    try:
        with locked(root, "nightly", patience=0), open_shared(root) as shared, using_buffer(root) as buffer:
            screen_buffer(buffer)
            return Flushed("flushed", shared.flush(LocalStore(buffer, project_finder(root)), buffer))
    except Locked:
        return Flushed("busy")
