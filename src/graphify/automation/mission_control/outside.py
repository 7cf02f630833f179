"""Limit what a server shows to the vault itself. The index also covers joined folders and targets of symbolic links."""

import os
from contextlib import suppress
from dataclasses import replace
from heapq import nlargest
from itertools import takewhile
from pathlib import Path, PurePosixPath

from graphify.agent.learnings.actions import WaitingProposal, waiting_proposals
from graphify.errors import GraphifyError
from graphify.graph.model import Community, Graph, Nodes
from graphify.index.database import Index
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, shown_text
from graphify.notes.paths import normalise
from graphify.recall.evidence import Evidence, evidence_as_meant
from graphify.recall.hit import Hit
from graphify.recall.rank import Question
from graphify.recall.related import Related, related_to
from graphify.recall.typos import recall_as_meant
from graphify.support.credentials import is_credential_file
from graphify.support.paths import long_path


class ServedReader(Reader):
    """A reader that withholds private files, and the paths in `outside`.

    While the index lags, those include the files that changed since. The `edited` ones may be read from the disk.
    """

    def __init__(
        self,
        root: Path,
        index: Index,
        outside: frozenset[str],
        *,
        edited: frozenset[str] = frozenset(),
        revision: str = "",
    ) -> None:
        super().__init__(root, index, Path.home())  # the server's working folder must not decide the project
        self.outside = outside
        self.edited = edited
        self.revision = revision  # changes whenever what is served does

    def may_read(self, path: str) -> bool:
        """Return whether the file may be shown as it is on the disk."""
        return path in self.edited or self.serves(path)

    def serves(self, path: str) -> bool:
        """Return whether the path is a visible file inside the vault."""
        return self.index.has_file(path, hidden=False) and path not in self.outside

    def withholds(self, node: str) -> bool:
        """Return whether the node is a private or outside file, or a symbol in one. Tags and missing notes are not."""
        path = node if node in self.outside else node.partition("::")[0]
        return self.index.has_file(path, hidden=True) or path in self.outside

    def evidence(self, question: Question) -> Evidence:
        """Return the passages that may answer, of the notes inside the vault, which alone can correct a typo."""
        withheld = self.index.paths(paths=self.outside)
        return evidence_as_meant(self.index, self.root, self._inside(question), withheld)

    def recall(self, question: Question) -> list[Hit]:
        """Return the hits among the notes inside the vault, which alone can correct a typo."""
        withheld = self.index.paths(paths=self.outside)
        return [self.redacted(hit) for hit in recall_as_meant(self.index, self.root, self._inside(question), withheld)]

    def _inside(self, question: Question) -> Question:
        if not self.outside:
            return question
        wanted = question.scope.wanted(self.index)
        if wanted is None:
            wanted = self.index.paths(searchable=True)
        among = {note: path for note, path in wanted.items() if path not in self.outside}
        return question._replace(scope=question.scope._replace(among=among))

    def redacted(self, hit: Hit) -> Hit:
        """Return the hit without a withheld successor, and with its route cut after the last withheld node."""
        via = list(takewhile(lambda node: not self.withholds(node), reversed(hit.via)))[::-1]
        is_withheld = hit.superseded_by and self.withholds(hit.superseded_by)
        newer = None if is_withheld else hit.superseded_by
        labels = {node: label for node, label in hit.labels.items() if node in (*via, newer)}
        return replace(hit, via=via, superseded_by=newer, labels=labels)

    def related(self, path: str, k: int) -> list[Related] | None:
        """Return a served note's related notes, of which none is outside or has an outside file in its reason."""
        return related_to(self.index, self.root, path, k, withheld=self.outside) if self.serves(path) else None

    def title_and_text(self, path: str) -> tuple[str, str] | None:
        """Return a note's title and text. Every refusal is None, or it would tell which notes are private."""
        with suppress(GraphifyError):
            if self.may_read(path):
                return self.index.titles([path])[path], shown_text(self, path)
        return None

    def newest_memories(self, limit: int) -> list[tuple[Memory, str, str]]:
        """Return active memories with title and text. Each is dated by the day, so in one the file's time decides."""

        def order(memory: Memory) -> tuple[str, float]:
            with suppress(OSError):
                return memory.created or "", long_path(self.root / self.on_disk(memory.path)).stat().st_mtime
            return "", 0

        memories = [memory for memory in find_memories(self.index, self.settings) if memory.active]
        memories = [memory for memory in memories if memory.path not in self.outside or memory.path in self.edited]
        since = min(nlargest(limit, (memory.created or "" for memory in memories)), default="")
        newest = nlargest(limit, (memory for memory in memories if (memory.created or "") >= since), order)
        titles = self.index.titles(memory.path for memory in newest)
        return [(memory, titles[memory.path], memory_text(self, memory)) for memory in newest]

    def proposals(self) -> list[WaitingProposal]:
        """Return the waiting proposals, without evidence from withheld files."""
        shown = []
        for waiting in waiting_proposals(self):
            proposal = waiting.proposal
            if proposal.subject and any(self.withholds(item.path) for item in proposal.evidence):
                continue  # the review's text is made of its evidence
            evidence = [item for item in proposal.evidence if not item.path or self.serves(item.path)]
            shown.append(waiting._replace(proposal=replace(proposal, evidence=evidence)))
        return shown


