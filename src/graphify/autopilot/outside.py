"""The index reaches further than the server may: into joined folders, and wherever a symbolic link leads."""

import os
from pathlib import Path, PurePosixPath

from graphify.credentials import is_credential_file
from graphify.graph.model import Community, Graph, Nodes
from graphify.index.database import Index
from graphify.notes.paths import normalise
from graphify.recall.rank import Question


def outside_paths(root: Path, db: Index) -> frozenset[str]:
    """A file may be served only if it really lies in the vault, and is not excluded, private or for credentials."""
    known = {path for (path,) in db.execute("SELECT path FROM files WHERE NOT hidden")}
    holders = {path.rpartition("/")[0] for path in known}
    folders = {one.as_posix() for holder in map(PurePosixPath, holders) for one in (holder, *holder.parents)}
    real, links = set(), {}
    waiting = [("", str(root))]
    while waiting:  # this follows no link, so it never comes upon what lies behind one
        prefix, folder = waiting.pop()
        for entry in _entries(folder):
            path = prefix + normalise(entry.name)
            if entry.is_symlink():
                links[path] = Path(os.path.realpath(entry))
            elif path in folders and entry.is_dir():
                waiting.append((f"{path}/", entry.path))
            elif path in known and not is_credential_file(path):
                real.add(path)
    harmless = {
        path
        for path, file in links.items()
        if file.is_relative_to(root) and normalise(file.relative_to(root).as_posix()) in real
    }
    return frozenset(known - (real - links.keys()) - harmless)


def kept_inside(question: Question, db: Index, outside: frozenset[str]) -> Question:
    if not outside:
        return question
    wanted = question.scope.wanted(db)
    if wanted is None:
        wanted = dict(db.execute("SELECT id, path FROM files JOIN searchable USING (id)"))
    among = {note: path for note, path in wanted.items() if path not in outside}
    return question._replace(scope=question.scope._replace(among=among))


def without(graph: Graph, outside: frozenset[str]) -> Graph:
    """Also without the symbols and concepts of those files, and the tags and missing notes that only they name."""
    if not outside:
        return graph
    kept = {node for node, about in graph.nodes.items() if about["source_file"] not in outside}
    links = [
        link for link in graph.links if link["source_file"] not in outside and {link["source"], link["target"]} <= kept
    ]
    linked = {link["target"] for link in links}
    nodes = {node: about for node, about in graph.nodes.items() if node in (kept if about["source_file"] else linked)}
    links = [link for link in links if link["source"] in nodes]
    ties = {node: {other: tie for other, tie in graph.ties[node].items() if other in nodes} for node in nodes}
    return graph._replace(nodes=nodes, links=links, ties=ties, communities=_communities_within(graph, nodes))


def _communities_within(graph: Graph, nodes: Nodes) -> list[Community]:
    """One that loses a member may be named after it, so it takes the name of the first that stays."""
    smaller = [one for one in graph.communities if not all(node in nodes for node in one.members)]
    renamed, families = {one.id for one in smaller if not one.loose}, {one.parent for one in smaller}
    communities = []
    for one in graph.communities:
        if members := [node for node in one.members if node in nodes]:
            name = nodes[members[0]]["label"] if one.id in renamed else one.name
            parent = None if one.parent in families else one.parent
            communities.append(one._replace(name=name, parent=parent, members=members))
    return communities


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:  # it was moved since the scan
        return []
