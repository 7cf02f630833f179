"""Keep communities stable: store what a build decided, and change as little of it as the next graph allows."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from graphify.graph import algorithms
from graphify.graph.algorithms import ALGORITHMS, ClusteringMethod, Clusters, Group, size_limits, weights_to
from graphify.graph.model import Adjacency
from graphify.notes.paths import is_file, title_of
from graphify.support import feedback
from graphify.support.graph_folders import graph_folder
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

HISTORY_VERSION = 1
UNLINKED = "Unlinked"
ISLANDS = "Small groups"

_MIN_GAIN = 0.03  # in modularity; two runs on almost the same graph differ by up to a third of this
_MOVE_RATIO = 2  # a node moves when it is tied more than this many times as strongly to another community
_MAX_GROWTH = 1.3  # beyond the size limit


class Evidence(NamedTuple):
    """Where a part of a name comes from."""

    key: str  # of a trait; empty in a name from release 0.1.0
    witness: str  # a member that has it
    source: str  # the member that spells it: the witness, or a note that it is linked with


class Name(NamedTuple):
    """An automatic name, with what tells whether it still holds."""

    text: str = ""
    evidence: tuple[Evidence, ...] = ()
    size: int = 0  # of the community when it was named


class CommunityRecord(NamedTuple):
    """What is remembered of one community."""

    name: Name = Name()
    family: int | None = None  # shared by the parts of a community that was split
    loose: str = ""  # the name, if this only gathers nodes that belong nowhere
    given: str = ""  # the user's name for it, which is shown in place of ours
    without_text: Name | None = None  # for `--no-text`, if the name has a word that only the notes' text has
    family_name: Name | None = None


class History(NamedTuple):
    """What the last build decided about communities."""

    method: ClusteringMethod
    records: dict[int, CommunityRecord]
    community_of: dict[str, int]
    provisional: frozenset[str]  # nodes that were only put beside their neighbours, and never clustered
    signatures: dict[str, int]  # of each node's neighbours, to tell whose have changed
    drift: int  # how many such changes there were since the communities were last checked against new ones
    next_id: int  # an id is never given twice


def history_file(root: Path) -> Path:
    """Return the path of a vault's community history."""
    return graph_folder("state", root) / "communities.json"


def maps_file(root: Path) -> Path:
    """Return the path of the file that exists once maps are written, in which the user may rename a community."""
    return graph_folder("state", root) / "maps.json"


def read_history(path: Path, fresh: bool = False) -> History:
    """Return the history, or an empty one. With `fresh` a later version's file is still an error, so it is kept."""
    try:
        history = read_state_file(path, HISTORY_VERSION, _parse)
    except DamagedError as error:
        if not fresh:
            feedback.warn(f"{error}; communities get new ids and names")
        history = None
    if history and not fresh:
        return history
    return History(
        ClusteringMethod(), records={}, community_of={}, provisional=frozenset(), signatures={}, drift=0, next_id=0
    )


def _parse(stored: dict[str, Any]) -> History:
    given = stored.get("given", {})
    sizes = Counter(community for community, _ in stored["nodes"].values())
    records = {}
    for key, (text, named_after, family, loose) in stored["records"].items():
        # Release 0.1.0 stored only the nodes that a name came from.
        earlier = (text, [("", node, node) for node in named_after], sizes[int(key)]), None, None
        name, without_text, family_name = map(_parse_name, stored.get("names", {}).get(key, earlier))
        if not isinstance(text, str):
            raise ValueError
        records[int(key)] = CommunityRecord(
            name or Name(), family, loose, given.get(key, ""), without_text, family_name
        )
    history = History(
        method=ClusteringMethod(stored["algorithm"], float(stored["resolution"])),
        records=records,
        community_of={node: community for node, (community, _) in stored["nodes"].items()},
        provisional=frozenset(stored["lodgers"]),
        signatures={node: signature for node, (_, signature) in stored["nodes"].items()},
        drift=int(stored["drift"]),
        next_id=int(stored["next_id"]),
    )
    if history.method.algorithm not in ALGORITHMS or not 0 < history.method.resolution < inf:
        raise ValueError
    for community, signature in stored["nodes"].values():
        if type(community) is not int or community not in records or type(signature) is not int:
            raise ValueError
    for number, record in records.items():
        has_texts = isinstance(record.loose, str) and isinstance(record.given, str)
        if not (0 <= number < history.next_id and has_texts and isinstance(record.family, int | None)):
            raise ValueError
    return history


