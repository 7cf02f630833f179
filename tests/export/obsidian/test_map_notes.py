import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mapped_vaults import (
    APP,
    BIKES,
    CANVAS,
    FOLDER,
    INDEX,
    NOTES,
    REPORT,
    SETTINGS,
    TEA,
    address,
    build,
    counted_links,
    edit,
    files_in,
    linked_files,
    map_titles,
    read,
    snapshot,
    subject,
)

from graphify import GraphifyError, Vault
from sample_files import ICON

CHAIN, ASSAM = address("garage/Chain.md"), address("kitchen/Assam.md")


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES | APP)


def test_a_map_has_lines_tags_bridges_and_recent_notes(vault, cli):
    run = cli("build", vault.root, "--obsidian", "--format", "json")
    assert run.out.endswith(f"Maps in {vault.root / FOLDER}\n")
    assert set(files_in(vault.root)) == {*NOTES, *APP, TEA, BIKES, INDEX, REPORT, CANVAS, SETTINGS}
    assert {path: read(vault, path) for path in NOTES} == NOTES
    text = read(vault, TEA)
    assert text.startswith(f"---\ncommunity: {vault.graph().nodes['tag:tea']['community']}\nname: Tea\n---\n")
    for part in (
        "4 notes · 2026-03-01 to 2026-03-04",
        "- [[kitchen/Assam|Assam]]: This is the opening line of note number 3, and it is long enough.\n",
        "## Tags\n\ntea (4)\n",
        f"- **{address(BIKES, 'Bikes')}**, 1 link\n\t- {CHAIN} → {ASSAM}: “After a long",
        "## Recent additions\n\n- 2026-03-04 · [Matcha](obsidian://open?file=kitchen%2FMatcha.md)\n",
    ):
        assert part in text
    assert f"| [[{TEA[:-3]}\\|Tea]] | 4 | {ASSAM}" in read(vault, INDEX)
    assert f"**{CHAIN}**" in read(vault, REPORT)
    assert linked_files(vault.root) == {*NOTES, TEA, BIKES, INDEX, REPORT, CANVAS}


def test_a_community_adds_six_links_however_large_it_is(make_vault):
    large = subject("shed", "tools", [f"Tool {letter}" for letter in "abcdefghi"])
    alone = {f"Alone {number}.md": "Nothing." for number in range(5)}
    vault = make_vault(NOTES | APP | large | alone)
    build(vault)
    links = counted_links(vault.root)
    assert linked_files(vault.root) > {*NOTES, *large, *alone}
    assert len(links) == 3 * 6 + 3  # and from the index to the canvas, the report and the map of unlinked notes
    assert not {target for _, target in links} & alone.keys()
    # No map ties one community to another in the graph view.
    assert {target.partition("/")[0] for source, target in links if source == TEA} == {"kitchen"}


def test_the_example_vault_is_mapped_whole_and_only_once(example_vault, tmp_path):
    vault = Vault(shutil.copytree(example_vault.root, tmp_path / "copy"))
    notes = {path for path in files_in(vault.root) if path.endswith(".md")}
    assert build(vault).changed
    assert linked_files(vault.root) > notes
    before = snapshot(vault.root)
    assert not build(vault).changed
    shutil.rmtree(tmp_path / "graphify-home" / "cache")
    build(vault)
    assert snapshot(vault.root) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses some of the names")
def test_awkward_names_and_lines_link_only_what_they_should(make_vault):
    names = ["a|b", "x^y", "[draft] (1)", "50% &amp; $5", "pic.png", "twice.md", "`code`", "Işık 茶", 'say "hi"', "Hub"]
    line = r"Not \[\[Ghost\]\] nor `![[Ghost]]`, `#tag`, `[a](b)`, `<!-- graphify:end -->` or `%%` https://a.b ^id"
    notes = {f"odd/{name}.md": f"{line}\n\n[[Hub]] [[Nowhere]] #odd" for name in [*names, "C# notes"]}
    vault = make_vault(notes | APP | {"odd/pic.png": b"", "Hub.md": "[[odd/Hub]]"})
    build(vault)
    assert {path for path in linked_files(vault.root) if not path.startswith(FOLDER)} == {
        "Hub.md",
        *(f"odd/{name}.md" for name in names),
    }
    text = "".join(file.read_text(encoding="utf-8") for file in (vault.root / FOLDER).rglob("*.md"))
    assert "C\\# notes" in text
    assert "https://" not in text
    assert not build(vault).changed


