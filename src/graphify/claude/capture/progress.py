"""How far a conversation got: what is completed, what remains and what is in the way."""

import os
import re
from typing import NamedTuple

from graphify.agent.session import text_of
from graphify.claude.capture.conversation import Block, Entry, text_in
from graphify.claude.capture.report import report_in
from graphify.observations.paths import file_in_project, is_in_project
from graphify.observations.screen import is_withheld, screened
from graphify.secret_filter import redact

OPEN = ("pending", "in_progress")  # on the agent's list
_ITEMS = 8
_LONGEST = 300
_CHEER = 9  # characters, as in `All done!`


class Progress(NamedTuple):
    completed: list[str]
    remaining: list[str]
    blockers: list[str]
    files: list[str]  # that were changed


def progress_in(entries: list[Entry], folder: str) -> Progress:
    """The task is finished if nothing remains and nothing blocks."""
    calls = _calls_with_results(entries)
    files = _changed_files(calls, folder)
    tasks = agents_list(entries)
    completed = [task for task, status in tasks if status == "completed"]
    remaining = [task for task, status in tasks if status in OPEN]

    said = [entry for entry in entries if entry.calls or entry.results or entry.is_speech]
    blockers: list[str] = []
    if said and said[-1].is_reply:
        done, left, blockers = report_in(said[-1].text)
        told = [one for one in done if len(one) > _CHEER and not one.endswith(("?", "？"))]
        completed, remaining = completed or told[:3], remaining or left
    elif calls:  # it was cut short in the middle of a turn
        asked = [entry.text for entry in said if entry.is_prompt and not entry.text.startswith("[")]
        remaining = remaining or [f"Finish what was asked: {one}" for one in asked[-1:]]
        call, result = calls[-1]
        if result.get("is_error") and (command := text_of(call["input"].get("command"))):
            blockers = _failure(command, text_in(result.get("content")), folder)
    if files:
        completed.append("Changed " + ", ".join(f"`{file}`" for file in files[-_ITEMS:]))
    return Progress(_short(completed[-_ITEMS:]), _short(remaining), _short(blockers), files)


def agents_list(entries: list[Entry]) -> list[tuple[str, str]]:
    """The agent's own list, kept whole by TodoWrite, or an item at a time by the Task tools."""
    tasks: dict[str, tuple[str, str]] = {}
    for call, result in _calls_with_results(entries):
        name, given = call.get("name"), call["input"]
        if name == "TodoWrite" and isinstance(given.get("todos"), list):
            todos = [one for one in given["todos"] if isinstance(one, dict)]
            tasks = {
                str(at): (text_of(one.get("content")), text_of(one.get("status"))) for at, one in enumerate(todos, 1)
            }
        elif name == "TaskCreate":
            number = re.search(r"#(\d+)", text_in(result.get("content")))
            tasks[number[1] if number else str(len(tasks) + 1)] = (text_of(given.get("subject")), "pending")
        elif name == "TaskUpdate" and (key := str(given.get("taskId"))) in tasks:
            subject, status = tasks[key]
            tasks[key] = (text_of(given.get("subject")) or subject, text_of(given.get("status")) or status)
    return [(subject, status) for subject, status in tasks.values() if subject]


def _calls_with_results(entries: list[Entry]) -> list[tuple[Block, Block]]:
    results = {str(result.get("tool_use_id")): result for entry in entries for result in entry.results}
    return [(call, results.get(str(call.get("id")), {})) for entry in entries for call in entry.calls]


def _changed_files(calls: list[tuple[Block, Block]], folder: str) -> list[str]:
    edited = [
        text_of(call["input"].get("file_path"))
        for call, result in calls
        if call.get("name") in ("Edit", "Write", "MultiEdit") and not result.get("is_error")
    ]
    files = [file for file in dict.fromkeys(edited) if file and is_in_project(file, folder)]
    return [file_in_project(file, folder) for file in files if not is_withheld(os.path.join(folder, file))]


def _failure(command: str, output: str, folder: str) -> list[str]:
    """A line about a failed command, with no more of it than an observation would keep."""
    if not (kept := screened("Bash", command, output, failed=True, folder=folder)):
        return []
    last_line = kept.detail.strip().rpartition("\n")[2]
    return [f"`{kept.subject}` failed: {last_line}" if last_line else f"`{kept.subject}` failed"]


def _short(items: list[str]) -> list[str]:
    """Filtered first, since half a secret may not be known for one."""
    lines = (" ".join(redact(item, contacts=False)[0].split()) for item in items[:_ITEMS])
    return [line if len(line) <= _LONGEST else line[: _LONGEST - 1].rstrip() + "…" for line in lines]
