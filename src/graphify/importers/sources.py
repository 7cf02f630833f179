"""Find what can be imported in a file or a folder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from graphify.importers.claude_learn import PREFIX, TITLE
from graphify.notes.dates import day_in
from graphify.views.folder import is_generated_skill
from graphify.views.wiki_index import WIKI_INDEX

# In the order of import: a skill only repeats what a database or a rule file says in full.
Kind = Literal["database", "export", "learn", "skill", "journal", "wiki"]
DOCUMENTS: tuple[Kind, ...] = ("journal", "wiki")

AGENT_FOLDERS = (".claude", ".atl")
_NO_PAGES = ("agents.md", "claude.md")  # instructions for an agent, which it would follow in the vault too


class Source(NamedTuple):
    kind: Kind
    file: Path


def find_sources(path: Path) -> list[Source]:
    if path.is_dir():
        return sorted(set(_in_folder(path)), key=lambda source: (get_args(Kind).index(source.kind), source.file))
    kind = _kind_of(path)
    return [Source(kind, path)] if kind else []


def project_folder(path: Path) -> Path:
    """The folder that decides the project."""
    holder = next((folder for folder in (path, *path.parents) if folder.name in AGENT_FOLDERS), None)
    if holder:
        return holder.parent
    return path if path.is_dir() else path.parent


def top_of(path: Path, kind: str) -> Path | None:
    """The `wiki` or `journal` folder that a path is in. A far-off one of that name outside `.claude` is chance."""
    folders = [folder for folder in (path, *path.parents) if folder.name.lower() == kind]
    near = (folder for folder in folders if folder in (path, *path.parents[:2]))
    return next((folder for folder in folders if folder.parent.name in AGENT_FOLDERS), next(near, None))


def documents_in(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*.[mM][dD]")
        if file.name.lower() not in _NO_PAGES
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and (file.is_file() or not file.exists())  # a link to nothing is named later
    )


def is_atl_index(file: Path) -> bool:
    """A list of the pages, which the graph makes needless."""
    return file.name == "index.md" and bool(re.match(r"\s*# Project Wiki\b(?s:.*)\n## Pages", _opening(file)))


def _in_folder(path: Path) -> Iterator[Source]:
    inside = [path / name for name in (*AGENT_FOLDERS, ".claude-recall") if (path / name).is_dir()]
    for folder in (path, *inside):
        for file in (*folder.glob("*.db"), *folder.glob("*.json")):
            if file.suffix == ".db" and "claude-recall" in f"{folder.name}/{file.name}":
                yield Source("database", file)
            elif file.suffix == ".json" and re.search(r'"exportDate"(?s:.*)"memories"', _opening(file)):
                yield Source("export", file)
        rules = folder if folder.name == "rules" else folder / "rules"
        for file in (*folder.glob("claude-learn-*.md"), *rules.rglob("claude-learn-*.md")):
            if file.name != Path(WIKI_INDEX).name:
                yield Source("learn", file)
        for file in (folder / "SKILL.md", *folder.glob("auto-*/SKILL.md"), *folder.glob("skills/auto-*/SKILL.md")):
            if file.parent.name.startswith("auto-") and is_generated_skill(_opening(file)):
                yield Source("skill", file)
    for kind in DOCUMENTS:
        # Beside a `.claude/`, a folder called `wiki` is the project's own business.
        folders = [folder / kind for folder in inside] or [path if top_of(path, kind) else path / kind]
        yield from (Source(kind, file) for folder in folders for file in documents_in(folder) if not is_atl_index(file))


def _kind_of(file: Path) -> Kind | None:
    opening, name = _opening(file), file.name.lower()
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
    if not top_of(file, "wiki") and (top_of(file, "journal") or day_in(file.stem)):
        return "journal"
    is_page = top_of(file, "wiki") or re.search(r"(?im)^(?:\W*last updated\W*:|## current (?:state|truth))", opening)
    return "wiki" if is_page and name not in _NO_PAGES else None


def _opening(file: Path) -> str:
    if file.is_file():  # opening a pipe would wait for ever
        with suppress(OSError), file.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(4000)
    return ""
