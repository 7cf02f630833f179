"""Ids, names and colours from one build to the next."""

import json
import shutil
from pathlib import Path

import pytest
from planted import cluster, community_of, folders, groups, looks, ring

from graphify import Vault
from graphify.errors import GraphifyError
from graphify.graph.history import history_file

SMALL = ring("apple", "birch", "cedar", "daisy")
# In this one, a new cluster is too small a part to change the modularity much.
LARGE = ring(*(f"{one}{other}x" for one in "bcdfg" for other in "aeiou"), size=16)
CODE_NAME = {f"notes/{title}.md": "[[Bluebird]]" for title in ("Budget", "Dates", "People", "Risks")} | {
    "notes/Bluebird.md": "[[Budget]] [[Dates]]",
    "notes/Costs.md": "[[Budget]] [[Risks]] [[People]] [[Bluebird]]",
}


def assert_carried_over(before, after):
    old, new = community_of(before), community_of(after)
    assert {node: new[node] for node in old if node in new} == {node: old[node] for node in old if node in new}
    assert looks(after).items() >= looks(before).items()


def test_new_links_and_notes_change_no_community(make_vault):
    before = make_vault(SMALL).graph()
    edit = {"apple/apple-05.md": SMALL["apple/apple-05.md"] + "[[cedar-03]]", "birch/More.md": "[[birch-02]]"}
    after = make_vault(edit).graph()
    assert_carried_over(before, after)
    assert groups(after) == folders(SMALL | edit)


def test_a_note_whose_links_all_lead_elsewhere_moves_there(make_vault):
    before = make_vault(SMALL).graph()
    after = make_vault({"apple/apple-11.md": "[[cedar-01]] [[cedar-02]]"}).graph()
    assert community_of(after) == community_of(before) | {
        "apple/apple-11.md": community_of(before)["cedar/cedar-01.md"]
    }
    assert looks(after) == looks(before)


def test_a_renamed_note_keeps_its_community(make_vault):
    vault = make_vault(SMALL)
    before = vault.graph()
    (vault.root / "birch/birch-05.md").rename(vault.root / "birch/Bark.md")
    relinked = {path: text.replace("birch-05", "Bark") for path, text in SMALL.items() if "birch-05" in text}
    after = make_vault(relinked).graph()
    assert community_of(after)["birch/Bark.md"] == community_of(before)["birch/birch-05.md"]
    assert_carried_over(before, after)


def test_a_renamed_folder_keeps_its_community(make_vault):
    vault = make_vault(SMALL)
    before = vault.graph()
    (vault.root / "birch").rename(vault.root / "trees")
    after = vault.graph()
    assert community_of(after) == {node.replace("birch/", "trees/"): n for node, n in community_of(before).items()}
    assert looks(after) == looks(before)


