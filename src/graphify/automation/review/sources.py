"""What the review reads, and the findings it makes of that. Private notes and fetched text are never evidence."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from graphify.agent.learnings.learning import digest
from graphify.agent.learnings.proposals import proposal_id
from graphify.agent.learnings.state import Evidence, Proposal
from graphify.agent.observations import Observation
from graphify.agent.observations.paths import with_relative_paths
from graphify.memory.filenames import kebab
from graphify.memory.memories import Memory, find_memories, research_notes
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line
from graphify.support import feedback
from graphify.support.buffer import Buffer
from graphify.support.words import STOP_WORDS

MAX_EVIDENCE = 6
_MAX_MARKS = 50
# What each is worth at best. A failure costs time at every turn, and untidiness costs little.
_WORTH = {"workflow-fix": 1.0, "faq-gap": 0.9, "new-skill": 0.8, "team-insight": 0.8, "faq": 0.7, "optimisation": 0.6}
DAYS = 30
_MAX_SESSION = 2000  # observations that are in memory at once
_MAX_QUOTE = 160


class ReviewFinding(NamedTuple):
    """Something that the review noticed, and may propose."""

    project: str
    change: str
    name: str
    subject: str  # what it is about, with no count or date, so that it stays the same as the evidence grows
    text: str
    times: int  # that it came up
    evidence: Sequence[Evidence]
    rests_on: Sequence[str]  # two that rest on the same are one; the most lasting first

    def proposal(self, time: str) -> Proposal:
        """Return the finding as a proposal made at this time, scored by its kind and how often it came up."""
        # A skill has the id that a marker would give it. A gap and its answer, or a failure and its fix, share theirs.
        identity = (self.change, self.name) if self.change == "new-skill" else (self.project, self.subject)
        score = round(_WORTH[self.change] * self.times / (self.times + 2), 2)
        marks = [digest(source)[:8] for source in dict.fromkeys(self.rests_on)][:_MAX_MARKS]
        evidence = list(dict.fromkeys(self.evidence))[:MAX_EVIDENCE]
        said = (proposal_id(*identity), self.change, self.name, self.text, time)
        return Proposal(*said, score=score, evidence=evidence, subject=self.subject, marks=marks)


def slug_of(text: str) -> str:
    """Return a kebab-case name of the text's first few meaningful words."""
    return kebab(" ".join([word for word in kebab(text).split("-") if word not in STOP_WORDS][:6]))


class Sources:
    """The notes and observations that one review reads."""

    def __init__(self, reader: Reader, buffer: Buffer) -> None:
        self.reader = reader
        self.buffer = buffer
        self.folders: dict[str, Path] = {}  # of the projects that were observed
        self._projects: dict[str, str] = {}

    def since(self, days: int = DAYS) -> str:
        """Return the ISO date of so many days ago."""
        return (self.reader.now.date() - timedelta(days)).isoformat()

    @cached_property
    def fetched(self) -> set[str]:
        """The paths of the research notes, whose text is a stranger's."""
        return research_notes(self.reader.index, self.reader.settings)

    @cached_property
    def trusted(self) -> set[str]:
        """The paths that may be evidence. Reports are left out, since they only repeat the rest."""
        files = self.reader.index.files(hidden=False)
        return {file.path for file in files if file.type.lower() != "report"} - self.fetched

    @cached_property
    def memories(self) -> list[Memory]:
        """The active memories, oldest first, without those that the nightly run made and nobody reinforced."""
        found = find_memories(self.reader.index, self.reader.settings)
        kept = [memory for memory in found if memory.active and memory.path in self.trusted]
        kept = [memory for memory in kept if not memory.is_only_observed]
        return sorted(kept, key=lambda memory: memory.created or "")

    def show_sessions(self, *readers: Callable[[list[Observation]], None]) -> None:
        """Give each recent session to every reader, in one pass, since the observations may not fit in memory."""
        for _, group in groupby(self._observations(), lambda call: (call.session, call.project)):
            while session := list(islice(group, _MAX_SESSION)):
                for read in readers:
                    read(session)

    def note_on(self, call: str) -> list[Evidence]:
        """Return the note or digest line that the nightly run made of an observation, as evidence."""
        path, block = self._results.get(call, ("", ""))
        return [Evidence("The nightly run's summary", path, block)] if path in self.trusted else []

    @cached_property
    def _results(self) -> dict[str, tuple[str, str]]:
        rows = self.buffer.execute(
            "SELECT value, results.path, iif(outcome = 'digest', results.id, '')"
            " FROM results, json_each(result, '$.observations') WHERE results.path IS NOT NULL"
        )
        return {call: (path, block) for call, path, block in rows}

    def _observations(self) -> Iterator[Observation]:
        lately = "FROM observations WHERE time > ?"
        since = [time.time() - DAYS * 86400]
        (count,) = self.buffer.execute(f"SELECT count(*) {lately}", since).fetchone()
        columns = "id, session, time, folder, tool, subject, detail, failed"
        rows = self.buffer.execute(f"SELECT {columns} {lately} ORDER BY session, time, rowid", since)
        for own_id, session, when, folder, tool, subject, detail, failed in feedback.track(rows, "Reviewing", count):
            call = Observation(own_id, session, when, self._project_of(folder), tool, subject, detail, bool(failed))
            yield with_relative_paths(call, folder)

    def _project_of(self, folder: str) -> str:
        if folder not in self._projects:
            there = Reader(self.reader.root, self.reader.index, Path(folder))
            self._projects[folder] = there.project
            if there.checkout and there.checkout.root.is_dir():
                self.folders[there.project] = there.checkout.root
        return self._projects[folder]


def day_of(when: float) -> str:
    """Return a timestamp's local date in ISO form."""
    return date.fromtimestamp(when).isoformat()


def quote_of(text: str) -> str:
    """Return the text as one short line."""
    return one_line(text, _MAX_QUOTE)


def observed(call: Observation, text: str) -> Evidence:
    """Return dated evidence that points at an observation."""
    return Evidence(f"{day_of(call.time)}: {' '.join(text.split())[:_MAX_QUOTE]}", observation=call.id)
