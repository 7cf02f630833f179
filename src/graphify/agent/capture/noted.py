"""A record of what each recent capture did to the vault, so that the agent can revise it and the user take it back."""

import json
import time
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from graphify.agent.jobs import Job, digest_of
from graphify.notes.paths import title_of
from graphify.support.buffer import Buffer

NOTED_VERSION = 1
LineChange = tuple[int, int, list[str]]  # from line to line, and the lines that stood there

# The worker prunes every key that starts with `undo`, and a purge erases those that name its memory.
_RECORDS = "SELECT value FROM meta WHERE key GLOB 'undo of *' AND json_extract(value, '$.version') = ?"


class Noted(NamedTuple):
    """What one capture did. It holds none of the captured words."""

    id: str  # as the agent was told it
    project: str = ""  # in which it was said
    memory: str = ""  # the id of the memory that it created or reinforced
    created: bool = False
    retired: Sequence[str] = ()  # ids
    wording_digest: str = ""  # by these two its text is found in a note that the user has added to
    wording_length: int = 0
    note_digest: str = ""  # of a reinforced note as the capture left it
    changes: Sequence[LineChange] = ()  # that turn this note back

    def with_wording(self, text: str) -> "Noted":
        """Return the record for a note that now has this text."""
        return self._replace(wording_digest=digest_of(text), wording_length=len(text))

    def wording_in(self, note: str) -> str:
        """Return the capture's text, or "" if the note no longer has it at the start of a line."""
        if not self.wording_digest:
            return ""
        starts = [at + 1 for at, character in enumerate(note) if character == "\n"]
        texts = (note[start : start + self.wording_length] for start in starts)
        return next((text for text in texts if digest_of(text) == self.wording_digest), "")

    def with_reinforcement(self, *, before: str, after: str) -> "Noted":
        """Return the record for a capture that changed an older memory's note."""
        old = before.split("\n")
        opcodes = SequenceMatcher(a=after.split("\n"), b=old, autojunk=False).get_opcodes()
        changes = [(start, end, old[first:last]) for kind, start, end, first, last in opcodes if kind != "equal"]
        return self._replace(note_digest=digest_of(after), changes=changes)


def record(buffer: Buffer, job: Job, noted: Noted) -> None:
    """Record a capture, and that its job is the last of its conversation to have saved one."""
    last = {"job": job.id, "time": time.time()}
    own = {"version": NOTED_VERSION, **last, "noted": noted._asdict()}
    rows = [(f"undo {job.session}", json.dumps(last)), (f"undo of {noted.id}", json.dumps(own))]
    buffer.executemany("REPLACE INTO meta VALUES (?, ?)", rows)


def close_earlier(buffer: Buffer, job: Job) -> None:
    """Note that a prompt has followed the conversation's last capture, which "forget that" then no longer means."""
    buffer.execute(
        "DELETE FROM meta WHERE key = ? AND json_extract(value, '$.job') != ?", [f"undo {job.session}", job.id]
    )


def update(buffer: Buffer, noted: Noted) -> None:
    """Record what has become of a capture."""
    change = "UPDATE meta SET value = json_set(value, '$.noted', json(?)) WHERE key = ?"
    buffer.execute(change, [json.dumps(noted._asdict()), f"undo of {noted.id}"])


def last_noted(buffer: Buffer, project: str, wanted: str) -> Noted | None:
    """Return the project's last capture that has this id, or that created or reinforced the memory with it."""
    rows = buffer.execute(f"{_RECORDS} ORDER BY json_extract(value, '$.time') DESC", [NOTED_VERSION])
    records = (Noted(**json.loads(value)["noted"]) for (value,) in rows.fetchall())
    return next((noted for noted in records if noted.project == project and wanted in (noted.id, noted.memory)), None)


def noted_by(buffer: Buffer, session: str, job: int) -> list[Noted]:
    """Return a job's captures, the last first."""
    query = f"{_RECORDS} AND json_extract(value, '$.job') = ? ORDER BY json_extract(value, '$.time') DESC"
    found = [Noted(**json.loads(value)["noted"]) for (value,) in buffer.execute(query, [NOTED_VERSION, job])]
    # Before records had a version, they were a list in the conversation's own row.
    listed = "SELECT json_extract(value, '$.undos') FROM meta WHERE key = ? AND json_extract(value, '$.job') = ?"
    (undos,) = buffer.execute(listed, [f"undo {session}", job]).fetchone() or [None]
    for memory, created, digest, changes, path in reversed(json.loads(undos or "[]")):
        noted = Noted(memory, memory=memory, created=created, note_digest=digest, changes=changes)
        found.append(noted._replace(retired=[title_of(path)] if path else []))
    return found


def record_repair(buffer: Buffer, noted: Noted, *, session: str, mended: float) -> None:
    """Record what saving a repair did. `mended` is the time of its last call."""
    own = {"version": NOTED_VERSION, "session": session, "time": mended, "noted": noted._asdict()}
    buffer.execute("REPLACE INTO meta VALUES (?, ?)", [f"undo repair {noted.id}", json.dumps(own)])


def repairs_since(buffer: Buffer, session: str, since: float, until: float) -> list[Noted]:
    """Return the records of a conversation's repairs between two times, the last first."""
    rows = buffer.execute(
        "SELECT value FROM meta WHERE key GLOB 'undo repair *' AND json_extract(value, '$.version') = ?"
        " AND json_extract(value, '$.session') = ? AND json_extract(value, '$.time') BETWEEN ? AND ?"
        " ORDER BY json_extract(value, '$.time') DESC",
        [NOTED_VERSION, session, since, until],
    )
    return [Noted(**json.loads(value)["noted"]) for (value,) in rows.fetchall()]


def erase_repair_record(buffer: Buffer, noted: Noted) -> None:
    """Erase what is recorded of a repair."""
    buffer.execute("DELETE FROM meta WHERE key = ?", [f"undo repair {noted.id}"])
    buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def erase_records(buffer: Buffer, job: int) -> None:
    """Erase what is recorded of a job."""
    buffer.execute("DELETE FROM meta WHERE key GLOB 'undo *' AND json_extract(value, '$.job') = ?", [job])
    buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
