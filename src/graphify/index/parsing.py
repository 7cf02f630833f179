"""Turn files into rows for the index. This runs in the workers, so it does all that needs only the one file."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson

from graphify.index.inventory import FileContent, SourceFile
from graphify.notes.dates import field_date, note_date
from graphify.notes.filter_keys import filter_keys
from graphify.notes.name_senses import Description, described_names
from graphify.notes.note import Arrow, Note, empty_note
from graphify.notes.page_copies import without_page_copies
from graphify.notes.paths import kind_of, title_of
from graphify.notes.scan import EXCLUDED
from graphify.notes.titles import title_property
from graphify.support import frontmatter
from graphify.support.escaping import escape_markdown
from graphify.support.words import fold

_OPENING_LENGTH = 400
_BOOKKEEPING = frozenset(
    {"alias", "aliases", "cssclasses", "id", "permalink", "publish", "tag", "tags", "title", "type", "uid"}
    | {"created", "date", "date created", "date modified", "modified", "updated"}
)


class ParsedFile(NamedTuple):
    """One file's rows for the index."""

    path: str
    hidden: bool
    problem: str
    file: tuple[object, ...]  # the other columns of `files`
    details: tuple[str | None, ...]  # empty where there is no content
    texts: tuple[str, ...]
    links: list[tuple[str, str, str, int, str, str]]
    names: dict[str, Description]
    facts: tuple[object, ...] = ()  # the other columns of `facts`, for a file that has a reader
    title: str = ""  # the property, if it is fit to show
    is_template: bool = False
    is_empty: bool = False
    arrows: Sequence[Arrow] = ()
    filter_keys: Sequence[tuple[str, str]] = ()


def parse_batch(sources: Sequence[SourceFile]) -> list[ParsedFile]:
    """Parse each of the files."""
    # Each step goes over the whole batch, which keeps its code in the processor's caches and saves a fifth of the time.
    contents = [source.read() for source in sources]
    notes = _parse_notes(sources, contents)
    openings = list(map(_opening_html, notes))
    return list(map(_rows, sources, contents, notes, openings))


def _parse_notes(sources: Sequence[SourceFile], contents: list[FileContent]) -> list[Note | None]:
    """Parse the ordinary notes together, and the other files one by one."""
    files = list(zip(sources, contents, strict=True))
    ordinary = {
        source.path: content.text
        for source, content in files
        if content.text and kind_of(source.path) == "note" and not (source.reader or source.hidden_links)
    }
    parsed: dict[str, Note] = {}
    if len(ordinary) > 1:
        from graphify.notes.parse import parse_notes

        with suppress(Exception):  # they are then parsed one by one, which tells the file that is at fault
            parsed = dict(zip(ordinary, parse_notes([*ordinary.values()]), strict=True))
    return [parsed.get(source.path) or _parse_note(source, content) for source, content in files]


def _parse_note(source: SourceFile, content: FileContent) -> Note | None:
    """Return None for a file that has a reader of its own."""
    if source.reader:
        return None
    # Imported here, so that a change to code alone loads no Markdown parser.
    from graphify.notes import canvas, parse

    try:
        parser = canvas.parse_canvas if kind_of(source.path) == "canvas" else parse.parse_note
        text = content.text
        if source.hidden_links:
            text = without_page_copies(text, source.hidden_links.__contains__)
        return parser(text) if text else empty_note(content.problem)
    except Exception as error:  # whatever one file does to the parser, the rest of the vault is still wanted
        return empty_note(f"could not be parsed: {error!r}")


def _opening_html(note: Note | None) -> str:
    if note is None or frontmatter.is_private(note.properties):
        return ""
    from graphify.notes.opening import render_opening

    return render_opening(note.opening)


def _rows(source: SourceFile, content: FileContent, note: Note | None, opening_html: str) -> ParsedFile:
    path = source.path
    if note is None:
        is_attachment = kind_of(path) == "attachment" and not source.is_joined
        return _parse_with_reader(source, "attachment" if is_attachment else "file", content)
    from graphify.notes.parse import first_text, names_of

    kind = kind_of(path) or "attachment"
    hidden = source.stamp == EXCLUDED or frontmatter.is_private(note.properties)
    if hidden or kind == "attachment":
        file = (kind, content.stamp, content.digest, None, None, None)
        return ParsedFile(path, hidden, problem="", file=file, details=(), texts=(), links=[], names={})
    properties = note.properties
    fields = note.fields
    names = names_of(path, note)
    day = note_date(path, properties) or field_date(fields)
    facts = day, first_text(properties, "type"), first_text(properties, "project")
    tags = sorted({link.target.lower() for link in note.links if link.relation == "tagged"})
    details = map(_json, (properties, note.aliases, names, tags, note.anchors, fields))
    categories = [link.target for link in note.links if link.property.lower() in ("category", "categories")]
    kinds = [facts[1] or "", *categories, *reversed(path.split("/")[:-1]), *tags]
    is_template = source.templates.holds(path, content.text)
    return ParsedFile(
        path,
        hidden,
        note.problem,
        file=(kind, content.stamp, content.digest, *facts),
        details=(*details, note.opening, opening_html),
        texts=(_json(note.blocks), "\n".join([fold(block[2]) for block in note.blocks])),
        links=[link[:] for link in note.links],  # plain tuples cross to the main process several times faster
        # A template's title and aliases are meant for the notes that are made from it.
        names=described_names(names, kinds=kinds) if kind == "note" and not is_template else {},
        title="" if is_template else title_property(path, properties),
        is_template=is_template,
        is_empty=_is_empty(note),
        arrows=note.arrows,
        filter_keys=sorted({*filter_keys(properties), *filter_keys(fields)}),
    )


def _is_empty(note: Note) -> bool:
    """Whether a note has no more than a heading, tags and the properties that any new note is given."""
    kinds = [kind for _, kind, text, _ in note.blocks if kind != "property" and text.strip()]
    if kinds not in ([], ["heading"]) or any(link.relation != "tagged" for link in note.links):
        return False
    return all(name.lower() in _BOOKKEEPING or value in (None, "", []) for name, value in note.properties.items())


def _parse_with_reader(source: SourceFile, kind: str, content: FileContent) -> ParsedFile:
    from graphify.sources.reading import Reading, cached_file, read_quickly

    cached = cached_file(Path(source.readings), content.digest)
    if content.text:
        reading = read_quickly(source.reader, Path(source.on_disk), cached)
    else:
        reading = Reading([], problem=content.problem)
    if reading.is_private:
        file = (kind, content.stamp, content.digest, None, None, None)
        return ParsedFile(source.path, hidden=True, problem="", file=file, details=(), texts=(), links=[], names={})
    titles = [reading.title] if reading.title else []
    opening = " ".join([text for _, kind, text, _ in reading.blocks[:9] if kind not in ("code", "property")])
    properties = reading.properties | ({"title": reading.title} if reading.title else {})
    details = map(_json, (properties, [], [title_of(source.path), *titles], [], [], {}))
    return ParsedFile(
        source.path,
        hidden=False,
        problem=reading.problem,
        file=(kind, content.stamp, content.digest, None, None, None),
        details=(*details, escape_markdown(opening[:_OPENING_LENGTH]), None),
        texts=(_json(reading.blocks), "\n".join([fold(block[2]) for block in reading.blocks])),
        links=[],
        names=described_names(titles),
        facts=(source.reader, source.is_joined, _json(reading.facts)),
        filter_keys=sorted(set(filter_keys(properties))),
    )


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
