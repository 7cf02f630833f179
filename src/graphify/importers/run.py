"""`import`, from top to bottom."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.importers.batch import Batch, Unread
from graphify.importers.claude_learn import import_learn_file
from graphify.importers.claude_recall import import_database, import_export
from graphify.importers.documents import outline_of, read_document
from graphify.importers.journal import import_journal, journal_note
from graphify.importers.links import Links
from graphify.importers.skills import import_skill
from graphify.importers.sources import (
    DOCUMENTS,
    Source,
    documents_in,
    find_sources,
    is_atl_index,
    project_folder,
    top_of,
)
from graphify.importers.wiki import import_page, page_notes
from graphify.memory.filenames import kebab
from graphify.memory.writer import Writer, write

_MEMORY_FILES = {
    "database": import_database,
    "export": import_export,
    "learn": import_learn_file,
    "skill": import_skill,
}


@dataclass(frozen=True)
class Imported:
    """What was added, by kind; how much the vault had already; and what could not be read."""

    added: dict[str, int]
    known: int
    unread: list[Unread]


def import_path(root: Path, given: str, project: str | None) -> Imported:
    path = Path(os.path.abspath(os.path.expanduser(given)))
    if not path.exists():
        raise GraphifyError(f"{given}: no such file or folder")
    if not (sources := [source for source in find_sources(path) if not _is_note_of(root, source.file)]):
        raise GraphifyError(
            f"{given}: nothing to import; looked for claude-learn files, a claude-recall database, export or skills,"
            " and a journal or wiki"
        )
    return write(root, lambda writer: _import(writer, sources, project is not None), project, project_folder(path))


def _import(writer: Writer, sources: list[Source], project_given: bool) -> Imported:
    _ = writer.project  # a bad name is one error, and not one for each file
    batch, read = Batch(writer, project_given), 0
    documents = [source for source in sources if source.kind in DOCUMENTS]
    notes, links = _plan(writer, documents)
    caught_up = False
    for kind, file in feedback.track(sources, "Importing files", len(sources)):
        if kind == "skill" and not caught_up:  # its bullets are compared with what has just come in
            writer.catch_up()
            caught_up = True
        with batch.trying(file):
            if kind == "journal":
                import_journal(batch, file, links)
            elif kind == "wiki":
                import_page(batch, top_of(file, "wiki") or file.parent, file, notes[file], links)
            else:
                _MEMORY_FILES[kind](batch, file)
            read += 1
    if not read and not batch.added.total() + batch.known:
        more = f" (and {len(batch.unread) - 1:,} more that cannot be read)" if len(batch.unread) > 1 else ""
        raise GraphifyError(f"{batch.unread[0].path}: {batch.unread[0].problem}{more}")
    return Imported(dict(batch.added), batch.known, batch.unread)


def _plan(writer: Writer, documents: list[Source]) -> tuple[dict[Path, str], Links]:
    """The note for every page and journal nearby, so that links hold when those are imported later."""
    near = {top.parent for kind, file in documents if (top := top_of(file, kind))}
    files = {*documents, *(Source(kind, file) for at in near for kind in DOCUMENTS for file in documents_in(at / kind))}
    notes: dict[Path, str] = {}
    titles: dict[str, Path] = {}
    wikis: dict[Path, list[Path]] = {}
    for kind, file in sorted(files):
        with suppress(OSError, ValueError, GraphifyError):  # it is named when its turn comes
            if kind == "journal":
                notes[file] = journal_note(writer, file)
            elif is_atl_index(file) and (kind, file) not in documents:
                if note := writer.project_note(writer.project):
                    notes[file] = note
            else:
                wikis.setdefault(top_of(file, "wiki") or file.parent, []).append(file)
                titles[kebab(file.stem)] = file
                titles.setdefault(kebab(outline_of(read_document(file).body).title), file)
    for wiki, pages in wikis.items():
        notes |= page_notes(writer, wiki, pages)
    root = writer.checkout.root if writer.checkout else Path.home()
    return notes, Links(notes, {title: file for title, file in titles.items() if title}, root)


def _is_note_of(vault: Path, file: Path) -> bool:
    file = file.resolve()
    inside = file.is_relative_to(vault) and not any(part.startswith(".") for part in file.relative_to(vault).parts)
    return inside and file.suffix == ".md"
