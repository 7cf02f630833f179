"""Bring the index up to date with the files, and query it. If nothing changed, this costs one scan and no parser."""

import json
import marshal
import os
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL for every question
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from graphify.index import code_configs
from graphify.index.database import Index, with_index
from graphify.index.extractions import extractions_stamp
from graphify.index.inventory import Inventory, ReaderChoice, SourceFile, list_notes, readings_folder, take_inventory
from graphify.index.narrowing import narrowed
from graphify.index.queries.graph import hidden_links
from graphify.index.unread import stored_unread
from graphify.index.workers import Workers, workers
from graphify.notes.periodic import Calendar, read_calendar
from graphify.notes.scan import ATTACHMENT, EXCLUDED, UNSETTLED, Listing
from graphify.notes.template_folders import Templates, read_templates
from graphify.settings import vault_settings
from graphify.support import feedback
from graphify.support.folders import check_folder as check_folder
from graphify.support.sql import EACH, each
from graphify.support.vault_identity.recognise import folder_name
from graphify.support.words import counted

if TYPE_CHECKING:
    from graphify.index.search import Prepared

T = TypeVar("T")
_NOTES_PER_FILE = 8  # reading a file that is no note is as much work as so many notes
_KnownFiles = dict[str, tuple[str, str]]  # the stamp and digest that the index has, by path; empty where they are void


def read_index(root: Path, question: Callable[[Index], T], text: bool = True) -> T:
    """Refresh the index and return `question`'s answer. `text` says whether that needs the full-text tables."""

    def work(index: Index) -> T:
        with workers() as pool:
            problems = refresh(index, root, pool)
        for path, problem in sorted(problems.items()):  # a bad file is warned of when it is first read
            feedback.warn(f"{path}: {problem}")
        if (unread := stored_unread(index)).lacking["code"] and unread.lacking["code"] >= _files_read(index):
            feedback.warn(unread.notice("code"))  # the answer leaves out most of this folder
        elif not has_notes(index):
            feedback.warn(f"{root}: has no notes (.md files)")
        if text:
            refresh_search(index)
        with index.transaction(), narrowed(index):
            return question(index)

    check_folder(root)
    return with_index(root, work)


def refresh(
    index: Index,
    root: Path,
    workers: Workers,
    building: bool = False,
    on_change: Callable[[], None] | None = None,
    on_texts: Callable[[], None] | None = None,
) -> dict[str, str]:
    """Index what changed, and return this run's problems by path. Only a build waits for OCR and transcripts.

    `on_change` is called as soon as a file seems to have changed, and `on_texts` as `apply_changes` says.
    """
    settings = vault_settings(root)
    revision = index.read_meta("revision")
    inventory = take_inventory(root, settings)
    problems: dict[str, str] = {}
    extractions = extractions_stamp(root)
    calendar = read_calendar(root)
    templates = read_templates(root)
    fingerprint = _fingerprint(inventory, extractions, settings.max_file_mb, calendar, templates)
    is_behind = index.read_meta("listing") != fingerprint or code_configs.are_outdated(index, inventory.folders)
    if is_behind and on_change:
        on_change()
    if building:
        index.verify(only_if_due=not is_behind)
    if is_behind:
        with index.transaction(writing=True):
            if index.read_meta("revision") != revision:  # another process has indexed since, perhaps newer files
                inventory = take_inventory(root, settings)
                extractions = extractions_stamp(root)
            last_id = _last_id(index)
            known_problems = code_configs.stored_problems(index)
            must_link = code_configs.prepare(index, inventory.folders)
            problems = _update_files(
                index,
                root,
                inventory.listing,
                known=_known_files(index, settings.max_file_mb, templates),
                readers=inventory.readers,
                max_mb=settings.max_file_mb,
                templates=templates,
                workers=workers,
                on_texts=on_texts,
            )
            if must_link:
                _link_code(index)
            problems |= dict(code_configs.stored_problems(index).items() - known_problems.items())
            index.write_meta("unread", inventory.unread.as_json())
            _update_dates(index, calendar, last_id)
            _update_extractions(index, root, extractions)
            unsettled = index.execute("SELECT 1 FROM files WHERE stamp = ?", [UNSETTLED]).fetchone()
            fingerprint = _fingerprint(inventory, extractions, settings.max_file_mb, calendar, templates)
            index.write_meta("listing", None if unsettled else fingerprint)
        if building:
            index.start_checkpoint()
        _store_sample(root)
    if building and inventory.passed_over:
        files = counted(inventory.passed_over, "other file")
        feedback.warn(f"{files} not read, as this seems to be a vault; pass --attachments")
    if building and (inventory.readers or readings_folder(root).exists()):
        from graphify.index.slow_files import drop_unused_readings, read_slow_files

        if read_slow_files(index, root, inventory):
            return refresh(index, root, workers)
        drop_unused_readings(index, root)
    return problems | inventory.listing.problems


