"""How far a conversation got: what is completed, what remains and what is in the way."""

import os
import re
from typing import NamedTuple

from graphify.claude.capture.conversation import Entry, text_in
from graphify.claude.capture.prompts import sentences_of
from graphify.secret_filter import redact

_ITEMS = 8
_LONGEST = 300
_CHEER = 9  # characters, as in `All done!`
# A summary of finished work has these words too: an API remains available, and blocked users get a 403.
_REMAINS = re.compile(
    r"(?i)\b(?:^remaining|remaining(?=[:.]|$| (?:work|tasks?|steps?|issues?|failures?)\b)|what remains"
    r"|remains?(?=[:.]|$| to\b| open)|still (?:need|needs|have to|has to|to do|fail\w*|missing|open)|next steps?"
    r"|not yet|^todo|left to do|what's left|haven't (?:yet|finished|run|tested|[^.]*? yet)"
    r"|next,? (?:i|we)(?:'ll| will| need)|r[aă]m[aâ]ne|a r[aă]mas"
    r"|mai trebuie|pa[sș]ii urm[aă]tori|kalan|kald[ıi]|sonraki ad[ıi]m\w*|hen[üu]z)\b|还需要|剩下|剩余|下一步|尚未|待办"
)
_BLOCKS = re.compile(
    r"(?i)\b(?:blockers?|blocked (?:on|until)|(?:^|(?:i'm|i am|we're|we are|still) )(?:blocked|waiting (?:on|for))"
    r"|(?:can't|cannot|couldn't|unable to) (?:proceed|continue|run|finish)"
    r"|blocat[aă]?|engel\w*|bekliyor\w*)\b|阻塞|卡在|无法继续"
)
_NOTHING = re.compile(
    r"(?i)\b(?:no|nothing|not|none|nimic)\b(?: \w+){0,2} (?:remain|left|block|next|todo)|: ?(?:none|nothing|n/a)\b"
    r"|\boptional|kalmad|没有剩"
)


class Progress(NamedTuple):
    completed: list[str]
    remaining: list[str]
    blockers: list[str]
    files: list[str]  # that were changed


def progress_in(entries: list[Entry], folder: str) -> Progress:
    """The task is finished if nothing remains and nothing blocks."""
    results = {result.get("tool_use_id"): result for entry in entries for result in entry.results}
    calls = [(call, results.get(call.get("id"), {})) for entry in entries for call in entry.calls]
    edited = [
        call["input"].get("file_path")
        for call, result in calls
        if call.get("name") in ("Edit", "Write", "MultiEdit") and not result.get("is_error")
    ]
    files = list(dict.fromkeys(file.removeprefix(folder + os.sep) for file in edited if isinstance(file, str)))
    tasks = agents_list(entries)
    completed = [task for task, status in tasks if status == "completed"]
    remaining = [task for task, status in tasks if status in ("pending", "in_progress")]

    said = [entry for entry in entries if entry.calls or entry.results or (entry.text and entry.text[0] != "<")]
    blockers: list[str] = []
    if said and said[-1].role == "assistant" and not said[-1].calls:
        done, left, blockers = sorted_out(said[-1].text)
        told = [one for one in done if len(one) > _CHEER and not one.endswith(("?", "？", "|"))]
        completed, remaining = completed or told[:3], remaining or left
    elif calls:  # it was cut short in the middle of a turn
        asked = [entry.text for entry in said if entry.role == "user" and entry.text and entry.text[0] != "["]
        remaining = remaining or [f"Finish what was asked: {one}" for one in asked[-1:]]
        call, result = calls[-1]
        if result.get("is_error") and (command := call["input"].get("command")):
            blockers = [f"`{command}` failed: {text_in(result.get('content')).strip().rpartition(os.linesep)[2]}"]
    if files:
        completed.append("Changed " + ", ".join(f"`{file}`" for file in files[-_ITEMS:]))
    return Progress(_short(completed[-_ITEMS:]), _short(remaining), _short(blockers), files)


def agents_list(entries: list[Entry]) -> list[tuple[str, str]]:
    """The agent's own list, kept whole by TodoWrite, or an item at a time by the Task tools."""
    tasks: dict[str, tuple[str, str]] = {}
    answers = {one.get("tool_use_id"): text_in(one.get("content")) for entry in entries for one in entry.results}
    for call in (call for entry in entries for call in entry.calls):
        name, given = call.get("name"), call["input"]
        if name == "TodoWrite" and isinstance(given.get("todos"), list):
            todos = [one for one in given["todos"] if isinstance(one, dict)]
            tasks = {str(at): (str(one.get("content")), str(one.get("status"))) for at, one in enumerate(todos, 1)}
        elif name == "TaskCreate":
            number = re.search(r"#(\d+)", answers.get(call.get("id"), ""))
            tasks[number[1] if number else str(len(tasks) + 1)] = (str(given.get("subject")), "pending")
        elif name == "TaskUpdate" and (key := str(given.get("taskId"))) in tasks:
            tasks[key] = (str(given.get("subject") or tasks[key][0]), str(given.get("status") or tasks[key][1]))
    return list(tasks.values())


def sorted_out(message: str) -> tuple[list[str], list[str], list[str]]:
    """A message's sentences: what was done, what remains, what blocks. A heading decides for the list under it."""
    done: list[str] = []
    left: list[str] = []
    blockers: list[str] = []

    def place_for(text: str) -> list[str]:
        if _NOTHING.search(text):
            return []
        return blockers if _BLOCKS.search(text) else left if _REMAINS.search(text) else done

    under = done
    for line in re.sub(r"(?s)```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)|\*\*", "", message[:20_000]).split("\n"):
        item = re.match(r"\s*(?:[-*]|\d+[.)]) +(\[.\] +)?", line)
        if not (text := line[item.end() if item else 0 :].strip("# ")):
            continue
        if item and item[1]:
            (left if item[1].startswith("[ ]") else done).append(text)
        elif not item and (text.endswith((":", "：")) or line.startswith("#")):
            under = place_for(text)
        elif under is not done and (item or not under):
            under += [text] * (text.lower().rstrip(".") not in ("none", "nothing"))
        else:
            under = done
            for sentence in sentences_of(text):
                place_for(sentence).append(sentence)
    return done, left, blockers


def _short(items: list[str]) -> list[str]:
    """Filtered first, since half a secret may not be known for one."""
    lines = (" ".join(redact(item, contacts=False)[0].split()) for item in items[:_ITEMS])
    return [line if len(line) <= _LONGEST else line[: _LONGEST - 1].rstrip() + "…" for line in lines]
