"""Write what the nightly run made into the vault: memories, digests and the daily report."""

import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial

from graphify.agent.learnings.actions import WaitingProposal, waiting_proposals
from graphify.agent.learnings.proposals import link_to
from graphify.agent.observations.repairs import write_summary
from graphify.analysis.ask import AskedQuestion, asked_lately
from graphify.automation.nightly.store import Result, Summary
from graphify.index.search import MOST_ASKED, PROPOSALS, UNANSWERED
from graphify.memory.editing import find_section, with_generated, with_item, with_properties
from graphify.memory.footer import tag_link
from graphify.memory.memories import find_memories
from graphify.memory.writer import Writer
from graphify.support import feedback
from graphify.support.buffer import Buffer
from graphify.support.escaping import escape_markdown, inline_code
from graphify.support.sql import write_meta
from graphify.support.words import counted

_LISTED = 30
_QUESTIONS = 10


def write_results(writer: Writer, results: list[Result]) -> list[Result]:
    """Write each result as a note or a digest line, and return them with their paths. Repeating it adds nothing."""
    there = find_memories(writer.index, writer.settings, memory_ids=[result.id for result in results])
    paths = {memory.id: memory.path for memory in there}
    digests = defaultdict(list)
    for result in feedback.track(results, "Writing notes", len(results)):
        assert result.summary
        if result.outcome == "digest":
            folder = writer.folder_in(writer.settings.journal_folder, result.project)
            paths[result.id] = writer.note_path(f"{folder}/{result.day}_digest.md")
            line = _digest_line(writer, result, result.summary)
            digests[paths[result.id], result.day, result.project].append((result, line))
        elif result.id not in paths:
            paths[result.id] = _write_note(writer, result, result.summary)
    for (path, day, project), lines in digests.items():
        properties = {"type": "digest", "date": day, "project": project}
        start = with_properties("\nWhat was done that day, and was too slight for a note.\n", properties)
        writer.edit_note(path, partial(_with_lines, lines), start)
    return [result._replace(path=paths[result.id]) for result in results]


def _write_note(writer: Writer, result: Result, summary: Summary) -> str:
    more = {"id": result.id, "observations": [*summary.earlier, *result.observations]}
    return write_summary(writer, summary, project=result.project, day=result.day, more=more)


def _digest_line(writer: Writer, result: Result, summary: Summary) -> str:
    text = writer.clean(" ".join([summary.text, *(f"{fact.rstrip('.')}." for fact in summary.facts)]))
    tags = [tag_link(writer, tag, result.project) for tag in summary.tags]
    observations = f"<!-- {' '.join([*summary.earlier, *result.observations])} -->"
    return " ".join([f"- {text}", *tags, observations, f"^{result.id}"])


def _with_lines(lines: list[tuple[Result, str]], note: str) -> str:
    """Add the lines that the digest lacks, under a heading for each project."""
    by_project = defaultdict(list)
    for result, line in lines:
        if f"^{result.id}" not in note:
            by_project[result.project].append(line)
    for project, new in by_project.items():
        note = with_item(note, "\n".join(new), project)
    return note


@dataclass(frozen=True)
class NightlyMemory:
    """What the nightly run kept of one chunk of work."""

    id: str
    project: str
    kept_as: str
    path: str | None
    summary: str
    importance: float


@dataclass(frozen=True, kw_only=True)
class NightlyResult:
    """What a nightly run made of the observations. `waiting` counts those left for the next run."""

    dry_run: bool = False
    observations: int
    chunks: int
    dropped: int
    duplicates: int
    waiting: int = 0
    memories: list[NightlyMemory]
    problems: list[str] = field(default_factory=list)
    report: str | None = None  # the path of the day's report

    @property
    def headline(self) -> str:
        """The run's counts in one sentence."""
        kept = Counter(memory.kept_as for memory in self.memories)
        return (
            f"{counted(self.observations, 'observation')} in {counted(self.chunks, 'chunk')} gave"
            f" {counted(kept['note'], 'note')} and {counted(kept['digest'], 'digest line')};"
            f" {self.duplicates:,} skipped as repeats and {self.dropped:,} as routine."
        )


