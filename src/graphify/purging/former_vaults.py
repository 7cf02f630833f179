"""Erase a memory from the caches and state that vaults left behind when they were moved, copied or deleted."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from graphify import feedback
from graphify.folders import user_folder
from graphify.notes.exports import EXPORT_NAMES, is_export
from graphify.purging.stores import erase_in_state
from graphify.purging.traces import Traces
from graphify.whereabouts.identity import identity_of
from graphify.whereabouts.records import read_record

_VAULT_FOLDER = re.compile(r".*-[0-9a-f]{12}(?:\.\d+)?")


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


def _holds(file: Path, memory_id: str, traces: Traces) -> bool:
    text = file.read_bytes().decode(errors="replace") if file.is_file() else ""
    return memory_id in text or traces.are_in(text)
