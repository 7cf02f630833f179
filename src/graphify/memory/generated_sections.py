"""Rewrite the sections that each save makes anew, and keep every line that someone else put in them.

A property of the note holds a digest of each line that we wrote, so any machine can tell those from the rest.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from hashlib import blake2b

from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.sections import fenced_lines, heading_in, section, with_section

LINE_DIGESTS = "line_digests"


def with_generated(note: str, sections: Mapping[str, str]) -> str:
    """The note with the new text of each section, by title. Lines that were typed or changed there follow that text."""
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
    """The note without those of our own lines that are unwanted. Lines that were typed or changed stay."""
    ours = set(_recorded(note))
    lines = note.split("\n")
    titles = {title for level, title in map(heading_in, lines) if level}
    return "\n".join(
        line for line in lines if not (unwanted(line) and any(_digest(title, line) in ours for title in titles))
    )


def _recorded(note: str) -> list[str]:
    return str(properties_of(note).get(LINE_DIGESTS) or "").split()


def _typed_lines(title: str, old: str, ours: Counter[str]) -> list[str]:
    """Each of our lines counts once, so a copy of one is the user's. It goes with the blank lines after it."""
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
    """An agent that saves what it has loaded would otherwise double the user's lines."""
    there = {line for line in typed if any(map(str.isalnum, line))}
    return [line for _, line, fence in fenced_lines(text, 0) if fence or line not in there]


def _digest(title: str, line: str) -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "l" + blake2b(f"{title}\n{line.rstrip()}".encode(), digest_size=4).hexdigest()
