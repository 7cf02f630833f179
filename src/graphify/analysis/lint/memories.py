"""Check the memories: none should contradict another, or name what is gone."""

from collections.abc import Iterator
from pathlib import Path
from shlex import quote

from graphify.analysis.lint.findings import Problem
from graphify.analysis.lint.survey import Survey
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line
from graphify.memory.rules import Rule
from graphify.memory.settling import find_doubts

_MAX_QUOTED = 100  # characters


def memory_problems(survey: Survey, folder: Path | None) -> Iterator[Problem]:
    """Yield the unsettled pairs, newest first, and the memories that name what is gone. `folder` may be a checkout."""
    doubts = find_doubts(Reader(survey.root, survey.index, folder), withheld=survey.templates)
    for pair in doubts.pairs:
        command = f"graphify settle {quote(pair.newer.id)} {quote(pair.older.id)} --keep newer"
        message = f"{_quoted(pair.newer)} may reverse {_quoted(pair.older)}; run `{command}` (or older, or both)"
        cause = f"{pair.newer.created or '(undated)'} {pair.newer.id} {pair.older.id}"
        yield Problem(pair.newer.path, 1, "unsettled-pair", message, subject=pair.older.path, cause=cause)
    for outdated in doubts.outdated:
        memory_id = quote(outdated.memory.id)
        advice = f"edit the note, or run `graphify forget {memory_id}`; `graphify settle {memory_id}` keeps it as it is"
        for gone in outdated.gone:
            yield Problem(outdated.memory.path, 1, "gone-from-code", f"{gone}; {advice}", subject=gone.name)


def _quoted(memory: Rule) -> str:
    return f'"{one_line(memory.text, _MAX_QUOTED)}" ({memory.label})'
