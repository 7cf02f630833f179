"""A Python package's call edges, against jedi. The calls are found with `ast`, so our parser has no say in them."""

import ast
import random
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import jedi
import networkx

SAMPLE = 300
JEDI_CALLS = 1000
SEED = 1


class Shares(NamedTuple):
    agreed: float  # of our EXTRACTED edges
    unanswered: float  # of the same; these do not count as agreed
    found: float  # of jedi's calls, as EXTRACTED edges
    guessed: float  # of the same, as any edges


class Call(NamedTuple):
    caller: str
    path: str
    line: int
    column: int


def compare(package: Path, graph: networkx.MultiDiGraph) -> Shares:
    oracle, chance = Oracle(package), random.Random(SEED)
    edges = {(source, to): one for source, to, one in graph.edges(data=True) if one["relation"] == "calls"}
    sure = {pair for pair, one in edges.items() if one["confidence"] == "EXTRACTED" and pair[1] in oracle.symbols}
    at_line = defaultdict(list)
    for call in oracle.calls:
        at_line[call.caller, f"L{call.line}"].append(call)
    agreed = unanswered = 0
    ours = sorted(pair for pair in edges if _is_sure(edges[pair]))
    for pair in chance.sample(ours, SAMPLE):
        answers = [oracle.targets(call) for call in at_line[pair[0], edges[pair]["source_location"]]]
        if any(pair[1] in answer for answer in answers):
            agreed += 1
        else:
            unanswered += not all(answers)
    shuffled = chance.sample(oracle.calls, len(oracle.calls))
    inside = ({(call.caller, to) for to in oracle.targets(call) if to} for call in shuffled)
    known = [*islice(filter(None, inside), JEDI_CALLS)]
    found, guessed = (sum(not pairs.isdisjoint(some) for pairs in known) / len(known) for some in (sure, edges.keys()))
    return Shares(agreed / SAMPLE, unanswered / SAMPLE, found, guessed)


def _is_sure(edge: dict[str, object]) -> bool:
    return edge["confidence"] == "EXTRACTED" and str(edge["source_file"]).endswith(".py")


class Oracle:
    def __init__(self, package: Path) -> None:
        self._package = package
        # Without site-packages, where the package itself and stubs for it are installed.
        self._project = jedi.Project(package.parent, sys_path=[str(package.parent), sysconfig.get_path("stdlib")])
        self._defined: dict[tuple[Path, int], str] = {}
        self.calls: list[Call] = []
        for file in sorted(package.rglob("*.py")):
            self.calls += self._walk(ast.parse(file.read_bytes()), file, file.relative_to(package).as_posix())
        self.symbols = set(self._defined.values())

    def targets(self, call: Call) -> set[str]:
        """The ids of what is called, with an empty one for anything outside the package."""
        script = jedi.Script(path=self._package / call.path, project=self._project)
        try:
            names = script.goto(call.line, call.column, follow_imports=True)
            if not any(name.type in ("class", "function") for name in names):  # a variable: what does it hold?
                names = script.infer(call.line, call.column)
        except KeyError:  # in a long run, jedi's cache drops a file that it still needs
            return set()
        callables = [name for name in names if name.type in ("class", "function")]
        return {self._defined.get((name.module_path, name.line), "") for name in callables}

    def _walk(self, node: ast.AST, file: Path, owner: str) -> Iterator[Call]:
        """A decorator counts as a call by what it decorates."""
        called = [node.func] if isinstance(node, ast.Call) else []
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            owner = self._defined[file, node.lineno] = owner + ("." if "::" in owner else "::") + node.name
            called = node.decorator_list
        for name in called:
            if isinstance(name, ast.Name | ast.Attribute):
                yield Call(owner, owner.partition("::")[0], name.end_lineno, name.end_col_offset - 1)
        for child in ast.iter_child_nodes(node):
            yield from self._walk(child, file, owner)
