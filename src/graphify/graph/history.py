"""Keep communities stable: store what a build decided, and change as little of it as the next graph allows."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from math import inf
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from graphify import feedback
from graphify.folders import vault_folder
from graphify.graph.algorithms import (
    ALGORITHMS,
    Clusters,
    Group,
    Method,
    find_clusters,
    modularity,
    pulls,
    size_limits,
    stands_apart,
    without_hubs,
)
from graphify.graph.model import Ties
from graphify.notes.paths import is_file, title_of
from graphify.state_files import DamagedError, read_state_file, write_state_file

HISTORY_VERSION = 1
UNLINKED, ISLANDS = "Unlinked", "Small groups"

_WORTH_A_CHANGE = 0.03  # in modularity; two runs on almost the same graph differ by up to a third of this
_ESTRANGED = 2  # a node moves when it is tied more than this many times as strongly to another community
_MAX_GROWTH = 1.3  # beyond the size limit


class Record(NamedTuple):
    """One community."""

    name: str = ""
    named_after: tuple[str, ...] = ()  # the name holds for as long as these nodes are members
    family: int | None = None  # shared by the parts of a community that was split
    loose: str = ""  # the name, if this only gathers nodes that belong nowhere
    given: str = ""  # the user's name for it, which is shown in place of ours


class History(NamedTuple):
    method: Method
    records: dict[int, Record]
    community_of: dict[str, int]
    lodgers: frozenset[str]  # nodes that were only put beside their neighbours, and never clustered
    signatures: dict[str, int]  # of each node's ties, to tell whose have changed
    drift: int  # how many such changes there were since the communities were last checked against new ones
    next_id: int  # an id is never given twice


def history_file(root: Path) -> Path:
    return vault_folder("state", root) / "communities.json"


def maps_file(root: Path) -> Path:
    """Exists once maps have been written, in which the user may rename a community."""
    return vault_folder("state", root) / "maps.json"


def no_history() -> History:
    return History(Method(), {}, {}, frozenset(), {}, 0, 0)


def read_history(path: Path, fresh: bool = False) -> History:
    """With `fresh` there is none, but a later version's file is still an error, so that it is not written over."""
    try:
        history = read_state_file(path, HISTORY_VERSION, _parse)
    except DamagedError as error:
        if not fresh:
            feedback.warn(f"{error}; communities get new ids and names")
        return no_history()
    return history if history and not fresh else no_history()


def _parse(stored: dict[str, Any]) -> History:
    given = stored.get("given", {})
    records = {
        int(key): Record(name, tuple(after), family, loose, given.get(key, ""))
        for key, (name, after, family, loose) in stored["records"].items()
    }
    history = History(
        Method(stored["algorithm"], float(stored["resolution"])),
        records,
        {node: community for node, (community, _) in stored["nodes"].items()},
        frozenset(stored["lodgers"]),
        {node: signature for node, (_, signature) in stored["nodes"].items()},
        int(stored["drift"]),
        int(stored["next_id"]),
    )
    if not _is_sound(history):
        raise ValueError
    return history


def write_history(path: Path, history: History) -> None:
    stored = {
        **history.method._asdict(),
        "drift": history.drift,
        "next_id": history.next_id,
        "lodgers": sorted(history.lodgers),
        "records": {str(key): record[:4] for key, record in history.records.items()},
        "given": {str(key): record.given for key, record in history.records.items() if record.given},
        "nodes": {node: (community, history.signatures[node]) for node, community in history.community_of.items()},
    }
    write_state_file(path, HISTORY_VERSION, stored)


def _is_sound(history: History) -> bool:
    method, records = history.method, history.records
    return (
        method.algorithm in ALGORITHMS
        and 0 < method.resolution < inf
        and all(type(community) is int and community in records for community in history.community_of.values())
        and all(type(signature) is int for signature in history.signatures.values())
        and all(
            0 <= number < history.next_id
            and all(isinstance(text, str) for text in (name, loose, given, *named_after))
            and isinstance(family, int | None)
            for number, (name, named_after, family, loose, given) in records.items()
        )
    )


def carry_over(last: History, all_ties: Ties, method: Method, title_words: Callable[[str], Iterable[str]]) -> History:
    signatures = {node: crc32("\0".join(sorted(near)).encode()) for node, near in all_ties.items()}
    if signatures == last.signatures and method == last.method:
        return last
    ties = without_hubs(all_ties)
    changed = [node for node in ties if signatures[node] != last.signatures.get(node)]
    drift = last.drift + len(changed)
    now = _follow_renames(last, signatures)._replace(method=method, signatures=signatures, drift=0)
    if method != last.method or not last.records:
        return _adopt(now, find_clusters(ties, method, title_words))
    if drift < size_limits(len(ties))[0]:  # too few changes to have made a new community
        return _mend(now._replace(drift=drift), ties, changed, [])
    clusters = find_clusters(ties, method, title_words)
    kept = _mend(now, ties, changed, [group for family in clusters.families for group in family])
    new = _adopt(now, clusters)
    old_quality, new_quality = (modularity(ties, one.community_of, method.resolution) for one in (kept, new))
    return new if new_quality - old_quality > _WORTH_A_CHANGE or _is_overgrown(kept) else kept


