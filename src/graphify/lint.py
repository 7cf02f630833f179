"""What in a vault does not work as its writer meant."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphify.graph.insights import orphans
from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index
from graphify.index.reading import read_index
from graphify.index.refresh import stored_problems
from graphify.notes.parse import property_tag
from graphify.notes.paths import title_of
from graphify.notes.resolve import Resolver
from graphify.recall.lookup import Suggester

# Obsidian reads these as spaces when it compares headings.
_IGNORED_IN_HEADINGS = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\\s]+""")


class Finding(NamedTuple):
    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None


class _Link(NamedTuple):
    source: str
    line: int
    target: str
    written: str
    subpath: str


def lint(root: Path) -> list[Finding]:
    def question(db: Index) -> list[Finding]:
        graph = Graph(*read_graph(db), {}, [])
        rows = db.execute(
            "SELECT DISTINCT source, line, target, written, subpath FROM edges"
            " WHERE target IS NOT NULL AND relation NOT IN ('tagged', 'mentions')"
        )
        links = list(map(_Link._make, rows))
        findings = {
            *_broken_links(db, graph, links),
            *_missing_anchors(db, links),
            *_ambiguous_names(graph, links),
            *_unread_files(db),
            *_ignored_tags(root, graph),
            *(Finding(path, 1, "orphan", "no link leads to this note or from it") for path in orphans(graph)),
        }
        return sorted(findings, key=lambda finding: finding[:4])

    return read_index(root, question, text=False)


def _broken_links(db: Index, graph: Graph, links: list[_Link]) -> Iterator[Finding]:
    files = [(title_of(node), node) for node, about in graph.nodes.items() if about["source_file"]]
    suggest = cache(Suggester([*files, *db.execute("SELECT name, path FROM names ORDER BY path")]).suggest)
    for link in links:
        if graph.nodes[link.target]["kind"] == "unresolved" and not graph.is_wiki_link_tag(link.target):
            likely = next((path for path in suggest(title_of(link.written), 2) if path != link.source), None)
            yield Finding(link.source, link.line, "broken-link", f"[[{link.written}]] leads nowhere", likely)


def _missing_anchors(db: Index, links: list[_Link]) -> Iterator[Finding]:
    @cache
    def anchors(path: str) -> dict[str, str] | None:
        """None for a file whose headings are not known."""
        row = db.execute(
            "SELECT anchors FROM files JOIN details USING (id)"
            " WHERE path = ? AND kind = 'note' AND (problem = '' OR problem LIKE 'invalid YAML%')",
            [path],
        ).fetchone()
        return {_anchor_key(anchor): anchor for anchor in json.loads(row[0])} if row else None

    for link in links:
        if link.subpath and (known := anchors(link.target)) is not None:
            for part in filter(str.strip, link.subpath.split("#")):
                if _anchor_key(part) not in known and not part.startswith("[^"):
                    what = "block" if part.startswith("^") else "heading"
                    likely = ["#" + known[key] for key in get_close_matches(_anchor_key(part), known, 1)]
                    message = f"{link.target} has no {what} {part!r}"
                    yield Finding(link.source, link.line, f"missing-{what}", message, *likely)


def _anchor_key(anchor: str) -> str:
    return "^" * anchor.startswith("^") + _IGNORED_IN_HEADINGS.sub(" ", anchor).strip().lower()


def _ambiguous_names(graph: Graph, links: list[_Link]) -> Iterator[Finding]:
    """Notes may share a name. It matters only where a link gives no more than that."""
    candidates = cache(Resolver(node for node, about in graph.nodes.items() if about["source_file"]).candidates)
    for link in links:
        is_whole_path = "/" in link.written and link.target.lower().startswith(link.written.lower())
        if link.written and not is_whole_path and len(fitting := candidates(link.written)) > 1:
            others = [path for path in fitting[:4] if path != link.target][:3]
            more = f" and {len(fitting) - 4} more" if len(fitting) > 4 else ""
            message = f"[[{link.written}]] leads to {link.target}, but also fits {', '.join(others)}{more}"
            yield Finding(link.source, link.line, "ambiguous-name", message)


def _unread_files(db: Index) -> Iterator[Finding]:
    for path, problem in stored_problems(db).items():
        found = re.match(r"invalid YAML at line (\d+)", problem)
        yield Finding(path, int(found[1]) if found else 1, "invalid-frontmatter" if found else "unreadable", problem)


def _ignored_tags(root: Path, graph: Graph) -> Iterator[Finding]:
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
