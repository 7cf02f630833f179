import json

import pytest

from graphify.notes import canvas as parser

NOTES = {".obsidian/app.json": "{}", "Design.md": "Sketches.\n\n# Costs\n", "Launch.md": "In May. ^day\n"}
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def file(path, **more):
    return {"type": "file", "file": path, **more}


def text(markdown):
    return {"type": "text", "text": markdown}


def canvas(start=None, end=None, **arrow):
    """Two cards on lines 2 and 3, and an arrow on line 5."""
    cards = [{"id": "a", **(start or file("Design.md"))}, {"id": "b", **(end or file("Launch.md"))}]
    edge = json.dumps({"id": "e", "fromNode": "a", "toNode": "b"} | arrow)
    return '{"nodes": [\n' + ",\n".join(map(json.dumps, cards)) + f'\n], "edges": [\n{edge}\n]}}'


def arrows(vault, *keys):
    found = [edge for edge in vault.graph().edges(data=True) if edge[2]["relation"] == "relates"]
    return sorted((source, target, *map(edge.get, keys)) for source, target, edge in found)


def exported(vault, out, **options):
    vault.build(out=out, **options)
    return "".join(file.read_text(encoding="utf-8") for file in out.iterdir() if file.is_file())


def test_an_arrow_is_a_written_link_that_cites_the_canvas(make_vault):
    vault = make_vault(NOTES | {"Plan.canvas": canvas(label=" waits\nfor ")})
    assert vault.graph().edges["Design.md", "Launch.md", "relates:waits for"] == {
        "relation": "relates",
        "property": "waits for",
        "confidence": "EXTRACTED",
        "confidence_score": 1,
        "weight": 1,
        "source_file": "Plan.canvas",
        "source_location": "L5",
        "context": "Design → Launch: waits for",
    }


@pytest.mark.parametrize(
    ("heads", "sources", "context"),
    [
        ({}, ["Design.md"], "Design → Launch"),
        ({"fromEnd": "none", "toEnd": "arrow"}, ["Design.md"], "Design → Launch"),
        ({"fromEnd": "arrow", "toEnd": "none"}, ["Launch.md"], "Launch → Design"),
        ({"fromEnd": "arrow"}, ["Design.md", "Launch.md"], "Design ↔ Launch"),
        ({"toEnd": "none"}, ["Design.md", "Launch.md"], "Design — Launch"),
        ({"fromEnd": [], "toEnd": 7, "label": {}}, ["Design.md"], "Design → Launch"),
    ],
)
def test_the_heads_give_the_direction(make_vault, heads, sources, context):
    found = arrows(make_vault(NOTES | {"Plan.canvas": canvas(**heads)}), "context", "property")
    assert [(source, *rest) for source, _, *rest in found] == [(source, context, None) for source in sources]


def test_the_part_that_a_card_shows_is_the_anchor(make_vault):
    drawn = canvas(file("Design.md", subpath="#Costs"), text("[[Launch#^day]]"), fromEnd="arrow")
    assert arrows(make_vault(NOTES | {"Plan.canvas": drawn}), "anchors") == [
        ("Design.md", "Launch.md", ["#^day"]),
        ("Launch.md", "Design.md", ["#Costs"]),
    ]


@pytest.mark.parametrize(
    "markdown",
    [
        "[[Launch]]",
        " [[launch|Go live]]\n",
        "![[Launch]]",
        "## **[[Launch]]**",
        "[Go](Launch.md)",
        "[[Launch]]%%[[B]]%%",
    ],
)
def test_a_card_that_is_one_link_stands_for_that_note(make_vault, markdown):
    assert arrows(make_vault(NOTES | {"Plan.canvas": canvas(end=text(markdown))})) == [("Design.md", "Launch.md")]


@pytest.mark.parametrize(
    "card",
    [
        *map(text, ["Not [[Launch]]", "[[Launch]] [[Design]]", "[[Launch]]\n\nLater", "Launch", "#Launch", "[[#Top]]"]),
        *map(text, ["%%[[Launch]]%%", "`x`%%[[Launch]]%%", "<private>[[Launch]]</private>", "`[[Launch]]`"]),
        text("[[Not written yet]]"),
        file("Gone.md"),
        file("Design.md", subpath="#Costs"),
        {"type": "link", "url": "https://example.org/Launch.md"},
        {"type": "group", "label": "Launch"},
        {"id": "other", "type": "file", "file": "Launch.md"},
    ],
)
def test_any_other_card_ends_no_link(make_vault, card):
    assert arrows(make_vault(NOTES | {"Plan.canvas": canvas(end=card, fromEnd="arrow")})) == []


def test_an_attachment_may_be_an_end(make_vault, tmp_path):
    vault = make_vault(NOTES | {"a.png": "", "Plan.canvas": canvas(file("a.png"), label="shows")})
    assert arrows(vault) == [("a.png", "Launch.md")]
    assert "relates:shows" in exported(vault, tmp_path / "out")


@pytest.mark.parametrize("hidden", ["Design.md", "Launch.md", "Plan.canvas", "private"])
def test_an_arrow_goes_with_a_hidden_end_or_canvas_and_comes_back(make_vault, tmp_path, hidden):
    vault = make_vault(NOTES | {"Plan.canvas": canvas(label="hinders")})
    assert arrows(vault)
    make_vault({"Launch.md": "---\nprivate: true\n---\n"} if hidden == "private" else {".graphifyignore": hidden})
    shown = exported(vault, tmp_path / "out")
    assert "hinders" not in shown
    assert hidden.replace("private", "Launch").partition(".")[0] + "." not in shown
    make_vault(NOTES | {".graphifyignore": ""})
    assert arrows(vault) == [("Design.md", "Launch.md")]


