"""Find what a vault already has that bears on a new memory: its duplicate, its related notes and their tags."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.index.queries.files import IN_PLACE, IndexedFile
from graphify.memory.duplicates import compare, is_duplicate
from graphify.memory.editing import properties_of
from graphify.memory.filenames import file_name, kebab, title_for
from graphify.memory.memories import GLOBAL, MAX_TAGS, Memory, find_memories, project_named, text_in, type_of
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, read_or_warn
from graphify.memory.writer import Writer
from graphify.notes.paths import TAG
from graphify.notes.quotable import quotable_body
from graphify.recall import keywords
from graphify.recall.related import sure_links
from graphify.recall.similar import NoteFilter
from graphify.recall.subject import new_subject
from graphify.recall.superseded import all_successors
from graphify.support.words import STOP_WORDS, words

_CANDIDATES = 30
_MAX_RELATED = 3
_MIN_SCORE_SHARE = 0.5  # of the closest note's score
OVERVIEWS = ("project", "home", "report", "digest", "checkpoint", "conversation")
_OPENING = 1000  # characters of a long text that are searched for


class NearbyNotes(NamedTuple):
    """The memories that say the same as a new one, or the opposite."""

    duplicate: Memory | None
    conflicts: list[Memory]


def find_nearby_notes(
    reader: Reader, text: str, project: str, but: Collection[str] = (), *, domain: str = "", title: str = ""
) -> NearbyNotes:
    """Find a text's neighbours among this project's notes and global ones, without the archive and the notes `but`.

    The same words for another `domain` are no duplicate, since they apply to other files.
    """
    found = _best_first(reader, keywords.match(reader.index, text[:_OPENING]).notes, project)
    best = [path for path in found if path not in but][:_CANDIDATES]
    # Search knows no text that is all small words or signs, so the notes named after it are tried as well.
    namesakes = _namesakes(reader, name_for(text)) + _namesakes(reader, file_name(title, ""))
    candidates = [*best, *namesakes]
    memories = find_memories(reader.index, reader.settings, paths=candidates)

    def applies(memory: Memory) -> bool:
        return memory.active and memory.project in (project, GLOBAL) and memory.path not in but

    verdicts = [
        (memory, compare(text, memory_text(reader, memory), reader.settings.duplicate_threshold))
        for memory in sorted(memories, key=lambda memory: candidates.index(memory.path))
        if applies(memory)
    ]
    duplicates = [memory for memory, verdict in verdicts if verdict == "duplicate"]
    # What may be shown of a note lacks its comments, and a private note shows nothing.
    read_whole = [*private_memories(reader, among=namesakes), *(memories if quotable_body(text) != text else ())]
    duplicates += [
        note for note in read_whole if applies(note) and is_duplicate(text, text_in(read_or_warn(reader, note.path)))
    ]
    fitting = [memory for memory in duplicates if not domain or kebab(memory.text_of("domain")) in ("", domain)]
    duplicate = min(fitting, key=lambda memory: memory.project != project, default=None)
    conflicts = [memory for memory, verdict in verdicts if verdict == "conflict"]
    # No rule contradicts the mere observation that something failed once.
    conflicts = [memory for memory in conflicts if not (memory.type == "failure" and memory.is_only_observed)]
    return NearbyNotes(duplicate, conflicts[:_MAX_RELATED])


def name_for(text: str) -> str:
    """Return a memory's file name. Every export shows it, so it has no word of a comment."""
    return file_name(title_for(quotable_body(text)), "Memory")


def _namesakes(reader: Reader, name: str) -> list[str]:
    """Return the notes called `name`, `name 2`, `name 3` and so on, as memories with one title are."""
    paths = reader.notes_called(name) if name else []
    for number in count(2):
        if not paths or not (more := reader.notes_called(f"{name} {number}")):
            break
        paths += more
    return paths[-_CANDIDATES:]


def related_notes(writer: Writer, text: str, tags: Sequence[str], project: str, but: Collection[str] = ()) -> list[str]:
    """Return the notes for a new memory's `Related:` line, from this project's notes and global ones, without `but`."""
    is_ours = _ours(writer, project)
    research = writer.settings.research_folder
    unwanted = {*but, *all_successors(writer.index, ()), *writer.index.paths(research=research).values()}
    subject = new_subject(quotable_body(text), tags)
    scores = sure_links(writer.index, subject, lambda file: is_ours(file) and file.path not in unwanted)
    can_be_spelled = [path for path in scores if not set("#^|[]").intersection(path)]  # in a wiki-link
    return [path for path in can_be_spelled if scores[path] >= _MIN_SCORE_SHARE][:_MAX_RELATED]


def _best_first(reader: Reader, scores: Mapping[int, float], project: str) -> list[str]:
    """Rank this project's notes and global ones, without research."""
    files = reader.index.files(ids=scores, not_research=reader.settings.research_folder)
    ours = filter(_ours(reader, project), files)
    return [file.path for file in sorted(ours, key=lambda file: (-scores[file.id], file.path))]


def _ours(reader: Reader, project: str) -> NoteFilter:
    """Return a test for this project's notes and global ones, without the archive, the overviews and templates."""
    unwanted = {*reader.index.archived_notes(reader.settings.archive_folder), *reader.index.templates().values()}
    templates = f"{reader.settings.templates_folder}/"
    is_our_project = cache(lambda owner: project_named(owner) in (project, GLOBAL))

    def is_ours(file: IndexedFile) -> bool:
        if file.kind == "file" or file.path in unwanted or file.path.startswith(templates):
            return False
        return is_our_project(file.project) and file.type.lower() not in OVERVIEWS

    return is_ours


def choose_tags(writer: Writer, text: str, related: list[str]) -> list[str]:
    """Choose from the vault's own tags: those that the text spells out, then those that its `related` notes share."""
    tags = writer.index.tags(not_research=writer.settings.research_folder)
    said = {word.removesuffix("s") for word in words(text)}
    spelled = [
        tag
        for tag in (node.removeprefix(TAG) for node in tags)
        if not STOP_WORDS.issuperset(parts := words(tag)) and all(part.removesuffix("s") in said for part in parts)
    ]
    shared = _shared_tags(writer, related)
    chosen = [tag for tag in (*sorted(spelled, key=len, reverse=True), *shared) if tag == kebab(tag)]
    return list(dict.fromkeys(chosen))[:MAX_TAGS]


def _shared_tags(writer: Writer, paths: list[str]) -> list[str]:
    tagged = {(link.target, link.source) for link in writer.index.links_from(*paths) if link.relation == "tagged"}
    counts = Counter(tag.removeprefix(TAG) for tag, _ in sorted(tagged))
    return [tag for tag, notes in counts.most_common(2) if notes * 2 > len(paths)]


def private_memories(reader: Reader, among: Iterable[str] | None = None) -> Iterator[Memory]:
    """Read the private or excluded memories, of which the index has only the path, so that none is written twice."""
    paths = reader.index.paths(paths=among, folder=reader.settings.memory_folder, hidden=True, markdown=True)
    for path in paths.values():
        with suppress(GraphifyError, ValueError):  # one that cannot be read cannot be reinforced either
            properties = properties_of(reader.read_note(path))
            yield Memory(
                path=path,
                id=str(properties.get("id") or path),
                type=type_of(path, str(properties.get("type")).lower()),
                project=project_named(str(properties.get("project") or "")),
                created=None,
                tags=[],
                properties=properties,
                active=not path.startswith(f"{reader.settings.archive_folder}/") and not properties.get(IN_PLACE),
            )
