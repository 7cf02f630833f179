"""Tell when a vault, or a folder that is joined to it, may have changed."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from graphify.errors import GraphifyError
from graphify.index.inventory import read_build_scope
from graphify.notes.exports import FILES, is_export
from graphify.support.folders import vault_folder
from graphify.support.graph_folders import Repository

_SETTINGS = {(".graphify", "config.toml"), (".graphifyignore",)}
_QUIET_MS = 200  # editors save in several steps


def changes(root: Path, repository: Repository | None = None) -> Iterator[None]:
    """Yield after each change, and once as soon as watching starts, so that no edit is missed."""
    while True:
        try:
            yield from _watch(root, repository)
            return
        except RuntimeError as error:
            if "decode path" not in str(error):  # watchfiles gives up at a name that is not UTF-8
                raise GraphifyError(f"{root}: cannot be watched: {error}") from error


def _watch(root: Path, repository: Repository | None) -> Iterator[None]:
    # Every build touches these, and they lie inside a vault that is the home folder.
    own_folders = [vault_folder("cache", root).resolve(), vault_folder("state", root).resolve()]
    joined = [repository.folder] if repository else map(Path, read_build_scope(root).joined.values())
    folders = [root, *filter(Path.is_dir, joined)]

    def is_relevant(_: watchfiles.Change, changed: str) -> bool:
        path = Path(changed)
        if any(map(path.is_relative_to, own_folders)) or (path.name in FILES.values() and is_export(path)):
            return False
        parts = path.relative_to(next(filter(path.is_relative_to, folders))).parts
        is_setting = parts[-1:] in _SETTINGS or parts[-2:] in _SETTINGS  # also of a vault below this folder
        is_app_setting = path.name == "app.json" and path.parent.name.startswith(".")  # a config folder has any name
        return is_setting or is_app_setting or not any(part.startswith(".") and part != ".gitignore" for part in parts)

    batches = watchfiles.watch(
        *folders,
        watch_filter=is_relevant,
        step=_QUIET_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        if batch or number == 0:
            yield
