"""The program that writes drafts of some exports beside a build. `sharing.py` starts it, and says how the two work."""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module

from graphify.export.contents import ExportContents
from graphify.export.drafts import drafting
from graphify.export.output import Draft
from graphify.export.sharing import FORMATS, Findings, Order
from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index, peek
from graphify.support.atomic import modes_at_most

_RENDERERS = {form: import_module(f"graphify.export.as_{form}") for form in FORMATS}


def _start_drafts(index: Index, order: Order, stack: ExitStack) -> dict[str, Callable[[], Draft]]:
    """Render the exports, and return the call that waits for each. There are none if the index has changed since."""
    with index.transaction():
        if index.read_meta("revision") != order.revision:
            return {}
        graph = Graph(*read_graph(index), adjacency={}, communities=[])
        contents = ExportContents(order.vault_name, graph, problems={}, index=index, text=True)
        links = {form: list(_RENDERERS[form].render_links(contents)) for form in order.paths}

        findings: Findings = pickle.load(sys.stdin.buffer)
        graph.add_communities(findings.communities, findings.pageranks)
        contents.layout = findings.layout
        started = {}
        for form, path in order.paths.items():
            chunks = _RENDERERS[form].render(contents, links.pop(form))
            started[path.name] = stack.enter_context(drafting(path, chunks))
        return started


def main() -> None:
    """Carry out the order on standard input, and answer on standard output."""
    gc.disable()  # it makes millions of objects, and ends
    order: Order = pickle.load(sys.stdin.buffer)
    with modes_at_most(order.mode), ExitStack() as stack:
        if started := peek(order.root, lambda index: _start_drafts(index, order, stack)):
            sys.stdout.buffer.write(pickle.dumps({name: finish() for name, finish in started.items()}))
            sys.stdout.buffer.flush()
            sys.stdin.buffer.read()  # this ends when the build has moved the drafts, or has died
    os._exit(0)  # the build is waiting, so the modules are not taken apart


if __name__ == "__main__":
    main()
