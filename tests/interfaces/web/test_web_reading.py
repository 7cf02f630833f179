"""`/api/reading`: a whole note as a tree of elements."""

import json
import random

import pytest

from graphify.interfaces.web.shapes import Reading


@pytest.fixture
def read(serving):
    def reading(text, others=None, path="Note.md", **where):
        client = serving({"Note.md": text} | (others or {}))
        return client.get("/api/reading", params={"path": path, **where}).raise_for_status().json()

    return reading


def elements(trees):
    for tree in trees:
        if not isinstance(tree, str):
            yield tree
            yield from elements(tree["children"])


def text_of(tree):
    return tree if isinstance(tree, str) else "".join(map(text_of, tree["children"]))


def sketch(trees):
    """As in `ul(li(p(one)))`."""
    return "".join(tree if isinstance(tree, str) else f"{name_of(tree)}({sketch(tree['children'])})" for tree in trees)


def name_of(tree):
    return ".".join([tree["tag"], *tree["attributes"].get("class", "").split()])


def with_attribute(reading, name):
    return [(text_of(one), one["attributes"][name]) for one in elements(reading["blocks"]) if name in one["attributes"]]


SKETCHES = {
    "# One\nTwo\n---": "h3.level-1(One)h4.level-2(Two)",
    "*a* **b** ~~c~~ ==d **e**== `f` $g$ 1==2": (
        "p(em(a) strong(b) del(c) mark(d strong(e)) code(f) code.maths($g$) 1==2)"
    ),
    "- a\n\t- b\n-\n- [x] c": "ul(li(p(a)ul(li(p(b))))li(p())li.todo(span.box()p(c)))",
    "| a | b |\n|:-:|-:|\n| | `x\\|y` | more |": (
        "table(tr(th.centre(a)th.right(b))tr(td.centre()td.right(code(x|y))td(more)))"
    ),
    "```js\n<b>[[a]]\n```\n\n    indented\n\n***": "pre(<b>[[a]])pre(indented)hr()",
    "> [!tip]\n> a\n> > b": "div.callout(p.callout-title(Tip)p(a)blockquote(p(b)))",
    "> [!faq]- Why *so*?\n> - a": "details.callout(summary.callout-title(Why em(so)?)ul(li(p(a))))",
    "a[^1] b^[c *d*] [e]\n\n[^1]: f": "p(asup(a(1)) bsmall.footnote(c em(d)) [e])div.footnote(p(f))",
    "#a/b c#d #1 e ^id\n\n^alone": "p(a.tag(#a/b) c#d #1 e)",
    "[a][r] <kbd id=x>b</kbd><br>List<T>\n\n[r]: https://example.org": "p(a.web(a) kbd(b)\nListcode.html(<T>))",
    "![[a.png|100]] ![[Note#b]]": "p(span.image(a.png) a.embed(Note > b))",
    '---\ntags: [a]\nup: "[[Note]]"\nn: 1\nnone:\n---': (
        "details.properties(summary(Properties)dl(div(dt(tags)dd(a.tag(#a)))"
        "div(dt(up)dd(span(a(Note))))div(dt(n)dd(span(1)))))"
    ),
    "---\na: [\n---\nb": "pre(---\na: [\n---)p(b)",
    "": "",
}


def test_markdown_is_rendered(serving):
    client = serving({f"{number}/Note.md": text for number, text in enumerate(SKETCHES)})
    readings = [client.get(f"/api/reading?path={number}/Note.md").json() for number in range(len(SKETCHES))]
    assert [sketch(reading["blocks"]) for reading in readings] == list(SKETCHES.values())
    assert all(Reading(**reading).model_dump() == reading for reading in readings)


