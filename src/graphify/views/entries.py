"""A pattern or gotcha as an entry of a claude-learn file."""

import re
from typing import NamedTuple

from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, MAX_TAGS, Memory
from graphify.memory.sections import fence_for, find_section
from graphify.memory.writer import Writer
from graphify.views.escaping import escaped, shortened
from graphify.views.mark import Label

OPENING_HEADING = re.compile(r"(?i)\A## (?:Description|Problem)\s*\n")
_MAX_FIELD = 2000  # characters
_EXAMPLE = re.compile(r"(?:`([^`\n]+)`\s*)?(?:(`{3,})([^\n`]*)\n(.*)\n\2)?", re.DOTALL)


class Entry(NamedTuple):
    type: str
    text: str
    example_at: str


def entry_for(writer: Writer, memory: Memory, said: str) -> Entry:
    rest, solution = without_section(said, "Solution")
    text, example = without_section(rest, "Example")
    if not (parts := _EXAMPLE.fullmatch(example)):  # written by hand, in a form of its own
        text = rest
    text = OPENING_HEADING.sub("", text) or memory.title
    place, _, language, code = parts.groups("") if parts else ("", "", "", "")
    feature, trigger = (
        shortened(" ".join(writer.clean(memory.text_of(name)[:_MAX_FIELD]).split()), 500)
        for name in ("feature", "trigger")
    )
    lines = [
        f"### {' '.join(memory.title.split())}",
        f"**Discovered**: {memory.created or '-'}" + (f" (feature: {feature})" if feature else ""),
        f"**Source**: {memory.source} | **Confidence**: {memory.confidence} | **Reinforced**: {memory.reinforced}",
        f'**Trigger**: "{trigger}"',
        _field("Description" if memory.type == "pattern" else "Problem", text),
    ]
    if solution:
        lines.append(_field("Solution", solution))
    if place or code:
        lines += ["", f"**Example** (`{place}`):" if place else "**Example**:"]
    if code:
        fence = fence_for(code)
        lines += [fence + language, shortened(code, _MAX_FIELD), fence]
    if tags := list(dict.fromkeys(filter(None, map(kebab, memory.tags))))[:MAX_TAGS]:
        lines += ["", f"**Tags**: {', '.join(tags)}"]
    # The client leaves comments out, so the label costs the agent nothing.
    lines += ["", f"<!-- {Label(memory.id, memory.project == GLOBAL, memory.importance)} -->"]
    return Entry(memory.type, "\n".join(lines), place)


def without_section(text: str, title: str) -> tuple[str, str]:
    """The text without a section, and that section."""
    text = f"\n{text}\n"
    if not (span := find_section(text, title)):
        return text.strip(), ""
    heading = text.rfind("\n", 0, span.start - 1)
    return f"{text[:heading].rstrip()}\n\n{text[span.end :]}".strip(), text[span.start : span.end].strip()


def _field(name: str, text: str) -> str:
    text = escaped(shortened(text, _MAX_FIELD))
    gap = "\n" if text.startswith(("```", "~~~")) else " "  # a fence only counts at the start of a line
    return f"**{name}**:{gap}{text}"
