"""Erase a memory from all that is kept outside the notes: indexes, exports, maps, databases, logs and backups."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from graphify.automation.telegram.store import open_store, store_file
from graphify.build import NothingToBuildError, rebuild, rebuild_maps
from graphify.errors import GraphifyError
from graphify.export.obsidian.colors import GRAPH_SETTINGS
from graphify.export.obsidian.place import MapLocation, place_for, visible_files
from graphify.export.obsidian.write import remove_colors, remove_maps
from graphify.export.output import OutputFolder, records_of
from graphify.graph.communities import with_communities
from graphify.graph.history import history_file
from graphify.index.database import Index, with_index
from graphify.index.inventory import node_of_file
from graphify.index.narrowing import narrowed
from graphify.index.refresh import read_index, refresh_search
from graphify.index.vectors import scrub_vectors, vectors_file
from graphify.memory.files import Files
from graphify.notes.exports import COPIES_LIST, EDITED, EXPORT_NAMES, FILES, OUTPUT_FOLDER, is_export
from graphify.purge.traces import Traces
from graphify.support import feedback
from graphify.support.atomic import write_atomically
from graphify.support.buffer import buffer_file, using_buffer
from graphify.support.file_access import delete_file, patiently, read_bytes
from graphify.support.folders import user_folder
from graphify.support.graph_folders import (
    REPOSITORIES,
    drop_absent_indexes,
    graph_of,
    graphed_repository,
    present_repositories,
    recorded_repositories,
)
from graphify.support.hook_log import log_file
from graphify.support.project_bindings import read_bindings
from graphify.support.vault_identity.records import all_records, default_folder_name, folder_id, read_record

_IN_THE_BUFFER = (
    "DELETE FROM observations WHERE holds(subject) OR holds(detail)",
    "DELETE FROM results WHERE holds(result)",
    "DELETE FROM jobs WHERE holds(payload)",
    "DELETE FROM questions WHERE holds(question)",
    "UPDATE meta SET value = erased(value) WHERE holds(value)",
    "PRAGMA wal_checkpoint(TRUNCATE)",
)
_IN_TELEGRAM = (
    "UPDATE updates SET heard = NULL WHERE holds(heard)",
    "DELETE FROM outbox WHERE holds(body) OR card IN (SELECT id FROM cards WHERE holds(card))",
    "DELETE FROM shown WHERE card IN (SELECT id FROM cards WHERE holds(card))",
    "DELETE FROM cards WHERE holds(card)",
    "DELETE FROM told WHERE holds(key)",
    "UPDATE for_agent SET text = erased(text) WHERE holds(text)",
)
_ESCAPE = re.compile(r"&#?\w+;|\\u[0-9a-fA-F]{4}|\\[nrt]")  # as XML, JSON and Cypher write punctuation
_VAULT_FOLDER = re.compile(r".*-[0-9a-f]{12}(?:\.\d+)?")


def other_roots(root: Path, note: Path) -> list[Path]:
    """Return the other folders that have indexed the note: those above it, and vaults that it is joined to."""
    known = {Path(record.path) for record in all_records()}
    cache = user_folder("cache")
    known.update(folder for folder in note.parents if (cache / default_folder_name(str(folder))).is_dir())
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
        with narrowed(index) if graphed_repository.get() else nullcontext():
            with_communities(root, index)


def erase_in_absent_repositories(root: Path) -> None:
    """Drop the index and the community names of each repository that has moved or gone, and warn of its exports."""
    drop_absent_indexes(root)
    for repository in set(recorded_repositories(root)) - set(present_repositories(root)):
        with graph_of(repository):
            delete_file(history_file(root))
        advice = "if it was moved, run `graphify build` in it, since its exports may have the erased memory"
        feedback.warn(f"{repository.folder}: has a graph but is no longer there; {advice}")


def erase_in_exports(root: Path, memory_id: str, traces: Traces) -> None:
    """Write each known export again as it was made. One for which that cannot be done goes, if it has the memory."""
    rewritten: set[Path] = set()
    known = [record.folder for record in records_of(root)]
    for folder in known:
        with suppress(GraphifyError, OSError):  # what is left is looked at below
            rewritten.update(folder / name for name in rebuild(root, folder))
    # Where exports are likely to be if our records of them were lost.
    projects = [Path(folder) for folder, vault in read_bindings().items() if folder and Path(vault) == root]
    usual = [Path(os.path.realpath(folder / OUTPUT_FOLDER)) for folder in (Path.cwd(), root, *projects)]
    for folder in dict.fromkeys(known if graphed_repository.get() else [*known, *usual]):
        for file in [*(folder / name for name in FILES.values()), *folder.glob(".graphify-*.tmp")]:
            if file not in rewritten and is_export(file) and _holds_memory(file, memory_id, traces):
                _remove_export(file, is_edited=OutputFolder(root, folder).is_edited(file.name))
        for file in sorted(aside for name in FILES.values() for aside in folder.glob(f"{name}{EDITED}*")):
            if _holds_memory(file, memory_id, traces):
                _remove_export(file, is_edited=True)
        place = place_for(root, folder)
        if place.is_copy and (place.vault / COPIES_LIST).exists():
            _erase_in_copies(place, memory_id, traces)


def _erase_in_copies(place: MapLocation, memory_id: str, traces: Traces) -> None:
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


def _warn_of(place: MapLocation, paths: list[str], traces: Traces) -> None:
    """Warn of files that still have the memory. Those that the user edited or made read-only are not rewritten."""
    for path in paths:
        if (place.vault / path).exists() and traces.are_in(f"{path}\n{_text_of(place.vault / path)}"):
            feedback.warn(f"{place.vault / path}: still has words of the erased memory")


def _remove_export(file: Path, is_edited: bool) -> None:
    if is_edited:
        feedback.warn(f"{file}: still has the erased memory; you have edited it, so it is yours to change")
        return
    try:
        delete_file(file)
    except OSError as error:
        feedback.warn(f"{file}: still has the erased memory, and cannot be removed: {error.strerror}")
    else:
        feedback.warn(f"{file}: had the erased memory, and is removed; `graphify build` writes it again")


def _holds_memory(file: Path, memory_id: str, traces: Traces) -> bool:
    """Tell whether a file has the memory's id or words, also with an export's escapes between them."""
    text = _text_of(file)
    return memory_id in text or traces.are_in(text) or traces.are_in(_ESCAPE.sub(" ", text))


def erase_in_buffer(root: Path, traces: Traces) -> None:
    """Erase the memory's words from the events and jobs that hooks have buffered."""
    if buffer_file(root).exists():
        with using_buffer(root) as buffer:
            _run_erasing(buffer, _IN_THE_BUFFER, traces)


