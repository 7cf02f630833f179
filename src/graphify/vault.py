"""The library's front door. Each method imports what it needs, so that the quick ones stay quick."""

import os
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from graphify import feedback
from graphify.index.reach import change_reach
from graphify.index.reading import check_folder, read_index
from graphify.notes.exports import OUTPUT_FOLDER

if TYPE_CHECKING:
    from datetime import date

    import networkx

    from graphify.agent import Agent
    from graphify.agent.project_memory import ProjectMemory
    from graphify.autopilot.session import VaultSession
    from graphify.build import BuildResult
    from graphify.memory.remember import Remembered
    from graphify.recall.hit import Hit


class Vault:
    """A folder of Markdown notes. Every call sees the files as they are then, and only `remember` changes a note."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))
        self.folder: Path | None = None  # these two are set by `seen_from`
        self.project: str | None = None

    def __repr__(self) -> str:
        return f"Vault({str(self.root)!r})"

    def seen_from(self, folder: str | os.PathLike[str], project: str | None = None) -> "Vault":
        """Return this vault as an agent that works in `folder` sees it.

        The current project is that folder's, or `project` if one is named. Other projects' notes are left out of
        every answer. Work on the whole vault, such as `build` and `nightly`, is not narrowed.
        """
        seen = Vault(self.root)
        seen.folder = Path(folder)
        seen.project = project
        return seen

    def _viewpoint(self) -> AbstractContextManager[None]:
        """Return the context in which the index shows only what this vault's project may see."""
        if self.folder is None:
            return nullcontext()
        from graphify.memory.visibility import seen_from

        return seen_from(self.root, self.folder, self.project)

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """The graph that `build` exports, with the same keys as graph.json."""
        from graphify.graph.communities import with_communities
        from graphify.graph.read import read_graph

        return with_communities(self.root, *read_index(self.root, read_graph, text=False)).to_networkx()

    def build(
        self,
        out: str | os.PathLike[str] = OUTPUT_FOLDER,
        *,
        formats: Collection[str] | None = None,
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
    ) -> "BuildResult":
        """Write the exports to the folder `out`: all of them, or only those in `formats`.

        With `obsidian`, also write maps of the communities and colour Obsidian's graph view. With `attachments`, read a
        vault's other files too. The folders in `join` stay part of the graph until they are in `leave`. With `deep`,
        the user's chat model first adds concepts and relations.
        """
        from graphify.build import BuildOptions, build
        from graphify.export import FILES
        from graphify.graph.algorithms import Method

        check_folder(self.root)
        change_reach(self.root, attachments, _folders(join), _folders(leave))
        if deep:
            from graphify.deep.by_model import read_deeply

            read_deeply(self.root)
        options = BuildOptions(
            formats=FILES if formats is None else formats,
            method=Method(algorithm, float(resolution)),
            fresh=fresh,
            force=force,
            text=text,
            obsidian=obsidian,
        )
        result = build(self.root, Path(os.path.abspath(os.path.expanduser(out))), options)
        for warning in result.warnings:
            feedback.warn(warning)
        return result

    def recall(
        self,
        query: str = "",
        k: int = 10,
        *,
        near: str | None = None,
        graph: bool = True,
        type: str | Iterable[str] | None = None,
        tag: str | Iterable[str] | None = None,
        project: str | None = None,
        since: "date | str | None" = None,
        until: "date | str | None" = None,
        as_of: "date | str | None" = None,
        budget: int | None = None,
    ) -> "list[Hit]":
        """Up to `k` notes that bear on the query, best first. The other arguments are those of `graphify recall`."""
        from graphify.recall.meaning import meaning_of
        from graphify.recall.rank import question_for, recall

        question = question_for(self.root, query, k, near, graph, type, tag, project, since, until, as_of, budget)
        with self._viewpoint():
            return read_index(self.root, lambda db: recall(db, question, meaning_of(db, self.root, question.query)))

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
    ) -> "Remembered":
        """Write a memory, or reinforce the one that says the same. The arguments are those of `graphify remember`."""
        from graphify.memory.remember import Draft, remember
        from graphify.recall.scope import several
        from graphify.views.refresh import write_memories

        draft = Draft(
            text,
            type,
            several(tags),
            title,
            domain,
            feature,
            source,
            confidence,
            importance,
            trigger,
            solution,
            example,
            example_at,
        )
        project = self.project if project is None else project
        with self._viewpoint():
            return write_memories(self.root, lambda writer: remember(writer, draft, supersedes), project, self.folder)

    def project_memory(self, folder: Path, project_id: str = "") -> "ProjectMemory":
        """Return the operations of the MCP tools for an agent in `folder`. `project_id` names another project."""
        from graphify.agent.project_memory import ProjectMemory

        return ProjectMemory(self.root, folder, project_id)

    def session(self) -> "VaultSession":
        """Return an object that a server's threads can share. It shows only what lies inside the vault."""
        from graphify.autopilot.session import VaultSession

        return VaultSession(self.root)

    @property
    def agent(self) -> "Agent":
        """What the hooks tell an agent. Its project is that of `seen_from`'s folder, or of the working folder."""
        from graphify.agent import Agent

        return Agent(self.root, self.folder or Path.cwd())

    def take_messages(self) -> tuple[str, str] | None:
        """Take this project's messages from Telegram. Return what to tell the agent and the user, if any waited."""
        from graphify.autopilot.telegram.for_agent import deliver_messages

        return deliver_messages(self.root, self.folder or Path.cwd())

    def run_jobs(self) -> str:
        """Do the jobs that the hooks have queued. Return why some failed, or ""."""
        from graphify.worker import run_jobs

        return run_jobs(self.root)


def _folders(given: Iterable[str | os.PathLike[str]]) -> list[Path]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(os.path.realpath(os.path.expanduser(one))) for one in several]
