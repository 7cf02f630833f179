"""Queries, Templater code, base64, badges and plugins' settings are no prose."""

import base64
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.notes.body import read_body
from graphify.notes.parse import first_text, names_of, parse_note

BASE64 = base64.b64encode(random.Random(1).randbytes(400)).decode()
WRAPPED = base64.encodebytes(random.Random(2).randbytes(400)).decode().strip()
BADGE = "![Stars](https://img.shields.io/github/stars/a/b?color=red)"


def words(note):
    return " ".join(text for _, _, text, _ in note.blocks).split()


@pytest.mark.parametrize(
    "machinery",
    [
        "```dataview\nTABLE rating\n\nFROM #film\n```",
        "~~~ DataviewJS\ndv.list(`x`)\n~~~",
        "````tasks\nnot done\n````",
        "```base\nviews: []\n```",
        "![[Books.base]] ![[Lists/Films.base#Last seen]]",
        "```query\ntag:#film\n```",
        "```button\nname Log\n```",
        "> ```dataview\n> LIST\n> ```",
        "- ```tasks\n  not done\n  ```",
        "`= this.rating`",
        "`=[[Heat]].year`",
        "`= date(today)`",
        "`$= dv.current().file.name`",
        "<% tp.file.title %>",
        "<%*\nconst a = `x`;\n\n```js\ntR += a % 2;\n-%>",
        BASE64,
        WRAPPED,
        f"```\n{WRAPPED}\n```",
        f"![](data:image/png;base64,{BASE64})",
        f"[image1]: <data:image/png;base64,{BASE64}>",
        "data:image/svg+xml,%3Csvg%20xmlns%3D%22x%22%3E",
        f"{BADGE}  \n{BADGE}",
        f"[{BADGE}](https://example.org)",
        "![CI](https://github.com/a/b/actions/workflows/ci.yml/badge.svg?branch=main)",
        '<img alt="Stars" src="https://badgen.net/npm/v/a">',
        '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%',
    ],
    ids=lambda text: text[:30],
)
def test_machinery_is_left_out_and_lines_keep_their_numbers(machinery):
    note = parse_note(f"Before\n\n{machinery}\n\nAfter")
    assert words(note) == ["Before", "After"]
    assert note.blocks[-1][0] == 5 + machinery.count("\n")
    assert "".join(filter(str.isalpha, note.opening.replace("image1", ""))) == "BeforeAfter"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("```sql\nSELECT rating\n```", "rating"),
        ("Open [[Books.base]]", "Books.base"),
        ("```base64\nshort\n```", "short"),
        ("```queryable\nrating\n```", "rating"),
        ("````markdown\n```dataview\nLIST rating\n```\n````", "rating"),
        ("Write:\n\n    ```dataview\n    LIST rating\n    ```", "rating"),
        ("Type `` `= this.rating` `` there", "this.rating`"),
        ("The `dataview` block", "dataview"),
        ("`=SUM(A1:A9)`", "=SUM(A1:A9)"),
        ("`= delete`", "delete"),
        ("`=> this.next`", "this.next"),
        ("`==bright==`", "==bright=="),
        ("Use `<% tp.file.title %>`", "tp.file.title"),
        ("```\n<% tp.file.title %>\n```", "tp.file.title"),
        ("It opens with <% as you know.\n\nIt closes with %>", "know."),
        ("<%* never closed", "closed"),
        (f"```md\n\n{BADGE}\n\n```", BADGE),
        ("![My badge](https://example.org/badge.png)", "badge"),
        ("![Scout](https://example.org/badges/fire.jpg)", "Scout"),
        ("3fa9" * 40, "3fa9" * 40),
        ("GATTACA" * 30, "GATTACA" * 30),
        (f"![Harbour](data:image/png;base64,{BASE64})", "Harbour"),
        (f"{WRAPPED}\nThanks", "Thanks"),
    ],
    ids=lambda text: text[:30],
)
def test_what_only_looks_like_machinery_is_kept(text, kept):
    assert kept in words(parse_note(text))


def test_a_sentence_is_quoted_without_its_machinery():
    (link,) = parse_note(f"{BADGE} Seen `= this.times` times with [[Ana]] <% tp.file.cursor() %>").links
    assert link.context == "Seen times with Ana"


def test_links_in_templater_code_count_but_have_no_sentence():
    note = parse_note('See [[Ana]] and [[<% tp.date.now() %>]].\n\n<%* tR += "[[Bob]] #x" %> ^id')
    assert [(link.target, link.context) for link in note.links] == [
        ("Ana", "See Ana and ."),
        ("<% tp.date.now() %>", ""),
        ("Bob", ""),
        ("x", ""),
    ]
    assert note.anchors == ["^id"]


PIECES = [
    BADGE,
    "<% a",
    " %>",
    "`= this.a`",
    "```tasks",
    "```",
    "[[a]]",
    "[[",
    "]]",
    "#t",
    "a",
    "\n",
    "\n\n",
    "    ",
    "- ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_leaving_machinery_out_changes_no_link(text):
    assert [link[:4] for link in parse_note(f"\n{text}").links] == [link[:4] for link in read_body(f"\n{text}").links]


def test_properties_stay_as_they_are_but_machinery_in_them_is_not_searched():
    note = parse_note(
        "---\ntitle: <% tp.file.title %>\ntype: <% tp.system.prompt() %>\nkanban-plugin: board\n"
        "excalidraw-export-dark: always\nTQ_group_by: status\ncssclasses: [wide]\nsticker: lucide//music\n"
        'banner: "[[Wide shot.jpg]]"\nicon: Marilyn Monroe\nweek: "[[<% tp.date.now() %>]]"\n'
        f"summary: Due <% tp.date.now() %> sharp\ncover: data:image/png;base64,{BASE64}\n---\n"
    )
    assert words(note) == ["Marilyn", "Monroe", "Due", "sharp"]
    assert note.properties["title"] == "<% tp.file.title %>"
    assert [link.target for link in note.links] == ["Wide shot.jpg", "<% tp.date.now() %>"]
    assert "tp." not in note.links[1].context
    assert (names_of("Day.md", note), first_text(note.properties, "type")) == (["Day"], None)


def test_a_dashboard_is_not_found_by_its_query_and_a_board_is_by_its_cards(make_vault):
    vault = make_vault(
        {
            "Dashboard.md": "Films\n\n```dataview\nTABLE rating FROM #film SORT rating DESC\n```\n",
            "Work.md": "---\nkanban-plugin: board\n---\n## Doing\n\n- [ ] Paint the fence\n",
        }
    )
    assert not vault.recall("sort desc")
    assert not vault.recall("board")
    assert [hit.path for hit in vault.recall("fence")] == ["Work.md"]


def test_an_embedded_base_keeps_its_link():
    note = parse_note("![[Books.base#Author]]")
    assert [link[:3] for link in note.links] == [("embeds", "Books.base", "#Author")]


@pytest.mark.parametrize(("opening", "closing"), [("````ad-note", "````"), ("`````col\n````col-md", "````\n`````")])
def test_a_query_in_an_admonition_or_a_column_is_left_out(opening, closing):
    note = parse_note(f"{opening}\nReading\n```dataview\nLIST rating\n```\n{closing}\n\nAfter")
    assert "rating" not in repr(note)
    assert "Reading" in words(note)
    assert note.blocks[-1][1:3] == ("text", "After")
