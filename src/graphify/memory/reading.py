"""Get the text to show or quote from a note: whole, on one line or as a summary."""

import re
from collections.abc import Iterator
from datetime import datetime

from graphify.errors import GraphifyError
from graphify.index.queries.graph import hidden_links_in
from graphify.memory.filenames import title_for
from graphify.memory.memories import FOOTER_LINE, Memory, find_memories, text_in
from graphify.memory.reader import Reader
from graphify.notes.page_copies import without_page_copies
from graphify.notes.paths import normalise
from graphify.notes.privacy import is_private_note
from graphify.notes.quotable import quotable, quotable_body, split_frontmatter
from graphify.support import feedback
from graphify.support.frontmatter import split_note

_SECTIONS = {"## Description", "## Example", "## Problem", "## Solution"}
_MAX_SUMMARY = 200
# It may stand in a list or a quote, and one that is never closed runs to the end.
_FENCED = (
    r"^[ \t>]*+(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r"(?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)"
)
# A blank line, a fence or either end of a comment stops it, so a stray backtick hides nothing.
_SPAN = r"(?<![`\\])(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*(?:\n|<!--|-->|```|~~~)))*?(?<!`)(?P=ticks)(?!`)"


def read_or_warn(reader: Reader, path: str) -> str:
    """Return a note's text as it is written, or warn and return "". To show any of it, use `quotable_note`."""
    try:
        return reader.read_note(path)
    except GraphifyError as error:
        feedback.warn(str(error))
        return ""


def quotable_note(reader: Reader, path: str) -> str:
    """Return what may be shown of a note, with every line under its own number. Never write this back."""
    return quotable(without_page_copies(read_or_warn(reader, path), hidden_links_in(reader.index, path).__contains__))


def memory_text(reader: Reader, memory: Memory) -> str:
    """Return what a memory says, without a repeated title or the lines that the user's template gives every note."""
    note = read_or_warn(reader, memory.path)
    if _has_turned_private(reader, memory.path, note):
        return ""
    text = text_in(quotable_body(split_frontmatter(note)[1]))
    first, _, rest = text.partition("\n")
    if first == f"# {memory.title}" and rest:
        from graphify.memory.duplicates import stems  # slow to import

        text = rest.strip() if stems(first) <= stems(rest) else text
    if "\n" not in text:
        return text
    from graphify.memory.templates import fill_template, users_template  # slow to import; most memories are one line

    if not (found := users_template(reader.files, reader.settings, memory.type, "memory")):
        return text
    template = quotable_body(split_note(found[1])[1])
    day = datetime.fromisoformat(memory.created) if memory.created else reader.now
    given = set(fill_template(template, "{{title}}", day).split("\n")) - _SECTIONS - {""}
    return "\n".join(line for line in text.split("\n") if line not in given).strip() or text


def _has_turned_private(reader: Reader, path: str, note: str) -> bool:
    """Tell whether a note was made private since it was indexed. A hook does not wait for the index to catch up."""
    return is_private_note(note) and reader.index.has_file(path, hidden=False)


def one_line(text: str, longest: int | None = None) -> str:
    """Put a text on one line. Wiki-links become the text that they show, and headings become labels."""
    text = re.sub(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]", r"\1", text)
    line = " ".join(re.sub(r"(?m)^#{1,6} +(.+)$", r"\1:", text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1].rstrip() + "…"


def node_named(reader: Reader, name: str) -> str:
    """Return the node that a memory's id, or a note's path, name or alias, stands for. The disk is never asked."""
    from graphify.recall.lookup import find_node  # no hook needs it

    memories = find_memories(reader.index, reader.settings, containing=name)
    paths = [memory.path for memory in memories if memory.id == name]
    return paths[0] if len(paths) == 1 else find_node(reader.index, name)


def shown_text(reader: Reader, path: str) -> str:
    """Return all that may be quoted of a note, or raise. A symbolic link must lead to a note that may be read too."""
    from graphify.index.inventory import SourceFile  # hooks load this module, and these are slow to import
    from graphify.notes.drawings import is_drawing, quotable_drawing

    refusal = GraphifyError(f"{path}: is not a note that can be read")
    if not reader.index.has_file(path, kind="note", hidden=False):
        raise refusal
    file = reader.files.locate(reader.on_disk(path))
    real_path = normalise(file.relative_to(reader.files.root).as_posix())
    if not reader.index.has_file(real_path, kind="note", hidden=False):
        raise refusal
    content = SourceFile(path, str(file), "", reader.settings.max_file_mb).read()
    if content.problem:
        raise GraphifyError(f"{path}: {content.problem}")
    # The index does not know the properties of a note that it could not parse.
    if is_private_note(content.text):
        raise refusal
    front, body = split_frontmatter(content.text)
    if is_drawing(front):
        return quotable(front) + quotable_drawing(body)
    return quotable(without_page_copies(content.text, hidden_links_in(reader.index, real_path).__contains__))


def outside_code(pattern: str, text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Find a pattern, in any case, outside fences and code spans. Its groups need names."""
    matches = re.compile(f"{_FENCED}|{_SPAN}|(?P<wanted>{pattern})", re.MULTILINE | re.IGNORECASE).finditer(text, start)
    return (found for found in matches if found["wanted"] is not None)


def summary_of(text: str) -> str:
    """Return the first sentence outside properties, headings, quotes and code."""
    prose = re.sub(_FENCED, "", FOOTER_LINE.sub("", split_note(text)[1]), flags=re.MULTILINE)
    prose = re.sub(r"(?m)(?s:^<!--.*?-->)|^ {0,3}(?:#{1,6} |>|---).*", "", prose).replace("**", "")
    paragraph = re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.) )", prose.strip())[0]
    line = title_for(" ".join(paragraph.split())).strip()
    return line if len(line) <= _MAX_SUMMARY else re.sub(r" \S{0,30}$", "", line[:_MAX_SUMMARY]) + "…"


def for_instructions(line: str) -> str:
    """Escape a line for a file of instructions, where `@name` imports a file and `<!--` hides what follows."""
    line = " ".join(line.split())
    for found in reversed(list(outside_code(r"(?<!\S)@[^\s`]*\w|<!--|^(?:#+|~~~+)", line))):
        line = f"{line[: found.start()]}`{found[0]}`{line[found.end() :]}"
    return line
