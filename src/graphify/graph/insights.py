"""What is worth telling about a graph: its hubs, bridges, surprises and gaps."""

from collections import Counter
from heapq import nlargest
from math import sqrt

from graphify.graph.model import Attributes, Graph, is_bare_attachment, is_test, was_read

Between = Counter[tuple[int, int]]  # how many pairs of nodes join two communities


def hubs(graph: Graph, count: int) -> list[tuple[str, int]]:
    """The nodes with most neighbours, and how many."""
    degrees = [
        (node, len(near))
        for node, near in graph.ties.items()
        if len(near) > 1 and not is_bare_attachment(graph.nodes[node])
    ]
    return nlargest(count, degrees, key=lambda entry: entry[1])


def bridges(graph: Graph, between: Between, count: int) -> list[tuple[str, list[int]]]:
    """Files that carry much of what joins their community to others, each with those communities."""
    scores = {}
    for node, near in graph.ties.items():
        if was_read(graph.nodes[node]) and _kind(graph, node) != "canvas":
            own = _community(graph, node)
            reach = Counter([graph.nodes[other]["community"] for other in near])
            del reach[own]
            # A list of everything touches all communities and explains none.
            if reach and len(reach) <= 5:
                score = sum(ties * ties / between[own, other] for other, ties in reach.items())
                scores[node] = score, [own, *(other for other, _ in reach.most_common(2))]
    return [(node, scores[node][1]) for node in nlargest(count, scores, key=lambda node: scores[node][0])]


def surprises(graph: Graph, between: Between, count: int) -> list[Attributes]:
    """Links written between ordinary nodes of communities that otherwise have little to do with each other."""
    sizes = {community.id: len(community.members) for community in graph.communities}
    best: dict[tuple[int, int], tuple[float, Attributes]] = {}
    for link in graph.links:
        source, target = link["source"], link["target"]
        start, end = graph.nodes[source], graph.nodes[target]
        if start["community"] != end["community"] and _may_surprise(link, end) and not is_test(start):
            one, other = sorted((start["community"], end["community"]))
            busiest = max(len(graph.ties[source]), len(graph.ties[target]), 4)
            explained = min(1, len(link["context"].split()) / 12)
            score = sqrt(min(sizes[one], sizes[other]) / busiest) * explained / between[one, other]
            if score > best.get((one, other), (0,))[0]:
                best[one, other] = score, link
    return [link for _, link in nlargest(count, best.values(), key=lambda entry: entry[0])]


def _may_surprise(link: Attributes, target: Attributes) -> bool:
    """A guess that crosses communities is more often wrong than surprising."""
    if link["relation"] in ("calls", "inherits"):
        return bool(link["confidence"] == "EXTRACTED")
    return bool(link["relation"] == "relates" or (link["relation"] == "links_to" and target["kind"] == "note"))


def most_wanted(graph: Graph) -> list[tuple[str, int]]:
    """Missing notes, and how many notes link each."""
    missing = [node for node in graph.nodes if _kind(graph, node) == "unresolved" and not graph.is_wiki_link_tag(node)]
    return sorted([(node, len(graph.ties[node])) for node in missing], key=lambda entry: -entry[1])


def orphans(graph: Graph) -> list[str]:
    """Notes with no link in or out. As in Obsidian, a link to a missing note counts, and tags and guesses do not."""
    linked = {
        end
        for link in graph.links
        if link["relation"] not in ("tagged", "mentions", "relates") and link["source"] != link["target"]
        for end in (link["source"], link["target"])
    }
    return [node for node in graph.nodes if _kind(graph, node) == "note" and node not in linked]


def main_concepts(graph: Graph) -> list[tuple[str, int]]:
    """Concepts, and how many neighbours each has."""
    concepts = [(node, len(near)) for node, near in graph.ties.items() if _kind(graph, node) == "concept"]
    return sorted(concepts, key=lambda entry: -entry[1])


def ties_between(graph: Graph) -> Between:
    community_of = {node: attributes["community"] for node, attributes in graph.nodes.items()}
    return Counter([(community_of[node], community_of[other]) for node, near in graph.ties.items() for other in near])


def _kind(graph: Graph, node: str) -> str:
    kind: str = graph.nodes[node]["kind"]
    return kind


def _community(graph: Graph, node: str) -> int:
    community: int = graph.nodes[node]["community"]
    return community
