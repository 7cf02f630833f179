"""Approve and reject proposals. Each step can be done twice, so a run that was killed is simply repeated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from graphify.errors import GraphifyError
from graphify.inert import code
from graphify.learnings.learning import Problem
from graphify.learnings.owners import find_owners, title_from
from graphify.learnings.proposals import decision_key, waiting
from graphify.learnings.record import Record
from graphify.learnings.state import FOR_A_TASK, FOR_THE_WIKI, FROM_REVIEW, Evidence, Progress, Proposal
from graphify.memory.frontmatter import with_properties
from graphify.memory.neighbours import surroundings
from graphify.memory.prose import summary_of
from graphify.memory.remember import Draft, remember
from graphify.memory.sections import contained, list_item, with_item
from graphify.memory.tasks import add_task, all_tasks, categories, repeated
from graphify.memory.wiki import write_page
from graphify.memory.writer import Writer

_NEW_FILES = {"agent": ".claude/agents/{}.md", "skill": ".claude/skills/{}/SKILL.md"}


@dataclass
class Decisions:
    decided: list[tuple[Proposal, str | None]] = field(default_factory=list)  # each with the file that holds it now
    proposals: list[Proposal] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def decide(record: Record, progress: Progress, ids: Sequence[str] | None, status: str) -> Decisions:
    """Without `ids`, all that wait."""
    open_ones, result = waiting(record, progress), Decisions()
    known = {one.id: one for one in progress.proposals}
    for wanted in ids or ():
        if wanted not in known:
            raise GraphifyError(f"no proposal has the id {wanted!r}; `graphify learnings scan` lists those that wait")
        if known[wanted].status not in ("waiting", status):
            raise GraphifyError(f"{wanted} was {known[wanted].status} already")
    for proposal in open_ones:
        if ids is None or proposal.id in ids:
            try:
                result.decided.append((replace(proposal), _settle(record, proposal, status)))
            except GraphifyError as error:
                result.problems.append(Problem(proposal.id, None, f"is still waiting: {error}", fatal=True))
    result.proposals = waiting(record, progress)
    return result


def _settle(record: Record, proposal: Proposal, status: str) -> str | None:
    writer, path, where = record.writer, None, ""
    if status == "approved" and proposal.change in ("new-rule", *FROM_REVIEW):
        path = _write_note(record, proposal)
        record.touched.add(path)
        where = f", now in {writer.link(path)}"
    elif status == "approved":
        path = _amend(writer, proposal)
        where = f", now in `{path}`"
    gap = "\n\n" if "\n" in proposal.text else " "
    # No copy should outlive `forget --purge`, and what the review worded is made of other notes.
    said = "." if proposal.subject else f":{gap}{proposal.text}"
    text = f"{status.capitalize()} {proposal.change} `{proposal.name}`{where}{said}"
    record.add(decision_key(proposal), text, "approved")
    proposal.status, proposal.evidence = status, []
    if status == "approved" or proposal.subject:
        proposal.text = ""
    return path


def _write_note(record: Record, proposal: Proposal) -> str:
    writer = record.writer
    if proposal.change in FOR_THE_WIKI:
        sources = [link for one in proposal.evidence if (link := link_to(writer, one))]
        return write_page(writer, proposal.name, proposal.text, record.agent, sources, journal=False).path
    if proposal.change in FOR_A_TASK:
        return _add_task(record, proposal)
    return _remember(writer, proposal)


def link_to(writer: Writer, evidence: Evidence) -> str:
    """Nothing if it is in no note, or that has gone."""
    if not evidence.path or not writer.files.exists(writer.on_disk(evidence.path)):
        return ""
    return writer.link(evidence.path, f"#^{evidence.block}" if evidence.block else "")


def evidence_key(proposal: Proposal) -> str:
    return f"evidence {proposal.id}"


def _add_task(record: Record, proposal: Proposal) -> str:
    """A task is one line, so its origin is a journal entry with the evidence."""
    writer = record.writer
    if same := repeated(writer, proposal.text, (task for task in all_tasks(writer) if task.status == "open")):
        return same.path
    lines = [link_to(writer, one) or f"{code(one.quote)} {one.observation}".strip() for one in proposal.evidence]
    text = "\n".join([f"Evidence for `{proposal.name}`:", *map(list_item, dict.fromkeys(lines))])
    entry = record.add(evidence_key(proposal), text, "created")
    return add_task(writer, proposal.text, categories(writer.settings)[-1], f"{entry.path}#^{entry.block}").path


def _remember(writer: Writer, proposal: Proposal) -> str:
    if same := surroundings(writer, proposal.text, writer.project).duplicate:
        return same.path  # `remember` would count it as said again
    if proposal.change == "new-rule":
        draft = Draft(proposal.text, "preference", tags=[proposal.name])
    else:
        draft = Draft(proposal.text, "devops", source="repeated")
    path = remember(writer, draft).path
    writer.catch_up()
    return path


def _amend(writer: Writer, proposal: Proposal) -> str:
    """With no model at hand, the text is added as it was worded, and nothing that was there is rewritten."""
    # The folder may be another project's, or another repository may have taken its path.
    if not (files := writer.project_files) or writer.project != writer.own_project:
        raise GraphifyError("approve it from the project's folder")
    role, body = "agent" if "agent" in proposal.change else "skill", contained(proposal.text)
    owner = find_owners(files).get((role, proposal.name))
    path = owner.file if owner else _NEW_FILES[role].format(proposal.name)
    properties = {"name": proposal.name, "description": summary_of(body) or title_from(proposal.name)}
    start = with_properties(f"\n# {title_from(proposal.name)}\n\n{body}\n", properties)

    def change(text: str) -> str:
        is_there = f"\n{body}\n" in text or f"\n{list_item(body)}\n" in text
        return text if is_there else with_item(text, list_item(body), "Approved Changes")

    files.edit(path, change, start if proposal.change.startswith("new-") else None)
    return path
