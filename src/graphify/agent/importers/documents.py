"""Import journals and wiki pages, atl's or any others, and point their links at the notes that they become."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from graphify.agent.importers.batch import ImportBatch, read_text
from graphify.agent.rule_files.entries import fenced, with_prose_changed
from graphify.agent.rule_files.ledger import digest
from graphify.memory.editing import find_section, fit_into_section, heading_in, properties_of, section, with_properties
from graphify.memory.filenames import kebab, usual_title
from graphify.memory.footer import clean_tags
from graphify.memory.journal import SECTIONS, add_entry, journal_path
from graphify.memory.wiki import CURRENT_STATE, check_page, may_go_to_journal, page_path, with_replaced, write_page
from graphify.memory.writer import Writer
from graphify.notes.dates import day_in
from graphify.notes.paths import without_md
from graphify.notes.properties import read_frontmatter
from graphify.notes.resolve import Resolver
from graphify.notes.syntax.link import LINK, internal_destination
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink

_CODE_OR_LINK = re.compile(rf"(?<!`)(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|{WIKILINK.pattern}|{LINK.pattern}")
_DEFINITION = re.compile(r"( {0,3}\[[^\]^]+\]:\s*)(\S+)")
_SECTION_KEYS = {kebab(title): key for key, title in SECTIONS.items()}
_NOTHING = re.compile(r"(?i)[\W_]*+(?:none|n/a)?[\W_]*+")
# `> Last updated: 2026-05-01`, `**Updated:** 2026-05-01` and the like, under the title.
_FACT = re.compile(r"(?i)[>\s*_-]*(last[ _]updated|updated|created|sources?|category|tags)[*_]*\s*:[*_]*\s*(.*)")
_UPDATED = ("updated", "last updated", "last_updated", "last-updated", "modified", "date")
_SOURCE = re.compile(r"(?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|[^,])+")
_CARRIED = {*_UPDATED, "created", "title", "aliases", "tags", "category", "type", "source", "sources"}
_AGENT = "import"
# A page's `imported` property has an item for each file that it came from: `<file>-<its text>-<the state it gave>`.
_RECORD = "imported"
_OURS = ("id", "project", "supersedes", _RECORD)  # properties that would mean something else in the vault


class MarkdownFile(NamedTuple):
    """A Markdown file with its frontmatter parsed, and what was wrong with that, if anything."""

    text: str
    properties: dict[str, Any]  # with names in lower case
    body: str
    problem: str


class Outline(NamedTuple):
    """A body's title, the text before its first section, and each section's heading and text."""

    title: str
    opening: str
    sections: list[tuple[str, str]]


def read_document(file: Path) -> MarkdownFile:
    """Read a Markdown file and parse its frontmatter."""
    text = read_text(file)
    front = read_frontmatter(text)
    properties = {name.lower(): value for name, value in front.properties.items()}
    return MarkdownFile(text, properties, front.body, front.problem)


def outline_of(body: str) -> Outline:
    """Split a body at its headings of level 1 and 2."""
    lines = body.strip("\n").split("\n")
    title = ""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line, code in zip(lines, fenced(lines), strict=True):
        level, heading = (0, "") if code else heading_in(line)
        if level not in (1, 2) or not heading:
            parts[-1][1].append(line)
        elif level == 1 and not title and len(parts) == 1:
            title = heading
        else:
            parts.append((heading, []))
    (_, opening), *sections = [(name, "\n".join(content).strip("\n").rstrip()) for name, content in parts]
    return Outline(title, opening, sections)


def texts_in(value: object) -> list[str]:
    """Return a property as a list of texts, however it was written."""
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


class LinkRewriter:
    """Rewrites links. `notes` has each source file's vault path, and `titles` the file for each kebab-case title."""

    def __init__(self, notes: Mapping[Path, str], titles: Mapping[str, Path], root: Path) -> None:
        self._notes = notes
        self._titles = titles
        self._root = root
        self._resolver = Resolver(file.as_posix() for file in notes)

    def rewritten(self, text: str, file: Path) -> str:
        """Return a file's text with its links pointing at the vault's notes."""
        return with_prose_changed(text, lambda line: self._in_line(line, file))

    def _in_line(self, line: str, file: Path) -> str:
        defined = _DEFINITION.match(line)
        if defined and (note := self._notes.get(_beside(file, defined[2]))):
            return f"{defined[1]}<{note}>{line[defined.end() :]}"
        pipe = "\\|" if line.lstrip().startswith("|") else "|"  # in a table, a bare one would end the cell
        return _CODE_OR_LINK.sub(lambda found: self._link(found[0], file, pipe), line)

    def _link(self, written: str, file: Path, pipe: str) -> str:
        found = WIKILINK.fullmatch(written) or LINK.fullmatch(written)
        if found and found.re is WIKILINK:
            destination, shown = split_wikilink(found[2])
            target, hash_sign, subpath = destination.partition("#")
            note = target and self._named(target, file)
        elif found and (destination := internal_destination(found)):
            target, hash_sign, subpath = destination.partition("#")
            shown = found[2]
            place = _beside(file, target)
            note = target and (self._notes.get(place) or self._notes.get(Path(f"{place}.md")))
            if target and not note and not (note := self._by_path(target, file)):
                # A file of the project is not in the vault, so a link to it would be broken.
                path = place.relative_to(self._root).as_posix() if place.is_relative_to(self._root) else target
                return f"`{path}`" if shown.strip("`") in ("", path, target) else f"{shown} (`{path}`)"
        else:
            return written
        if not note:
            return written
        shown = re.sub(r"[\[\]|`]", "", shown) or Path(note).stem
        return f"{found[1]}[[{without_md(note)}{hash_sign}{subpath}{pipe}{shown}]]"

    def _named(self, target: str, file: Path) -> str | None:
        """Return the note that a wikilink names. `[[decision:name]]` is a way to write `decisions/name.md`."""
        kind, colon, name = target.partition(":")
        folders = (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies") if colon else ()
        for spelling in (target, *(f"{folder}/{name.strip()}" for folder in folders), name.strip()):
            if spelling and (note := self._by_path(spelling, file)):
                return note
        titled = self._titles.get(kebab(target)) or self._titles.get(kebab(name))
        return self._notes[titled] if titled else None

    def _by_path(self, target: str, file: Path) -> str | None:
        found = self._resolver.resolve(target, file.as_posix())
        return self._notes[Path(found)] if found else None


def _beside(file: Path, target: str) -> Path:
    return Path(os.path.normpath(file.parent / target.partition("#")[0]))


def _day_and_agent(writer: Writer, file: Path, document: MarkdownFile) -> tuple[str, str]:
    places = (file.stem, str(document.properties.get("date")), outline_of(document.body).title)
    if not (day := next(filter(None, map(day_in, places)), None)):
        raise ValueError("has no date in its name, its `date` property or its title")
    names = [*texts_in(document.properties.get("agent")), file.stem.partition("_")[2], "claude"]
    return day, next(filter(None, (kebab(writer.clean(name)) for name in names)))


def journal_note(writer: Writer, file: Path) -> str:
    """Return the path of the note that the file's entries go into."""
    day, agent = _day_and_agent(writer, file, read_document(file))
    return journal_path(writer, writer.project, day, agent)


def import_journal(batch: ImportBatch, file: Path, links: LinkRewriter) -> None:
    """Add each bullet or paragraph of a journal file to the vault's journal of that day."""
    writer = batch.writer
    document = read_document(file)
    day, agent = _day_and_agent(writer, file, document)
    if document.problem:
        batch.skip(file, document.problem)
    tags = clean_tags(writer, texts_in(document.properties.get("tags")))
    title, opening, sections = outline_of(writer.clean(document.body))
    if title and not day_in(title):
        opening = f"**{title}**\n\n{opening}"
    parts = [("learnings" if re.match(r"[-*+] ", opening) else "summary", opening)]
    for heading, content in sections:
        key = _SECTION_KEYS.get(kebab(heading))
        parts.append((key, content) if key else ("summary", f"**{heading}**\n\n{content}" if content else ""))
    for key, content in parts:
        for item in items_in(content):
            # Known by its text as it was, since where its links lead may differ at the next import.
            entry = add_entry(writer, links.rewritten(item, file), agent, key, day, tags, key=f"{key} {item}")
            batch.count("journal_entries", entry.added)


def items_in(content: str) -> Iterator[str]:
    """Yield each bullet with what is under it. A subheading keeps its bullets."""
    lines = content.split("\n")
    groups: list[list[str]] = [[]]
    for line, code in zip(lines, fenced(lines), strict=True):
        first = next(iter(groups[-1]), "")
        after_a_bullet = re.match(r"[-*+] ", first) and groups[-1][-1] == "" and re.match(r"\S", line)
        if not code and (line.startswith("###") or after_a_bullet or (re.match(r"[-*+] ", line) and first[:1] != "#")):
            groups.append([])
        groups[-1].append(line.rstrip() if not code else line)
    for first, *more in filter(None, groups):
        if re.match(r"[-*+] ", first):
            first = first[2:]
            more = dedent("\n".join(more)).split("\n")
        if not _NOTHING.fullmatch(item := "\n".join([first, *more]).strip()):
            yield item


class _ParsedPage(NamedTuple):
    """What a wiki page says, whether it follows one of atl's templates or none."""

    names: list[str]
    state: str
    sections: dict[str, str]
    sources: list[str]
    tags: list[str]
    created: str | None
    updated: str | None
    properties: dict[str, object]  # all the others


def _page_in(document: MarkdownFile) -> _ParsedPage:
    title, opening, sections = outline_of(document.body)
    facts = {name: texts_in(value) for name, value in document.properties.items()}
    lines = opening.split("\n")
    kept = []
    for line, code in zip(lines, fenced(lines), strict=True):
        found = None if code else _FACT.fullmatch(line)
        if found and (found[1].lower() not in (*_UPDATED, "created") or day_in(found[2])):
            values = _SOURCE.findall(found[2]) if found[1].lower().startswith("source") else [found[2]]
            facts.setdefault(found[1].lower(), []).extend(values)
        else:
            kept.append(line)
    opening = re.sub(r"\A(?:\s*(?:-{3,}|>)[ \t]*(?:\n|\Z))+", "", "\n".join(kept)).strip("\n").rstrip()
    state = []
    others = dict[str, str]()
    for heading, content in sections:
        if heading.lower() == "sources":
            facts.setdefault("sources", []).extend(re.split(r"(?m)^[-*+] ", content))
        elif heading.lower() == "last updated" and day_in(content) and "\n" not in content:
            facts.setdefault("updated", []).append(content)
        elif content and heading.lower() in map(str.lower, CURRENT_STATE):
            state.append(content)
        elif content:
            others[heading] = f"{others[heading]}\n\n{content}" if heading in others else content
    if not state:  # then all of the page is what is true now
        for heading, content in others.items():
            demoted = with_prose_changed(content, lambda line: re.sub(r"^(?=#{3,5} )", "#", line))
            state.append(f"### {heading}\n\n{demoted}")
        others = {}

    def listed(*names: str) -> list[str]:
        return [text.strip() for name in names for text in facts.get(name, ()) if text.strip()]

    return _ParsedPage(
        names=list(dict.fromkeys(filter(None, [title, *listed("title", "aliases")]))),
        state="\n\n".join(filter(None, [opening, *state])),
        sections=others,
        sources=listed("sources", "source"),
        tags=listed("tags", "category", "type"),
        created=next(filter(None, map(day_in, listed("created"))), None),
        updated=next(filter(None, map(day_in, listed(*_UPDATED, "created"))), None),
        properties={name: value for name, value in document.properties.items() if name not in _CARRIED},
    )


def page_notes(writer: Writer, wiki: Path, files: list[Path]) -> dict[Path, str]:
    """Return the note for each file. One that came from it before is found again under any name."""
    earlier: dict[str, str] = {}
    for note in writer.index.details(containing=f'"{_RECORD}":['):
        if isinstance(records := note.properties.get(_RECORD), list):
            earlier |= {str(record).partition("-")[0]: note.path for record in records}
    stems = Counter(kebab(file.stem) for file in files)
    notes = {file: earlier[origin] for file in files if (origin := _origin(writer, wiki, file)) in earlier}
    taken = set(notes.values())
    for file in [file for file in files if file not in notes]:
        # The vault's wiki is flat, so pages of the same name take their folders' names as well.
        whole = file.relative_to(wiki).with_suffix("").as_posix()
        for topic in (file.stem if stems[kebab(file.stem)] == 1 else whole, whole, f"{digest(whole)[:4]} {whole}"):
            if kebab(writer.clean(topic)) and (path := page_path(writer, topic)) not in taken:
                notes[file] = path
                taken.add(path)
                break
    return notes


def import_page(batch: ImportBatch, wiki: Path, file: Path, path: str, links: LinkRewriter) -> None:
    """Import a wiki file as the note at `path`, which gives way only to a newer page. The loser is journalled."""
    writer = batch.writer
    document = read_document(file)
    origin = _origin(writer, wiki, file)
    note = writer.read_note(path)
    record = f"{origin}-{digest(*document.text.split())[:8]}"
    old = properties_of(note)
    records = texts_in(old.get(_RECORD))
    if any(item.startswith(record) for item in records):
        batch.known += 1
        return
    if document.problem:
        batch.skip(file, document.problem)
    body = links.rewritten(writer.clean(document.body), file)
    page = _page_in(document._replace(body=body, properties=_cleaned(writer, document.properties, file, links)))
    if not (state := page.state or next(iter(page.names), "")):
        raise ValueError("is empty")
    day = page.updated or date.fromtimestamp(file.stat().st_mtime).isoformat()
    old_state = section(note, *CURRENT_STATE)
    old_day = day_in(str(old.get("updated")))
    as_imported = any(item.startswith(origin) and item.endswith(_state_digest(old_state)) for item in records)
    is_newer = bool(page.updated and old_day and page.updated > old_day)
    is_topic_page = page_path(writer, usual_title(path)) == path
    may_replace = is_topic_page and (as_imported or is_newer or old_state == fit_into_section(state))
    if note.strip() and not may_replace:
        whole = "\n\n".join([state, *(f"### {name}\n\n{text}" for name, text in page.sections.items())])
        said = f"An imported page had this for {writer.link(path)}:\n\n{whole}"
        if added := add_entry(writer, said, _AGENT, "learnings", day, key=record).added:
            batch.skip(file, f"{path} is not older, so it stays as it is; this page's text is in the journal of {day}")
        batch.count("journal_entries", added)
        return
    check_page(writer, path)
    writer.check_writable(path)
    for name, text in page.sections.items():
        was = section(note, name)
        new = fit_into_section(text)
        if was not in ("", new) and may_go_to_journal(note, name, replacement=new):
            add_entry(writer, f"Until now, {writer.link(path)} said under {name}:\n\n{was}", _AGENT, "learnings", day)
    topic = usual_title(path)
    tags = clean_tags(writer, page.tags)
    write_page(writer, topic, state, _AGENT, sources=page.sources, tags=tags, day=day, journal=False)
    records = [item for item in records if not item.startswith(origin)]
    records.append(f"{record}-{_state_digest(fit_into_section(state))}")
    writer.edit_note(path, lambda text: _completed(text, page, topic, records))
    batch.added["wiki_pages"] += 1


def _completed(note: str, page: _ParsedPage, title: str, records: list[str]) -> str:
    for name, text in page.sections.items():
        if not find_section(note, name):  # the sources stay last
            opening, sources, rest = note.rpartition("\n## Sources\n")
            note = f"{opening}\n## {name}\n{sources}{rest}" if sources else note
        if section(note, name) != fit_into_section(text):
            may_move = may_go_to_journal(note, name, replacement=fit_into_section(text))
            note = with_replaced(note, fit_into_section(text), [name], keep_old=not may_move)
    old = properties_of(note)
    aliases = [*texts_in(old.get("aliases")), *(name for name in page.names if kebab(name) != title)]
    more = {name: value for name, value in {"created": page.created, **page.properties}.items() if name not in old}
    return with_properties(note, {**more, "aliases": list(dict.fromkeys(aliases)) or None, _RECORD: records})


def _cleaned(writer: Writer, properties: Mapping[str, object], file: Path, links: LinkRewriter) -> dict[str, object]:
    def clean(name: str, value: object) -> object:
        if isinstance(value, list):
            return [clean(name, item) for item in value]
        if value is None or isinstance(value, bool):
            return value
        # With its name, by which the filter knows a password.
        text = writer.clean(f"{name}: {value}").partition(":")[2].strip()
        return value if text == str(value) and not isinstance(value, str) else links.rewritten(text, file)

    names = [name for name in properties if name not in _OURS and re.fullmatch(r"[\w -]{1,40}", name)]
    return {name: clean(name, properties[name]) for name in names}


def _origin(writer: Writer, wiki: Path, file: Path) -> str:
    return "p" + digest(writer.project, wiki.parent.name == ".atl", file.relative_to(wiki).as_posix())[:10]


def _state_digest(state: str) -> str:
    return digest(*state.split())[:8]
