"""What the user wrote is kept byte for byte, and what cannot be edited safely is refused."""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notes_on_disk import TODAY, snapshot, text_of

from graphify.memory.editing import items_of, properties_of, with_items, with_properties
from graphify.memory.files import Files

PATH = "40-MEMORY/fact/Cache.md"
NOTE = """---
# why this is here
Type:   'fact'   # mine
id: "m1"
tags: [ "cache", 2024, 'ttl' ]  # sorted by hand
aliases:
    - Caché 🚀   # the old name
reinforced: 2 # so far
source: explicit
confidence: high
---

The cache lasts an hour.\x20\x20

\tIndented"""
REINFORCED = NOTE.replace("2 # so", "3 # so").replace("high\n", f"high\nlast_reinforced: {TODAY}\n")
SPELLINGS = {
    "plain": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed": lambda text: re.sub("(mine|hand|hour.  )\n", "\\1\r\n", text),
    "long and mixed": lambda text: text + "\n" + "a\r\n\n\n\r\n\n" * 100,
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_only_the_count_changes(make_vault, cli, spell):
    vault = make_vault({PATH: spell(NOTE)})
    assert cli("reinforce", "m1", "--vault", vault.root, "--json").json == {"id": "m1", "path": PATH, "reinforced": 3}
    assert text_of(vault, PATH) == spell(REINFORCED)


def test_a_new_tag_leaves_the_others_as_they_are_spelled(make_vault):
    vault = make_vault({PATH: NOTE.removesuffix("\tIndented")})
    assert vault.remember("The cache lasts an hour", tags=["redis"]).id == "m1"
    wanted = REINFORCED.replace("'ttl'", "'ttl', redis").replace("\tIndented", "Tags: [[redis]]\n")
    assert text_of(vault, PATH) == wanted


def test_a_journal_entry_is_only_inserted(make_vault, cli):
    path, note = f"20-JOURNAL/{TODAY}_me.md", "## Summary\r\n- mine  \r\n\r\n\r\n## Other\r\ntext"
    vault = make_vault({path: note})
    cli("journal", "New", "--agent", "me", "--global", "--vault", vault.root)
    assert re.sub(r" \^\w+", "", text_of(vault, path)) == note.replace("mine  \r\n", "mine  \r\n- New\r\n")


VALUES = [
    *("", " plain", " 'it''s'", ' "a: #b"', " 007", " 2026-01-02", " ~", " é🚀中", " []", " [a, 'b',]", " {a: 1}"),
    *(" [a,\n   b]", "\n  - a  # one\n  # between\n  - 'b'", "\n- a", "\n  k: v\n  l:\n    - 1", " a\n  b"),
]
BLOCKS = [" |\n  one\n\n  # two", " >-\n  folded"]
ENTRIES = st.lists(
    st.tuples(
        st.sampled_from(["", "# above\n", "\n"]),
        st.sampled_from(["{}", '"{}"', "{} "]),
        st.sampled_from([value + comment for value in VALUES for comment in ("", "  # beside")] + BLOCKS),
    ),
    max_size=5,
)
NEW = st.text(max_size=12) | st.integers(-9, 99) | st.booleans() | st.lists(st.text(max_size=4), max_size=3) | st.none()


@settings(max_examples=400)
@given(ENTRIES, st.integers(0, 5), NEW, st.sampled_from(["", "  "]))
def test_setting_a_property_changes_nothing_else(entries, number, value, indent):
    parts = [f"{above}{key.format(f'k{at}')}:{old}\n" for at, (above, key, old) in enumerate(entries)]
    parts = [re.sub("(?m)^(?=.)", indent, part) for part in parts]
    note = f"---\n{''.join(parts)}---\nBody\n---\n"
    edited = with_properties(note, {f"k{number}": value})
    wanted = properties_of(note) | {f"k{number}": value}
    if value is None:
        del wanted[f"k{number}"]
    assert list(properties_of(edited).items()) == list(wanted.items())
    assert edited.startswith("---\n" + "".join(parts[:number]))
    assert edited.endswith("".join(parts[number + 1 :]) + "---\nBody\n---\n")
    assert value is None or edited.count("# beside") == note.count("# beside")


@pytest.mark.parametrize("old", VALUES)
def test_adding_to_a_list_keeps_its_items_and_comments(old):
    note = f"---\nTags:{old}  # beside\n---\n"
    edited = with_items(note, "tags", ["new"])
    assert items_of(edited, "tags") == [*items_of(note, "tags"), "new"]
    assert re.findall(r"# \w+", edited) == re.findall(r"# \w+", note)


def test_an_edit_made_between_reading_and_writing_is_kept(tmp_path):
    (file := tmp_path / "a.md").write_text("one\n")

    def change(text):
        if text == "one\n":
            file.write_text("one\nfrom Obsidian\n")
        return text + "ours\n"

    Files(tmp_path, set()).edit("a.md", change)
    assert file.read_text() == "one\nfrom Obsidian\nours\n"


BROKEN = [
    (b"---\ntags: [a\n---\nThe cache lasts an hour.\n", "invalid YAML"),
    (b"The cach\xe9 lasts an hour.\n", "UTF-8"),
]


@pytest.mark.parametrize(("content", "cause"), BROKEN)
@pytest.mark.parametrize(
    ("path", "command"),
    [
        (PATH, ["reinforce", PATH]),
        ("10-WIKI/cache.md", ["wiki", "cache", "New", "--global"]),
        (f"20-JOURNAL/{TODAY}_me.md", ["journal", "New", "--agent", "me", "--global"]),
        ("90-templates/memory.md", ["remember", "New", "--global"]),
    ],
)
def test_a_broken_note_is_refused_and_unharmed(make_vault, cli, content, cause, path, command):
    vault = make_vault({path: content})
    run = cli(*command, "--vault", vault.root)
    error = run.err.splitlines()[-1].replace(os.sep, "/")
    assert (run.status, path in error, cause in error) == (1, True, True)
    assert snapshot(vault.root) == {path: content}


@pytest.mark.parametrize(("content", "cause"), BROKEN)
def test_a_broken_memory_stops_no_other_work_and_can_be_forgotten(make_vault, cli, content, cause):
    vault = make_vault({"40-MEMORY/correction/Cache.md": content})
    assert cli("rules", "--vault", vault.root).status == 0
    run = cli("forget", "40-MEMORY/correction/Cache.md", "--vault", vault.root)
    assert (run.status, cause in run.err) == (0, True)
    assert snapshot(vault.root)["40-MEMORY/archive/Cache.md"] == content
