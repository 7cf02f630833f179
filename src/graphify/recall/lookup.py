"""From what the user typed to the note they meant."""

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT, normalise, tag_id, title_of, unresolved_id, without_md
from graphify.recall.suggest import Suggester
from graphify.words import fold

_SUGGESTIONS = 5


def find_node(index: Index, typed: str) -> str:
    """By path, file name, title or alias, in any case and with or without accents; or a tag, symbol or concept."""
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
        [] if name.startswith("#") else sorted(path for _, path, _ in index.names([name_key(name)])),
        [node for node in concepts if index.is_linked(node)][:1],
        _symbols(index, name),
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise GraphifyError(f"{typed!r} could mean {_listed(found)}; give its path")
    suggester = Suggester([*((title_of(path), path) for path in paths), *index.all_names()])
    close = suggester.suggest(title_of(name).lstrip("#"), 3, parts=True)
    raise GraphifyError(f"no note is called {typed!r}" + (f"; did you mean {_listed(close)}?" if close else ""))


def _symbols(index: Index, name: str) -> list[str]:
    """As `refresh`, `Session.refresh` or `auth.py::Session.refresh`."""
    name = name.removesuffix("()")
    found = [
        node for node in index.symbols_ending(name) if node[: -len(name)].endswith(("/", ".", "::")) or node == name
    ]
    return [node for node in found if node.endswith(f"::{name}")] or found


def _listed(nodes: list[str]) -> str:
    shown = [f"'{title_of(node) if node.startswith('tag:') else node}'" for node in nodes[:_SUGGESTIONS]]
    if len(nodes) > _SUGGESTIONS:
        shown.append(f"{len(nodes) - _SUGGESTIONS} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
