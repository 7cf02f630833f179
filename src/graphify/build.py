"""The build: notes to index, index to graph, graph to exports. `_run_stages` has the steps in order."""

import os
from collections.abc import Collection
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.export import not_read_line, tally
from graphify.export.access import holds_only_ours, ignore_exports, widest_mode
from graphify.export.obsidian.maps import Maps
from graphify.export.output import OutputFolder, file_stamp
from graphify.export.sharing import SecondProcess
from graphify.graph.algorithms import ALGORITHMS, ClusteringMethod
from graphify.graph.history import history_file, read_history
from graphify.index.database import Index, with_index
from graphify.index.inventory import read_build_scope
from graphify.index.narrowing import narrowed
from graphify.index.refresh import has_notes, refresh, refresh_search, start_afresh, stored_problems
from graphify.index.search_fill import SearchFill
from graphify.index.unread import Unread, stored_unread
from graphify.index.vectors import start_from_vaults_vectors
from graphify.index.workers import Workers, workers
from graphify.notes.exports import FILES, FORWARDER, OUTPUT_FOLDER, is_export
from graphify.notes.paths import normalise
from graphify.support.atomic import modes_at_most, restrict_mode
from graphify.support.file_access import delete_file
from graphify.support.graph_folders import (
    drop_absent_indexes,
    graph_folder,
    graph_subject,
    graphed_repository,
    record_repository,
)

if TYPE_CHECKING:
    from graphify.graph.model import Graph


class NothingToBuildError(GraphifyError):
    """The folder has no note that may be exported."""


@dataclass(frozen=True, kw_only=True)
class BuildResult:
    """What a build wrote, and how large the graph is."""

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
    not_read: dict[str, int]  # how many files of each type no installed reader takes, the commonest first
    warnings: list[str]

    @property
    def tally(self) -> list[str]:
        """The counts in words, such as `12 notes`."""
        return tally(vars(self))

    @property
    def not_read_line(self) -> str:
        """The commonest types of `not_read` in words, such as `not read: 14 .vue, 3 .rb`; empty if there are none."""
        return not_read_line(self.not_read)


class BuildOptions(NamedTuple):
    """What `Vault.build` was asked for."""

    formats: Collection[str]
    method: ClusteringMethod
    fresh: bool
    force: bool
    text: bool
    obsidian: bool


class _Plan(NamedTuple):
    """What one run brings up to date."""

    output: OutputFolder
    files: dict[str, bool]  # each export's name, and whether it has text
    maps: Maps
    method: ClusteringMethod
    fresh: bool = False


class _Outcome(NamedTuple):
    changed: bool
    warnings: list[str]
    not_read: dict[str, int]


class _Cache(NamedTuple):
    """Knows which parts of a plan were last made from the same inputs."""

    plan: _Plan
    revision: str | None
    problems: dict[str, str]

    def is_current(self) -> bool:
        return not self.stale_files() and not self.plan.maps.is_behind(self.key())

    def stale_files(self) -> dict[str, bool]:
        is_current = self.plan.output.is_current
        return {name: text for name, text in self.plan.files.items() if not is_current(name, self.key(text))}

    def key(self, *options: object) -> str:
        """A digest of all the inputs. It changes during a build if a community does."""
        history = file_stamp(history_file(self.plan.output.root))
        inputs = history, (self.revision, self.plan.method, self.problems, *options)
        return blake2b(ascii(inputs).encode(), digest_size=12).hexdigest()


