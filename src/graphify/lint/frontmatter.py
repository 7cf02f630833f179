"""Files and properties that Obsidian cannot read, or reads as nothing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from graphify.graph.model import Graph
from graphify.index.database import Index
from graphify.index.refresh import stored_problems
from graphify.lint.finding import PLACEHOLDER, Finding
from graphify.notes.parse import property_tag
from graphify.notes.paths import without_md


def unread_files(db: Index) -> Iterator[Finding]:
    for path, problem in stored_problems(db).items():
        found = re.match(r"invalid YAML at line (\d+)", problem)
        yield Finding(path, int(found[1]) if found else 1, "invalid-frontmatter" if found else "unreadable", problem)


def ignored_tags(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, about in graph.nodes.items():
        for name, value in about.get("properties", {}).items():
            if name.lower() not in ("tag", "tags"):
                continue
            listed = value if isinstance(value, list) else [value]
            items = [item for item in listed if item not in (None, "") and not PLACEHOLDER.search(str(item))]
            ignored = [
                item for item in items if name.lower() == "tag" or not (isinstance(item, str) and property_tag(item))
            ]
            if None in listed:  # to YAML, `tags: #a` is a comment
                commented = re.findall(r"(?m)[:-] +(#[^\s#].*)", _written(root / path, name)[1])
                hashed = [tag for comment in commented for tag in re.findall(r"#[^\s,]+", comment)]
                items, ignored = items + hashed, ignored + hashed
            if ignored:
                meant = [tag for item in items for part in _parts(item, value) if (tag := property_tag(part))]
                message = f"Obsidian ignores `{name}: {', '.join(map(str, ignored))[:100]}`"
                likely = f"tags: [{', '.join(meant)}]" if meant else None
                yield Finding(path, _written(root / path, name)[0], "ignored-tag", message, likely)


def ignored_links(root: Path, graph: Graph) -> Iterator[Finding]:
    """A `supersedes` that is no link does nothing, and recall goes on giving the old note."""
    superseding = {link["source"] for link in graph.links if link.get("property", "").lower() == "supersedes"}
    with_id = {str(about.get("properties", {}).get("id")): path for path, about in graph.nodes.items()}
    for path, about in graph.nodes.items():
        for name, value in about.get("properties", {}).items():
            if name.lower() != "supersedes" or path in superseding:
                continue
            while isinstance(value, list) and value:  # to YAML, `[[Old]]` without quotes is a list in a list
                value = value[0]
            if value and "[" not in (old := str(value)[:100]) and not PLACEHOLDER.search(old):
                likely = f'{name}: "[[{without_md(with_id.get(old, old))}]]"'
                message = f"`{name}` holds no link in quotes, so it does nothing"
                yield Finding(path, _written(root / path, name)[0], "ignored-link", message, likely)


def _parts(item: object, value: object) -> list[str]:
    """In a list, or between commas, several words are one tag."""
    text = str(item)
    return ["-".join(part.split()) for part in text.split(",")] if "," in text or item is not value else text.split()


def _written(file: Path, name: str) -> tuple[int, str]:
    """A property's line, and its text with that of its list."""
    with suppress(OSError, ValueError):
        text = file.read_text(encoding="utf-8-sig")
        if found := re.search(rf"""(?m)^["']?{re.escape(name)}["']? *:.*(?:\n *- .*)*""", text):
            return text.count("\n", 0, found.start()) + 1, found[0]
    return 1, ""
