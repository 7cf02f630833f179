"""Rewording, deleting and restoring a task lose nothing else of its note."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify import GraphifyError
from graphify.memory.task_edits import delete_task, edit_task, restore_task
from graphify.memory.writer import write

PATH = "00-INBOX/List.md"
NESTED = (
    "# Plan\n\n- [ ] First\n- [/] Trip 📅 2026-03-01\n  - Also: Journey\n  - [ ] Book\n    - by train\n- [ ] Last\n"
)


@pytest.fixture
def listing(make_vault):
    """Gives the vault with this note, and the note."""

    def make(text):
        vault = make_vault({PATH: text})
        return vault, vault.root / PATH

    return make


def named(vault, start):
    return next(task for task in vault.tasks(all=True) if task.text.startswith(start))


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("- [/] Old #infra #blocked [[J#^b|origin]] ^t1", "New", "- [/] New #infra #blocked [[J#^b|origin]] ^t1"),
        ("> 1. [x] Old ⏫ 🔁 every week 📅 2026-03-01", "New", "> 1. [x] New ⏫ 🔁 every week 📅 2026-03-01"),
        ("- [ ] Old [due:: 2026-03-01] words", "New", "- [ ] New [due:: 2026-03-01]"),
        ("- [ ] Old 📅 2026-03-01", "New 📅 2026-04-01", "- [ ] New 📅 2026-04-01"),
        ("- [ ] Old #infra", "New #bug #home [[River]]", "- [ ] New #bug #home [[River]]"),
        ("- [ ] Old #blocked on Ann", "New", "- [ ] New #blocked"),
        ("- [ ] Old %% a %% b <private>c</private> ^t1", "New", "- [ ] New %% a %% <private>c</private> ^t1"),
        ("- [ ] Old #infra %% open\nstill %%", "New", "- [ ] New #infra %% open\nstill %%"),
        ("- [ ] Old [it](http://x/a)", "New [it](http://x/a) [b](c)", r"- [ ] New [it](http://x/a) \[b](c)"),
        ("- [ ] Old", "New\n# <b> %% ![[x]] ^id", r"- [ ] New # \<b> \%\% !\[\[x]] \^id"),
    ],
)
def test_an_edit_changes_only_the_words(listing, before, text, after):
    vault, note = listing(f"{before}\n  - [ ] Child\n")
    edited = vault.edit_task(named(vault, "Old").id, text)
    assert note.read_text() == f"{after}\n  - [ ] Child\n"
    assert edited == named(vault, "New")


def test_an_edit_that_would_lose_a_secret_is_refused(listing):
    vault, note = listing(text := "- [ ] Revoke ghp_" + "a1B2" * 9)
    with pytest.raises(GraphifyError, match="edit it in the note"):
        vault.edit_task(named(vault, "Revoke").id, "Revoke it")
    assert note.read_text() == text


@pytest.mark.parametrize("change", [lambda writer, task: edit_task(writer, task, "New"), delete_task])
def test_a_line_that_changed_meanwhile_is_left_alone(listing, change):
    vault, note = listing("- [ ] Old ^t1\n")
    task = named(vault, "Old")
    note.write_text("- [ ] Old, but longer ^t1\n")
    with pytest.raises(GraphifyError, match="changed in the note meanwhile"):
        write(vault.root, lambda writer: change(writer, task))
    assert note.read_text() == "- [ ] Old, but longer ^t1\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (NESTED, "# Plan\n\n- [ ] First\n- [ ] Book\n  - by train\n- [ ] Last\n"),
        ("\ufeff- [ ] Trip\r\n\t- [ ] Book\r\n\r\nText\r\n", "\ufeff- [ ] Book\r\n\r\nText\r\n"),
        ("> - [ ] Trip\n>   - Book\n> - Last", "> - Book\n> - Last"),
        ("- [ ] Trip %% mine\ntoo %%\n", "- %% mine\ntoo %%\n"),
        ("- [ ] Trip\n- [ ] Trip\n", "- [ ] Trip\n"),
        ("Text\n\n- [ ] Trip", "Text\n"),
    ],
)
def test_a_deletion_keeps_the_rest_and_is_undone_exactly(listing, before, after):
    vault, note = listing(before)
    task = named(vault, "Trip")
    deletion = write(vault.root, lambda writer: delete_task(writer, task))
    assert note.read_bytes().decode() == after
    for _ in range(2):
        write(vault.root, lambda writer: restore_task(writer, deletion))
        assert note.read_bytes().decode() == before


def test_undoing_keeps_what_was_written_since(listing):
    vault, note = listing(NESTED)
    task = named(vault, "Trip")
    deletion = write(vault.root, lambda writer: delete_task(writer, task))
    note.write_text("Intro\n\n" + note.read_text().replace("[ ] First", "[x] First") + "- [ ] More\n")
    write(vault.root, lambda writer: restore_task(writer, deletion))
    assert note.read_text() == "Intro\n\n" + NESTED.replace("[ ] First", "[x] First") + "- [ ] More\n"


@given(text=st.lists(st.sampled_from([*"a #^[]\\|<%`$!*\n", "[[", "]]", "%%", "<!--", "<private>"]), max_size=10))
def test_no_words_break_the_line_or_the_note(listing, text):
    vault, _ = listing("- [ ] Old #infra ^t1\n- [ ] Next %% mine %% ^t2\n")
    vault.edit_task("t1", "New " + "".join(text))
    edited, following = vault.tasks()
    assert (edited.id, edited.category, following.text) == ("t1", "infra", "Next")


def test_the_commands_take_ids_and_no_words(listing, cli):
    vault, note = listing("- [ ] Old ^t1\n")

    def tasks(*arguments):
        return cli("tasks", *arguments, "--vault", vault.root)

    assert tasks("edit", "t1", "Feed", "the", "otter").out == "t1 [ ] Feed the otter\n"
    assert "no task has the id" in tasks("delete", "otter").err
    assert tasks("delete", "t1").out == "Deleted t1 [ ] Feed the otter\n"
    assert note.read_text() == ""
