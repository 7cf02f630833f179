"""Find what can be imported in a file or a folder, and hand each file to its importer."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from graphify.agent.importers import documents
from graphify.agent.importers.batch import ImportBatch, Unread
from graphify.agent.importers.claude_learn import PREFIX, TITLE, import_learn_file
from graphify.agent.importers.claude_recall import import_database, import_export, import_skill
from graphify.agent.importers.documents import LinkRewriter, import_journal, import_page, outline_of, read_document
from graphify.agent.importers.history.run import HistoryImport, ImportedProject
from graphify.agent.importers.history.selection import LeftOut, select
from graphify.agent.rule_files.folder import is_generated_skill
from graphify.agent.rule_files.rules import WIKI_INDEX
from graphify.errors import GraphifyError
from graphify.memory.filenames import kebab
from graphify.memory.writer import Writer, write
from graphify.notes.dates import day_in
from graphify.support import feedback

# In the order of import: a skill only repeats what a database or a rule file says in full.
Kind = Literal["database", "export", "learn", "skill", "journal", "wiki"]
DOCUMENTS: tuple[Kind, ...] = ("journal", "wiki")
AGENT_FOLDERS = (".claude", ".atl")
_NO_PAGES = ("agents.md", "claude.md")  # instructions for an agent, which it would follow in the vault too
_IMPORTERS = {"database": import_database, "export": import_export, "learn": import_learn_file, "skill": import_skill}


class _ImportFile(NamedTuple):
    kind: Kind
    file: Path


def _enclosing_folder(path: Path, kind: str) -> Path | None:
    """Return the `wiki` or `journal` folder that a path is in. A far-off one outside `.claude` does not count."""
    folders = [folder for folder in (path, *path.parents) if folder.name.lower() == kind]
    near = (folder for folder in folders if folder in (path, *path.parents[:2]))
    return next((folder for folder in folders if folder.parent.name in AGENT_FOLDERS), next(near, None))


def _documents_in(folder: Path) -> list[Path]:
    files = [file for file in sorted(folder.rglob("*.[mM][dD]")) if _is_visible_in(folder, file)]
    # A link to nothing is named later.
    return [file for file in files if file.name.lower() not in _NO_PAGES and (file.is_file() or not file.exists())]


def _is_visible_in(folder: Path, file: Path) -> bool:
    return file.is_relative_to(folder) and not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _is_atl_index(file: Path) -> bool:
    """Return whether the file is atl's list of pages, which the graph makes needless."""
    return file.name == "index.md" and bool(re.match(r"\s*# Project Wiki\b(?s:.*)\n## Pages", _opening(file)))


def _in_folder(path: Path) -> Iterator[_ImportFile]:
    inside = [path / name for name in (*AGENT_FOLDERS, ".claude-recall") if (path / name).is_dir()]
    for folder in (path, *inside):
        for file in (*folder.glob("*.db"), *folder.glob("*.json")):
            if file.suffix == ".db" and "claude-recall" in f"{folder.name}/{file.name}":
                yield _ImportFile("database", file)
            elif file.suffix == ".json" and re.search(r'"exportDate"(?s:.*)"memories"', _opening(file)):
                yield _ImportFile("export", file)
        rules = folder if folder.name == "rules" else folder / "rules"
        for file in (*folder.glob("claude-learn-*.md"), *rules.rglob("claude-learn-*.md")):
            if file.name != Path(WIKI_INDEX).name:
                yield _ImportFile("learn", file)
        for file in (folder / "SKILL.md", *folder.glob("auto-*/SKILL.md"), *folder.glob("skills/auto-*/SKILL.md")):
            if file.parent.name.startswith("auto-") and is_generated_skill(_opening(file)):
                yield _ImportFile("skill", file)
    for kind in DOCUMENTS:
        # Beside a `.claude/`, a folder called `wiki` is the project's own business.
        folders = [folder / kind for folder in inside] or [path if _enclosing_folder(path, kind) else path / kind]
        files = (file for folder in folders for file in _documents_in(folder))
        yield from (_ImportFile(kind, file) for file in files if not _is_atl_index(file))


def _kind_of(file: Path) -> Kind | None:
    opening = _opening(file)
    name = file.name.lower()
    if opening.startswith("SQLite format 3") or name.endswith((".db", ".sqlite")):
        return "database"
    if name.endswith(".json") or opening.lstrip().startswith("{"):
        return "export"
    if not name.endswith(".md"):
        return None
    if name.startswith(PREFIX) or TITLE.search(opening):
        return "learn"
    if name == "skill.md":
        return "skill" if file.parent.name.startswith("auto-") else None
    if not _enclosing_folder(file, "wiki") and (_enclosing_folder(file, "journal") or day_in(file.stem)):
        return "journal"
    has_state = re.search(r"(?im)^(?:\W*last updated\W*:|## current (?:state|truth))", opening)
    return "wiki" if (has_state or _enclosing_folder(file, "wiki")) and name not in _NO_PAGES else None


def _opening(file: Path) -> str:
    if file.is_file():  # opening a pipe would wait for ever
        with suppress(OSError), file.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(4000)
    return ""


