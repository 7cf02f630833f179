"""Look over recent work, and propose what to keep or change. See `docs/guides/save-learnings.md`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from graphify.autopilot.review.faq import questions
from graphify.autopilot.review.finding import MAX_EVIDENCE, Finding, name_from
from graphify.autopilot.review.fixes import Failures
from graphify.autopilot.review.insights import lessons
from graphify.autopilot.review.merge import merge
from graphify.autopilot.review.optimisations import Reruns, failing_rules, old_tasks
from graphify.autopilot.review.skills import Procedures, know_how
from graphify.autopilot.review.sources import Sources
from graphify.buffer import using_buffer
from graphify.index.reading import check_folder
from graphify.learnings.decide import evidence_key
from graphify.learnings.owners import GENERATED, find_owners
from graphify.learnings.queue import waiting_in
from graphify.learnings.state import Evidence, State, read_state, write_state
from graphify.memory.files import Files
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.neighbours import surroundings
from graphify.memory.writer import Writer, write


@dataclass(frozen=True)
class Proposed:
    """A proposal that waits for a decision. `new` says whether this review made it."""

    id: str
    change: str
    name: str
    text: str
    score: float
    evidence: list[Evidence]
    project: str
    new: bool


@dataclass(frozen=True)
class Review:
    """The proposals that wait, best first, and how many more were held back for another day."""

    proposals: list[Proposed]
    held_back: int


def review(root: Path, dry_run: bool = False) -> Review:
    """It changes no note. It takes the writer's turn since the queue is the lock holder's, and a purge must wait."""

    def work(writer: Writer) -> Review:
        state, sources = read_state(root), Sources(writer, buffer)
        findings = [_cleaned(writer, one) for one in _findings(sources, state, recording=not dry_run)]
        for project, folder in sources.folders.items():
            state.of(project).folder = str(folder)
        new, held_back = merge(writer, state, [one for one in findings if not _is_needless(writer, state, one)])
        if not dry_run:
            write_state(root, state)
        proposals = [
            Proposed(one.id, one.change, one.name, one.text, one.score, one.evidence, project, new=one in new)
            for project, one in waiting_in(writer, state)
        ]
        return Review(proposals, held_back)

    check_folder(root)
    with using_buffer(root) as buffer:
        return write(root, work, folder=root)


def _findings(sources: Sources, state: State, recording: bool) -> Iterator[Finding]:
    procedures, failures, reruns = Procedures(), Failures(), Reruns()
    sources.show_sessions(procedures.see, failures.see, reruns.see)
    ours = {block_id(evidence_key(one)) for progress in state.projects.values() for one in progress.proposals}
    yield from (*failures.findings(sources), *procedures.findings(), *know_how(sources), *questions(sources))
    yield from (*lessons(sources), *reruns.findings(), *failing_rules(sources), *old_tasks(sources, ours, recording))


def _cleaned(writer: Writer, one: Finding) -> Finding:
    """A note that was written by hand has not been through the secret filter."""
    subject, text = writer.clean(one.subject), writer.clean(one.text)
    evidence = [replace(item, quote=writer.clean(item.quote)) for item in one.evidence[:MAX_EVIDENCE]]
    name = one.name if (subject, text) == (one.subject, one.text) else name_from(text)
    return one._replace(name=name, subject=subject, text=text, evidence=evidence)


def _is_needless(writer: Writer, state: State, one: Finding) -> bool:
    """Whether the project has what approval would write. A skill needs a project."""
    if one.change == "workflow-fix":
        return bool(surroundings(writer, one.text, one.project).duplicate)
    if one.change == "new-skill":
        files = Files(Path(folder), set()) if (folder := state.of(one.project).folder) else None
        return one.project == GLOBAL or one.name.startswith(GENERATED) or ("skill", one.name) in find_owners(files)
    return False
