"""Find what in a vault does not work as its writer meant: links, properties, marks, wiki pages and copies."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphify.graph.insights import orphans
from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index
from graphify.index.queries.graph import IndexedLink
from graphify.index.refresh import read_index, stored_problems
from graphify.memory.duplicates import stems
from graphify.memory.filenames import usual_title
from graphify.memory.reader import Reader
from graphify.memory.tasks import all_tasks, copied_notes
from graphify.notes.dates import DATE_PROPERTIES, ambiguous_days, day_in
from graphify.notes.parse import property_tag
from graphify.notes.paths import is_file, normalise, title_of, without_md
from graphify.notes.properties import misplaced_frontmatter
from graphify.notes.quotable import comment_spans, quotable_body
from graphify.notes.resolve import Resolver
from graphify.recall.copies import find_copies
from graphify.recall.lookup import Suggester, closest
from graphify.settings import VaultSettings, vault_settings
from graphify.support.secret_filter import private_spans
from graphify.support.words import words

_PLACEHOLDER = re.compile(r"\{\{[^{}]*+\}\}|<%")  # what a template fills in later is not wrong yet
# Obsidian reads these as spaces when it compares headings.
_IGNORED_IN_HEADINGS = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\\s]+""")
_MAX_COMPARED = 500  # a note's headings and blocks, with each one that is missing
_APPENDED = "\n."  # only a span that is not closed takes this in
_STALE_DAYS = 30  # if a later note refers to the page
_OLD_DAYS = 180  # even if none does
_MIN_WORDS = 5  # two texts shorter than this are the same by chance


@dataclass(frozen=True)
class Finding:
    """Something in a note that does not work as its writer meant."""

    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None


def lint(root: Path) -> list[Finding]:
    """Return the vault's findings, sorted by path and line."""

    def question(index: Index) -> list[Finding]:
        graph = Graph(*read_graph(index), {}, [])
        settings = vault_settings(root)
        maps = (root / settings.generated_folder).rglob("*.*")
        generated = [normalise(file.relative_to(root).as_posix()) for file in maps]
        # In a repository, Markdown is found by its folder and not by links.
        is_repository = index.has_own_code()
        unlinked = [] if is_repository and not (root / ".obsidian").is_dir() else orphans(graph)
        findings = {
            *_link_findings(index, graph, generated),
            *_unread_files(index),
            *_misplaced_properties(index),
            *_ignored_dates(root, graph),
            *_ignored_tags(root, graph),
            *_ignored_links(root, graph),
            *_unclosed_marks(root, index),
            *_copy_findings(root, index),
            *_page_findings(index, settings),
            *(Finding(path, 1, "orphan", "no link leads to this note or from it") for path in unlinked),
        }
        return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.kind, finding.message))

    return read_index(root, question, text=False)


def _link_findings(index: Index, graph: Graph, generated: Iterable[str]) -> list[Finding]:
    """Find broken and ambiguous links. `generated` files are never read, but Obsidian follows a link to one."""
    links = [link for link in index.written_links() if not _PLACEHOLDER.search(f"{link.written}#{link.subpath}")]
    maps = Resolver(generated)
    links = [link for link in links if is_file(link.target) or not maps.resolve(link.written, link.source)]
    return [*_broken_links(index, graph, links), *_missing_anchors(index, links), *_ambiguous_names(graph, links)]


def _files(graph: Graph) -> list[str]:
    """Return the files that a link could have meant, which excludes code and a joined folder's Markdown."""
    return [node for node, about in graph.nodes.items() if about["kind"] in ("note", "canvas", "attachment")]


def _broken_links(index: Index, graph: Graph, links: list[IndexedLink]) -> Iterator[Finding]:
    files = [(title_of(node), node) for node in _files(graph)]
    suggest = cache(Suggester([*files, *((name, path) for name, path, _ in index.names())]).suggest)
    for link in links:
        if graph.nodes[link.target]["kind"] == "unresolved" and not graph.is_wiki_link_tag(link.target):
            likely = next((path for path in suggest(title_of(link.written), 2) if path != link.source), None)
            yield Finding(link.source, link.line, "broken-link", f"[[{link.written}]] leads nowhere", likely)


