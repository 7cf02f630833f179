"""Bring in Claude Code's history: read all of it, and then write memories, oldest first, and conversations' notes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Protocol, TypeVar

from graphify.agent.importers.batch import Unread, reporting_errors
from graphify.agent.importers.history import transcripts
from graphify.agent.importers.history.auto_memory import follow_edited_bullets, save_topic, topics_in
from graphify.agent.importers.history.layout import Source
from graphify.agent.importers.history.receipts import Receipts, changing_receipts, read_receipts
from graphify.agent.importers.history.transcripts import ModelError, Prompt, Transcript
from graphify.agent.jobs import digest_of
from graphify.agent.rule_files.refresh import refresh_project_files
from graphify.errors import GraphifyError
from graphify.memory.doubts import unsettled_pairs
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer, preview, write
from graphify.support import feedback
from graphify.support.buffer import Buffer, using_buffer
from graphify.support.repository_identity import RepositoryIdentity
from graphify.support.words import counted

_PER_TURN = 20  # items that are written before other writers get the vault's lock
_PER_LOADING = 25  # prompts; the model's memory grows with each new word that it reads


@dataclass(frozen=True)
class ImportedProject:
    """What was found of one project in Claude Code's history, and what was made of it."""

    name: str
    conversations: int
    auto_memory_files: int
    memories: int  # that were added, also those that a later prompt then retired
    retired: int
    unsettled: int  # pairs of its memories that may conflict, if any memory was added
    notes: int  # of conversations
    updated: int  # notes and memories whose source has grown


class _InProject(Protocol):
    @property
    def folder(self) -> Path: ...


@dataclass(frozen=True)
class _MemoryFile:
    source: Source
    folder: Path


Item = TypeVar("Item", bound=_InProject)


