"""Render the exports that are out of date, on as many cores as are of use, and move them into place."""

from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from graphify.export.contents import ExportContents
from graphify.export.drafts import drafting
from graphify.export.output import Draft
from graphify.export.sharing import SecondProcess
from graphify.index.workers import Workers
from graphify.notes.exports import FILES
from graphify.support import feedback

_FORMATS = {name: form for form, name in FILES.items()}
_DRAWN = {FILES["html"], FILES["svg"], FILES["graphml"]}  # these need the layout

Replace = Callable[[dict[str, Draft]], None]  # moves drafts into place, by the names of their exports


def write_exports(
    names: list[str], contents: ExportContents, folder: Path, *, replace: Replace, pool: Workers, second: SecondProcess
) -> None:
    """Write the named exports to the folder, with the help of the second process or else of a running pool."""
    shared = second.write(contents, names)
    own = [name for name in names if name not in shared]
    if pool.count > 1 and not shared and not _DRAWN.isdisjoint(own):
        contents.start_layout(pool)
        own.sort(key=_DRAWN.__contains__)  # the others are rendered meanwhile
    if own:
        _write_here(own, contents, folder, replace)
    if shared:
        if drafts := second.drafts():
            replace(drafts)
            second.dismiss()
        else:
            _write_here(shared, contents, folder, replace)


def _write_here(names: list[str], contents: ExportContents, folder: Path, replace: Replace) -> None:
    """Render the exports one after the other, and replace the old ones once all are on the disk."""
    with ExitStack() as stack:
        started = {}
        for name in feedback.track(names, "Writing exports", len(names)):
            chunks = import_module(f"graphify.export.as_{_FORMATS[name]}").render(contents)
            started[name] = stack.enter_context(drafting(folder / name, chunks))
        replace({name: finish() for name, finish in started.items()})
