"""Read and change the sections of a note, and fit outside text into one.

For sections that each save writes anew, a property holds a digest of each line of ours, to tell it from the user's.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from graphify.memory.frontmatter import properties_of, with_properties
from graphify.notes.frontmatter import split_note

_FENCE = re.compile(r"( {0,3}(?:[-*+] )?)(`{3,}(?=[^`]*$)|~{3,}|\$\$(?=[^$]*$))")
_HEADING = re.compile(r" {0,3}(#{1,6})([ \t].*)?$")
LINE_DIGESTS = "line_digests"


class Span(NamedTuple):
    """What stands under a heading, up to the next one of its level or above."""

    start: int
    end: int


def heading_in(line: str) -> tuple[int, str]:
    """Return a heading's level (0 for any other line) and title. Closing hashes follow a space, unlike in `C#`."""
    if not (found := _HEADING.match(line)):
        return 0, ""
    title = (found[2] or "").rstrip()
    unclosed = title.rstrip("#")
    return len(found[1]), (unclosed if unclosed.endswith((" ", "\t")) else title).strip()


def find_section(text: str, *titles: str) -> Span | None:
    """Find the first section with one of these titles, in any case."""
    wanted = {title.casefold() for title in titles}
    start, level = None, 0
    for at, line, fence in fenced_lines(text, len(split_note(text)[0])):
        depth, title = (0, "") if fence else heading_in(line)
        if start is not None and 0 < depth <= level:
            return Span(start, at)
        if start is None and depth > 1 and title.casefold() in wanted:
            start, level = min(at + len(line) + 1, len(text)), depth
    return None if start is None else Span(start, len(text))


def section(text: str, *titles: str) -> str:
    """Return the text of the first section with one of these titles, or "" if there is none."""
    span = find_section(text, *titles)
    return text[span.start : span.end].strip("\n") if span else ""


def with_section(text: str, content: str, *titles: str) -> str:
    """Replace a section's content. A missing section is added at the end, under the first title."""
    if not (span := find_section(text, *titles)):
        return appended(text, f"## {titles[0]}\n\n{content}")
    if text[span.start : span.end].strip("\n") == content:
        return text
    above, below = text[: span.start].rstrip("\n") + "\n\n", text[span.end :]
    if not content:
        return above + below
    return f"{above}{content}\n\n{below}" if below else f"{above}{content}\n"


def with_item(text: str, item: str, title: str) -> str:
    """Add a list item at the end of a section."""
    span = find_section(text, title)
    if not span or not (old := text[span.start : span.end].rstrip()):
        return with_section(text, item, title)
    end = (text + "\n").index("\n", span.start + len(old))  # spaces at the end of a line may be a line break
    gap = "\n" if old.rpartition("\n")[2].startswith(("- ", "  ")) else "\n\n"
    return _with_fence_closed(text[:end]) + gap + item + (text[end:] or "\n")


def appended(text: str, more: str) -> str:
    """Add a paragraph at the end of a text."""
    above = _with_fence_closed(text.rstrip("\n"))
    return (f"{above}\n\n" if text.strip() else "") + more.rstrip() + "\n"


def list_item(text: str) -> str:
    """Format a text of any number of lines as one list item."""
    return "- " + re.sub(r"\n(?=.)", "\n  ", text)


def fence_for(code: str) -> str:
    """Return a code fence longer than any run of backticks in the code."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def contained(text: str) -> str:
    """Escape outside text just enough that it can neither end its section nor swallow what follows."""
    lines: list[str] = []
    comment = None  # the line and column of a `%%` that is still open, and would hide the rest of the note
    for _, line, fence in fenced_lines(text.strip("\n").rstrip(), 0):
        if not fence:
            line = re.sub(r"^( {0,3})#{1,2}(?=[ \t]|$)", r"\1###", line)
            line = re.sub(r"^( {0,3})(<(?:!--(?!.*-->)|\?|!\[|(?i:script|pre|style|textarea)\b))", r"\1\\\2", line)
            for mark in re.finditer("`[^`]*`|(%%)", line):
                if mark[1]:
                    comment = None if comment else (len(lines), mark.start() + 1)
        lines.append(line)
    if comment:
        row, column = comment
        lines[row] = f"{lines[row][:column]}\\{lines[row][column:]}"
    return _with_fence_closed("\n".join(lines))


def _with_fence_closed(text: str) -> str:
    """Close a code or maths block that was left open."""
    *_, (_, _, fence) = fenced_lines(text + "\n", len(split_note(text)[0]))
    return f"{text}\n{fence}" if fence else text


def fenced_lines(text: str, at: int) -> Iterator[tuple[int, str, str]]:
    """Yield each line from an offset on as (offset, line, fence). The fence, with its indent, is "" outside code."""
    fence = ""
    for line in text[at:].split("\n"):
        opened = None if fence else _FENCE.match(line)
        fence = " " * len(opened[1]) + opened[2] if opened else fence
        yield at, line, fence
        if fence and not opened:
            marks, bare = fence.lstrip(), line.strip()
            is_closed = marks in line if marks == "$$" else bare.startswith(marks) and not bare.strip(marks[0])
            fence = "" if is_closed else fence
        at += len(line) + 1


def with_generated(note: str, sections: Mapping[str, str]) -> str:
    """Write the new text of each section, by title. Lines that were typed or changed there follow that text."""
    ours = Counter(_recorded(note))
    digests = []
    for title, text in sections.items():
        typed = _typed_lines(title, section(note, title), ours)
        generated = _without_repeats(text, typed)
        digests += [_digest(title, line) for line in generated if line.strip()]
        parts = ["\n".join(lines).strip("\n") for lines in (generated, typed)]
        note = with_section(note, "\n\n".join(filter(None, parts)), title)
    return with_properties(note, {LINE_DIGESTS: " ".join(digests) or None})


def without_generated(note: str, unwanted: Callable[[str], bool]) -> str:
    """Remove those of our own lines that are unwanted. Lines that were typed or changed stay."""
    ours = set(_recorded(note))
    lines = note.split("\n")
    titles = {title for level, title in map(heading_in, lines) if level}
    return "\n".join(
        line for line in lines if not (unwanted(line) and any(_digest(title, line) in ours for title in titles))
    )


def _recorded(note: str) -> list[str]:
    return str(properties_of(note).get(LINE_DIGESTS) or "").split()


def _typed_lines(title: str, old: str, ours: Counter[str]) -> list[str]:
    """Return the user's lines, with the blank ones after them. Each of ours counts once, so a copy is the user's."""
    typed = []
    is_ours = True
    for line in old.split("\n"):
        if line.strip():
            digest = _digest(title, line)
            is_ours = ours[digest] > 0
            ours[digest] -= 1
        if not is_ours:
            typed.append(line)
    return typed


def _without_repeats(text: str, typed: list[str]) -> list[str]:
    """Drop the lines that the user has typed, or an agent that saves what it has loaded would double them."""
    there = {line for line in typed if any(map(str.isalnum, line))}
    return [line for _, line, fence in fenced_lines(text, 0) if fence or line not in there]


def _digest(title: str, line: str) -> str:
    """Hash a line. The leading letter keeps YAML from reading it as a number."""
    return "l" + blake2b(f"{title}\n{line.rstrip()}".encode(), digest_size=4).hexdigest()
