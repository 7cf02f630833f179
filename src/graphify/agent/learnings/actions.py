"""`Vault.learnings`: save what agents marked as learned, and decide on proposals."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from graphify.agent.learnings import git
from graphify.agent.learnings.learning import FoundLearnings, Problem, project_transcripts, read_json, read_transcripts
from graphify.agent.learnings.proposals import Decisions, decide, decision_key
from graphify.agent.learnings.record import LearningJournal, journal_blocks
from graphify.agent.learnings.save import SaveReport, save, scan
from graphify.agent.learnings.state import LearningsState, ProjectLearnings, Proposal, read_state, write_state
from graphify.agent.rule_files.refresh import write_memories
from graphify.errors import GraphifyError
from graphify.index.refresh import read_index
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import Reader
from graphify.memory.reading import summary_of
from graphify.memory.writer import Writer, preview
from graphify.recall.scope import several

Transcripts = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
T = TypeVar("T")


class _Request(NamedTuple):
    """Where an action runs, for which project and agent, and whether it pushes."""

    root: Path
    project: str | None
    agent: str
    push: bool
    folder: Path | None = None  # of the project; by default the current one


class _GitResult(NamedTuple):
    """The notes that were committed, and whether the push succeeded."""

    committed: list[str]
    pushed: bool


class WaitingProposal(NamedTuple):
    """A proposal that waits for a decision, with its project."""

    project: str  # two projects may each have a proposal with the same id
    proposal: Proposal

    def as_json(self) -> dict[str, object]:
        """Return `id`, `change`, `name`, `text`, `score`, `evidence` and `project`."""
        return self.proposal.as_json() | {"project": self.project}


@dataclass(frozen=True)
class Learned:
    """A learning, where it was said, and the notes that it was saved to."""

    topic: str
    kind: str
    doc_impact: str
    body: str
    file: str
    line: int | None
    paths: tuple[str, ...]

    @property
    def summary(self) -> str:
        """The body in one line."""
        return summary_of(self.body)


@dataclass(frozen=True, kw_only=True)
class LearningsResult:
    """What every action reports: the proposals that still wait, what went wrong, and what `push` did."""

    proposals: list[Proposal]
    problems: list[Problem]
    committed: list[str]
    pushed: bool


@dataclass(frozen=True)
class Saved(LearningsResult):
    """The new learnings, and how many had been saved before."""

    learnings: list[Learned]
    known: int


@dataclass(frozen=True)
class Decided(LearningsResult):
    """The proposals that were decided, each with the file that holds it now, if any."""

    decided: list[tuple[Proposal, str | None]]


@dataclass(frozen=True)
class Learnings:
    """Scan, save and decide on learnings. Entries go to `agent`'s journal; `push` commits and pushes the notes."""

    root: Path
    folder: Path | None

    def scan(self, transcripts: Transcripts = None, *, json: str | None = None, project: str | None = None) -> Saved:
        """Return the learnings that `save` would save, and change nothing."""
        found = self._find(transcripts, json)

        def work(writer: Writer) -> SaveReport:
            return scan(LearningJournal(writer, "user"), read_state(self.root).of(writer.project), found)

        return _saved(preview(self.root, work, project, self.folder), _GitResult([], pushed=False))

    def save(
        self,
        transcripts: Transcripts = None,
        *,
        json: str | None = None,
        agent: str = "user",
        project: str | None = None,
        push: bool = False,
    ) -> Saved:
        """Save the learnings in these transcripts and in a `json` text. By default, in this project's transcripts."""
        request = _Request(self.root, project, agent, push, self.folder)
        work = partial(save, found=self._find(transcripts, json))
        return _saved(*_run_locked(request, work, "Save learnings"))

    def decide(
        self,
        ids: str | Sequence[str] | None,
        *,
        approve: bool,
        agent: str = "user",
        project: str | None = None,
        push: bool = False,
    ) -> Decided:
        """Approve or reject the proposals with these ids, in whichever project. None means all of this project's."""
        request = _Request(self.root, project, agent, push, self.folder)
        status = "approved" if approve else "rejected"
        wanted = None if ids is None else [name.lower() for name in several(ids)]
        done, shared = _decide_anywhere(request, wanted, status)
        return Decided(done.decided, proposals=done.proposals, problems=done.problems, **shared._asdict())

    def _find(self, transcripts: Transcripts, json: str | None) -> FoundLearnings:
        if transcripts is None and json is None:
            return read_transcripts(project_transcripts(self.root))
        paths = [transcripts] if isinstance(transcripts, str | os.PathLike) else transcripts or ()
        found = read_transcripts([Path(os.path.expanduser(path)) for path in paths])
        piped = FoundLearnings() if json is None else read_json(json)
        return FoundLearnings(found.learnings + piped.learnings, found.problems + piped.problems)