def build(root: Path, out: Path, options: BuildOptions) -> BuildResult:
    """Write the exports that are asked for, and bring the folder's other exports and any existing maps up to date."""
    if not options.formats or not FILES.keys() >= set(options.formats):
        raise ValueError(f"formats must be some of {', '.join(FILES)}")
    if options.method.algorithm not in ALGORITHMS:
        raise ValueError(f"algorithm must be one of {', '.join(ALGORITHMS)}")
    if not (isfinite(options.method.resolution) and options.method.resolution > 0):
        raise ValueError("resolution must be a number above 0")
    if repository := graphed_repository.get():
        record_repository(root, repository)  # first, so that a purge finds all that this build writes
        drop_absent_indexes(root)
        start_from_vaults_vectors(root)
    output = OutputFolder(root, out)
    files, warnings = _choose_files(output, options)
    maps = Maps(root, out, asked=options.obsidian, text=options.text)
    outcome = _run(_Plan(output=output, files=files, maps=maps, method=options.method, fresh=options.fresh))
    warnings = outcome.warnings + output.warnings + warnings
    return BuildResult(
        out=out, files=[*files], changed=outcome.changed, not_read=outcome.not_read, warnings=warnings, **output.counts
    )


def rebuild(root: Path, out: Path) -> list[str]:
    """Bring up to date, unasked, what an earlier build left in `out`. Returns the names of those exports.

    Nothing is added or widened. A file that has been replaced or deleted since is left as it is, and so is all of a
    folder that was built before attachments or another folder joined the graph.
    """
    output = OutputFolder(root, out)
    scope = read_build_scope(root)
    if not output.record:
        return []
    built_with = output.record.reach
    if scope.attachments > built_with.attachments or not set(scope.joined.values()) <= set(built_with.joined.values()):
        return []
    files = output.as_written()
    maps = Maps(root, out, asked=False, text=True)
    if files or maps.is_in_output:
        _run(_Plan(output=output, files=files, maps=maps, method=output.record.method))
    return [*files]


def rebuild_maps(root: Path, create: bool = False) -> list[str]:
    """Bring the vault's own maps up to date. If it has none, only `create` writes them. Returns warnings."""
    out = root / OUTPUT_FOLDER
    maps = Maps(root, out, asked=False, text=True)
    if create and not maps.is_written:
        maps = Maps(root, out, asked=True, text=True)
    if not maps.is_written or maps.is_in_output:
        return []
    method = read_history(history_file(root)).method
    return _run(_Plan(output=OutputFolder(root, out), files={}, maps=maps, method=method)).warnings


def _run(plan: _Plan) -> _Outcome:
    def run_on(index: Index) -> _Outcome:
        # Another process would see the vault's own graph, and all its text. A fresh build has every core busy.
        may_share = not (graphed_repository.get() or plan.fresh)
        names = [name for name, text in plan.files.items() if text and may_share]
        with closing(SecondProcess(plan.output.folder, names, links=plan.output.counts.get("links", 0))) as second:
            return _run_stages(index, pool, second, plan)

    with workers() as pool:
        return with_index(plan.output.root, run_on)


def _run_stages(index: Index, pool: Workers, second: SecondProcess, plan: _Plan) -> _Outcome:
    """Index the notes, read the graph, find its communities, then write the exports and maps."""
    root = plan.output.root
    maps = plan.maps
    if plan.fresh:
        start_afresh(index, root, pool)
    search = SearchFill(index, root, pool)
    problems = refresh(index, root, pool, building=True, on_change=second.start, on_texts=search.start_early)
    repository = graphed_repository.get()
    if repository:
        refresh_search(index)  # now, since another process would not know which index is meant
    # The vault's own exports are whole, whoever asks for them.
    with index.transaction(), narrowed(index) if repository else nullcontext():
        unread = stored_unread(index)
        if not has_notes(index) or (repository and not index.paths(hidden=False)):
            # The last note has gone or become private, and must not live on in what was made of it.
            for name in plan.output.as_written():
                delete_file(plan.output.folder / name)
            maps.remove()
            raise NothingToBuildError(f"{graph_subject(root)}: {_why_empty(unread)}")
        if repository:  # the vault's bad files are for its own build to name
            code = tuple(f"{name}/" for name in read_build_scope(root).joined)
            problems = {path: problem for path, problem in problems.items() if path.startswith(code)}
        problems = dict(sorted((stored_problems(index) | problems).items()))
        unreadable = unread.notices() + [f"{path}: {problem}" for path, problem in problems.items()]

        mode = widest_mode(index, root, plan.output.folder)
        maps.mode = widest_mode(index, root, maps.folder) if maps.is_written else mode
        with modes_at_most(mode):
            warnings = _protect_folder(plan.output, [*plan.files], maps, mode)
            cache = _Cache(plan, revision=index.read_meta("revision"), problems=problems)
            if cache.is_current():
                return _Outcome(changed=False, warnings=unreadable + warnings, not_read=unread.commonest_first())

            second.start()  # a question may have indexed the change already
            second.read_graph(root, cache.revision, _vault_name(root), mode)
            search.start()
            # Imported here, so that a build with nothing to do never loads numpy.
            from graphify.graph.communities import with_communities

            index.verify()  # damage that SQLite does not notice would go into the exports
            graph = with_communities(root, index, plan.method, plan.fresh, maps.given_names)
            changed = _write_exports_and_maps(index, graph, plan, cache, pool, second)
    search.finish()
    return _Outcome(changed=changed, warnings=unreadable + maps.warnings + warnings, not_read=unread.commonest_first())


