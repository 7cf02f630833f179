"""Bring graph.html up to date, and make an address that opens it at a note."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from graphify.build import BuildOptions, build
from graphify.export.access import ignore_exports
from graphify.export.output import OutputFolder
from graphify.graph.history import history_file, read_history
from graphify.notes.exports import FILES, FORWARDER, OUTPUT_FOLDER, SIGNATURE
from graphify.support import feedback
from graphify.support.atomic import modes_at_most, write_atomically

_PAGE = """<!doctype html>
<!-- {signature} -->
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>graphify</title>
<a href="{address}">Open the graph</a>
"""


@dataclass(frozen=True)
class Explorer:
    """Where a browser finds a note in the explorer."""

    url: str


def explorer_at(root: Path, path: str) -> Explorer:
    """Build graph.html in the vault's output folder, and return an address that leads to the note in it."""
    out = root / OUTPUT_FOLDER
    record = OutputFolder(root, out).record
    # A folder that was built for sharing must not gain text.
    has_text = record is None or all(file.text for file in record.files.values())
    method = read_history(history_file(root)).method
    options = BuildOptions(formats=["html"], method=method, fresh=False, force=False, text=has_text, obsidian=False)
    for warning in build(root, out, options).warnings:
        feedback.warn(warning)

    # Desktops drop the fragment of a file's address on the way to the browser, so a page of its own forwards there.
    address = f"{FILES['html']}#{urlencode({'note': path})}"
    for warning in ignore_exports(out, [FORWARDER]):
        feedback.warn(warning)
    with modes_at_most(0o600):
        write_atomically(out / FORWARDER, [_PAGE.format(signature=SIGNATURE, address=escape(address)).encode()])
    return Explorer((out / FORWARDER).as_uri())
