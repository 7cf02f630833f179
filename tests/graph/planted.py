"""Vaults whose communities are known beforehand."""

import random
from collections import defaultdict


def cluster(subject, size=12, links=4):
    """Notes `<subject>/<subject>-00.md` and on. Each links the one before it and some other earlier ones."""
    chance, titles = random.Random(subject), [f"{subject}-{number:02}" for number in range(size)]
    files = {}
    for number, title in enumerate(titles):
        targets = {*titles[:number][-1:], *chance.sample(titles[:number], min(number, links - 1))}
        files[f"{subject}/{title}.md"] = "".join(f"See [[{target}]].\n" for target in sorted(targets))
    return files


def ring(*subjects, size=12, links=4):
    """A cluster for each subject, with one link to the next."""
    files = {}
    for subject, following in zip(subjects, (*subjects[1:], subjects[0]), strict=True):
        files |= cluster(subject, size, links)
        files[f"{subject}/{subject}-00.md"] += f"Compare [[{following}-01]].\n"
    return files


def community_of(graph):
    return dict(graph.nodes(data="community"))


def communities(graph):
    return {community["id"]: community for community in graph.graph["communities"]}


def looks(graph):
    """What must carry over: each community's name and colour, by id."""
    return {number: (community["name"], community["color"]) for number, community in communities(graph).items()}


def groups(graph):
    """The notes in folders, grouped by community."""
    return _grouped((community, node) for node, community in community_of(graph).items())


def folders(paths):
    """The notes in folders, grouped by folder."""
    return _grouped((path.partition("/")[0], path) for path in paths)


def _grouped(pairs):
    found = defaultdict(list)
    for key, path in pairs:
        if "/" in path:
            found[key].append(path)
    return sorted(map(sorted, found.values()))
