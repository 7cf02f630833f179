"""The nightly run, top to bottom. See `docs/guides/run-nightly.md`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.agent.observations.repairs import save_repairs
from graphify.agent.rule_files.ledger import folders_with_generated_files
from graphify.agent.rule_files.refresh import refresh_project_files
from graphify.agent.whereabouts import set_aside_replaced
from graphify.automation.nightly.compress import Compressor, Repeats
from graphify.automation.nightly.local_store import LocalStore, copy_of, project_finder, screen_buffer
from graphify.automation.nightly.notes import NightlyResult, tally, write_report, write_results
from graphify.automation.nightly.store import GAP, NightlyStore, Result, stretches
from graphify.automation.postgres.connection import is_configured
from graphify.automation.postgres.store import open_shared
from graphify.automation.review import review
from graphify.build import rebuild, rebuild_maps
from graphify.errors import GraphifyError
from graphify.export.output import records_of
from graphify.graph.communities import with_communities
from graphify.index.refresh import check_folder, has_notes, read_index
from graphify.memory.repository_graph import exporting
from graphify.memory.webhook import send_new_tasks
from graphify.memory.writer import write
from graphify.models.chat import chat_for
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.recall.auto_embed import uses_vectors
from graphify.settings import user_settings, vault_settings
from graphify.support import feedback
from graphify.support.buffer import Buffer, using_buffer
from graphify.support.graph_folders import Repository, present_repositories
from graphify.support.locks import locked
from graphify.support.project_bindings import read_bindings

if TYPE_CHECKING:
    from graphify.models.embeddings import Embedder

_NOTES_PER_LOCK = 500  # then others get their turn at the vault
_FLUSH_INTERVAL = 600  # seconds for which another machine may hold the rest of a chunk
_FLUSH_TIMEOUT = 5  # a timer's flush may start in the same second


@dataclass
class _Progress:
    results: list[Result] = field(default_factory=list)
    waiting: int = 0  # observations
    problems: list[str] = field(default_factory=list)
    report: str | None = None

    def problem(self, message: str) -> None:
        feedback.warn(message)
        self.problems.append(message)

    @contextmanager
    def tolerating(self, consequence: str) -> Iterator[None]:
        """Put a failure in this block into the report, and let the run go on."""
        try:
            yield
        except GraphifyError as error:
            self.problem(f"{consequence}: {error}")


def nightly(root: Path, now: bool, dry_run: bool) -> NightlyResult:
    """Summarise the waiting observations, write notes and the report, and refresh what is made from the notes."""
    check_folder(root)
    with locked(root, "nightly", _FLUSH_TIMEOUT), using_buffer(root) as stored:
        set_aside_replaced(root, stored)
        with copy_of(stored) if dry_run else nullcontext(stored) as buffer:
            screen_buffer(buffer)
            night = _Run(root, buffer, now, dry_run).run()
    result = tally(night.results)
    return replace(result, dry_run=dry_run, waiting=night.waiting, problems=night.problems, report=night.report)


class _Run:
    def __init__(self, root: Path, buffer: Buffer, now: bool, dry_run: bool) -> None:
        self._root = root
        self._buffer = buffer
        self._now = now
        self._dry_run = dry_run
        self._night = _Progress()
        self._today = date.today().isoformat()
        self._settings = vault_settings(root)
        self._local = LocalStore(buffer, project_finder(root, recording=not dry_run))
        self._embedder = _embedder(root, self._night)
        self._reported: list[Result] = []  # all that today's report is about

    def run(self) -> _Progress:
        root = self._root
        night = self._night
        rows = self._buffer.execute("SELECT DISTINCT folder FROM observations WHERE processed IS NULL")
        worked_in = {Path(folder) for (folder,) in rows}
        write(root, lambda _: None, folder=root)  # the index catches up, for finding repeats
        is_shared = is_configured(root)
        if not (self._dry_run or is_shared):
            with night.tolerating("Repairs were not counted"):
                self._save_repairs()
        with night.tolerating("Observations wait for the next run"):
            if is_shared:
                self._process_shared()
            else:
                self._process(self._local, [self._local], lag=0)
        if self._dry_run:
            return night
        self._finish(self._local)
        _refresh_all(root, worked_in, night.problem)
        send_new_tasks(root, night.problem)
        if self._settings.nightly_review:
            with night.tolerating("There was no review"):
                review(root)
        report = partial(
            write_report, buffer=self._buffer, day=self._today, results=self._reported, problems=night.problems
        )
        night.report = write(root, report, folder=root)
        return night

    def _save_repairs(self) -> None:
        """Do what the worker does when a turn ends, for conversations that were cut off before that."""
        if chat_for("compress"):  # it tells them in its own words
            return
        quiet_since = inf if self._now else time.time() - GAP
        ended = "SELECT session, folder FROM observations WHERE processed IS NULL GROUP BY 1, 2 HAVING max(time) <= ?"
        by_folder: dict[str, list[str]] = {}
        for session, folder in self._buffer.execute(f"{ended} ORDER BY min(time), session", [quiet_since]).fetchall():
            by_folder.setdefault(folder, []).append(session)
        for folder, sessions in feedback.track(by_folder.items(), "Saving repairs", len(by_folder)):
            save_repairs(self._root, self._buffer, sessions=sessions, folder=Path(folder))

    def _process_shared(self) -> None:
        self._night.waiting = self._local.count_waiting()  # in case the server is down
        with open_shared(self._root) as shared:
            if not self._dry_run:
                shared.flush(self._local, self._buffer)
            if not shared.take_turn():
                raise GraphifyError("another machine's nightly run is at work on them")
            if self._dry_run:
                self._process(shared, [shared, self._local], _FLUSH_INTERVAL)
                return
            self._process(shared, [shared], _FLUSH_INTERVAL)
            self._finish(shared)
            if self._embedder:
                with self._night.tolerating("Shared memories have no vectors yet"):
                    shared.embed_missing(self._embedder)

    def _process(self, store: NightlyStore, sources: list[NightlyStore], lag: float) -> None:
        """Sum up what waits in the sources, and settle it in the store."""
        night = self._night
        repeats = Repeats(self._root, store, self._embedder, night.problem)
        compressor = Compressor(self._settings, repeats, chat_for("compress"), self._buffer)
        night.waiting = sum(source.count_waiting() for source in sources)
        waiting = chain.from_iterable(source.waiting() for source in sources)
        quiet_since = inf if self._now else time.time() - GAP - lag
        to_sum_up = stretches(feedback.track(waiting, "Reading observations", night.waiting), quiet_since)
        for results in compressor.results(to_sum_up):
            if not self._dry_run:
                store.settle(results)
            night.results += results
            night.waiting = max(0, night.waiting - sum(len(result.observations) for result in results))
        for message, _ in compressor.failures.most_common(3):
            night.problem(f"Observations wait for the next run: {message}")

    def _finish(self, store: NightlyStore) -> None:
        """Write what is settled, by this run or by one that was stopped, and prune what is old."""
        night = self._night
        paths = {}
        with night.tolerating("Summaries wait to be written"):
            while unwritten := store.unwritten(_NOTES_PER_LOCK):
                written = write(self._root, partial(write_results, results=unwritten), folder=self._root)
                store.written(written)
                paths.update({result.id: result.path for result in written})
        night.results = [result._replace(path=paths.get(result.id, result.path)) for result in night.results]
        self._reported += store.for_report(self._today)
        midnight = time.mktime(date.today().timetuple())
        store.prune(min(time.time() - self._settings.observation_days * 86400, midnight))


def _embedder(root: Path, night: _Progress) -> "Embedder | None":
    """Return an embedder only if the user has fetched or chosen a model. Nothing is downloaded here."""
    settings = user_settings()
    is_chosen = settings.embedding_model or settings.embedding_provider != "local"
    if uses_vectors(root) or (is_chosen and settings.embedding_provider != "none"):
        from graphify.models.embeddings import Embedder, chosen_model

        with night.tolerating("Repeats were found by their text, and not by vectors"):
            return Embedder(chosen_model(), blocking=True)
    return None


def _refresh_all(root: Path, folders: set[Path], problem: Callable[[str], None]) -> None:
    """Refresh rule files, exports, maps and vectors. `folders` were worked in. A failing step stops no other."""
    bound = {Path(folder) for folder, vault in read_bindings().items() if folder and Path(vault) == root}
    projects = sorted(folder for folder in {*folders, *bound, *folders_with_generated_files(root)} if folder.is_dir())
    steps: list[Callable[[], object]] = [partial(refresh_project_files, root, folder) for folder in projects]
    for step in [*steps, *_graph_steps(root)]:
        try:
            step()
        except (GraphifyError, OSError) as error:
            problem(f"Not refreshed: {error}")


def _rebuild_repository(root: Path, repository: Repository) -> None:
    with exporting(root, repository):
        rebuild(root, repository.folder / OUTPUT_FOLDER)


def _graph_steps(root: Path) -> list[Callable[[], object]]:
    """Return the steps that rebuild exports as last built. One with an unusual name may be a snapshot, so it stays."""
    folders = [record.folder for record in records_of(root) if record.folder.name == OUTPUT_FOLDER]
    steps: list[Callable[[], object]] = [partial(rebuild, root, folder) for folder in folders if folder.is_dir()]
    if not steps:
        steps.append(partial(read_index, root, lambda index: has_notes(index) and with_communities(root, index)))
    steps.append(partial(rebuild_maps, root))
    steps += [partial(_rebuild_repository, root, repository) for repository in present_repositories(root)]
    if uses_vectors(root):
        from graphify.recall.embed import embed

        steps.append(partial(embed, root, asked=False))
    return steps
