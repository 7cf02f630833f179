"""Which repositories are one project, and which only have the same path."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from graphify.settings import find_vault


def git(*arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def start(folder, remote=None):
    git("init", folder)
    git("-C", folder, "commit", "--allow-empty", "-m", os.urandom(4).hex())
    if remote:
        git("-C", folder, "remote", "add", "origin", remote)
    return folder


@pytest.fixture
def rules_in(cli, make_vault, monkeypatch, tmp_path):
    """Optionally stores a rule from a folder, and gives the rules that hold there."""
    root = make_vault({"Home.md": "Mine."}).root

    def rules_in(folder, new=None):
        monkeypatch.chdir(folder)
        if new:
            cli("remember", new, "--type", "preference", "--vault", root)
        found = [rule["text"] for rule in cli("rules", "--json", "--vault", root).json["rules"]]
        monkeypatch.chdir(tmp_path)
        return found

    return rules_in


def as_released(tmp_path):
    """The first release stored only the path and the remote."""
    note = tmp_path / "vault/50-projects/app.md"
    keys = re.findall(r"(?:path|remote)-\w{12}", note.read_text())
    note.write_text(f"---\ntype: project\nproject: app\nproject_keys: [{', '.join(keys)}]\n---\n")


@pytest.mark.parametrize("remotes", [(None, None), ("h:a/app", None), (None, "h:b/app"), ("h:a/app", "h:b/app")])
def test_another_repository_at_the_path_inherits_nothing(rules_in, tmp_path, remotes):
    app = start(tmp_path / "app", remotes[0])
    rules_in(app, "Use tabs")
    app.rename(tmp_path / "first")
    assert rules_in(start(app, remotes[1]), "Deploy by hand") == ["Deploy by hand"]
    shutil.rmtree(app)
    assert rules_in(start(app)) == []
    shutil.rmtree(app)
    assert rules_in((tmp_path / "first").rename(app)) == ["Use tabs"]


def test_a_repository_stays_itself(rules_in, tmp_path):
    (app := tmp_path / "app").mkdir()
    rules_in(app, "Use tabs")
    assert rules_in(start(app), "Use tabs") == ["Use tabs"]
    shutil.copytree(app, tmp_path / "backup", copy_function=shutil.copy)
    shutil.rmtree(app)
    assert rules_in((tmp_path / "backup").rename(app), "Use tabs") == ["Use tabs"]
    for change in ("add origin h:a/app", "set-url origin git@h:b/new.git", "rename origin hub"):
        git("-C", app, "remote", *change.split())
        assert rules_in(app) == ["Use tabs"]
    rules_in(app, "Use tabs")
    git("-C", app, "worktree", "add", tmp_path / "branch")
    assert rules_in(tmp_path / "branch") == rules_in(start(tmp_path / "again", "https://h/b/new")) == ["Use tabs"]


@pytest.mark.parametrize("cloned", [False, True])
def test_a_released_project_note_holds_for_its_repository_alone(rules_in, tmp_path, cloned):
    app = tmp_path / "app"
    if cloned:
        git("clone", "--bare", start(tmp_path / "source"), tmp_path / "source.git")
        git("clone", tmp_path / "source.git", app)
    else:
        start(app)
    rules_in(app, "Use tabs")
    as_released(tmp_path)
    git("-C", app, "remote", "set-url" if cloned else "add", "origin", "h:a/app")
    assert rules_in(app) == ["Use tabs"]
    shutil.rmtree(app)
    git("clone", start(tmp_path / "other"), app)
    assert rules_in(app) == []


@pytest.mark.parametrize("released", [False, True])
def test_a_tie_is_to_the_repository(cli, monkeypatch, tmp_path, released):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.chdir(app := start(tmp_path / "app", "h:a/app"))
    cli("setup", "--vault", tmp_path / "client")
    if released:
        ties = tmp_path / "graphify-home/config/projects.json"
        ties.write_text(json.dumps({"version": 1, "vaults": {str(app): str(tmp_path / "client")}}))
    assert find_vault(folder=app) == tmp_path / "client"
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(app)
    monkeypatch.chdir(start(app, "h:b/app"))
    assert find_vault(folder=app) is None
    assert cli("setup", "--json").json["vault"] == str(Path.home() / "graphify-vault")
