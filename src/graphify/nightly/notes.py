"""Put results into the vault: a note each, or a line in the day's digest. Doing it twice adds nothing."""

from collections import defaultdict
from functools import partial

from graphify import feedback
from graphify.memory.footer import tag_link
from graphify.memory.frontmatter import with_properties
from graphify.memory.memories import find_memories
from graphify.memory.neighbours import notes_on
from graphify.memory.remember import Draft, cleaned, create_memory
from graphify.memory.sections import with_item
from graphify.memory.writer import Writer
from graphify.nightly.store import Result, Summary


def write_results(writer: Writer, results: list[Result]) -> list[Result]:
    """Returns them with their paths."""
    there = find_memories(writer.index, writer.settings, memory_ids=[result.id for result in results])
    paths = {memory.id: memory.path for memory in there}
    digests = defaultdict(list)
    for result in feedback.track(results, "Writing notes", len(results)):
        assert result.summary
        if result.outcome == "digest":
            folder = writer.folder_in(writer.settings.journal_folder, result.project)
            paths[result.id] = writer.note_path(f"{folder}/{result.day}_digest.md")
            digests[paths[result.id], result.day, result.project].append(
                (result, _line(writer, result, result.summary))
            )
        elif result.id not in paths:
            paths[result.id] = _note(writer, result, result.summary)
    for (path, day, project), lines in digests.items():
        start = with_properties(
            "\nWhat was done that day, and was too slight for a note.\n",
            {"type": "digest", "date": day, "project": project},
        )
        writer.edit_note(path, partial(_with_lines, lines), start)
    return [result._replace(path=paths[result.id]) for result in results]


def _note(writer: Writer, result: Result, summary: Summary) -> str:
    text = "\n\n".join(filter(None, [summary.text, "\n".join(f"- {fact}" for fact in summary.facts)]))
    draft = Draft(text, summary.type, summary.tags, summary.title, source="inferred", confidence="medium")
    draft = cleaned(writer, draft._replace(importance=summary.importance))
    more = {"id": result.id, "created": result.day, "observations": [*summary.earlier, *result.observations]}
    related = notes_on(writer, draft.tags, result.project)
    return create_memory(writer, draft, result.project, more, related, f"auto/{result.day}")


def _line(writer: Writer, result: Result, summary: Summary) -> str:
    text = writer.clean(" ".join([summary.text, *(f"{fact.rstrip('.')}." for fact in summary.facts)]))
    tags = [tag_link(writer, tag, result.project) for tag in summary.tags]
    observations = f"<!-- {' '.join([*summary.earlier, *result.observations])} -->"
    return " ".join([f"- {text}", *tags, observations, f"^{result.id}"])


def _with_lines(lines: list[tuple[Result, str]], note: str) -> str:
    """Under a heading for each project."""
    by_project = defaultdict(list)
    for result, line in lines:
        if f"^{result.id}" not in note:
            by_project[result.project].append(line)
    for project, new in by_project.items():
        note = with_item(note, "\n".join(new), project)
    return note
