"""Gephi's own importer reads graph.graphml whole."""

import json
import subprocess
from pathlib import Path

import networkx
import pytest

from export import awkward

pytestmark = pytest.mark.integration

HERE = Path(__file__).resolve().parent
JARS = HERE.parents[1] / ".cache" / "gephi"
NOTES = {
    "Dune.md": """---
date: 2024-05-06
rating: 5
price: 9.5
read: true
isbn: 9780441172719
due: 2024-06-01
author: "[[Herbert]]"
editor: "[[Herbert]]"
X: far
Size: large
timeset: never
nodelabel: other
---
By [[Herbert#Life]]. ![[Herbert]]

author:: [[Herbert]]
pages:: 412
""",
    "Herbert.md": "---\nprice: 3\n---\n# Life\n",
}


def imported(file):
    assert any(JARS.glob("*.jar")), "Gephi has not been fetched; run `make .cache/gephi/fetched`"
    options = ["-XX:TieredStopAtLevel=1", "-Djava.awt.headless=true", f"-Duser.home={Path.home()}"]
    command = ["java", *options, "-cp", JARS / "*", HERE / "gephi" / "Import.java", file]
    run = subprocess.run(command, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_gephi_keeps_every_edge_column_colour_and_place(make_vault):
    vault = make_vault(awkward.FILES | NOTES)
    file = vault.build(formats=["graphml"]).out / "graph.graphml"
    gephi, written = imported(file), networkx.read_graphml(file, force_multigraph=True)
    nodes = {node.pop("Id"): node for node in gephi["nodes"]}
    assert gephi["issues"] == []
    assert (len(nodes), len(gephi["edges"])) == (len(vault.graph()), len(vault.graph().edges))

    parallel = [edge["Label"] for edge in gephi["edges"] if edge["target"] == "Herbert.md"]
    assert sorted(parallel) == ["embeds", "links_to", "links_to:author", "property:author", "property:editor"]
    for edge in gephi["edges"]:
        assert edge.pop("directed")
        link = written.edges[edge.pop("source"), edge.pop("target"), edge["key"]]
        del edge["Id"]
        assert {name.lower(): value for name, value in edge.items()} == as_gephi_holds(link)

    types = {"rating": "Integer", "price": "Double", "read": "Boolean", "isbn": "Long", "author": "String"}
    types |= {"date": "String", "date_number": "Integer", "due_number": "Integer", "properties.X": "String"}
    assert gephi["columns"].items() >= types.items()
    assert nodes["Dune.md"].items() >= {"rating": 5, "pages": 412, "read": True, "date_number": 20240506}.items()

    # Gephi scales the picture, and its nodes, to a size of its own.
    for axis in ("x", "y", "size"):
        ours = stretched([written.nodes[node].pop(axis) for node in nodes])
        assert stretched([node["look"][axis] for node in nodes.values()]) == pytest.approx(ours, abs=1e-4)
    for node, held in nodes.items():
        about = written.nodes[node]
        assert (held.pop("Label"), f"#{held.pop('look')['rgb']:06x}") == (about.pop("label"), about.pop("color"))
        expected = {name: value for name, value in about.items() if name not in ("r", "g", "b", "shape_type")}
        assert held == as_gephi_holds(expected)


def as_gephi_holds(row):
    """Gephi leaves out blank text and `null`, and takes `INF` for infinity in any text but a label."""
    return {
        name: value.replace("INF", "Infinity") if isinstance(value, str) and name != "label" else value
        for name, value in row.items()
        if str(value).strip().lower() not in ("", "null")
    }


def stretched(values):
    return [(value - min(values)) / (max(values) - min(values)) for value in values]
