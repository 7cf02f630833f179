"""A vault for a folder that is none: copies of its notes at their own paths, so that links lead where they did."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import Any

from graphify import feedback
from graphify.atomic import narrow
from graphify.errors import GraphifyError
from graphify.export.contents import Contents
from graphify.memory.files import Files
from graphify.notes.exports import COPIES_LIST
from graphify.notes.page_copies import without_page_copies
from graphify.notes.paths import kind_of, unresolved_id
from graphify.notes.quotable import quotable_file
from graphify.notes.resolve import Resolver
from graphify.obsidian.prose import link
from graphify.settings import vault_settings
from graphify.state_files import DamagedError, read_state_file

_LIST_VERSION = 1


def copy_notes(root: Path, files: Files, contents: Contents, respelled: dict[str, str]) -> tuple[bool, list[str]]:
    """Whether a file changed, and warnings. A copy that the user has edited is neither replaced nor removed."""
    return keep_copies(files, _wanted(root, contents, respelled))


def keep_copies(files: Files, wanted: Iterable[tuple[str, bytes]]) -> tuple[bool, list[str]]:
    """Write these copies, given by path and content, and remove the others."""
    old = _read_list(files)
    new, changed, edited = {}, False, []
    try:
        for path, data in wanted:
            file, new[path] = files.locate(path), _digest(data)
            if (found := _digest_of(file)) == new[path]:
                continue
            if found in (None, old.get(path)):
                _write(file, data)
                changed = True
            else:
                edited.append(path)
                new[path] = old.get(path, "")
        for path in sorted(old.keys() - new.keys()):
            if (found := _digest_of(file := files.locate(path))) == old[path]:
                file.unlink()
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


def _wanted(root: Path, contents: Contents, respelled: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    graph = contents.graph
    notes = [node for node, attributes in graph.nodes.items() if attributes["kind"] in ("note", "canvas")]
    if not contents.text:
        yield from _outlines(contents, notes)
        return
    linked = [
        node for node, attributes in graph.nodes.items() if attributes["kind"] == "attachment" and graph.ties[node]
    ]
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
    """A file's bytes, less what is hidden in it. A note that a build cannot read may be private, so it has none."""
    if kind_of(path) in ("note", "canvas"):
        if not file.is_file() or file.stat().st_size > most_bytes:
            return b""
        return quotable_file(path, file.read_bytes().decode().encode())
    return quotable_file(path, file.read_bytes())


def _outlines(contents: Contents, notes: list[str]) -> Iterator[tuple[str, bytes]]:
    """Without text, a note is the list of the notes that it links."""
    nodes = contents.graph.nodes
    targets: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for one in contents.graph.links:
        if one["relation"] != "mentions" and nodes[one["target"]]["kind"] in ("note", "canvas"):
            targets[one["source"]][one["target"]] = None
    for note in notes:
        lines = "".join(f"- {link(target, nodes[target]['label'])}\n" for target in targets[note])
        yield note, lines.encode() if nodes[note]["kind"] == "note" else b"{}"


def _read_list(files: Files) -> dict[str, str]:
    try:
        copies = read_state_file(files.locate(COPIES_LIST), _LIST_VERSION, _parse_list)
    except DamagedError:
        return {}  # copies that still equal their notes are taken up again
    if copies is None:
        if files.root.is_dir() and any(files.root.iterdir()):
            raise GraphifyError(f"{files.root}: was not written by this graphify; move it, or choose another --out")
        _write_list(files, {})
    return copies or {}


def _parse_list(stored: dict[str, Any]) -> dict[str, str]:
    return {path: str(digest) for path, digest in stored["copies"].items()}


def _write_list(files: Files, copies: dict[str, str]) -> None:
    files.edit(
        COPIES_LIST, lambda _: json.dumps({"version": _LIST_VERSION, "copies": copies}, sort_keys=True), start=""
    )


def _write(file: Path, data: bytes) -> None:
    """In one step, but without waiting for the disk: there may be thousands, and each can be made again."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".graphify-{os.getpid()}.tmp")
    draft.touch()
    narrow(draft)
    draft.write_bytes(data)
    draft.replace(file)


def _digest_of(file: Path) -> str | None:
    return _digest(file.read_bytes()) if file.exists() else None


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
