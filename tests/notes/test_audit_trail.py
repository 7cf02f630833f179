"""Every edge can say why: its file, its line and its sentence."""

import json

import pytest

from notes.edge_rows import edges, short

PLACES = {
    "a sentence among others": ("One here. Ask Dr. Lee about [[a|it]]! Three.", 1, "Ask Dr. Lee about it!"),
    "a wrapped paragraph": (
        "First. This one is\nwrapped at [[a]] and\ngoes on.",
        2,
        "This one is wrapped at a and goes on.",
    ),
    "Chinese": ("第一句。参见[[a]]。第三句。", 1, "参见a。"),
    "after properties": ("---\nx: 1\n---\n\nSee [[a]].", 5, "See a."),
    "a heading": ("text\n\n## On [[a]] ##", 3, "On a"),
    "an underlined heading": ("text\n\nOn [[a]]\n---", 3, "On a"),
    "a table": ("| x | y |\n|---|---|\n| 1 | 2 |\n| row | [[a\\|shown]] |", 4, "row | shown"),
    "a callout's title": ("text\n\n> [!tip]- Read [[a]]\n> Body.", 3, "Read a"),
    "a callout's body": ("> [!tip] Title\n> Read [[a]].", 2, "Read a."),
    "a nested list": ("- one\n\t- two\n\t  has [[a]] ^id", 3, "two has a"),
    "a footnote": ("x[^1]\n\n[^1]: First.\n\n    Then [[a]].", 5, "Then a."),
    "after a fence": ("```\nx\n```\nSee [[a]].", 4, "See a."),
    "after a maths block": ("$$\nx\n$$ so [[a]]", 3, "so a"),
    "after spans that hold line ends": ("`x\ny` <b\nid=1> $x\ny$ <!--\n--> &#10;\nSee [[a]].", 6, "See a."),
    "markup is dropped": ("**Bold**, `code` &amp; [text](a).", 1, "Bold, code & text."),
    "markup in a link's text": ("See [the *new* plan](a) today.", 1, "See the new plan today."),
    "after markup in a link's text": ("[*x* y](https://x.y)\none\nand [[a]]", 3, "x y one and a"),
    "an embed with a size": ("![[a|200]]", 1, "a"),
    "a long sentence": ("x " * 200 + "[[a]]" + " y" * 200, 1, "…" + "x " * 60 + "a" + " y" * 59 + "…"),
    "a property": ('---\nx: 1\nup:\n  - text\n  - "[[a|shown]]"\n---\n', 5, "up: shown"),
    "a property after a line separator": ('---\nx: "1\u20282"\nup: "[[a]]"\n---\n', 3, "up: a"),
    "a tag among the properties": ("---\ntags:\n  - 7\n  - a\n---\n", 4, "tags: a"),
}


@pytest.mark.parametrize(("markdown", "line", "context"), PLACES.values(), ids=PLACES)
def test_line_and_sentence(make_vault, markdown, line, context):
    [(_, _, *place)] = edges(make_vault({"dir/Note.md": markdown}), "source_file", "source_location", "context")
    assert place == ["dir/Note.md", f"L{line}", context]


def test_links_of_one_kind_are_counted_and_the_first_is_cited(make_vault):
    note = '---\nup: "[[B]]"\nsee: "[[B]]"\ntags: [x]\n---\nOne [[B]].\nTwo [[b#H]] and [three](B.md).\n\n![[B]] #X'
    vault = make_vault({"A.md": note, "B.md": ""})
    assert edges(vault, "relation", "weight", "source_location", "context", "confidence", "confidence_score") == [
        ("A.md", "B.md", "embeds", 1, "L9", "B #X", "EXTRACTED", 1),
        ("A.md", "B.md", "links_to", 3, "L6", "One B.", "EXTRACTED", 1),
        ("A.md", "B.md", "property", 1, "L2", "up: B", "EXTRACTED", 1),
        ("A.md", "B.md", "property", 1, "L3", "see: B", "EXTRACTED", 1),
        ("A.md", "tag:x", "tagged", 2, "L4", "tags: x", "EXTRACTED", 1),
    ]
    assert {name for *_, name in vault.graph().edges(data="property")} == {None, "up", "see"}


def test_a_canvas_cites_the_line_of_the_card(make_vault):
    cards = [
        {"id": "1", "type": "text", "text": "Title\r\n\r\nSee [[a]].\r\rAlso #b\r```\r[[code]]"},
        {"id": "2", "type": "file", "file": "C.md", "subpath": "#H"},
        {"id": "3", "type": "link", "url": "https://x.y"},
    ]
    arrows = json.dumps([{"id": "4", "fromNode": "2", "toNode": "1"}])
    canvas = '{"nodes": [\n' + ",\n".join(map(json.dumps, cards)) + f'\n], "edges": {arrows}}}'
    found = edges(
        make_vault({"Map.canvas": canvas, "C.md": ""}), "source_file", "relation", "source_location", "context"
    )
    assert [(short(target), *rest) for _, target, *rest in found] == [
        ("C.md", "Map.canvas", "embeds", "L3", "Card: C.md"),
        ("#b", "Map.canvas", "tagged", "L2", "Also #b"),
        ("a", "Map.canvas", "links_to", "L2", "See a."),
    ]


def test_kinds_and_labels_of_nodes(make_vault):
    files = {"d/A.md": "[[Gone.md]] #Topic/Sub", "m.canvas": "", "p.png": "", "t.base": "x: '[[A]]'", "x.txt": ""}
    files[".obsidian/app.json"] = "{}"
    assert {node: (data["kind"], data["label"]) for node, data in make_vault(files).graph().nodes(data=True)} == {
        "d/A.md": ("note", "A"),
        "m.canvas": ("canvas", "m.canvas"),
        "p.png": ("attachment", "p.png"),
        "t.base": ("attachment", "t.base"),
        "tag:topic/sub": ("tag", "#Topic/Sub"),
        "unresolved:gone": ("unresolved", "Gone"),
    }