def test_blocks_have_the_lines_of_the_file(read):
    text = "\ufeff---\na: b\n---\n%% one\ntwo %%\n\nc\nd\n\n> [!note] e\n> f\n\n7. g\n7. h\n\n```\ni\n```"
    reading = read(text.replace("\n", "\r\n"))
    lines = [("ab", "2"), ("c\nd", "7"), ("e", "10"), ("f", "11"), ("g", "13"), ("h", "14"), ("i", "17")]
    assert with_attribute(reading, "data-line") == lines
    assert with_attribute(reading, "value") == [("g", "7"), ("h", "8")]


def test_links_lead_where_the_index_resolved_them(read):
    text = "[[Twin#Part|a]] [b](../Twin.md#^id) [[#Top]] [[topic]] #topic [[Nowhere]]\n\n|x|\n|-|\n|[[Twin\\|c]]|"
    reading = read("", {"in/Here.md": text, "in/Twin.md": "", "Twin.md": ""}, path="in/Here.md")
    notes = [("a", "Twin.md"), ("b", "Twin.md"), ("Top", "in/Here.md"), ("c", "Twin.md")]
    assert with_attribute(reading, "data-note") == notes
    assert [anchor for _, anchor in with_attribute(reading, "data-anchor")] == ["#Part", "#^id", "#Top", ""]
    assert with_attribute(reading, "data-node") == [("topic", "tag:topic"), ("#topic", "tag:topic")]
    assert "span.missing(Nowhere)" in sketch(reading["blocks"])
    nearest = read("", {"out/Here.md": "[[Pair]]", "out/Pair.md": "", "in/Pair.md": ""}, path="out/Here.md")
    assert with_attribute(nearest, "data-note") == [("Pair", "out/Pair.md")]


def test_an_anchor_gives_its_line(serving):
    text = "# A\n## Same\n# B: why?\n## Same\n\ntext ^one\n\n- item\n\n^two\n\n[^n]: note\n\n```\n# Code\n```"
    client = serving({"Note.md": text})
    lines = {"#same": 2, "#B why#Same": 4, "#b-why": 3, "#^one": 6, "#^two": 8, "#[^n]": 12, "#Code": None}
    ask = lambda anchor: client.get("/api/reading", params={"path": "Note.md", "anchor": anchor}).json()  # noqa: E731
    assert {anchor: ask(anchor)["line"] for anchor in lines} == lines


def test_what_is_hidden_stays_out(read):
    text = "---\npassword: hunter2hunter2\n---\nA %% zebra %% <!-- zebra --> <private>zebra</private> [[Diary]] #diary"
    without = read(text)
    assert "zebra" not in json.dumps(without)
    assert "hunter2" not in json.dumps(without)
    assert read(text, {"Diary.md": "---\nprivate: true\n---\n[[Note]]"}) == without
    assert read(text.replace(" #diary", ""))["blocks"][-1]["children"][-1]["attributes"]["class"] == "missing"


def test_a_private_file_is_refused_like_a_missing_one(serving):
    client = serving({"A.md": "private:: true", "B.canvas": "{}", ".graphifyignore": "B.canvas", "C.md": "c"})
    for path in ("A.md", "B.canvas", "D.md", "../C.md", ".graphifyignore"):
        response = client.get("/api/reading", params={"path": path})
        assert (response.status_code, response.json()) == (404, {"detail": f"{path}: is not a note that can be read"})


def test_nothing_in_a_note_runs_or_loads(read):
    reading = read(
        "<script>alert(1)</script>\n\nA <img src=x onerror=alert(1)> <b onclick=alert(1)>b</b> [c](javascript:alert(1))"
        " <javascript:alert(1)> [d](data:text/html,x) [e][r] ![f](https://example.org/f.png)\n\n[r]: obsidian://new"
    )
    assert {one["tag"] for one in elements(reading["blocks"])} == {"pre", "p", "code", "b", "span", "a"}
    names = {name for one in elements(reading["blocks"]) for name in one["attributes"]}
    assert names == {"class", "data-line", "data-end", "href", "title", "target", "rel"}
    assert with_attribute(reading, "href") == [("f", "https://example.org/f.png")]


