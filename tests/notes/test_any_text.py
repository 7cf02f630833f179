"""What holds of our parsers for any input."""

import json
from datetime import date

import orjson
from hypothesis import given
from hypothesis import strategies as st

from graphify.notes.canvas import parse_canvas
from graphify.notes.dates import day_in, periods_in
from graphify.notes.parse import parse_note
from graphify.notes.properties import read_frontmatter
from graphify.support.escaping import escape_markdown
from graphify.support.secret_filter import redact

MARKS = [
    *"[]()!#$`<>\\&*_~=%^|-:\"'. \n\t\0é中",
    "[[",
    "]]",
    "](",
    "$$",
    "<!--",
    "-->",
    "```",
    "\n\n",
    "> ",
    "- ",
    "---\n",
]
MARKS += ["[^1]: ", "|-|\n", "&#10;", "<br>", "http://", "[[a]]", " #t ", "a", "1. ", "    ", "\x0c", "\u2028"]
YAML = [
    *"[]{},:-?&*!|>'\"#%@` \t\n\\\0\x85é",
    ": ",
    "- ",
    "\n  ",
    "a",
    "tags",
    "&a ",
    "*a",
    "1e99",
    "\\ud800",
    "...",
    "[[a]]",
]
SECRETS = [
    *" \n\"'=:@<>[]\\İ",
    "password",
    "TOKEN",
    " is ",
    "hunter2x",
    "://",
    "<private>",
    "</private>",
    "a@b.io",
    "--",
]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


scalars = st.none() | st.booleans() | st.integers(-9, 9) | texts(MARKS)
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=5)
fields = dict.fromkeys(["id", "text", "file", "subpath"], values)
cards = st.fixed_dictionaries({"type": st.sampled_from(["text", "file", "link"])}, optional=fields)
names = st.text(st.characters(categories=["L", "N"], max_codepoint=0x24F), min_size=1, max_size=8)


def check_places(note, text):
    """It fits in the index, and all that it cites is in the text."""
    orjson.dumps([note.properties, note.blocks, [link[:] for link in note.links]])
    last = text.count("\n") + 1
    assert all(1 <= link.line <= last and "\0" not in link.target for link in note.links)
    for line, _, words, marked in note.blocks:
        assert 1 <= line <= line + words.count("\n") <= last
        assert marked == sorted(marked) and len(marked) % 2 == 0


@given(texts(MARKS))
def test_any_body(text):
    check_places(parse_note(text), text)


@given(names, texts(MARKS))
def test_a_link_and_a_tag_are_found_whatever_follows_their_paragraph(name, rest):
    links = parse_note(f"See [[{name}]] and [it](<{name}>) #t{name}\n\n{rest}").links[:3]
    assert [(link.target, link.line) for link in links] == [(name, 1), (name, 1), (f"t{name}", 1)]


@given(texts(YAML))
def test_any_frontmatter_leaves_the_body_alone(yaml):
    note = parse_note(text := f"---\nx{yaml}\n---\n\n[[end]]")
    check_places(note, text)
    assert (note.links[-1].target, note.links[-1].line) == ("end", text.count("\n") + 1)


@given(st.dictionaries(names, values, min_size=1))
def test_properties_written_as_json_come_back(properties):
    assert read_frontmatter(f"---\n{json.dumps(properties)}\n---\n").properties == properties


@given(st.lists(cards, max_size=3))
def test_any_canvas(nodes):
    text = json.dumps({"nodes": nodes}, indent=1)
    check_places(note := parse_canvas(text), text)
    assert not note.problem


@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%a, %b %d %Y 10:15", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y"]),
)
def test_a_date_is_read_rightly_or_not_at_all(day, form):
    is_doubtful = "/" in form and day.month != day.day <= 12
    assert day_in(day.strftime(form)) == (None if is_doubtful else day.isoformat())


@given(texts([*"0139-./ ", "2024", "31", "may", "feb", "in "]))
def test_any_period_is_on_the_calendar(text):
    spans = [period.days() for period in periods_in(f"in feb 2024; {text}")]
    assert spans and all(first <= last for first, last in spans)


@given(texts(MARKS))
def test_inert_text_links_to_nothing(text):
    assert parse_note(f"- {escape_markdown(text)}").links == []


@given(texts(SECRETS))
def test_the_secret_filter_changes_a_text_only_when_it_says_so(text):
    key = "ghp_" + "Zx9Qw8Er7Ty6Ui5Op4As3Df2"
    filtered, kinds = redact(text)
    assert (filtered == text) == (not kinds)
    assert key not in redact(f"{text} {key} {text}")[0]