def test_no_map_takes_a_name_that_is_in_use(make_vault):
    vault = make_vault(NOTES | APP | {"Tea (map).md": "---\nprivate: true\n---\n", BIKES: "Mine", INDEX: "Mine too"})
    build(vault)
    assert map_titles(vault.root) == ["Bikes (map 2)", "Bikes (map)", "Tea (map 2)"]
    assert (read(vault, BIKES), read(vault, INDEX)) == ("Mine", "Mine too")
    assert f"{FOLDER}/Index (graphify 2).md" in linked_files(vault.root)


def test_text_around_the_block_and_line_ends_survive(vault, make_vault):
    build(vault)
    mine = read(vault, TEA).replace("name: Tea\n---\n", "name: Tea\nmood: calm # mine\n---\nAbove\n") + "Below\n"
    make_vault({TEA: mine.replace("\n", "\r\n"), "kitchen/Puerh.md": "[[Sencha]] [[Oolong]] #tea"})
    build(vault)
    raw = (vault.root / TEA).read_bytes()
    assert b"mood: calm # mine\r\n---\r\nAbove\r\n<!--" in raw
    assert raw.endswith(b"-->\r\nBelow\r\n")
    assert b"[Puerh]" in raw
    assert raw.count(b"\n") == raw.count(b"\r\n")


@pytest.mark.parametrize("mine", ["", "My thoughts\n"])
def test_a_map_goes_with_its_community_but_the_users_text_stays(vault, make_vault, mine):
    build(vault)
    make_vault({BIKES: read(vault, BIKES) + mine})
    shutil.rmtree(vault.root / "garage")
    build(vault)
    assert not any("garage" in path or path == BIKES for path in linked_files(vault.root))
    if mine:
        assert read(vault, BIKES).endswith("name: Bikes\n---\nMy thoughts\n")
    else:
        assert map_titles(vault.root) == ["Tea (map)"]


@pytest.mark.parametrize("path", [TEA, INDEX, CANVAS, SETTINGS])
def test_a_deleted_file_comes_back(vault, path):
    build(vault)
    text = read(vault, path)
    (vault.root / path).unlink()
    assert build(vault).changed
    assert read(vault, path) == text


def test_without_text_no_sentence_is_left(vault):
    build(vault)
    build(vault, text=False, formats=["report"])
    text = "".join(read(vault, path) for path in (TEA, BIKES, INDEX, REPORT, CANVAS))
    text += Path("graphify-out/GRAPH_REPORT.md").read_text(encoding="utf-8")
    assert [part for part in ("opening line", "long ride", "“") if part in text] == []
    assert f"{CHAIN} → {ASSAM}\n" in text


def test_a_note_made_private_leaves_every_file(vault):
    build(vault)
    edit(vault, "kitchen/Matcha.md", "tags:", "private: true\ntags:")
    build(vault)
    assert [path for path in (TEA, INDEX, REPORT, CANVAS, SETTINGS) if "Matcha" in read(vault, path)] == []


def test_the_folder_is_a_setting(vault, make_vault):
    make_vault({".graphify/config.toml": "generated_folder = 'Auto/Maps/'"})
    assert build(vault).notes == build(vault).notes == 8
    assert "[[Auto/Maps/communities/Tea (map)\\|Tea]]" in read(vault, "Auto/Maps/Index (graphify).md")


