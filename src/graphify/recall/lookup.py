"""Find the node that a typed name means, and suggest names for a mistyped one."""

import re
from collections.abc import Iterable
from heapq import nsmallest
from itertools import islice

from graphify.errors import GraphifyError
from graphify.graph.topics import topic_of
from graphify.index.database import Index
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT, normalise, tag_id, title_of, unresolved_id, without_md
from graphify.support.words import fold

_SUGGESTIONS = 5
_MAX_BRACKETS = 9
_COMPARED = 30  # difflib is too slow to try on every name of a large vault


def find_node(index: Index, typed: str) -> str:
    """Return the node for a path, file name, title, alias, tag, symbol or concept. Case and accents are ignored."""
    name = normalise(typed.strip()).replace("\\", "/").removeprefix("./")
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0]
    paths = sorted(index.paths(hidden=False).values())
    ending = "/" + fold(without_md(name)).lstrip("/")
    fitting = [path for path in paths if f"/{fold(without_md(path))}".endswith(ending)]
    concepts = [name, tag_id(name.removeprefix("#")), unresolved_id(name), CONCEPT + name.casefold()]
    for found in (
        [path for path in fitting if name == path or (name.lstrip("/") in (path, without_md(path)) and "/" in name)],
        [path for path in fitting if title_of(path) == without_md(name) and not index.has_file(path, kind="file")],
        fitting,
        _titled(index, name),
        [] if name.startswith("#") else sorted(path for _, path, _ in index.names([name_key(name)])),
        [topic_of(index, node) for node in concepts if index.is_linked(node)][:1],
        _symbols(index, name),
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise GraphifyError(f"{typed!r} could mean {_listed(found)}; give its path")
    names = [*((title_of(path), path) for path in paths), *index.all_names()]
    close = _similar_nodes(title_of(name).lstrip("#"), names, count=3)
    raise GraphifyError(f"no note is called {typed!r}" + (f"; did you mean {_listed(close)}?" if close else ""))


def _titled(index: Index, name: str) -> list[str]:
    """Find the notes that are shown under this name: their title, or their label, as in `index (Kyoto)`."""
    titles = [name, *(name[: bracket.start()] for bracket in islice(re.finditer(r" \(", name), _MAX_BRACKETS))]
    paths = index.notes_called(titles)
    shown = [*index.labels(paths).items(), *index.titles(paths).items()]
    exact = {path for path, title in shown if title == name}
    return sorted(exact or {path for path, title in shown if fold(title) == fold(name)})


def _symbols(index: Index, name: str) -> list[str]:
    """Find symbols named as `refresh`, `Session.refresh` or `auth.py::Session.refresh`."""
    name = name.removesuffix("()")
    symbols = index.symbols_ending(name)
    found = [node for node in symbols if node[: -len(name)].endswith(("/", ".", "::")) or node == name]
    return [node for node in found if node.endswith(f"::{name}")] or found


def _listed(nodes: list[str]) -> str:
    shown = [f"'{title_of(node) if node.startswith('tag:') else node}'" for node in nodes[:_SUGGESTIONS]]
    if len(nodes) > _SUGGESTIONS:
        shown.append(f"{len(nodes) - _SUGGESTIONS} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _similar_nodes(name: str, names: Iterable[tuple[str, str]], *, count: int) -> list[str]:
    """Return the nodes whose names are most like this one, and then those whose names contain it."""
    from difflib import get_close_matches

    nodes: dict[str, list[str]] = {}
    for other, node in names:
        nodes.setdefault(_name_key(other), []).append(node)
    wanted = _name_key(name)
    triples = _triples(wanted)
    shared = {key: common for key in nodes if (common := len(triples & _triples(key)))}
    likely = nsmallest(_COMPARED, shared, key=lambda key: (-shared[key] / (len(key) + len(wanted)), key))
    keys = get_close_matches(wanted, likely, count, cutoff=0.6)
    keys += sorted((key for key in shared if wanted and wanted in key), key=lambda key: (len(key), key))
    return list(dict.fromkeys(node for key in keys for node in nodes[key]))[:count]


def _name_key(name: str) -> str:
    return " ".join(fold(name[:200]).replace("-", " ").replace("_", " ").split())


def _triples(key: str) -> set[str]:
    return {f"  {key} "[at : at + 3] for at in range(len(key) + 1)}
