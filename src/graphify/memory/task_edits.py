"""Reword a task, delete it, and put it back. Whatever else its line holds is kept, and so are the lines below it."""

import re
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from graphify.memory.journal import block_id
from graphify.memory.task_lines import (
    BLOCK_ID,
    BLOCKED,
    CHECKBOX,
    ORIGIN,
    Task,
    category_among,
    check_text,
    checkbox_of,
    plain_text,
    tags_in,
    tasks_in,
    with_line,
)
from graphify.memory.tasks import all_tasks
from graphify.memory.writer import Writer
from graphify.notes.quotable import comment_spans, quotable, split_frontmatter
from graphify.support.escaping import escape_typed
from graphify.support.secret_filter import private_spans

# The Tasks plugin's dates, priority, recurrence and dependencies, and Dataview's fields. Code has none.
_FIELD = re.compile(
    r"\\.|`[^`]+`|(?P<field>[✅❌➕📅⏳🛫]\ufe0f? ?\d{4}-\d\d-\d\d|[🔺⏫🔼🔽⏬]\ufe0f?"
    r"|🔁\ufe0f? ?[a-zA-Z0-9, !]*[a-zA-Z0-9!]|[🆔⛔🏁]\ufe0f? ?[\w,-]+"
    r"|\[[\w -]+::(?:[^\[\]]|\[\[[^\[\]]*\]\])*\]|\([\w -]+::[^()]*\))"
)
# Markdown that typing would turn into text. Where the line has it already, it may stay.
_WRITTEN = re.compile(
    r"\\.|`[^`]+`|(?P<piece>!?\[[^\[\]`]*\]\([^()`]*\)|!?\[\[[^\[\]`]+\]\]|<https?://[^<>`]+>|</?\w+>"
    r"|(?P<mark>\*\*?|~~)[^*~`\[<\\$]+(?P=mark))"
)


class Wording(NamedTuple):
    """What follows a task's checkbox, taken apart."""

    markdown: str  # the words, which an edit replaces
    tags: list[str]  # its category and `#blocked`, if they stand after the words
    fields: list[str]
    ending: str  # the link to its origin, and its block id


class Deletion(NamedTuple):
    """What it takes to undo a deletion. It has the note as it is written, so only `task` may be shown."""

    task: Task
    removed: list[str]  # the task's own lines
    nested: list[str]  # the lines below it, as they were
    left: list[str]  # what stands in place of both
    at: int  # where, in `note`
    note: list[str]  # all lines afterwards


def wording_of(rest: str, task: Task) -> Wording:
    """Take apart what follows the task's checkbox."""
    rest = f" {rest.rstrip()}"
    ending = "".join(found[0] for part in (ORIGIN, BLOCK_ID) for found in part.finditer(rest))
    rest = ORIGIN.sub("", BLOCK_ID.sub("", rest))
    words = _FIELD.sub(lambda found: "" if found["field"] else found[0], rest).split()
    tags: list[str] = []
    while words and words[-1].lower() in (f"#{task.category or BLOCKED}", f"#{BLOCKED}"):
        tags.insert(0, words.pop())
    return Wording(" ".join(words), tags, _fields_in(rest), ending)


def version_of(rest: str) -> str:
    """Return a digest of what may be quoted after a checkbox, by which a change to it is noticed."""
    return block_id(rest.strip())


def edit_task(writer: Writer, task: Task, text: str, version: str | None = None) -> Task:
    """Give a task other words, and return it. Its `version`, if given, must still be the line's."""
    text = " ".join(writer.clean(text).split())
    check_text(text)
    line = task.line

    def change(note: str) -> str:
        nonlocal line
        box, shown = _unchanged_checkbox(writer, note, task, version)
        hidden = _hidden_in(note, box)
        if _letters(shown) != _letters(_without(box["rest"], hidden)):
            raise ValueError("this task holds a secret that an edit would lose; edit it in the note")
        old = wording_of(shown, task)
        written = escape_typed(text, kept=[found[0] for found in _WRITTEN.finditer(old.markdown) if found["piece"]])
        check_text(plain_text(f" {written}", task.category))
        line = note.count("\n", 0, box.start("mark")) + 1
        # The Tasks plugin reads its fields from the line's end. A comment that goes on below has to come last.
        runs_on = [span for span in hidden if span.endswith("\n")]
        closed = [span for span in hidden if span not in runs_on]
        parts = [written, *closed, *_kept_tags(writer, task, old, written), *_kept_fields(old, written)]
        rest = " ".join([" ".join(parts) + old.ending, *(span.removesuffix("\n") for span in runs_on)])
        return note[: box.start("rest")] + rest + note[box.end() :]

    writer.edit_note(task.path, change)
    return next((new for new in all_tasks(writer) if (new.path, new.line) == (task.path, line)), task)


def _kept_tags(writer: Writer, task: Task, old: Wording, written: str) -> list[str]:
    """Return the task's category and `#blocked`, wherever they stood, unless the new words have their own."""
    typed = tags_in(written)
    wanted = [] if category_among(typed, writer.settings) else [task.category]
    if task.blocked and BLOCKED not in typed:
        wanted.append(BLOCKED)
    spelled = {tag[1:].lower(): tag for tag in old.tags}
    return [spelled.get(tag, f"#{tag}") for tag in wanted if tag]


