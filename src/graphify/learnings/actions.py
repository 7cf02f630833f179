"""`Vault.learnings`: save what agents marked as learned, and decide on proposals."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from graphify.errors import GraphifyError
from graphify.index.reading import read_index
from graphify.learnings import git
from graphify.learnings.learning import Found, Problem, read_json
from graphify.learnings.proposals import Decisions, decide, decision_key
from graphify.learnings.record import Record, journal_blocks
from graphify.learnings.save import Item, Report, save, scan
from graphify.learnings.state import Progress, Proposal, State, read_state, write_state
from graphify.learnings.transcripts import project_transcripts, read_transcripts
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.prose import summary_of
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer, preview
from graphify.views.refresh import write_memories

Transcripts = Iterable[str | os.PathLike[str]] | None
T = TypeVar("T")


class Request(NamedTuple):
    root: Path
    project: str | None
    agent: str
    push: bool
    folder: Path | None = None  # of the project; by default the current one


class Shared(NamedTuple):
    committed: list[str]
    pushed: bool


class Waiting(NamedTuple):
    project: str  # two projects may each have a proposal with the same id
    proposal: Proposal

    def as_json(self) -> dict[str, object]:
        """`id`, `change`, `name`, `text`, `score`, `evidence` and `project`."""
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
    """Entries go to the journal of `agent`. `push` commits the notes that were changed, and pushes them."""

    root: Path
    folder: Path | None

    def scan(self, transcripts: Transcripts = None, *, json: str | None = None, project: str | None = None) -> Saved:
        """Return the learnings that `save` would save, and change nothing."""
        request = Request(self.root, project, "user", False, self.folder)
        return _saved(scan_learnings(request, self._find(transcripts, json)), Shared([], pushed=False))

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
        request = Request(self.root, project, agent, push, self.folder)
        return _saved(*save_learnings(request, self._find(transcripts, json)))

    def decide(
        self,
        ids: Sequence[str] | None,
        *,
        approve: bool,
        agent: str = "user",
        project: str | None = None,
        push: bool = False,
    ) -> Decided:
        """Approve or reject the proposals with these ids, in whichever project. None means all of this project's."""
        request = Request(self.root, project, agent, push, self.folder)
        status = "approved" if approve else "rejected"
        if ids is None:
            done, shared = decide_proposals(request, None, status)
        else:
            done, shared = decide_anywhere(request, [one.lower() for one in ids], status)
        return Decided(done.decided, proposals=done.proposals, problems=done.problems, **shared._asdict())

    def _find(self, transcripts: Transcripts, json: str | None) -> Found:
        if transcripts is None and json is None:
            return read_transcripts(project_transcripts(self.root))
        found = read_transcripts([Path(os.path.expanduser(path)) for path in transcripts or ()])
        piped = Found() if json is None else read_json(json)
        return Found(found.learnings + piped.learnings, found.problems + piped.problems)


def _saved(report: Report, shared: Shared) -> Saved:
    learnings = [_learned(item) for item in report.items]
    return Saved(learnings, report.known, proposals=report.proposals, problems=report.problems, **shared._asdict())


def _learned(item: Item) -> Learned:
    one = item.learning
    return Learned(one.topic, one.kind, one.doc_impact, one.body, one.origin.file, one.origin.line, item.paths)


def scan_learnings(request: Request, found: Found) -> Report:
    def work(writer: Writer) -> Report:
        return scan(Record(writer, request.agent), read_state(request.root).of(writer.project), found)

    return preview(request.root, work, request.project, request.folder)


def save_learnings(request: Request, found: Found) -> tuple[Report, Shared]:
    return _turn(request, lambda record, progress: save(record, progress, found), "Save learnings")


def decide_proposals(request: Request, ids: Sequence[str] | None, status: str) -> tuple[Decisions, Shared]:
    def work(record: Record, progress: Progress) -> Decisions:
        return decide(record, progress, ids, status)

    return _turn(request, work, f"Record {status} changes")


def _turn(request: Request, work: Callable[[Record, Progress], T], message: str) -> tuple[T, Shared]:
    def turn(writer: Writer) -> tuple[T, list[str] | None]:
        root, state, record = writer.files.root, read_state(request.root), Record(writer, request.agent)
        was_killed = state.theirs is not None
        git.note_their_changes(root, state)
        if writer.checkout and writer.project == writer.own_project:
            state.of(writer.project).folder = str(writer.checkout.root)
        try:
            result = work(record, state.of(writer.project))
            if was_killed and record.touched and (note := writer.project_note(writer.project)):
                record.touched.add(note)
        except GraphifyError:
            git.note_our_changes(root, state, writer.changed)
            write_state(root, state)
            raise
        earlier = [root / writer.on_disk(path) for path in record.touched] if was_killed else []
        git.note_our_changes(root, state, [*writer.changed, *earlier])
        write_state(root, state)
        if not request.push:
            return result, None
        subject = message if writer.project == GLOBAL else f"{message} for {writer.project}"
        committed = git.commit_ours(root, state, subject)
        write_state(root, state)
        return result, committed

    result, committed = write_memories(request.root, turn, request.project, request.folder)
    # After the turn, so that a slow network holds up no other writer.
    return result, Shared(committed or [], committed is not None and git.push(request.root))


def waiting_in(reader: Reader, state: State | None = None) -> list[Waiting]:
    """The best first."""
    found = []
    for project, progress in (state or read_state(reader.root)).projects.items():
        if open_ones := [one for one in progress.proposals if one.status == "waiting"]:
            decided = journal_blocks(reader, project)
            found += [Waiting(project, one) for one in open_ones if block_id(decision_key(one)) not in decided]
    return sorted(found, key=lambda one: -one.proposal.score)


def decide_proposal(root: Path, project: str, wanted: str, status: Literal["approved", "rejected"]) -> str | None:
    """Returns the file that holds it now, if there is one."""
    done, _ = decide_proposals(_at_home(Request(root, project, "user", push=False), project), [wanted], status)
    if done.problems:
        raise GraphifyError(f"{wanted} {done.problems[0].message}")
    return done.decided[0][1] if done.decided else None


def decide_anywhere(request: Request, ids: Sequence[str], status: str) -> tuple[Decisions, Shared]:
    """Unless a project was asked for, an id that this one lacks is looked for in the others."""
    if request.project:
        return decide_proposals(request, ids, status)
    root = request.root
    here, projects = (
        read_index(root, lambda index: Reader(root, index, request.folder).project, text=False),
        read_state(root).projects,
    )
    by_project: dict[str, list[str]] = {here: []}
    for wanted in ids:
        homes = [name for name, progress in projects.items() if any(one.id == wanted for one in progress.proposals)]
        if len(homes) > 1 and here not in homes:
            raise GraphifyError(f"{' and '.join(homes)} each have a proposal {wanted}; choose one with --project")
        by_project.setdefault(here if here in homes or not homes else homes[0], []).append(wanted)
    done, shared = Decisions(), Shared([], pushed=False)
    for project, some in by_project.items():
        more, also = decide_proposals(request if project == here else _at_home(request, project), some, status)
        done = Decisions(
            done.decided + more.decided,
            more.proposals if project == here else done.proposals,
            done.problems + more.problems,
        )
        shared = Shared(shared.committed + also.committed, also.pushed)
    return done, shared


def _at_home(request: Request, project: str) -> Request:
    """In the project's own folder. If that has gone, in the vault, and never in the folder that we happen to be in."""
    folder = read_state(request.root).of(project).folder
    return request._replace(project=project, folder=Path(folder) if folder and Path(folder).is_dir() else request.root)
