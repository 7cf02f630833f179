"""Dataview's inline fields type links, and are kept, searched and exported as properties are."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.index.database import with_index
from graphify.notes.canvas import parse_canvas
from graphify.notes.fields import MAX_FIELDS
from graphify.notes.parse import parse_note


def typed_links(note):
    return [(link.target, link.property) for link in note.links]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("mood:: calm", {"mood": "calm"}),
        ("mood::calm", {"mood": "calm"}),
        ("Due date::next week", {"Due date": "next week"}),
        ("Intro.\nmood :: calm  \nsteps:: 7 ^id", {"mood": "calm", "steps": 7}),
        ("I ate [buns:: 4] with (person:: Ann).", {"buns": 4, "person": "Ann"}),
        ("[  due::2021-08-22  ](  by::Ann )", {}),  # a Markdown link
        ("[  due::2021-08-22  ] (  by::Ann )", {"due": "2021-08-22", "by": "Ann"}),
        ("(see [a:: f(x) [y]])", {"a": "f(x) [y]"}),
        ("[a:: (b:: 1)]", {"a": "(b:: 1)"}),
        (r"[a:: x \] y]", {"a": r"x \] y"}),
        ("whole:: line [part:: 1]", {"part": 1}),
        ("- a:: 1\n\t1. b:: 2", {"a": 1, "b": 2}),
        ("- [x] Pay [due:: 2024-05-06]", {"due": "2024-05-06"}),
        ("- [ ] due:: 2024-05-06", {}),
        ("> [!info] Book\n> a:: 1\n> - b:: 2", {"a": 1, "b": 2}),
        ("## a:: 1", {"a": 1}),
        ("| a:: 1 | [b:: 2] |\n| - | - |", {"a": 1, "b": 2}),
        ("**Bold Key**:: x", {"Bold Key": "x"}),
        ("**a::** x\n**b:: y**\n__c__:: z\n==d==:: w", {"a": "x", "b": "y", "c": "z", "d": "w"}),
        ("[**a**:: x] (*b::* y)", {"a": "x", "b": "y"}),
        ("📚 Book:: x\n[🎅:: y]", {"Book": "x", "🎅": "y"}),
        ("作者::张三\nलेखक:: क\npart_of/x-y:: z", {"作者": "张三", "लेखक": "क", "part_of/x-y": "z"}),
        ("run:: `make a::b`", {"run": "`make a::b`"}),
        ("site:: https://example.org/(a::b)", {"site": "https://example.org/(a::b)"}),
        ("a:: 1\nA:: 2, 3\na::", {"a": [1, 2, 3]}),
        ("a:: `= this.b`\nb:: <% tp.date.now() %>", {"a": None, "b": None}),
    ],
)
def test_fields_are_found_as_dataview_finds_them(text, fields):
    assert parse_note(text).fields == fields


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("", None),
        ("-2.5", -2.5),
        ("true", True),
        ("yes", "yes"),
        ("6:59", "6:59"),
        ("1,000", "1,000"),
        ("red, green", "red, green"),
        ("1, 2, 3", [1, 2, 3]),
        ('"red, dark", "a \\"b\\"", "7"', ["red, dark", 'a "b"', "7"]),
        ("[[A, B]], [[C|c]]", ["[[A, B]]", "[[C|c]]"]),
        ("[[A]],", ["[[A]]"]),
        ("#a, 2024-05-06, 1h 30 min", ["#a", "2024-05-06", "1h 30 min"]),
        ("[[A]], on my way home", "[[A]], on my way home"),
    ],
)
def test_values_are_typed(written, value):
    assert parse_note(f"name:: {written}").fields == {"name": value}


@pytest.mark.parametrize(
    "text",
    [
        "`a:: [[X]]` and `[b:: 1]`",
        "`one\na:: 1`",
        "```\na:: [[X]]\n```",
        "    a:: [[X]]",
        "$[a:: 1]$",
        "%% a:: [[X]] %%",
        "%%\n[a:: [[X]]]\n%%",
        "<!-- a:: [[X]] -->",
        "<private>\na:: [[X]]\n</private>",
        "Use std::vector in [[X]]",
        "std::sort(v) is quick (unlike std::list<int>)",
        "[[X|Code::Stats]] and [Code::Stats](X.md)",
        "What is it?:: [[X]]",
        "::: warning",
        "front:::back",
        "Say [a:: unclosed",
    ],
)
def test_what_is_no_field(text):
    note = parse_note(text)
    assert note.fields == {}
    assert not any(link.property for link in note.links)


def test_only_the_links_in_a_value_get_its_name():
    note = parse_note("[[A]] gave [to:: [[A]], [b](B.md)] to [[B]]\n**cover**:: ![[c.png]] #art\n[[D]]")
    assert typed_links(note) == [
        ("A", ""),
        ("A", "to"),
        ("B.md", "to"),
        ("B", ""),
        ("c.png", "cover"),
        ("art", ""),
        ("D", ""),
    ]


def test_a_link_keeps_its_name_beside_a_query():
    assert typed_links(parse_note("```dataview\nLIST\n```\n\nup:: [[A]]")) == [("A", "up")]


def test_a_canvas_has_no_fields():
    note = parse_canvas(json.dumps({"nodes": [{"id": "a", "type": "text", "text": "supersedes:: [[A]]"}]}))
    assert (typed_links(note), note.fields) == ([("A", "")], {})


@pytest.mark.parametrize(
    "text",
    [
        "password:: hunter2x",
        "**password**:: hunter2x",
        "**password::** hunter2x",
        "Wifi [password:: hunter2x] here",
        "Wifi (password::hunter2x) here",
        "password::hunter2x",
        "password :: hunter2x",
        "a:: shown <private>hunter2x</private>",
        "[a:: shown %% hunter2x %%]",
    ],
)
def test_what_is_hidden_is_in_neither_a_field_nor_the_text(text):
    assert "hunter2x" not in repr(parse_note(text))


@pytest.mark.parametrize("code", ["use auth::password::verify;", "check(Password::Plain)", "See token::parse"])
def test_a_name_in_code_is_no_password(code):
    assert parse_note(code).blocks[0][2] == code


def test_fields_past_the_limit_stay_text():
    note = parse_note("".join(f"a:: {number}\n" for number in range(MAX_FIELDS + 5)))
    assert note.fields == {"a": list(range(MAX_FIELDS))}
    assert note.blocks[-1][2].endswith(f"a:: {MAX_FIELDS + 4}")


@given(st.lists(st.sampled_from(["a", "::", " ", "[", "]", "(", ")", "[[X]]", "`", "**", "\n", "- ", ",", '"', "\\"])))
def test_every_typed_link_has_its_field(pieces):
    note = parse_note("".join(pieces))
    assert {link.property for link in note.links if link.property} <= set(note.fields)


DUNE = """---
genre: [Sci-Fi, Épopée]
shelf: {room: study}
---
author:: [[People/Frank Herbert|Frank]]
Release date:: 1965-08-01
verdict:: the best book that I read all year
Who gave me this book:: [[Aunt]]

