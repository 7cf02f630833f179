"""Find the notes about a piece of code: those that name it, and those that name what calls it.

Spreading alone would lose them among a file's many symbols.
"""

from graphify.index.database import Index

Route = tuple[str, ...]

_OWN = 0.6  # the closeness of a note that names the code itself
_CALLER = 0.2
_CALLERS_FILE = 0.1
_MAX_CALLERS = 500


def notes_about(index: Index, node: str) -> dict[str, tuple[float, Route]]:
    """Return the notes about a code file or a symbol, each with its closeness and the route to it."""
    if "::" not in node and not index.is_code(node):
        return {}
    start = f"{node}." if "::" in node else f"{node}::"
    near: dict[str, tuple[float, Route]] = {node: (_OWN, (node,))}
    near |= {symbol: (_OWN, (node, symbol)) for symbol in index.nodes_starting(start)}
    for caller, called, file, score in index.calls_to(near, _MAX_CALLERS):
        route = near.setdefault(caller, (_CALLER * score, (*near[called][1], caller)))[1]
        near.setdefault(file, (_CALLERS_FILE * score, (*route, file)))
    found: dict[str, tuple[float, Route]] = {}
    links = [link for link in index.links_to(*near) if link.relation in ("mentions", "links_to", "embeds", "property")]
    for link in sorted(links, key=lambda link: (link.source, link.target)):
        closeness, route = near[link.target]
        if link.source not in near and closeness * link.score > found.get(link.source, (0,))[0]:
            found[link.source] = closeness * link.score, (*route, link.source)
    return found
