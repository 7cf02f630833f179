"""Find what a vault already has that bears on a new memory: its duplicate, its closest notes and their tags."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.index.queries.files import IN_PLACE
from graphify.index.queries.text import Phrase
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
from graphify.support.words import STOP_WORDS, words

_CANDIDATES = 30
_MAX_RELATED = 3
_COMMON = 40  # notes; a topic that so many name relates none of them
_MIN_SCORE_SHARE = 0.5  # of the closest note's score
OVERVIEWS = ("project", "home", "report", "digest", "checkpoint")
_OPENING = 1000  # characters of a long text that are searched for


class NearbyNotes(NamedTuple):
    """The memories and notes that bear on a new memory."""

    duplicate: Memory | None
    conflicts: list[Memory]
    related: list[str]
    shared_tags: list[str]  # those that several of the closest notes have


def find_nearby_notes(
    writer: Writer, text: str, project: str, but: str | None = None, *, domain: str = "", title: str = ""
) -> NearbyNotes:
    """Find a text's neighbours among this project's notes and global ones, without the archive and the note `but`.

    The same words for another `domain` are no duplicate, since they apply to other files.
    """
    found = _best_first(writer, keywords.match(writer.index, text[:_OPENING]).notes, project)
    scores = {path: score for path, score in found if path != but}
    best = list(scores)[:_CANDIDATES]
    # Search knows no text that is all small words or signs, so the notes named after it are tried as well.
    namesakes = _namesakes(writer, name_for(text)) + _namesakes(writer, file_name(title, ""))
    candidates = [*best, *namesakes]
    memories = find_memories(writer.index, writer.settings, paths=candidates)

    def applies(memory: Memory) -> bool:
        return memory.active and memory.project in (project, GLOBAL) and memory.path != but

    verdicts = [
        (memory, compare(text, memory_text(writer, memory), writer.settings.duplicate_threshold))
        for memory in sorted(memories, key=lambda memory: candidates.index(memory.path))
        if applies(memory)
    ]
    duplicates = [memory for memory, verdict in verdicts if verdict == "duplicate"]
    # What may be shown of a note lacks its comments, and a private note shows nothing.
    read_whole = [*private_memories(writer, among=namesakes), *(memories if quotable_body(text) != text else ())]
    duplicates += [
        note for note in read_whole if applies(note) and is_duplicate(text, text_in(read_or_warn(writer, note.path)))
    ]
    fitting = [memory for memory in duplicates if not domain or kebab(memory.text_of("domain")) in ("", domain)]
    duplicate = min(fitting, key=lambda memory: memory.project != project, default=None)
    conflicts = [memory for memory, verdict in verdicts if verdict == "conflict"]
    # No rule contradicts the mere observation that something failed once.
    conflicts = [memory for memory in conflicts if not (memory.type == "failure" and memory.is_only_observed)]
    retired = {memory.path for memory in memories if not memory.active}
    close = [path for path in best[:5] if scores[path] >= _MIN_SCORE_SHARE * scores[best[0]] and path not in retired]
    return NearbyNotes(duplicate, conflicts[:_MAX_RELATED], _to_link(close), _shared_tags(writer, close))


def name_for(text: str) -> str:
    """Return a memory's file name. Every export shows it, so it has no word of a comment."""
    return file_name(title_for(quotable_body(text)), "Memory")


def _namesakes(writer: Writer, name: str) -> list[str]:
    """Return the notes called `name`, `name 2`, `name 3` and so on, as memories with one title are."""
    paths = writer.notes_called(name) if name else []
    for number in count(2):
        if not paths or not (more := writer.notes_called(f"{name} {number}")):
            break
        paths += more
    return paths[-_CANDIDATES:]


def notes_on(writer: Writer, topics: Sequence[str], project: str) -> list[str]:
    """Return notes that name these topics, the rarest topic first. Unlike a search, it costs the same in any vault."""
    scores: Counter[int] = Counter()
    for phrase in filter(None, (" ".join(words(topic)) for topic in topics)):
        notes = writer.index.notes_with(Phrase(phrase), limit=_COMMON, newest_first=True)
        if 0 < len(notes) < _COMMON:
            scores.update(dict.fromkeys(notes, _COMMON // len(notes)))
    return _to_link(path for path, _ in _best_first(writer, scores, project))


def _best_first(writer: Writer, scores: Mapping[int, float], project: str) -> list[tuple[str, float]]:
    """Rank this project's notes and global ones, without the archive, the overviews and research."""
    archived = writer.index.archived_notes(writer.settings.archive_folder)
    templates = f"{writer.settings.templates_folder}/"
    is_ours = cache(lambda owner: project_named(owner) in (project, GLOBAL))
    found = [
        (file.path, scores[file.id])
        for file in writer.index.files(ids=scores, not_research=writer.settings.research_folder)
        if file.kind != "file" and is_ours(file.project) and file.type.lower() not in OVERVIEWS
        if file.path not in archived and not file.path.startswith(templates)
    ]
    return sorted(found, key=lambda pair: (-pair[1], pair[0]))


def _to_link(paths: Iterable[str]) -> list[str]:
    """Return the first few paths that a wiki-link can spell."""
    return [path for path in paths if not set("#^|[]").intersection(path)][:_MAX_RELATED]


def choose_tags(writer: Writer, text: str, shared: list[str]) -> list[str]:
    """Choose from the vault's own tags: those that the text spells out, then those that its closest notes share."""
    tags = writer.index.tags(not_research=writer.settings.research_folder)
    said = {word.removesuffix("s") for word in words(text)}
    spelled = [
        tag
        for tag in (node.removeprefix(TAG) for node in tags)
        if not STOP_WORDS.issuperset(parts := words(tag)) and all(part.removesuffix("s") in said for part in parts)
    ]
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
