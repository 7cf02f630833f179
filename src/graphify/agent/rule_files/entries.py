"""Choose the memories that generated files show, and fit their text in so that it stays text."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from graphify.agent.rule_files.ledger import Label
from graphify.memory import memories
from graphify.memory.doubts import HOW_TO_SETTLE, Pair, unsettled_pairs
from graphify.memory.editing import fence_for, find_section
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, MAX_TAGS, Memory, project_named, spellings_of, type_of
from graphify.memory.reading import for_instructions, memory_text
from graphify.memory.writer import Writer
from graphify.recall.expired import expired_memories

MAX_ENTRIES = 40  # in one file
_READ = 20_000  # characters of a note, which is more than any generated file shows
OPENING_HEADING = re.compile(r"(?i)\A## (?:Description|Problem)\s*\n")
_MAX_FIELD = 2000  # characters
_MAX_PAIRS = 5  # in one file
_MAX_PAIRED = 200  # characters of each memory of a pair
_EXAMPLE = re.compile(r"(?:`([^`\n]+)`\s*)?(?:(`{3,})([^\n`]*)\n(.*)\n\2)?", re.DOTALL)
_FENCE = re.compile(r"\s*(`{3,}+(?=[^`]*$)|~{3,})(.*)")
# What could start or end an entry, a field, a fence or a comment. One more backslash makes each of them plain text.
_STRUCTURE = r"(?:#|-{3}|={3}|\*{3}|_{3}|(?:[-*] )?\*\*[\w ]+(?:\*\* ?:|:\*\*)|<!--|```|~~~)"
_TO_ESCAPE = re.compile(rf"^(\s*)(?=\\*{_STRUCTURE})")
_ESCAPED = re.compile(rf"^(\s*)\\(?=\\*{_STRUCTURE})")


class Row(NamedTuple):
    """What the index knows of a memory. It is read at every write, so it needs no note and little JSON."""

    path: str
    digest: str
    type: str
    tags: str  # as JSON
    domain: str
    reinforced: int
    created: str | None
    last_reinforced: object
    is_global: bool


class PlannedFile(NamedTuple):
    """A file to generate. Its text is only worked out if `inputs` has changed."""

    path: str  # in the project
    memories: int  # with those that there is no room for
    inputs: str  # a digest of all that the text depends on
    text: Callable[[], str]


class RuleEntry(NamedTuple):
    """A memory as an entry of a rule file."""

    type: str
    text: str
    example_at: str


def own_rows(writer: Writer) -> list[Row]:
    """Return the active memories of the folder's project and the global ones, the most important first."""
    slug = cache(kebab)
    is_global = cache(lambda project: project_named(project) == GLOBAL)
    left_out = memories.superseded_notes(writer.index, writer.settings)
    left_out.update(expired_memories(writer.index, writer.settings.memory_folder).values())
    ranked = writer.index.ranked_memories(writer.settings, spellings_of(writer.index, writer.own_project))
    return [
        Row(path, digest, type_of(path, kind), tags, slug(domain), times, day, last, is_global(project))
        for path, digest, kind, tags, domain, times, day, last, project in ranked
        if path not in left_out
    ]


def read_rows(writer: Writer, rows: Sequence[Row]) -> list[tuple[Memory, str]]:
    """Return each memory with its text, filtered: a note may be hand-written, and a generated file committed."""
    found = memories.find_memories(writer.index, writer.settings, paths=[row.path for row in rows])
    by_path = {memory.path: memory for memory in found}
    in_order = [by_path[row.path] for row in rows if row.path in by_path]
    return [(memory, writer.clean(memory_text(writer, memory)[:_READ])) for memory in in_order]


def unsettled_among(writer: Writer, rows: Sequence[Row]) -> list[Pair]:
    """Return the unsettled pairs of which both are among the rows, so that a shared file names no global memory."""
    pairs = unsettled_pairs(writer)
    paths = {row.path for row in rows} if pairs else set()
    return [pair for pair in pairs if pair.newer.path in paths and pair.older.path in paths]


def unsettled_notice(writer: Writer, pairs: Sequence[Pair], shown: Sequence[Row]) -> str:
    """Return a paragraph on the pairs that a file's memories are part of, or "". A list would be read as entries."""
    if not pairs:
        return ""
    from graphify.memory.rules import as_rule  # slow to import

    paths = {row.path for row in shown}
    lines = []
    for pair in [pair for pair in pairs if pair.newer.path in paths or pair.older.path in paths][:_MAX_PAIRS]:
        newer, older = (writer.clean(as_rule(writer, memory, longest=_MAX_PAIRED).line()) for memory in pair)
        lines.append(for_instructions(f"Newer: {newer} Older: {older}"))
    return "\n".join([f"Unsettled: these may contradict each other. {HOW_TO_SETTLE}", *lines]) if lines else ""


