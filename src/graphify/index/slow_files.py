"""Run OCR and transcription on the files that wait for it. This holds no lock, so other commands go on meanwhile."""

from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.inventory import Inventory, SourceFile, readings_folder
from graphify.notes.scan import ATTACHMENT
from graphify.sources.readers import reader_of
from graphify.sources.reading import NO_CAPTION, UNREAD, cached_file, read_blocking
from graphify.support import feedback
from graphify.support.file_access import delete_file
from graphify.support.sql import EACH, each


def read_slow_files(index: Index, root: Path, inventory: Inventory) -> bool:
    """Return whether any was read, so that a refresh is due. Each is cached at once: a stopped build resumes."""
    cache = readings_folder(root)
    broken = set()
    done = []
    query = "SELECT path, digest, problem FROM files WHERE problem = ? OR problem GLOB ? ORDER BY path"
    waiting = index.execute(query, [UNREAD, f"{NO_CAPTION}*"]).fetchall()
    for path, digest, problem in feedback.track(waiting, "Reading images, scans and recordings", len(waiting)):
        if (use := inventory.readers.get(path)) is None or use.reader in broken:
            continue
        source = SourceFile(path, inventory.listing.respelled[path], "", use.max_mb, use.reader, use.setup)
        try:
            cached = cached_file(cache, digest)
            if problem != UNREAD or not cached.exists():
                read_blocking(use.reader, Path(source.on_disk), cached)
                if source.read().digest != digest:  # it was moved or changed meanwhile, so that was other content
                    delete_file(cached)
            done.append(path)
        except GraphifyError as error:
            feedback.warn(f"{path} and its like wait for the next build: {error}")
            broken.add(use.reader)
    if done:
        with index.transaction(writing=True):
            index.execute(f"UPDATE files SET stamp = '', digest = '' WHERE path IN {EACH}", [each(done)])
            index.write_meta("listing", None)
    return bool(done)


def drop_unused_readings(index: Index, root: Path) -> None:
    """Delete the cached text of deleted files. It all stays while there are attachments that may be asked for again."""
    if not any(reader_of(path) for (path,) in index.execute("SELECT path FROM files WHERE stamp = ?", [ATTACHMENT])):
        used = {digest for (digest,) in index.execute("SELECT digest FROM files JOIN facts USING (id)")}
        for file in readings_folder(root).glob("*.json"):
            if file.name.partition("-")[0] not in used:
                delete_file(file)
