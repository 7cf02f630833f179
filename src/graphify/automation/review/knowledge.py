"""Find knowledge worth writing down: frequent questions, lessons learned repeatedly, and candidates for skills."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.agent.learnings.state import Evidence
from graphify.agent.observations import EDIT_TOOLS, Observation
from graphify.agent.observations.outputs import has_failed
from graphify.agent.observations.runs import commands_of
from graphify.analysis.ask import AskedQuestion, Citation, asked_lately, question_to_answer, quoted_answer
from graphify.automation.review.sources import DAYS, ReviewFinding, Sources, day_of, observed, quote_of, slug_of
from graphify.memory.duplicates import comparison_key, stems
from graphify.memory.editing import section
from graphify.memory.filenames import kebab
from graphify.memory.journal import SECTIONS
from graphify.memory.memories import GLOBAL, Memory
from graphify.memory.reader import SEVERAL, note_owners
from graphify.memory.reading import memory_text, quotable_note, summary_of
from graphify.notes.paths import title_of, without_md
from graphify.recall.evidence import find_evidence
from graphify.support.escaping import escape_markdown, inline_code

_MIN_ASKED = 3
_MAX_QUESTIONS = 30  # questions, since each is answered anew
_DAYS = 90
_MAX_NOTES = 2000  # memories, and as many journal notes
_MIN_WORDS = 3
_ITEM = re.compile(r"^[-*+] +(.+(?:\n+  .*)*)", re.MULTILINE)
_BLOCK = re.compile(r"\s\^([A-Za-z0-9-]+)\s*\Z")
_LEAD = re.compile(r"(?:(?P<page>\[\[[^\]]+\]\])(?: \([^)]*\))?|`[^`]+` \([^)]*\)):\s+")  # as the writer words it
_MIN_SESSIONS = 3
_STEPS = range(3, 9)
_TOGETHER = 0.5  # of the times that its rarest step is run; less is chance
_MIN_MEMORIES = 4
_MAX_LISTED = 10
# Every agent knows to check its work and commit it.
_EVERYDAY = re.compile(r"^(?:git|gh)\b|test|lint|check|fmt|format|ruff|mypy|pyright|tsc|prettier|clippy|vet|jest|black")
Steps = tuple[str, ...]


def faq_findings(sources: Sources) -> Iterator[ReviewFinding]:
    """Yield an FAQ entry or gap for each question asked on several days; retrying at once counts as asking once."""
    often = [asked for asked in asked_lately(sources.buffer, DAYS) if len(asked.times) >= _MIN_ASKED]
    owners = dict(note_owners(sources.reader).values()) if often else {}
    for asked in [asked for asked in often if len(set(map(day_of, asked.times))) > 1][:_MAX_QUESTIONS]:
        question = asked.question
        citations = [citation for citation in _answer(sources, asked) if owners.get(citation.path) != SEVERAL]
        # The page quotes its answer, so it belongs to the project that the answer comes from.
        project = next((owners[citation.path] for citation in citations if citation.path in owners), GLOBAL)
        citations = [citation for citation in citations if owners.get(citation.path, GLOBAL) in (project, GLOBAL)]
        evidence = [Evidence(quote_of(citation.quote), citation.path) for citation in citations]
        evidence += [Evidence(f"Asked on {', '.join(sorted(set(map(day_of, asked.times)))[-7:])}: {question}")]
        change, text = "faq-gap", f"Write down the answer to: {question}"
        if citations:
            links = {cited.path: f"[[{without_md(cited.path)}|{title_of(cited.path)}]]" for cited in citations}
            lines = [f"{escape_markdown(cited.quote)} {links[cited.path]}".strip() for cited in citations]
            change, text = "faq", "\n\n".join([f"**{escape_markdown(question)}**", *lines])
        askings = [f"asked {when}" for when in asked.times]
        yield ReviewFinding(project, change, kebab(f"faq {question}"), question, text, len(askings), evidence, askings)


def _answer(sources: Sources, asked: AskedQuestion) -> list[Citation]:
    """Answer a question from the vault as it is now. A task that asks for the answer is no answer."""
    reader = sources.reader

    def may_answer(path: str) -> bool:
        return path in sources.trusted and not path.startswith(f"{reader.settings.inbox_folder}/")

    found = find_evidence(reader.index, question_to_answer(reader.root, asked.question), meaning=None)
    passages = [passage for passage in found.passages if may_answer(passage.hit.path)]
    answer = quoted_answer(found._replace(passages=passages))
    journal = f"{reader.settings.journal_folder}/"
    lasting = [citation for citation in answer.citations if not citation.path.startswith(journal)]
    # A model or vectors may have found what words alone do not.
    return lasting or answer.citations or [Citation(path, 1, "See") for path in asked.cited if may_answer(path)]


class _Lesson(NamedTuple):
    text: str
    project: str
    day: str
    agent: str  # a memory has none
    path: str
    block: str = ""
    on_page: bool = False


def insight_findings(sources: Sources) -> Iterator[ReviewFinding]:
    """Yield a team insight for each lesson that came from several agents, projects or days."""
    told = sorted([*_in_memories(sources), *_in_journal(sources)], key=lambda lesson: lesson.day)
    groups: dict[tuple[str, ...], list[_Lesson]] = {}
    for lesson in told:
        if len(stems(lesson.text)) >= _MIN_WORDS:
            groups.setdefault(comparison_key(lesson.text), []).append(lesson)
    for same in groups.values():
        # A memory and the journal entry of its day are one occasion.
        by_agents = {(lesson.project, lesson.day, lesson.agent) for lesson in same if lesson.agent}
        journalled = {(project, day) for project, day, _ in by_agents}
        only_remembered = {(lesson.project, lesson.day) for lesson in same} - journalled
        times = len(by_agents) + len(only_remembered)
        projects = {lesson.project for lesson in same}
        home = same[0].project if len(projects) == 1 else GLOBAL
        is_shared = len(projects - {GLOBAL}) > 1 or len({lesson.agent for lesson in same if lesson.agent}) > 1
        if times < (2 if is_shared else 3) or any(lesson.on_page and lesson.project == home for lesson in same):
            continue
        text = same[0].text
        places = [f"{lesson.path}#{lesson.block or lesson.text}" if lesson.agent else lesson.path for lesson in same]
        evidence = [Evidence(quote_of(lesson.text), lesson.path, lesson.block) for lesson in reversed(same)]
        said = escape_markdown(max((lesson.text for lesson in same), key=len))
        yield ReviewFinding(home, "team-insight", f"insight-{slug_of(text)}", text, said, times, evidence, places)


def _in_memories(sources: Sources) -> Iterator[_Lesson]:
    for memory in sources.memories[-_MAX_NOTES:]:
        text = summary_of(memory_text(sources.reader, memory))
        yield _Lesson(text, memory.project, day=memory.created or "", agent="", path=memory.path)


def _in_journal(sources: Sources) -> Iterator[_Lesson]:
    reader = sources.reader
    first_day = sources.since(_DAYS)
    files = sorted(reader.index.files(folder=reader.settings.journal_folder, kind="note"), key=lambda file: file.path)
    rows = [(file.path, file.project, file.date) for file in files if file.date >= first_day]
    for path, project, day in sorted(rows, key=lambda row: row[2], reverse=True)[:_MAX_NOTES]:
        note = quotable_note(reader, path) if path in sources.trusted else ""
        agent = title_of(path).partition("_")[2] or "user"
        for item in _ITEM.findall("\n\n".join(section(note, SECTIONS[name]) for name in ("learnings", "notes"))):
            if item.startswith("Until now, "):  # what a page no longer says
                continue
            block = _BLOCK.search(item)
            lead = _LEAD.match(item)
            start = lead.end() if lead else 0
            end = block.start() if block else len(item)
            text = summary_of(" ".join(item[start:end].split()))
            on_page = bool(lead and lead["page"])
            block_id = block[1] if block else ""
            yield _Lesson(text, kebab(project or GLOBAL), day, agent, path, block=block_id, on_page=on_page)


class _Step(NamedTuple):
    name: str
    text: str
    seen: Observation  # without its output


class Procedures:
    """Finds commands that are run in the same order in many sessions."""

    def __init__(self) -> None:
        self._runs: dict[str, list[list[_Step]]] = defaultdict(list)  # by project
        self._uses: Counter[tuple[str, str]] = Counter()

    def see(self, session: list[Observation]) -> None:
        """Record a session's runs of commands. An edit or a failure ends a run."""
        runs: list[list[_Step]] = [[]]
        for call in session:
            commands = commands_of(call)
            if call.tool in EDIT_TOOLS or (commands and has_failed(call)):
                runs.append([])
                continue
            for command in commands:
                is_again = runs[-1] and runs[-1][-1].name == command.spoken
                if command.kind == "run" and not is_again:
                    runs[-1].append(_Step(command.spoken, command.text, call._replace(subject="", detail="")))
                    self._uses[call.project, command.spoken] += 1
        self._runs[session[0].project] += [run for run in runs if len(run) >= _STEPS.start]

    def findings(self) -> Iterator[ReviewFinding]:
        """Yield a skill candidate for each habitual sequence of commands."""
        for project, runs in self._runs.items():
            taken: set[str] = set()
            # Of two that cover as much, the shorter comes first.
            ranked = sorted(_repeated(runs).items(), key=lambda pair: -len(_distinctive(pair[0])) * len(pair[1]))
            for names, times in ranked:
                own = _distinctive(names)
                is_habit = len(times) >= _TOGETHER * min(self._uses[project, name] for name in names)
                if len(own) >= 2 and is_habit and taken.isdisjoint(own) and (found := _procedure(project, own, times)):
                    taken.update(own)
                    yield found


