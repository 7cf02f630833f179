"""Propose the structural changes that learnings call for, and carry out those that are approved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from graphify.agent.learnings import state
from graphify.agent.learnings.learning import NOTE, Learning, Problem, digest
from graphify.agent.learnings.owners import GENERATED, Owners, find_owners, title_from
from graphify.agent.learnings.record import LearningJournal
from graphify.agent.learnings.state import FOR_A_TASK, FOR_THE_WIKI, FROM_REVIEW, Evidence, ProjectLearnings, Proposal
from graphify.errors import GraphifyError
from graphify.memory.duplicates import is_duplicate, stems, subject_words
from graphify.memory.editing import fit_into_section, list_item, with_item, with_properties
from graphify.memory.filenames import kebab
from graphify.memory.journal import JournalBlock
from graphify.memory.memories import Memory
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.reading import memory_text, one_line, summary_of
from graphify.memory.remember import Draft, remember
from graphify.memory.task_lines import categories
from graphify.memory.tasks import add_task, all_tasks, find_duplicate_task
from graphify.memory.wiki import write_page
from graphify.memory.writer import Writer
from graphify.support import feedback
from graphify.support.escaping import inline_code
from graphify.support.words import fold

_FORBIDS = re.compile(r"(?i)\b(?:never|not|don['’]t)\b")
# Words of a rule, folded, in English, Romanian, Turkish and Chinese.
_ABSOLUTE = r"\b(?:always|never|mereu|intotdeauna|niciodata|daima|asla|her zaman)\b|总是|始终|永远|绝不"
_ORDER = re.compile(rf"(?:^|[,:] |\b(?:must|should|shall|we|so|and) )\W*(?:{_ABSOLUTE})")
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|might|may|could|usually|generally|mostly|often|sometimes|typically|ideally"
    r"|seems?|appears?|tends?|consider|try to|prefer\w*|for now|(?:if|where|when|whenever) (?:possible|practical)"
    r"|(?:almost|nearly) (?:always|never)|(?:not|\w+n['’]t) always"
    r"|poate|probabil|de obicei|aproape|belki|muhtemelen|genellikle|neredeyse)\b|可能|也许|通常|尽量|几乎|\?"
)
_DOUBT = re.compile(r"\b(?:i think|i guess|i suspect|not sure|unsure|unconfirmed|sanirim|cred ca)\b")
# What follows is the reason, and a firm rule may well have a likely one.
_REASON = re.compile(r"\b(?:because|since|otherwise|or else|as (?:it|they)|deoarece|pentru ca|cunku)\b|因为|: | [-—] ")
_NEW_FILES = {"agent": ".claude/agents/{}.md", "skill": ".claude/skills/{}/SKILL.md"}
_LONGEST_QUOTE = 300  # characters
_MAX_EVIDENCE = 5
_MIN_OVERLAP = 0.6  # of the shorter text's words, since the review cuts what it quotes


def proposal_id(change: str, *identity: str) -> str:
    """Return an id that is the same each time that this change is proposed."""
    return digest(change, *identity)[:6]


def decision_key(proposal: Proposal) -> str:
    """Return the key of the journal entry that records the decision on a proposal."""
    return f"proposal {proposal.id}"


def waiting(record: LearningJournal, progress: ProjectLearnings) -> list[Proposal]:
    """Return the undecided proposals, best first. The journal decides: a run may have died, or a teammate decided."""
    ranked = sorted(progress.proposals, key=lambda proposal: -proposal.score)
    return [proposal for proposal in ranked if proposal.status == "waiting" and not record.has(decision_key(proposal))]


def propose(
    record: LearningJournal,
    progress: ProjectLearnings,
    owners: Owners,
    learning: Learning,
    hashes: list[str],
    entry: JournalBlock,
) -> None:
    """Queue the rule, agent or skill that a learning calls for, with its journal `entry` as the evidence.

    `hashes` has one for each time it was said.
    """
    change = learning.change
    topic = kebab(learning.topic)

    def proposal(change: str, name: str, *identity: str) -> Proposal:
        evidence = [Evidence(one_line(learning.body, _LONGEST_QUOTE), entry.path, entry.block)]
        said = (name, learning.body, learning.origin.stamp)
        return Proposal(proposal_id(change, *identity), change, *said, evidence=evidence)

    if _is_rule(learning):
        _add_rule(record, progress, proposal("new-rule", topic, learning.body))
    elif change == "new-rule":
        feedback.warn(f"{topic}: is hedged, so it is not proposed as a rule")

    agent = learning.agent or (topic if change == "new-agent" else "")
    if agent and ("agent", agent) not in owners:
        _add(progress, proposal("new-agent", agent, agent))
    elif change == "agent-identity":
        _add(progress, proposal(change, agent, agent, learning.body))

    is_workflow = change == "new-skill" or (learning.kind == "pattern" and not learning.agent and not change)
    skill = learning.skill or (topic if is_workflow else "")
    if skill and ("skill", skill) not in owners:
        sightings = {progress.workflows.setdefault(skill, hashes[0]), *hashes}
        if len(sightings) > 1 and not skill.startswith(GENERATED):
            _add(progress, proposal("new-skill", skill, skill))
        progress.workflows = dict(list(progress.workflows.items())[-state.MAX_HASHES :])
    elif change == "skill-core":
        _add(progress, proposal(change, skill, skill, learning.body))


def _add(progress: ProjectLearnings, new: Proposal) -> None:
    old = next((proposal for proposal in progress.proposals if proposal.id == new.id), None)
    if old is None:
        progress.proposals.append(new)
        return
    if old.status == "waiting":
        old.evidence = list(dict.fromkeys([*new.evidence, *old.evidence]))[:_MAX_EVIDENCE]
    if old.status == "waiting" and (old.time <= new.time or old.subject):  # someone's words, over the review's
        old.text = new.text
        old.time = new.time
        old.subject = ""


def _add_rule(record: LearningJournal, progress: ProjectLearnings, new: Proposal) -> None:
    """Queue a rule, unless it was proposed before, is a memory already, or was reversed since."""
    reversed_ones = []
    for old in progress.proposals:
        if old.change == "new-rule":
            # A reversal is on the same matter, which only one of the two forbids. Otherwise both wait for the user.
            is_opposite = bool(_FORBIDS.search(old.text)) != bool(_FORBIDS.search(new.text))
            is_reversal = is_opposite and old.name == new.name and subject_words(old.text) == subject_words(new.text)
            if is_duplicate(old.text, new.text) or (is_reversal and old.time > new.time):
                return
            if is_reversal and old.status == "waiting":
                reversed_ones.append(old)
    progress.proposals = [proposal for proposal in progress.proposals if proposal not in reversed_ones]
    if not find_nearby_notes(record.writer, new.text, record.writer.project).duplicate:
        _add(progress, new)


def _is_rule(learning: Learning) -> bool:
    """Return whether a learning is worded as a rule. In doubt it is not, and the wiki still has it."""
    body = fold(re.sub(r"(?s)```.*?```|`[^`\n]*`", "code", learning.body))
    is_asked = learning.change == "new-rule"
    if _DOUBT.search(body) or (learning.kind in (NOTE, "bug-fix") and not is_asked):
        return False
    # A convention may have its always or never anywhere. Other kinds describe with them, so must give an order.
    for sentence in re.split(r"(?<=[.!?;]) |。", " ".join(body.split())):
        word = re.search(_ABSOLUTE, sentence)
        if word and (is_asked or learning.kind == "convention" or _ORDER.search(sentence)):
            reason = _REASON.search(sentence, word.end())
            if not _HEDGE.search(sentence[: reason.start() if reason else None]):
                return True
    return is_asked and not _HEDGE.search(_REASON.split(body)[0])


@dataclass
class Decisions:
    """The proposals that were decided, those that still wait, and what went wrong."""

    decided: list[tuple[Proposal, str | None]] = field(default_factory=list)  # each with the file that holds it now
    proposals: list[Proposal] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def decide(record: LearningJournal, progress: ProjectLearnings, ids: Sequence[str] | None, status: str) -> Decisions:
    """Approve or reject these proposals, or all that wait. Each step can be done twice, so a killed run is rerun."""
    result = Decisions()
    known = {proposal.id: proposal for proposal in progress.proposals}
    for wanted in ids or ():
        if wanted not in known:
            raise GraphifyError(f"no proposal has the id {wanted!r}; `graphify learnings scan` lists those that wait")
        if known[wanted].status not in ("waiting", status):
            raise GraphifyError(f"{wanted} was {known[wanted].status} already")
    for proposal in waiting(record, progress):
        if ids is None or proposal.id in ids:
            try:
                result.decided.append((replace(proposal), _settle(record, proposal, status)))
            except GraphifyError as error:
                result.problems.append(Problem(proposal.id, None, f"is still waiting: {error}", fatal=True))
    result.proposals = waiting(record, progress)
    return result


def _settle(record: LearningJournal, proposal: Proposal, status: str) -> str | None:
    path = None
    where = ""
    if status == "approved" and proposal.change in ("new-rule", *FROM_REVIEW):
        if proposal.change in FOR_THE_WIKI:
            sources = [link for item in proposal.evidence if (link := link_to(record.writer, item))]
            path = write_page(record.writer, proposal.name, proposal.text, record.agent, sources, journal=False).path
        elif proposal.change in FOR_A_TASK:
            path = _add_task(record, proposal)
        else:
            path = _remember(record.writer, proposal)
        record.touched.add(path)
        where = f", now in {record.writer.link(path)}"
    elif status == "approved":
        path = _amend(record.writer, proposal)
        where = f", now in `{path}`"
    gap = "\n\n" if "\n" in proposal.text else " "
    # No copy should outlive `forget --purge`, and what the review worded is made of other notes.
    said = "." if proposal.subject else f":{gap}{proposal.text}"
    text = f"{status.capitalize()} {proposal.change} `{proposal.name}`{where}{said}"
    record.add(decision_key(proposal), text, "approved")
    proposal.status = status
    proposal.evidence = []
    if status == "approved" or proposal.subject:
        proposal.text = ""
    return path


def link_to(writer: Writer, evidence: Evidence) -> str:
    """Return a link to the evidence, or "" if it is in no note or that note is gone."""
    if not evidence.path or not writer.files.exists(writer.on_disk(evidence.path)):
        return ""
    return writer.link(evidence.path, f"#^{evidence.block}" if evidence.block else "")


def evidence_key(proposal: Proposal) -> str:
    """Return the key of the journal entry that lists a proposal's evidence."""
    return f"evidence {proposal.id}"


