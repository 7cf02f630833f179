"""Import atl's journals: `DATE_agent.md` with its sections, or `DATE.md` with only bullets."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from graphify.importers.batch import ImportBatch
from graphify.importers.documents import LinkRewriter, MarkdownFile, outline_of, read_document, texts_in
from graphify.memory.filenames import kebab
from graphify.memory.footer import clean_tags
from graphify.memory.journal import SECTIONS, add_entry, journal_path
from graphify.memory.writer import Writer
from graphify.notes.dates import day_in
from graphify.views.entries import fenced

_SECTION_KEYS = {kebab(title): key for key, title in SECTIONS.items()}
_NOTHING = re.compile(r"(?i)[\W_]*+(?:none|n/a)?[\W_]*+")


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
    writer, document = batch.writer, read_document(file)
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
        for item in _items(content):
            # Known by its text as it was, since where its links lead may differ at the next import.
            entry = add_entry(writer, links.rewritten(item, file), agent, key, day, tags, key=f"{key} {item}")
            batch.count("journal_entries", entry.added)


def _items(content: str) -> Iterator[str]:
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
            first, more = first[2:], dedent("\n".join(more)).split("\n")
        if not _NOTHING.fullmatch(item := "\n".join([first, *more]).strip()):
            yield item