def _parse_name(stored: Any) -> Name | None:
    if stored is None:
        return None
    text, evidence, size = stored
    name = Name(text, tuple(map(Evidence._make, evidence)), int(size))
    if not all(isinstance(text, str) for part in ([name.text], *name.evidence) for text in part):
        raise ValueError
    return name


def write_history(path: Path, history: History) -> None:
    """Store the history for the next build."""
    stored = {
        **history.method._asdict(),
        "drift": history.drift,
        "next_id": history.next_id,
        "lodgers": sorted(history.provisional),
        "records": {str(key): (one.name.text, [], one.family, one.loose) for key, one in history.records.items()},
        "names": {str(key): (one.name, one.without_text, one.family_name) for key, one in history.records.items()},
        "given": {str(key): record.given for key, record in history.records.items() if record.given},
        "nodes": {node: (community, history.signatures[node]) for node, community in history.community_of.items()},
    }
    write_state_file(path, HISTORY_VERSION, stored)


def carry_over(
    last: History, links: Adjacency, method: ClusteringMethod, title_words: Callable[[str], Iterable[str]]
) -> History:
    """Decide each node's community, changing as little since the last build as the graph allows."""
    signatures = {node: crc32("\0".join(sorted(weights)).encode()) for node, weights in links.items()}
    if signatures == last.signatures and method == last.method:
        return last
    adjacency = algorithms.without_hubs(links)
    changed = [node for node in adjacency if signatures[node] != last.signatures.get(node)]
    drift = last.drift + len(changed)
    now = _follow_renames(last, signatures)._replace(method=method, signatures=signatures, drift=0)
    if method != last.method or not last.records:
        return _adopt(now, algorithms.find_clusters(adjacency, method, title_words))
    if drift < size_limits(len(adjacency))[0]:  # too few changes to have made a new community
        return _repair(now._replace(drift=drift), adjacency, changed, [])
    clusters = algorithms.find_clusters(adjacency, method, title_words)
    kept = _repair(now, adjacency, changed, [group for family in clusters.families for group in family])
    new = _adopt(now, clusters)
    quality = partial(algorithms.modularity, adjacency, resolution=method.resolution)
    gain = quality(new.community_of) - quality(kept.community_of)
    largest = max(Counter(_settled(kept).values()).values(), default=0)
    is_overgrown = largest > _MAX_GROWTH * size_limits(len(kept.community_of))[1]
    return new if gain > _MIN_GAIN or is_overgrown else kept


def _follow_renames(last: History, signatures: dict[str, int]) -> History:
    """Put a new file in the place of one that has gone, if only they share a title, or else their neighbours."""
    community_of = dict(last.community_of)
    renamed = {}
    gone = set(filter(is_file, last.signatures.keys() - signatures.keys()))
    new = set(filter(is_file, signatures.keys() - last.signatures.keys()))
    for old, node in _unique_matches({old: title_of(old) for old in gone}, {node: title_of(node) for node in new}):
        community_of[node] = community_of.pop(old)
        renamed[old] = node
    gone, new = gone - renamed.keys(), new - set(renamed.values())
    old_signatures = {old: last.signatures[old] for old in gone}
    for old, node in _unique_matches(old_signatures, {node: signatures[node] for node in new}):
        community_of[node] = community_of.pop(old)
    return last._replace(community_of=community_of)


def _unique_matches(before: Mapping[str, Hashable], after: Mapping[str, Hashable]) -> list[tuple[str, str]]:
    """Return the pairs of a node from each side that share a key which no other node has."""
    counts = Counter([*before.values(), *after.values()])
    owners = {key: node for node, key in before.items() if counts[key] == 2}
    return sorted((owners[key], node) for node, key in after.items() if key in owners)