def test_backlinks_give_their_sentence(read):
    others = {"B.md": "%% [[Note]] %%\n\nSee [[Note]].\n\n[[Note]] again.", "A.md": "Note is only mentioned."}
    assert read("[[Note]]", others)["backlinks"] == [{"path": "B.md", "title": "B", "line": 3, "quote": "See Note."}]


def test_a_file_that_is_no_note_shows_the_text_that_was_read(read):
    card = {"id": "a", "type": "text", "text": "Plan %% zebra %%", "x": 0, "y": 0, "width": 9, "height": 9}
    assert sketch(read("", {"Map.canvas": json.dumps({"nodes": [card]})}, path="Map.canvas")["blocks"]) == "p(Plan)"


@pytest.mark.parametrize("shape", ["{}\n\n", "- {}\n", "{}\n", "{} ", "    {}\n", "| {} |\n| - |\n"])
def test_a_very_long_note_comes_in_parts_that_lose_nothing(serving, monkeypatch, shape):
    monkeypatch.setattr("graphify.notes.rendering.outline.PART_SIZE", 500)
    monkeypatch.setattr("graphify.notes.rendering.outline._LONGEST_LEAF", 200)
    words = [f"word{number}x" for number in range(150)]
    client = serving({"Note.md": "".join(map(shape.format, words))})
    last = client.get("/api/reading?path=Note.md&part=999").json()
    parts = [client.get(f"/api/reading?path=Note.md&part={number + 1}").json() for number in range(last["parts"])]
    assert len(parts) > 1
    shown = "".join(text_of(block) for part in parts for block in part["blocks"])
    assert "".join(shown.replace("-", "").split()) == "".join(words)
    if line := shape.count("\n") * 100:
        found = client.get(f"/api/reading?path=Note.md&line={line + 1}").json()
        assert "word100x" in sketch(found["blocks"])


def test_any_markup_renders(serving):
    marks = [
        *"*_`[]()<>#|^\n\n \t-$\\!",
        "**",
        "==",
        "[[",
        "]]",
        "> ",
        "- ",
        "[^a]: ",
        "<b>",
        "</b>",
        "|-|",
        "[!x]",
        "a",
    ]
    chance = random.Random(1)
    texts = ["".join(chance.choices(marks, k=150)) for _ in range(40)] + ["> " * 300 + "*a **b " * 300 + "c*** " * 300]
    client = serving({f"{number}.md": text for number, text in enumerate(texts)})
    assert {client.get(f"/api/reading?path={number}.md").status_code for number in range(len(texts))} == {200}


def test_an_image_in_the_vault_is_shown_and_no_other_file(serving, make_vault, tmp_path, monkeypatch):
    monkeypatch.setattr("graphify.automation.mission_control.images.MAX_IMAGE", 100)
    files = {"pics/a.JPG": b"abc", "own.png": b"x", "big.png": b"x" * 101, ".graphifyignore": "own.png"}
    files["Note.md"] = "![[a.JPG|90]] ![b|40x30](pics/a.JPG) ![[a.JPG]] ![[own.png]] ![[gone.png]] %% zebra %%"
    root = make_vault(files | {".obsidian/app.json": "{}"}).root
    (tmp_path / "far.png").write_bytes(b"x")
    for name, target in {"far.png": tmp_path / "far.png", "note.png": "Note.md", "alias.png": "own.png"}.items():
        (root / name).symlink_to(target)
    client = serving({})
    reading = client.get("/api/reading?path=Note.md").json()
    assert [path for _, path in with_attribute(reading, "data-image")] == ["pics/a.JPG"] * 3
    assert [width for _, width in with_attribute(reading, "data-width")] == ["90", "40", ""]
    assert client.get("/api/image?path=pics/a.JPG").json() == {"url": "data:image/jpeg;base64,YWJj"}
    for path in ("own.png", "big.png", "gone.png", "far.png", "../far.png", "note.png", "alias.png", "Note.md"):
        assert client.get("/api/image", params={"path": path}).status_code == 404
