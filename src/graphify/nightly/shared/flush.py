"""A flush by itself, outside the nightly run."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.buffer import buffer_file, open_buffer
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.nightly.local_store import LocalStore
from graphify.nightly.projects import project_finder
from graphify.nightly.shared.store import is_configured, open_shared
from graphify.nightly.turn import nightly_turn


class Flushed(NamedTuple):
    status: Literal["flushed", "local", "busy"]
    moved: int = 0


def flush(root: Path) -> Flushed:
    check_folder(root)
    if not is_configured(root):
        return Flushed("local")
    with nightly_turn(root) as is_ours:
        if not is_ours:
            return Flushed("busy")
        try:
            with open_shared(root) as shared, closing(open_buffer(root)) as buffer:
                return Flushed("flushed", shared.flush(LocalStore(buffer, project_finder(root)), buffer))
        except sqlite3.Error as error:
            raise GraphifyError(f"{buffer_file(root)}: {error}") from error