def test_an_arrow_follows_its_notes_and_its_canvas(make_vault):
    vault = make_vault(NOTES | {"a/Plan.canvas": canvas(end=text("[[Sale]]"))})
    assert arrows(vault) == []
    make_vault({"b/Sale.md": "", "Design.md": "Edited."})
    assert arrows(vault) == [("Design.md", "b/Sale.md")]
    make_vault({"a/Sale.md": ""})
    assert arrows(vault) == [("Design.md", "a/Sale.md")]
    (vault.root / "a/Plan.canvas").rename(vault.root / "b/Plan.CANVAS")
    assert arrows(vault, "source_file", "weight") == [("Design.md", "b/Sale.md", "b/Plan.CANVAS", 1)]
    (vault.root / "Design.md").unlink()
    assert arrows(vault) == []


def test_two_canvases_give_one_link_whichever_was_edited_last(make_vault):
    first = canvas(end=file("Launch.md", subpath="#A"))
    vault = make_vault(NOTES | {"1.canvas": first, "2.canvas": canvas(end=file("Launch.md", subpath="#B"))})
    expected = [("Design.md", "Launch.md", "1.canvas", 2, ["#A", "#B"])]
    assert arrows(vault, "source_file", "weight", "anchors") == expected
    assert arrows(make_vault({"1.canvas": first + " "}), "source_file", "weight", "anchors") == expected


def test_labels_hide_what_notes_hide(make_vault, tmp_path):
    label = f"uses {TOKEN} %%walrus%% <private>\nwalrus</private>"
    group = canvas(end={"type": "group", "label": label})
    drawn = canvas(end=file("Launch.md", subpath=f"#{TOKEN}"), label=label)
    vault = make_vault(NOTES | {"Plan.canvas": drawn, "Group.canvas": group})
    assert arrows(vault, "property")[0][2].startswith("uses ")
    shown = exported(vault, tmp_path / "out") + str(vault.recall("uses"))
    assert TOKEN not in shown and "walrus" not in shown


def test_without_text_only_a_short_label_stays(make_vault, tmp_path):
    labels = ["blocks", "", "was held up by a walrus", "will not wait for the walrus"]
    vault = make_vault(NOTES | {f"{number}.canvas": canvas(label=label) for number, label in enumerate(labels)})
    assert "walrus" not in exported(vault, tmp_path / "out", text=False)
    links = json.loads((tmp_path / "out/graph.json").read_bytes())["links"]
    found = [(link["key"], link["weight"]) for link in links if link["relation"] == "relates"]
    assert found == [("relates", 3), ("relates:blocks", 1)]


def test_a_long_label_is_cut_but_can_be_searched_whole(make_vault):
    vault = make_vault(NOTES | {"Plan.canvas": canvas(label="x" * 200 + " walrus")})
    assert arrows(vault, "property")[0][2] == "x" * 99 + "…"
    assert vault.recall("walrus")[0].path == "Plan.canvas"


def test_labels_are_searched_and_mention_nothing(make_vault):
    drawn = canvas(end={"type": "group", "label": "Walrus season"}, label="Kafka Streams")
    vault = make_vault(NOTES | {"Plan.canvas": drawn, "Kafka Streams.md": "A library."})
    assert vault.recall("walrus")[0].snippet.startswith("Walrus season")
    assert not vault.graph().has_edge("Plan.canvas", "Kafka Streams.md")


def test_what_graphify_drew_says_nothing_in_a_copy(make_vault):
    drawn = canvas(id="graphify-tie-1-2", label="walrus")
    group = canvas(end={"id": "graphify-group-1", "type": "group", "label": "walrus"})
    vault = make_vault(NOTES | {"Copy.canvas": drawn, "Copy 2.canvas": group})
    assert (arrows(vault), vault.recall("walrus")) == ([], [])


def test_an_arrow_retires_no_note(make_vault):
    vault = make_vault(NOTES | {"Plan.canvas": canvas(label="Supersedes")})
    best = vault.recall("in May")[0]
    assert (best.path, best.superseded_by, vault.explain("Launch").superseded_by) == ("Launch.md", None, None)


def test_path_explain_and_recall_follow_an_arrow(make_vault):
    vault = make_vault(NOTES | {"Plan.canvas": canvas(label="blocks")})
    (step,) = vault.path("Launch", "Design").steps
    assert (step.source, step.relation, step.source_file, step.line) == ("Design.md", "blocks", "Plan.canvas", 5)
    (link,) = vault.explain("Design").links_out
    assert (link.node, link.relation, link.source_file) == ("Launch.md", "blocks", "Plan.canvas")
    assert ["Design.md", "Launch.md"] in [hit.via for hit in vault.recall("sketches")]


@pytest.mark.parametrize("edges", ["arrow", [1], [{}] * (parser.MAX_ARROWS + 1)], ids=["text", "number", "many"])
def test_bad_arrows_leave_the_cards(edges):
    note = parser.parse_canvas(json.dumps({"nodes": [file("A.md")], "edges": edges}))
    assert [link.target for link in note.links] == ["A.md"]
    assert "only its cards are read" in note.problem