By [[Frank Herbert]], and I give it [rating:: 5].
"""


@pytest.fixture
def books(make_vault):
    return make_vault({"Dune.md": DUNE, "People/Frank Herbert.md": "A novelist.", "Aunt.md": "By the sea."})


def test_the_graph_has_fields_and_typed_links(books):
    graph = books.graph()
    assert graph.nodes["Dune.md"]["fields"]["rating"] == 5
    assert "fields" not in graph.nodes["Aunt.md"]
    links = graph["Dune.md"]["People/Frank Herbert.md"]
    assert set(links) == {"links_to", "links_to:author"}
    assert (links["links_to:author"]["relation"], links["links_to:author"]["property"]) == ("links_to", "author")


def test_names_and_values_are_searched(books):
    assert books.recall("verdict")[0].path == "Dune.md"
    assert books.recall("best book")[0].path == "Dune.md"


def test_no_text_drops_sentences_from_names_and_values(books, cli, tmp_path):
    cli("build", books.root, "--no-text", "--out", tmp_path / "out")
    exported = "".join(file.read_text() for file in (tmp_path / "out").glob("graph.*"))
    assert "1965-08-01" in exported
    assert "best book" not in exported
    assert "gave me" not in exported


def test_the_date_field_dates_a_note_that_has_no_other_date(make_vault):
    files = {
        "A.md": "date:: [[2024-05-06]]",
        "2020-01-02.md": "date:: 2024-05-06",
        "Log.md": "[date:: 2024-05-06] " * 2,
    }
    for settings in ({}, {".obsidian/daily-notes.json": '{"format": "YYYY-MM-DD"}'}):
        dates = make_vault(files | settings).graph().nodes(data="date")
        assert [dates[path] for path in files] == ["2024-05-06", "2020-01-02", None]


def having(vault, name, value):
    vault.graph()  # brings the index up to date
    return with_index(vault.root, lambda index: sorted(index.paths(ids=index.with_value(name, value)).values()))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("genre", "epopee"),
        ("shelf.room", "Study"),
        ("Author", "frank herbert"),
        ("author", "[[Frank Herbert]]"),
        ("release-date", "1965-08-01"),
        ("rating", "5"),
    ],
)
def test_notes_are_found_by_the_value_of_a_property_or_field(books, make_vault, name, value):
    assert having(books, name, value) == ["Dune.md"]
    assert having(books, name, "other") == []
    assert having(make_vault({"Dune.md": DUNE.replace("---", "---\nprivate: true", 1)}), name, value) == []


def test_a_fields_link_cites_its_own_line():
    note = parse_note("author:: [[Ann]]\nstatus:: reading\nseries:: [[Dune]]\nmood:: calm")
    assert [link.context for link in note.links] == ["author:: Ann", "series:: Dune"]


def test_each_tag_in_a_value_can_be_filtered_by(make_vault):
    vault = make_vault({"Dune.md": "genre:: #scifi #classic", "Emma.md": "genre:: #classic", "Log.md": "#scifi"})
    assert [hit.path for hit in vault.recall("", where={"genre": "#scifi"})] == ["Dune.md"]
    assert {hit.path for hit in vault.recall("", where={"genre": "classic"})} == {"Dune.md", "Emma.md"}
