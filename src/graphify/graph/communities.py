"""Put the whole graph together: nodes and links with their PageRank and their named communities."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from colorsys import hls_to_rgb
from pathlib import Path

from graphify.graph.algorithms import Method
from graphify.graph.carry_over import ISLANDS, UNLINKED, carry_over
from graphify.graph.history import History, Record, history_file, read_history, write_history
from graphify.graph.model import Attributes, Community, Graph, Nodes
from graphify.graph.naming import Namer
from graphify.graph.ties import ties_and_pagerank
from graphify.graph.whole_files import between_files, homes_of, with_symbols
from graphify.notes.paths import UNRESOLVED, is_file, title_of

_GOLDEN_TURN = 0.381966  # steps of this much around the colour wheel stay as far apart as can be
_GREY = "#868d96"

# From each node's community, and whether the ids are the last build's, to the user's names. "" takes one back.
GivenNames = Callable[[dict[str, int], bool], dict[int, str]]


def with_communities(
    root: Path,
    nodes: Nodes,
    links: list[Attributes],
    method: Method | None = None,
    fresh: bool = False,
    given_names: GivenNames | None = None,
) -> Graph:
    """Without a `method`, the one of the last build holds."""
    ties, pagerank = ties_and_pagerank(nodes, links)
    homes = homes_of(nodes)
    outer_ties = between_files(ties, homes)
    namer = Namer(nodes, outer_ties, homes)
    last = read_history(history_file(root), fresh)
    history = carry_over(last, outer_ties, method or last.method, namer.title_words)
    community_of = {node: history.community_of[homes.get(node, node)] for node in nodes}
    if given_names:
        given = given_names(community_of, bool(last.records))
        records = {number: one._replace(given=given.get(number, one.given)) for number, one in history.records.items()}
        history = history._replace(records=records)

    members, outer, ranks = defaultdict(list), defaultdict(list), with_symbols(pagerank, homes)
    for node in sorted(nodes, key=lambda node: -ranks[node]):
        members[community_of[node]].append(node)
        if node not in homes:
            outer[community_of[node]].append(node)
    history = history._replace(records=_named(history, outer, namer))
    if fresh or history != last:
        write_history(history_file(root), history)

    names = {number: record.given or record.name for number, record in history.records.items()}
    for node, attributes in nodes.items():
        community = community_of[node]
        attributes.update(community=community, community_name=names[community], pagerank=pagerank[node])
    parents = _parents(history, outer, namer)
    communities = [
        Community(
            number, names[number], _GREY if loose else _color(number), parents.get(family), members[number], bool(loose)
        )
        for number, (_, _, family, loose, _) in history.records.items()
    ]
    communities.sort(key=lambda community: (community.loose, -len(community.members), community.id))
    return Graph(nodes, links, ties, communities)


def _named(history: History, members: dict[int, list[str]], namer: Namer) -> dict[int, Record]:
    """A name goes when a node that it came from leaves, so the title of a deleted or private note cannot linger."""
    records = {
        number: record._replace(name=record.loose or record.name)
        for number, record in history.records.items()
        if record.loose
        or (record.name and all(history.community_of.get(node) == number for node in record.named_after))
    }
    taken = {UNLINKED, ISLANDS, *(record.name for record in records.values())}
    taken.update(record.given for record in history.records.values() if record.given)
    for number, record in history.records.items():
        if number not in records:
            sources = [node for node in members[number] if not _is_ghost(node, record.named_after)]
            name, named_after = namer.name(sources or members[number], taken)
            records[number] = record._replace(name=name, named_after=named_after)
            taken.add(name)
    return records


def _is_ghost(node: str, files: Iterable[str]) -> bool:
    """Links to a deleted file leave a node with its title, after its folder if they spell that out."""
    title = title_of(node).rpartition("/")[2]
    return node.startswith(UNRESOLVED) and any(is_file(file) and title_of(file).casefold() == title for file in files)


def _parents(history: History, members: dict[int, list[str]], namer: Namer) -> dict[int | None, str]:
    families: defaultdict[int, list[str]] = defaultdict(list)
    for number, record in sorted(history.records.items()):
        if record.family is not None:
            families[record.family] += members[number]
    names: dict[int | None, str] = {}
    for family, nodes in families.items():
        names[family] = namer.name(sorted(nodes), set(names.values()))[0]
    return names


def _color(community: int) -> str:
    lightness, saturation = ((0.50, 0.62), (0.42, 0.55), (0.58, 0.66))[community // 8 % 3]
    hue = (0.59 + community * _GOLDEN_TURN) % 1
    red, green, blue = hls_to_rgb(hue, lightness, saturation)
    # Yellows and greens are darkened, so that white text can be read on every colour.
    shade = min(1, (0.27 / (0.21 * red**2 + 0.72 * green**2 + 0.07 * blue**2)) ** 0.5)
    return "#" + "".join(f"{round(part * shade * 255):02x}" for part in (red, green, blue))
