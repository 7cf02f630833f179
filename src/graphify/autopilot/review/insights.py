"""Team insights: the same lesson from several agents, projects or days."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.autopilot.review.finding import Finding, name_from
from graphify.autopilot.review.sources import Sources, quote_of
from graphify.inert import inert
from graphify.learnings.state import Evidence
from graphify.memory.duplicates import comparison_key, stems
from graphify.memory.filenames import kebab
from graphify.memory.journal import SECTIONS
from graphify.memory.memories import GLOBAL
from graphify.memory.prose import summary_of
from graphify.memory.reading import quotable_note, said_in
from graphify.memory.sections import section
from graphify.notes.paths import title_of

_DAYS = 90
_MOST = 2000  # memories, and as many journal notes
_LEAST_WORDS = 3
_ITEM = re.compile(r"^[-*+] +(.+(?:\n+  .*)*)", re.MULTILINE)
_BLOCK = re.compile(r"\s\^([A-Za-z0-9-]+)\s*\Z")
_LEAD = re.compile(r"(?:(?P<page>\[\[[^\]]+\]\])(?: \([^)]*\))?|`[^`]+` \([^)]*\)):\s+")  # as the writer words it


class _Lesson(NamedTuple):
    text: str
    project: str
    day: str
    agent: str  # a memory has none
    path: str
    block: str = ""
    on_page: bool = False


def lessons(sources: Sources) -> Iterator[Finding]:
    told = sorted([*_in_memories(sources), *_in_journal(sources)], key=lambda one: one.day)
    groups: dict[tuple[str, ...], list[_Lesson]] = {}
    for lesson in told:
        if len(stems(lesson.text)) >= _LEAST_WORDS:
            groups.setdefault(comparison_key(lesson.text), []).append(lesson)
    for same in groups.values():
        # A memory and the journal entry of its day are one occasion.
        by_agents = {(one.project, one.day, one.agent) for one in same if one.agent}
        only_remembered = {(one.project, one.day) for one in same} - {(project, day) for project, day, _ in by_agents}
        times = len(by_agents) + len(only_remembered)
        projects = {one.project for one in same}
        home = same[0].project if len(projects) == 1 else GLOBAL
        is_shared = len(projects - {GLOBAL}) > 1 or len({one.agent for one in same if one.agent}) > 1
        if times < (2 if is_shared else 3) or any(one.on_page and one.project == home for one in same):
            continue
        text, places = same[0].text, [f"{one.path}#{one.block or one.text}" if one.agent else one.path for one in same]
        evidence = [Evidence(quote_of(one.text), one.path, one.block) for one in reversed(same)]
        said = inert(max((one.text for one in same), key=len))
        yield Finding(home, "team-insight", f"insight-{name_from(text)}", text, said, times, evidence, places)


def _in_memories(sources: Sources) -> Iterator[_Lesson]:
    for one in sources.memories[-_MOST:]:
        yield _Lesson(summary_of(said_in(sources.reader, one)), one.project, one.created or "", "", one.path)


def _in_journal(sources: Sources) -> Iterator[_Lesson]:
    reader = sources.reader
    first_day = sources.since(_DAYS)
    files = sorted(reader.index.files(folder=reader.settings.journal_folder, kind="note"), key=lambda file: file.path)
    rows = [(file.path, file.project, file.date) for file in files if file.date >= first_day]
    for path, project, day in sorted(rows, key=lambda row: row[2], reverse=True)[:_MOST]:
        note = quotable_note(reader, path) if path in sources.trusted else ""
        agent = title_of(path).partition("_")[2] or "user"
        for item in _ITEM.findall("\n\n".join(section(note, SECTIONS[name]) for name in ("learnings", "notes"))):
            if item.startswith("Until now, "):  # what a page no longer says
                continue
            block, lead = _BLOCK.search(item), _LEAD.match(item)
            start, end = lead.end() if lead else 0, block.start() if block else len(item)
            text, on_page = summary_of(" ".join(item[start:end].split())), bool(lead and lead["page"])
            yield _Lesson(text, kebab(project or GLOBAL), day, agent, path, block[1] if block else "", on_page)
