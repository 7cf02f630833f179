import json
import shutil
from pathlib import Path

import pytest
import yaml
from notes_on_disk import properties, snapshot, text_of

from graphify import Vault
from graphify.memory.editing import section
from platforms import WINDOWS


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
    assert cli("init", vault.root, "--json").json["added"] == []


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("mine", [{"Idea.md": "Mine"}, {".obsidian/app.json": "{}", "A/B/Idea.md": ""}, {"a.pdf": ""}])
def test_init_adds_only_the_settings_to_an_existing_vault(make_vault, cli, mine):
    vault = make_vault({**mine, ".graphifyignore": "Drafts/"})
    before = everything_in(vault.root)
    assert cli("init", vault.root, "--json").json["added"] == [".graphify/config.toml"]
    after = everything_in(vault.root)
    assert after.items() >= before.items()
    assert {path.name for path in after.keys() - before.keys()} == {".graphify", "config.toml"}
    assert vault.add_missing() == []


def test_folders_come_with_their_first_note(make_vault):
    vault = Vault.init(make_vault({"Idea.md": "Mine"}).root)
    steps = {
        "40-MEMORY": lambda: vault.remember("Tea is at four", project="global"),
        "20-JOURNAL": lambda: vault.journal("Had tea", project="global"),
        "10-WIKI": lambda: vault.wiki("tea", "Green.", project="global"),
        "00-INBOX": lambda: vault.add_task("Buy tea", project="global"),
    }
    for folder, step in steps.items():
        before = set(vault.root.iterdir())
        step()
        assert set(vault.root.iterdir()) - before == {vault.root / folder}


@pytest.mark.parametrize("mine", [None, {}, {"Idea.md": "Mine"}])
def test_a_dry_run_lists_the_same_and_writes_nothing(make_vault, cli, tmp_path, mine):
    root = tmp_path / "new/notes" if mine is None else make_vault(mine).root
    before = everything_in(tmp_path)
    planned = cli("init", root, "--dry-run", "--json").json
    assert cli("init", root, "--dry-run").out.startswith("Would add to")
    assert everything_in(tmp_path) == before
    assert planned["added"]
    assert cli("init", root, "--json").json == planned | {"dry_run": False}


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_init_says_why_it_cannot(make_vault, cli, options):
    vault = make_vault({"Idea.md": "Mine"})
    assert "is a file" in cli("init", vault.root / "Idea.md/notes", *options).err
    if not WINDOWS:  # which has no read-only folders
        vault.root.chmod(0o555)
        assert "is read-only" in cli("init", vault.root, *options).err


def test_an_empty_vault_is_laid_out_by_its_settings(make_vault, cli):
    vault = make_vault(
        {
            ".obsidian/graph.json": "{}",
            ".obsidian/templates.json": '{"folder": "Templates"}',
            ".graphify/config.toml": 'memory_folder = "Brain"',
        }
    )
    before = snapshot(vault.root)
    added = cli("init", vault.root, "--json").json["added"]
    assert snapshot(vault.root).items() >= before.items()
    assert {"Brain/", "Templates/graphify/memory.md"} <= set(added)
    assert not {"40-MEMORY/", "90-templates/memory.md"} & set(added)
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
