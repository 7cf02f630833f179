"""How a task stands in a note: its checkbox, its words and its marks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from graphify.errors import GraphifyError
from graphify.memory.editing import appended, fenced_lines
from graphify.memory.filenames import kebab
from graphify.memory.journal import block_id
from graphify.notes.quotable import quotable
from graphify.settings import VaultSettings
from graphify.support.frontmatter import split_note

MAX_TASK = 500  # characters
BLOCKED = "blocked"

TaskStatus = Literal["open", "done", "cancelled"]

STATUSES: dict[str, TaskStatus] = {"x": "done", "X": "done", "-": "cancelled"}
CHECKBOX = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])[ \t]+\[(?P<mark>.)\][ \t]+(?P<rest>\S.*)")
BLOCK_ID = re.compile(r" \^([A-Za-z0-9-]+)$")
ORIGIN = re.compile(r" \[\[([^\[\]|]+)\|origin\]\]")
_TAG = re.compile(r"(?<!\S)#([\w/-]+)")
BLOCKED_TAG = re.compile(rf"(?i)^#{BLOCKED}(?![\w/`-])\s*|\s#{BLOCKED}(?![\w/`-])")
_PLUGIN_DATE = re.compile(r"[✅❌➕📅⏳🛫] ?\d{4}-\d\d-\d\d")  # the Tasks plugin's
_ESCAPE_OR_CODE = re.compile(r"\\([^\w\s])|`[^`]+`")


@dataclass(frozen=True)
class Task:
    """A checkbox in one of the notes of the inbox."""

    id: str
    text: str
    status: TaskStatus
    category: str  # empty if it has none of the vault's
    blocked: bool
    project: str
    origin: str  # what its link points at, if it has one
    path: str
    line: int


def categories(settings: VaultSettings) -> list[str]:
    """Return the vault's task categories as tags. The last is for what fits no other."""
    return list(filter(None, map(kebab, settings.task_categories))) or ["task"]


def tasks_in(note: str, path: str, project: str, settings: VaultSettings) -> Iterator[Task]:
    """Yield the tasks in a note's text. Their ids need not be distinct."""
    body = len(split_note(note)[0])
    seen: Counter[str] = Counter()
    for number, (at, line, fence) in enumerate(fenced_lines(note, body), note.count("\n", 0, body) + 1):
        if fence or not (box := CHECKBOX.match(note, at, at + len(line))):
            continue
        rest = " " + box["rest"].rstrip()
        tags = tags_in(rest)
        category = category_among(tags, settings)
        if not (text := plain_text(rest, category)):
            continue
        seen[text] += 1
        block = BLOCK_ID.search(rest)
        link = ORIGIN.search(rest)
        key = block[1] if block else "t" + block_id(f"{path} {text} {seen[text]}")[:7]
        status = STATUSES.get(box["mark"], "open")
        origin = link[1] if link else ""
        yield Task(key, text, status, category, BLOCKED in tags, project=project, origin=origin, path=path, line=number)


def tags_in(markdown: str) -> list[str]:
    """Return a line's tags in lower case, but for those that are escaped or in code."""
    return [tag.lower() for tag in _TAG.findall(_ESCAPE_OR_CODE.sub("_", markdown))]


def category_among(tags: list[str], settings: VaultSettings) -> str:
    """Return the last of the tags that is one of the vault's categories, or ""."""
    known = categories(settings)
    return next((tag for tag in reversed(tags) if tag in known), "")


def plain_text(rest: str, category: str) -> str:
    """Return what follows a checkbox, without what a task has fields for. A task's id may depend on it."""
    for part in (BLOCK_ID, ORIGIN, _PLUGIN_DATE, BLOCKED_TAG):
        rest = part.sub("", rest)
    rest = " ".join(word for word in rest.split() if word.lower() != f"#{category}")
    return unescaped(rest)


def unescaped(markdown: str) -> str:
    """Return a line as it was typed, without the backslashes that keep it text."""
    return _ESCAPE_OR_CODE.sub(lambda found: found[1] or found[0], markdown)


def with_line(note: str, line: str) -> str:
    """Return the note with a task's line at its end."""
    *_, (_, last, fence) = fenced_lines(note.rstrip("\n"), 0)
    return note.rstrip("\n") + f"\n{line}\n" if CHECKBOX.match(last) and not fence else appended(note, line)


def checkbox_of(note: str, task: Task, settings: VaultSettings) -> re.Match[str]:
    """Find the task's checkbox: on its line still, or else on the only one that has its id or its text."""
    tasks = list(tasks_in(quotable(note), task.path, task.project, settings))
    for found in (
        [other for other in tasks if (other.line, other.text) == (task.line, task.text)],
        [other for other in tasks if other.id == task.id],
        [other for other in tasks if other.text == task.text],
    ):
        if len(found) == 1:
            lines = note.split("\n")
            start = sum(len(line) + 1 for line in lines[: found[0].line - 1])
            if box := CHECKBOX.match(note, start, start + len(lines[found[0].line - 1])):
                return box
    raise ValueError(f"it no longer has the task “{task.text}”")


def check_text(text: str) -> None:
    """Raise unless a task can have this text."""
    if not any(map(str.isalnum, _TAG.sub("", text))):
        raise GraphifyError("there is nothing to put in the task")
    if len(text) > MAX_TASK:
        raise GraphifyError(f"the task has {len(text):,} characters, and the limit is {MAX_TASK}")