def _add_task(record: LearningJournal, proposal: Proposal) -> str:
    """Add the proposal as a task. A task is one line, so it links to a journal entry with the evidence."""
    writer = record.writer
    open_tasks = (task for task in all_tasks(writer) if task.status == "open")
    if duplicate := find_duplicate_task(writer, proposal.text, open_tasks):
        return duplicate.path
    lines = [link_to(writer, at) or f"{inline_code(at.quote)} {at.observation}".strip() for at in proposal.evidence]
    text = "\n".join([f"Evidence for `{proposal.name}`:", *map(list_item, dict.fromkeys(lines))])
    entry = record.add(evidence_key(proposal), text, "created")
    return add_task(writer, proposal.text, categories(writer.settings)[-1], f"{entry.path}#^{entry.block}").path


def _remember(writer: Writer, proposal: Proposal) -> str:
    if duplicate := find_nearby_notes(writer, proposal.text, writer.project).duplicate:
        return duplicate.path  # `remember` would count it as said again
    if proposal.change == "new-rule":
        draft = Draft(proposal.text, "preference", tags=[proposal.name])
    else:
        draft = Draft(proposal.text, "devops", source="repeated")
    path = remember(writer, draft).path
    writer.catch_up()
    return path


def _amend(writer: Writer, proposal: Proposal) -> str:
    """Add the text to the agent's or skill's file as worded. With no model at hand, nothing there is rewritten."""
    # The folder may be another project's, or another repository may have taken its path.
    if not (files := writer.project_files) or writer.project != writer.own_project:
        raise GraphifyError("approve it from the project's folder")
    role = "agent" if "agent" in proposal.change else "skill"
    body = fit_into_section(proposal.text)
    owner = find_owners(files).get((role, proposal.name))
    path = owner.file if owner else _NEW_FILES[role].format(proposal.name)
    properties = {"name": proposal.name, "description": summary_of(body) or title_from(proposal.name)}
    start = with_properties(f"\n# {title_from(proposal.name)}\n\n{body}\n", properties)

    def change(text: str) -> str:
        is_there = f"\n{body}\n" in text or f"\n{list_item(body)}\n" in text
        return text if is_there else with_item(text, list_item(body), "Approved Changes")

    files.edit(path, change, start if proposal.change.startswith("new-") else None)
    return path


