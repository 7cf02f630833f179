"""Every starter query, with its answer."""

from datetime import date
from importlib.resources import files

import pytest

pytestmark = pytest.mark.integration

NOTES = {
    "Tea.md": "---\ncreated: 2024-03-01\n---\nSteep the oolong in the [[Pot]]. [[Kettle]] [[Cup]]",
    "Pot.md": "---\ndate: 2024-05-01T09:00\n---\nIt goes with [[Tea]] and a [[Cup]]. [[Kettle]]",
    "Cup.md": "---\ncreated: long ago\n---\nFor [[Tea]], never for [[Wine]].",
    "Wine.md": "[[Cork]] [[Glass]] [[Decanter]]",
    "Cork.md": "[[Wine]] [[Glass]]",
    "Glass.md": "[[Wine]] [[Cork]]",
    "Lone.md": "I once read Travels in Georgia on a train.",
    "Travels in Georgia.md": "",
}


def test_every_starter_query_gives_the_right_answer(database, make_vault):
    vault = make_vault(NOTES, database.name)
    database.push(vault)
    database.push(make_vault(NOTES | {"Other.md": "Oolong. [[Tea]] [[Kettle]]"}, database.name + "2"))
    parameters = {"query": "oolong", "note": "Pot.md", "other": "Cork.md"}
    answers = {
        file.name.removesuffix(".cypher"): database.ask(file.read_text("utf-8"), **parameters)
        for file in (files("graphify.exporters") / "neo4j" / "queries").iterdir()
    }
    graph = vault.graph()
    name = dict(graph.nodes(data="community_name"))
    recall = answers.pop("recall")
    assert recall[0][0] == "Tea.md"
    assert {note: via for note, _, via in recall} == {
        "Tea.md": ["Tea.md"],
        "Pot.md": ["Tea.md", "Pot.md"],
        "Cup.md": ["Tea.md", "Cup.md"],
        "Wine.md": ["Tea.md", "Cup.md", "Wine.md"],
    }
    assert recall[-1][0] == "Wine.md"
    ((path, sentences),) = answers.pop("path")
    assert (path, sentences[1]) == (["Pot.md", "Cup.md", "Wine.md", "Cork.md"], "For Tea, never for Wine.")
    hubs = [(note, graph.nodes[note]["pagerank"], name[note]) for note in NOTES]
    communities = [
        (community["name"], sum(name[note] == community["name"] for note in NOTES), community["top_notes"])
        for community in graph.graph["communities"]
    ]
    assert answers == {
        "backlinks": [("Tea.md", "LINKS_TO", "L4", "Steep the oolong in the Pot.")],
        "hubs": sorted(hubs, key=lambda row: (-row[1], row[0])),
        "communities": sorted(communities, key=lambda row: (-row[1], row[0])),
        "bridges": [("Cup.md", name["Tea.md"], [name["Wine.md"]]), ("Wine.md", name["Wine.md"], [name["Tea.md"]])],
        "missing": [("Kettle", 2), ("Decanter", 1)],
        "orphans": [("Lone.md",), ("Travels in Georgia.md",)],
        "unlinked": [("Lone.md", "Travels in Georgia.md", NOTES["Lone.md"])],
        "recent": [("Pot.md", "note", date(2024, 5, 1)), ("Tea.md", "note", date(2024, 3, 1))],
    }