def outside_paths(root: Path, index: Index) -> frozenset[str]:
    """Return the indexed paths that may not be served: credentials, and all that do not lead to a file in the vault."""
    known = set(index.paths(hidden=False).values())
    holders = {path.rpartition("/")[0] for path in known}
    folders = {folder.as_posix() for holder in map(PurePosixPath, holders) for folder in (holder, *holder.parents)}
    real = set()
    links = {}
    waiting = [("", str(root))]
    while waiting:  # this follows no link, so it never comes upon what lies behind one
        prefix, folder = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:  # it was moved since the scan
            continue
        for entry in entries:
            path = prefix + normalise(entry.name)
            if entry.is_symlink():
                links[path] = Path(os.path.realpath(entry))
            elif path in folders and entry.is_dir():
                waiting.append((f"{path}/", entry.path))
            elif path in known and not is_credential_file(path):
                real.add(path)
    inside = {path: file.relative_to(root) for path, file in links.items() if file.is_relative_to(root)}
    harmless = {path for path, file in inside.items() if normalise(file.as_posix()) in real}
    return frozenset(known - (real - links.keys()) - harmless)


def graph_without(graph: Graph, outside: frozenset[str]) -> Graph:
    """Return the graph without those files, their symbols and concepts, and the tags and missing notes of theirs."""
    if not outside:
        return graph
    kept = {node for node, about in graph.nodes.items() if about["source_file"] not in outside}
    links = [
        link for link in graph.links if link["source_file"] not in outside and {link["source"], link["target"]} <= kept
    ]
    linked = {link["target"] for link in links}
    nodes = {node: about for node, about in graph.nodes.items() if node in (kept if about["source_file"] else linked)}
    links = [link for link in links if link["source"] in nodes]
    adjacency = {node: {end: weight for end, weight in graph.adjacency[node].items() if end in nodes} for node in nodes}
    return graph._replace(nodes=nodes, links=links, adjacency=adjacency, communities=_communities_within(graph, nodes))


def _communities_within(graph: Graph, nodes: Nodes) -> list[Community]:
    """Cut the communities down to `nodes`. One that loses a member is renamed, since it may be named after it."""
    smaller = [community for community in graph.communities if not all(node in nodes for node in community.members)]
    renamed = {community.id for community in smaller if not community.loose}
    families = {community.parent for community in smaller}
    communities = []
    for community in graph.communities:
        if members := [node for node in community.members if node in nodes]:
            name = nodes[members[0]]["label"] if community.id in renamed else community.name
            parent = None if community.parent in families else community.parent
            communities.append(community._replace(name=name, parent=parent, members=members))
    return communities
