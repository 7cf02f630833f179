"""Treat a tag and a link to a missing note of its name as one topic.

A memory has `#auth` and `[[auth]]`, so that the link is ready for a page on it. Obsidian sees two nodes, and so does
graph.json. Whatever people read or search has only the tag.
"""

from collections.abc import Collection, Iterable, Mapping

from graphify.graph.model import Attributes, Graph, Nodes
from graphify.index.database import Index
from graphify.notes.paths import TAG, TAG_FOLDER, tag_named_by, unresolved_id


def _link_spellings(tags: Iterable[str]) -> dict[str, str]:
    """Return the ids that links to the tags would have, as `[[auth]]` or `[[tags/auth]]`, each with its tag."""
    names = {tag.removeprefix(TAG): tag for tag in sorted(tags, reverse=True)}
    return {unresolved_id(folder + name): tag for folder in (TAG_FOLDER, "") for name, tag in names.items()}


def tag_links(nodes: Collection[str]) -> dict[str, str]:
    """Return the missing notes among the nodes that stand for a tag among them, each with that tag."""
    spellings = _link_spellings(node for node in nodes if node.startswith(TAG))
    return {link: tag for link, tag in spellings.items() if link in nodes}


def indexed_tag_links(index: Index) -> dict[str, str]:
    """Return the `tag_links` of the vault, without reading its graph."""
    spellings = _link_spellings(index.all_tags())
    return {link: spellings[link] for link in index.linked(spellings)}


def topic_of(index: Index, node: str) -> str:
    """Return the tag that a missing note stands for, or else the node itself."""
    tag = tag_named_by(node)
    return tag if tag and index.is_linked(tag) else node


def spellings_of(node: str) -> list[str]:
    """Return the node, and for a tag also the missing notes that would stand for it."""
    return [node, *_link_spellings([node])] if node.startswith(TAG) else [node]


def joined(graph: Graph) -> Graph:
    """Return the graph with each tag link folded into its tag, and without its `links`: `joined_links` gives those.

    `graph` stays as it is.
    """
    if not (tag_of := tag_links(graph.nodes)):
        return graph._replace(links=[])
    communities = [
        community._replace(members=[node for node in community.members if node not in tag_of])
        for community in graph.communities
    ]
    adjacency = {node: neighbours for node, neighbours in graph.adjacency.items() if node not in tag_of}
    return Graph(_joined_nodes(graph, tag_of), links=[], adjacency=adjacency, communities=communities)


def _joined_nodes(graph: Graph, tag_of: Mapping[str, str]) -> Nodes:
    """Give each tag its links' rank, and each note the tags that it only links."""
    nodes = {node: about for node, about in graph.nodes.items() if node not in tag_of}
    for missing, tag in tag_of.items():
        nodes[tag] = nodes[tag] | {"pagerank": nodes[tag]["pagerank"] + graph.nodes[missing]["pagerank"]}
    for link in graph.links:
        if link["target"] in tag_of and "tags" in (note := nodes[link["source"]]):
            name = tag_of[link["target"]].removeprefix(TAG)
            nodes[link["source"]] = note | {"tags": sorted({*note["tags"], name})}
    return nodes


def joined_links(nodes: Nodes, links: list[Attributes]) -> list[Attributes]:
    """Point the links at the tags. A note that has both the tag and a plain link to it keeps only the tag."""
    tag_of = tag_links(nodes)
    ends = {*tag_of, *tag_of.values()}
    others = [link for link in links if link["target"] not in ends]
    of_topics = [link for link in links if link["target"] in ends]
    to_tags: dict[tuple[str, str, str], Attributes] = {}
    for link in sorted(of_topics, key=lambda link: link["target"] in tag_of):  # the tags themselves first
        source = link["source"]
        target: str = tag_of.get(link["target"]) or link["target"]
        if link["key"] != "links_to" or (source, target, "tagged") not in to_tags:
            to_tags.setdefault((source, target, link["key"]), link | {"target": target})
    return others + list(to_tags.values())
