"""One run of `import`: what the vault has already, what was added, and what could not be read."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.memory.memories import find_memories
from graphify.memory.private_memories import private_memories
from graphify.memory.purged_ids import was_purged
from graphify.memory.remember import Draft, cleaned, create_memory
from graphify.memory.writer import Writer
from graphify.views.ledger import Label, Ledger, Mark, Receipt, digest

EDITED_VIEW = "changes to what graphify generated cannot be imported; make them in the notes"
_MAX_MARKDOWN_MB = 10


@dataclass(frozen=True)
class Unread:
    """A file, or a part of one, that could not be imported."""

    path: str
    problem: str


class Batch:
    def __init__(self, writer: Writer, project_given: bool) -> None:
        self.writer, self.project_given = writer, project_given
        self.added: Counter[str] = Counter(memories=0, journal_entries=0, wiki_pages=0)
        self.known = 0  # memories, entries and pages that were there before
        self.unread: list[Unread] = []
        self._met: list[str] = []  # the ids of the memories that were added or found
        self.left_out = 0  # text that is worth a backup, but no warning
        self.ledger = Ledger(writer.root, writer.project_files.root) if writer.project_files else None
        # A new vault in the place of an old one inherits its ledger.
        self._started_afresh = not self.paths and not any((writer.root / writer.settings.projects_folder).glob("*.md"))

    @cached_property
    def paths(self) -> dict[str, str]:
        """Of all memories, archived and private ones too, by id."""
        memories = [*private_memories(self.writer), *find_memories(self.writer.index, self.writer.settings)]
        return {memory.id: memory.path for memory in memories}

    def has(self, *ids: str) -> bool:
        """Counts the memory as known, if it is there or was purged."""
        found = [one for one in ids if one in self.paths or was_purged(self.writer.root, one)][:1]
        self.known += len(found)
        self._met += found
        return bool(found)

    def add_memory(self, memory_id: str, draft: Draft, project: str, more: Mapping[str, object]) -> str:
        """A property that is None in `more` keeps its usual value."""
        properties = {"id": memory_id} | {name: value for name, value in more.items() if value is not None}
        self.paths[memory_id] = create_memory(self.writer, cleaned(self.writer, draft), project, properties)
        self.added["memories"] += 1
        self._met.append(memory_id)
        return self.paths[memory_id]

    def count(self, kind: str, added: bool) -> None:
        self.added[kind] += added
        self.known += not added

    def skip(self, file: Path, problem: str) -> None:
        self.unread.append(Unread(str(file), problem))

    @contextmanager
    def trying(self, file: Path, part: str = "") -> Iterator[None]:
        """What fails in here is named, and the import goes on."""
        try:
            yield
        except UnicodeDecodeError:
            self.skip(file, "is not UTF-8 text; save it as UTF-8")
        except OSError as error:
            self.skip(file, f"cannot be read: {error.strerror}")
        except (GraphifyError, ValueError, RecursionError) as error:
            if isinstance(error.__cause__, OSError):  # the vault cannot be written, which is no fault of the source
                raise
            self.skip(file, f"{part}: {error}" if part else str(error))

    @contextmanager
    def taking_over(self, file: Path) -> Iterator[str]:
        """Gives the text of a file that a view may replace afterwards: with a backup, if any of it was left out."""
        text, before, met = read_text(file), self._losses(), len(self._met)
        yield text
        if self.ledger:
            earlier = self.ledger.imported.get(digest(text))
            whole = self._losses() == before and (not earlier or earlier.whole)
            self.ledger.imported[digest(text)] = Receipt(whole, self._met[met:][:20])
            self.ledger.save()

    def was_imported(self, text: str) -> bool:
        return bool(self.ledger and digest(text) in self.ledger.imported)

    def made_here(self, mark: Mark | None) -> bool:
        """Whether this vault generated a view. If so, a memory in it that the vault lacks was erased on purpose."""
        return bool(mark and self.ledger and self.ledger.made(mark.digest) and not self._started_afresh)

    def _losses(self) -> int:
        return len(self.unread) + self.left_out + self.writer.removed.total()


def origin_id(*origin: object) -> str:
    """The same for the same origin, and in the form of any other memory's id."""
    return "m" + digest(*(unicodedata.normalize("NFC", str(part)) for part in origin))[:10]


def ids_of(label: Label) -> list[str]:
    """Those under which a vault may have the memory; a new one gets the last."""
    # A note with no id is shown by its path, which means nothing in another vault.
    return [label.id, origin_id("graphify", label.id)] if label.id.endswith(".md") else [label.id]


def read_text(file: Path) -> str:
    check_size(file, _MAX_MARKDOWN_MB)
    return file.read_text(encoding="utf-8-sig")


def check_size(file: Path, most_mb: int) -> None:
    if file.stat().st_size > most_mb << 20:
        raise ValueError(f"is over {most_mb} MB")
