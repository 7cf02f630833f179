"""One run of `import`: what the vault has already, what was added, and what could not be read."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graphify.agent.rule_files.ledger import ImportReceipt, Label, Ledger, Mark, digest
from graphify.errors import GraphifyError
from graphify.memory.lifecycle import was_purged
from graphify.memory.memories import find_memories
from graphify.memory.neighbours import private_memories
from graphify.memory.remember import Draft, cleaned, create_memory
from graphify.memory.writer import Writer

EDITED_GENERATED_FILE = "changes to what graphify generated cannot be imported; make them in the notes"


@dataclass(frozen=True)
class Unread:
    """A file, or a part of one, that could not be imported."""

    path: str
    problem: str


class ImportBatch:
    """The counts and the problems of one import, and its ways to add a memory."""

    def __init__(self, writer: Writer, project_given: bool) -> None:
        self.writer = writer
        self.project_given = project_given
        self.added: Counter[str] = Counter(memories=0, journal_entries=0, wiki_pages=0)
        self.known = 0  # memories, entries and pages that were there before
        self.unread: list[Unread] = []
        self._seen_ids: list[str] = []  # the ids of the memories that were added or found
        self.left_out = 0  # text that is worth a backup, but no warning
        self.ledger = Ledger(writer.root, writer.project_files.root) if writer.project_files else None
        # A new vault in the place of an old one inherits its ledger.
        self._started_afresh = not self.paths and not any((writer.root / writer.settings.projects_folder).glob("*.md"))

    @cached_property
    def paths(self) -> dict[str, str]:
        """The path of every memory by its id, archived and private ones too."""
        memories = [*private_memories(self.writer), *find_memories(self.writer.index, self.writer.settings)]
        return {memory.id: memory.path for memory in memories}

    def has(self, *ids: str) -> bool:
        """Return whether a memory with one of these ids exists or was purged, and if so count it as known."""
        found = [known for known in ids if known in self.paths or was_purged(self.writer.root, known)][:1]
        self.known += len(found)
        self._seen_ids += found
        return bool(found)

    def add_memory(self, memory_id: str, draft: Draft, project: str, more: Mapping[str, object]) -> str:
        """Create a memory and return its path. A property that is None in `more` keeps its usual value."""
        properties = {"id": memory_id} | {name: value for name, value in more.items() if value is not None}
        self.paths[memory_id] = create_memory(self.writer, cleaned(self.writer, draft), project, properties)
        self.added["memories"] += 1
        self._seen_ids.append(memory_id)
        return self.paths[memory_id]

    def count(self, kind: str, added: bool) -> None:
        """Count one item: as added under `kind`, or else as known."""
        self.added[kind] += added
        self.known += not added

    def skip(self, file: Path, problem: str) -> None:
        """Report that the file, or a part of it, is not imported."""
        self.unread.append(Unread(str(file), problem))

    def reporting_errors(self, file: Path, part: str = "") -> AbstractContextManager[None]:
        """Report a failure in this block as unread, and go on with the import."""
        return reporting_errors(self.unread, file, part)

    @contextmanager
    def taking_over(self, file: Path) -> Iterator[str]:
        """Yield a file's text, then let a generated file replace it: with a backup, if any was left out."""
        text = read_text(file)
        before = self._losses()
        first = len(self._seen_ids)
        yield text
        if self.ledger:
            earlier = self.ledger.imported.get(digest(text))
            whole = self._losses() == before and (not earlier or earlier.whole)
            self.ledger.imported[digest(text)] = ImportReceipt(whole, self._seen_ids[first:][:20])
            self.ledger.save()

    def was_imported(self, text: str) -> bool:
        """Tell whether a file with this text was imported before."""
        return bool(self.ledger and digest(text) in self.ledger.imported)

    def made_here(self, mark: Mark | None) -> bool:
        """Return whether this vault generated a file. If so, a memory of it that is gone was erased on purpose."""
        return bool(mark and self.ledger and self.ledger.made(mark.digest) and not self._started_afresh)

    def _losses(self) -> int:
        return len(self.unread) + self.left_out + self.writer.removed.total()


@contextmanager
def reporting_errors(unread: list[Unread], file: Path, part: str = "") -> Iterator[None]:
    """Add a failure in this block to `unread`, unless it is the vault that cannot be written."""
    try:
        yield
    except UnicodeDecodeError:
        unread.append(Unread(str(file), "is not UTF-8 text; save it as UTF-8"))
    except OSError as error:
        unread.append(Unread(str(file), f"cannot be read: {error.strerror}"))
    except (GraphifyError, ValueError, RecursionError) as error:
        if isinstance(error.__cause__, OSError):
            raise
        unread.append(Unread(str(file), f"{part}: {error}" if part else str(error)))


def origin_id(*origin: object) -> str:
    """Return a memory id that is always the same for the same origin."""
    return "m" + digest(*(unicodedata.normalize("NFC", str(part)) for part in origin))[:10]


def ids_of(label: Label) -> list[str]:
    """Return the ids under which a vault may have a labelled memory. A new one gets the last."""
    # A note with no id is shown by its path, which means nothing in another vault.
    return [label.id, origin_id("graphify", label.id)] if label.id.endswith(".md") else [label.id]


def read_text(file: Path) -> str:
    """Read a Markdown file, refusing one that is too large."""
    check_size(file, most_mb=10)
    return file.read_text(encoding="utf-8-sig")


def check_size(file: Path, most_mb: int) -> None:
    """Raise ValueError if the file is over `most_mb` megabytes."""
    if file.stat().st_size > most_mb << 20:
        raise ValueError(f"is over {most_mb} MB")
