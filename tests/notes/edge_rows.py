"""A vault's graph in forms that fit in a table of cases."""


def edges(vault, *keys):
    """For each edge its source, its target and the attributes named, in order."""
    found = vault.graph().edges(data=True)
    return sorted((source, target, *(edge[key] for key in keys)) for source, target, edge in found)


def targets(vault):
    """Where the edges point, with missing notes and tags spelled `name` and `#name`."""
    return sorted(short(target) for _, target in edges(vault))


def short(node):
    return node.removeprefix("unresolved:").replace("tag:", "#", 1)
