"""The program that writes drafts of some exports beside a build. `sharing.py` starts it, and says how the two work."""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

from graphify.export.contents import ExportContents
from graphify.export.drafts import drafting
from graphify.export.output import Draft
from graphify.export.sharing import FORMATS, Findings, Order
from graphify.graph.layout import Layout
from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index, peek
from graphify.support.atomic import modes_at_most

_RENDERERS = {form: import_module(f"graphify.export.as_{form}") for form in FORMATS}


class _Contents(ExportContents):
    @cached_property
    def layout(self) -> Layout:
        """The build's, which arrives while the first export is rendered."""
        layout: Layout = pickle.load(sys.stdin.buffer)
        return layout


class _Rendered(NamedTuple):
    drafts: dict[str, Callable[[], Draft]]  # by name, the call that waits for each
    contents: ExportContents  # kept, as freeing so many objects would delay the answer


def _render(index: Index, order: Order, stack: ExitStack) -> _Rendered | None:
    """Render the exports into drafts that last as long as `stack`, unless the index has changed since the order."""
    with index.transaction():
        if index.read_meta("revision") != order.revision:
            return None
        graph = Graph(*read_graph(index), adjacency={}, communities=[])
        contents = _Contents(order.vault_name, graph, problems={}, index=index, text=True)
        links = {form: list(_RENDERERS[form].render_links(contents)) for form in order.paths}

        findings: Findings = pickle.load(sys.stdin.buffer)
        graph.add_communities(findings.communities, findings.pageranks)
        drafts = {}
        for form, path in order.paths.items():
            chunks = _RENDERERS[form].render(contents, links.pop(form))
            drafts[path.name] = stack.enter_context(drafting(path, chunks))
        return _Rendered(drafts, contents)


def main() -> None:
    """Carry out the order on standard input, and answer on standard output."""
    gc.disable()  # it makes millions of objects, and ends
    order: Order = pickle.load(sys.stdin.buffer)
    with modes_at_most(order.mode), ExitStack() as stack:
        if rendered := peek(order.root, lambda index: _render(index, order, stack), is_verified=True):
            drafts = {name: finish() for name, finish in rendered.drafts.items()}
            sys.stdout.buffer.write(pickle.dumps(drafts))
            sys.stdout.buffer.flush()
            sys.stdin.buffer.read()  # this ends when the build has moved the drafts, or has died
    os._exit(0)  # the build is waiting, so nothing is taken apart


if __name__ == "__main__":
    main()
