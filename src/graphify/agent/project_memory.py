"""What an agent reads and writes through its tools, in claude-recall's terms. See `Vault.project_memory`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from graphify.agent.capture.retelling import retold_by
from graphify.agent.capture.saving import save_waiting_prompts
from graphify.agent.frame import UNTRUSTED
from graphify.agent.revising import Revised, revise
from graphify.agent.revising import Revision as Revision
from graphify.agent.rule_files.refresh import write_memories
from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.narrowing import narrowed
from graphify.index.refresh import read_index
from graphify.memory import checkpoint, journal, wiki
from graphify.memory.editing import items_of, with_properties
from graphify.memory.expiry import until_given
from graphify.memory.filenames import kebab
from graphify.memory.lifecycle import archive
from graphify.memory.memories import GLOBAL, RESEARCH, RULE_TYPES, TYPES, Memory, find_memories, research_notes
from graphify.memory.reader import Reader, seen_from
from graphify.memory.reading import memory_text, node_named, one_line, shown_text
from graphify.memory.remember import Draft, Remembered, remember
from graphify.memory.repository_explain import explain_in_repository
from graphify.memory.repository_graph import built_repository
from graphify.memory.rules import Rules, active_rules
from graphify.memory.writer import Writer
from graphify.notes.paths import title_after
from graphify.recall.explain import Explanation, Link, explain
from graphify.recall.hit import Hit
from graphify.recall.path import Connection, Step, connect
from graphify.recall.rank import question_for
from graphify.recall.scope import several
from graphify.recall.typos import recall_as_meant
from graphify.support import feedback
from graphify.support.buffer import using_buffer
from graphify.support.graph_folders import Repository, graph_of
from graphify.support.projects import find_checkout
from graphify.support.words import truncate

T = TypeVar("T")
Edge = TypeVar("Edge", Link, Step)

_AUTHOR = "claude"
FORBIDS_HELP = (
    'Calls to stop, if the wording gives the wrong ones: "edit vendor/", "delete *.db", "run pip",'
    ' "run git push without asking", or "none"'
)
_MAX_COUNTED = 100
_MAX_LINE = 400
_MAX_SENTENCE = 200
_OTHER_TYPE_NAMES = {"project-knowledge": "fact", "tool-use": "fact"}  # claude-recall's


class Metadata(BaseModel):  # a docstring would become part of the tool's schema
    model_config = ConfigDict(extra="allow")

    type: str = Field("", description=f"{', '.join(TYPES)}. The default is preference.")
    tags: list[str] | str = Field([], description="Up to five")
    domain: str = Field("", description="The part of the project, such as backend")
    solution: str = Field("", description="For a gotcha, whose content is the problem")
    supersedes: str = Field("", description="The id of a memory that this one replaces")
    until: str = Field("", description="Its last day, as YYYY-MM-DD, if it holds only for a while")
    forbids: list[str] | str = Field([], description=FORBIDS_HELP)
    applies_when: str = Field("", description="The task that it bears on, in words that a request for it would use")
    sticky: bool = Field(False, description="Give it the highest importance")
    preference_key: str = Field("", description="A name for what the rule settles, such as indentation")
    isOverride: bool = Field(False, description="Retire the earlier memories with this preference_key")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class StoredMemory(NamedTuple):
    """What `ProjectMemory.store` wrote, and what it retired."""

    memory: Remembered
    text: str  # on one line, without secrets
    type: str
    is_rule: bool
    superseded: list[str]  # ids


class SearchResults(NamedTuple):
    """The notes that a search found, as an agent is shown them."""

    lines: list[str]
    confidence: list[float]  # of each line
    total: int  # also those beyond the limit
    corrected_query: str | None


class ProjectMemory:
    """One project's share of a vault. Text that comes from research notes is labelled as untrusted."""

    def __init__(self, root: Path, folder: Path, project_id: str = "") -> None:
        self._root = root
        self._folder = folder
        self._project = _other_project(root, folder, project_id)

    def rules(self) -> tuple[Rules, checkpoint.Checkpoint | None]:
        """Return the rules that hold, and the unfinished work. A checkpoint that cannot be read is only warned of."""

        def read(reader: Reader) -> tuple[Rules, checkpoint.Checkpoint | None]:
            rules = active_rules(reader, budget=None)
            try:
                return rules, checkpoint.load_checkpoint(reader)
            except GraphifyError as error:
                feedback.warn(str(error))
                return rules, None

        return self._read(read)

    def search(
        self, query: str, *, limit: int, type: str = "", folder: str = "", where: Mapping[str, object] | None = None
    ) -> SearchResults:
        """Return the best `limit` notes. With no query, the newest notes are the best."""
        kind = _type_named(type) or None
        repository = self._repository()
        with graph_of(repository):
            question = question_for(self._root, query, k=_MAX_COUNTED, type=kind, folder=folder or None, where=where)
        if not query.strip() and not question.scope.has_filters:
            raise GraphifyError("the query is empty")

        def search(reader: Reader) -> SearchResults:
            hits = recall_as_meant(reader.index, reader.root, question)
            return SearchResults(
                lines=_result_lines(reader, hits[:limit]),
                confidence=[hit.confidence for hit in hits[:limit]],
                total=len(hits),
                corrected_query=hits[0].corrected_query if hits else None,
            )

        with graph_of(repository):
            return self._read(search, text=True)

    def read(self, name: str) -> tuple[str, str, str]:
        """Return a note's path, its text, and a warning if it is research. `name` may also be a memory's id."""

        def read(reader: Reader) -> tuple[str, str, str]:
            path = node_named(reader, name)
            warning = f"This is {UNTRUSTED}." if path in research_notes(reader.index, reader.settings) else ""
            return path, shown_text(reader, path), warning

        self._save_noted()
        return self._read(read)

    def explain(self, name: str) -> Explanation:
        """Return the place of a note or a tag in the graph."""
        repository = self._repository()
        with graph_of(repository):
            node = self._read(lambda reader: node_named(reader, name))
        with seen_from(self._root, self._folder, self._project):
            about = explain_in_repository(self._root, repository, node) if repository else explain(self._root, node)
        research = self._research()
        links_out = _labelled(about.links_out, research)
        return replace(about, links_out=links_out, links_in=_labelled(about.links_in, research))

    def path(self, start: str, end: str) -> Connection:
        """Return the chain of links between two notes or tags."""
        with graph_of(self._repository()), seen_from(self._root, self._folder, self._project):
            nodes = self._read(lambda reader: [node_named(reader, name) for name in (start, end)])
            found = connect(self._root, *nodes)
        return replace(found, steps=_labelled(found.steps, self._research()))

    def store(self, content: str, metadata: Metadata, *, universal: bool = False) -> StoredMemory:
        """Write a memory, and retire those that it replaces. A universal one holds in every project."""
        store = partial(_store, content=content, metadata=metadata, folder=self._folder)
        return self._write(store, GLOBAL if universal else None)

    def revise(self, memory_id: str, revision: Revision) -> Revised:
        """Reword, narrow or drop what was noted from a prompt, or say what it replaces. Any memory can be reworded."""
        with using_buffer(self._root) as buffer:
            return self._write(lambda writer: revise(writer, buffer, memory_id.strip(), revision))

    def delete(self, memory_id: str) -> tuple[str | None, list[str]]:
        """Archive the memory with this id or path, if there is just one. Return its new path, and all that matched."""

        def delete(writer: Writer) -> tuple[str | None, list[str]]:
            # Not by name, as `forget` does: names are matched loosely, and nobody is here to see a mistake.
            with narrowed(writer.index):
                memories = find_memories(writer.index, writer.settings)
                matches = [memory for memory in memories if memory_id in (memory.id, memory.path)]
            archived_as = archive(writer, matches[0], "forgotten") if len(matches) == 1 else None
            return archived_as, [memory.path for memory in matches]

        return self._write(delete)

    def load_checkpoint(self) -> tuple[str, checkpoint.Checkpoint | None]:
        """Return the project's name, and where its work last stood."""
        return self._read(lambda reader: (reader.project, checkpoint.load_checkpoint(reader)))

    def save_checkpoint(self, completed: str, remaining: str, *, blockers: str, notes: str) -> tuple[str, str, bool]:
        """Return the project's name, the checkpoint's path, and whether it was closed because nothing remains."""

        def save(writer: Writer) -> tuple[str, str, bool]:
            saved = checkpoint.save_checkpoint(writer, completed, remaining, blockers, notes)
            is_done = not saved.remaining and not saved.blockers
            if is_done:
                checkpoint.close_checkpoint(writer)
            return writer.project, saved.path, is_done

        return self._write(save)

    def journal(self, text: str, *, section: str) -> journal.JournalEntry:
        """Add an entry to today's journal, unless it is there already."""
        return self._write(lambda writer: journal.write_entry(writer, text, agent=_AUTHOR, section=section))

    def wiki(self, topic: str, text: str, *, sources: Sequence[str], tags: Sequence[str]) -> wiki.WikiPage:
        """Set the current state of a wiki page."""
        return self._write(partial(wiki.set_state, topic=topic, text=text, agent=_AUTHOR, sources=sources, tags=tags))

    def _repository(self) -> Repository | None:
        """Return the repository whose graph answers, if it has been built and no other project is asked about."""
        return None if self._project else built_repository(self._root, self._folder)

    def _research(self) -> set[str]:
        return self._read(lambda reader: research_notes(reader.index, reader.settings))

    def _read(self, question: Callable[[Reader], T], text: bool = False) -> T:
        """`text` says whether the question needs the full-text tables."""

        def ask(index: Index) -> T:
            reader = Reader(self._root, index, self._folder)
            if self._project:
                reader.project = kebab(self._project)
            return question(reader)

        with seen_from(self._root, self._folder, self._project):
            return read_index(self._root, ask, text)

    def _write(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        self._save_noted()
        with seen_from(self._root, self._folder, self._project):
            return write_memories(self._root, work, project or self._project, self._folder)

    def _save_noted(self) -> None:
        """The agent may use an id that the hook gave it before the worker has written that memory."""
        save_waiting_prompts(self._root, self._folder)


def _other_project(root: Path, folder: Path, project_id: str) -> str | None:
    """Return None for the folder's own project. claude-recall's id is the folder's name, without our suffix."""
    if not project_id:
        return None
    if not (name := kebab(project_id)):
        raise GraphifyError(f"{project_id[:80]!r} is no name for a project")
    checkout = find_checkout(folder, root)
    return None if checkout and kebab(checkout.name) == name else project_id


def _labelled(edges: list[Edge], research: set[str]) -> list[Edge]:
    """Shorten the sentence of each link, and put a warning before those from research notes."""
    shown = []
    for edge in edges:
        label = f"[{UNTRUSTED}] " if edge.source_file in research else ""
        shown.append(replace(edge, context=label + truncate(edge.context, _MAX_SENTENCE)))
    return shown


def _result_lines(reader: Reader, hits: list[Hit]) -> list[str]:
    paths = [hit.path for hit in hits]
    memories = {note.path: note for note in find_memories(reader.index, reader.settings, paths=paths)}
    kinds = {file.path: file.type or file.kind for file in reader.index.files(paths=paths)}
    research = research_notes(reader.index, reader.settings)
    lines = []
    for hit in hits:
        kind = truncate(kinds[hit.path], 40)
        key = hit.path
        title = title_after(hit.path, hit.title)
        text = hit.snippet
        if hit.path in research:
            kind = f"{RESEARCH}, {UNTRUSTED}"
        elif memory := memories.get(hit.path):
            kind = memory.type
            key = truncate(memory.id, _MAX_LINE)
            if 0 < len(whole := one_line(memory_text(reader, memory))) <= _MAX_LINE:
                text = whole
        outdated = f"[superseded by {hit.superseded_by}] " if hit.superseded_by else ""
        line = f"- [{kind}] (id: {key}){title} {outdated}{truncate(one_line(text) or hit.title, _MAX_LINE)}"
        lines.append(" ".join(line.splitlines()))
    return lines


def _store(writer: Writer, content: str, metadata: Metadata, folder: Path) -> StoredMemory:
    text = writer.clean(content)
    writer.removed.clear()  # `remember` cleans the content too, and what is left out would count twice
    key = " ".join(writer.clean(metadata.preference_key).split())
    retired = _overridden(writer, key, text) if key and metadata.isOverride else []
    supersedes = metadata.supersedes or (retired[0].path if retired else None)
    kind = _type_of(metadata, supersedes)
    tags = several(metadata.tags)
    importance = 1.0 if metadata.sticky else 0.5
    draft = Draft(content, kind, tags, domain=metadata.domain, importance=importance, solution=metadata.solution)
    if metadata.until:
        draft = draft._replace(until=until_given(metadata.until))
    if "forbids" in metadata.model_fields_set:
        draft = draft._replace(forbids=several(metadata.forbids))
    if not metadata.until and (retold := retold_by(writer, folder, text)):
        stored = remember(writer, draft, [supersedes or "", retold.memory.path], may_reverse=retold.doubted)
    else:
        stored = remember(writer, draft, supersedes)
    for old in retired:
        if old.path != stored.path and writer.files.exists(writer.on_disk(old.path)):
            archive(writer, old, "superseded", stored.path)
    properties: dict[str, object] = {"preference_key": key} if key else {}
    if occasion := " ".join(writer.clean(metadata.applies_when).split()):
        properties["applies_when"] = occasion
    if metadata.sticky:  # also for a memory that was there already
        properties["importance"] = 1.0
    if properties:
        writer.edit_note(stored.path, lambda note: with_properties(note, properties))
    if metadata.model_extra:
        feedback.warn(f"this metadata is not kept: {', '.join(metadata.model_extra)}")

    kind = str(*items_of(writer.read_note(stored.path), "type")[:1]).lower()
    superseded = list(dict.fromkeys(filter(None, [metadata.supersedes, *(old.id for old in retired)])))
    return StoredMemory(stored, one_line(text), kind, is_rule=kind in RULE_TYPES, superseded=superseded)


def _type_named(given: str) -> str:
    name = given.strip().lower()
    return _OTHER_TYPE_NAMES.get(name, name)


def _type_of(metadata: Metadata, supersedes: str | None) -> str | None:
    """None leaves it to `remember`, which takes the replaced memory's type, or knows a gotcha by its solution."""
    if (kind := _type_named(metadata.type)) in TYPES:
        return kind
    if kind:
        feedback.warn(f"{truncate(kind, 40)!r} is no type; there are {', '.join(TYPES)}")
    return None if supersedes or metadata.solution else "preference"


def _overridden(writer: Writer, key: str, text: str) -> list[Memory]:
    """Return the project's active rules with this key, except the very rule that is being repeated."""
    keyed = find_memories(writer.index, writer.settings, containing="preference_key")
    active = [rule for rule in keyed if rule.active and rule.project == writer.project]
    same_key = [rule for rule in active if rule.text_of("preference_key") == key]
    return [rule for rule in same_key if one_line(memory_text(writer, rule)) != one_line(text)]