def erase_from_queue(writer: Writer, memory: Memory) -> None:
    """Remove a memory's text from proposals, before its note goes. A decided one keeps its id, not to return."""
    stored = state.read_state(writer.root)
    if not stored.projects:
        return
    said = memory_text(writer, memory)
    words = stems(f"{memory.title} {said}")
    sources = str(memory.properties.get("observations"))

    def is_made_of_it(text: str) -> bool:
        own = stems(text)
        return bool(own & words) and len(own & words) >= _MIN_OVERLAP * min(len(own), len(words))

    def scrubbed(proposals: list[Proposal]) -> Iterator[Proposal]:
        for proposal in proposals:
            cites = any(item.path == memory.path or is_made_of_it(item.quote) for item in proposal.evidence)
            cites = cites or any(item.observation and item.observation in sources for item in proposal.evidence)
            if proposal.subject:  # in doubt it goes, since the next review finds whatever still has evidence
                holds = cites or any(map(is_made_of_it, [proposal.subject, proposal.name, *proposal.text.split("\n")]))
            else:
                is_reworded = bool(subject_words(said)) and subject_words(said) == subject_words(proposal.text)
                holds = bool(said) and (said in proposal.text or is_reworded)
            if cites:
                proposal.evidence = []
            if not holds:
                yield proposal
            elif proposal.status != "waiting":
                yield Proposal(proposal.id, proposal.change, "", "", "", proposal.status, marks=proposal.marks)

    for progress in stored.projects.values():
        progress.proposals = list(scrubbed(progress.proposals))
    state.write_state(writer.root, stored)
