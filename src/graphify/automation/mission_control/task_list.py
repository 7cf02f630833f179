"""The tasks as Mission Control shows and changes them. What undoes a tick or a deletion is kept only in memory."""

import secrets
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TypeVar

from graphify.automation.mission_control.outside import ServedReader, outside_paths
from graphify.automation.mission_control.reading import link_nodes
from graphify.automation.mission_control.turns import Turns
from graphify.memory.reading import quotable_note
from graphify.memory.task_edits import Deletion, delete_task, edit_task, restore_task, version_of, wording_of
from graphify.memory.task_lines import CHECKBOX, Task, TaskStatus, checkbox_of, unescaped
from graphify.memory.tasks import AddedTask, all_tasks, change_task, take_task
from graphify.memory.writer import Writer, write
from graphify.notes.rendering.inline import Destinations, render_inline

T = TypeVar("T")
_UNDOABLE = 20  # deletions


class TaskList:
    """The tasks of every project. A method that takes an id returns None if no served task has it."""

    def __init__(self, root: Path, turns: Turns) -> None:
        self._root = root
        self._turns = turns
        self._open_marks: dict[str, str] = {}  # what the tasks that were closed here had in their box, by id
        self._deletions: dict[str, Deletion] = {}

    def listed(self, *, all: bool) -> list[Task]:
        """Return the open tasks, and with `all` the closed ones too."""
        return [task for task in self._turns.read(_served) if all or task.status == "open"]

    def rows(self) -> list[dict[str, object]]:
        """Return the open tasks and those that were closed here, each with its words rendered and as typed."""

        def rows_of(reader: ServedReader) -> list[dict[str, object]]:
            lines_of = cache(lambda path: quotable_note(reader, path).split("\n"))
            links_of = cache(lambda path: Destinations(link_nodes(reader, path)))
            rows = []
            for task in _served(reader):
                if task.status == "open" or task.id in self._open_marks:
                    # The note may have become shorter just now. The next request has it as it is.
                    line = "".join(lines_of(task.path)[task.line - 1 : task.line])
                    if box := CHECKBOX.match(line):
                        rows.append(_row(task, box["mark"], box["rest"], links_of(task.path)))
            return rows

        return self._turns.read(rows_of)

    def add(self, text: str, *, category: str, project: str) -> AddedTask:
        """Add a task to the project's inbox, or return the open task that says the same."""
        return self._write(lambda writer: take_task(writer, text, category, typed=True), project)

    def set_status(self, task_id: str, status: TaskStatus) -> Task | None:
        """Close a task, or open it again with the mark that it had, such as `[/]`."""

        def change(writer: Writer, task: Task) -> Task:
            if task.status == "open" and status != "open":
                self._open_marks[task_id] = _mark_of(writer, task)
            changed = change_task(writer, task, status, open_mark=self._open_marks.get(task_id, " "))
            if status == "open":
                self._open_marks.pop(task_id, None)
            return changed

        return self._change(task_id, change)

    def edit(self, task_id: str, text: str, version: str | None) -> Task | None:
        """Give a task other words, unless its line is no longer of this `version`."""
        return self._change(task_id, lambda writer, task: edit_task(writer, task, text, version))

    def delete(self, task_id: str, version: str | None) -> tuple[Task, str] | None:
        """Delete a task, unless its line is no longer of this `version`. Return it, and the key that restores it."""

        def change(writer: Writer, task: Task) -> tuple[Task, str]:
            key = secrets.token_hex(8)
            self._deletions[key] = delete_task(writer, task, version)
            self._deletions = dict(list(self._deletions.items())[-_UNDOABLE:])
            return task, key

        return self._change(task_id, change)

    def restore(self, key: str) -> bool:
        """Undo a deletion. Return False if it is not known, as after a restart."""

        def change(writer: Writer) -> bool:
            if deletion := self._deletions.get(key):
                restore_task(writer, deletion)
                del self._deletions[key]
            return deletion is not None

        return self._write(change)

    def _change(self, task_id: str, change: Callable[[Writer, Task], T]) -> T | None:
        def work(writer: Writer) -> T | None:
            outside = outside_paths(self._root, writer.index)
            found = (task for task in all_tasks(writer) if task.id == task_id and task.path not in outside)
            return change(writer, task) if (task := next(found, None)) else None

        return self._write(work)

    def _write(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        # The server's working folder must not decide the project.
        return self._turns.write(lambda: write(self._root, work, project, Path.home()))


def _served(reader: ServedReader) -> list[Task]:
    return [task for task in all_tasks(reader) if reader.may_read(task.path)]


def _mark_of(writer: Writer, task: Task) -> str:
    try:
        return checkbox_of(writer.read_note(task.path), task, writer.settings)["mark"]
    except ValueError:  # it is gone, which changing it will say
        return " "


def _row(task: Task, mark: str, rest: str, links: Destinations) -> dict[str, object]:
    wording = wording_of(rest, task)
    return asdict(task) | {
        "mark": mark,
        "wording": unescaped(wording.markdown),
        "content": render_inline(wording.markdown, links),
        "fields": wording.fields,
        "version": version_of(rest),
    }
