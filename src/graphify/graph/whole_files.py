"""Communities are made of whole files: a symbol is wherever its file is."""

from collections import Counter, defaultdict
from math import sqrt

from graphify.graph.model import Nodes, Ties

_SAME_FOLDER = 0.2


def homes_of(nodes: Nodes) -> dict[str, str]:
    """The file of each symbol. A program in one file has no parts but its symbols, so there they stand alone."""
    homes = {node: about["source_file"] for node, about in nodes.items() if about["kind"] == "symbol"}
    return homes if len(set(homes.values())) > 1 else {}


def between_files(ties: Ties, homes: dict[str, str]) -> Ties:
    """A file takes over its symbols' ties. Many add up to less than their sum, or code would outweigh all notes."""
    if not homes:
        return ties
    squares: dict[str, defaultdict[str, float]] = {node: defaultdict(float) for node in ties if node not in homes}
    for node, near in ties.items():
        own = squares[home := homes.get(node, node)]
        for other, tie in near.items():
            if (far := homes.get(other, other)) != home:
                own[far] += tie * tie
    outer = {node: {other: round(sqrt(total), 9) for other, total in near.items()} for node, near in squares.items()}
    # A script that nothing imports goes with the largest file in its folder.
    largest: dict[str, str] = {}
    for file, _ in Counter(homes.values()).most_common():
        if (host := largest.setdefault(file.rpartition("/")[0], file)) != file and not squares[file]:
            outer[file][host] = outer[host][file] = _SAME_FOLDER
    return outer


def with_symbols(pagerank: dict[str, float], homes: dict[str, str]) -> dict[str, float]:
    """Rank drains from a file into its symbols, so theirs counts for it too."""
    ranks = dict(pagerank)
    for symbol, file in homes.items():
        ranks[file] += pagerank[symbol]
    return ranks
