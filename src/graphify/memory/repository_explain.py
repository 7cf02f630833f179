"""Explain a node of a repository's graph, so that the answer agrees with its exports."""

from pathlib import Path

from graphify.graph.communities import with_communities
from graphify.index.refresh import read_index
from graphify.memory.reader import seen_from
from graphify.memory.repository_graph import exporting, searching
from graphify.recall.explain import Explanation, community_of, explain
from graphify.recall.lookup import find_node
from graphify.support.graph_folders import Repository, graph_of


def explain_in_repository(root: Path, repository: Repository, name: str) -> Explanation:
    """Return a node's community as exported, and all its links that the project may see.

    A note that the exports leave out is explained by its place in the vault.
    """
    with searching(root, repository):
        node = read_index(root, lambda index: find_node(index, name), text=False)
    with exporting(root, repository):
        graph = read_index(root, lambda index: with_communities(root, index), text=False)
    if node in graph.nodes:
        with searching(root, repository):
            return explain(root, node, community=community_of(graph, node))
    with graph_of(None), seen_from(root, repository.folder):
        return explain(root, node)
