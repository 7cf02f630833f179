"""Look over recent work, and propose what to keep or change. See `docs/guides/save-learnings.md`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from graphify.agent.learnings.actions import waiting_proposals
from graphify.agent.learnings.owners import GENERATED, find_owners
from graphify.agent.learnings.proposals import decision_key, evidence_key
from graphify.agent.learnings.record import journal_blocks
from graphify.agent.learnings.state import Evidence, LearningsState, Proposal, read_state, write_state
from graphify.analysis.ask import question_key
from graphify.automation.review.knowledge import Procedures, faq_findings, insight_findings, topic_findings
from graphify.automation.review.problems import Failures, Reruns, failing_rules, old_tasks
from graphify.automation.review.sources import MAX_EVIDENCE, ReviewFinding, Sources, slug_of
from graphify.index.refresh import check_folder
from graphify.memory.duplicates import comparison_key, stems
from graphify.memory.files import Files
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer, write
from graphify.support.buffer import using_buffer

MAX_A_DAY = 5
MAX_WAITING = 15
_MAX_FINDINGS = 500  # since each is compared with the whole queue
_SHARED = 0.6  # of what the smaller of two rests on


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
    """Queue proposals from recent work. It changes no note, but takes the write lock, which guards queue and purge."""

    def work(writer: Writer) -> Review:
        state = read_state(root)
        sources = Sources(writer, buffer)
        findings = [_cleaned(writer, finding) for finding in _findings(sources, state, recording=not dry_run)]
        for project, folder in sources.folders.items():
            state.of(project).folder = str(folder)
        findings = [finding for finding in findings if not _is_needless(writer, state, finding)]
        new, held_back = _merge_into_queue(writer, state, findings)
        if not dry_run:
            write_state(root, state)
        proposals = [
            Proposed(item.id, item.change, item.name, item.text, item.score, item.evidence, project, new=item in new)
            for project, item in waiting_proposals(writer, state)
        ]
        return Review(proposals, held_back)

    check_folder(root)
    with using_buffer(root) as buffer:
        return write(root, work, folder=root)


def _findings(sources: Sources, state: LearningsState, recording: bool) -> Iterator[ReviewFinding]:
    procedures = Procedures()
    failures = Failures()
    reruns = Reruns()
    sources.show_sessions(procedures.see, failures.see, reruns.see)
    ours = {block_id(evidence_key(old)) for progress in state.projects.values() for old in progress.proposals}
    yield from (*failures.findings(sources), *procedures.findings(), *topic_findings(sources), *faq_findings(sources))
    yield from (*insight_findings(sources), *reruns.findings(), *failing_rules(sources))
    yield from old_tasks(sources, ours, recording)


def _cleaned(writer: Writer, finding: ReviewFinding) -> ReviewFinding:
    """Filter secrets out of a finding, since a note written by hand has not been through the filter."""
    subject, text = writer.clean(finding.subject), writer.clean(finding.text)
    evidence = [replace(item, quote=writer.clean(item.quote)) for item in finding.evidence[:MAX_EVIDENCE]]
    name = finding.name if (subject, text) == (finding.subject, finding.text) else slug_of(text)
    return finding._replace(name=name, subject=subject, text=text, evidence=evidence)


def _is_needless(writer: Writer, state: LearningsState, finding: ReviewFinding) -> bool:
    """Return whether the project already has what approval would write. A skill also needs a project."""
    if finding.change == "workflow-fix":
        return bool(find_nearby_notes(writer, finding.text, finding.project).duplicate)
    if finding.change == "new-skill":
        files = Files(Path(folder), set()) if (folder := state.of(finding.project).folder) else None
        name = finding.name
        return finding.project == GLOBAL or name.startswith(GENERATED) or ("skill", name) in find_owners(files)
    return False


def _merge_into_queue(
    reader: Reader, state: LearningsState, findings: list[ReviewFinding]
) -> tuple[list[Proposal], int]:
    """Queue the day's best undecided findings, and withdraw those not found again. Return (new, count held back)."""
    now = reader.now.isoformat(timespec="seconds")
    ranked = [(finding.project, finding.proposal(now)) for finding in findings]
    ranked.sort(key=lambda pair: -pair[1].score)
    decided = cache(partial(journal_blocks, reader))
    known = [(project, proposal) for project, progress in state.projects.items() for proposal in progress.proposals]
    fresh: list[tuple[str, Proposal]] = []
    still_found: set[tuple[str, str]] = set()

    def is_open(project: str, proposal: Proposal) -> bool:
        return proposal.status == "waiting" and block_id(decision_key(proposal)) not in decided(project)

    for project, new in ranked[:_MAX_FINDINGS]:
        near = (pair for pair in (*known, *fresh) if GLOBAL in (project, pair[0]) or pair[0] == project)
        same = [(home, old) for home, old in near if _is_same(old, new, by_words=home in (project, GLOBAL))]
        if closed := [old for home, old in same if not is_open(home, old)]:
            closed[0].marks = new.marks  # they follow the evidence, which grows at one end and expires at the other
        elif not is_open(project, new):
            settled = replace(new, text="", time="", evidence=[])  # by a teammate, or before the state was lost
            known.append((project, settled))
            state.of(project).proposals.append(settled)
        elif not same:
            fresh.append((project, new))
            still_found.add((project, new.id))
        elif (key := (same[0][0], same[0][1].id)) not in still_found:  # or else a better finding has spoken for it
            still_found.add(key)
            _update(same[0][1], new)

    for project, progress in state.projects.items():
        progress.proposals = [
            proposal
            for proposal in progress.proposals
            if not proposal.subject or not is_open(project, proposal) or (project, proposal.id) in still_found
        ]
    ours = [(name, old) for name, progress in state.projects.items() for old in progress.proposals if old.subject]
    today = sum(proposal.time.startswith(reader.today) for _, proposal in ours)
    room = max(0, min(MAX_A_DAY - today, MAX_WAITING - sum(is_open(*pair) for pair in ours)))
    for project, new in fresh[:room]:
        state.of(project).proposals.append(new)
    return [new for _, new in fresh[:room]], len(fresh[room:])


def _is_same(old: Proposal, new: Proposal, *, by_words: bool) -> bool:
    """Return whether two proposals are one. `by_words` is off where a project's would stand in for a global one."""
    shared = len(set(old.marks) & set(new.marks))
    if old.id == new.id or (shared and shared >= _SHARED * min(len(old.marks), len(new.marks))):
        return True
    if not by_words:
        return False
    if old.change == new.change == "new-skill" and not old.subject:  # a marker's, which names all of its commands
        return len(steps := stems(new.subject)) > 2 and steps <= stems(old.text)
    said = old.subject or old.text
    key = question_key if new.change in ("faq", "faq-gap") else comparison_key
    return bool(said) and key(said) == key(new.subject)


def _update(old: Proposal, new: Proposal) -> None:
    """Refresh a queued proposal. It keeps its id, and its words too if they came from a marker."""
    old.evidence = new.evidence
    old.marks = new.marks
    if old.subject:
        old.change = new.change
        old.name = new.name
        old.text = new.text
        old.subject = new.subject
        old.score = new.score
    else:
        old.score = max(old.score, new.score)