def _vault_name(root: Path) -> str:
    return normalise(graph_subject(root).name)


def _why_empty(unread: Unread) -> str:
    if unread.lacking:
        return "; ".join(unread.notices())
    types = f" ({not_read_line(unread.commonest_first())})" if unread.types else ""
    return f"has no notes (.md files) or other readable files to build a graph from{types}"


def _write_exports_and_maps(
    index: Index, graph: "Graph", plan: _Plan, cache: _Cache, pool: Workers, second: SecondProcess
) -> bool:
    """Write the exports and maps that are out of date, and return whether any was."""
    from graphify.export.contents import ExportContents
    from graphify.export.writing import write_exports

    stale = cache.stale_files()  # only now is it known whether a community was renamed
    changed = bool(stale)
    if FILES["html"] in stale and is_export(forwarder := plan.output.folder / FORWARDER):
        delete_file(forwarder)  # the note that it names may have been erased or made private
    vault_name = _vault_name(plan.output.root)
    seating_file = graph_folder("cache", plan.output.root) / "seating-v1.json"
    # What has text comes first, since leaving it out changes the graph.
    for text in sorted({*stale.values(), plan.maps.has_text}, reverse=True):
        contents = ExportContents(vault_name, graph, cache.problems, index, text=text, seating_file=seating_file)
        if names := [name for name in stale if stale[name] == text]:
            replace = partial(plan.output.replace, inputs=cache.key(text), text=text, method=plan.method)
            write_exports(names, contents, plan.output.folder, replace=replace, pool=pool, second=second)
            plan.output.save_receipt(contents.counts)
        if text == plan.maps.has_text:
            changed |= plan.maps.update(contents, cache.key())
    return changed


def _choose_files(output: OutputFolder, options: BuildOptions) -> tuple[dict[str, bool], list[str]]:
    """Return each export to write with whether it has text, and warnings. One not asked for never gains text."""
    had_text = output.as_written()
    if output.record:
        had_text |= {name: file.text for name, file in output.record.files.items() if output.is_edited(name)}
    files = {}
    warnings = []
    for form, name in FILES.items():
        path = output.folder / name
        if form in options.formats:
            if (reason := output.why_not_replaceable(name)) and not options.force:
                raise GraphifyError(f"{path}: {reason}; choose another --out, or pass --force")
            files[name] = options.text
        elif is_export(path):
            files[name] = options.text and had_text.get(name, False)
            if options.text and name not in had_text:
                warnings.append(f"{path}: is rewritten without text, as it is not known whether it had any")
    return files, warnings


def _protect_folder(output: OutputFolder, names: list[str], maps: Maps, mode: int) -> list[str]:
    """Close the folder to git and to other users before anything is written to it. Returns warnings."""
    folder = output.folder
    if maps.is_in_output:
        names.append(os.path.relpath(maps.folder, folder.resolve()).split(os.sep)[0])
    if not names:
        return []
    output.make_folder(mode)
    if holds_only_ours(folder):
        restrict_mode(folder)
    for name in names:
        restrict_mode(folder / name)
    return ignore_exports(folder, names)
