"""The build: notes to index, index to graph, graph to exports."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from importlib import import_module
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.export import FILES
from graphify.export.output import Made, Output, file_stamp
from graphify.graph.algorithms import ALGORITHMS, Method
from graphify.graph.history import history_file, maps_file
from graphify.index.database import Index, read_meta, transaction, with_index
from graphify.index.refresh import has_notes, refresh, refresh_search, stored_problems
from graphify.index.workers import Workers, workers
from graphify.notes.paths import normalise

if TYPE_CHECKING:
    from graphify.export.contents import Contents
    from graphify.obsidian.maps import Maps


@dataclass(frozen=True, kw_only=True)
class BuildResult:
    out: Path
    files: list[str]  # their names in `out`
    changed: bool  # false if all were up to date already
    notes: int
    sources: int  # the other files that were read
    symbols: int
    concepts: int
    nodes: int
    links: int
    communities: int
    warnings: list[str]


def build(
    root: Path,
    out: Path,
    formats: Collection[str],
    method: Method,
    fresh: bool,
    force: bool,
    text: bool,
    obsidian: bool,
) -> BuildResult:
    _check(formats, method)
    wanted = {form: name for form, name in FILES.items() if form in formats}
    output = Output(root, out)
    if not force:
        output.check_replaceable(wanted.values())
    maps = _maps(root, out, obsidian)

    def stale(inputs: str) -> dict[str, str]:
        return {form: name for form, name in wanted.items() if not output.is_current(name, inputs)}

    def work(db: Index, team: Workers) -> BuildResult:
        problems = refresh(db, root, team, building=True)
        with transaction(db):
            if not has_notes(db):
                raise GraphifyError(f"{root}: has no notes (.md files) or other readable files to build a graph from")
            problems = dict(sorted((stored_problems(db) | problems).items()))
            inputs = partial(_inputs, root, read_meta(db, "revision"), method, problems, text)
            changed, finish_search = False, None
            if stale(inputs()) or (maps and maps.is_behind(inputs())):
                # Recall's tables are filled on another core meanwhile, so the first question need not wait.
                finish_search = team.start(partial(with_index, root, refresh_search))
                contents = _contents(db, root, method, fresh, problems, text, maps)
                files = stale(inputs())  # only now is it known whether a community was renamed
                _export(contents, files, output, inputs(), Made([*wanted], method, text, obsidian))
                changed = bool(maps and maps.update(contents, inputs())) or bool(files)
        if finish_search:
            finish_search()
        warnings = [f"{path}: {problem}" for path, problem in problems.items()] + (maps.warnings if maps else [])
        return BuildResult(out=out, files=[*wanted.values()], changed=changed, warnings=warnings, **output.counts)

    with workers() as team:
        return with_index(root, partial(work, team=team), fresh)


def _maps(root: Path, out: Path, obsidian: bool) -> "Maps | None":
    """Maps that are not to be written may still hold a new name for a community."""
    if not obsidian and not maps_file(root).exists():
        return None
    from graphify.obsidian.maps import Maps

    return Maps(root, out, writing=obsidian)


def _contents(
    db: Index, root: Path, method: Method, fresh: bool, problems: dict[str, str], text: bool, maps: "Maps | None"
) -> "Contents":
    # Imported here, so that a build with nothing to do never loads numpy.
    from graphify.export.contents import Contents
    from graphify.graph.communities import with_communities
    from graphify.graph.read import read_graph

    graph = with_communities(root, *read_graph(db), method, fresh, maps.given_names if maps else None)
    return Contents(normalise(root.name), graph, problems, db, text)


def _export(contents: "Contents", files: dict[str, str], output: Output, inputs: str, made: Made) -> None:
    for form, name in feedback.track(files.items(), "Writing exports", len(files)):
        output.write(name, import_module(f"graphify.export.as_{form}").render(contents), inputs)
    output.save_receipt(contents.counts, made)


def _inputs(root: Path, *others: object) -> str:
    """A digest of all that the exports depend on."""
    return blake2b(ascii((file_stamp(history_file(root)), others)).encode(), digest_size=12).hexdigest()


def _check(formats: Collection[str], method: Method) -> None:
    if not formats or not FILES.keys() >= set(formats):
        raise ValueError(f"formats must be some of {', '.join(FILES)}")
    if method.algorithm not in ALGORITHMS:
        raise ValueError(f"algorithm must be one of {', '.join(ALGORITHMS)}")
    if not (isfinite(method.resolution) and method.resolution > 0):
        raise ValueError("resolution must be a number above 0")