def with_until(text: str, memory: Memory) -> str:
    """Add a memory's last day, since the client may load a file before it is brought up to date."""
    gap = "\n" if "\n" in text else " "  # the last line may close a fence
    return f"{text}{gap}(until {memory.until})" if memory.until else text


def unknown_ids(writer: Writer, ids: Iterable[str]) -> set[str]:
    """Return those of the ids that no note of the vault has."""
    rows = writer.index.property_values("id", lower=True).items()
    known = {str(name).lower() for row in rows for name in row if name not in (None, "")}
    return {memory_id for memory_id in ids if memory_id.lower() not in known}


def entry_for(writer: Writer, memory: Memory, said: str) -> RuleEntry:
    """Write a pattern or gotcha as an entry of a claude-learn file."""
    rest, solution = without_section(said, "Solution")
    text, example = without_section(rest, "Example")
    if not (parts := _EXAMPLE.fullmatch(example)):  # written by hand, in a form of its own
        text = rest
    text = OPENING_HEADING.sub("", text) or memory.title
    place, _, language, code = parts.groups("") if parts else ("", "", "", "")
    cleaned = (writer.clean(memory.text_of(name)[:_MAX_FIELD]) for name in ("feature", "trigger"))
    feature, trigger = (shortened(" ".join(value.split()), 500) for value in cleaned)
    lines = [
        f"### {' '.join(memory.title.split())}",
        f"**Discovered**: {memory.created or '-'}" + (f" (feature: {feature})" if feature else ""),
        f"**Source**: {memory.source} | **Confidence**: {memory.confidence} | **Reinforced**: {memory.reinforced}",
        f'**Trigger**: "{trigger}"',
        _field("Description" if memory.type == "pattern" else "Problem", with_until(text, memory)),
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
    return RuleEntry(memory.type, "\n".join(lines), place)


def without_section(text: str, title: str) -> tuple[str, str]:
    """Return the text without a section, and that section."""
    text = f"\n{text}\n"
    if not (span := find_section(text, title)):
        return text.strip(), ""
    heading = text.rfind("\n", 0, span.start - 1)
    return f"{text[:heading].rstrip()}\n\n{text[span.end :]}".strip(), text[span.start : span.end].strip()


def _field(name: str, text: str) -> str:
    text = escaped(shortened(text, _MAX_FIELD))
    gap = "\n" if text.startswith(("```", "~~~")) else " "  # a fence only counts at the start of a line
    return f"**{name}**:{gap}{text}"


def fenced(lines: Sequence[str]) -> list[bool]:
    """Return for each line whether it is code or a fence. An unclosed fence is none, so it swallows no entry."""
    inside = [False] * len(lines)
    at = 0
    open_until: dict[str, int] = {}  # by fence: how far a search for its end has failed, which need not be repeated
    while at < len(lines):
        if (opened := _FENCE.match(lines[at])) and at >= open_until.get(opened[1], 0):
            end, is_closed = _end_of(lines, at, opened[1])
            if is_closed:
                inside[at : end + 1] = [True] * (end + 1 - at)
                at = end
            else:
                open_until[opened[1]] = end
        at += 1
    return inside


def with_prose_changed(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to each line that is not code."""
    lines = text.split("\n")
    return "\n".join(line if code else change(line) for line, code in zip(lines, fenced(lines), strict=True))


def escaped(text: str) -> str:
    """Escape what could be taken for a rule file's own structure."""
    return with_prose_changed(text, lambda line: _TO_ESCAPE.sub(r"\1\\", line))


def unescaped(text: str) -> str:
    """Undo `escaped`."""
    return with_prose_changed(text, lambda line: _ESCAPED.sub(r"\1", line))


def shortened(text: str, most: int) -> str:
    """Cut the text to `most` characters, and mark the cut."""
    return text if len(text) <= most else f"{text[:most].rstrip()} […]"


def _end_of(lines: Sequence[str], start: int, fence: str) -> tuple[int, bool]:
    """Return the line at which the search for a fence's end stopped, and whether that closes the fence."""
    past_an_entry = False
    for at in range(start + 1, len(lines)):
        past_an_entry |= lines[at].startswith("**Example**")
        if (found := _FENCE.match(lines[at])) and found[1].startswith(fence):
            if not found[2].strip():
                return at, True
            if past_an_entry:  # this opens a later entry's example, so ours was left open
                return at, False
    return len(lines), False
