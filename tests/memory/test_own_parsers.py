"""Properties of the parsers that read what people and agents write, on text made of their own signs."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from graphify.agent.importers.claude_learn import blocks_of, entry_in
from graphify.agent.learnings.learning import Learning, Origin, markers_in
from graphify.agent.rule_files.entries import escaped, unescaped
from graphify.memory.duplicates import compare
from graphify.memory.editing import (
    fit_into_section,
    heading_in,
    list_item,
    properties_of,
    section,
    with_item,
    with_properties,
    with_section,
)
from graphify.memory.task_lines import tasks_in, with_line
from graphify.settings import VaultSettings
from graphify.support.escaping import escape_markdown
from graphify.support.frontmatter import split_note

ORIGIN = Origin("session.jsonl", 1, datetime(2026, 3, 10, tzinfo=UTC), dated=True)
MARKDOWN = ["\n", "\n", "\n\n", " ", "  ", "\t", "word", "é中", "# ", "## ", "### ", "#", "```", "~~~", "`", "$$", "%%"]
MARKDOWN += ["- ", "- [ ] ", "> ", "---", "<!--", "-->", "\\", "[[a]]", "^id", ":", "**Tags**: ", "**Example**:"]
YAML = ["\n", "\n", "\n", " ", "  ", "a: ", "b: ", "A:", "c:\n", "- ", "x", "é🚀", "[", "]", "{", "}", ",", " # note"]
YAML += ["'", '"', "|", ">+", "&n ", "*n", "? ", "!!str ", "\t", "\u2028", "\ufeff", "...", "1"]


def made_of(pieces, most=14):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


SOUND_YAML = ["", "b: old", "a: [1, 2]\nb:\n  - x # note", "c: |\n  b: text\nb: 'é🚀'"]


@given(made_of(YAML) | st.sampled_from(SOUND_YAML), made_of(MARKDOWN), st.sampled_from(["new", 3, ["x", "y"], None]))
def test_a_property_is_set_or_the_note_is_refused(front, body, value):
    note = f"---\nkept: 1 # mine\n{front}\n---\n{body}"
    try:
        edited = with_properties(note, {"b": value})
    except ValueError:
        assert front not in SOUND_YAML
        return
    assert properties_of(edited) | {"b": None} == properties_of(note) | {"b": None}
    assert (properties_of(edited).get("b"), split_note(edited)[1]) == (value, body)
    assert edited.startswith("---\nkept: 1 # mine\n")


@given(made_of(MARKDOWN))
def test_any_text_stays_inside_its_section(text):
    note = with_section("## One\n\nold\n\n## Two\n\nmine\n", fit_into_section(text), "One")
    assert (section(note, "One"), section(note, "Two")) == (fit_into_section(text).strip("\n"), "mine")


@given(made_of(MARKDOWN))
def test_any_text_stays_inside_its_list_item(text):
    note = with_item("## One\n\n- old\n\n## Two\n\nmine\n", list_item(fit_into_section(text.strip())), "One")
    assert (section(note, "One").startswith("- old\n-"), section(note, "Two")) == (True, "mine")


@given(made_of(MARKDOWN), made_of(MARKDOWN))
def test_an_added_item_is_found_and_no_line_is_lost(before, under):
    note = f"{before}\n## One\n{under}"
    edited = with_item(note, "- new", "One")
    lines = iter(edited.split("\n"))
    assert all(line in lines for line in note.split("\n") if line.strip())
    assert "- new" in section(edited, "One")


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("## C#", (2, "C#")),
        (" ### Notes ##  ", (3, "Notes")),
        ("#\tA\t", (1, "A")),
        ("## #", (2, "")),
        ("#tag", (0, "")),
    ],
)
def test_headings(line, heading):
    assert heading_in(line) == heading


@given(made_of(MARKDOWN), made_of([*MARKDOWN, "#blocked", "#bug"]))
def test_an_added_task_is_read_back(note, text):
    line = f"- [ ] {escape_markdown('Do ' + text)} #app ^t1"
    *_, task = tasks_in(with_line(note, line), "Tasks.md", "shop", VaultSettings())
    assert (task.id, task.status, task.category, task.blocked) == ("t1", "open", "app", False)
    assert re.sub(r"[\s`']", "", task.text) == re.sub(r"[\s`']", "", f"Do {text}")


@given(made_of([piece for piece in MARKDOWN if piece not in ("<!--", "-->", "---")]))
def test_a_marker_keeps_its_body_and_never_takes_the_next(body):
    text = "".join(f"<!-- learning\ntopic: a\nkind: decision\nbody: {one}\n-->\n" for one in (f"Say {body}", "Next"))
    assume(not re.search("```|~~~", body))  # one that is left open makes the next marker an example
    found = [one.body.split() for one in markers_in(text, ORIGIN) if isinstance(one, Learning)]
    assert found == [f"Say {body}".split(), ["Next"]]


@given(made_of(MARKDOWN, 25))
def test_a_claude_learn_file_is_cut_without_loss(text):
    lines = f"### First\n**Description**: Works.\n{text}".split("\n")
    blocks = list(blocks_of(lines))
    assert "First" in [block.title for block in blocks]
    assert [line for block in blocks for line in block.lines] == lines
    assert all(entry_in(block, "").draft.text for block in blocks if block.title)


@given(made_of(MARKDOWN))
def test_text_in_a_view_comes_back_as_it_was(text):
    assert unescaped(escaped(text)) == text


WORDS = "use tabs spaces not before after to from 8080 Web , . -f 中 deploy"
SAYINGS = made_of([f"{word} " for word in WORDS.split()])


@given(SAYINGS, SAYINGS)
def test_the_duplicate_check_is_the_same_both_ways(one, other):
    assert compare(one, other, 0.6) == compare(other, one, 0.6)
    assert compare(one, one, 0.6) == "duplicate"
    assert compare(f"Ship {one}", f"Never ship {one}", 0.6) != "duplicate"
