"""Nodes, links and PageRank."""

import pytest

FILES = {
    ".obsidian/app.json": "{}",
    "Work/Sessions.md": (
        "---\ntype: decision\naliases: [Logins]\nauthor: '[[Ada]]'\ndate: 2024-03-01\n---\n"
        "We asked [[Ada]] first. #Auth/Tokens\n\nThen [[Ada]] again, and [[Key Rotation]].\n\n![[flow.png]]\n"
    ),
    "Ada.md": "She wrote [[Ada|this]].\n",
    "flow.png": b"",
    "spec.pdf": b"",
    "Board.canvas": '{"nodes": [{"id": "1", "type": "file", "file": "Ada.md"}], "edges": []}',
}


def test_every_kind_of_node_has_its_id_and_keys(make_vault):
    nodes = make_vault(FILES).graph().nodes
    found = {node: tuple(nodes[node][key] for key in ("kind", "label", "file_type", "source_file")) for node in nodes}
    assert found == {
        "Ada.md": ("note", "Ada", "document", "Ada.md"),
        "Board.canvas": ("canvas", "Board.canvas", "document", "Board.canvas"),
        "Work/Sessions.md": ("note", "Sessions", "document", "Work/Sessions.md"),
        "flow.png": ("attachment", "flow.png", "image", "flow.png"),
        "spec.pdf": ("attachment", "spec.pdf", "paper", "spec.pdf"),
        "tag:auth/tokens": ("tag", "#Auth/Tokens", "concept", ""),
        "unresolved:key rotation": ("unresolved", "Key Rotation", "concept", ""),
    }
    common = {"kind", "label", "file_type", "source_file", "community", "community_name", "pagerank"}
    assert nodes["flow.png"].keys() == nodes["tag:auth/tokens"].keys() == common
    assert {key: value for key, value in nodes["Work/Sessions.md"].items() if key not in common} == {
        "date": "2024-03-01",
        "type": "decision",
        "tags": ["auth/tokens"],
        "aliases": ["Logins"],
        "properties": {"type": "decision", "aliases": ["Logins"], "author": "[[Ada]]", "date": "2024-03-01"},
    }
    assert nodes["Ada.md"]["type"] == "note"


def test_links_of_one_kind_are_counted_and_cite_the_first(make_vault):
    links = make_vault(FILES).graph()["Work/Sessions.md"]["Ada.md"]
    assert links.keys() == {"links_to", "property:author"}
    assert links["links_to"] == {
        "relation": "links_to",
        "confidence": "EXTRACTED",
        "confidence_score": 1.0,
        "weight": 2,
        "source_file": "Work/Sessions.md",
        "source_location": "L7",
        "context": "We asked Ada first.",
    }
    author = links["property:author"]
    assert (author["relation"], author["property"], author["source_location"]) == ("property", "author", "L4")


def test_a_note_has_a_date_only_if_it_is_dated(make_vault):
    nodes = make_vault({"2024-05-06.md": "A quiet day.", "Plan.md": "Soon."}).graph().nodes
    assert dict(nodes(data="date")) == {"2024-05-06.md": "2024-05-06", "Plan.md": None}


def test_a_link_keeps_each_anchor_once_in_the_order_written(make_vault):
    text = (
        "---\nup: '[[B#Top]]'\n---\n[[B#^sum]], [[B]], [[B#Costs|price]] and [[B#^sum]].\n\n"
        "[it](B.md#All%20told) ![[B#Costs#Rent]] [[C#]] [[Gone#Soon]] [[#Here]]\n"
    )
    graph = make_vault({"A.md": text, "B.md": "", "C.md": ""}).graph()
    assert {(target, key): anchors for _, target, key, anchors in graph.edges(keys=True, data="anchors")} == {
        ("B.md", "links_to"): ["#^sum", "#Costs", "#All told"],
        ("B.md", "embeds"): ["#Costs#Rent"],
        ("B.md", "property:up"): ["#Top"],
        ("C.md", "links_to"): None,
        ("unresolved:gone", "links_to"): ["#Soon"],
        ("A.md", "links_to"): ["#Here"],
    }


def test_embeds_tags_and_self_links_are_links(make_vault):
    assert set(make_vault(FILES).graph().edges) >= {
        ("Work/Sessions.md", "flow.png", "embeds"),
        ("Work/Sessions.md", "tag:auth/tokens", "tagged"),
        ("Work/Sessions.md", "unresolved:key rotation", "links_to"),
        ("Ada.md", "Ada.md", "links_to"),
    }


def test_pagerank_agrees_with_a_plain_reference(example_vault):
    graph = example_vault.graph()
    out = {node: {} for node in graph}
    for source, target, link in graph.edges(data=True):
        if source != target:
            strength = {"tagged": 0.7, "mentions": 0.5}.get(link["relation"], 1) * link["confidence_score"]
            out[source][target] = max(strength, out[source].get(target, 0))
    ranks = dict.fromkeys(graph, 1 / len(graph))
    for _ in range(200):
        stranded = sum(ranks[node] for node in graph if not out[node])
        passed = dict.fromkeys(graph, (0.15 + 0.85 * stranded) / len(graph))
        for source, targets in out.items():
            for target, strength in targets.items():
                passed[target] += 0.85 * ranks[source] * strength / sum(targets.values())
        ranks = passed
    assert dict(graph.nodes(data="pagerank")) == pytest.approx(ranks, abs=1e-6)


def test_the_list_of_communities_agrees_with_the_nodes(example_vault):
    graph = example_vault.graph()
    listed = graph.graph["communities"]
    assert sum(community["size"] for community in listed) == len(graph)
    assert len({community["name"] for community in listed}) == len({one["color"] for one in listed}) == len(listed)
    for community in listed:
        members = {node: about for node, about in graph.nodes.items() if about["community"] == community["id"]}
        notes = [node for node in members if members[node]["kind"] in ("note", "canvas")]
        assert {about["community_name"] for about in members.values()} == {community["name"]}
        assert community["top_notes"] == sorted(notes, key=lambda node: -members[node]["pagerank"])[:5]


def test_a_link_in_a_comment_does_not_take_the_place_of_one_in_prose(make_vault):
    graph = make_vault({"A.md": "%% [[B]] %%\n\nIt builds on [[B]].", "B.md": ""}).graph()
    link = graph.edges["A.md", "B.md", "links_to"]
    assert (link["source_location"], link["context"], link["weight"]) == ("L3", "It builds on B.", 2)