def _saved(report: SaveReport, shared: _GitResult) -> Saved:
    learnings = [
        Learned(new.topic, new.kind, new.doc_impact, new.body, file=new.origin.file, line=new.origin.line, paths=paths)
        for new, _, paths in report.items
    ]
    return Saved(learnings, report.known, proposals=report.proposals, problems=report.problems, **shared._asdict())


def _decide_proposals(request: _Request, ids: Sequence[str] | None, status: str) -> tuple[Decisions, _GitResult]:
    return _run_locked(request, partial(decide, ids=ids, status=status), f"Record {status} changes")


def _run_locked(
    request: _Request, work: Callable[[LearningJournal, ProjectLearnings], T], message: str
) -> tuple[T, _GitResult]:
    """Run `work` with the vault locked: read the state before it, then write the state and commit if asked."""

    def turn(writer: Writer) -> tuple[T, list[str] | None]:
        root = writer.files.root
        state = read_state(request.root)
        record = LearningJournal(writer, request.agent)
        was_killed = state.theirs is not None
        git.record_their_changes(root, state)
        if writer.checkout and writer.project == writer.own_project:
            state.of(writer.project).folder = str(writer.checkout.root)
        try:
            result = work(record, state.of(writer.project))
            if was_killed and record.touched and (note := writer.project_note(writer.project)):
                record.touched.add(note)
        except GraphifyError:
            git.record_our_changes(root, state, writer.changed)
            write_state(root, state)
            raise
        earlier = [root / writer.on_disk(path) for path in record.touched] if was_killed else []
        git.record_our_changes(root, state, [*writer.changed, *earlier])
        write_state(root, state)
        if not request.push:
            return result, None
        subject = message if writer.project == GLOBAL else f"{message} for {writer.project}"
        committed = git.commit_ours(root, state, subject)
        write_state(root, state)
        return result, committed

    result, committed = write_memories(request.root, turn, request.project, request.folder)
    # After the turn, so that a slow network holds up no other writer.
    return result, _GitResult(committed or [], committed is not None and git.push(request.root))


def waiting_proposals(reader: Reader, state: LearningsState | None = None) -> list[WaitingProposal]:
    """Return the waiting proposals of all of the vault's projects, the best first."""
    found = []
    for project, progress in (state or read_state(reader.root)).projects.items():
        if pending := [proposal for proposal in progress.proposals if proposal.status == "waiting"]:
            decided = journal_blocks(reader, project)
            pending = [proposal for proposal in pending if block_id(decision_key(proposal)) not in decided]
            found += [WaitingProposal(project, proposal) for proposal in pending]
    return sorted(found, key=lambda waiting: -waiting.proposal.score)


def decide_proposal(root: Path, project: str, wanted: str, status: Literal["approved", "rejected"]) -> str | None:
    """Approve or reject a proposal of any project. Return the file that holds it now, if there is one."""
    # Whoever decides here is shown a proposal's name, and never its id.
    proposal = next((one for one in read_state(root).of(project).proposals if one.id == wanted), None)
    if not proposal:
        raise GraphifyError("there is no proposal like this any more")
    if proposal.status not in ("waiting", status):
        raise GraphifyError(f"this proposal was {proposal.status} already")
    request = _in_project_folder(_Request(root, project, "user", push=False), project)
    done, _ = _decide_proposals(request, [wanted], status)
    if done.problems:
        raise GraphifyError(f"“{proposal.name}” {done.problems[0].message}")
    return done.decided[0][1] if done.decided else None


def _decide_anywhere(request: _Request, ids: Sequence[str] | None, status: str) -> tuple[Decisions, _GitResult]:
    """Decide on proposals by id. Unless a project was given, ids that this one lacks are sought in the others."""
    if request.project or ids is None:
        return _decide_proposals(request, ids, status)
    here = read_index(request.root, lambda index: Reader(request.root, index, request.folder).project, text=False)
    projects = read_state(request.root).projects
    by_project: dict[str, list[str]] = {here: []}
    for wanted in ids:
        holders = [name for name in projects if any(proposal.id == wanted for proposal in projects[name].proposals)]
        if len(holders) > 1 and here not in holders:
            raise GraphifyError(f"{' and '.join(holders)} each have a proposal {wanted}; choose one with --project")
        by_project.setdefault(here if here in holders or not holders else holders[0], []).append(wanted)
    done = Decisions()
    shared = _GitResult([], pushed=False)
    for project, project_ids in by_project.items():
        there = request if project == here else _in_project_folder(request, project)
        more, also = _decide_proposals(there, project_ids, status)
        done.decided += more.decided
        done.problems += more.problems
        if project == here:
            done.proposals = more.proposals
        shared = _GitResult(shared.committed + also.committed, also.pushed)
    return done, shared


def _in_project_folder(request: _Request, project: str) -> _Request:
    """Move the request to the project's folder or, if that is gone, to the vault; never to the current folder."""
    folder = read_state(request.root).of(project).folder
    return request._replace(project=project, folder=Path(folder) if folder and Path(folder).is_dir() else request.root)