def _kept_fields(old: Wording, written: str) -> list[str]:
    typed = {_name_of(field) for field in _fields_in(written)}
    return [field for field in old.fields if _name_of(field) not in typed]


def _fields_in(markdown: str) -> list[str]:
    return [found[0] for found in _FIELD.finditer(markdown) if found["field"]]


def _name_of(field: str) -> str:
    return field[1:].partition("::")[0] if "::" in field else field[0]


def delete_task(writer: Writer, task: Task, version: str | None = None) -> Deletion:
    """Delete a task and its `Also:` remarks. Its `version`, if given, must still be the line's.

    What is nested under it moves up a level. A comment in it stays, since whoever deletes may not have seen it.
    """
    tries = []

    def change(note: str) -> str:
        box, _ = _unchanged_checkbox(writer, note, task, version)
        lines = note.split("\n")
        at = note.count("\n", 0, box.start("mark"))
        indent = _indent_of(lines[at])
        below = list(takewhile(lambda line: _is_nested(line, indent), lines[at + 1 :]))
        while below and not below[-1].strip(" \t>"):
            below.pop()
        remarks = list(takewhile(_is_remark, below))
        nested = below[len(remarks) :]
        if hidden := _hidden_in(note, box):
            bullet = note[box.start() : box.start("mark") - 1]
            remarks = []
            nested = below
            left = [bullet + " ".join(hidden).removesuffix("\n"), *nested]
        else:
            left = _outdented(nested, indent)
        after = [*lines[:at], *left, *lines[at + 1 + len(below) :]]
        tries.append(Deletion(task, removed=[lines[at], *remarks], nested=nested, left=left, at=at, note=after))
        return "\n".join(after)

    writer.edit_note(task.path, change)
    return tries[-1]


def restore_task(writer: Writer, deletion: Deletion) -> None:
    """Undo a deletion, and keep what was written in the note since."""
    task, removed, nested, left, _, old_lines = deletion

    def count_in(note: str) -> int:
        return sum(other.text == task.text for other in tasks_in(quotable(note), "", "", writer.settings))

    def change(note: str) -> str:
        lines = note.split("\n")
        if lines.count(removed[0]) > old_lines.count(removed[0]):  # it was put back by hand
            return note
        at = _same_place(deletion.at, old_lines, lines)
        if lines[at : at + len(left)] == left:
            lines[at : at + len(left)] = [*removed, *nested]
        else:
            lines[at:at] = removed
        restored = "\n".join(lines)
        # Its place may have become part of a comment or of code.
        return restored if count_in(restored) > count_in(note) else with_line(note, "\n".join(removed))

    writer.edit_note(task.path, change)


def _same_place(at: int, old: list[str], new: list[str]) -> int:
    """Return the place among the `new` lines that was `at` among the `old`."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if start <= at < end:
            return min(new_start + at - start, new_end) if kind != "delete" else new_start
    return len(new)


def _unchanged_checkbox(writer: Writer, note: str, task: Task, version: str | None) -> tuple[re.Match[str], str]:
    """Return the task's checkbox, and what may be quoted after it. Raise if it is not as the caller saw it."""
    box = checkbox_of(note, task, writer.settings)
    shown = CHECKBOX.match(quotable(note).split("\n")[note.count("\n", 0, box.start("mark"))])
    rest = shown["rest"] if shown else ""
    is_same = version_of(rest) == version if version else plain_text(f" {rest.rstrip()}", task.category) == task.text
    if not is_same:
        raise ValueError("this task has been changed in the note meanwhile")
    return box, rest


def _hidden_in(note: str, box: re.Match[str]) -> list[str]:
    """Return the comments and private spans in a task's line. One that goes on below ends with the line feed."""
    body = len(split_frontmatter(note)[0])
    spans: list[list[int]] = []
    for start, end in sorted([*private_spans(note[body:]), *comment_spans(note[body:])]):
        if spans and body + start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], body + end)
        elif box.start("rest") <= body + start < box.end():
            spans.append([body + start, body + end])
    return [note[start : min(end, box.end() + 1)] for start, end in spans]


def _without(text: str, spans: list[str]) -> str:
    for span in spans:
        text = text.replace(span.removesuffix("\n"), "", 1)
    return text


def _letters(text: str) -> str:
    return "".join(text.split())


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t>"))]


def _is_nested(line: str, indent: str) -> bool:
    """Tell whether a line may belong to the list item that has this indent, as a blank one may."""
    own = _indent_of(line)
    return own == line or (own.startswith(indent) and own[len(indent) :][:1] in (" ", "\t"))


def _is_remark(line: str) -> bool:
    return line.lstrip(" \t>").startswith("- Also: ") and not re.search(r"(?i)%%|<!--|<private", line)


def _outdented(lines: list[str], indent: str) -> list[str]:
    """Move nested lines out to the indent of the item that they were under."""
    inner = min((_indent_of(line) for line in lines if _indent_of(line) != line), key=len, default="")
    return [indent + line[len(inner) :] if line.startswith(inner) and line != inner else line for line in lines]
