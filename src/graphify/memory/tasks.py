"""Tasks: the checkboxes in the inbox's notes, be they ours or written by hand."""

import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from graphify.buffer import open_buffer
from graphify.errors import GraphifyError
from graphify.index.database import under
from graphify.inert import inert
from graphify.memory.duplicates import compare
from graphify.memory.filenames import kebab
from graphify.memory.frontmatter import with_properties
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL, project_named
from graphify.memory.reader import Reader
from graphify.memory.reading import readable
from graphify.memory.sections import appended, fenced_lines
from graphify.memory.split import split_note
from graphify.memory.writer import Writer
from graphify.notes.paths import without_md
from graphify.settings import VaultSettings, user_settings

MAX_TASK = 500  # characters
BLOCKED = "blocked"

Status = Literal["open", "done", "cancelled"]

_STATUSES: dict[str, Status] = {"x": "done", "X": "done", "-": "cancelled"}
_CHECKBOX = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])[ \t]+\[(?P<mark>.)\][ \t]+(?P<rest>\S.*)")
_BLOCK_ID = re.compile(r" \^([A-Za-z0-9-]+)$")
_ORIGIN = re.compile(r" \[\[([^\[\]|]+)\|origin\]\]")
_TAG = re.compile(r"(?<!\S)#([\w/-]+)")
_BLOCKED_TAG = re.compile(rf"(?i)^#{BLOCKED}(?![\w/`-])\s*|\s#{BLOCKED}(?![\w/`-])")
_PLUGIN_DATE = re.compile(r"[✅❌➕📅⏳🛫] ?\d{4}-\d\d-\d\d")  # the Tasks plugin's
_ESCAPE_OR_CODE = re.compile(r"\\([^\w\s])|`[^`]+`")


class Task(NamedTuple):
    id: str
    text: str
    status: Status
    category: str  # empty if it has none of the vault's
    blocked: bool
    project: str
    origin: str  # what its link points at, if it has one
    path: str
    line: int


def all_tasks(reader: Reader) -> list[Task]:
    rows = reader.db.execute(
        "SELECT path, project FROM files JOIN details USING (id)"
        f" WHERE {under(1)} AND lower(path) LIKE '%.md' ORDER BY path",
        [reader.settings.inbox_folder],
    ).fetchall()
    return [
        task
        for path, project in rows
        for task, _ in _tasks_in(readable(reader, path), path, project_named(project), reader.settings)
    ]


def repeated(writer: Writer, text: str, among: Iterable[Task]) -> Task | None:
    """The one of this project, or of none, that says the same."""
    ours = (task for task in among if task.project in (writer.project, GLOBAL))
    threshold = writer.settings.duplicate_threshold
    return next((task for task in ours if compare(text, task.text, threshold) == "duplicate"), None)


def check_task(text: str) -> None:
    if not any(map(str.isalnum, _TAG.sub("", text))):
        raise GraphifyError("there is nothing to put in the task")
    if len(text) > MAX_TASK:
        raise GraphifyError(f"the task has {len(text):,} characters, and the limit is {MAX_TASK}")


def add_task(writer: Writer, text: str, category: str, origin: str = "", blocked: bool = False) -> Task:
    """`text` is clean already, and `origin` is a note's path, with `#^block` if it has one."""
    check_task(text)
    if (category := kebab(category)) not in categories(writer.settings):
        raise GraphifyError(f"{category!r} is no category; there are {', '.join(categories(writer.settings))}")
    name = "Tasks" if writer.project == GLOBAL else f"{writer.project} tasks"
    path = writer.existing(f"{writer.settings.inbox_folder}/{name}.md")
    key = "t" + block_id(f"{path} {text} {time.time_ns()}")[:7]
    note, mark, block = origin.partition("#")
    link = f" [[{without_md(note)}{mark}{block}|origin]]" if origin else ""
    tags = f"#{category} #{BLOCKED}" if blocked else f"#{category}"
    line = f"- [ ] {inert(text)} {tags}{link} ^{key}"
    if user_settings().task_webhook:  # first, so that a kill in between leaves no task untold
        with closing(open_buffer(writer.root)) as buffer:
            buffer.execute("REPLACE INTO outbox VALUES (?, ?)", [key, time.time()])
    start = with_properties("", {"type": "tasks", "project": writer.project})
    writer.edit_note(path, lambda note: _with_line(note, line), start)
    writer.catch_up()
    return find_task(all_tasks(writer), key)


