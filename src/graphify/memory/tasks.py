"""Add, list and change tasks: the checkboxes in the inbox's notes, be they ours or written by hand."""

import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from graphify.errors import GraphifyError
from graphify.index.narrowing import narrowed
from graphify.memory.duplicates import is_duplicate, stems
from graphify.memory.editing import with_properties
from graphify.memory.filenames import kebab
from graphify.memory.journal import add_entry, block_id
from graphify.memory.memories import GLOBAL, project_named
from graphify.memory.reader import Reader
from graphify.memory.reading import quotable_note
from graphify.memory.task_lines import (
    BLOCK_ID,
    BLOCKED,
    BLOCKED_TAG,
    STATUSES,
    Task,
    TaskStatus,
    categories,
    category_among,
    check_text,
    checkbox_of,
    plain_text,
    tags_in,
    tasks_in,
    with_line,
)
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of, without_md
from graphify.recall.copies import is_named_after
from graphify.settings import VaultSettings, user_settings
from graphify.support import feedback
from graphify.support.buffer import open_buffer
from graphify.support.escaping import escape_markdown, escape_typed

# A category of the user's own is known by its name alone. Of two that fit equally, the earlier wins.
_CATEGORY_WORDS = {
    "n8n": "n8n workflow",
    "bug": "fix bug crash broken regression fail failure flaky error leak race wrong repara eroare hata düzelt",
    "research": "research investigate compare evaluate explore study paper read cerceteaza araştır",
    "video": "video remotion footage subtitle thumbnail screencast youtube reel",
    "infra": """deploy deployment server docker kubernetes k8s terraform ci pipeline dns certificate tls backup nginx
        postgres redis cluster staging cron monitoring rotate provision helm aws sunucu""",
    "app": "endpoint api ui page screen button form feature component frontend backend route login test migration",
}


def all_tasks(reader: Reader) -> list[Task]:
    """Return every task, each with an id of its own. Of lines that share a block id, the original keeps it."""
    with narrowed(reader.index):
        notes = reader.index.files(folder=reader.settings.inbox_folder, markdown=True, has_details=True)
    rows = sorted((note.path, note.project) for note in notes)
    tasks = [task for path, project in rows for task in _read_tasks(reader, path, project_named(project))]
    return _with_distinct_ids(tasks)


def list_tasks(reader: Reader, *, category: str, blocked: bool, closed: bool, project: str | None) -> list[Task]:
    """Return the open tasks that pass these filters. With `closed`, also those that are done or cancelled."""
    return [
        task
        for task in _tasks_with_warnings(reader)
        if (closed or task.status == "open")
        and (task.blocked or not blocked)
        and kebab(category) in ("", task.category)
        and kebab(project or "") in ("", task.project)
    ]


def _private_tasks(writer: Writer) -> list[Task]:
    """Return the tasks in the note that new ones go to, if it is private or excluded. They are not to be shown."""
    path = _task_note(writer)
    if not writer.index.has_file(path, hidden=True):
        return []
    return _with_distinct_ids(_read_tasks(writer, path, writer.project))


def _read_tasks(reader: Reader, path: str, project: str) -> list[Task]:
    return list(tasks_in(quotable_note(reader, path), path, project, reader.settings))


def _task_note(writer: Writer) -> str:
    return writer.note_path(f"{writer.settings.inbox_folder}/{_note_name(writer.project)}.md")


def _note_name(project: str) -> str:
    return "Tasks" if project == GLOBAL else f"{project} tasks"


