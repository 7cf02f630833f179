import json
import shutil
import subprocess
import sys
from queue import Empty, Queue
from threading import Thread

import pytest
from mapped_vaults import (
    APP,
    FOLDER,
    NOTES,
    REPORT,
    TEA,
    build,
    edit,
    exported_names,
    linked_files,
    map_titles,
    read,
    snapshot,
    subject,
)

DRINKS = TEA.replace("Tea", "Drinks")


@pytest.fixture
def vault(make_vault):
    vault = make_vault(NOTES | APP)
    build(vault)
    return vault


@pytest.mark.parametrize("title", ["Drinks", "Drinks (map)"])
def test_renaming_the_file_renames_the_community(vault, make_vault, title):
    path = TEA.replace("Tea (map)", title)
    (vault.root / TEA).rename(vault.root / path)
    assert build(vault).changed
    assert exported_names() == ["Bikes", "Drinks"]
    assert "name: Drinks\n" in read(vault, path)
    assert path in linked_files(vault.root)
    assert not build(vault).changed
    make_vault({"kitchen/Puerh.md": "[[Sencha]] [[Oolong]] #tea"})
    build(vault)
    assert map_titles(vault.root) == ["Bikes (map)", title]


def test_the_property_renames_it_and_an_empty_one_takes_that_back(vault):
    edit(vault, TEA, "name: Tea", 'name: "Hot | cold: [[C#]]"')
    build(vault)
    assert exported_names() == ["Bikes", "Hot | cold: [[C#]]"]
    path = TEA.replace("Tea", "Hot cold C sharp")
    assert path in linked_files(vault.root)
    edit(vault, path, 'name: "Hot | cold: [[C#]]"', "name:")
    build(vault)
    assert exported_names() == ["Bikes", "Tea"]
    assert map_titles(vault.root) == ["Bikes (map)", "Tea (map)"]


def test_a_plain_build_takes_the_name_into_the_exports_and_the_maps(vault):
    (vault.root / TEA).rename(vault.root / DRINKS)
    assert build(vault, obsidian=False).changed
    assert exported_names() == ["Bikes", "Drinks"]
    assert "\nname: Drinks\n" in (vault.root / DRINKS).read_text(encoding="utf-8")
    before = snapshot(vault.root)
    assert not build(vault, obsidian=False).changed
    assert snapshot(vault.root) == before
    assert vault.graph().nodes["kitchen/Assam.md"]["community_name"] == "Drinks"
    shutil.rmtree(vault.root / FOLDER)
    build(vault)
    assert map_titles(vault.root) == ["Bikes (map)", "Drinks (map)"]


@pytest.mark.parametrize("how", ["fresh", "another computer"])
def test_name_and_text_follow_the_notes_when_ids_change(vault, make_vault, tmp_path, how):
    edit(vault, TEA, "name: Tea\n---\n", "name: Drinks\n---\nMine\n")
    build(vault)
    old_id = vault.graph().nodes["tag:tea"]["community"]
    make_vault(subject("attic", "maps", ["Atlas", "Globe", "Chart", "Compass", "Sextant", "Legend"]))
    if how != "fresh":
        shutil.rmtree(tmp_path / "graphify-home")
    build(vault, fresh=how == "fresh")
    tea = vault.graph().nodes["tag:tea"]
    assert tea["community"] != old_id
    assert tea["community_name"] == "Drinks"
    assert read(vault, DRINKS).startswith(f"---\ncommunity: {tea['community']}\nname: Drinks\n---\nMine\n")


def test_a_map_named_like_a_note_gets_its_suffix_back(vault):
    (vault.root / TEA).rename(vault.root / TEA.replace("Tea (map)", "Sencha"))
    build(vault)
    assert exported_names() == ["Bikes", "Sencha"]
    assert map_titles(vault.root) == ["Bikes (map)", "Sencha (map)"]


def test_a_map_that_a_note_links_keeps_its_path(vault, make_vault):
    make_vault({"kitchen/Assam.md": NOTES["kitchen/Assam.md"] + "[[Tea (map)]]"})
    edit(vault, TEA, "name: Tea", "name: Drinks")
    build(vault)
    assert exported_names() == ["Bikes", "Drinks"]
    assert map_titles(vault.root) == ["Bikes (map)", "Tea (map)"]
    assert "not yet written" not in read(vault, TEA)
    assert "missing notes\n\nNone." in read(vault, REPORT)


def test_a_copy_of_a_map_renames_nothing(vault):
    shutil.copy(vault.root / TEA, vault.root / TEA.replace("(map)", "(map) 1"))
    build(vault)
    assert exported_names() == ["Bikes", "Tea"]
    assert map_titles(vault.root) == ["Bikes (map)", "Tea (map)"]


def test_a_map_with_broken_properties_is_left_alone(vault):
    edit(vault, TEA, "name: Tea", "name: [Drinks")
    text = read(vault, TEA)
    (warning,) = build(vault).warnings
    assert warning.startswith(f"{vault.root / TEA}: is left as it is")
    assert (read(vault, TEA), exported_names()) == (text, ["Bikes", "Tea"])


def test_watch_follows_a_rename_and_comes_to_rest(vault):
    script = """if True:
        import sys
        from graphify.interfaces import cli
        from graphify import Vault
        build = Vault.build
        Vault.build = lambda *arguments, **options: (build(*arguments, **options), print("{}", flush=True))[0]
        sys.exit(cli.main())
    """
    options = ["--obsidian", "--watch", "--json", "--format", "json"]
    process = subprocess.Popen([sys.executable, "-c", script, "build", vault.root, *options], stdout=subprocess.PIPE)
    lines = Queue()
    Thread(target=lambda: [lines.put(json.loads(line)) for line in process.stdout], daemon=True).start()
    try:
        assert [lines.get(timeout=60).get("changed") for _ in range(3)] == [None, False, None]
        (vault.root / TEA).rename(vault.root / DRINKS)
        while not lines.get(timeout=60).get("changed"):
            pass
        assert exported_names() == ["Bikes", "Drinks"]
        with pytest.raises(Empty):
            for _ in range(4):
                assert lines.get(timeout=1) == {}
    finally:
        process.kill()
        process.wait()
