"""From what the user typed to the note they meant."""

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT, normalise, tag_id, title_of, unresolved_id, without_md
from graphify.recall.suggest import Suggester
from graphify.words import fold

_SUGGESTIONS = 5


def find_node(db: Index, typed: str) -> str:
    """By path, file name, title or alias, in any case and with or without accents; or a tag, symbol or concept."""
    name = normalise(typed.strip()).replace("\\", "/").removeprefix("./")
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0]
    paths = dict(db.execute("SELECT path, kind FROM files WHERE NOT hidden ORDER BY path"))
    ending = "/" + fold(without_md(name)).lstrip("/")
    fitting = [path for path in paths if f"/{fold(without_md(path))}".endswith(ending)]
    concepts = [name, tag_id(name.removeprefix("#")), unresolved_id(name), CONCEPT + name.casefold()]
    for found in (
        [path for path in fitting if name == path or (name.lstrip("/") in (path, without_md(path)) and "/" in name)],
        [path for path in fitting if title_of(path) == without_md(name) and paths[path] != "file"],
        fitting,
        [] if name.startswith("#") else _called(db, name),
        [node for node in concepts if db.execute("SELECT 1 FROM edges WHERE target = ?", [node]).fetchone()][:1],
        _symbols(db, name),
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise GraphifyError(f"{typed!r} could mean {_listed(found)}; give its path")
    others = db.execute(
        "SELECT name, path FROM names UNION SELECT DISTINCT lower(written), target FROM edges WHERE relation = 'tagged'"
    )
    close = Suggester([*((title_of(path), path) for path in paths), *others]).suggest(
        title_of(name).lstrip("#"), 3, parts=True
    )
    raise GraphifyError(f"no note is called {typed!r}" + (f"; did you mean {_listed(close)}?" if close else ""))


def _called(db: Index, name: str) -> list[str]:
    return [path for (path,) in db.execute("SELECT path FROM names WHERE name = ? ORDER BY path", [name_key(name)])]


def _symbols(db: Index, name: str) -> list[str]:
    """As `refresh`, `Session.refresh` or `auth.py::Session.refresh`."""
    name = name.removesuffix("()")
    rows = db.execute("SELECT id FROM nodes WHERE kind = 'symbol' AND substr(id, -length(?1)) = ?1 ORDER BY id", [name])
    found = [node for (node,) in rows if node[: -len(name)].endswith(("/", ".", "::")) or node == name]
    return [node for node in found if node.endswith(f"::{name}")] or found


def _listed(nodes: list[str]) -> str:
    shown = [f"'{title_of(node) if node.startswith('tag:') else node}'" for node in nodes[:_SUGGESTIONS]]
    if len(nodes) > _SUGGESTIONS:
        shown.append(f"{len(nodes) - _SUGGESTIONS} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