def _with_distinct_ids(tasks: list[Task]) -> list[Task]:
    def original_first(task: Task) -> tuple[bool, bool, int, int]:
        title = title_of(task.path)
        return title.casefold() != _note_name(task.project).casefold(), _is_reworded(task), len(title), len(task.path)

    by_id = defaultdict(list)
    for task in tasks:
        by_id[task.id].append(task)
    originals = set()
    for sharing in by_id.values():
        likeliest = min(sharing, key=original_first)
        if not any(_is_rival(task, likeliest) for task in sharing):
            originals.add(likeliest)
    seen: Counter[tuple[str, str, str]] = Counter()
    distinct = []
    for task in tasks:
        if task not in originals:
            place = (task.path, task.id, task.text)
            seen[place] += 1
            task = replace(task, id=_own_id(task, shared_id=task.id, number=seen[place]))
        distinct.append(task)
    return distinct


def _is_rival(task: Task, likeliest: Task) -> bool:
    """Tell whether the id that the two share may as well mean this task."""
    if task.text == likeliest.text or is_named_after(title_of(task.path), title_of(likeliest.path)):
        return False
    return _is_reworded(likeliest) or not _is_reworded(task)


def _is_reworded(task: Task) -> bool:
    return not task.id.endswith(_text_check(task.text))


def _own_id(task: Task, shared_id: str, number: int = 1) -> str:
    return "t" + block_id(f"{task.path} {shared_id} {task.text} {number}")[:7]


def _sharing(tasks: list[Task], shared_id: str) -> list[Task]:
    """Return the tasks whose lines have this block id, but that are listed under another."""
    return [task for task in tasks if task.id == _own_id(task, shared_id.removeprefix("^"))]


def _text_check(text: str) -> str:
    """Return the end of a new task's id, which tells the original from a line that was copied and reworded."""
    return block_id(text)[:2]


def copied_notes(tasks: Iterable[Task]) -> dict[str, str]:
    """Map each copied note to its original: one whose name it extends, and some of whose tasks it has."""
    notes_with = defaultdict(set)
    for task in tasks:
        notes_with[task.project, task.text].add(task.path)
    copies = {}
    for paths in notes_with.values():
        original = min(paths, key=lambda path: (len(title_of(path)), path))
        copies.update({path: original for path in paths if is_named_after(title_of(path), title_of(original))})
    return copies


def _tasks_with_warnings(reader: Reader) -> list[Task]:
    tasks = all_tasks(reader)
    for copy, original in sorted(copied_notes(tasks).items()):
        feedback.warn(f"{copy}: looks like a copy of {original}; move over what only it has, and delete it")
    return tasks


def find_duplicate_task(writer: Writer, text: str, among: Iterable[Task]) -> Task | None:
    """Return the task, of this project or global, that says the same as a text."""
    found = [task for task in among if task.project in (writer.project, GLOBAL) and is_duplicate(text, task.text)]
    return min(found, key=lambda task: (task.project != writer.project, len(title_of(task.path))), default=None)


def add_task(
    writer: Writer, text: str, category: str, origin: str = "", blocked: bool = False, *, typed: bool = False
) -> Task:
    """Write a task whose `text` is clean already. `origin` is a note's path, with `#^block` if it has one.

    In a text that the user `typed`, tags and wiki-links are live.
    """
    check_text(text)
    category = _checked_category(category, writer.settings)
    path = _task_note(writer)
    writer.check_writable(path)
    writer.project_note(writer.project)  # or another repository of the same name would inherit the task
    written = escape_typed(text) if typed else escape_markdown(text)
    check_text(plain_text(f" {written}", category))  # a date alone would not read back as a task
    key = "t" + block_id(f"{path} {text} {time.time_ns()}")[:5] + _text_check(plain_text(f" {written}", category))
    note, mark, block = origin.partition("#")
    link = f" [[{without_md(note)}{mark}{block}|origin]]" if origin else ""
    own_tags = tags_in(written)
    tags = "" if category_among(own_tags, writer.settings) == category else f" #{category}"
    if blocked and BLOCKED not in own_tags:
        tags += f" #{BLOCKED}"
    line = f"- [ ] {written}{tags}{link} ^{key}"
    if user_settings().task_webhook:  # first, so that a kill in between leaves no task untold
        with closing(open_buffer(writer.root)) as buffer:
            buffer.execute("REPLACE INTO outbox VALUES (?, ?)", [key, time.time()])
    start = with_properties("", {"type": "tasks", "project": writer.project})
    writer.edit_note(path, lambda note: with_line(note, line), start)
    writer.catch_up()
    if writer.index.has_file(path, hidden=True):
        feedback.warn(f"{path}: is private or excluded, so the task is there but is not listed")
    tasks = tasks_in(writer.read_note(path), path, writer.project, writer.settings)
    return _find_task(list(tasks), key)