@pytest.mark.parametrize("old", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("step", [12, 1], ids=["in one go", "note by note"])
def test_a_new_cluster_becomes_a_community(make_vault, old, step):
    before, new = make_vault(old).graph(), cluster("zinnia")
    new["zinnia/zinnia-00.md"] = f"[[{next(iter(old))}]]"
    for start in range(0, len(new), step):
        after = make_vault(dict(list(new.items())[start : start + step])).graph()
    assert groups(after) == folders(old | new)
    assert_carried_over(before, after)


def test_a_community_that_more_than_doubles_stays_one(make_vault):
    before = make_vault(LARGE).graph()
    more = {path: text for path, text in cluster("bax", 36).items() if path not in LARGE}
    after = make_vault(more).graph()
    assert groups(after) == folders(LARGE | more)
    assert looks(after) == looks(before)


def test_the_id_of_a_deleted_community_is_never_given_again(make_vault):
    vault = make_vault(cluster("apple") | cluster("birch") | cluster("cedar"))
    before = vault.graph()
    assert [name for name, _ in looks(before).values()] == ["Apple", "Birch", "Cedar"]
    shutil.rmtree(vault.root / "cedar")
    assert looks(vault.graph()) == {number: looks(before)[number] for number in (0, 1)}
    assert list(looks(make_vault(cluster("daisy")).graph())) == [0, 1, 3]


@pytest.mark.parametrize("fate", ["deleted", "private", "ignored", "renamed"])
def test_the_title_of_a_note_that_left_does_not_linger_in_a_name(make_vault, fate):
    vault = make_vault(SMALL | CODE_NAME)
    before, note = vault.graph().nodes["notes/Costs.md"], vault.root / "notes/Bluebird.md"
    assert "Bluebird" in before["community_name"]
    if fate == "deleted":
        note.unlink()
    elif fate == "renamed":
        make_vault({path: text.replace("Bluebird", "Launch") for path, text in CODE_NAME.items()})
        note.rename(note.with_name("Launch.md"))
    else:
        hidden = {"private": {"notes/Bluebird.md": "---\nprivate: true\n---"}, "ignored": {".graphifyignore": "Blue*"}}
        make_vault(hidden[fate])
    after = vault.graph()
    assert after.nodes["notes/Costs.md"]["community"] == before["community"]
    assert "bluebird" not in json.dumps(after.graph).lower()


def test_another_algorithm_keeps_the_ids_of_the_same_groups(make_vault):
    before = make_vault(SMALL).graph()
    vault = make_vault({})
    vault.build(formats=["json"], algorithm="louvain")
    assert_carried_over(before, vault.graph())


def test_fresh_gives_what_a_first_build_would(make_vault, cli):
    make_vault(cluster("birch") | cluster("cedar")).graph()
    vault = make_vault(cluster("apple"))
    assert community_of(vault.graph())["apple/apple-00.md"] == 2
    assert cli("build", vault.root, "--fresh").status == 0
    assert community_of(vault.graph()) == community_of(Vault(shutil.copytree(vault.root, "copy")).graph())
    assert community_of(vault.graph())["apple/apple-00.md"] == 0


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\x00",
        b'{"version": 1, "records": {"0": ["App',
        b"[]",
        {"records": {}},
        {"algorithm": "magic"},
        {"resolution": -1},
        {"next_id": 0},
        {"drift": float("inf")},
        {"records": {"0": [5, [], None, ""]}},
        {"records": {"0": ["Apple", [[]], [], ""]}},
        {"nodes": {"apple/apple-00.md": [0, []]}},
    ],
    ids=str,
)
def test_a_damaged_state_file_costs_one_warning(make_vault, cli, damage):
    vault = make_vault(cluster("apple", 5))
    before, state = vault.graph(), history_file(vault.root)
    state.write_bytes(
        damage if isinstance(damage, bytes) else json.dumps(json.loads(state.read_text()) | damage).encode()
    )
    run = cli("build", vault.root, "--format", "json")
    assert (run.status, run.err) == (0, f"warning: {state}: is damaged; communities get new ids and names\n")
    assert cli("build", vault.root, "--format", "json").err == ""
    assert looks(vault.graph()) == looks(before)


@pytest.mark.parametrize("fresh", [False, True])
def test_the_state_of_a_later_version_is_left_alone(make_vault, fresh):
    vault = make_vault(cluster("apple", 5))
    history_file(vault.root).write_text('{"version": 2}')
    with pytest.raises(GraphifyError, match="is from a newer graphify"):
        vault.build(fresh=fresh)
    assert history_file(vault.root).read_text() == '{"version": 2}'


def test_a_state_file_of_version_1_still_opens(make_vault, caplog):
    """Never write this fixture anew: users have files like it. A new format gets a fixture of its own."""
    vault = make_vault(cluster("apple", 5) | cluster("birch", 5) | {"Alone.md": "", "Late.md": "[[birch-01]]"})
    shutil.copy(Path(__file__).with_name("communities-v1.json"), history_file(vault.root))
    graph = vault.graph()
    assert {node: community_of(graph)[node] for node in ("Alone.md", "apple/apple-03.md", "Late.md")} == {
        "Alone.md": 2,
        "apple/apple-03.md": 3,
        "Late.md": 0,
    }
    assert looks(graph) == {0: ("Birch", "#3079cf"), 3: ("Apple", "#7230cf"), 2: ("Unlinked", "#868d96")}
    assert caplog.messages == []
