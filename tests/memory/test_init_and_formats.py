import json
import shutil
from pathlib import Path

import yaml
from notes_on_disk import properties, snapshot, text_of

from graphify import Vault
from graphify.memory.editing import section


def test_init_lays_out_a_vault_once(cli, tmp_path):
    vault = Vault(tmp_path / "new/notes")
    added = cli("init", vault.root, "--json").json["added"]
    assert set(added) >= {"40-MEMORY/", "10-WIKI/", "Home.md", ".graphify/config.toml", "90-templates/memory.md"}
    views = yaml.safe_load(text_of(vault, "Memories.base"))["views"]
    assert [view["name"] for view in views] == ["Active", "Rules", "Never reinforced", "Archive"]
    assert json.loads(text_of(vault, ".obsidian/graph.json"))["colorGroups"][1]["query"] == 'path:"40-MEMORY"'
    assert json.loads(text_of(vault, ".obsidian/templates.json")) == {"folder": "90-templates"}
    assert set(vault.graph()) == {"Home.md", "Memories.base"}
    assert cli("lint", "--strict", "--vault", vault.root).status == 0
    assert cli("init", vault.root, "--json").json == {"added": []}


def test_init_adds_only_what_is_missing(make_vault, cli):
    vault = make_vault(
        {
            "home.md": "Mine",
            ".obsidian/graph.json": "{}",
            ".obsidian/templates.json": '{"folder": "Templates"}',
            ".graphify/config.toml": 'memory_folder = "Brain"',
            "Templates/graphify/wiki.md": "Mine",
        }
    )
    before = snapshot(vault.root)
    added = cli("init", vault.root, "--json").json["added"]
    assert snapshot(vault.root).items() >= before.items()
    assert {"Brain/", "Templates/graphify/memory.md"} <= set(added)
    assert not {"Home.md", "40-MEMORY/", "90-templates/memory.md"} & set(added)
    assert 'file.inFolder("Brain")' in text_of(vault, "Memories.base")


def test_init_leaves_a_shared_settings_folder_alone(make_vault, cli):
    shared, vault = make_vault({"app.json": "{}"}, "shared"), make_vault({})
    (vault.root / ".obsidian").symlink_to(shared.root)
    assert "90-templates/memory.md" in cli("init", vault.root, "--json").json["added"]
    assert list(snapshot(shared.root)) == ["app.json"]


def test_a_vault_of_format_1_keeps_working(cli, tmp_path, monkeypatch):
    """The fixture is never written anew: it is what users have."""
    vault = Vault(shutil.copytree(Path(__file__).with_name("vault-v1"), tmp_path / "vault"))
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    rules = cli("rules", "--project", "shop", "--json").json["rules"]
    assert [rule["text"] for rule in rules] == ["Use httpOnly cookies for tokens", "Builds run on Buildkite"]
    again = vault.remember("Always use httpOnly cookies for tokens", project="shop")
    assert (again.id, properties(vault, again.path)["reinforced"]) == (rules[0]["id"], 2)
    assert vault.remember("Builds hang", solution="Clear the lock", project="shop").status == "reinforced"
    assert {hit.title: hit.superseded_by for hit in vault.recall("Jenkins")}["Builds run on Jenkins"] == rules[1][
        "path"
    ]
    assert cli("wiki", "auth", "Tokens last ten minutes.", "--project", "shop", "--json").json["status"] == "unchanged"
    cli("wiki", "auth", "Tokens last a minute.", "--project", "shop")
    assert section(text_of(vault, "10-WIKI/shop/auth.md"), "Current state") == "Tokens last a minute."
    assert [one for one in cli("lint", "--json").json["findings"] if one["kind"] != "orphan"] == []