def refresh_notes(index: Index, root: Path, paths: Collection[str], workers: Workers) -> dict[str, str]:
    """Like `refresh`, for a caller that knows which notes were written or removed. Other changes wait for `refresh`."""
    with index.transaction(writing=True):
        # A journal is read again when a page that it repeats becomes hidden.
        paths = {*paths, *index.column("SELECT path FROM files WHERE lower(type) = 'journal'")}
        listing = list_notes(root, paths)
        query = f"SELECT path, stamp, digest FROM files WHERE kind = 'note' AND path IN {EACH}"
        rows = index.execute(query, [each(paths)])
        last_id = _last_id(index)
        problems = _update_files(
            index,
            root,
            listing,
            known={path: (stamp, digest) for path, stamp, digest in rows},
            readers={},
            max_mb=vault_settings(root).max_file_mb,
            templates=read_templates(root),
            workers=workers,
        )
        _update_dates(index, read_calendar(root), last_id)
        _update_extractions(index, root, extractions_stamp(root))
        index.write_meta("listing", None)  # the index no longer matches any whole listing
    return problems


def start_afresh(index: Index, root: Path, workers: Workers) -> None:
    """Read every file again, in one transaction: others go on with the index as it was until the new one is whole."""
    with index.transaction(writing=True):
        was_searchable = index.read_meta("searchable")
        index.clear()
        refresh(index, root, workers)
        if was_searchable:
            refresh_search(index)


def refresh_search(index: Index, prepared: "Prepared | None" = None) -> None:
    """Bring the full-text tables up to date with the rest. The graph needs none of them."""
    if index.read_meta("searchable") != index.read_meta("revision"):
        from graphify.index.search import catch_up

        with index.transaction(writing=True):
            catch_up(index, prepared or {})
            index.write_meta("searchable", index.read_meta("revision"))


def has_notes(index: Index) -> bool:
    """Return whether any file was parsed."""
    return index.execute("SELECT 1 FROM details LIMIT 1").fetchone() is not None


def _files_read(index: Index) -> int:
    return int(index.execute("SELECT count(*) FROM details").fetchone()[0])


def stored_problems(index: Index) -> dict[str, str]:
    """Return what is wrong with each file that has a problem, by path."""
    problems = dict(index.execute("SELECT path, problem FROM files WHERE problem != ''"))
    return problems | code_configs.stored_problems(index)


def _last_id(index: Index) -> int:
    return int(index.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0])


def _store_sample(root: Path) -> None:
    from graphify.support.vault_identity.moves import store_sample

    store_sample(folder_name(root), str(root))


def _link_code(index: Index) -> None:
    """Resolve imports again, after a change to a file such as tsconfig.json."""
    from graphify.index import code_edges

    edges = index.read_meta("edges of code")
    code_edges.update(index, changed=())
    if index.read_meta("edges of code") != edges:
        index.write_meta("revision", os.urandom(8).hex())


def _fingerprint(inventory: Inventory, extractions: str, *settings: object) -> bytes:
    state = inventory.listing.stamps, inventory.unread.as_json(), extractions, ascii(settings)
    # Version 2 gives equal bytes for equal values. Later ones also record which objects are shared.
    return blake2b(marshal.dumps(state, 2), digest_size=16).digest()


