"""Find what is worth telling about a graph: its hubs, bridges and gaps."""

from collections import Counter, defaultdict
from heapq import nlargest

from graphify.graph.model import Graph, is_bare_attachment, was_read

LinksBetween = Counter[tuple[int, int]]  # how many pairs of nodes join two communities


def hubs(graph: Graph, count: int) -> list[tuple[str, int]]:
    """Return the nodes with most neighbours, and how many."""
    degrees = {node: len(neighbours) for node, neighbours in graph.adjacency.items() if len(neighbours) > 1}
    candidates = [node for node in degrees if not is_bare_attachment(graph.nodes[node])]
    return [(node, degrees[node]) for node in nlargest(count, candidates, key=degrees.__getitem__)]


def bridges(graph: Graph, between: LinksBetween, count: int) -> list[tuple[str, list[int]]]:
    """Return the files that carry much of what joins their community to others, each with those communities."""
    scores = {}
    reach = {}
    community_of = {node: attributes["community"] for node, attributes in graph.nodes.items()}
    for node, attributes in graph.nodes.items():
        if was_read(attributes) and attributes["kind"] != "canvas":
            own = attributes["community"]
            reached: dict[int, int] = {}
            for neighbour in graph.adjacency[node]:
                if (other := community_of[neighbour]) != own:
                    reached[other] = reached.get(other, 0) + 1
            # A list of everything touches all communities and explains none.
            if 0 < len(reached) <= 5:
                scores[node] = sum([links * links / between[own, other] for other, links in reached.items()])
                reach[node] = reached
    best = nlargest(count, scores, key=scores.__getitem__)
    return [(node, [community_of[node], *nlargest(2, reach[node], key=reach[node].__getitem__)]) for node in best]


def most_wanted(graph: Graph) -> list[tuple[str, int]]:
    """Return the missing notes, and how many notes link each."""
    unresolved = [node for node in graph.nodes if graph.nodes[node]["kind"] == "unresolved"]
    missing = [node for node in unresolved if not graph.is_wiki_link_tag(node)]
    return sorted([(node, len(graph.adjacency[node])) for node in missing], key=lambda entry: -entry[1])


def orphans(graph: Graph) -> list[str]:
    """Return the notes with no link. As in Obsidian, a link to a missing note counts, and tags and guesses do not."""
    linked = set()
    for link in graph.links:
        if link["relation"] not in ("tagged", "mentions", "relates") and link["source"] != link["target"]:
            linked.add(link["source"])
            linked.add(link["target"])
    return [node for node in graph.nodes if graph.nodes[node]["kind"] == "note" and node not in linked]


def main_concepts(graph: Graph) -> list[tuple[str, int]]:
    """Return the concepts, and how many neighbours each has."""
    concepts = [(node, len(near)) for node, near in graph.adjacency.items() if graph.nodes[node]["kind"] == "concept"]
    return sorted(concepts, key=lambda entry: -entry[1])


def links_between(graph: Graph) -> LinksBetween:
    """Count the pairs of nodes that join each two communities, in both orders."""
    community_of = {node: attributes["community"] for node, attributes in graph.nodes.items()}
    neighbours: defaultdict[int, list[str]] = defaultdict(list)
    for node, near in graph.adjacency.items():
        neighbours[community_of[node]] += near
    between = LinksBetween()
    for own, near_members in neighbours.items():
        for other, count in Counter(map(community_of.__getitem__, near_members)).items():
            between[own, other] = count
    return between
