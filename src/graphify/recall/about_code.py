"""The notes about a piece of code: those that name it, and those that name what calls it.

Spreading alone would lose them among a file's many symbols.
"""

from graphify.index.database import EACH, Index, each

Route = tuple[str, ...]

_OWN, _CALLER, _CALLERS_FILE = 0.6, 0.2, 0.1
_MAX_CALLERS = 500


def notes_about(db: Index, node: str) -> dict[str, tuple[float, Route]]:
    """For a code file or a symbol; with how close each is, and the way there."""
    is_code = "SELECT 1 FROM files JOIN facts USING (id) WHERE path = ? AND reader = 'code'"
    if "::" not in node and not db.execute(is_code, [node]).fetchone():
        return {}
    start = f"{node}." if "::" in node else f"{node}::"
    inside = db.execute("SELECT id FROM nodes WHERE id > ?1 AND id < ?1 || char(1114111)", [start])
    near: dict[str, tuple[float, Route]] = {node: (_OWN, (node,))} | {one: (_OWN, (node, one)) for (one,) in inside}
    calls = db.execute(
        f"SELECT source, target, cited, score FROM edges WHERE target IN {EACH} AND relation = 'calls'"
        " AND confidence != 'AMBIGUOUS' ORDER BY score DESC, source, target LIMIT ?",
        [each(near), _MAX_CALLERS],
    )
    for caller, called, file, score in calls.fetchall():
        route = near.setdefault(caller, (_CALLER * score, (*near[called][1], caller)))[1]
        near.setdefault(file, (_CALLERS_FILE * score, (*route, file)))
    found: dict[str, tuple[float, Route]] = {}
    for source, target, score in db.execute(
        f"SELECT source, target, score FROM edges WHERE target IN {EACH}"
        " AND relation IN ('mentions', 'links_to', 'embeds', 'property') ORDER BY source, target",
        [each(near)],
    ):
        closeness, route = near[target]
        if source not in near and closeness * score > found.get(source, (0,))[0]:
            found[source] = closeness * score, (*route, source)
    return found
