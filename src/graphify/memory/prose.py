"""Tell a text's prose from its code, and sum the prose up in a line."""

import re
from collections.abc import Iterator

from graphify.memory.filenames import title_for
from graphify.memory.memories import FOOTER_LINE
from graphify.notes.frontmatter import split_note

_MAX_SUMMARY = 200
# It may stand in a list or a quote, and one that is never closed runs to the end.
_FENCED = (
    r"^[ \t>]*+(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r"(?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)"
)
# A blank line, a fence or either end of a comment stops it, so a stray backtick hides nothing.
_SPAN = r"(?<![`\\])(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*(?:\n|<!--|-->|```|~~~)))*?(?<!`)(?P=ticks)(?!`)"


def outside_code(pattern: str, text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Where `pattern` matches, in any case, but for fences and code spans. Its groups need names."""
    matches = re.compile(f"{_FENCED}|{_SPAN}|(?P<wanted>{pattern})", re.MULTILINE | re.IGNORECASE).finditer(text, start)
    return (found for found in matches if found["wanted"] is not None)


def summary_of(text: str) -> str:
    """The first sentence outside properties, headings, quotes and code."""
    prose = re.sub(_FENCED, "", FOOTER_LINE.sub("", split_note(text)[1]), flags=re.MULTILINE)
    prose = re.sub(r"(?m)(?s:^<!--.*?-->)|^ {0,3}(?:#{1,6} |>|---).*", "", prose).replace("**", "")
    paragraph = re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.) )", prose.strip())[0]
    line = title_for(" ".join(paragraph.split())).strip()
    return line if len(line) <= _MAX_SUMMARY else re.sub(r" \S{0,30}$", "", line[:_MAX_SUMMARY]) + "…"


def for_instructions(line: str) -> str:
    """In a file of instructions, `@name` would import a file and `<!--` would hide what follows."""
    line = " ".join(line.split())
    for found in reversed(list(outside_code(r"(?<!\S)@[^\s`]*\w|<!--|^(?:#+|~~~+)", line))):
        line = f"{line[: found.start()]}`{found[0]}`{line[found.end() :]}"
    return line