def _missing_anchors(index: Index, links: list[IndexedLink]) -> Iterator[Finding]:
    @cache
    def anchors(path: str) -> dict[str, str] | None:
        """None for a file whose headings are not known."""
        known = next((note.anchors for note in index.details(paths=[path], kind="note")), None)
        return None if known is None else {_anchor_key(anchor): anchor for anchor in known}

    @cache
    def likely(path: str, written: str) -> str | None:
        known = anchors(path) or {}
        close = closest(_anchor_key(written), known, count=1, cutoff=0.6) if len(known) <= _MAX_COMPARED else []
        return f"#{known[close[0]]}" if close else None

    for link in links:
        if link.subpath and (known := anchors(link.target)) is not None:
            for part in filter(str.strip, link.subpath.split("#")):
                if _anchor_key(part) not in known and not part.startswith("[^"):
                    what = "block" if part.startswith("^") else "heading"
                    message = f"{link.target} has no {what} {part!r}"
                    yield Finding(link.source, link.line, f"missing-{what}", message, likely(link.target, part))


def _anchor_key(anchor: str) -> str:
    key = _IGNORED_IN_HEADINGS.sub(" ", anchor).strip().lower()
    return f"^{key}" if anchor.startswith("^") else key


def _ambiguous_names(graph: Graph, links: list[IndexedLink]) -> Iterator[Finding]:
    """Find links that give only a name, where several notes have that name."""
    candidates = cache(Resolver(_files(graph)).candidates)
    for link in links:
        is_whole_path = "/" in link.written and link.target.lower().startswith(link.written.lower())
        if link.written and not is_whole_path and len(fitting := candidates(link.written)) > 1:
            others = [path for path in fitting[:4] if path != link.target][:3]
            more = f" and {len(fitting) - 4} more" if len(fitting) > 4 else ""
            message = f"[[{link.written}]] leads to {link.target}, but also fits {', '.join(others)}{more}"
            yield Finding(link.source, link.line, "ambiguous-name", message)


def _unread_files(index: Index) -> Iterator[Finding]:
    for path, problem in stored_problems(index).items():
        found = re.match(r"invalid YAML at line (\d+)", problem)
        yield Finding(path, int(found[1]) if found else 1, "invalid-frontmatter" if found else "unreadable", problem)


def _misplaced_properties(index: Index) -> Iterator[Finding]:
    for path, opening in index.openings(kind="note", parsed=True).items():
        is_misplaced = opening.startswith("---") and misplaced_frontmatter(opening)
        if is_misplaced and not index.details(paths=[path])[0].properties:
            message = "properties count only between two `---` lines at the very top, so these are read as text"
            yield Finding(path, 1, "invalid-frontmatter", message)