def tally(results: list[Result]) -> NightlyResult:
    """Count what became of the chunks, and list those that were kept."""
    counts = Counter(result.outcome for result in results)
    return NightlyResult(
        observations=sum(len(result.observations) for result in results),
        chunks=len(results),
        dropped=counts["dropped"],
        duplicates=counts["duplicate"],
        memories=[
            NightlyMemory(result.id, result.project, result.outcome, result.path, summary.text, summary.importance)
            for result in results
            if (summary := result.summary)
        ],
    )


def write_report(writer: Writer, buffer: Buffer, day: str, results: list[Result], problems: list[str]) -> str | None:
    """Update the day's report, keeping what the user typed. Return its path, or None if nothing happened."""
    path = writer.note_path(f"{writer.settings.reports_folder}/{day}.md")
    problems = [writer.clean(problem[:500], passive=True) for problem in problems]
    asked = asked_lately(buffer, days=7)
    was_asked = any(question.times[0] > time.time() - 86400 for question in asked)
    waiting = waiting_proposals(writer)
    is_new = any(entry.proposal.time.startswith(day) for entry in waiting)
    is_due = bool(results or problems or was_asked or is_new or writer.files.exists(writer.on_disk(path)))
    headline = tally(results).headline
    last_run = {"time": time.time(), "headline": headline, "problems": problems, "report": path if is_due else None}
    write_meta(buffer, "nightly", json.dumps(last_run))
    if not is_due:
        return None
    problems = list(map(escape_markdown, problems))
    sections = {
        "Summary": headline,
        "Problems": "\n".join(f"- {problem}" for problem in problems) or "None.",
        "New memories": "\n".join(_new_memories(writer, results)) or "None.",
    }
    note = writer.read_note(path)
    if asked or find_section(note, MOST_ASKED):
        sections[MOST_ASKED] = _questions(writer, asked)
        sections[UNANSWERED] = _questions(writer, [question for question in asked if not question.cited])
    if waiting or find_section(note, PROPOSALS):
        sections[PROPOSALS] = _proposals(writer, waiting)
    start = with_properties("", {"type": "report", "date": day})
    writer.edit_note(path, partial(with_generated, sections=sections), start)
    # For the next SessionStart, which marks it as shown.
    to_decide = [f"It lists {counted(len(waiting), 'proposal')} for the user to decide."] if waiting else []
    notice = " ".join([f"Nightly report ({path}): {headline}", *to_decide, *problems[:2]])[:600]
    write_meta(buffer, "report", notice)
    return path


def _new_memories(writer: Writer, results: list[Result]) -> list[str]:
    """List the new notes that still exist, most important first, and then the digests."""
    notes = []
    digests = set()
    for result in sorted(results, key=lambda result: -result.summary.importance if result.summary else 0):
        if result.path and writer.files.exists(writer.on_disk(result.path)):
            if result.outcome == "note":
                notes.append(f"- {writer.link(result.path)} ({result.project})")
            else:
                digests.add(f"- {writer.link(result.path)}")
    if len(notes) > _LISTED:
        notes[_LISTED:] = [f"- {len(notes) - _LISTED:,} more in `{writer.settings.memory_folder}/auto`"]
    return notes + sorted(digests)


def _questions(writer: Writer, asked: list[AskedQuestion]) -> str:
    lines = []
    for question in asked[:_QUESTIONS]:
        cited = [writer.link(path) for path in question.cited[:3] if writer.files.exists(writer.on_disk(path))]
        lines.append(_item(f"{escape_markdown(question.question)} ({counted(len(question.times), 'time')})", cited))
    return "\n".join(lines) or "None."


def _proposals(writer: Writer, waiting: list[WaitingProposal]) -> str:
    """List proposals without their text, which is made of other notes and would outlive `forget --purge` here."""
    lines = []
    for project, proposal in waiting[:_LISTED]:
        links = dict.fromkeys(link_to(writer, item) for item in proposal.evidence)
        text = f"`{proposal.id}` {proposal.change} {inline_code(proposal.name)} ({project})"
        lines.append(_item(text, [link for link in links if link]))
    how = "`graphify review` shows them in full. Decide with `graphify learnings approve ID...` or `reject ID...`."
    return "\n".join([*lines, "", how]) if lines else "None."


def _item(text: str, links: list[str]) -> str:
    return f"- {text}: {', '.join(links)}" if links else f"- {text}"
