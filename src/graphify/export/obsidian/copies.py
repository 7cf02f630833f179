"""Make a vault for a plain folder: copies of its notes at their own paths, so that links lead where they did."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import Any

from graphify.errors import GraphifyError
from graphify.export.contents import ExportContents
from graphify.export.obsidian.links import link
from graphify.export.related_lines import markdown_to_export
from graphify.memory.files import Files
from graphify.notes.exports import COPIES_LIST
from graphify.notes.page_copies import without_page_copies
from graphify.notes.paths import kind_of, unresolved_id
from graphify.notes.quotable import quotable_file
from graphify.notes.resolve import Resolver
from graphify.settings import vault_settings
from graphify.support import feedback
from graphify.support.atomic import restrict_mode
from graphify.support.file_access import delete_file, read_bytes, replace_file
from graphify.support.paths import long_path
from graphify.support.state_files import DamagedError, read_state_file

_LIST_VERSION = 1


def keep_copies(files: Files, wanted: Iterable[tuple[str, bytes]]) -> tuple[bool, list[str]]:
    """Write these copies and remove the rest, except edited ones. Return whether any changed, and warnings."""
    old = _read_list(files)
    new = {}
    changed = False
    edited = []
    try:
        for path, data in wanted:
            file = long_path(files.locate(path))
            new[path] = _digest(data)
            if (found := _digest_of(file)) == new[path]:
                continue
            if found in (None, old.get(path)):
                # Atomic, but with no wait for the disk: there may be thousands, and each can be made again.
                file.parent.mkdir(parents=True, exist_ok=True)
                draft = file.with_name(f".graphify-{os.getpid()}.tmp")
                draft.touch()
                restrict_mode(draft)
                draft.write_bytes(data)
                replace_file(draft, file)
                changed = True
            else:
                edited.append(path)
                new[path] = old.get(path, "")
        for path in sorted(old.keys() - new.keys()):
            file = long_path(files.locate(path))
            if (found := _digest_of(file)) == old[path]:
                delete_file(file)
                changed = True
                with suppress(OSError):  # it stops at the first folder that is not empty
                    os.removedirs(file.parent)
            elif found:
                edited.append(path)
                new[path] = old[path]
        old = {}
    except OSError as error:
        raise GraphifyError(f"{error.filename or files.root}: {error.strerror}") from error
    finally:  # also when interrupted, or the copies made so far would pass for the user's
        _write_list(files, old | new)
    return changed, [f"{files.root / path}: was edited here, so it is left as it is" for path in edited]


def note_copies(root: Path, contents: ExportContents, respelled: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each note and linked attachment, without private text."""
    graph = contents.graph
    notes = [node for node, attributes in graph.nodes.items() if attributes["kind"] in ("note", "canvas")]
    if not contents.text:  # a note is then the list of the notes that it links to
        targets: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for edge in graph.links:
            target = graph.nodes[edge["target"]]
            if edge["relation"] != "mentions" and target["kind"] in ("note", "canvas"):
                targets[edge["source"]][edge["target"]] = target["label"]
        for note in notes:
            lines = "".join(f"- {link(path, label)}\n" for path, label in targets[note].items())
            yield note, lines.encode() if graph.nodes[note]["kind"] == "note" else b"{}"
        return
    linked = [node for node, about in graph.nodes.items() if about["kind"] == "attachment" and graph.adjacency[node]]
    most_bytes = vault_settings(root).max_file_mb * 1_000_000
    resolver = Resolver(notes + linked)

    def is_hidden(source: str, target: str) -> bool:
        return resolver.resolve(target, source) is None and unresolved_id(target) not in graph.nodes

    for path in feedback.track(notes + linked, "Copying notes", len(notes) + len(linked)):
        try:
            data = _quotable_copy(path, root / respelled.get(path, path), most_bytes)
            if str(graph.nodes[path].get("type")).lower() == "journal":
                data = without_page_copies(data.decode().replace("\r\n", "\n"), partial(is_hidden, path)).encode()
        except (OSError, UnicodeDecodeError):  # the build has warned of it, and links still need a file
            data = b""
        yield path, data


def _quotable_copy(path: str, file: Path, most_bytes: float) -> bytes:
    """Return a file's bytes, less what is hidden. A note that a build cannot read may be private, so it is empty."""
    if kind_of(path) in ("note", "canvas"):
        if not file.is_file() or file.stat().st_size > most_bytes:
            return b""
        return quotable_file(path, markdown_to_export(read_bytes(file).decode()).encode())
    return quotable_file(path, read_bytes(file))


def _read_list(files: Files) -> dict[str, str]:
    def parse(stored: dict[str, Any]) -> dict[str, str]:
        return {path: str(digest) for path, digest in stored["copies"].items()}

    try:
        copies = read_state_file(files.locate(COPIES_LIST), _LIST_VERSION, parse)
    except DamagedError:
        return {}  # copies that still equal their notes are taken up again
    if copies is None:
        if files.root.is_dir() and any(files.root.iterdir()):
            raise GraphifyError(f"{files.root}: was not written by this graphify; move it, or choose another --out")
        _write_list(files, {})
    return copies or {}


def _write_list(files: Files, copies: dict[str, str]) -> None:
    text = json.dumps({"version": _LIST_VERSION, "copies": copies}, sort_keys=True)
    files.edit(COPIES_LIST, lambda _: text, start="")


def _digest_of(file: Path) -> str | None:
    return _digest(read_bytes(file)) if file.exists() else None


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
