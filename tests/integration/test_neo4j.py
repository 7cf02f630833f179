"""The graph in a real Neo4j, whether loaded from graph.cypher by cypher-shell or pushed."""

import json
import re
import shutil
from datetime import date

import pytest

from export import awkward, mixed
from graphify import Vault

pytestmark = pytest.mark.integration

TIMES = """---
type: community
local: 2024-03-01T10:30
zoned: 2024-03-01 10:30:05.25+02:00
utc: 2024-03-01T10:30:00Z
days: [2024-03-01, 2024-03-02]
moments: [2024-03-01T10:30Z, 2024-03-01T10:30-05:00]
some days: [2024-03-01, soon]
unlike: [2024-03-01T10:30, 2024-03-01T10:30Z]
far: 2024-03-01T10:30+23:00
graphify_keys: mine
---
"""
CARDS = [{"id": name, "type": "file", "file": f"{name}.md"} for name in ("Dune", "Whipping Star", "Herbert")]
ARROWS = [
    {"id": "1", "fromNode": "Dune", "toNode": "Whipping Star", "label": "leads to"},
    {"id": "2", "fromNode": "Dune", "toNode": "Herbert", "fromEnd": "arrow", "toEnd": "none"},
    {"id": "3", "fromNode": "Whipping Star", "toNode": "Herbert", "label": "导致"},
]
MEANING = {
    "2024-05-06.md": "[[Herbert#Life]] [[Herbert#^born]]",
    "Dune.md": "---\ndate: 2024-05-07T09:00\nauthor: '[[Herbert]]'\n---\n",
    "Whipping Star.md": """---
created: March 25, 2024
status: read
---
author:: [[Herbert]]
pages:: 10, 20
status:: lent

Worth [rating:: 4], and to go back by (due:: 2024-06-01).
""",
    "Herbert.md": "---\ndate: unknown\n---\n# Life\nBorn in Tacoma. ^born",
    "Plan.canvas": json.dumps({"nodes": CARDS, "edges": ARROWS}),
}


@pytest.fixture(params=["load", "push"])
def send(request, database):
    return getattr(database, request.param)


def test_the_example_arrives_whole_and_a_second_time_changes_nothing(database, send, example_vault, tmp_path):
    vault = Vault(shutil.copytree(example_vault.root, tmp_path / database.name))
    everything = """MATCH (n:Graphify {vault: $vault}) OPTIONAL MATCH (n)-[r]->()
        RETURN elementId(n), labels(n), properties(n), elementId(r) ORDER BY n.id, elementId(r)"""
    send(vault)
    database.assert_holds(vault)
    first = database.ask(everything)
    send(vault)
    assert database.ask(everything) == first
    indexes = database.ask("SHOW INDEXES YIELD name, type, owningConstraint WHERE name STARTS WITH 'graphify_'")
    assert sorted(indexes) == [("graphify_node", "RANGE", "graphify_node"), ("graphify_text", "FULLTEXT", None)]


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_awkward_text_arrives_as_it_is_and_the_same_both_ways(database, make_vault, locale):
    name = f'{database.name} it\'s `my` "{{x}}" \\u0027; vault 🦊'
    vault = make_vault(awkward.FILES | {"Times.md": TIMES}, name)
    database.load(vault, LC_ALL=locale)
    database.assert_holds(vault)
    loaded = database.contents(name)
    database.clean_up()
    database.push(vault)
    assert database.contents(name) == loaded


def test_properties_labels_and_types_are_native_where_neo4j_can_hold_them(database, send, make_vault):
    send(make_vault(awkward.FILES | {"Times.md": TIMES}, database.name))
    labels, node = database.node("Properties.md")
    expected = {name: value for name, value in awkward.PROPERTIES.items() if not re.search(r"[`\\\0-\x1f]", name)}
    expected |= {
        "id": "Properties.md",
        "vault": database.name,
        "due": date(2024, 2, 29),
        "mixed": '[1,"a",null,2.5,true]',
        "nested": '{"a":[{"b":"it\'s"}],"c":[[1],[2]]}',
    }
    assert {name: node.get(name) for name in expected} == expected
    assert labels == {"Graphify", "HowToGuide", "Note"}
    types = "MATCH (:Graphify {vault: $vault, id: 'Properties.md'})-[r]->({id: 'Centre.md'}) RETURN r.property, type(r)"
    assert dict(database.ask(types)) == {
        "part of": "PART_OF",
        "it's `odd`; \\u0060": "IT_S_ODD_U0060",
        "2nd": "PROPERTY",
        "null": "NULL",
    }
    assert database.node("Times.md")[0] == {"Graphify", "Note"}
    (checks,) = database.ask("""MATCH (n:Graphify {vault: $vault, id: 'Times.md'})
        RETURN n.local = localdatetime('2024-03-01T10:30'), n.zoned = datetime('2024-03-01T10:30:05.25+02:00'),
        n.utc.epochSeconds = 1709289000, n.days[1].day = 2, n.moments[1].offset = '-05:00',
        n.`some days` = ['2024-03-01', 'soon'], n.unlike[0] = '2024-03-01T10:30', n.far = '2024-03-01T10:30+23:00',
        'local' IN n.graphify_keys""")
    assert checks == (True,) * 9


