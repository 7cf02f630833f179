"""Retiring several memories, recording a pair that may conflict, and taking either back."""

import pytest

from graphify.errors import GraphifyError
from graphify.memory.remember import Draft, remember
from graphify.memory.restoring import keep_both
from graphify.memory.writer import write
from memory.notes_on_disk import files_holding, properties


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


def rules(vault):
    return {rule.text for rule in vault.rules().rules}


def test_several_are_retired_and_one_is_restored(vault, cli):
    tabs, width = (vault.remember(text, "preference") for text in ("Indent with tabs", "Wrap at 80"))
    draft = Draft("Let the formatter decide", id="m0123456789")
    new = write(vault.root, lambda writer: remember(writer, draft, [tabs.id, width.id, tabs.path]))
    assert (new.id, rules(vault)) == ("m0123456789", {"Let the formatter decide"})
    assert cli("restore", tabs.id, "--json").json == {"id": tabs.id, "path": tabs.path}
    assert rules(vault) == {"Let the formatter decide", "Indent with tabs"}
    assert properties(vault, new.path)["supersedes"] == "[[Wrap at 80]]"
    assert "archived" not in properties(vault, tabs.path)


def test_a_memory_that_was_archived_in_place_is_restored(vault, make_vault):
    rule = vault.remember("Never force-push")
    make_vault({"Mine.md": f"[[{rule.path}]]"})
    assert vault.forget(rule.id).path == rule.path
    assert (vault.restore(rule.id).path, rules(vault)) == (rule.path, {"Never force-push"})


def test_restoring_breaks_no_link(vault, make_vault):
    rule = vault.remember("Never force-push")
    make_vault({"Mine.md": f"[[{vault.forget(rule.id).path}]]"})
    with pytest.raises(GraphifyError, match="a link would lead elsewhere"):
        vault.restore(rule.id)


def test_remember_retires_nothing_unasked_and_the_pair_can_be_kept(vault):
    old, new = vault.remember("Always squash commits"), vault.remember("Never squash commits")
    assert properties(vault, new.path)["may_conflict_with"] == ["[[Always squash commits]]"]
    write(vault.root, lambda writer: keep_both(writer, old.id, new.id))
    vault.remember("Never squash commits")
    assert ("may_conflict_with" in properties(vault, new.path), len(rules(vault))) == (False, 2)


def test_a_purge_erases_the_link_of_a_pair(vault):
    old = vault.remember("Always squash commits")
    vault.remember("Never squash commits")
    vault.forget(old.id, purge=True)
    assert files_holding("Always squash", vault.root) == []


def test_a_note_whose_folder_gave_its_type_returns_there(vault, make_vault):
    path = "40-MEMORY/preference/Tabs.md"
    make_vault({path: "Indent with tabs"})
    vault.forget("Tabs")
    assert (vault.restore("Tabs").path, rules(vault)) == (path, {"Indent with tabs"})
