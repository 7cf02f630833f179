"""Erase a memory from what was built from its note: indexes, exports and maps."""

import os
from contextlib import suppress
from pathlib import Path

from graphify import feedback
from graphify.build import NothingToBuildError, rebuild, rebuild_maps
from graphify.errors import GraphifyError
from graphify.export import FILES
from graphify.export.output import Output
from graphify.export.records import records_of
from graphify.folders import user_folder
from graphify.graph.communities import with_communities
from graphify.graph.history import history_file
from graphify.graph.read import read_graph
from graphify.index.database import Index, with_index
from graphify.index.reach import node_of_file
from graphify.index.reading import read_index
from graphify.index.refresh import refresh_search
from graphify.index.vectors import scrub_vectors, vectors_file
from graphify.memory.files import Files
from graphify.notes.exports import COPIES_LIST, EDITED, OUTPUT_FOLDER, is_export
from graphify.obsidian.colors import GRAPH_SETTINGS
from graphify.obsidian.place import Place, place_for, visible_files
from graphify.obsidian.write import remove_colors, remove_maps
from graphify.purging.traces import Traces
from graphify.ties import read_ties
from graphify.whereabouts.records import all_records, usual_name


def other_roots(root: Path, note: Path) -> list[Path]:
    """Return the other folders that have indexed the note: those above it, and vaults that it is joined to."""
    known = {Path(record.path) for record in all_records()}
    known.update(folder for folder in note.parents if (user_folder("cache") / usual_name(str(folder))).is_dir())
    found = []
    for other in sorted(known - {root}):
        with suppress(GraphifyError):  # another vault's damaged state is no reason to stop
            if other.is_dir() and node_of_file(other, note):
                found.append(other)
    return found


def erase_in_index(root: Path) -> None:
    """Bring another vault's index up to date, and scrub it."""
    read_index(root, lambda _: None, text=False)
    with_index(root, lambda index: scrub_index(index, root))


def scrub_index(index: Index, root: Path) -> None:
    """Wipe deleted text from the index. SQLite keeps it in free pages, in its log and in full-text segments."""
    refresh_search(index)
    if not index.scrub():
        feedback.warn("another graphify is reading the index, whose log keeps the text until that one ends")
    if vectors_file(root).exists():
        from graphify.recall.embed import drop_stale_vectors

        drop_stale_vectors(index, root)
        scrub_vectors(root)
    if history_file(root).exists():
        with_communities(root, *read_graph(index))


def erase_in_exports(root: Path, memory_id: str, traces: Traces) -> None:
    """Write each known export again as it was made. One for which that cannot be done goes, if it has the memory."""
    rewritten: set[Path] = set()
    known = [record.folder for record in records_of(root)]
    for folder in known:
        with suppress(GraphifyError, OSError):  # what is left is looked at below
            rewritten.update(folder / name for name in rebuild(root, folder))
    # Where exports are likely to be if our records of them were lost.
    projects = [Path(folder) for folder, vault in read_ties().items() if folder and Path(vault) == root]
    usual = [Path(os.path.realpath(folder / OUTPUT_FOLDER)) for folder in (Path.cwd(), root, *projects)]
    for folder in dict.fromkeys([*known, *usual]):
        for file in [*(folder / name for name in FILES.values()), *folder.glob(".graphify-*.tmp")]:
            if file not in rewritten and is_export(file) and holds_memory(file, memory_id, traces):
                _remove_export(file, is_edited=Output(root, folder).is_edited(file.name))
        for file in sorted(aside for name in FILES.values() for aside in folder.glob(f"{name}{EDITED}*")):
            if holds_memory(file, memory_id, traces):
                _remove_export(file, is_edited=True)
        place = place_for(root, folder)
        if place.is_copy and (place.vault / COPIES_LIST).exists():
            _erase_in_copies(place, memory_id, traces)


def _erase_in_copies(place: Place, memory_id: str, traces: Traces) -> None:
    """Remove a vault of copies that still has the note's copy, since it could not be written again."""
    copies = [path for path in visible_files(place.vault) if path.endswith(".md")]
    if any(memory_id in _text_of(place.vault / path) for path in copies):
        remove_maps(place)
        feedback.warn(f"{place.vault}: had the erased memory, so its copies and maps are removed")
    _warn_of(place, copies, traces)


def erase_in_maps(root: Path, traces: Traces) -> None:
    """Write the vault's own maps again. If that fails, they go."""
    place = place_for(root, root / OUTPUT_FOLDER)
    if place.is_copy:
        return
    try:
        rebuild_maps(root)
    except NothingToBuildError:
        pass  # it was the last note, and the maps went with it
    except GraphifyError as error:
        remove_maps(place)
        feedback.warn(f"{place.path}: the maps could not be written again, so they are removed: {error}")
    files = Files(root, set())
    if not place.files() and traces.are_in(files.read(GRAPH_SETTINGS) or ""):  # colour groups may outlive the maps
        remove_colors(files)
    _warn_of(place, place.files(), traces)


def _warn_of(place: Place, paths: list[str], traces: Traces) -> None:
    """Warn of files that still have the memory. Those that the user edited or made read-only are not rewritten."""
    for path in paths:
        if (place.vault / path).exists() and traces.are_in(f"{path}\n{_text_of(place.vault / path)}"):
            feedback.warn(f"{place.vault / path}: still has words of the erased memory")


def _remove_export(file: Path, is_edited: bool) -> None:
    if is_edited:
        feedback.warn(f"{file}: still has the erased memory; you have edited it, so it is yours to change")
        return
    try:
        file.unlink()
    except OSError as error:
        feedback.warn(f"{file}: still has the erased memory, and cannot be removed: {error.strerror}")
    else:
        feedback.warn(f"{file}: had the erased memory, and is removed; `graphify build` writes it again")


def holds_memory(file: Path, memory_id: str, traces: Traces) -> bool:
    """Tell whether a file has the memory's id or words."""
    text = _text_of(file)
    return memory_id in text or traces.are_in(text)


def _text_of(file: Path) -> str:
    return file.read_bytes().decode(errors="replace") if file.is_file() else ""