def _add_repeat(writer: Writer, task: Task, written: str, category: str, blocked: bool) -> Task:
    """Keep what came with a repeat: its `#blocked`, and in a line below the task its wording and its category."""
    category = _checked_category(category, writer.settings) if category else task.category
    is_named = category == task.category or category in tags_in(written)
    remark = f"- Also: {written}" if is_named else f"- Also: {written} #{category}"
    has_news = (plain_text(f" {written}", category), category) != (task.text, task.category)

    def change(note: str) -> str:
        box = checkbox_of(note, task, writer.settings)
        rest = box["rest"]
        below = note[box.end() :]
        if blocked and not task.blocked:
            block = BLOCK_ID.search(rest.rstrip())  # it has to stay last
            end = block.start() if block else len(rest.rstrip())
            rest = f"{rest[:end]} #{BLOCKED}{rest[end:]}"
        indent = re.sub(r"[^>\t]", " ", note[box.start() : box.start("mark") - 1])
        remarks = re.match(rf"(?:\n{indent}- Also: .*)*", below)
        if has_news and remarks and indent + remark not in remarks[0].split("\n"):
            below = f"\n{indent}{remark}{below}"
        return note[: box.start("rest")] + rest + below

    if has_news or (blocked and not task.blocked):
        writer.edit_note(task.path, change)
    return replace(task, blocked=task.blocked or blocked)


def complete_tasks(writer: Writer, words: list[str]) -> list[Task]:
    """Tick the tasks with these ids, or else the one open task that has these words."""
    tasks = _tasks_with_warnings(writer)
    hidden = [task for task in _private_tasks(writer) if task.id in words]
    are_ids = words[0] in {task.id for task in (*tasks, *hidden)} or _sharing(tasks, words[0])
    found = [_find_task([*tasks, *hidden], wanted) for wanted in (words if are_ids else [" ".join(words)])]
    done = [change_task(writer, task, "done") for task in found]
    private = {task.path for task in done if writer.index.has_file(task.path, hidden=True)}
    return [replace(task, text="(private)", origin="") if task.path in private else task for task in done]


def task_with_id(writer: Writer, task_id: str) -> Task:
    """Return the listed task that has this id. Words will not do, since a wrong guess would lose a task."""
    tasks = _tasks_with_warnings(writer)
    if not any(task.id == task_id.removeprefix("^") for task in tasks) and not _sharing(tasks, task_id):
        raise GraphifyError(f"no task has the id {task_id!r}; `graphify tasks` lists them")
    return _find_task(tasks, task_id)


