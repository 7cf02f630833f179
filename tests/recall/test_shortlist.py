"""A large vault scores only a shortlist. Here a small vault counts as large, and its shortlist is short."""

import pytest

from graphify.recall import keywords


@pytest.fixture
def shorten(monkeypatch):
    def to(length):
        monkeypatch.setattr(keywords, "LARGE", 0)
        monkeypatch.setattr(keywords, "LENGTH", length)

    return to


@pytest.fixture
def vault(make_vault):
    notes = {f"new/n{at}.md": f"---\ndate: 2026-05-01\n---\nCache, cache and cache, item{at}." for at in range(40)}
    padding = " ".join(f"word{at}" for at in range(60))
    notes["old/Faint.md"] = f"---\ndate: 2020-02-03\ntags: [faint]\n---\nA cache. {padding} [[Centre]]"
    return make_vault(notes | {"Centre.md": "---\ndate: 2020-01-01\n---\nThe middle."})


@pytest.mark.parametrize("query", ["why do users get signed out at random?", "auth", "backup restore", "pancakes"])
def test_the_best_hits_are_those_of_a_full_search(example_vault, shorten, query):
    whole = example_vault.recall(query, 3)
    shorten(32)
    assert [(hit.path, hit.snippet) for hit in example_vault.recall(query, 3)] == [(h.path, h.snippet) for h in whole]


@pytest.mark.parametrize(
    "narrowed", [{"project": "old"}, {"tag": "faint"}, {"as_of": "2021"}, {"until": "2021"}, {"near": "Centre"}]
)
def test_a_filter_finds_a_note_that_the_whole_vault_would_crowd_out(vault, shorten, narrowed):
    shorten(8)
    assert "old/Faint.md" not in [hit.path for hit in vault.recall("cache", 50)]
    assert "old/Faint.md" in [hit.path for hit in vault.recall("cache", 50, **narrowed)]


def test_a_group_larger_than_the_shortlist_gives_its_best(vault, shorten):
    shorten(8)
    assert vault.recall("cache item7", 1, project="new")[0].path == "new/n7.md"