def test_dates_anchors_arrows_and_inline_fields_can_be_queried(database, send, make_vault):
    vault = make_vault(MEANING, database.name)
    send(vault)
    database.assert_holds(vault)
    assert dict(database.ask("MATCH (n:Note {vault: $vault}) RETURN n.label, n.date")) == {
        "2024-05-06": date(2024, 5, 6),
        "Dune": date(2024, 5, 7),
        "Whipping Star": date(2024, 3, 25),
        "Herbert": None,
    }

    written_by = "MATCH (n:Note {vault: $vault})-[r:AUTHOR]->({label: 'Herbert'}) RETURN n.label, r.property, n.author"
    assert sorted(database.ask(written_by)) == [
        ("Dune", "author", "[[Herbert]]"),
        ("Whipping Star", "author", "[[Herbert]]"),
    ]
    fields = {"rating": 4, "due": date(2024, 6, 1), "pages": [10, 20], "status": "read"}
    assert database.node("Whipping Star.md")[1].items() >= fields.items()

    drawn = """MATCH (a:Note {vault: $vault})-[r {source_file: 'Plan.canvas'}]->(b)
        RETURN a.label, type(r), r.property, b.label ORDER BY a.label"""
    assert database.ask(drawn) == [
        ("Dune", "LEADS_TO", "leads to", "Whipping Star"),
        ("Herbert", "RELATES", None, "Dune"),
        ("Whipping Star", "RELATES", "导致", "Herbert"),
    ]

    anchors = "MATCH (:Note {vault: $vault, id: '2024-05-06.md'})-[r:LINKS_TO]->() RETURN r.anchors"
    assert database.ask(anchors) == [(["#Life", "#^born"],)]
    send(make_vault({"2024-05-06.md": "[[Herbert]]"}, database.name))
    assert database.ask(anchors) == [(None,)]


def test_the_longest_ids_fit_the_index(database, send, make_vault):
    vault = make_vault({"a.md": f"#{'x' * 9000} [[{'知' * 3000}]] [[{'🦊' * 990}]] [[b]]", "b.md": ""}, database.name)
    send(vault)
    database.assert_holds(vault)


def test_two_vaults_and_other_data_stay_apart(database, send, make_vault):
    database.ask("CREATE (:Note {id: 'Tea.md', vault: $vault, test: $vault})")
    home = make_vault({"Tea.md": "[[Pot]] #drink", "Pot.md": ""}, database.name)
    work = make_vault({"Tea.md": "[[Mug]] #drink", "Pot.md": "[[Tea]]"}, database.name + "work")
    send(home)
    send(work)
    database.assert_holds(home)
    database.assert_holds(work)
    assert database.ask("MATCH (n:Note {test: $vault}) RETURN labels(n), size(keys(n)), count { (n)--() }") == [
        (["Note"], 3, 0)
    ]


def test_code_documents_and_concepts_arrive_with_their_labels_and_types(database, send, make_vault):
    send(vault := mixed.mixed_vault(make_vault, database.name))
    database.assert_holds(vault)
    related = "MATCH (a:Concept {vault: $vault})-[r:DEPENDS_ON]->(b:Concept) RETURN a.label, b.label, r.source_location"
    assert database.ask(related) == [(mixed.NAME, "consistent hashing", "p2")]
    derived = "MATCH (f:File {vault: $vault})-[:CONTAINS]->(:Symbol:Class)-[:INHERITS]->(b) RETURN f.id, b.id"
    assert database.ask(derived) == [("auth/tokens.py", "auth/store.py::Store")]