def _find_task(tasks: list[Task], wanted: str) -> Task:
    """Find a task by id, or by words that only one open task has. A copy counts only for what its original lacks."""
    if by_id := next((task for task in tasks if task.id == wanted.removeprefix("^")), None):
        return by_id
    if sharing := _sharing(tasks, wanted):
        choices = ", ".join(f"{task.id} ({task.text})" for task in sharing[:10])
        raise GraphifyError(f"several lines have the id {wanted}; give one of these: {choices}")
    said = _comparable(wanted)
    found = [task for task in tasks if task.status == "open" and said.strip() and said in _comparable(task.text)]
    copies = copied_notes(tasks)
    paths = {task.path for task in found}
    found = [task for task in found if copies.get(task.path) not in paths]
    if len(found) > 1:
        raise GraphifyError(f"{wanted!r} fits several tasks; give an id: {', '.join(task.id for task in found[:10])}")
    if not found:
        raise GraphifyError(f"there is no task {wanted!r}; `graphify tasks` lists them")
    return found[0]


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def change_task(
    writer: Writer, task: Task, status: TaskStatus | None = None, unblock: bool = False, *, open_mark: str = " "
) -> Task:
    """Set a task's checkbox, or remove its `#blocked`. It is looked for again, since the note may have changed.

    A task that is opened again gets `open_mark`. One that has the status already keeps its mark.
    """
    mark = next((mark for mark, meaning in STATUSES.items() if meaning == status), open_mark)

    def change(note: str) -> str:
        box = checkbox_of(note, task, writer.settings)
        rest = BLOCKED_TAG.sub("", box["rest"]) if unblock else box["rest"]
        stays = status in (None, STATUSES.get(box["mark"], "open"))
        middle = (box["mark"] if stays else mark) + note[box.end("mark") : box.start("rest")]
        return note[: box.start("mark")] + middle + rest + note[box.end() :]

    writer.edit_note(task.path, change)
    return replace(task, status=status or task.status, blocked=task.blocked and not unblock)


def _checked_category(name: str, settings: VaultSettings) -> str:
    category = kebab(name)
    if category not in categories(settings):
        raise GraphifyError(f"{category!r} is no category; there are {', '.join(categories(settings))}")
    return category


@dataclass(frozen=True)
class AddedTask:
    """A new task, or the one that already says the same."""

    task: Task
    status: Literal["created", "unchanged"]


def take_task(
    writer: Writer,
    text: str,
    category: str = "",
    blocked: bool = False,
    heard: str = "",
    agent: str = "",
    repeat_closed: bool = True,
    *,
    typed: bool = False,
) -> AddedTask:
    """Add a task, unless it is known. `heard` says where it came up: it goes in `agent`'s journal, and is linked.

    In a text that the user `typed`, tags and wiki-links are live, so a tag may give the category or block the task.
    """
    text = " ".join(writer.clean(text).split())
    written = escape_typed(text) if typed else escape_markdown(text)
    category = category or category_among(tags_in(written), writer.settings)
    blocked = blocked or BLOCKED in tags_in(written)
    tasks = [*all_tasks(writer), *_private_tasks(writer)]
    copies = copied_notes(tasks)  # what is open only in a copy may be deleted with it
    known = [task for task in tasks if task.path not in copies and (task.status == "open" or not repeat_closed)]
    duplicate = find_duplicate_task(writer, plain_text(f" {written}", kebab(category)), known)
    if duplicate and duplicate.status != "open":
        return AddedTask(duplicate, "unchanged")
    if not duplicate:
        check_text(text)
    is_worth_an_entry = heard and (repeat_closed or not duplicate)  # the user's words always are
    entry = add_entry(writer, escape_markdown(writer.clean(heard)), agent, "created") if is_worth_an_entry else None
    if duplicate:
        return AddedTask(_add_repeat(writer, duplicate, written, category, blocked), "unchanged")
    origin = f"{entry.path}#^{entry.block}" if entry else ""
    category = category or category_of(text, writer.settings)
    return AddedTask(add_task(writer, text, category, origin, blocked, typed=typed), "created")


def category_of(text: str, settings: VaultSettings) -> str:
    """Guess a task's category from its words."""
    known = categories(settings)
    said = stems(text)
    opening = stems(re.split(r"\s", text, maxsplit=1)[0])  # `Fix the login page` is a bug

    def score(category: str) -> int:
        name = stems(category)
        cues = stems(_CATEGORY_WORDS.get(category, ""))
        named = 3 if name and name <= said else 0
        return named + len(cues & said) + 2 * len(cues & opening)

    best = max(sorted(known, key=lambda name: [*_CATEGORY_WORDS, name].index(name)), key=score)
    return best if score(best) else known[-1]
