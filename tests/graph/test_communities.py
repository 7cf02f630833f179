"""Finding communities, in a first build."""

import pytest
from planted import communities, folders, groups, ring

SUBJECTS = ("apple", "birch", "cedar", "daisy", "elder")
both_algorithms = pytest.mark.parametrize("algorithm", ["leiden", "louvain"])


def built(vault, **options):
    vault.build(formats=["json"], **options)
    return vault.graph()


@both_algorithms
def test_planted_clusters_are_found(make_vault, algorithm):
    files = ring(*SUBJECTS)
    assert groups(built(make_vault(files), algorithm=algorithm)) == folders(files)


@both_algorithms
def test_a_higher_resolution_gives_more_communities(make_vault, algorithm):
    vault = make_vault(ring(*(f"s{letter}" for letter in "abcdefghijklmnop"), size=8))
    counts = [
        vault.build(formats=["json"], algorithm=algorithm, resolution=resolution).communities
        for resolution in (0.01, 0.2, 1, 20)
    ]
    assert counts[0] < counts[1] < counts[2] == 16 < counts[3]


@both_algorithms
@pytest.mark.parametrize("resolution", [1e-300, 1e300])
def test_an_extreme_resolution_still_places_every_note(make_vault, algorithm, resolution):
    graph = built(make_vault(ring(*SUBJECTS)), algorithm=algorithm, resolution=resolution)
    assert sum(community["size"] for community in communities(graph).values()) == 60


@both_algorithms
@pytest.mark.parametrize("glue", ["index", "links to the index", "tag"])
def test_what_touches_every_note_does_not_glue_clusters(make_vault, algorithm, glue):
    files = ring(*SUBJECTS, links=2)
    if glue != "index":
        files = {path: text + ("#everything" if glue == "tag" else "[[Everything]]") for path, text in files.items()}
    index = {} if glue == "tag" else {"Everything.md": " ".join(f"[[{path}]]" for path in files)}
    graph = built(make_vault(files | index), algorithm=algorithm)
    assert groups(graph) == folders(files)


def test_a_community_too_large_to_browse_is_split_along_its_links(make_vault):
    files = ring(*SUBJECTS, size=20)
    graph = built(make_vault(files), resolution=0.001)  # so low that all are one community
    assert groups(graph) != [sorted(files)]
    assert all(community["size"] <= 40 and community["parent"] for community in communities(graph).values())
    assert len({community["parent"] for community in communities(graph).values()}) == 1


def test_a_large_star_is_split_evenly(make_vault):
    graph = make_vault({f"leaf/{number:03}.md": "[[Centre]]" for number in range(99)} | {"Centre.md": ""}).graph()
    assert sorted(community["size"] for community in communities(graph).values()) == [32, 34, 34]


def test_notes_that_belong_nowhere_are_gathered_last_and_in_grey(make_vault):
    files = ring(*SUBJECTS, size=60) | {"Alone.md": "", "Apart.md": "", "One.md": "[[Two]]", "Two.md": ""}
    islands, unlinked = sorted(make_vault(files).graph().graph["communities"][-2:], key=lambda one: one["name"])
    assert (islands["name"], sorted(islands["top_notes"])) == ("Small groups", ["One.md", "Two.md"])
    assert (unlinked["name"], unlinked["top_notes"]) == ("Unlinked", ["Alone.md", "Apart.md"])
    assert islands["color"] == unlinked["color"] == "#868d96"