def _ignored_tags(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, name, value in _properties(graph, "tag", "tags"):
        listed = value if isinstance(value, list) else [value]
        items = [item for item in listed if item not in (None, "") and not _PLACEHOLDER.search(str(item))]
        is_singular = name.lower() == "tag"
        ignored = [item for item in items if is_singular or not isinstance(item, str) or property_tag(item) is None]
        if None in listed:  # to YAML, `tags: #a` is a comment
            commented = re.findall(r"(?m)[:-] +(#[^\s#].*)", _written(root / path, name)[1])
            hashed = [tag for comment in commented for tag in re.findall(r"#[^\s,]+", comment)]
            items = items + hashed
            ignored = ignored + hashed
        if ignored:
            parts = [part for item in items for part in _parts(item, value)]
            meant = list(filter(None, map(property_tag, parts)))
            message = f"Obsidian ignores `{name}: {', '.join(map(str, ignored))[:100]}`"
            likely = f"tags: [{', '.join(meant)}]" if meant else None
            yield Finding(path, _written(root / path, name)[0], "ignored-tag", message, likely)


def _ignored_links(root: Path, graph: Graph) -> Iterator[Finding]:
    """Find each `supersedes` that is no link: it does nothing, so recall goes on giving the old note."""
    superseding = {link["source"] for link in graph.links if link.get("property", "").lower() == "supersedes"}
    with_id = {str(value): path for path, _, value in _properties(graph, "id")}
    for path, name, value in _properties(graph, "supersedes"):
        while isinstance(value, list) and value:  # to YAML, `[[Old]]` without quotes is a list in a list
            value = value[0]
        old = str(value)[:100]
        if value and path not in superseding and "[" not in old and not _PLACEHOLDER.search(old):
            likely = f'{name}: "[[{without_md(with_id.get(old, old))}]]"'
            message = f"`{name}` holds no link in quotes, so it does nothing"
            yield Finding(path, _written(root / path, name)[0], "ignored-link", message, likely)


def _ignored_dates(root: Path, graph: Graph) -> Iterator[Finding]:
    for path, name, value in _properties(graph, *DATE_PROPERTIES):
        if days := ambiguous_days(str(value)):
            message = f"`{name}: {str(value)[:100]}` could be either of two days, so it gives the note no date"
            yield Finding(path, _written(root / path, name)[0], "ignored-date", message, " or ".join(days))


def _properties(graph: Graph, *names: str) -> Iterator[tuple[str, str, object]]:
    """Yield the path, the name as written and the value of each property with one of these names."""
    for path, about in graph.nodes.items():
        for name, value in about.get("properties", {}).items():
            if name.lower() in names:
                yield path, name, value


def _parts(item: object, value: object) -> list[str]:
    """Split an item into the tags that were meant. In a list, or between commas, several words are one tag."""
    text = str(item)
    return ["-".join(part.split()) for part in text.split(",")] if "," in text or item is not value else text.split()


def _written(file: Path, name: str) -> tuple[int, str]:
    """Return a property's line number, and its text with that of its list."""
    with suppress(OSError, ValueError):
        text = quotable_body(file.read_text(encoding="utf-8-sig"))
        if found := re.search(rf"""(?m)^["']?{re.escape(name)}["']? *:.*(?:\n *- .*)*""", text):
            return text.count("\n", 0, found.start()) + 1, found[0]
    return 1, ""


def _unclosed_marks(root: Path, index: Index) -> Iterator[Finding]:
    """Find each `%%`, `<!--` or `<private>` that is never closed, and so hides the rest of its note."""
    for path in index.openings(kind="note", parsed=True):
        try:
            text = (root / path).read_text(encoding="utf-8-sig", errors="replace") + _APPENDED
        except OSError:
            continue
        for start, end in [*comment_spans(text)[-1:], *private_spans(text)[-1:]]:
            mark = re.compile("(?i)%%|<!--|<private").match(text, start)
            if mark and end == len(text):
                name = "<private>" if mark[0].lower() == "<private" else mark[0]
                message = f"`{name}` is never closed, so it hides the rest of the note; close it or put it in backticks"
                yield Finding(path, text.count("\n", 0, start) + 1, "unclosed-mark", message)


class _WikiPage(NamedTuple):
    path: str
    project: str
    updated: str | None
    names: list[str]
    text: str


def _page_findings(index: Index, settings: VaultSettings) -> list[Finding]:
    notes = index.details(paths=index.paths_of_type("wiki", folder=settings.wiki_folder), kind="note")
    pages = []
    for file, path, project, properties, names, _ in sorted(notes, key=lambda note: note.path):
        if path.startswith(f"{settings.templates_folder}/"):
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


def _stale(index: Index, pages: list[_WikiPage]) -> Iterator[Finding]:
    for page in pages:
        if page.updated and (age := (date.today() - date.fromisoformat(page.updated)).days) > _STALE_DAYS:
            linked = {link.source for link in index.links_to(page.path)}
            linked |= {link.target for link in index.links_from(page.path)}
            files = sorted(index.files(paths=linked - {page.path}, after=page.updated), key=lambda file: file.path)
            later = max(files, key=lambda file: file.date, default=None)
            if later or age > _OLD_DAYS:
                since = f", and {later.path} was written since" if later else ""
                yield Finding(page.path, 1, "stale-page", f"was last updated {age} days ago{since}")


def _duplicate_topics(pages: list[_WikiPage]) -> Iterator[Finding]:
    """Find pages of one project whose names or current states have the same words, in any order or form."""
    first: dict[tuple[str, frozenset[str]], str] = {}
    for page in pages:
        state = stems(page.text)
        keys = [key for key in map(stems, page.names) if key]
        if len(state) >= _MIN_WORDS:
            keys.append(state)
        for other in {first.setdefault((page.project, key), page.path) for key in keys} - {page.path}:
            if not page.path.lower().endswith(("/index.md", "/readme.md")):
                yield Finding(page.path, 1, "duplicate-topic", f"has the same topic as {other}")


def _copy_findings(root: Path, index: Index) -> Iterator[Finding]:
    """Find copies of memories and task notes, as a sync conflict leaves them."""
    reader = Reader(root, index, root)
    memories = {path: copy.original for path, copy in find_copies(index, reader.settings.archive_folder).items()}
    for path, original in (memories | copied_notes(all_tasks(reader))).items():
        yield Finding(path, 1, "copied-note", f"is a copy of {original}; take from it what you need, and delete it")
