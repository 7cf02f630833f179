"""Count a project's learning markers that are not saved yet. A transcript is read again only when it has changed."""

import json
import time
from contextlib import suppress
from pathlib import Path

from graphify.agent.jobs import enqueue
from graphify.agent.session import Session, text_of
from graphify.buffer import Buffer
from graphify.learnings.state import read_state
from graphify.learnings.transcripts import project_transcripts, read_transcripts

_BYTES = 10 << 20  # that a hook reads itself


def unsaved_markers(session: Session, project: str) -> int:
    markers, whole = read_markers(session.buffer, session.root, session.folder, _BYTES)
    if not whole:
        enqueue(session, "markers")
    if not markers:
        return 0
    processed = set(read_state(session.root).of(project).processed)
    return len({content for said, content in markers if said not in processed})


def read_markers(buffer: Buffer, root: Path, folder: Path, room: float) -> tuple[list[list[str]], bool]:
    """Return each marker's two hashes, and whether there was room to read every transcript that changed."""
    markers = []
    whole = True
    for file in project_transcripts(root, folder):
        with suppress(OSError):  # the client deletes old ones
            status = file.stat()
            path = text_of(str(file))
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            row = buffer.execute("SELECT stamp, markers FROM transcripts WHERE path = ?", [path]).fetchone()
            known, found = row or ("", "[]")
            if known != stamp and status.st_size <= room:
                room -= status.st_size
                found = json.dumps([[one.hash, one.content] for one in read_transcripts([file]).learnings])
                buffer.execute("REPLACE INTO transcripts VALUES (?, ?, ?, ?)", [path, stamp, time.time(), found])
            elif known != stamp:
                whole = False
            markers += json.loads(found)
    return markers, whole
