"""The user allows a command for one project. No command that is judged here is run."""

import json
import shutil

import pytest
from guarding import decided
from setting_up import git, project, put  # noqa: F401

from graphify.interfaces.claude.guardrails import Context, judge
from graphify.support.user_folders import user_folder

DESTROY = "terraform destroy -auto-approve"


@pytest.fixture
def shop(project, cli):  # noqa: F811
    git("commit", "--allow-empty", "-m", "Start")
    (project / "infra").mkdir()
    assert "Allowed in" in cli("allow", "add", DESTROY).out
    return project


def test_add_list_and_remove(shop, cli):
    assert "Already allowed" in cli("allow", "add", DESTROY).out
    assert cli("allow").out == f"{DESTROY}\n"
    assert json.loads(cli("allow", "list", "--json").out) == {"project": str(shop), "commands": [DESTROY]}
    assert not git("status", "--porcelain", "--ignored")
    assert decided(DESTROY, shop) is None
    assert cli("allow", "remove", DESTROY).status == 0
    assert decided(DESTROY, shop).action == "ask"
    assert "is not allowed there" in cli("allow", "remove", DESTROY).err


@pytest.mark.parametrize(
    ("entry", "command", "passes"),
    [
        (DESTROY, "cd infra && terraform  destroy '-auto-approve' > log 2>&1", True),
        (DESTROY, f"{DESTROY} -var env=prod", False),
        (DESTROY, f"AWS_PROFILE=prod {DESTROY}", False),
        (DESTROY, f"ssh prod {DESTROY}", False),
        (DESTROY, f"cd .. && {DESTROY}", False),
        (DESTROY, f"{DESTROY} && rm -rf .git", False),
        (DESTROY, f"{DESTROY} > .env", False),
        ("docker compose down -v *", "docker compose down -v --remove-orphans", True),
        ("docker compose down -v *", "docker volume prune", False),
        ("ssh test 'dropdb shop'", 'ssh test "dropdb shop"', True),
        ("ssh test 'dropdb shop'", "dropdb shop", False),
        ("vault read dev > .env", "vault read dev > .env", True),
        ("psql", "echo 'DROP DATABASE shop' | psql", False),
        ("rm -rf *", "rm -rf ~", False),
        ("graphify *", "graphify allow add x", False),
        ("tee *", "tee allowed-commands.json", False),
    ],
)
def test_only_that_command_is_allowed(shop, cli, entry, command, passes):
    assert cli("allow", "add", entry).status == 0
    assert (decided(command, shop) is None) == passes


@pytest.mark.parametrize("entry", ["", "*", "cd infra && terraform destroy", "yes | cdk destroy"])
def test_an_entry_is_one_command(shop, cli, entry):
    assert "is not one command" in cli("allow", "add", entry).err


def test_it_follows_a_move_and_a_worktree_but_no_clone_or_copy(shop, tmp_path):
    moved = shop.rename(tmp_path / "moved")
    git("-C", moved, "worktree", "add", tmp_path / "worktree")
    git("clone", moved, shop)  # at the old path
    shutil.copytree(moved, tmp_path / "copy")
    for place in (".", ".claude", ".graphify"):
        put(shop / place / "allowed-commands.json", (user_folder("config") / "allowed-commands.json").read_text())
    passes = [decided(DESTROY, tmp_path / name) is None for name in ("moved", "worktree", shop.name, "copy")]
    assert passes == [True, True, False, False]


def test_a_project_needs_no_git(cli, tmp_path):
    put("package.json", "{}")
    cli("allow", "add", DESTROY)
    assert decided(DESTROY, tmp_path / "work") is None and decided(DESTROY, tmp_path)


def test_a_damaged_list_allows_nothing_and_is_kept(shop, cli):
    file = put(user_folder("config") / "allowed-commands.json", "{")
    assert decided(DESTROY, shop).action == "ask"
    assert f"{file}: is damaged" in cli("allow", "add", "x").err and file.read_text() == "{"


def test_the_agent_may_not_write_the_list_unasked(shop):
    context = Context(cwd=str(shop), project=str(shop), find_vault=lambda: None)
    assert judge("Write", {"file_path": str(user_folder("config") / "allowed-commands.json")}, context).action == "ask"
