"""Make edges of the arrows that canvases draw between files."""

from collections.abc import Collection

from graphify.index.database import Index
from graphify.support.sql import EACH, each

_LINKER = "arrows"
# A card is also a link of its canvas, so where it leads is known. Missing and hidden files are left out.
_CARDS = f"""SELECT source, written, target FROM edges JOIN files ON path = target
    WHERE source IN {EACH} AND relation IN ('links_to', 'embeds') AND linker = ''"""
_ARROWS = f"""SELECT path, source, target, subpath, label, line, context FROM files JOIN arrows USING (id)
    WHERE path IN {EACH} ORDER BY arrows.rowid"""
_INSERT = f"""INSERT INTO edges
    (source, target, subpath, property, line, context, cited, relation, linker, name, written)
    VALUES (?, ?, ?, ?, ?, ?, ?, 'relates', '{_LINKER}', '', '')"""


def update(index: Index, changed: Collection[str]) -> None:
    """Make the arrows' edges again for the files that changed or went, or whose links now lead elsewhere."""
    canvases = each(path for path in changed if path.lower().endswith(".canvas"))
    index.execute(f"DELETE FROM edges WHERE linker = ? AND linker != '' AND cited IN {EACH}", [_LINKER, canvases])
    files = {(canvas, written): path for canvas, written, path in index.execute(_CARDS, [canvases])}
    edges = []
    for canvas, start, end, *rest in index.execute(_ARROWS, [canvases]):
        source, target = files.get((canvas, start)), files.get((canvas, end))
        if source and target and source != target:
            edges.append((source, target, *rest, canvas))
    index.executemany(_INSERT, edges)