def find_task(tasks: list[Task], wanted: str) -> Task:
    """By its id, or by words that only one open task has."""
    if by_id := next((task for task in tasks if task.id == wanted.removeprefix("^")), None):
        return by_id
    said = _comparable(wanted)
    found = [task for task in tasks if task.status == "open" and said.strip() and said in _comparable(task.text)]
    if len(found) > 1:
        raise GraphifyError(f"{wanted!r} fits several tasks; give an id: {', '.join(task.id for task in found[:10])}")
    if not found:
        raise GraphifyError(f"there is no task {wanted!r}; `graphify tasks` lists them")
    return found[0]


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def change_task(writer: Writer, task: Task, status: Status | None = None, unblock: bool = False) -> Task:
    """Only its checkbox changes, or its `#blocked` goes. It is looked for again, since the note may have changed."""
    mark = next((mark for mark, meaning in _STATUSES.items() if meaning == status), " ")

    def change(note: str) -> str:
        for one, box in _tasks_in(note, task.path, task.project, writer.settings):
            if one.id == task.id:
                rest = _BLOCKED_TAG.sub("", box["rest"]) if unblock else box["rest"]
                middle = (mark if status else box["mark"]) + note[box.end("mark") : box.start("rest")]
                return note[: box.start("mark")] + middle + rest + note[box.end() :]
        raise ValueError(f"it no longer has the task {task.id}")

    writer.edit_note(task.path, change)
    return task._replace(status=status or task.status, blocked=task.blocked and not unblock)


def categories(settings: VaultSettings) -> list[str]:
    """As tags. The last is for what fits no other."""
    return list(filter(None, map(kebab, settings.task_categories))) or ["task"]


def _tasks_in(note: str, path: str, project: str, settings: VaultSettings) -> Iterator[tuple[Task, re.Match[str]]]:
    known, body = categories(settings), len(split_note(note)[0])
    seen: Counter[str] = Counter()
    for number, (at, line, fence) in enumerate(fenced_lines(note, body), note.count("\n", 0, body) + 1):
        if fence or not (box := _CHECKBOX.match(note, at, at + len(line))):
            continue
        rest = " " + box["rest"].rstrip()
        tags = [tag.lower() for tag in _TAG.findall(_ESCAPE_OR_CODE.sub("_", rest))]
        category = next((tag for tag in reversed(tags) if tag in known), "")
        if not (text := _plain_text(rest, category)):
            continue
        seen[text] += 1
        block, link = _BLOCK_ID.search(rest), _ORIGIN.search(rest)
        key = block[1] if block else "t" + block_id(f"{path} {text} {seen[text]}")[:7]
        status, origin = _STATUSES.get(box["mark"], "open"), link[1] if link else ""
        yield Task(key, text, status, category, BLOCKED in tags, project, origin, path, number), box


def _plain_text(rest: str, category: str) -> str:
    """What follows a checkbox, without what a task has fields for. A task's id may rest on it."""
    for part in (_BLOCK_ID, _ORIGIN, _PLUGIN_DATE, _BLOCKED_TAG):
        rest = part.sub("", rest)
    rest = " ".join(word for word in rest.split() if word.lower() != f"#{category}")
    return _ESCAPE_OR_CODE.sub(lambda found: found[1] or found[0], rest)


def _with_line(note: str, line: str) -> str:
    *_, (_, last, fence) = fenced_lines(note.rstrip("\n"), 0)
    return note.rstrip("\n") + f"\n{line}\n" if _CHECKBOX.match(last) and not fence else appended(note, line)
