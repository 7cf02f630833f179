"""The proposals of all of a vault's projects, for a door that stands in none of their folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.reading import read_index
from graphify.learnings.decide import Decisions
from graphify.learnings.proposals import decision_key
from graphify.learnings.record import journal_blocks
from graphify.learnings.state import Proposal, State, read_state
from graphify.learnings.turns import Request, Shared, decide_proposals
from graphify.memory.journal import block_id
from graphify.memory.reader import Reader


class Waiting(NamedTuple):
    project: str  # two projects may each have a proposal with the same id
    proposal: Proposal

    def as_json(self) -> dict[str, object]:
        """`id`, `change`, `name`, `text`, `score`, `evidence` and `project`."""
        return self.proposal.as_json() | {"project": self.project}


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
