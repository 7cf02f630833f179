"""What a vault already has that bears on a new memory: its near-duplicates, its closest notes and its tags."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from graphify.index.database import EACH, each
from graphify.memory.duplicates import compare
from graphify.memory.filenames import file_name, kebab, title_for
from graphify.memory.memories import GLOBAL, MAX_TAGS, Memory, find_memories
from graphify.memory.reading import said_in
from graphify.memory.research import is_research
from graphify.memory.writer import Writer
from graphify.notes.paths import TAG
from graphify.recall import keywords
from graphify.words import STOP_WORDS, words

_CANDIDATES = 30
_RELATED = 3
_COMMON = 40  # notes; a topic that so many name ties none of them together
_LEAST_RELATED = 0.5  # of the closest note's score
OVERVIEWS = ("project", "home", "report", "digest", "checkpoint")
_OPENING = 1000  # characters of a long text that are searched for


class Surroundings(NamedTuple):
    duplicate: Memory | None
    conflicts: list[Memory]
    related: list[str]
    shared_tags: list[str]  # those that several of the closest notes have


def surroundings(writer: Writer, text: str, project: str, but: str | None = None) -> Surroundings:
    """Among this project's notes and those of no project, without the archive and the note `but`."""
    scores = keywords.match(writer.db, text[:_OPENING]).notes
    found = sorted((-scores[note], path) for note, path in _linkable(writer, scores, project) if path != but)
    best = [path for _, path in found[:_CANDIDATES]]
    # Search knows no text that is all small words or signs, so the notes named after it are tried as well.
    memories = find_memories(writer.db, writer.settings, f"path IN {EACH}", [each([*best, *_namesakes(writer, text)])])
    verdicts = [
        (memory, compare(text, said_in(writer, memory), writer.settings.duplicate_threshold))
        for memory in sorted(memories, key=lambda one: (*best, one.path).index(one.path))
        if memory.active and memory.project in (project, GLOBAL) and memory.path != but
    ]
    retired = {memory.path for memory in memories if not memory.active}
    close = [path for score, path in found[:5] if score <= _LEAST_RELATED * found[0][0] and path not in retired]
    return Surroundings(
        next((memory for memory, verdict in verdicts if verdict == "duplicate"), None),
        [memory for memory, verdict in verdicts if verdict == "conflict"][:_RELATED],
        [path for path in close if not set("#^|[]").intersection(path)][:_RELATED],
        _shared_tags(writer, close),
    )


def notes_on(writer: Writer, topics: Sequence[str], project: str) -> list[str]:
    """Notes that name these topics, the rarest topic first. Unlike a search, it costs the same in any vault."""
    search = "SELECT rowid FROM note_search WHERE note_search MATCH ? ORDER BY rowid DESC LIMIT ?"
    scores: Counter[int] = Counter()
    for phrase in filter(None, (" ".join(words(topic)) for topic in topics)):
        if len(notes := writer.db.execute(search, [f'"{phrase}"', _COMMON]).fetchall()) < _COMMON:
            scores.update(dict.fromkeys((note for (note,) in notes), _COMMON // len(notes) if notes else 0))
    found = sorted((-scores[note], path) for note, path in _linkable(writer, scores, project))
    return [path for _, path in found if not set("#^|[]").intersection(path)][:_RELATED]


def _linkable(writer: Writer, notes: Iterable[int], project: str) -> list[tuple[int, str]]:
    """This project's notes and those of no project, without the archive, the overviews and research."""
    query = f"SELECT id, path, project, lower(type) FROM files WHERE id IN {EACH} AND kind != 'file'"
    query += f" AND NOT {is_research(writer.settings)}"
    passed_over = (f"{writer.settings.archive_folder}/", f"{writer.settings.templates_folder}/")
    is_ours = cache(lambda owner: kebab(owner or GLOBAL) in (project, GLOBAL))
    return [
        (note, path)
        for note, path, owner, kind in writer.db.execute(query, [each(notes)])
        if is_ours(owner) and not path.startswith(passed_over) and kind not in OVERVIEWS
    ]


def choose_tags(writer: Writer, text: str, shared: list[str]) -> list[str]:
    """From the vault's own tags: those that the text spells out, and then those that its closest notes share."""
    rows = writer.db.execute(
        "SELECT DISTINCT target FROM edges WHERE target > 'tag:' AND target < 'tag;'"
        f" AND source NOT IN (SELECT path FROM files WHERE {is_research(writer.settings)})"
    )
    said = {word.removesuffix("s") for word in words(text)}
    spelled = [
        tag
        for tag in (node.removeprefix(TAG) for (node,) in rows)
        if not STOP_WORDS.issuperset(parts := words(tag)) and all(part.removesuffix("s") in said for part in parts)
    ]
    chosen = [tag for tag in (*sorted(spelled, key=len, reverse=True), *shared) if tag == kebab(tag)]
    return list(dict.fromkeys(chosen))[:MAX_TAGS]


def _shared_tags(writer: Writer, paths: list[str]) -> list[str]:
    rows = writer.db.execute(
        f"SELECT DISTINCT source, target FROM edges WHERE source IN {EACH} AND relation = 'tagged' ORDER BY target",
        [each(paths)],
    )
    counts = Counter(target.removeprefix(TAG) for _, target in rows)
    return [tag for tag, notes in counts.most_common(2) if notes * 2 > len(paths)]


def _namesakes(writer: Writer, text: str) -> list[str]:
    return writer.notes_called(file_name(title_for(text), "Memory"))
