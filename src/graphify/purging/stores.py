"""Erase a memory's words from the per-user folders: the databases, the logs and the copies of replaced files."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from graphify import feedback
from graphify.atomic import write_atomically
from graphify.autopilot.telegram.store import open_store, store_file
from graphify.buffer import buffer_file, using_buffer
from graphify.errors import GraphifyError
from graphify.folders import user_folder, vault_folder
from graphify.hook_log import log_file
from graphify.notes.exports import EXPORT_NAMES, is_export
from graphify.purging.derived import _holds
from graphify.purging.traces import Traces
from graphify.whereabouts.identity import identity_of
from graphify.whereabouts.records import read_record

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
_VAULT_FOLDER = re.compile(r".*-[0-9a-f]{12}(?:\.\d+)?")


def erase_in_buffer(root: Path, traces: Traces) -> None:
    if buffer_file(root).exists():
        with using_buffer(root) as buffer:
            _run(buffer, _IN_THE_BUFFER, traces)


def erase_in_telegram(root: Path, traces: Traces) -> None:
    if store_file(root).exists():
        with open_store(root) as store, store:
            _run(store, _IN_TELEGRAM, traces)


def erase_in_files(root: Path, traces: Traces) -> None:
    _erase_in_files(vault_folder("state", root), traces)


def erase_in_state(state: Path, traces: Traces) -> None:
    """For the state folder of a vault that cannot be opened. All else stays, since the vault may come back."""
    _erase_in_files(state, traces)
    for file in state.glob("*.json"):
        text = _text_of(file)
        if file.name != "vault.json" and (erased := _erased_column(text, traces)) != text:
            write_atomically(file, [erased.encode(errors="surrogateescape")])
    for name, statements in (("buffer.sqlite", _IN_THE_BUFFER), ("telegram.sqlite", _IN_TELEGRAM)):
        if (state / name).exists():
            try:
                with closing(sqlite3.connect(state / name, isolation_level=None)) as db:
                    _run(db, (*statements, "VACUUM"), traces)
            except sqlite3.Error as error:
                raise GraphifyError(f"{state / name}: {error}") from error


def _erase_in_files(state: Path, traces: Traces) -> None:
    """A replaced file may be the only copy of its other lines, so like a log it loses the memory's words alone."""
    logs = [log_file(), log_file().with_suffix(".old"), *state.glob("*.log")]
    for file in filter(Path.is_file, [*logs, *state.glob("replaced/**/*")]):
        if traces.are_in(text := _text_of(file)):
            write_atomically(file, [traces.erased_from(text).encode(errors="surrogateescape")])
    # Nothing reads these again: databases that were set aside, and the drafts of processes that were killed.
    for file in [*state.glob("*-damaged-*"), *state.glob(".graphify-*.tmp")]:
        with suppress(FileNotFoundError):
            if traces.are_in(_text_of(file)):
                file.unlink()


def _text_of(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def _run(db: sqlite3.Connection, statements: tuple[str, ...], traces: Traces) -> None:
    db.create_function("holds", 1, lambda value: _erased_column(value, traces) != value)
    db.create_function("erased", 1, lambda value: _erased_column(value, traces))
    for statement in statements:
        db.execute(statement)


def _erased_column(value: Any, traces: Traces) -> Any:
    """A column may hold JSON, whose escapes hide the words."""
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
    """The names of the cache and state folders whose vault is not known to be in its place."""
    names = {folder.name for kind in (user_folder("cache"), user_folder("state")) for folder in kind.glob("*/")}
    return sorted(name for name in names if _VAULT_FOLDER.fullmatch(name) and not _is_in_place(name))


def erase_in_former_vault(name: str, memory_id: str, traces: Traces) -> None:
    """Drop its cache, and erase the memory's words from its state."""
    cache, state = user_folder("cache") / name, user_folder("state") / name
    record = read_record(name)
    is_gone = record is not None and not os.path.isdir(record.path)
    had_memory = any(_holds(file, memory_id, traces) for file in cache.glob("index.sqlite*"))
    if not is_gone and not had_memory and (cache / "index.sqlite").exists():
        return  # another vault, not opened since the upgrade; if it has moved, it is recognised by its index
    for entry in list(cache.glob("*")):
        if entry.is_dir():
            shutil.rmtree(entry)
        elif not entry.name.startswith("exports-"):  # a receipt has no text, and says where exports are
            entry.unlink(missing_ok=True)
    # Communities are named after parts of titles, which are too short to be recognised.
    if had_memory or _holds(state / "communities.json", memory_id, traces):
        (state / "communities.json").unlink(missing_ok=True)
    for receipt in [*cache.glob("exports-*.json"), *state.glob("output-*.json")]:
        with suppress(ValueError, TypeError, LookupError):
            _name_exports(state / json.loads(receipt.read_bytes())["folder"], memory_id, traces)
    erase_in_state(state, traces)


def _name_exports(folder: Path, memory_id: str, traces: Traces) -> None:
    """They cannot be built again, and may be all that is left of that vault, so they stay."""
    files = [folder / name for name in sorted(EXPORT_NAMES)]
    if names := [file.name for file in files if is_export(file) and _holds(file, memory_id, traces)]:
        feedback.warn(f"{folder}: exports of a former vault still have the erased memory: {', '.join(names)}")


def _is_in_place(name: str) -> bool:
    record = read_record(name)
    identity = identity_of(record.path) if record else None
    return bool(record and identity and identity.matches(record.identity))