@dataclass(frozen=True)
class Imported:
    """What was added, by kind; how much the vault had already; and what could not be read.

    `projects` and `left_out` are about Claude Code's history. `files` are the other tools', which a dry run only lists.
    """

    added: dict[str, int]
    known: int
    unread: list[Unread]
    projects: list[ImportedProject] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    dry_run: bool = False


def import_path(root: Path, given: str | None, project: str | None, *, here: Path, dry_run: bool) -> Imported:
    """Import all that is found in a file or folder; with none, Claude Code's history of the project in `here`."""
    path = None if given is None else Path(os.path.abspath(os.path.expanduser(given)))
    if path and not path.exists():
        raise GraphifyError(f"{given}: no such file or folder")
    history = select(root, path, here)
    is_history_file = bool(path and history.sources and path.is_file())
    sources = _other_tools_files(root, path) if path and not is_history_file else []
    if path and not (sources or history.sources or history.left_out):
        raise GraphifyError(
            f"{given}: nothing to import; looked for Claude Code's transcripts and auto memory, claude-learn files,"
            " a claude-recall database, export or skills, and a journal or wiki"
        )
    imported = Imported({"memories": 0, "journal_entries": 0, "wiki_pages": 0}, known=0, unread=[])
    if path and sources and not dry_run:
        holders = (folder.parent for folder in (path, *path.parents) if folder.name in AGENT_FOLDERS)
        folder = next(holders, path if path.is_dir() else path.parent)
        work = partial(_import, sources=sources, project_given=project is not None, must_read=not history.sources)
        imported = write(root, work, project, folder)
    if history.sources:
        imported = _with_history(imported, HistoryImport(root, history.sources, project, dry_run=dry_run))
    return replace(imported, left_out=history.left_out, files=[str(file) for _, file in sources], dry_run=dry_run)


def _other_tools_files(root: Path, path: Path) -> list[_ImportFile]:
    if path.is_dir():
        found = sorted(set(_in_folder(path)), key=lambda source: (get_args(Kind).index(source.kind), source.file))
    else:
        found = [_ImportFile(kind, path)] if (kind := _kind_of(path)) else []
    own_notes = {file for _, file in found if _is_visible_in(root, real := file.resolve()) and real.suffix == ".md"}
    return [source for source in found if source.file not in own_notes]


def _with_history(imported: Imported, history: HistoryImport) -> Imported:
    projects = history.run()
    added = dict(imported.added)
    added["memories"] += sum(project.memories for project in projects)
    added["journal_entries"] += sum(project.notes for project in projects)
    return Imported(added, imported.known + history.known, imported.unread + history.unread, projects)


def _import(writer: Writer, sources: list[_ImportFile], project_given: bool, must_read: bool) -> Imported:
    _ = writer.project  # a bad name is one error, and not one for each file
    batch = ImportBatch(writer, project_given)
    read = 0
    notes, links = _plan(writer, [source for source in sources if source.kind in DOCUMENTS])
    caught_up = False
    for kind, file in feedback.track(sources, "Importing files", len(sources)):
        if kind == "skill" and not caught_up:  # its bullets are compared with what has just come in
            writer.catch_up()
            caught_up = True
        with batch.reporting_errors(file):
            if kind == "journal":
                import_journal(batch, file, links)
            elif kind == "wiki":
                import_page(batch, _enclosing_folder(file, "wiki") or file.parent, file, notes[file], links)
            else:
                _IMPORTERS[kind](batch, file)
            read += 1
    if must_read and not read and not batch.added.total() + batch.known:
        more = f" (and {len(batch.unread) - 1:,} more that cannot be read)" if len(batch.unread) > 1 else ""
        raise GraphifyError(f"{batch.unread[0].path}: {batch.unread[0].problem}{more}")
    return Imported(dict(batch.added), batch.known, batch.unread)


def _plan(writer: Writer, wanted: list[_ImportFile]) -> tuple[dict[Path, str], LinkRewriter]:
    """Choose the note for every page and journal nearby, so that links hold when those are imported later."""
    near = {top.parent for kind, file in wanted if (top := _enclosing_folder(file, kind))}
    nearby = {_ImportFile(kind, file) for at in near for kind in DOCUMENTS for file in _documents_in(at / kind)}
    notes: dict[Path, str] = {}
    titles: dict[str, Path] = {}
    wikis: dict[Path, list[Path]] = {}
    for kind, file in sorted({*wanted, *nearby}):
        with suppress(OSError, ValueError, GraphifyError):  # it is named when its turn comes
            if kind == "journal":
                notes[file] = documents.journal_note(writer, file)
            elif _is_atl_index(file) and (kind, file) not in wanted:
                if note := writer.project_note(writer.project):
                    notes[file] = note
            else:
                wikis.setdefault(_enclosing_folder(file, "wiki") or file.parent, []).append(file)
                titles[kebab(file.stem)] = file
                titles.setdefault(kebab(outline_of(read_document(file).body).title), file)
    for wiki, pages in wikis.items():
        notes |= documents.page_notes(writer, wiki, pages)
    root = writer.checkout.root if writer.checkout else Path.home()
    return notes, LinkRewriter(notes, {title: file for title, file in titles.items() if title}, root)