@pytest.mark.parametrize("folder", ["", "../out", ".hidden", "a#b"])
def test_a_folder_that_cannot_hold_maps_is_refused(vault, make_vault, folder):
    make_vault({".graphify/config.toml": f"generated_folder = '{folder}'"})
    with pytest.raises(GraphifyError, match="`generated_folder` must be a folder inside the vault"):
        build(vault)


def test_a_later_format_is_left_alone(vault):
    build(vault)
    edit(vault, TEA, "begin v1", "begin v2")
    before = snapshot(vault.root)
    with pytest.raises(GraphifyError, match="from a later graphify"):
        build(vault)
    assert snapshot(vault.root) == before


def test_a_plain_build_only_looks_for_maps_and_writes_none(vault):
    script = "import sys, graphify; graphify.Vault(sys.argv[1]).build(formats=['json']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, vault.root], capture_output=True, text=True, check=True)
    ours = {name for name in loaded.stdout.split() if name.startswith("graphify.export.obsidian.")}
    assert ours == {"graphify.export.obsidian.maps", "graphify.export.obsidian.place"}
    assert set(files_in(vault.root)) == {*NOTES, *APP}


def test_a_folder_that_is_no_vault_gets_one_in_the_output(make_vault, cli):
    more = {"Secret.md": "---\nprivate: true\n---\n", "Cup.md": "![[cup.png]]", "cup.png": ICON, "unused.png": ICON}
    folder = make_vault(NOTES | more)
    before, copy = snapshot(folder.root), Path("graphify-out/obsidian-vault").resolve()
    assert cli("build", folder.root, "--obsidian", "--format", "json").out.endswith(f"in Obsidian: {copy}\n")
    assert snapshot(folder.root) == before
    assert linked_files(copy) > set(NOTES)
    assert {path for path in files_in(copy) if not path.startswith((FOLDER, "."))} == {*NOTES, "Cup.md", "cup.png"}
    assert len(json.loads((copy / SETTINGS).read_bytes())["colorGroups"]) >= 2
    written = snapshot(copy)
    assert not build(folder).changed
    assert snapshot(copy) == written

    (copy / "garage/Chain.md").write_text("Edited in the copy")
    (copy / "Mine.md").write_text("New in the copy")
    shutil.rmtree(folder.root / "garage")
    make_vault({"Cup.md": "Empty"})
    assert build(folder).warnings == [f"{copy / 'garage/Chain.md'}: was edited here, so it is left as it is"]
    assert list(files_in(copy / "garage")) == ["Chain.md"]
    assert [(copy / name).read_text() for name in ("Cup.md", "Mine.md")] == ["Empty", "New in the copy"]
    assert not (copy / "cup.png").exists()


def test_copies_without_text_hold_only_links(make_vault):
    folder = make_vault(NOTES)
    build(folder)
    build(folder, text=False)
    assert Path("graphify-out/obsidian-vault/kitchen/Assam.md").read_text() == (
        "- [[kitchen/Matcha|Matcha]]\n- [[kitchen/Oolong|Oolong]]\n- [[kitchen/Sencha|Sencha]]\n"
    )


@pytest.mark.parametrize("out", ["graphify-out", "maps", "."])
def test_copies_inside_the_folder_are_never_read_back(make_vault, out):
    folder = make_vault(NOTES)
    build(folder, out=folder.root / out)
    again = build(folder, out=folder.root / out)
    assert (again.notes, again.changed) == (8, False)


def test_another_folder_in_the_place_of_the_copy_is_refused(make_vault):
    Path("graphify-out/obsidian-vault/theirs").mkdir(parents=True)
    with pytest.raises(GraphifyError, match="was not written by this graphify"):
        build(make_vault(NOTES))


def test_a_note_that_says_only_its_name_is_not_quoted(make_vault):
    vault = make_vault({"Use pnpm.md": "Use pnpm.\n\n#tools", "Builds.md": "They run at night. #tools"} | APP)
    build(vault)
    [text] = [file.read_text() for file in (vault.root / "60-graphify/communities").iterdir()]
    assert ": They run at night." in text and ": Use pnpm" not in text
