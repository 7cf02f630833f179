"""A note's community, for the pane. The graph is clustered only after a change, not for each note that is opened."""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nsmallest
from pathlib import Path

from graphify.export.obsidian.place import place_for
from graphify.export.output import file_stamp
from graphify.graph.history import history_file, read_history
from graphify.index.database import Index
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.notes.paths import normalise
from graphify.support.atomic import write_atomically
from graphify.support.folders import vault_folder

_MAIN_NOTES = 5


@dataclass(frozen=True)
class Member:
    """A note in a community."""

    path: str
    title: str


@dataclass(frozen=True, kw_only=True)
class NoteCommunity:
    """The community that a note is in."""

    name: str
    notes: int
    map: str | None  # the path of its map, if the vault has maps
    main_notes: list[Member]  # the others that have the most links


def community_of(root: Path, index: Index, path: str) -> NoteCommunity | None:
    """Return the note's community, or None if it belongs to none."""
    _cluster_if_behind(root, index)
    history = read_history(history_file(root))
    number = history.community_of.get(path)
    if number is None or (record := history.records[number]).loose:
        return None
    members = [node for node, community in history.community_of.items() if community == number]
    notes = set(index.paths(paths=members, kind="note", hidden=False).values())
    others = notes - {path}
    links = index.link_counts(others)
    for note in others:
        links[note] = links.get(note, 0) + len(index.linking([note]))
    main = nsmallest(_MAIN_NOTES, others, key=lambda note: (-links[note], note))
    labels = index.labels(main)
    return NoteCommunity(
        name=record.given or record.name.text,
        notes=len(notes),
        map=_map_of(root, number, history.community_of),
        main_notes=[Member(note, labels[note]) for note in main],
    )


def _cluster_if_behind(root: Path, index: Index) -> None:
    """Bring the stored communities up to date with the index."""

    def stamp() -> bytes:
        return f"{index.read_meta('revision')} {file_stamp(history_file(root))}".encode()

    receipt = vault_folder("cache", root) / "clustered-v1"
    if not receipt.is_file() or receipt.read_bytes() != stamp():
        from graphify.graph.communities import with_communities  # it loads numpy

        with_communities(root, index)
        write_atomically(receipt, [stamp()])


def _map_of(root: Path, number: int, community_of: Mapping[str, int]) -> str | None:
    place = place_for(root, root / OUTPUT_FOLDER)
    if place.is_copy or not place.path.is_dir():
        return None
    from graphify.export.obsidian.pages import match_communities, read_pages

    page = match_communities(read_pages(place), dict(community_of), same_ids=True).get(number)
    return normalise(page.path) if page else None