def erase_in_telegram(root: Path, traces: Traces) -> None:
    """Erase the memory's words from the Telegram bot's database."""
    if store_file(root).exists():
        with open_store(root) as store, store:
            _run_erasing(store, _IN_TELEGRAM, traces)


def _erase_in_former_state(state: Path, traces: Traces) -> None:
    """Erase the words from the state of a vault that cannot be opened. All else stays, since it may come back."""
    erase_in_files(state, traces)
    for file in state.glob("*.json"):
        text = _text_of(file)
        if file.name != "vault.json" and (erased := _erased_column(text, traces)) != text:
            write_atomically(file, [erased.encode(errors="surrogateescape")])
    for name, statements in (("buffer.sqlite", _IN_THE_BUFFER), ("telegram.sqlite", _IN_TELEGRAM)):
        if (state / name).exists():
            try:
                with closing(sqlite3.connect(state / name, isolation_level=None)) as db:
                    _run_erasing(db, (*statements, "VACUUM"), traces)
            except sqlite3.Error as error:
                raise GraphifyError(f"{state / name}: {error}") from error


def erase_in_files(state: Path, traces: Traces) -> None:
    """Erase the words alone from logs and replaced files, which may be the only copy of their other lines."""
    logs = [log_file(), log_file().with_suffix(".old"), *state.glob("*.log")]
    for file in filter(Path.is_file, [*logs, *state.glob("replaced/**/*")]):
        if traces.are_in(text := _text_of(file)):
            write_atomically(file, [traces.erased_from(text).encode(errors="surrogateescape")])
    # Nothing reads these again: databases that were set aside, and the drafts of processes that were killed.
    for file in [*state.glob("*-damaged-*"), *state.glob(".graphify-*.tmp")]:
        with suppress(FileNotFoundError):
            if traces.are_in(_text_of(file)):
                delete_file(file)


