"""The process that embeds a vault's passages in the background, and ends. It may be killed at any time."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.vectors import vectors_file
from graphify.recall.auto_embed import may_embed_unasked, refreshed_model
from graphify.settings import user_settings
from graphify.support.graph_folders import Repository, graph_of
from graphify.support.locks import LockedError, locked


def work(root: Path) -> None:
    """Embed what is missing, unless another process does. A failure shows at the next recall, which tries the model."""
    if not root.is_dir():
        return
    with suppress(GraphifyError), locked(root, "embed-background", timeout=0):
        settings = user_settings()
        file = vectors_file(root)
        model = refreshed_model(root)
        _lower_priority()  # only now, since other commands wait for whoever updates the index
        from graphify.recall.embed import embed_missing

        def should_stop() -> bool:
            return not (root.is_dir() and file.exists()) or user_settings() != settings or _is_taken_over(root)

        if may_embed_unasked(root, model) and not _is_taken_over(root):
            embed_missing(root, model, should_stop=should_stop)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes
        import subprocess

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, subprocess.IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)


def _is_taken_over(root: Path) -> bool:
    """Return whether `graphify embed` is doing the same work, at full speed."""
    with suppress(LockedError), locked(root, "embed", timeout=0):
        return False
    return True


if __name__ == "__main__":
    vault, *repository = sys.argv[1:]
    with graph_of(Repository(Path(repository[0]), *repository[1:]) if repository else None):
        work(Path(vault))
