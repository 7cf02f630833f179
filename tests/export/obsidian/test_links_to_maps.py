"""A map keeps its path while anything of the user's links to it."""

import json
import shutil

import pytest
from mapped_vaults import APP, CANVAS, FOLDER, NOTES, TEA, build, edit, map_titles, read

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


def test_a_card_of_the_users_on_our_canvas_keeps_a_map_in_place(make_vault):
    vault = make_vault(NOTES | APP)
    build(vault)
    canvas = json.loads(read(vault, CANVAS))
    canvas["nodes"].append({"id": "mine", "type": "file", "file": TEA, "x": 0, "y": 0, "width": 9, "height": 9})
    make_vault({CANVAS: json.dumps(canvas)})
    edit(vault, TEA, "name: Tea", "name: Drinks")
    build(vault)
    assert map_titles(vault.root) == ["Bikes (map)", "Tea (map)"]


def test_a_linked_map_outlives_its_community_without_its_block(make_vault):
    vault = make_vault(NOTES | APP)
    build(vault)
    make_vault({"kitchen/Assam.md": NOTES["kitchen/Assam.md"] + "[[Bikes (map)]]"})
    shutil.rmtree(vault.root / "garage")
    build(vault)
    assert read(vault, BIKES).endswith("name: Bikes\n---\n")
