"""`graphify plugin install` and `remove`."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from graphify import GraphifyError, Vault, __version__
from graphify.automation.obsidian_plugin.program import record_file
from graphify.automation.obsidian_plugin.requests import PROTOCOL

SHIPPED = Path(__file__).parents[2] / "exporters/obsidian-plugin"
FOLDER = ".obsidian/plugins/graphify"
FILES = {
    ".obsidian/app.json": "{}",
    ".obsidian/community-plugins.json": '["dataview"]',
    ".obsidian/plugins/dataview/main.js": "theirs",
    "Note.md": "Some words",
}


def contents(vault):
    return {
        file.relative_to(vault.root).as_posix(): file.is_file() and file.read_bytes() for file in vault.root.rglob("*")
    }


def test_it_adds_three_files_and_takes_them_away(make_vault, cli):
    vault = make_vault(FILES)
    before = contents(vault)
    assert "Settings > Community plugins" in cli("plugin", "install", "--vault", vault.root).out
    ours = {f"{FOLDER}/{name}": (SHIPPED / name).read_bytes() for name in ("main.js", "manifest.json", "styles.css")}
    assert contents(vault) == before | ours | {FOLDER: False}
    assert vault.plugin("install").status == "unchanged"
    assert [vault.plugin("remove").status for _ in range(2)] == ["removed", "not installed"]
    assert (contents(vault), record_file().exists()) == (before, False)


def test_the_record_is_outside_the_vault_and_has_the_shells_folders_but_no_key(make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_MODELS", "models")
    monkeypatch.setenv("GRAPHIFY_CHAT_KEY", "not-for-the-record")
    file = make_vault(FILES).plugin("install").record
    record = json.loads(file.read_bytes())
    assert file == Path.home() / ".local/state/graphify/obsidian-plugin.json"
    assert record["python"] == sys.executable
    assert record["variables"]["GRAPHIFY_HOME"] == os.environ["GRAPHIFY_HOME"]
    assert record["variables"]["GRAPHIFY_MODELS"] == str(Path.cwd() / "models")
    assert record["variables"]["XDG_CACHE_HOME"] is None
    assert b"not-for-the-record" not in file.read_bytes()


def test_the_record_stays_while_another_vault_has_the_plugin(make_vault):
    first, second = make_vault(FILES, "first"), make_vault(FILES, "second")
    first.plugin("install")
    second.plugin("install")
    first.plugin("remove")
    assert json.loads(record_file().read_bytes())["vaults"] == [str(second.root)]


def test_a_damaged_record_is_mended_and_a_later_one_is_kept(make_vault):
    vault = make_vault(FILES)
    vault.plugin("install").record.write_text("{")
    assert json.loads(vault.plugin("install").record.read_bytes())["version"] == 1
    record_file().write_text('{"version": 2}')
    with pytest.raises(GraphifyError, match="newer graphify"):
        vault.plugin("install")


def test_an_upgrade_replaces_our_files_and_keeps_others(make_vault, cli):
    vault = make_vault(FILES)
    vault.plugin("install")
    make_vault(
        {f"{FOLDER}/main.js": "old", f"{FOLDER}/mine.txt": "", ".obsidian/community-plugins.json": '["graphify"]'}
    )
    said = cli("plugin", "install", "--vault", vault.root).out
    assert said == f"Updated: {vault.root / FOLDER}\nRestart Obsidian to load it.\n"
    assert (vault.root / FOLDER / "main.js").read_bytes() == (SHIPPED / "main.js").read_bytes()
    vault.plugin("remove")
    assert os.listdir(vault.root / FOLDER) == ["mine.txt"]


@pytest.mark.parametrize(
    "theirs",
    [
        {f"{FOLDER}/manifest.json": '{"id": "graphify", "author": "Ada"}'},
        {f"{FOLDER}/main.js": "x"},
        {FOLDER: "a file"},
    ],
)
def test_what_is_not_ours_is_left_alone(make_vault, cli, theirs):
    vault = make_vault(FILES | theirs)
    before = contents(vault)
    install, remove = (cli("plugin", action, "--vault", vault.root) for action in ("install", "remove"))
    assert (install.status, remove.status) == (1, 0)
    assert "move it away" in install.err and "left as it is" in remove.err
    assert (contents(vault), record_file().exists()) == (before, False)


def test_nothing_is_written_through_a_link(make_vault, tmp_path):
    vault = make_vault(FILES)
    (tmp_path / "elsewhere").mkdir()
    (vault.root / FOLDER).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(GraphifyError, match="is a link"):
        vault.plugin("install")
    assert os.listdir(tmp_path / "elsewhere") == []


def test_a_renamed_config_folder_gets_it(make_vault, cli):
    config = {".desk/app.json": '{"userIgnoreFilters": ["Diary/"]}', ".desk/workspace.json": "{}"}
    vault = make_vault(config | {".trash/app.json": "{}", "Note.md": "[[Other]]", "Other.md": "Words"})
    run = cli("plugin", "install", "--vault", vault.root, "--json")
    assert run.json["folders"] == [str(vault.root / ".desk/plugins/graphify")]
    assert not (vault.root / ".obsidian").exists()
    assert os.listdir(vault.root / vault.plugin_requests.maps().folder)
    assert vault.plugin("remove").status == "removed"


def test_a_folder_inside_a_vault_and_a_vault_that_would_hold_the_record_are_refused(make_vault):
    vault = make_vault(FILES | {"Trips/Kyoto.md": ""})
    with pytest.raises(GraphifyError, match="is inside the Obsidian vault"):
        Vault(vault.root / "Trips").plugin("install")
    with pytest.raises(GraphifyError, match="must not be synced"):
        Vault(Path.home()).plugin("install")
    assert os.listdir(Path.home()) == []


def test_a_path_in_place_of_the_vault_option_is_refused(make_vault, cli):
    run = cli("plugin", "install", make_vault(FILES).root)
    assert run.status == 2 and "--vault" in run.err


def test_the_shipped_plugin_is_of_this_version_and_takes_its_colours_from_the_theme():
    assert json.loads((SHIPPED / "manifest.json").read_bytes())["version"] == __version__
    assert f"var PROTOCOL = {PROTOCOL};" in (SHIPPED / "main.js").read_text(encoding="utf-8")
    styles = (SHIPPED / "styles.css").read_text(encoding="utf-8")
    assert {value[:6] for value in re.findall(r"(?:color|font-\w+): (.*);", styles)} == {"var(--"}
