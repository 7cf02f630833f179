"""Tell which files have changed since they were indexed, for a reader that cannot wait for the index to catch up."""

import os
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.inventory import SourceFile, take_inventory
from graphify.notes.privacy import is_private_note
from graphify.notes.scan import EXCLUDED, UNSETTLED
from graphify.settings import vault_settings


class Changes(NamedTuple):
    """The files of which the index has an old state. Nothing of them may be quoted from it."""

    outdated: frozenset[str]
    edited: dict[str, str]  # those of them that may still be shown from the disk, each with its text's digest


def changes_since_indexing(index: Index, root: Path) -> Changes:
    """Compare the files with the index, and write nothing."""
    settings = vault_settings(root)
    listing = take_inventory(root, settings).listing
    stamps = index.stamps(hidden=False)
    touched = {path for path, stamp in stamps.items() if stamp == UNSETTLED or stamp != listing.stamps.get(path)}
    outdated = set()
    edited = {}
    for file in index.files(paths=touched):
        stamp = listing.stamps.get(file.path, EXCLUDED)
        if file.kind != "note" or stamp == EXCLUDED:
            outdated.add(file.path)
            continue
        on_disk = os.path.join(root, listing.respelled.get(file.path, file.path))
        content = SourceFile(file.path, on_disk, stamp, settings.max_file_mb).read()
        if content.digest != file.digest:
            outdated.add(file.path)
            if not content.problem and not is_private_note(content.text):
                edited[file.path] = content.digest
    # A journal repeats the pages that it links to, and one of them may be private now.
    linking = index.files(paths=index.linking(outdated - edited.keys()))
    journals = {file.path for file in linking if file.type.lower() == "journal"}
    edited = {path: digest for path, digest in edited.items() if path not in journals}
    return Changes(frozenset(outdated | journals), edited)
