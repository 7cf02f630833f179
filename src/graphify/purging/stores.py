"""Erase a memory's words from the per-user folders: databases, logs, replaced files and what former vaults left."""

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
from graphify.folders import user_folder
from graphify.hook_log import log_file
from graphify.notes.exports import EXPORT_NAMES, is_export
from graphify.purging.derived import holds_memory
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
                file.unlink()


def _text_of(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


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
        identity = identity_of(record.path) if record else None
        if not (record and identity and identity.matches(record.identity)):
            former.append(name)
    return former


def erase_in_former_vault(name: str, memory_id: str, traces: Traces) -> None:
    """Drop a former vault's cache, and erase the memory's words from its state."""
    cache, state = user_folder("cache") / name, user_folder("state") / name
    record = read_record(name)
    is_gone = record is not None and not os.path.isdir(record.path)
    had_memory = any(holds_memory(file, memory_id, traces) for file in cache.glob("index.sqlite*"))
    if not is_gone and not had_memory and (cache / "index.sqlite").exists():
        return  # another vault, not opened since the upgrade; if it has moved, it is recognised by its index
    for entry in list(cache.glob("*")):
        if entry.is_dir():
            shutil.rmtree(entry)
        elif not entry.name.startswith("exports-"):  # a receipt has no text, and says where exports are
            entry.unlink(missing_ok=True)
    # Communities are named after parts of titles, which are too short to be recognised.
    if had_memory or holds_memory(state / "communities.json", memory_id, traces):
        (state / "communities.json").unlink(missing_ok=True)
    for receipt in [*cache.glob("exports-*.json"), *state.glob("output-*.json")]:
        with suppress(ValueError, TypeError, LookupError):
            _warn_of_exports(state / json.loads(receipt.read_bytes())["folder"], memory_id, traces)
    _erase_in_former_state(state, traces)


def _warn_of_exports(folder: Path, memory_id: str, traces: Traces) -> None:
    """Warn of exports with the memory. They stay: they cannot be rebuilt, and may be all that is left of a vault."""
    files = [folder / name for name in sorted(EXPORT_NAMES)]
    if names := [file.name for file in files if is_export(file) and holds_memory(file, memory_id, traces)]:
        feedback.warn(f"{folder}: exports of a former vault still have the erased memory: {', '.join(names)}")