def _adopt(last: History, clusters: Clusters) -> History:
    """Take the new groups. Each gets the id and name of the old community that it has most in common with."""
    families = enumerate(clusters.families)
    groups = [(group, number if len(family) > 1 else None) for number, family in families for group in family]
    groups.sort(key=lambda entry: -len(entry[0]))
    successors = _successors([group for group, _ in groups], _settled(last))
    draft = _Draft(last, {})
    for number, (group, family) in enumerate(groups):
        community = successors[number] if number in successors else draft.new_id(CommunityRecord())
        draft.records[community] = draft.records[community]._replace(family=family)
        draft.community_of.update(dict.fromkeys(group, community))
    draft.gather(clusters.islands, ISLANDS)
    draft.gather(clusters.unlinked, UNLINKED)
    return draft.finish(provisional=())


def _repair(last: History, adjacency: Adjacency, changed: list[str], groups: list[Group]) -> History:
    """Keep the old communities, and of `groups` take only new subjects. New and changed nodes look for a place."""
    draft = _Draft(last, {node: community for node, community in _settled(last).items() if adjacency.get(node)})
    community_of = draft.community_of
    linked = [node for node, weights in adjacency.items() if weights]
    provisional = {node for node in linked if node in last.provisional or node not in community_of}
    successors = _successors(groups, community_of)
    for number, group in enumerate(groups):
        newcomers = [node for node in group if node not in community_of]
        if len(newcomers) * 2 > len(group):  # a new subject, or an old one that has more than doubled
            community = successors[number] if number in successors else draft.new_id(CommunityRecord())
            community_of.update(dict.fromkeys(newcomers, community))
            provisional.difference_update(newcomers)
        elif (  # a new subject that came note by note
            number not in successors
            and len(provisional.intersection(group)) * 2 > len(group)
            and algorithms.stands_apart(group, adjacency, community_of, last.method.resolution)
        ):
            community_of.update(dict.fromkeys(group, draft.new_id(CommunityRecord())))
            provisional.difference_update(group)
    for node in changed:
        if node in community_of and (pull := weights_to([node], adjacency, community_of)):
            closest = max(pull, key=pull.__getitem__)
            if pull[closest] > _MOVE_RATIO * pull.get(community_of[node], 0):
                community_of[node] = closest
    waiting = [node for node in linked if node not in community_of]
    while waiting:
        placed = {node: pull for node in waiting if (pull := weights_to([node], adjacency, community_of))}
        if not placed:
            break
        community_of.update({node: max(pull, key=pull.__getitem__) for node, pull in placed.items()})
        waiting = [node for node in waiting if node not in placed]
    draft.gather(waiting, ISLANDS)
    draft.gather([node for node, weights in adjacency.items() if not weights], UNLINKED)
    return draft.finish(provisional)


def _successors(groups: list[Group], old_of: dict[str, int]) -> dict[int, int]:
    """Return, by group number, the old community that it overlaps most. Each has one successor at most."""
    old_sizes = Counter(old_of.values())
    overlaps = [
        (-shared / (len(group) + old_sizes[old] - shared), number, old)
        for number, group in enumerate(groups)
        for old, shared in Counter(old_of[node] for node in group if node in old_of).items()
        if shared * 3 >= min(len(group), old_sizes[old])
    ]
    successors: dict[int, int] = {}
    for _, number, old in sorted(overlaps):
        if number not in successors and old_sizes.pop(old, 0):
            successors[number] = old
    return successors


def _settled(history: History) -> dict[str, int]:
    return {node: community for node, community in history.community_of.items() if not history.records[community].loose}


class _Draft:
    def __init__(self, last: History, community_of: dict[str, int]) -> None:
        self.community_of = community_of
        self.records = dict(last.records)
        self._last = last
        self._next_id = last.next_id

    def new_id(self, record: CommunityRecord) -> int:
        self.records[self._next_id] = record
        self._next_id += 1
        return self._next_id - 1

    def gather(self, nodes: Group, name: str) -> None:
        if nodes:
            known = [community for community, record in self.records.items() if record.loose == name]
            community = known[0] if known else self.new_id(CommunityRecord(loose=name))
            self.community_of.update(dict.fromkeys(nodes, community))

    def finish(self, provisional: Iterable[str]) -> History:
        records = {community: self.records[community] for community in sorted(set(self.community_of.values()))}
        return self._last._replace(
            records=records, community_of=self.community_of, provisional=frozenset(provisional), next_id=self._next_id
        )
