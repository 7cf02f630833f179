"""Save learnings to the journal, the wiki, and the agents and skills that they name.

The journal, the page and an owner's file each know what they hold already. So the processed hashes only spare work,
and are written last: after a kill or with the state lost, the same run again does just what is missing.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from graphify.agent.learnings.learning import NOTE, STAMP, FoundLearnings, Learning, Origin, Problem
from graphify.agent.learnings.owners import Owner, Owners, add_to_owner, find_owners, rebuild_listing
from graphify.agent.learnings.proposals import propose, waiting
from graphify.agent.learnings.record import LearningJournal
from graphify.agent.learnings.state import ProjectLearnings, Proposal
from graphify.agent.rule_files.rules import index_in_instructions
from graphify.errors import GraphifyError
from graphify.memory.editing import properties_of, section
from graphify.memory.filenames import kebab
from graphify.memory.journal import JournalBlock
from graphify.memory.wiki import CURRENT_STATE, page_path, write_page
from graphify.memory.writer import Writer
from graphify.notes.dates import day_in
from graphify.support import feedback
from graphify.support.paths import long_path

_NARRATIVE = (NOTE, "bug-fix")  # what happened, and not what is true
_AMENDMENTS = ("agent-identity", "skill-core")  # until approved, these must not reach the agent or skill
_LEARNED = rf", learned ({STAMP})"


class SavedItem(NamedTuple):
    """A learning, with its occurrences and the files that hold it."""

    learning: Learning
    hashes: list[str]  # one for each time that it was said
    paths: tuple[str, ...] = ()  # where it was saved


@dataclass
class SaveReport:
    """What a scan found, or what a save did."""

    items: list[SavedItem]
    known: int  # how many were saved before
    proposals: list[Proposal]
    problems: list[Problem]


def scan(record: LearningJournal, progress: ProjectLearnings, found: FoundLearnings) -> SaveReport:
    """Return the learnings that are not yet processed: cleaned, each once, and oldest first."""
    problems = list(found.problems)
    processed = set(progress.processed)
    items: dict[str, SavedItem] = {}
    known = set()
    for raw in sorted(found.learnings, key=lambda marked: marked.origin.stamp):
        if raw.hash in processed:
            known.add(raw.content)
            continue
        try:
            learning = _cleaned(record.writer, raw)
        except GraphifyError as error:
            problems.append(Problem(raw.origin.file, raw.origin.line, f"a marker is skipped: {error}"))
            continue
        earlier = items.pop(learning.content, SavedItem(learning, []))
        items[learning.content] = SavedItem(learning, list(dict.fromkeys([*earlier.hashes, raw.hash])))
    return SaveReport(list(items.values()), known=len(known), proposals=waiting(record, progress), problems=problems)


def save(record: LearningJournal, progress: ProjectLearnings, found: FoundLearnings) -> SaveReport:
    """Save each new learning, queue the proposals that it calls for, and rebuild the listings."""
    report = scan(record, progress, found)
    owners = find_owners(record.writer.project_files)
    pending = report.items
    report.items = []
    for learning, hashes, _ in feedback.track(pending, "Saving learnings", len(pending)):
        try:
            entry, paths, is_new = _save_one(record, owners, learning)
        except (GraphifyError, ValueError) as error:
            report.problems.append(Problem(*learning.origin[:2], f"is not fully saved: {error}", fatal=True))
            continue
        propose(record, progress, owners, learning, hashes, entry)
        # What was there already evicts nothing, or a long history would go round and round.
        progress.mark(hashes, evict=is_new)
        if is_new:
            report.items.append(SavedItem(learning, hashes, paths))
        else:
            report.known += 1
    _rebuild(record, owners, {owner for item in pending for owner in _owners_of(item.learning, owners)})
    report.proposals = waiting(record, progress)
    return report


def _cleaned(writer: Writer, raw: Learning) -> Learning:
    if any(writer.clean(name) != name for name in (raw.topic, raw.agent, raw.skill)):
        raise GraphifyError("its topic, agent or skill looks like a secret")
    if not (body := writer.clean(raw.body, passive=True)):
        raise GraphifyError("all of its body is private")
    summary = " ".join(writer.clean(raw.summary, passive=True).split())
    return raw._replace(body=body, summary=summary, agent=kebab(raw.agent), skill=kebab(raw.skill))


def _owners_of(learning: Learning, owners: Owners) -> list[Owner]:
    return [owners[key] for key in learning.owners if key in owners and learning.change not in _AMENDMENTS]


def _route(record: LearningJournal, owners: Owners, learning: Learning) -> tuple[str, list[tuple[str, str]]]:
    """Return a learning's journal key, and which of the owners that it names existed when it was first saved.

    The key records them, so that an agent made or removed since does not send it to a second place.
    """
    now = [owner for owner in learning.owners if owner in owners]
    choices = [now, [], learning.owners, learning.owners[:1], learning.owners[1:]]
    routes = [(" ".join(["learning", learning.content, *(role for role, _ in some)]), some) for some in choices]
    return next((route for route in routes if record.has(route[0])), routes[0])


def _save_one(
    record: LearningJournal, owners: Owners, learning: Learning
) -> tuple[JournalBlock, tuple[str, ...], bool]:
    """Save a learning. Return its journal entry, the files that hold it, and whether any had to be written."""
    writer = record.writer
    day = learning.origin.day
    key, keepers = _route(record, owners, learning)
    own = _owners_of(learning, {keeper: owners[keeper] for keeper in keepers if keeper in owners})
    is_truth = not keepers and learning.kind not in _NARRATIVE and learning.change not in _AMENDMENTS
    page = page_path(writer, learning.topic) if is_truth else None
    for role, name in learning.owners:
        if (role, name) not in owners:
            feedback.warn(f"{learning.topic}: this project has no {role} called {name} to keep it")

    earlier = set(writer.changed)
    writer.changed.clear()  # to see what this learning changes, even in a file that another one has changed
    try:
        subject = writer.link(page) if page else f"`{learning.topic}`"
        tags = ["learning"] if learning.kind == NOTE else ["learning", learning.kind]
        details = ", ".join([learning.kind, *(f"{role} {name}" for role, name in learning.owners)])
        gap = "\n\n" if "\n" in learning.body else " "
        text = learning.body if learning.kind == NOTE else f"{subject} ({details}):{gap}{learning.body}"
        entry = record.add(key, text, "learnings", day, tags)
        if learning.doc_impact != "none":
            text = f"Doc impact of {subject}: {learning.doc_impact}"
            record.add(f"impact {learning.content}", text, "summary", day)
        paths = [entry.path]
        if page and _update_page(record, learning, page, entry):
            paths.append(page)
        elif page and entry.added:
            feedback.warn(f"{page}: has something newer, so the learning of {day} is only in the journal")
        if files := writer.project_files:
            paths += [add_to_owner(record, files, owner, learning) for owner in own]
        return entry, tuple(paths), bool(writer.changed)
    finally:
        writer.changed.update(earlier)


def _rebuild(record: LearningJournal, owners: Owners, named: set[Owner]) -> None:
    """Rebuild every listing, so that edits by hand show too. One that fails is tried again at the next save."""
    if not (files := record.writer.project_files):
        return
    for owner in owners.values():
        try:
            rebuild_listing(record, files, owner, add_section=owner in named)
        except GraphifyError as error:
            feedback.warn(str(error))
    for advice in index_in_instructions(files.root):
        feedback.warn(". ".join(advice))


def _update_page(record: LearningJournal, learning: Learning, path: str, entry: JournalBlock) -> bool:
    """Put a learning on its wiki page, or return False if the page has something newer."""
    writer = record.writer
    origin = learning.origin
    note = writer.read_note(path)
    said = re.findall(rf"#\^{entry.block}\b.*{_LEARNED}", note)
    if origin.stamp not in said and (origin.dated or not said):
        if _is_newer(writer, path, note, origin):
            return False
        if not writer.files.exists(writer.on_disk(path)):
            record.created(writer.link(path), origin.day)
        source = f"{writer.link(entry.path, f'#^{entry.block}')}, learned {origin.stamp}"
        write_page(writer, learning.topic, learning.body, record.agent, [source], day=origin.day, journal=False)
    record.touched.add(path)
    return True


def _is_newer(writer: Writer, path: str, note: str, origin: Origin) -> bool:
    """Compare by the times in the page's own Sources, so that the newest wins on any machine, in any order."""
    if not section(note, *CURRENT_STATE):
        return False
    sources = section(note, "Sources")
    if max(re.findall(_LEARNED, sources), default="") > origin.stamp:
        return True
    updated = day_in(str(properties_of(note).get("updated", ""))) or ""
    if updated != origin.day:
        return updated > origin.day
    # `graphify wiki` notes only the day. If it had the last word, the file has to tell the hour.
    entries = [line for line in sources.split("\n") if "#^" in line and "Earlier state" not in line]
    if entries and re.search(_LEARNED, entries[-1]):
        return False
    return (
        datetime.fromtimestamp(long_path(writer.files.locate(writer.on_disk(path))).stat().st_mtime, UTC) > origin.time
    )
