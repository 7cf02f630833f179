"""Bring up to date what is made from the notes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify.build import rebuild, rebuild_maps
from graphify.errors import GraphifyError
from graphify.export.records import records_of
from graphify.graph.communities import with_communities
from graphify.graph.read import read_graph
from graphify.index.reading import read_index
from graphify.index.refresh import has_notes
from graphify.index.vectors import vectors_file
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.ties import read_ties
from graphify.views.ledger import folders_with_views
from graphify.views.refresh import refresh_views


def refresh_all(root: Path, folders: set[Path], problem: Callable[[str], None]) -> None:
    """`folders` are the projects that were worked in. One step that fails stops no other."""
    tied = {Path(folder) for folder, vault in read_ties().items() if folder and Path(vault) == root}
    projects = sorted(folder for folder in {*folders, *tied, *folders_with_views(root)} if folder.is_dir())
    steps: list[Callable[[], object]] = [partial(refresh_views, root, folder) for folder in projects]
    for step in [*steps, *_graph_steps(root)]:
        try:
            step()
        except (GraphifyError, OSError) as error:
            problem(f"Not refreshed: {error}")


def _graph_steps(root: Path) -> list[Callable[[], object]]:
    """Exports are built again as they were last built. One under another name than the usual may be a snapshot."""
    steps: list[Callable[[], object]] = [
        partial(rebuild, root, record.folder)
        for record in records_of(root)
        if record.folder.name == OUTPUT_FOLDER and record.folder.is_dir()
    ]
    if not steps:
        steps.append(
            partial(read_index, root, lambda index: has_notes(index) and with_communities(root, *read_graph(index)))
        )
    steps.append(partial(rebuild_maps, root))
    if vectors_file(root).exists():
        from graphify.recall.embed import embed

        steps.append(partial(embed, root))
    return steps
