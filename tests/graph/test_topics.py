"""A tag and a link to a missing note of its name are one topic."""

import pytest
from planted import ring

from graphify.graph.topics import tag_links

NOTES = {
    "Linked.md": "Tokens expire. [[Auth]]",
    "Tagged.md": "Sessions end. #auth",
    "Both.md": "---\ntags: [auth]\n---\nKeys rotate.\n\nTags: [[tags/auth|auth]]",
}
SPELLINGS = ("tag:auth", "unresolved:auth", "unresolved:tags/auth")


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        ("#AUTH [[auth]]", True),
        ("#auth [[auth.md]]", True),
        ("#Straße [[Straße]]", True),
        ("#λόγος [[λόγος]]", True),
        ("#auth/keys [[auth/keys]]", True),
        ("#auth/keys [[auth]]", False),
        ("#auth/keys [[keys]]", False),
        ("#auth [[work/auth]]", False),
    ],
)
def test_which_links_stand_for_a_tag(make_vault, text, is_one):
    tag, link = text.split()
    vault = make_vault({"A.md": tag, "B.md": link})
    assert (bool(tag_links(vault.graph())), bool(vault.path("A.md", "B.md").path)) == (is_one, is_one)


def test_the_graph_keeps_each_spelling_and_puts_them_in_one_community(make_vault):
    files = ring("apple", "birch")
    files = {path: f"{text} {'#auth' if 'apple' in path else '[[auth]]'}" for path, text in files.items()}
    nodes = make_vault(files | NOTES).graph().nodes
    assert len({nodes[node]["community"] for node in (*SPELLINGS, *NOTES)}) == 1


def test_a_path_goes_through_the_topic_and_quotes_what_was_written(make_vault):
    vault = make_vault(NOTES)
    found = vault.path("Linked", "Both")
    assert found.path == ["Linked.md", "tag:auth", "Both.md"]
    assert [(step.relation, step.line) for step in found.steps] == [("links_to", 1), ("tagged", 2)]


@pytest.mark.parametrize("name", ["auth", "#Auth", "[[auth]]", "tags/auth", "unresolved:auth"])
def test_any_spelling_finds_the_topic_with_each_note_once(make_vault, name):
    vault = make_vault(NOTES)
    about = vault.explain(name)
    assert (about.id, sorted(link.node for link in about.links_in)) == ("tag:auth", sorted(NOTES))
    assert {hit.path for hit in vault.recall("", near=name)} == set(NOTES)


def test_recall_spreads_from_a_link_to_a_tag(make_vault):
    vault = make_vault(NOTES | {f"{number}.md": "Other." for number in range(20)})
    routes = {hit.path: hit.via for hit in vault.recall("tokens")}
    assert routes["Tagged.md"] == ["Linked.md", "tag:auth", "Tagged.md"]


def test_a_note_that_comes_later_takes_the_links_and_the_community_stays(make_vault):
    vault = make_vault(ring("apple", "birch") | NOTES)
    before = dict(vault.graph().nodes(data="community"))
    after = dict(make_vault({"auth.md": "How we log in. #auth"}).graph().nodes(data="community"))
    assert after.pop("auth.md") == before.pop("unresolved:auth")
    assert after == before
    assert (vault.explain("auth").id, vault.explain("#auth").id) == ("auth.md", "tag:auth")


def test_leaving_out_text_also_leaves_it_out_of_the_joined_links(make_vault, tmp_path):
    make_vault(NOTES | {"Linked.md": "The okapi needs [[Auth]]."}).build(tmp_path / "out", text=False)
    assert "okapi" not in (tmp_path / "out" / "graph.html").read_text(encoding="utf-8")
