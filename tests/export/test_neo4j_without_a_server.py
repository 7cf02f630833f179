"""What `neo4j push` does before it reaches a server, and how it decides what to send."""

import os
import socket
import sys
import time
from importlib.resources import files

import pytest
import yaml

from graphify.export.neo4j.changes import StoredGraph, StoredNode, compare
from graphify.export.neo4j.connection import Server
from graphify.export.property_graph import Neo4jNode


@pytest.fixture
def closed_port(monkeypatch):
    """Bound but not listening, so that nothing else can take it."""
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        monkeypatch.delenv(name)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("NEO4J_URI", f"bolt://{address}")
        monkeypatch.setenv("NEO4J_PASSWORD", "hunter2")
        yield address


@pytest.fixture
def push(closed_port, cli, make_vault):
    return lambda *options: cli("neo4j", "push", "--vault", make_vault({"a.md": ""}).root, *options)


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("bolt://{}", "no Neo4j answers there"),
        ("neo4j://{}", "no Neo4j answers there"),
        ("neo4j+s://{}", "no Neo4j answers there"),
        ("bolt://neo4j:hunter2@{}", "must hold no user or password"),
        ("neo4j://{}?hunter2", "must be like"),
        ("bolt://{}hunter2", "must be like"),
        ("http://{}", "must be like"),
        ("{}", "must be like"),
    ],
)
def test_a_bad_address_is_one_line_at_once_without_the_password(push, closed_port, monkeypatch, caplog, uri, message):
    monkeypatch.setenv("NEO4J_URI", uri.format(closed_port))
    start = time.monotonic()
    run = push()
    assert time.monotonic() - start < 5
    assert (run.status, run.out, run.err.count("\n"), caplog.text) == (1, "", 1, "")
    assert message in run.err
    assert "hunter2" not in run.err


def test_a_missing_driver_gives_the_command_that_installs_it(push, monkeypatch):
    monkeypatch.setitem(sys.modules, "neo4j", None)
    assert "pip install '.[neo4j]'" in push().err


@pytest.mark.parametrize("name", ["", " ", "x" * 256])
def test_a_name_that_cannot_be_used_is_wrong_usage(push, name):
    assert push("--name", name).status == 2


def test_either_variable_names_the_user(closed_port, monkeypatch):
    assert Server.from_environment().user == "neo4j"
    for name in ("NEO4J_USER", "NEO4J_USERNAME"):
        monkeypatch.setenv(name, name.lower())
        assert Server.from_environment().user == name.lower()
    assert "hunter2" not in repr(Server.from_environment())


@pytest.mark.parametrize(("rank", "sent"), [(0.5, []), (0.504, []), (0.51, [("a", 0.51)]), (0.49, [("a", 0.49)])])
def test_pagerank_is_sent_alone_once_it_is_a_hundredth_out(rank, sent):
    def changes(rank, stored):
        return compare([Neo4jNode(("Note",), {"id": "a", "pagerank": rank}, {})], [], StoredGraph(stored, {}))

    ((_, digest),) = changes(0.5, {}).new_nodes
    later = changes(rank, {"a": StoredNode(digest, 0.5, [], [], False)})
    assert (later.new_nodes, later.changed_nodes, later.ranks) == ([], [], sent)


def test_the_compose_file_stays_on_loopback_and_holds_no_password():
    service = yaml.safe_load((files("graphify.exporters") / "neo4j/compose.yaml").read_bytes())["services"]["neo4j"]
    assert {port.partition(":")[0] for port in service["ports"]} == {"127.0.0.1"}
    assert service["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