def _distinctive(names: Steps) -> list[str]:
    return [name for name in names if not _EVERYDAY.search(name)]


def _repeated(runs: list[list[_Step]]) -> dict[Steps, list[list[_Step]]]:
    """Map each sequence of different steps to the times it was run. Only a frequent sequence can grow by a step."""
    found: dict[Steps, list[list[_Step]]] = {}
    starts = [(run, at) for run in runs for at in range(len(run))]
    for length in _STEPS:
        places = defaultdict(list)
        for run, at in starts:
            if len(set(names := tuple(step.name for step in run[at : at + length]))) == length:
                places[names].append((run, at))
        frequent = {names: group for names, group in places.items() if len(group) >= _MIN_SESSIONS}
        found |= {names: [run[at : at + length] for run, at in group] for names, group in frequent.items()}
        starts = [place for group in frequent.values() for place in group]
    return found


def _procedure(project: str, own: list[str], times: list[list[_Step]]) -> ReviewFinding | None:
    in_order = sorted(times, key=lambda steps: steps[0].seen.time)
    sessions = list({steps[0].seen.session: steps for steps in in_order}.values())[::-1]
    if len(sessions) < _MIN_SESSIONS or len({day_of(steps[0].seen.time) for steps in sessions}) < 2:
        return None
    names = [step.name for step in in_order[-1]]
    all_but_last = ", ".join(map(inline_code, names[:-1]))
    text = f"How to run {all_but_last} and {inline_code(names[-1])} in this project. The last run was:\n"
    text += "".join(f"\n{number}. {inline_code(step.text, 200)}" for number, step in enumerate(in_order[-1], 1))
    evidence = [observed(steps[0].seen, "; ".join(step.text for step in steps)) for steps in sessions]
    name = kebab(f"{own[0]} to {own[-1]}")[:64].rstrip("-")
    return ReviewFinding(project, "new-skill", name, ", ".join(names), text, len(sessions), evidence, rests_on=own)


def topic_findings(sources: Sources) -> Iterator[ReviewFinding]:
    """Yield a skill candidate for each topic that has several how-to memories, and is still being learned."""
    topics: dict[tuple[str, str], list[Memory]] = defaultdict(list)
    for memory in sources.memories:
        if memory.type in ("devops", "pattern"):
            for tag in set(map(kebab, memory.tags)) - {"", memory.project, GLOBAL, "devops", "pattern"}:
                topics[memory.project, tag].append(memory)
    for (project, tag), memories in sorted(topics.items()):
        if len(memories) >= _MIN_MEMORIES and (memories[-1].created or "") >= sources.since():
            listed = memories[-_MAX_LISTED:]
            said = {memory.path: summary_of(memory_text(sources.reader, memory)) or memory.title for memory in listed}
            text = f"How {tag.replace('-', ' ')} is done here.\n"
            text += "".join(f"\n- {escape_markdown(summary)}" for summary in said.values())
            evidence = [Evidence(quote_of(summary), path) for path, summary in said.items()]
            paths = [memory.path for memory in memories]
            yield ReviewFinding(project, "new-skill", tag, tag, text, len(memories), evidence, rests_on=paths)
