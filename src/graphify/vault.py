"""The library's front door. Each method imports what it needs, so that the quick ones stay quick."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from graphify.notes.exports import FILES, OUTPUT_FOLDER
from graphify.notes.paths import cited, is_shared_only, normalise, place_in, title_after, title_of
from graphify.support import feedback

if TYPE_CHECKING:
    from datetime import date

    import networkx

    import graphify as results
    from graphify.agent import Agent
    from graphify.agent.project_memory import ProjectMemory
    from graphify.automation.mission_control.session import VaultSession
    from graphify.automation.obsidian_plugin.requests import PluginRequests
    from graphify.memory.reader import Reader
    from graphify.memory.writer import Writer
    from graphify.support.graph_folders import Repository

# Besides `Vault`, what the doors need to spell a path.
__all__ = ["OUTPUT_FOLDER", "Vault", "cited", "is_shared_only", "normalise", "place_in", "title_after", "title_of"]

T = TypeVar("T")

_CHOICES = {
    "type": ("graphify.memory.memories", "TYPES"),
    "source": ("graphify.memory.memories", "SOURCES"),
    "confidence": ("graphify.memory.memories", "CONFIDENCES"),
    "section": ("graphify.memory.journal", "SECTIONS"),
    "kind": ("graphify.analysis.lint", "KINDS"),
    "formats": ("graphify.notes.exports", "FILES"),
    "algorithm": ("graphify.graph.algorithms", "ALGORITHMS"),
}


class Vault:
    """A folder of Markdown notes. Every call sees the files as they are then.

    A method has the name of its command, and its result has the keys of that command's `--json` as its fields. Where
    `project` is left out of a write, it is the project of the current folder; "global" is none. Secrets are removed
    from all text before it is written. Reading never waits for a writer. Whatever cannot be done raises
    `GraphifyError`, an argument that no vault could accept `ValueError`, and warnings go to the `graphify` logger.
    """

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))
        self.folder: Path | None = None  # these two are set by `seen_from`
        self.project: str | None = None
        self.repository: Repository | None = None  # set by `in_repository` and `to_build`

    def __repr__(self) -> str:
        return f"Vault({str(self.root)!r})"

    @classmethod
    def init(cls, path: str | os.PathLike[str], *, model: bool = True) -> Vault:
        """Make a vault at `path`, or add the settings to an existing one, and return it. See `add_missing`.

        Unless `model` is false, also fetch the embedding model. See `fetch_model`.
        """
        vault = cls(path)
        vault.add_missing()
        if model:
            vault.fetch_model()
        return vault

    def add_missing(self, *, dry_run: bool = False) -> list[str]:
        """Add graphify's settings, and to an empty vault a starter layout too. Return the paths that were added.

        No file is changed. `dry_run` returns the same paths and writes nothing.
        """
        from graphify.memory.init import init

        return init(self.root, dry_run=dry_run)

    def seen_from(self, folder: str | os.PathLike[str], project: str | None = None) -> Vault:
        """Return this vault as an agent that works in `folder` sees it.

        The current project is that folder's, or `project` if one is named. Other projects' notes are left out of
        every answer. Work on the whole vault, such as `build` and `nightly`, is not narrowed.
        """
        seen = Vault(self.root)
        seen.folder = Path(folder)
        seen.project = project
        return seen

    def for_agent(self, folder: Path, *, project: str | None = None) -> Vault:
        """Like `seen_from`, except that an agent that was started on the vault itself sees all of it."""
        from graphify.support.projects import find_checkout

        is_on_vault = folder.is_relative_to(self.root) and not find_checkout(folder, self.root)
        return self if is_on_vault else self.seen_from(folder, project)

    def in_repository(self, folder: str | os.PathLike[str]) -> Vault:
        """Return this vault with the graph of the repository that `folder` lies in, if that has been built.

        The methods that read, build or export the graph then cover the repository, and no other project's notes.
        """
        from graphify.support.graph_folders import repositories_folder

        if not repositories_folder("state", self.root).is_dir():  # spares most commands the imports
            return self
        from graphify.memory.repository_graph import built_repository

        return self._with_repository(built_repository(self.root, Path(folder)))

    def to_build(self, folder: Path, path: Path | None = None, *, by_agent: bool = False) -> Vault:
        """Return what `build PATH` means in `folder`: its repository with these memories, else `path` or this vault."""
        from graphify.memory.repository_graph import repository_to_build

        if repository := repository_to_build(self.root, folder, path, by_agent=by_agent):
            return self._with_repository(repository)
        return Vault(path) if path else self

    # The graph

    def graph(self) -> networkx.MultiDiGraph[str]:
        """The graph that `build` exports, with the same keys as graph.json."""
        from graphify.graph.communities import with_communities
        from graphify.index.refresh import read_index

        with self._as_exported():
            return read_index(self.root, lambda index: with_communities(self.root, index), text=False).to_networkx()

    def build(
        self,
        out: str | os.PathLike[str] = OUTPUT_FOLDER,
        *,
        formats: str | Collection[str] | None = None,
        algorithm: str = "leiden",
        resolution: float = 1.0,
        fresh: bool = False,
        force: bool = False,
        text: bool = True,
        obsidian: bool = False,
        attachments: bool = False,
        deep: bool = False,
        join: Iterable[str | os.PathLike[str]] = (),
        leave: Iterable[str | os.PathLike[str]] = (),
    ) -> results.BuildResult:
        """Write the exports to the folder `out`: all of them, or only those in `formats`.

        With `obsidian`, also write maps of the communities and colour Obsidian's graph view. With `attachments`, read a
        vault's other files too. The folders in `join` stay part of the graph until they are in `leave`. With `deep`,
        the user's chat model first adds concepts and relations.

        `algorithm` is leiden or louvain, and a `resolution` above 1 gives smaller communities. `fresh` reads every note
        again and names the communities anew. `force` replaces files in `out` that something else wrote. `text=False`
        leaves out excerpts and sentences.
        """
        from graphify.build import BuildOptions, build
        from graphify.graph.algorithms import ClusteringMethod
        from graphify.index.inventory import change_build_scope
        from graphify.index.refresh import check_folder

        check_folder(self.root)
        if self.repository and (attachments or join or leave):
            raise ValueError("attachments, join and leave are for the vault's own graph, and not a repository's")
        if not self.repository:
            change_build_scope(self.root, attachments, _folders(join), self._still_joined(_folders(leave)))
        options = BuildOptions(
            formats=FILES if formats is None else _list(formats),
            method=ClusteringMethod(algorithm, float(resolution)),
            fresh=fresh,
            force=force,
            text=text,
            obsidian=obsidian,
        )
        with self._as_exported():
            if deep:
                from graphify.analysis.deep.by_model import read_deeply

                read_deeply(self.root)
            result = build(self.root, Path(os.path.abspath(os.path.expanduser(out))), options)
            for warning in result.warnings:
                feedback.warn(warning)
            if result.changed:
                self._embed_later()
        return result

    def watch(self) -> Iterator[None]:
        """Yield once at the start, and then whenever a note or a joined folder changes: the time to `build` again."""
        from graphify.watch import changes

        return changes(self.root, self.repository)

    def maps_at(self, out: Path) -> tuple[Path, bool]:
        """Return where a build into `out` puts the maps, and whether that is a vault of copies to open in Obsidian."""
        from graphify.export.obsidian.place import place_for

        with self._as_exported():
            place = place_for(self.root, out)
        return place.vault if place.is_copy else place.path, place.is_copy

    def push_neo4j(self, *, name: str | None = None, text: bool = True, force: bool = False) -> results.Pushed:
        """Send what has changed to the Neo4j that $NEO4J_URI, $NEO4J_USERNAME and $NEO4J_PASSWORD name.

        `name` is the vault's name there, by default its folder's. `text=False` leaves out excerpts and sentences.
        Only with `force` does it replace a vault of that name from another folder, or push an empty one.
        """
        from graphify.export.neo4j.push import push

        with self._as_exported():
            return push(self.root, name=name, text=text, force=force)

    # Reading

    def recall(
        self,
        query: str = "",
        k: int = 10,
        *,
        near: str | None = None,
        graph: bool = True,
        type: str | Iterable[str] | None = None,
        tag: str | Iterable[str] | None = None,
        folder: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None = None,
        where: Mapping[str, object] | str | Iterable[str] | None = None,
        project: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        as_of: date | str | None = None,
        budget: int | None = None,
        shared: bool = False,
    ) -> list[results.Hit]:
        """Return up to `k` notes that bear on the query, best first.

        `near` ranks around a note or #tag, with or without a query; `graph=False` ranks by the notes' text alone.
        A note must have any of `type`, all of `tag`, the `project`, and a date from `since` to `until` (a day, month or
        year). It must lie in any of `folder`, and have all the properties or inline fields in `where`, which is
        `{"status": "open"}` or `"status=open"`. With filters and no query, the newest notes come first.

        With `as_of`, later notes do not exist. With `budget`, snippets are whole passages within that many tokens.
        `shared` also searches the shared memories on Postgres.
        """
        from graphify.index.refresh import read_index
        from graphify.recall.rank import question_for
        from graphify.recall.typos import recall_as_meant

        with self._viewpoint() if shared or project else self._as_searched():
            question = question_for(
                self.root,
                query,
                k=k,
                near=near,
                graph=graph,
                type=type,
                tag=tag,
                folder=folder,
                where=where,
                project=project,
                since=since,
                until=until,
                as_of=as_of,
                budget=budget,
            )
            if shared:
                from graphify.automation.postgres.recall import recall_shared

                return recall_shared(self.root, question)
            return read_index(self.root, lambda index: recall_as_meant(index, self.root, question))

    def related(self, note: str | os.PathLike[str], k: int = 10) -> list[results.Related]:
        """Return up to `k` notes that this one should probably link to, best first, each with a reason.

        `note` is a name, path or alias, and need have no links yet. Notes that are linked with it are left out.
        """
        from graphify.index.refresh import read_index
        from graphify.recall.lookup import find_node
        from graphify.recall.related import related_to

        name = _name(note)
        with self._as_searched():
            return read_index(self.root, lambda index: related_to(index, self.root, find_node(index, name), k))

    def path(self, start: str | os.PathLike[str], end: str | os.PathLike[str]) -> results.Connection:
        """Return the chain of links between two nodes, with the sentence that makes each. Hubs are avoided.

        A node is a note's name, path or alias, a #tag, a file, a symbol or a concept. An unknown one is an error.
        """
        from graphify.recall.path import connect

        with self._as_searched():
            return connect(self.root, _name(start), _name(end))

    def explain(self, note: str | os.PathLike[str]) -> results.Explanation:
        """Return a node's community, its links each way, and its first five `related` notes. See `path`."""
        from graphify.recall.explain import explain

        if self.repository:
            from graphify.memory.repository_explain import explain_in_repository

            return explain_in_repository(self.root, self.repository, _name(note))
        with self._viewpoint():
            return explain(self.root, _name(note))

    def ask(self, question: str, *, project: str | None = None, model: bool = True) -> results.Answer:
        """Answer a question from the notes, or from those of `project`, with citations. The question is logged.

        The user's chat model words the answer. If there is none, or with `model=False`, the notes are quoted.
        """
        from graphify.analysis.ask import ask

        with self._viewpoint() if project else self._as_searched():
            return ask(self.root, question, project, model)

    def lint(
        self,
        *,
        kind: str | Iterable[str] | None = None,
        folder: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None = None,
        baseline: str | os.PathLike[str] | None = None,
        update_baseline: bool = False,
        fix: bool = False,
        dry_run: bool = False,
    ) -> results.Findings:
        """Return broken links, ignored properties, orphans and the like, by path and line.

        `kind` and `folder` narrow them. Those in the file `baseline` are left out; it is written if it is missing, or
        with `update_baseline`. `fix` first mends what is certain. With `dry_run`, nothing is written.
        """
        from graphify.analysis.lint import LintOptions, lint

        folders = [folder] if isinstance(folder, str | os.PathLike) else folder or ()
        options = LintOptions(
            kinds=_list(kind or ()),
            folders=list(map(_name, folders)),
            baseline=None if baseline is None else Path(baseline).expanduser(),
            update_baseline=update_baseline,
            fix=fix,
            dry_run=dry_run,
            checkout=self.folder,
        )
        with self._viewpoint():
            return lint(self.root, options)

    def rules(self, *, budget: int | None = None, project: str | None = None) -> results.Rules:
        """Return the rules that hold in a project, weightiest first, within `budget` or `rules_budget` tokens."""
        from graphify.memory.rules import active_rules

        return self._preview(lambda reader: active_rules(reader, budget), project)

    def offers(self, prompt: str = "") -> list[results.Offer]:
        """Return what an agent in this project is offered with a prompt, or with none, what it was offered lately."""
        from graphify.agent.offers.choosing import offers_for, recent_offers

        seen = self.seen_from(self.folder or Path.cwd(), self.project)
        return seen._read(partial(offers_for, prompt=prompt), text=True) if prompt else seen._read(recent_offers)

    def doubts(self) -> results.Doubts:
        """Return the pairs of memories that may contradict each other, and those that name what is gone."""
        from graphify.memory.settling import find_doubts

        return self._read(find_doubts)

    def read(self, note: str | os.PathLike[str]) -> str:
        """Return a note's Markdown, without its comments and private parts.

        `note` is its path, name or alias, or a memory's id. A private or excluded note is an error.
        """
        from graphify.memory.reading import node_named, shown_text

        return self._read(lambda reader: shown_text(reader, node_named(reader, _name(note))))

    def tasks(
        self, *, category: str = "", blocked: bool = False, all: bool = False, project: str | None = None
    ) -> list[results.Task]:
        """Return the open tasks: only those of a `category` or `project`, or the `blocked` ones, if asked.

        With `all`, also those that are done or cancelled.
        """
        from graphify.memory.tasks import list_tasks

        return self._read(
            lambda reader: list_tasks(reader, category=category, blocked=blocked, closed=all, project=project)
        )

    # Writing

    def remember(
        self,
        text: str,
        type: str | None = None,
        tags: str | Iterable[str] | None = None,
        *,
        supersedes: str | None = None,
        project: str | None = None,
        title: str = "",
        domain: str = "",
        feature: str = "",
        source: str = "explicit",
        confidence: str = "high",
        importance: float = 0.5,
        trigger: str = "",
        solution: str = "",
        example: str = "",
        example_at: str = "",
        until: date | str | None = None,
        forbids: str | Iterable[str] | None = None,
    ) -> results.Remembered:
        """Write a memory, or reinforce the one that says the same.

        `type` is guessed and up to five `tags` are chosen, unless given. `supersedes` is the id of a memory to retire
        in its favour. `source` says how it was learned, and `importance` goes from 0 to 1. `trigger` is the phrase
        that led to it. A gotcha takes a `solution`, and a pattern an `example` that is found at `example_at`.
        `title` names the note, `domain` is the part of the project, `feature` what was being worked on, and
        `confidence` is high, medium or low. `until` is the last day on which it holds, or "never"; by default words
        such as "this week" set it. `forbids` lists the calls that it stops, such as "edit vendor/" and "run pip", or
        is "none"; by default a rule's words decide.
        """
        from graphify.memory.expiry import until_given
        from graphify.memory.remember import Draft, remember
        from graphify.recall.scope import several

        draft = Draft(
            text=text,
            type=type,
            tags=several(tags),
            title=title,
            domain=domain,
            feature=feature,
            source=source,
            confidence=confidence,
            importance=importance,
            trigger=trigger,
            solution=solution,
            example=example,
            example_at=example_at,
            until=until_given(until),
            forbids=None if forbids is None else several(forbids),
        )

        def write(writer: Writer) -> results.Remembered:
            writer.index.shrink_cache()
            return remember(writer, draft, supersedes)

        return self._write_memories(write, project)

    def reinforce(self, id: str) -> results.Reinforced:
        """Count a memory as confirmed once more. `id` may also be its note's name or path."""
        from graphify.memory.lifecycle import reinforce_by_id

        return self._write_memories(lambda writer: reinforce_by_id(writer, id))

    def forget(self, id: str, *, purge: bool = False) -> results.Forgotten:
        """Move a memory to the archive. `id` may also be its note's name or path.

        With `purge`, erase it for good, from exports, maps and shared stores too. That takes an id or a whole path.
        """
        if purge:
            from graphify.purge import steps

            with self._viewpoint():
                return steps.purge(self.root, id)
        from graphify.memory.lifecycle import forget

        return self._write_memories(lambda writer: forget(writer, id))

    def restore(self, id: str) -> results.Restored:
        """Make a forgotten, superseded or expired memory active again. What superseded it stays active too."""
        from graphify.memory.restoring import restore

        return self._write_memories(lambda writer: restore(writer, id))

    def settle(self, id: str, other: str | None = None, *, keep: str | None = None) -> results.Settled:
        """Settle a pair of memories: `keep` the "newer", the "older" or "both". The other is archived.

        With one `id` alone, record that the memory holds although a file or symbol that it names is gone.
        """
        from graphify.memory.settling import settle

        return self._write_memories(lambda writer: settle(writer, id, other, keep))

    def cleanup(self, *, apply: bool = False, project: str | None = None) -> results.Cleanup:
        """Score the active memories of `project`, or of all projects. With `apply`, archive those of no use."""
        from graphify.memory.lifecycle import cleanup

        everywhere = project is None and self.folder is None
        run = self._write_memories if apply else self._preview
        return run(lambda writer: cleanup(writer, apply=apply, everywhere=everywhere), project)

    def journal(
        self, text: str, *, section: str = "summary", agent: str = "user", project: str | None = None
    ) -> results.JournalEntry:
        """Add an entry to today's journal of `agent`, unless it is there already.

        The user's entry goes to their daily note, if they keep those and name no project. `section` is summary,
        learnings, created, approved or notes. An empty text is an error.
        """
        from graphify.memory.journal import is_personal, write_entry

        personal = is_personal(agent, project, self.folder)
        return self._write(partial(write_entry, text=text, agent=agent, section=section, personal=personal), project)

    def wiki(
        self,
        topic: str,
        text: str,
        *,
        sources: str | Iterable[str] = (),
        tags: str | Iterable[str] = (),
        agent: str = "user",
        project: str | None = None,
    ) -> results.WikiPage:
        """Set the "Current state" of a topic's page, which is made if need be.

        If a note of the user's has that name, the state goes into a section of its own there. What it said before goes
        to the journal of `agent`. `sources` are links or addresses to list on the page. A private, excluded or research
        page is refused.
        """
        from graphify.memory.journal import is_personal
        from graphify.memory.wiki import set_state

        personal = is_personal(agent, project, self.folder)
        write = partial(
            set_state, topic=topic, text=text, agent=agent, sources=_list(sources), tags=_list(tags), personal=personal
        )
        return self._write_memories(write, project)

    def add_task(
        self, text: str, *, category: str = "", blocked: bool = False, project: str | None = None
    ) -> results.AddedTask:
        """Add a task, unless an open one says the same, and tell the user's webhook if there is one.

        Its tags and wiki-links are live. Without a `category`, a tag or the words choose one. A text over 500
        characters or an unknown category is an error.
        """
        from graphify.memory.tasks import take_task
        from graphify.memory.webhook import send_new_tasks

        added = self._write(lambda writer: take_task(writer, text, category, blocked, typed=True), project)
        send_new_tasks(self.root)
        return added

    def complete_tasks(self, id: str, /, *more: str, project: str | None = None) -> list[results.Task]:
        """Tick the tasks with these ids, or else the one open task that has these words, and return them."""
        from graphify.memory.tasks import complete_tasks

        return self._write(lambda writer: complete_tasks(writer, [id, *more]), project)

    def edit_task(self, id: str, text: str) -> results.Task:
        """Reword the task with this id. Its box, category, dates, comments and the lines below it stay."""
        from graphify.memory.task_edits import edit_task
        from graphify.memory.tasks import task_with_id

        return self._write(lambda writer: edit_task(writer, task_with_id(writer, id), text), None)

    def delete_task(self, id: str) -> results.Task:
        """Delete the task with this id, and return it. What is nested under it moves up a level."""
        from graphify.memory.task_edits import delete_task
        from graphify.memory.tasks import task_with_id

        return self._write(lambda writer: delete_task(writer, task_with_id(writer, id)).task, None)

    def import_from(
        self, path: str | os.PathLike[str] | None = None, *, project: str | None = None, dry_run: bool = False
    ) -> results.Imported:
        """Import Claude Code's history, what claude-learn or claude-recall stored, or a journal or wiki, each once.

        `path` is ~/.claude/projects or a part of it, a project, its .claude or .atl, ~/.claude-recall, or one file.
        By default it decides the project. Without it, the current project's history in Claude Code is imported.
        """
        from graphify.agent.importers.run import import_path

        given = None if path is None else os.fspath(path)
        imported = import_path(self.root, given, project, here=self.folder or Path.cwd(), dry_run=dry_run)
        if not dry_run:
            self._embed_later()
        return imported

    def waiting_history(self) -> results.History:
        """Count the transcripts and auto memory that `import_from()` would read. It is quick, and writes nothing."""
        from graphify.agent.importers.history.waiting import waiting_history

        return waiting_history(self.root, self.folder or Path.cwd())

    def embed(self) -> results.Embedded:
        """Fetch the embedding model if need be, and wait until every passage has a vector."""
        from graphify.recall.embed import embed

        embedded = embed(self.root)
        if not self.repository:
            return embedded
        from graphify.index.vectors import start_from_vaults_vectors

        with self._as_searched():
            start_from_vaults_vectors(self.root)
            return embed(self.root)

    # Automation

    def nightly(self, *, now: bool = False, dry_run: bool = False) -> results.NightlyResult:
        """Turn what the hooks observed into notes and digest lines, and write the day's report.

        `now` also takes the chunks that may still be growing. `dry_run` changes nothing. A step that fails is listed
        in `problems`, and the run goes on.
        """
        from graphify.automation.nightly.run import nightly

        return nightly(self.root, now, dry_run)

    def review(self, *, dry_run: bool = False) -> results.Review:
        """Look over recent work, and queue proposals for `learnings.decide`. `dry_run` queues nothing."""
        from graphify.automation.review import review

        return review(self.root, dry_run)

    def scout(self, *, topics: str | Iterable[str] = (), k: int = 3, dry_run: bool = False) -> results.Scouted:
        """Read the user's feeds, and write up to `k` research notes for each of `topics`, or for every topic.

        `dry_run` writes and remembers nothing. A feed that fails is listed as such; having no feeds is an error.
        """
        from graphify.automation.scout.run import scout

        return scout(self.root, _list(topics), k, dry_run)

    def flush(self) -> results.Flushed:
        """Move the buffered observations to Postgres, if one is configured for this vault."""
        from graphify.automation.postgres.store import flush

        return flush(self.root)

    def schedule(self, action: Literal["install", "status", "uninstall"] = "status") -> results.Schedule:
        """Install, inspect or remove the system's timers for this vault. On Windows, return the commands to run."""
        from graphify.automation.schedule.timers import schedule

        return schedule(action, self.root)

    def plugin(self, action: Literal["install", "remove"]) -> results.PluginChange:
        """Put the Obsidian plugin into the vault, or take it out. Obsidian's settings are left as they are.

        Installing also records, outside the vault, how the plugin is to start this graphify.
        """
        from graphify.automation.obsidian_plugin.install import change_plugin

        return change_plugin(action, self.root)

    # Families of commands

    @property
    def learnings(self) -> results.Learnings:
        """`scan` and `save` what agents marked as learned, and `decide` on proposals."""
        from graphify.agent.learnings.actions import Learnings

        return Learnings(self.root, self.folder)

    @property
    def skills(self) -> results.Skills:
        """`list`, `generate` and `clean` the project's skills, and `write_rules` for its rule files."""
        from graphify.agent.rule_files.generated_files import Skills

        return Skills(self.root, self.folder)

    @property
    def deep(self) -> results.Deep:
        """`list` what is worth reading, get its `text`, and `add` or `drop` concepts and relations."""
        from graphify.analysis.deep.concepts import Deep

        return Deep(self.root, self._as_exported if self.repository else self._viewpoint)

    @property
    def telegram(self) -> results.Telegram:
        """Send an `alert`, `listen` as a bot, or `find_chats`."""
        from graphify.automation.telegram.bot import Telegram

        return Telegram(self.root)

    # For the other doors

    @staticmethod
    def choices(argument: str) -> Collection[str]:
        """Return what `type`, `source`, `confidence`, `section`, `kind`, `formats` or `algorithm` may be."""
        module, name = _CHOICES[argument]
        return tuple(getattr(import_module(module), name))

    @staticmethod
    def days_of(when: date | str) -> tuple[str, str]:
        """Return the first and last day of a day, a month or a year. Anything else is a ValueError."""
        from graphify.recall.scope import days_of

        return days_of(when)

    @staticmethod
    def condition_of(text: str) -> tuple[str, str]:
        """Return the name and the value of a filter such as `status=open`. Anything else is a ValueError."""
        from graphify.recall.scope import condition_of

        return condition_of(text)

    def project_memory(self, folder: Path, project_id: str = "") -> ProjectMemory:
        """Return the operations of the MCP tools for an agent in `folder`. `project_id` names another project."""
        from graphify.agent.project_memory import ProjectMemory

        return ProjectMemory(self.root, folder, project_id)

    def session(self) -> VaultSession:
        """Return an object that a server's threads can share. It shows only what lies inside the vault."""
        from graphify.automation.mission_control.session import VaultSession

        return VaultSession(self.root)

    @property
    def plugin_requests(self) -> PluginRequests:
        """What the Obsidian plugin asks for."""
        from graphify.automation.obsidian_plugin.requests import PluginRequests

        return PluginRequests(self.root)

    @property
    def agent(self) -> Agent:
        """What the hooks tell an agent. Its project is that of `seen_from`'s folder, or of the working folder."""
        from graphify.agent import Agent

        return Agent(self.root, self.folder or Path.cwd())

    def take_messages(self) -> tuple[str, str] | None:
        """Take this project's messages from Telegram. Return what to tell the agent and the user, if any waited."""
        from graphify.automation.telegram.for_agent import deliver_messages

        return deliver_messages(self.root, self.folder or Path.cwd())

    def fetch_model(self, *, for_hooks: bool = False) -> None:
        """Fetch the vault's embedding model once, and start embedding. Offline, this only warns.

        `for_hooks` also fetches the model that tells when a prompt reverses a rule.
        """
        from graphify.recall.auto_embed import fetch_inference, prepare

        prepare(self.root)
        if for_hooks:
            fetch_inference()

    def run_jobs(self) -> str:
        """Do the jobs that the hooks have queued. Return why some failed, or ""."""
        from graphify.worker import run_jobs

        return run_jobs(self.root)

    def repair_index(self) -> bool:
        """Rebuild the index from the notes if it is damaged, and return whether it was."""
        from graphify.index.database import check_index
        from graphify.index.refresh import read_index

        damaged = not check_index(self.root)
        if damaged:
            read_index(self.root, lambda _: None)
        return damaged

    def stale_timers(self) -> list[str]:
        """Return the former paths of this vault that its timers still name."""
        from graphify.automation.schedule.timers import left_behind

        return [str(path) for path in left_behind(self.root)]

    def timer_problem(self) -> tuple[str, str] | None:
        """On macOS, have launchd try to read this vault as its timers do. Return the cause and remedy if it cannot."""
        from graphify.automation.schedule.timers import timer_problem

        return timer_problem(self.root)

    # How the methods above reach the index and the writer

    def _viewpoint(self) -> AbstractContextManager[None]:
        """Return the context in which the index shows only what this vault's project may see."""
        if self.folder is None:
            return nullcontext()
        from graphify.memory.reader import seen_from

        return seen_from(self.root, self.folder, self.project)

    def _as_searched(self) -> AbstractContextManager[None]:
        """Like `_viewpoint`, with the repository's files if there is one."""
        if not self.repository:
            return self._viewpoint()
        from graphify.memory.repository_graph import searching

        return searching(self.root, self.repository)

    def _as_exported(self) -> AbstractContextManager[None]:
        """Return the context in which the index shows the graph that `build` exports."""
        if not self.repository:
            return nullcontext()
        from graphify.memory.repository_graph import exporting

        return exporting(self.root, self.repository)

    def _with_repository(self, repository: Repository | None) -> Vault:
        vault = Vault(self.root)
        vault.folder = self.folder
        vault.project = self.project
        vault.repository = repository
        return vault

    def _still_joined(self, leave: list[Path]) -> list[Path]:
        if not leave:
            return []
        from graphify.memory.repository_graph import drop_graphs

        return drop_graphs(self.root, leave)

    def _read(self, question: Callable[[Reader], T], *, text: bool = False) -> T:
        from graphify.index.refresh import read_index
        from graphify.memory.reader import Reader

        with self._viewpoint():
            return read_index(self.root, lambda index: question(Reader(self.root, index, self.folder)), text=text)

    def _preview(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        from graphify.memory.writer import preview

        return preview(self.root, work, self._project(project), self.folder)

    def _write(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        from graphify.memory.writer import write

        with self._viewpoint():
            return write(self.root, work, self._project(project), self.folder)

    def _write_memories(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        """Like `_write`, and the project's rule files and skills are kept in step."""
        from graphify.agent.rule_files.refresh import write_memories

        with self._viewpoint():
            return write_memories(self.root, work, self._project(project), self.folder)

    def _embed_later(self) -> None:
        from graphify.recall.auto_embed import keep_up

        keep_up(self.root)

    def _project(self, given: str | None) -> str | None:
        return self.project if given is None else given


def _name(note: str | os.PathLike[str]) -> str:
    return note if isinstance(note, str) else Path(note).as_posix()


def _list(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _folders(given: Iterable[str | os.PathLike[str]]) -> list[Path]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(os.path.realpath(os.path.expanduser(path))) for path in paths]
