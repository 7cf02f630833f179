"""A map keeps its path while anything of the user's links to it."""

import pytest
from mapped_vaults import APP, FOLDER, NOTES, TEA, build, edit, map_titles, read

BIKES = TEA.replace("Tea", "Bikes")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Diary.md", "---\nprivate: true\n---\n[[Tea (map)]]\n"),
        ("Diary.md", "<private>[[Tea (map)]]</private>\n"),
        (f"{FOLDER}/Mine.md", "[[Tea (map)]]\n"),
        (BIKES, "\nSee [[Tea (map)]].\n"),
    ],
)
def test_a_link_that_the_graph_lacks_keeps_a_map_in_place(make_vault, path, text):
    vault = make_vault(NOTES | APP)
    build(vault)
    make_vault({path: read(vault, BIKES) + text if path == BIKES else text})
    edit(vault, TEA, "name: Tea", "name: Drinks")
    build(vault)
    assert [title for title in map_titles(vault.root) if title != "Unlinked (map)"] == ["Bikes (map)", "Tea (map)"]
