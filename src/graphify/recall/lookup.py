"""From what the user typed to the note they meant."""

import re
from collections.abc import Iterable

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT, normalise, tag_id, title_of, unresolved_id, without_md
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


class Suggester:
    """Finds the nodes whose names are most like a name that none has."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._nodes: dict[str, list[str]] = {}
        self._with_triple: dict[str, list[str]] = {}
        for name, node in names:
            if (key := _plain(name)) not in self._nodes:
                for triple in _triples(key):
                    self._with_triple.setdefault(triple, []).append(key)
            self._nodes.setdefault(key, []).append(node)

    def suggest(self, name: str, count: int, parts: bool = False) -> list[str]:
        """With `parts`, a name that only contains the given one will do too."""
        from collections import Counter
        from difflib import get_close_matches

        wanted = _plain(name)
        # difflib is too slow to try on every name of a large vault.
        shared = Counter(key for triple in _triples(wanted) for key in self._with_triple.get(triple, ()))
        if not parts and (numbers := _numbers(wanted)):  # `Chapter 2` is not `Chapter 1` mistyped
            shared = Counter({key: triples for key, triples in shared.items() if _numbers(key) in ([], numbers)})
        likely = sorted(shared, key=lambda key: (-shared[key] / (len(key) + len(wanted)), key))[:30]
        keys = get_close_matches(wanted, likely, count, 0.6 if parts else 0.8)
        if parts and wanted:
            keys += sorted((key for key in shared if wanted in key), key=lambda key: (len(key), key))
        return list(dict.fromkeys(node for key in keys for node in self._nodes[key]))[:count]


def _called(db: Index, name: str) -> list[str]:
    return [path for (path,) in db.execute("SELECT path FROM names WHERE name = ? ORDER BY path", [name_key(name)])]


def _symbols(db: Index, name: str) -> list[str]:
    """As `refresh`, `Session.refresh` or `auth.py::Session.refresh`."""
    name = name.removesuffix("()")
    rows = db.execute("SELECT id FROM nodes WHERE kind = 'symbol' AND substr(id, -length(?1)) = ?1 ORDER BY id", [name])
    found = [node for (node,) in rows if node[: -len(name)].endswith(("/", ".", "::")) or node == name]
    return [node for node in found if node.endswith(f"::{name}")] or found


def _plain(name: str) -> str:
    return " ".join(fold(name[:200]).replace("-", " ").replace("_", " ").split())


def _numbers(key: str) -> list[str]:
    return [number.lstrip("0") for number in re.findall(r"\d+", key)]


def _triples(key: str) -> set[str]:
    return {f"  {key} "[at : at + 3] for at in range(len(key) + 1)}


def _listed(nodes: list[str]) -> str:
    shown = [f"'{title_of(node) if node.startswith('tag:') else node}'" for node in nodes[:_SUGGESTIONS]]
    if len(nodes) > _SUGGESTIONS:
        shown.append(f"{len(nodes) - _SUGGESTIONS} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