def _follow_renames(last: History, signatures: dict[str, int]) -> History:
    """A new file takes the place of one that has gone, if only they share a title, or else the same neighbours."""
    community_of, successors = dict(last.community_of), {}
    gone = set(filter(is_file, last.signatures.keys() - signatures.keys()))
    new = set(filter(is_file, signatures.keys() - last.signatures.keys()))
    for old, node in _pairs({old: title_of(old) for old in gone}, {node: title_of(node) for node in new}):
        community_of[node] = community_of.pop(old)
        successors[old] = node
    gone, new = gone - successors.keys(), new - set(successors.values())
    for old, node in _pairs({old: last.signatures[old] for old in gone}, {node: signatures[node] for node in new}):
        community_of[node] = community_of.pop(old)
    records = {
        number: record._replace(named_after=tuple(successors.get(node, node) for node in record.named_after))
        for number, record in last.records.items()
    }
    return last._replace(records=records, community_of=community_of)


def _pairs(before: Mapping[str, Hashable], after: Mapping[str, Hashable]) -> list[tuple[str, str]]:
    """Nodes of the two sides that have a mark which no other has."""
    counts = Counter([*before.values(), *after.values()])
    owners = {mark: node for node, mark in before.items() if counts[mark] == 2}
    return sorted((owners[mark], node) for node, mark in after.items() if mark in owners)


def _adopt(last: History, clusters: Clusters) -> History:
    """Take the new groups. Each gets the id and name of the old community that it has most in common with."""
    groups = [
        (group, number if len(family) > 1 else None)
        for number, family in enumerate(clusters.families)
        for group in family
    ]
    groups.sort(key=lambda entry: -len(entry[0]))
    heirs = _heirs([group for group, _ in groups], _settled(last))
    draft = _Draft(last, {})
    for number, (group, family) in enumerate(groups):
        community = heirs[number] if number in heirs else draft.new_id(Record())
        draft.records[community] = draft.records[community]._replace(family=family)
        draft.community_of.update(dict.fromkeys(group, community))
    draft.gather(clusters.islands, ISLANDS)
    draft.gather(clusters.unlinked, UNLINKED)
    return draft.finish(lodgers=())


def _mend(last: History, ties: Ties, changed: list[str], groups: list[Group]) -> History:
    """Keep the old communities, and of `groups` take only new subjects. New and changed nodes look for a place."""
    draft = _Draft(last, {node: community for node, community in _settled(last).items() if ties.get(node)})
    community_of = draft.community_of
    lodgers = {node for node, near in ties.items() if near and (node in last.lodgers or node not in community_of)}
    heirs = _heirs(groups, community_of)
    for number, group in enumerate(groups):
        newcomers = [node for node in group if node not in community_of]
        if len(newcomers) * 2 > len(group):  # a new subject, or an old one that has more than doubled
            community = heirs[number] if number in heirs else draft.new_id(Record())
            community_of.update(dict.fromkeys(newcomers, community))
            lodgers.difference_update(newcomers)
        elif (  # a new subject that came note by note
            number not in heirs
            and len(lodgers.intersection(group)) * 2 > len(group)
            and stands_apart(group, ties, community_of, last.method.resolution)
        ):
            community_of.update(dict.fromkeys(group, draft.new_id(Record())))
            lodgers.difference_update(group)
    for node in changed:
        if node in community_of and (pull := pulls([node], ties, community_of)):
            closest = max(pull, key=pull.__getitem__)
            if pull[closest] > _ESTRANGED * pull.get(community_of[node], 0):
                community_of[node] = closest
    waiting = [node for node, near in ties.items() if near and node not in community_of]
    while placed := {node: pull for node in waiting if (pull := pulls([node], ties, community_of))}:
        community_of.update({node: max(pull, key=pull.__getitem__) for node, pull in placed.items()})
        waiting = [node for node in waiting if node not in placed]
    draft.gather(waiting, ISLANDS)
    draft.gather([node for node, near in ties.items() if not near], UNLINKED)
    return draft.finish(lodgers)


def _heirs(groups: list[Group], old_of: dict[str, int]) -> dict[int, int]:
    """By the number of a group, the old community that it has most in common with. Each has one heir at most."""
    old_sizes = Counter(old_of.values())
    overlaps = [
        (-shared / (len(group) + old_sizes[old] - shared), number, old)
        for number, group in enumerate(groups)
        for old, shared in Counter(old_of[node] for node in group if node in old_of).items()
        if shared * 3 >= min(len(group), old_sizes[old])
    ]
    heirs: dict[int, int] = {}
    for _, number, old in sorted(overlaps):
        if number not in heirs and old_sizes.pop(old, 0):
            heirs[number] = old
    return heirs


def _settled(history: History) -> dict[str, int]:
    return {node: community for node, community in history.community_of.items() if not history.records[community].loose}


def _is_overgrown(history: History) -> bool:
    largest = max(Counter(_settled(history).values()).values(), default=0)
    return largest > _MAX_GROWTH * size_limits(len(history.community_of))[1]


class _Draft:
    def __init__(self, last: History, community_of: dict[str, int]) -> None:
        self.community_of, self.records = community_of, dict(last.records)
        self._last, self._next_id = last, last.next_id

    def new_id(self, record: Record) -> int:
        self.records[self._next_id] = record
        self._next_id += 1
        return self._next_id - 1

    def gather(self, nodes: Group, name: str) -> None:
        if nodes:
            known = [community for community, record in self.records.items() if record.loose == name]
            self.community_of.update(dict.fromkeys(nodes, known[0] if known else self.new_id(Record(loose=name))))

    def finish(self, lodgers: Iterable[str]) -> History:
        records = {community: self.records[community] for community in sorted(set(self.community_of.values()))}
        return self._last._replace(
            records=records, community_of=self.community_of, lodgers=frozenset(lodgers), next_id=self._next_id
        )