def _text_of(file: Path) -> str:
    return read_bytes(file).decode(errors="surrogateescape") if file.is_file() else ""


def _run_erasing(db: sqlite3.Connection, statements: tuple[str, ...], traces: Traces) -> None:
    db.create_function("holds", 1, lambda value: _erased_column(value, traces) != value)
    db.create_function("erased", 1, lambda value: _erased_column(value, traces))
    for statement in statements:
        db.execute(statement)


def _erased_column(value: Any, traces: Traces) -> Any:
    """Erase the words from a value. It may be JSON, whose escapes would hide them."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            parsed = json.loads(value)
            erased = _erased_value(parsed, traces)
            return value if erased == parsed else json.dumps(erased)
    return _erased_value(value, traces)


def _erased_value(value: Any, traces: Traces) -> Any:
    if isinstance(value, dict):
        return {key: _erased_value(item, traces) for key, item in value.items()}
    if isinstance(value, list):
        return [_erased_value(item, traces) for item in value]
    return traces.erased_from(value) if isinstance(value, str) else value


def former_vaults() -> list[str]:
    """Return the names of the cache and state folders whose vault was moved, copied or deleted."""
    names = {folder.name for kind in (user_folder("cache"), user_folder("state")) for folder in kind.glob("*/")}
    former = []
    for name in sorted(filter(_VAULT_FOLDER.fullmatch, names)):
        record = read_record(name)
        identity = folder_id(record.path) if record else None
        if not (record and identity and identity.matches(record.identity)):
            former.append(name)
    return former


def erase_in_former_vault(name: str, memory_id: str, traces: Traces) -> None:
    """Drop a former vault's cache, and erase the memory's words from its state."""
    cache = user_folder("cache") / name
    state = user_folder("state") / name
    record = read_record(name)
    is_gone = record is not None and not os.path.isdir(record.path)
    had_memory = any(_holds_memory(file, memory_id, traces) for file in cache.glob("index.sqlite*"))
    if not is_gone and not had_memory and (cache / "index.sqlite").exists():
        return  # another vault, not opened since the upgrade; if it has moved, it is recognised by its index
    for entry in list(cache.glob("*")):
        if entry.is_dir():
            patiently(partial(shutil.rmtree, entry))
        elif not entry.name.startswith("exports-"):  # a receipt has no text, and says where exports are
            delete_file(entry)
    # Communities are named after parts of titles, which are too short to be recognised.
    if had_memory or _holds_memory(state / "communities.json", memory_id, traces):
        delete_file(state / "communities.json")
        for history in state.glob(f"{REPOSITORIES}/*/communities.json"):
            delete_file(history)
    for receipt in [*cache.glob("exports-*.json"), *state.glob("output-*.json")]:
        with suppress(ValueError, TypeError, LookupError):
            _warn_of_exports(state / json.loads(read_bytes(receipt))["folder"], memory_id, traces)
    _erase_in_former_state(state, traces)


def _warn_of_exports(folder: Path, memory_id: str, traces: Traces) -> None:
    """Warn of exports with the memory. They stay: they cannot be rebuilt, and may be all that is left of a vault."""
    files = [folder / name for name in sorted(EXPORT_NAMES)]
    if names := [file.name for file in files if is_export(file) and _holds_memory(file, memory_id, traces)]:
        feedback.warn(f"{folder}: exports of a former vault still have the erased memory: {', '.join(names)}")
