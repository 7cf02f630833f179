"""Find files, properties and marks that Obsidian cannot read, or reads otherwise than they were meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from graphify.graph.model import Graph
from graphify.index.database import Index
from graphify.index.refresh import stored_problems
from graphify.lint.finding import PLACEHOLDER, Finding
from graphify.notes.comments import comment_spans
from graphify.notes.dates import DATE_PROPERTIES, doubtful_days
from graphify.notes.parse import property_tag
from graphify.notes.paths import without_md
from graphify.notes.properties import misplaced_frontmatter
from graphify.notes.quotable import quotable_body
from graphify.secret_filter import private_spans

_APPENDED = "\n."  # only a span that is not closed takes this in


def unread_files(index: Index) -> Iterator[Finding]:
    for path, problem in stored_problems(index).items():
        found = re.match(r"invalid YAML at line (\d+)", problem)
        yield Finding(path, int(found[1]) if found else 1, "invalid-frontmatter" if found else "unreadable", problem)


def misplaced_properties(index: Index) -> Iterator[Finding]:
    for path, opening in index.openings(kind="note", parsed=True).items():
        if (
            opening.startswith("---")
            and misplaced_frontmatter(opening)
            and not index.details(paths=[path])[0].properties
        ):
            message = "properties count only between two `---` lines at the very top, so these are read as text"
            yield Finding(path, 1, "invalid-frontmatter", message)


def ignored_tags(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, name, value in _properties(graph, "tag", "tags"):
        listed = value if isinstance(value, list) else [value]
        items = [item for item in listed if item not in (None, "") and not PLACEHOLDER.search(str(item))]
        ignored = [item for item in items if name.lower() == "tag" or not _is_tag(item)]
        if None in listed:  # to YAML, `tags: #a` is a comment
            commented = re.findall(r"(?m)[:-] +(#[^\s#].*)", _written(root / path, name)[1])
            hashed = [tag for comment in commented for tag in re.findall(r"#[^\s,]+", comment)]
            items, ignored = items + hashed, ignored + hashed
        if ignored:
            parts = [part for item in items for part in _parts(item, value)]
            meant = list(filter(None, map(property_tag, parts)))
            message = f"Obsidian ignores `{name}: {', '.join(map(str, ignored))[:100]}`"
            likely = f"tags: [{', '.join(meant)}]" if meant else None
            yield Finding(path, _written(root / path, name)[0], "ignored-tag", message, likely)


def ignored_links(root: Path, graph: Graph) -> Iterator[Finding]:
    """A `supersedes` that is no link does nothing, and recall goes on giving the old note."""
    superseding = {link["source"] for link in graph.links if link.get("property", "").lower() == "supersedes"}
    with_id = {str(value): path for path, _, value in _properties(graph, "id")}
    for path, name, value in _properties(graph, "supersedes"):
        while isinstance(value, list) and value:  # to YAML, `[[Old]]` without quotes is a list in a list
            value = value[0]
        old = str(value)[:100]
        if value and path not in superseding and "[" not in old and not PLACEHOLDER.search(old):
            likely = f'{name}: "[[{without_md(with_id.get(old, old))}]]"'
            message = f"`{name}` holds no link in quotes, so it does nothing"
            yield Finding(path, _written(root / path, name)[0], "ignored-link", message, likely)


def ignored_dates(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, name, value in _properties(graph, *DATE_PROPERTIES):
        if days := doubtful_days(str(value)):
            message = f"`{name}: {str(value)[:100]}` could be either of two days, so it gives the note no date"
            yield Finding(path, _written(root / path, name)[0], "ignored-date", message, " or ".join(days))


def _properties(graph: Graph, *names: str) -> Iterator[tuple[str, str, object]]:
    """Each note's path, with the name as it is written and the value."""
    for path, about in graph.nodes.items():
        for name, value in about.get("properties", {}).items():
            if name.lower() in names:
                yield path, name, value


def _is_tag(item: object) -> bool:
    return isinstance(item, str) and property_tag(item) is not None


def _parts(item: object, value: object) -> list[str]:
    """In a list, or between commas, several words are one tag."""
    text = str(item)
    return ["-".join(part.split()) for part in text.split(",")] if "," in text or item is not value else text.split()


def _written(file: Path, name: str) -> tuple[int, str]:
    """A property's line, and its text with that of its list."""
    with suppress(OSError, ValueError):
        text = quotable_body(file.read_text(encoding="utf-8-sig"))
        if found := re.search(rf"""(?m)^["']?{re.escape(name)}["']? *:.*(?:\n *- .*)*""", text):
            return text.count("\n", 0, found.start()) + 1, found[0]
    return 1, ""


def unclosed_marks(root: Path, index: Index) -> Iterator[Finding]:
    for path in index.openings(kind="note", parsed=True):
        try:
            text = (root / path).read_text(encoding="utf-8-sig", errors="replace") + _APPENDED
        except OSError:
            continue
        for start, end in [*comment_spans(text)[-1:], *private_spans(text)[-1:]]:
            mark = re.compile("(?i)%%|<!--|<private").match(text, start)
            if mark and end == len(text):
                name = "<private>" if mark[0].lower() == "<private" else mark[0]
                message = f"`{name}` is never closed, so it hides the rest of the note; close it or put it in backticks"
                yield Finding(path, text.count("\n", 0, start) + 1, "unclosed-mark", message)
