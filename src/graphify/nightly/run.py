"""The nightly run, top to bottom. See `docs/nightly.md`."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from graphify import feedback
from graphify.autopilot.review import review
from graphify.autopilot.webhook import send_new_tasks
from graphify.buffer import Buffer, buffer_file, open_buffer
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.index.vectors import vectors_file
from graphify.memory.writer import write
from graphify.models.chat import chat_for
from graphify.nightly.chunks import GAP, stretches
from graphify.nightly.compress import Compressor
from graphify.nightly.local_store import LocalStore
from graphify.nightly.notes import write_results
from graphify.nightly.projects import project_finder
from graphify.nightly.refresh import refresh_all
from graphify.nightly.repeats import Repeats
from graphify.nightly.report import write_report
from graphify.nightly.shared.store import is_configured, open_shared
from graphify.nightly.store import Result, Store
from graphify.nightly.turn import nightly_turn
from graphify.settings import user_settings, vault_settings

if TYPE_CHECKING:
    from graphify.models.embeddings import Embedder

_NOTES_A_TURN = 500  # then others get their turn at the vault
_FLUSH_INTERVAL = 600  # seconds for which another machine may hold the rest of a chunk
_FLUSH_PATIENCE = 5  # a timer's flush may start in the same second


@dataclass
class Night:
    results: list[Result] = field(default_factory=list)
    waiting: int = 0  # observations
    problems: list[str] = field(default_factory=list)
    report: str | None = None

    def problem(self, message: str) -> None:
        feedback.warn(message)
        self.problems.append(message)

    @contextmanager
    def going_on(self, consequence: str) -> Iterator[None]:
        """A failure in here goes into the report, and the run goes on."""
        try:
            yield
        except GraphifyError as error:
            self.problem(f"{consequence}: {error}")


def nightly(root: Path, now: bool, dry_run: bool) -> Night:
    check_folder(root)
    try:
        with nightly_turn(root, _FLUSH_PATIENCE) as is_ours, closing(open_buffer(root)) as buffer:
            if not is_ours:
                raise GraphifyError(f"{root}: another nightly run is at work on it")
            return _run(root, buffer, now, dry_run)
    except sqlite3.Error as error:
        raise GraphifyError(f"{buffer_file(root)}: {error}") from error


def _run(root: Path, buffer: Buffer, now: bool, dry_run: bool) -> Night:
    night, today, settings = Night(), date.today().isoformat(), vault_settings(root)
    folders = buffer.execute("SELECT DISTINCT folder FROM observations WHERE processed IS NULL").fetchall()
    local = LocalStore(buffer, project_finder(root, recording=not dry_run))
    embedder = _embedder(root, night)
    write(root, lambda _: None, folder=root)  # the index catches up, for finding repeats

    def process(store: Store, sources: list[Store], lag: float) -> None:
        compressor = Compressor(settings, Repeats(root, store, embedder, night.problem), chat_for("compress"))
        night.waiting = sum(source.count_waiting() for source in sources)
        waiting = chain.from_iterable(source.waiting() for source in sources)
        waiting_shown = feedback.track(waiting, "Reading observations", night.waiting)
        for results in compressor.results(stretches(waiting_shown, inf if now else time.time() - GAP - lag)):
            if not dry_run:
                store.settle(results)
            night.results += results
            night.waiting = max(0, night.waiting - sum(len(result.observations) for result in results))
        for message, _ in compressor.failures.most_common(3):
            night.problem(f"Observations wait for the next run: {message}")

    reported: list[Result] = []
    if is_configured(root):
        night.waiting = local.count_waiting()
        with night.going_on("Observations wait for the next run"), open_shared(root) as shared:
            if not dry_run:
                shared.flush(local, buffer)
            if not shared.take_turn():
                raise GraphifyError("another machine's nightly run is at work on them")
            process(shared, [shared, local] if dry_run else [shared], _FLUSH_INTERVAL)
            if not dry_run:
                reported += _finish(root, shared, night, today)
                with night.going_on("Shared memories have no vectors yet"):
                    if embedder:
                        shared.embed_missing(embedder)
    else:
        with night.going_on("Observations wait for the next run"):
            process(local, [local], 0)
    if not dry_run:
        reported += _finish(root, local, night, today)
        refresh_all(root, {Path(folder) for (folder,) in folders}, night.problem)
        send_new_tasks(root, night.problem)
        if settings.nightly_review:
            with night.going_on("There was no review"):
                review(root)
        report = partial(write_report, buffer=buffer, day=today, results=reported, problems=night.problems)
        night.report = write(root, report, folder=root)
    return night


def _finish(root: Path, store: Store, night: Night, today: str) -> list[Result]:
    """Write what is settled, by this run or by one that was stopped. Returns all that today's report is about."""
    paths = {}
    with night.going_on("Summaries wait to be written"):
        while results := store.unwritten(_NOTES_A_TURN):
            store.written(results := write(root, partial(write_results, results=results), folder=root))
            paths.update({result.id: result.path for result in results})
    night.results = [result._replace(path=paths.get(result.id, result.path)) for result in night.results]
    reported = store.for_report(today)
    store.prune(min(time.time() - vault_settings(root).observation_days * 86400, _midnight()))
    return reported


def _midnight() -> float:
    return time.mktime(date.today().timetuple())


def _embedder(root: Path, night: Night) -> "Embedder | None":
    """Only for a user who has made vectors or chosen a model for them: nothing is downloaded unasked."""
    settings = user_settings()
    if vectors_file(root).exists() or settings.embedding_model or settings.embedding_provider != "local":
        from graphify.models.embeddings import Embedder, chosen_model

        with night.going_on("Repeats were found by their text, and not by vectors"):
            return Embedder(chosen_model(), patient=True)
    return None
