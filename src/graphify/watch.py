"""Tell when a vault may have changed."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from graphify.export import FILES

_SETTINGS = {(".obsidian", "app.json"), (".graphify", "config.toml"), (".graphifyignore",)}
_QUIET_MS = 200  # editors save in several steps


def changes(root: Path) -> Iterator[None]:
    """Yields once as soon as it is watching, so that no edit falls in a gap, and then after each change."""

    def matters(_: watchfiles.Change, path: str) -> bool:
        parts = Path(path).relative_to(root).parts
        return parts in _SETTINGS or not any(part.startswith(".") or part in FILES.values() for part in parts)

    batches = watchfiles.watch(
        root,
        watch_filter=matters,
        step=_QUIET_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        if batch or number == 0:
            yield
