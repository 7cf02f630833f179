"""The build: notes to index, index to graph, graph to exports."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from importlib import import_module
from math import isfinite
from pathlib import Path

from graphify import feedback
from graphify.atomic import modes_at_most, narrow
from graphify.errors import GraphifyError
from graphify.export import FILES
from graphify.export.modes import widest_mode
from graphify.export.out_of_git import holds_only_ours, ignore_exports
from graphify.export.output import Output, file_stamp
from graphify.graph.algorithms import ALGORITHMS, Method
from graphify.graph.history import history_file, read_history
from graphify.index.database import Index, read_meta, transaction, verify, with_index
from graphify.index.reach import read_reach
from graphify.index.refresh import has_notes, refresh, refresh_search, stored_problems
from graphify.index.workers import Workers, workers
from graphify.notes.exports import OUTPUT_FOLDER, is_export
from graphify.notes.paths import normalise
from graphify.obsidian.maps import Maps

_FORMATS = {name: form for form, name in FILES.items()}


class NothingToBuildError(GraphifyError):
    """The folder has no note that may be exported."""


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
    """Write the exports in `formats`, and bring the folder's other exports and any existing maps up to date."""
    _check(formats, method)
    output = Output(root, out)
    wanted = [name for form, name in FILES.items() if form in formats]
    had_text, warnings = output.as_written(), []
    if output.record:
        had_text |= {name: one.text for name, one in output.record.files.items() if output.is_edited(name)}
    files: dict[str, bool] = {}
    for name in FILES.values():
        objection = output.objection(name)
        if name in wanted:
            if objection and not force:
                raise GraphifyError(f"{out / name}: {objection}; choose another --out, or pass --force")
            files[name] = text
        elif is_export(out / name):
            files[name] = text and had_text.get(name, False)
            if text and name not in had_text:
                warnings.append(f"{out / name}: is rewritten without text, as it is not known whether it had any")
    maps = Maps(root, out, asked=obsidian, text=text)
    changed, more = _update(output, files, maps, method, fresh)
    return BuildResult(
        out=out, files=[*files], changed=changed, warnings=more + output.warnings + warnings, **output.counts
    )


def rebuild(root: Path, out: Path) -> list[str]:
    """Bring up to date, unasked, what an earlier build left in `out`. Returns the names of those exports.

    Nothing is added or widened. A file that has been replaced or deleted since is left as it is, and so is all of a
    folder that was built before attachments or another folder joined the graph.
    """
    output, reach = Output(root, out), read_reach(root)
    if not output.record:
        return []
    then = output.record.reach
    if reach.attachments > then.attachments or not set(reach.joined.values()) <= set(then.joined.values()):
        return []
    files = output.as_written()
    maps = Maps(root, out, asked=False, text=True)
    if files or maps.is_in_output:
        _update(output, files, maps, output.record.method, fresh=False)
    return [*files]


def rebuild_maps(root: Path) -> list[str]:
    """Bring the vault's own maps up to date, if it has any. Returns warnings."""
    out = root / OUTPUT_FOLDER
    maps = Maps(root, out, asked=False, text=True)
    if not maps.is_written or maps.is_in_output:
        return []
    return _update(Output(root, out), {}, maps, read_history(history_file(root)).method, fresh=False)[1]


def _update(output: Output, files: dict[str, bool], maps: Maps, method: Method, fresh: bool) -> tuple[bool, list[str]]:
    """`files` says of each export whether it has text. Returns whether anything changed, and warnings."""
    root = output.root

    def work(db: Index, team: Workers) -> tuple[bool, list[str]]:
        problems = refresh(db, root, team, building=True)
        with transaction(db):
            if not has_notes(db):
                _remove_all(output, maps)
                raise NothingToBuildError(
                    f"{root}: has no notes (.md files) or other readable files to build a graph from"
                )
            problems = dict(sorted((stored_problems(db) | problems).items()))
            inputs = partial(_inputs, root, read_meta(db, "revision"), method, problems)
            mode = widest_mode(db, root, output.folder)
            maps.mode = widest_mode(db, root, maps.folder) if maps.is_written else mode
            changed, finish_search = False, None
            with modes_at_most(mode):
                warnings = _prepare(output, [*files], maps, mode)
                if _stale(output, files, inputs) or maps.is_behind(inputs()):
                    # Recall's tables are filled on another core meanwhile, so the first question need not wait.
                    finish_search = team.start(partial(with_index, root, refresh_search))
                    changed = _write(db, output, files, maps, method, fresh, problems, inputs)
        if finish_search:
            finish_search()
        return changed, [f"{path}: {problem}" for path, problem in problems.items()] + maps.warnings + warnings

    with workers() as team:
        return with_index(root, partial(work, team=team), fresh)


def _prepare(output: Output, names: list[str], maps: Maps, mode: int) -> list[str]:
    """Close the folder to git and to other users before anything is written to it. Returns warnings."""
    folder = output.folder
    if maps.is_in_output:
        names.append(os.path.relpath(maps.folder, folder.resolve()).split(os.sep)[0])
    if not names:
        return []
    output.make_folder(mode)
    if holds_only_ours(folder):
        narrow(folder)
    for name in names:
        narrow(folder / name)
    return ignore_exports(folder, names)


def _stale(output: Output, files: dict[str, bool], inputs: Callable[..., str]) -> dict[str, bool]:
    return {name: text for name, text in files.items() if not output.is_current(name, inputs(text))}


def _write(
    db: Index,
    output: Output,
    files: dict[str, bool],
    maps: Maps,
    method: Method,
    fresh: bool,
    problems: dict[str, str],
    inputs: Callable[..., str],
) -> bool:
    # Imported here, so that a build with nothing to do never loads numpy.
    from graphify.export.contents import Contents
    from graphify.graph.communities import with_communities
    from graphify.graph.read import read_graph

    verify(db)  # damage that SQLite does not notice would go into the exports
    graph = with_communities(output.root, *read_graph(db), method, fresh, maps.given_names)
    stale = _stale(output, files, inputs)  # only now is it known whether a community was renamed
    changed = bool(stale)
    # What has text comes first, since leaving it out changes the graph.
    for text in sorted({*stale.values(), maps.has_text}, reverse=True):
        contents = Contents(normalise(output.root.name), graph, problems, db, text)
        names = [name for name in stale if stale[name] == text]
        for name in feedback.track(names, "Writing exports", len(names)):
            chunks = import_module(f"graphify.export.as_{_FORMATS[name]}").render(contents)
            output.write(name, chunks, inputs(text), text)
            output.save(contents.counts, method)
        if text == maps.has_text:
            changed |= maps.update(contents, inputs())
    return changed


def _remove_all(output: Output, maps: Maps) -> None:
    """The last note has gone or become private, and must not live on in what was made of it."""
    for name in output.as_written():
        (output.folder / name).unlink()
    maps.remove()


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
