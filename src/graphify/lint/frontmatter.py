"""Files and properties that Obsidian cannot read, or reads as nothing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from graphify.graph.model import Graph
from graphify.index.database import Index
from graphify.index.refresh import stored_problems
from graphify.lint.finding import Finding
from graphify.notes.parse import property_tag


def unread_files(db: Index) -> Iterator[Finding]:
    for path, problem in stored_problems(db).items():
        found = re.match(r"invalid YAML at line (\d+)", problem)
        yield Finding(path, int(found[1]) if found else 1, "invalid-frontmatter" if found else "unreadable", problem)


def ignored_tags(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, about in graph.nodes.items():
        for name, value in about.get("properties", {}).items():
            if name.lower() not in ("tag", "tags"):
                continue
            items = [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
            ignored = [
                item for item in items if name.lower() == "tag" or not (isinstance(item, str) and property_tag(item))
            ]
            if ignored:
                meant = [tag for item in items for part in _parts(item, value) if (tag := property_tag(part))]
                message = f"Obsidian ignores `{name}: {', '.join(map(str, ignored))[:100]}`"
                likely = f"tags: [{', '.join(meant)}]" if meant else None
                yield Finding(path, _line_of(root / path, name), "ignored-tag", message, likely)


def _parts(item: object, value: object) -> list[str]:
    """In a list, or between commas, several words are one tag."""
    text = str(item)
    return ["-".join(part.split()) for part in text.split(",")] if "," in text or item is not value else text.split()


def _line_of(file: Path, name: str) -> int:
    with suppress(OSError, ValueError), file.open(encoding="utf-8-sig") as lines:
        return next((number for number, line in enumerate(lines, 1) if line.lstrip("\"'").startswith(name)), 1)
    return 1
