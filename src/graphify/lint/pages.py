"""Find wiki pages that are stale or share a topic, and notes that are copies of others."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.lint.finding import Finding
from graphify.memory.duplicates import stems
from graphify.memory.filenames import usual_title
from graphify.memory.reader import Reader
from graphify.memory.tasks import all_tasks, copied_notes
from graphify.notes.dates import day_in
from graphify.recall.copies import find_copies
from graphify.settings import VaultSettings
from graphify.words import words

_STALE_DAYS = 30  # if a later note refers to the page
_OLD_DAYS = 180  # even if none does
_LEAST_WORDS = 5  # two texts shorter than this are the same by chance


class _Page(NamedTuple):
    path: str
    project: str
    updated: str | None
    names: list[str]
    text: str


def page_findings(index: Index, settings: VaultSettings) -> list[Finding]:
    notes = index.details(paths=index.paths_of_type("wiki", folder=settings.wiki_folder), kind="note")
    pages = []
    for file, path, project, properties, names, _ in sorted(notes, key=lambda note: note.path):
        if path.startswith(f"{settings.templates_folder}/"):
            continue
        dates = [value for name, value in properties.items() if name.lower().endswith("updated")]
        updated = day_in(str(dates[0])) if dates else None
        owner = " ".join(words(project or path.removeprefix(settings.wiki_folder).rpartition("/")[0])) or "global"
        called = [usual_title(path), *names]
        pages.append(_Page(path, owner, updated, called, _current_state(index.blocks(file))))
    return [*_stale(index, pages), *_duplicate_topics(pages)]


def _current_state(blocks: list[tuple[int, str, str, list[int]]]) -> str:
    heading, texts = "", []
    for _, kind, text, _ in blocks:
        if kind == "heading":
            heading = text.lower()
        elif kind != "property" and heading.startswith("current "):
            texts.append(text)
    return " ".join(texts)


def _stale(index: Index, pages: list[_Page]) -> Iterator[Finding]:
    for page in pages:
        if page.updated and (age := (date.today() - date.fromisoformat(page.updated)).days) > _STALE_DAYS:
            linked = {link.source for link in index.links_to(page.path)} | {
                link.target for link in index.links_from(page.path)
            }
            files = sorted(index.files(paths=linked - {page.path}, after=page.updated), key=lambda file: file.path)
            later = max(files, key=lambda file: file.date, default=None)
            if later or age > _OLD_DAYS:
                since = f", and {later.path} was written since" if later else ""
                yield Finding(page.path, 1, "stale-page", f"was last updated {age} days ago{since}")


def _duplicate_topics(pages: list[_Page]) -> Iterator[Finding]:
    """In one project: names of the same words in any order or form, or a current state of the same words."""
    first: dict[tuple[str, frozenset[str]], str] = {}
    for page in pages:
        state = stems(page.text)
        keys = [key for key in map(stems, page.names) if key]
        if len(state) >= _LEAST_WORDS:
            keys.append(state)
        for other in {first.setdefault((page.project, key), page.path) for key in keys} - {page.path}:
            if not page.path.lower().endswith(("/index.md", "/readme.md")):
                yield Finding(page.path, 1, "duplicate-topic", f"has the same topic as {other}")


def copy_findings(root: Path, index: Index) -> Iterator[Finding]:
    reader = Reader(root, index, root)
    memories = {path: copy.original for path, copy in find_copies(index, reader.settings.archive_folder).items()}
    for path, original in (memories | copied_notes(all_tasks(reader))).items():
        yield Finding(path, 1, "copied-note", f"is a copy of {original}; take from it what you need, and delete it")
