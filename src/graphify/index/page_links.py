"""Make edges of the links in MDX pages and notebooks. One that leads to no file may be a route, and is no fault."""

from collections.abc import Collection, Iterator

import orjson

from graphify.index.database import Index
from graphify.index.linkers import DerivedEdge, replace_edges
from graphify.sources.pages import page_named

_PAGES = "SELECT path, joined, json_extract(facts, '$.links') FROM files JOIN facts USING (id) WHERE reader IN (?, ?)"


def update(index: Index, changed: Collection[str]) -> None:
    """Resolve all their links again, since any file that comes or goes may be a target."""
    replace_edges(index, "page_links", _edges(index))


def _edges(index: Index) -> Iterator[DerivedEdge]:
    pages = index.execute(_PAGES, ["mdx", "notebook"]).fetchall()
    hidden: dict[str, int] = dict(index.execute("SELECT path, hidden FROM files")) if pages else {}
    for path, is_joined, links in pages:
        top = path.partition("/")[0] if is_joined else ""
        for relation, written, place, context in orjson.loads(links or "[]"):
            target = page_named(written, path, top, hidden)
            if target and target != path and not hidden[target]:
                yield DerivedEdge(path, target, relation, path, place, context)