def _update_dates(index: Index, calendar: Calendar, last_id: int) -> None:
    """Date periodic notes by the vault's own formats, which parsing one file cannot know."""
    formats = ascii(calendar) if calendar.formats else None
    have_changed = index.read_meta("date_formats") != formats
    if not formats and not have_changed:
        return
    from graphify.notes.dates import field_date, note_date

    query = "SELECT id, path, date, properties, fields FROM files JOIN details USING (id) WHERE id > ?"
    after = 0 if have_changed else last_id  # the notes that were just read have higher ids
    notes = index.execute(f"{query} AND kind IN ('note', 'canvas')", [after])
    changes = []
    for file_id, path, stored, properties, fields in notes.fetchall():
        day = note_date(path, json.loads(properties), by_format=calendar.date_of(path))
        day = day or field_date(json.loads(fields))
        if day != stored:
            changes.append((day, file_id))
    if changes:
        index.executemany("UPDATE files SET date = ? WHERE id = ?", changes)
        index.write_meta("revision", os.urandom(8).hex())
    index.write_meta("date_formats", formats)


def _update_extractions(index: Index, root: Path, stamp: str) -> None:
    """Redo what `--deep` added, if its own file or any other has changed."""
    last = index.read_meta("claimed")
    if (stamp or last) and last != f"{stamp} {index.read_meta('revision')}":
        from graphify.index import extraction_edges

        extraction_edges.update(index, root)
        index.write_meta("revision", revision := os.urandom(8).hex())
        index.write_meta("claimed", stamp and f"{stamp} {revision}")


def _update_templates(index: Index, templates: Templates) -> set[str]:
    """Store where the templates are. Return the paths that may have become one by that, or ceased to be one."""
    if index.read_meta("templates") == ascii(templates):
        return set()
    index.write_meta("templates", ascii(templates))
    notes = index.execute("SELECT path, template FROM files WHERE kind IN ('note', 'canvas')")
    return {path for path, is_template in notes if is_template or templates.may_hold(path)}


def _known_files(index: Index, max_mb: float, templates: Templates) -> _KnownFiles:
    """Store the settings that files are read with, and return what still holds of each file under them."""
    known = {path: (stamp, digest) for path, stamp, digest in index.execute("SELECT path, stamp, digest FROM files")}
    if index.read_meta("max_file_mb") != max_mb:
        index.write_meta("max_file_mb", max_mb)
        known = {path: ("", digest) for path, (_, digest) in known.items()}
    return known | dict.fromkeys(_update_templates(index, templates), ("", ""))


def _update_files(
    index: Index,
    root: Path,
    listing: Listing,
    *,
    known: _KnownFiles,
    readers: Mapping[str, ReaderChoice],
    max_mb: float,
    templates: Templates,
    workers: Workers,
    on_texts: Callable[[], None] | None = None,
) -> dict[str, str]:
    """Index the listed files that are not as `known`, and remove the known ones that are not listed."""
    readings = str(readings_folder(root))
    changed = []

    def source_of(path: str) -> SourceFile:
        on_disk = os.path.join(root, listing.respelled.get(path, path))
        return SourceFile(path, on_disk, listing.stamps[path], max_mb, templates=templates)

    for path, stamp in listing.stamps.items():
        old_stamp, old_digest = known.get(path, ("", ""))
        if stamp == old_stamp != UNSETTLED:
            continue
        source = source_of(path)
        if use := readers.get(path):
            source = SourceFile(*source[:3], use.max_mb, use.reader, use.setup, readings, use.is_joined)
        # A sync or a checkout touches files without changing them.
        if old_digest and (content := source.read()).digest == old_digest:
            index.execute("UPDATE files SET stamp = ? WHERE path = ?", [content.stamp, path])
        else:
            changed.append(source)
    removed = known.keys() - listing.stamps.keys()
    if not changed and not removed:
        return {}
    # First, so that the workers start while this process loads the parser.
    to_read = [source for source in changed if source.stamp not in (ATTACHMENT, EXCLUDED)]
    workers.expect(sum(_NOTES_PER_FILE if source.reader else 1 for source in to_read))
    from graphify.index.update import apply_changes

    index.write_meta("revision", os.urandom(8).hex())
    left_out = hidden_links(index)
    problems = apply_changes(index, sorted(changed), removed, workers, on_texts)

    # Only now is it known which pages are hidden. A journal that repeats one is read again without those entries.
    for source in changed:
        left_out.pop(source.path, None)
    to_leave_out = hidden_links(index)
    journals = [
        source_of(path)._replace(hidden_links=to_leave_out.get(path, frozenset()))
        for path in sorted((left_out.keys() | to_leave_out.keys()) - removed)
        if left_out.get(path) != to_leave_out.get(path)
    ]
    if journals:
        problems |= apply_changes(index, journals, (), workers)
    return problems
