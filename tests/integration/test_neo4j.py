"""graph.cypher, loaded by cypher-shell into a real Neo4j. `make integration` fetches both."""

import json
import os
import re
import socket
import subprocess
from datetime import date
from pathlib import Path

import neo4j
import pytest

from export import awkward

pytestmark = pytest.mark.integration


class Database:
    def __init__(self, java, address):
        self._java, self._address = java, address
        self.driver = neo4j.GraphDatabase.driver(address)

    def ask(self, query, **parameters):
        return [tuple(record) for record in self.driver.execute_query(query, parameters).records]

    def load(self, vault, **environment):
        """Build the vault and load it as a user does. Returns its graph.json."""
        out = vault.build(formats=["json", "cypher"]).out
        shell = subprocess.run(
            [
                *self._java,
                f"-Duser.home={Path.home()}",
                "org.neo4j.shell.Main",
                "-a",
                self._address,
                "-f",
                out / "graph.cypher",
            ],
            env=os.environ | {"LC_ALL": "C.UTF-8"} | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert shell.returncode == 0, shell.stderr
        return json.loads((out / "graph.json").read_bytes())

    def assert_holds(self, name, data):
        found = self.ask("MATCH (n:Graphify {vault: $name}) RETURN n.id, properties(n)", name=name)
        assert sorted(node for node, _ in found) == sorted(node["id"] for node in data["nodes"])
        for node in data["nodes"]:
            stored = {key: dict(found)[node["id"]].get(key) for key in node}
            if "properties" in node:
                stored["properties"] = json.loads(stored["properties"])
            assert stored == node
        links = self.ask(
            "MATCH (a:Graphify {vault: $name})-[r]->(b) RETURN a.id, b.id, r.key, b.vault, properties(r)", name=name
        )
        assert sorted(links) == sorted(
            (link["source"], link["target"], link["key"], name, link) for link in data["links"]
        )


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    jars = request.config.rootpath / ".cache" / "neo4j"
    assert any(jars.glob("neo4j-*.jar")), "Neo4j has not been fetched; run `make integration`"
    java = ["java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-cp", str(jars / "*")]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*java, Path(__file__).parent / "server" / "Server.java", tmp_path_factory.mktemp("neo4j"), str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert "ready\n" in process.stdout, "Neo4j did not start"
        database = Database(java, f"bolt://127.0.0.1:{port}")
        with database.driver:
            yield database


@pytest.fixture
def database(server):
    server.ask("MATCH (n) DETACH DELETE n")
    return server


def test_the_example_loads_whole_and_a_second_load_changes_nothing(database, example_vault):
    everything = """MATCH (n) OPTIONAL MATCH (n)-[r]->()
        RETURN elementId(n), labels(n), properties(n), elementId(r) ORDER BY n.id, elementId(r)"""
    database.assert_holds("vault", database.load(example_vault))
    first = database.ask(everything)
    database.assert_holds("vault", database.load(example_vault))
    assert database.ask(everything) == first
    assert database.ask("SHOW CONSTRAINTS YIELD labelsOrTypes, properties") == [(["Graphify"], ["vault", "id"])]


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_awkward_text_arrives_as_it_is(database, make_vault, locale):
    name = "it's `my` \\u0027; vault 🦊"
    vault = make_vault(awkward.FILES, name)
    database.load(vault, LC_ALL=locale)
    database.assert_holds(name, database.load(vault, LC_ALL=locale))


def test_properties_labels_and_types_are_native_where_neo4j_can_hold_them(database, make_vault):
    database.load(make_vault(awkward.FILES))
    ((labels, node),) = database.ask("MATCH (n {id: 'Properties.md'}) RETURN labels(n), properties(n)")
    expected = {name: value for name, value in awkward.PROPERTIES.items() if not re.search(r"[`\\\0-\x1f]", name)}
    expected |= {
        "id": "Properties.md",
        "vault": "vault",
        "due": date(2024, 2, 29),
        "mixed": '[1,"a",null,2.5,true]',
        "nested": '{"a":[{"b":"it\'s"}],"c":[[1],[2]]}',
    }
    assert {name: node.get(name) for name in expected} == expected
    assert sorted(labels) == ["Graphify", "HowToGuide", "Note"]
    assert dict(database.ask("MATCH ({id: 'Properties.md'})-[r]->({id: 'Centre.md'}) RETURN r.property, type(r)")) == {
        "part of": "PART_OF",
        "it's `odd`; \\u0060": "IT_S_ODD_U0060",
        "2nd": "PROPERTY",
        "null": "NULL",
    }


def test_the_longest_ids_fit_the_index(database, make_vault):
    vault = make_vault({"a.md": f"#{'x' * 9000} [[{'知' * 3000}]] [[{'🦊' * 990}]] [[b]]", "b.md": ""})
    data = database.load(vault)
    assert database.ask("MATCH (n) RETURN count(n)") == [(len(data["nodes"]),)]
    assert database.ask("MATCH ()-[r]->() RETURN count(r)") == [(len(data["links"]),)]


def test_two_vaults_and_other_data_stay_apart(database, make_vault):
    database.ask("CREATE (:Note {id: 'Tea.md', vault: 'home'})")
    home = database.load(make_vault({"Tea.md": "[[Pot]] #drink", "Pot.md": ""}, "home"))
    work = database.load(make_vault({"Tea.md": "[[Mug]] #drink", "Pot.md": "[[Tea]]"}, "work"))
    database.assert_holds("home", home)
    database.assert_holds("work", work)
    assert database.ask("MATCH (n) WHERE NOT n:Graphify RETURN properties(n), count { (n)--() }") == [
        ({"id": "Tea.md", "vault": "home"}, 0)
    ]
