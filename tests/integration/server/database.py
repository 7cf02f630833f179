"""A test's view of the database. It may be the developer's own, so all that a test makes has a name of its own."""

import json
import os
import subprocess
from pathlib import Path
from uuid import uuid4

import pytest

from integration.server.launch import java


class Database:
    def __init__(self, driver, cli):
        self._driver, self._cli = driver, cli
        self.name = f"graphify-test-{uuid4().hex}"  # every vault's name starts with this; other nodes have it as `test`

    def ask(self, statement, **parameters):
        database = os.environ.get("NEO4J_DATABASE") or None
        found = self._driver.execute_query(statement, {"vault": self.name} | parameters, database_=database)
        return [tuple(record) for record in found.records]

    def clean_up(self):
        self.ask("MATCH (n:Graphify) WHERE n.vault STARTS WITH $vault DETACH DELETE n")
        self.ask("MATCH (n:GraphifyVault) WHERE n.name STARTS WITH $vault DELETE n")
        self.ask("MATCH (n:Note {test: $vault}) DETACH DELETE n")

    def push(self, vault, *options):
        run = self._cli("neo4j", "push", "--json", "--vault", vault.root, *options)
        assert run.status == 0, run.err
        return run.json

    def load(self, vault, **environment):
        """Build the vault and load the file as a user does."""
        file = vault.build(formats=["cypher"]).out / "graph.cypher"
        address = os.environ["NEO4J_URI"]
        shell = subprocess.run(
            [*java(), f"-Duser.home={Path.home()}", "org.neo4j.shell.Main", "-a", address, "-f", file],
            env=os.environ | {"LC_ALL": "C.UTF-8"} | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert shell.returncode == 0, shell.stderr

    def node(self, node):
        """Its labels and properties, without our bookkeeping."""
        return self.contents()[0].get(node)

    def contents(self, name=None):
        def shown(properties):
            return {key: value for key, value in properties.items() if not key.startswith("graphify_")}

        match, name = "MATCH (n:Graphify {vault: $vault})", name or self.name
        nodes = self.ask(f"{match} RETURN n.id, labels(n), properties(n)", vault=name)
        links = self.ask(
            f"{match}-[r]->(b {{vault: $vault}}) RETURN n.id, b.id, r.key, type(r), properties(r)"
            " ORDER BY n.id, b.id, r.key",
            vault=name,
        )
        return (
            {node: (set(labels), shown(properties)) for node, labels, properties in nodes},
            [(*link, shown(properties)) for *link, properties in links],
        )

    def assert_holds(self, vault, name=None, rank_within=0):
        """Compare with the vault's graph.json."""
        data = json.loads((vault.build(formats=["json"]).out / "graph.json").read_bytes())
        nodes, links = self.contents(name or vault.root.name)
        communities = {f"community:{community['id']}": community for community in data["graph"]["communities"]}
        assert nodes.keys() == {node["id"] for node in data["nodes"]} | communities.keys()
        for node in data["nodes"]:
            stored = {key: nodes[node["id"]][1].get(key) for key in node}
            for group in node.keys() & {"properties", "fields"}:
                stored[group] = json.loads(stored[group])
            if "date" in node:
                stored["date"] = stored["date"].iso_format()
            assert stored == node | {"pagerank": pytest.approx(node["pagerank"], rel=rank_within, abs=0)}
        for node, community in communities.items():
            stored = nodes[node][1]
            assert stored | {"id": stored["community"], "name": stored["label"]} == stored | {
                key: value for key, value in community.items() if value is not None
            }
        members = [
            {"source": node["id"], "target": f"community:{node['community']}", "key": "in_community"}
            for node in data["nodes"]
        ]
        assert sorted((*link[:3], sorted(link[-1].items())) for link in links) == sorted(
            (link["source"], link["target"], link["key"], sorted(link.items())) for link in data["links"] + members
        )
