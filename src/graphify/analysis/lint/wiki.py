"""Check the wiki's pages: each should be up to date, and the only one on its topic."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from graphify.analysis.lint.findings import Problem
from graphify.analysis.lint.survey import Survey
from graphify.index.database import Index
from graphify.memory.duplicates import stems
from graphify.memory.filenames import usual_title
from graphify.notes.dates import day_in
from graphify.support.words import words

_STALE_DAYS = 30  # if a later note refers to the page
_OLD_DAYS = 180  # even if none does
_MIN_WORDS = 5  # two texts shorter than this are the same by chance


class _WikiPage(NamedTuple):
    path: str
    project: str
    updated: str | None
    names: list[str]
    text: str


def wiki_problems(survey: Survey) -> list[Problem]:
    """Return the wiki's pages that are stale, or that repeat another's topic."""
    index, settings = survey.index, survey.settings
    notes = index.details(paths=index.paths_of_type("wiki", folder=settings.wiki_folder), kind="note")
    pages = []
    for file, path, project, properties, names, _ in sorted(notes, key=lambda note: note.path):
        if path in survey.templates:
            continue
        dates = [value for name, value in properties.items() if name.lower().endswith("updated")]
        updated = day_in(str(dates[0])) if dates else None
        owner = " ".join(words(project or path.removeprefix(settings.wiki_folder).rpartition("/")[0])) or "global"
        called = [usual_title(path), *names]
        pages.append(_WikiPage(path, owner, updated, called, _current_state(index.blocks(file))))
    return [*_stale(index, pages), *_duplicate_topics(pages)]


def _current_state(blocks: list[tuple[int, str, str, list[int]]]) -> str:
    heading = ""
    texts = []
    for _, kind, text, _ in blocks:
        if kind == "heading":
            heading = text.lower()
        elif kind != "property" and heading.startswith("current "):
            texts.append(text)
    return " ".join(texts)


def _stale(index: Index, pages: list[_WikiPage]) -> Iterator[Problem]:
    for page in pages:
        if page.updated and (age := (date.today() - date.fromisoformat(page.updated)).days) > _STALE_DAYS:
            linked = {link.source for link in index.links_to(page.path)}
            linked |= {link.target for link in index.links_from(page.path)}
            files = sorted(index.files(paths=linked - {page.path}, after=page.updated), key=lambda file: file.path)
            later = max(files, key=lambda file: file.date, default=None)
            if later or age > _OLD_DAYS:
                since = f", and {later.path} was written since" if later else ""
                yield Problem(page.path, 1, "stale-page", f"was last updated {age} days ago{since}", is_hint=True)


def _duplicate_topics(pages: list[_WikiPage]) -> Iterator[Problem]:
    """Find pages of one project whose names or current states have the same words, in any order or form."""
    first: dict[tuple[str, frozenset[str]], str] = {}
    for page in pages:
        state = stems(page.text)
        keys = [key for key in map(stems, page.names) if key]
        if len(state) >= _MIN_WORDS:
            keys.append(state)
        for other in {first.setdefault((page.project, key), page.path) for key in keys} - {page.path}:
            if not page.path.lower().endswith(("/index.md", "/readme.md")):
                message = f"has the same topic as {other}"
                yield Problem(page.path, 1, "duplicate-topic", message, subject=other, cause=other, is_hint=True)