class HistoryImport:
    """One run. `sources` has the folder that decides each file's project, unless a `project` is named."""

    def __init__(self, root: Path, sources: dict[Source, Path], project: str | None, *, dry_run: bool) -> None:
        self.known = 0
        self.unread: list[Unread] = []
        self._root = root
        self._sources = sources
        self._project = project
        self._dry_run = dry_run
        self._counts: dict[Path, Counter[str]] = defaultdict(Counter)
        self._scripted: set[str] = set()
        self._has_model_failed = False
        self._weighed = 0  # prompts, since the model was loaded
        self._counted: set[tuple[str, str]] = set()  # a fork shares its note, and a dry run meets a rule again

    def run(self) -> list[ImportedProject]:
        """Import what is new. A file that cannot be read is listed in `unread`."""
        self._check_project()
        receipts = read_receipts(self._root)
        new = {source: folder for source, folder in self._sources.items() if not receipts.has(source)}
        self.known = len(self._sources) - len(new)
        read = sorted(self._read(new), key=lambda transcript: transcript.started)
        prompts = [prompt for prompt in transcripts.prompts_in_order(read) if prompt.key not in receipts.prompts]
        self._scripted = transcripts.scripted_runs(read)
        self._write_each(transcripts.with_likeliest_passages(prompts), "Saving memories", self._save_prompt)
        self._unload_model()
        self._write_each(sorted(read, key=lambda one: one.folder), "Writing conversation notes", self._save_note)
        # Last, so that the user's own words are the memory where the agent wrote down the same.
        files = [_MemoryFile(source, folder) for source, folder in new.items() if source.kind == "auto memory"]
        self._write_each(files, "Importing auto memory", self._save_auto_memory)
        for folder in self._counts:
            if not self._dry_run and RepositoryIdentity(folder).has_our_hooks:
                refresh_project_files(self._root, folder)
        return self._by_project()

    def _check_project(self) -> None:
        if self._project is not None and len(names := set(self._project_names().values())) > 1:
            raise GraphifyError(f"--project would mix {len(names)} projects into one; give one project's folder")

    def _project_names(self) -> dict[Path, str]:
        def names(writer: Writer) -> dict[Path, str]:
            folders = set(self._sources.values())
            return {folder: Reader(self._root, writer.index, folder).own_project for folder in folders}

        return preview(self._root, names)

    def _read(self, sources: dict[Source, Path]) -> Iterator[Transcript]:
        wanted = [source for source in sources if source.kind == "transcript"]
        for source in feedback.track(wanted, "Reading conversations", len(wanted)):
            with reporting_errors(self.unread, source.file):
                _check_is_file(source)
                transcript = transcripts.read_transcript(source, sources[source])
                if transcript.damaged:
                    problem = f"{counted(transcript.damaged, 'line')} damaged or cut short; the rest was read"
                    self.unread.append(Unread(str(source.file), problem))
                yield transcript

    def _write_each(
        self, items: Sequence[Item], doing: str, save: Callable[[Writer, Buffer, Receipts, Item], None]
    ) -> None:
        """Save the items in order, in short turns at the vault, so that a conversation that is running never waits."""

        def turn(some: list[Item], writer: Writer) -> None:
            opened = nullcontext(read_receipts(self._root)) if self._dry_run else changing_receipts(self._root)
            with using_buffer(self._root) as buffer, opened as receipts:
                for item in some:
                    save(writer, buffer, receipts, item)

        take_turn = preview if self._dry_run else write
        for folder, same_project in groupby(feedback.track(items, doing, len(items)), key=lambda item: item.folder):
            for some in _in_turns(same_project):
                take_turn(self._root, partial(turn, some), self._project, folder)

    def _save_prompt(self, writer: Writer, buffer: Buffer, receipts: Receipts, prompt: Prompt) -> None:
        counts = self._counts[prompt.folder]
        if self._dry_run:
            for capture in transcripts.likely_memories(writer, buffer, prompt):
                counts["memories"] += self._is_first(writer.project, capture.text)
            return
        unweighed = prompt._replace(passage="")
        try:
            saved = transcripts.save_prompt(writer, buffer, receipts, unweighed if self._has_model_failed else prompt)
        except ModelError as error:
            feedback.warn(f"only plain changes of mind retire a rule in this import: {error}")
            self._has_model_failed = True
            saved = transcripts.save_prompt(writer, buffer, receipts, unweighed)
        for noted in saved:
            counts["memories"] += noted.created
            counts["retired"] += len(noted.retired)
        self._weighed += bool(prompt.passage)
        if self._weighed == _PER_LOADING:
            self._unload_model()

    def _unload_model(self) -> None:
        if self._weighed:
            from graphify.models.inference import load_inference  # only with a model

            load_inference.cache_clear()
            self._weighed = 0

    def _save_note(self, writer: Writer, buffer: Buffer, receipts: Receipts, transcript: Transcript) -> None:
        if transcript.off_record:
            receipts.off_record.add(digest_of(transcript.session))
        if transcript.origin in self._scripted:
            receipts.add(transcript.source)
            return
        with reporting_errors(self.unread, transcript.source.file):
            status = transcripts.save_note(writer, buffer, receipts, transcript, dry_run=self._dry_run)
            if status in ("created", "updated") and self._is_first(writer.project, transcript.origin):
                self._counts[transcript.folder]["notes" if status == "created" else "updated"] += 1
            self.known += status in ("unchanged", "deleted")
            if status != "off":
                receipts.add(transcript.source)

    def _save_auto_memory(self, writer: Writer, buffer: Buffer, receipts: Receipts, file: _MemoryFile) -> None:
        with reporting_errors(self.unread, file.source.file):
            _check_is_file(file.source)
            topics = list(topics_in(writer, file.source))
            follow_edited_bullets(writer, receipts, file.source, topics)
            for topic in topics:
                outcome = save_topic(writer, buffer, receipts, topic, dry_run=self._dry_run)
                if outcome == "known":
                    self.known += 1
                else:
                    self._counts[file.folder]["memories" if outcome == "created" else "updated"] += 1
            receipts.add(file.source)

    def _is_first(self, project: str, what: str) -> bool:
        is_first = (project, what) not in self._counted
        self._counted.add((project, what))
        return is_first

    def _by_project(self) -> list[ImportedProject]:
        names = self._project_names()
        if self._project is not None:
            names = dict.fromkeys(names, preview(self._root, lambda writer: writer.project, self._project))
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for source, folder in self._sources.items():
            totals[names[folder]][source.kind] += 1
        for folder, counts in self._counts.items():
            totals[names[folder]].update(counts)
        return [
            ImportedProject(
                name=name,
                conversations=total["transcript"],
                auto_memory_files=total["auto memory"],
                memories=total["memories"],
                retired=total["retired"],
                unsettled=len(preview(self._root, partial(unsettled_pairs, project=name))) if total["memories"] else 0,
                notes=total["notes"],
                updated=total["updated"],
            )
            for name, total in sorted(totals.items())
        ]


def _in_turns(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group the items. A prompt for the model takes as long as many others, and so ends its turn."""
    some: list[Item] = []
    for item in items:
        some.append(item)
        if len(some) == _PER_TURN or (isinstance(item, Prompt) and item.passage):
            yield some
            some = []
    if some:
        yield some


def _check_is_file(source: Source) -> None:
    if not source.file.is_file():  # opening a pipe would wait for ever
        raise ValueError("is not a file")
