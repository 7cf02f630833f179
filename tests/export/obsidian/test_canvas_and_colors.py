import json
import re
import shutil
from itertools import combinations

import pytest
from mapped_vaults import (
    APP,
    CANVAS,
    NOTES,
    SETTINGS,
    TEA,
    build,
    linked_files,
    read,
    subject,
)

from graphify import Vault
from graphify.export.obsidian.colors import MAX_QUERY


def found_by(query, paths):
    """Obsidian's `path:` search: text anywhere in the path in any case, or a regular expression."""
    terms = [re.fullmatch(r'path:(?:"([^"]*)"|/(.*)/)', term) for term in query.split(" OR ")]
    patterns = [term[2] or re.escape(term[1]) for term in terms]
    return {path for path in paths if any(re.search(pattern, path, re.IGNORECASE) for pattern in patterns)}


def overlap(one, other):
    axes = ("x", "width"), ("y", "height")
    return all(one[at] < other[at] + other[size] and other[at] < one[at] + one[size] for at, size in axes)


def check_colors(vault):
    graph = vault.graph()
    colors = {community["id"]: int(community["color"][1:], 16) for community in graph.graph["communities"]}
    notes = {node: one for node, one in graph.nodes.items() if one["kind"] == "note"}
    groups = json.loads(read(vault, SETTINGS))["colorGroups"]
    for note, one in notes.items():
        wanted = [] if one["community_name"] == "Unlinked" else [colors[one["community"]]]
        assert [group["color"]["rgb"] for group in groups if found_by(group["query"], [note])] == wanted
    return [group["query"] for group in groups]


def test_the_example_vaults_canvas_and_colors(example_vault, tmp_path):
    vault = Vault(shutil.copytree(example_vault.root, tmp_path / "copy"))
    build(vault)
    check_colors(vault)
    canvas = json.loads(read(vault, CANVAS))
    nodes, edges = canvas["nodes"], canvas["edges"]
    assert len({item["id"] for item in nodes + edges}) == len(nodes + edges)
    assert {type(node[key]) for node in nodes for key in ("x", "y", "width", "height")} == {int}
    groups = [node for node in nodes if node["type"] == "group"]
    cards = [node for node in nodes if node["type"] != "group"]
    communities = vault.graph().graph["communities"]
    assert [(one["label"], one["color"]) for one in groups] == [(one["name"], one["color"]) for one in communities]
    assert not any(overlap(*pair) for items in (groups, cards) for pair in combinations(items, 2))
    assert {sum(overlap(card, group) for group in groups) for card in cards} == {1}
    assert edges
    assert {edge[end] for edge in edges for end in ("fromNode", "toNode")} <= {group["id"] for group in groups}


def test_the_users_cards_and_arrows_stay(make_vault):
    vault = make_vault(NOTES | APP)
    build(vault)
    canvas = json.loads(read(vault, CANVAS))
    assert [edge["label"] for edge in canvas["edges"]] == ["1 link"]
    card = {"id": "mine", "type": "text", "text": "Half \ud83d", "x": -900, "y": 0, "width": 100, "height": 50}
    ids = {node["file"]: node["id"] for node in canvas["nodes"] if "file" in node}
    arrows = [{"id": note, "fromNode": "mine", "toNode": ids[note]} for note in ("kitchen/Assam.md", "garage/Chain.md")]
    saved = json.dumps({"nodes": [card, *canvas["nodes"]], "edges": arrows + canvas["edges"], "metadata": {"a": 1}})
    make_vault({CANVAS: saved})
    assert not build(vault).changed
    shutil.rmtree(vault.root / "garage")
    build(vault)
    canvas = json.loads(read(vault, CANVAS))
    assert (canvas["nodes"][-1], canvas["edges"], canvas["metadata"]) == (card, arrows[:1], {"a": 1})


def test_the_users_groups_and_settings_stay(make_vault):
    mine = {"query": "tag:#tea \ud83d", "color": {"a": 1, "rgb": 255}}
    vault = make_vault(NOTES | APP | {SETTINGS: json.dumps({"scale": 0.5, "colorGroups": [mine], "close": True})})
    build(vault)
    assert len(json.loads(read(vault, SETTINGS))["colorGroups"]) == 3
    shutil.rmtree(vault.root / "garage")
    build(vault)
    settings = json.loads(read(vault, SETTINGS))
    assert settings["colorGroups"].pop()["query"] == (
        'path:"/Tea (map).md" OR path:"kitchen/" OR path:"(graphify group)"'
    )
    assert settings == {"scale": 0.5, "colorGroups": [mine], "close": True}


def test_a_path_that_is_part_of_another_finds_only_itself(make_vault):
    notes = subject("a", "tea", ["One", "Two", "Three", "Four"]) | subject("data", "bikes", ["V", "W", "X", "Y"])
    vault = make_vault(notes | APP | {"V.md": "[[One]] [[Two]] [[Three]] #tea"})
    build(vault)
    assert any(r"path:/^a\// OR path:/^V\.md$/" in query for query in check_colors(vault))


def test_a_query_is_bounded(make_vault):
    vault = make_vault({f"{'long ' * 30}{number}.md": "[[Hub]]" for number in range(35)} | APP | {"Hub.md": ""})
    build(vault)
    (group,) = json.loads(read(vault, SETTINGS))["colorGroups"]
    assert MAX_QUERY - 200 < len(group["query"]) <= MAX_QUERY
    assert found_by(group["query"], ["Hub.md"])


@pytest.mark.parametrize("content", [b"{broken", b"[]", b'{"colorGroups": 3}', b"\xff"])
def test_settings_that_cannot_be_read_are_left_alone(make_vault, cli, content):
    vault = make_vault(NOTES | APP | {SETTINGS: content})
    for _ in range(2):
        run = cli("build", vault.root, "--obsidian", "--format", "json")
        assert run.status == 0
        assert run.err.startswith(f"warning: {vault.root / SETTINGS}: ")
    assert (vault.root / SETTINGS).read_bytes() == content
    assert TEA in linked_files(vault.root)
