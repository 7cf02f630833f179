"""A writer indexes its own changes without a second scan, and gets what a scan would have given."""

import json

import pytest

from graphify.index.queries.text import Phrase
from graphify.memory.writer import write

JOURNAL = "---\ntype: journal\n---\n- [[Plan]]: we move to Lisbon ^0123456789\n"
NOTES = {"Plan.md": "We move to Lisbon.", "Day.md": JOURNAL, "Ask.md": "See [[Zebra]] and [[Plan]].", "Old.md": "Tapir"}
CHANGES = {
    "create": lambda writer: writer.files.create("new/Zebra.md", "Stripes, as [[Plan]] says. #animal"),
    "edit": lambda writer: writer.files.edit("Old.md", lambda text: "Zebra [[Ask]]"),
    "move": lambda writer: writer.files.move("Old.md", "Zebra.md"),
    "erase": lambda writer: writer.files.erase("Plan.md"),
    "hide a repeated page": lambda writer: writer.edit_note("Plan.md", "---\nprivate: true\n---\n{}".format),
    "create an excluded note": lambda writer: writer.files.create("secret/Zebra.md", "Lisbon"),
    "create a name in another Unicode form": lambda writer: writer.files.create("Cafe\u0301.md", "Zebra"),
}


def contents(index):
    paths = index.paths()
    found = [sorted(paths[note] for note in index.notes_with(Phrase(word))) for word in ("lisbon", "zebra", "tapir")]
    files = sorted(file[1:] for file in index.files())
    return files, found, sorted(index.adjacency()), sorted(index.folded_texts())


def before_and_after_a_scan(vault, change):
    def turn(writer):
        start = contents(writer.index)
        change(writer)
        writer.catch_up_with_own_changes()
        own = contents(writer.index)
        assert own != start
        writer.catch_up()
        return own, contents(writer.index)

    return write(vault.root, turn)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_scan_finds_nothing_more(make_vault, change):
    vault = make_vault(NOTES | {".obsidian/app.json": json.dumps({"userIgnoreFilters": ["secret/"]})})
    own, scanned = before_and_after_a_scan(vault, change)
    assert own == scanned


def test_a_note_that_is_edited_through_a_symbolic_link_changes_under_both_names(make_vault):
    vault = make_vault(NOTES)
    (vault.root / "Link.md").symlink_to("Old.md")
    own, scanned = before_and_after_a_scan(vault, lambda writer: writer.edit_note("Link.md", lambda text: "Zebra"))
    assert own == scanned


def test_what_others_changed_during_the_turn_is_seen_by_the_next_question(make_vault, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    vault = make_vault(NOTES)

    def turn(writer):
        (vault.root / "Old.md").write_text("An okapi")
        writer.files.create("New.md", "Another okapi")
        writer.catch_up_with_own_changes()

    write(vault.root, turn)
    assert {hit.path for hit in vault.recall("okapi")} == {"Old.md", "New.md"}
