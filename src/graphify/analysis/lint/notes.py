"""Check whole notes: those that cannot be read, that hide their own text, that are copies, or that stand alone."""

import re
from collections.abc import Iterator

from graphify.analysis.lint.findings import Problem
from graphify.analysis.lint.placeholders import has_placeholder
from graphify.analysis.lint.survey import Survey
from graphify.graph.insights import orphans
from graphify.index.refresh import stored_problems
from graphify.memory.tasks import all_tasks, copied_notes
from graphify.notes.properties import misplaced_frontmatter
from graphify.notes.quotable import comment_spans
from graphify.recall.copies import find_copies
from graphify.sources.reading import UNREAD
from graphify.support.frontmatter import split_note
from graphify.support.secret_filter import private_spans

_APPENDED = "\n."  # only a span that is not closed takes this in
_FOLDER_DEPTH = 2  # orphans are grouped by this much of their folder


def note_problems(survey: Survey) -> Iterator[Problem]:
    """Yield the problems that concern a note as a whole."""
    yield from _unread_files(survey)
    yield from _misplaced_properties(survey)
    yield from _unclosed_marks(survey)
    yield from _copies(survey)
    yield from _orphans(survey)


def _unread_files(survey: Survey) -> Iterator[Problem]:
    for path, message in stored_problems(survey.index).items():
        if found := re.match(r"invalid YAML at line (\d+)[^:]*:? ?(.*)", message):
            # A template's properties need be valid only once they are filled in.
            is_unfilled = path in survey.templates and has_placeholder(split_note(survey.raw_text(path))[0])
            yield Problem(path, int(found[1]), "invalid-frontmatter", message, cause=found[2], is_hint=is_unfilled)
        else:
            yield Problem(path, 1, "unreadable", message, cause=message, is_hint=message == UNREAD)


def _misplaced_properties(survey: Survey) -> Iterator[Problem]:
    for path, opening in survey.index.openings(kind="note", parsed=True).items():
        is_misplaced = opening.startswith("---") and misplaced_frontmatter(opening)
        if is_misplaced and not split_note(text := survey.raw_text(path))[0]:
            cause = "they are never closed by `---`" if text.startswith("---") else "they do not start on line 1"
            is_unfilled = path in survey.templates and text.lstrip().startswith("<%")
            message = f"its properties are read as text, since {cause}"
            yield Problem(path, 1, "invalid-frontmatter", message, cause=cause, is_hint=is_unfilled)


def _unclosed_marks(survey: Survey) -> Iterator[Problem]:
    """Find each `%%`, `<!--` or `<private>` that is never closed, and so hides the rest of its note."""
    for path in survey.index.openings(kind="note", parsed=True):
        text = survey.raw_text(path) + _APPENDED
        for start, end in [*comment_spans(text)[-1:], *private_spans(text)[-1:]]:
            mark = re.compile("(?i)%%|<!--|<private").match(text, start)
            if mark and end == len(text):
                name = "<private>" if mark[0].lower() == "<private" else mark[0]
                message = f"`{name}` is never closed, so it hides the rest of the note; close it or put it in backticks"
                yield Problem(path, text.count("\n", 0, start) + 1, "unclosed-mark", message, subject=name, cause=name)


def _copies(survey: Survey) -> Iterator[Problem]:
    """Find copies of memories and task notes, as a sync conflict leaves them."""
    copies = find_copies(survey.index, survey.settings.archive_folder)
    memories = {path: copy.original for path, copy in copies.items()}
    for path, original in (memories | copied_notes(all_tasks(survey))).items():
        message = f"is a copy of {original}; take from it what you need, and delete it"
        yield Problem(path, 1, "copied-note", message, cause=original)


def _orphans(survey: Survey) -> Iterator[Problem]:
    for path in [] if survey.is_repository else orphans(survey.graph):
        if path not in survey.templates:
            folder = "/".join(path.split("/")[:-1][:_FOLDER_DEPTH])
            yield Problem(path, 1, "orphan", "no link leads to this note or from it", cause=f"{folder}/", is_hint=True)
