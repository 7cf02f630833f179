"""`--no-text`: the shape of a vault, without what its notes say."""

from graphify.graph.model import Graph
from graphify.words import is_unspaced

_MOST_WORDS = 3  # more than this in a property is prose
_MOST_CHARACTERS = 40


def remove_text(graph: Graph) -> None:
    for link in graph.links:
        link["context"] = ""
    for node in graph.nodes.values():
        if properties := node.get("properties"):
            node["properties"] = {name: value for name, value in properties.items() if not _is_prose(value)}


def _is_prose(value: object) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_prose, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str) or (value.startswith("[[") and value.endswith("]]") and "|" not in value):
        return False
    return len(value) > _MOST_CHARACTERS or max(len(value.split()), sum(map(is_unspaced, value)) // 2) > _MOST_WORDS
