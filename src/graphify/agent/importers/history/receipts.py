"""What was imported from Claude Code before, so that nothing comes twice and what the user removed stays gone.

It is kept in the vault, so it outlasts the state folder and goes with the notes to another machine. It has no words.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from graphify.agent.importers.history.layout import Source
from graphify.agent.jobs import digest_of
from graphify.errors import GraphifyError
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

RECEIPTS_VERSION = 1
RECEIPTS_FILE = ".graphify/imported.json"


class TopicReceipt(NamedTuple):
    """What became of one entry of the auto memory. A block is a paragraph or a bullet."""

    memory: str  # its id, or "" if none was made
    written: str  # a digest of the text that its note got
    blocks: list[str]  # digests of those that were read
    dropped: list[str]  # and of those that never come again, since the user removed or reworded their memory


@dataclass
class Receipts:
    """Digests of what was read, and the ids of what was made of it."""

    files: dict[str, str] = field(default_factory=dict)  # the stamp of each one that was imported whole
    prompts: set[str] = field(default_factory=set)
    said: dict[str, float] = field(default_factory=dict)  # when each memory was said, by its id
    noted: set[str] = field(default_factory=set)  # the origins of the conversations that have had a note
    off_record: set[str] = field(default_factory=set)  # conversations
    topics: dict[str, TopicReceipt] = field(default_factory=dict)
    bullets: dict[str, list[str]] = field(default_factory=dict)  # the keys of the topics that each `MEMORY.md` last had

    def has(self, source: Source) -> bool:
        """Tell whether a file was imported, and has not changed since."""
        return self.files.get(_key(source)) == source.stamp

    def add(self, source: Source) -> None:
        """Record that all of a file has been imported."""
        self.files[_key(source)] = source.stamp


def read_receipts(root: Path) -> Receipts:
    """Return the vault's receipts, which are empty before the first import."""
    try:
        return read_state_file(root / RECEIPTS_FILE, RECEIPTS_VERSION, _parse) or Receipts()
    except DamagedError as error:
        raise GraphifyError(f"{error}; restore it, or delete it and what you removed may be imported again") from error


@contextmanager
def changing_receipts(root: Path) -> Iterator[Receipts]:
    """Yield the receipts and store them, even if the block is interrupted. The caller holds the vault's lock."""
    receipts = read_receipts(root)
    try:
        yield receipts
    finally:
        fields = {name: sorted(value) if isinstance(value, set) else value for name, value in vars(receipts).items()}
        (root / RECEIPTS_FILE).parent.mkdir(exist_ok=True)
        write_state_file(root / RECEIPTS_FILE, RECEIPTS_VERSION, fields)


def _parse(stored: dict[str, Any]) -> Receipts:
    return Receipts(
        files=dict(stored["files"]),
        prompts=set(stored["prompts"]),
        said={memory: float(time) for memory, time in stored["said"].items()},
        noted=set(stored["noted"]),
        off_record=set(stored["off_record"]),
        topics={key: TopicReceipt(*fields) for key, fields in stored["topics"].items()},
        bullets=dict(stored.get("bullets", {})),
    )


def _key(source: Source) -> str:
    return digest_of(f"{source.cwd} {source.file.parent.name} {source.file.name}")
