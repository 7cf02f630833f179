import subprocess

import pytest
from learning_setup import JOURNAL, marker, shop_fixture  # noqa: F401

OURS = ["10-WIKI/shop/db.md", JOURNAL, "50-projects/shop.md"]


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def refuse(hook):
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    return hook


@pytest.fixture
def remote(shop, monkeypatch):
    """The vault is a clone, with a staged, an unstaged and an untracked change of the user's."""
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (shop.top / "home/.gitconfig").write_text("[user]\nname = T\nemail = t@example.com\n[init]\ndefaultBranch = main\n")
    git(shop.top, "init", "--bare", "remote.git")
    git(shop.top, "clone", "remote.git", "vault")
    (shop.vault / "mine.md").write_text("one")
    for step in ("add mine.md", "commit -m Start", "push -u origin main"):
        git(shop.vault, *step.split())
    (shop.vault / "mine.md").write_text("two")
    git(shop.vault, "add", "mine.md")
    (shop.vault / "mine.md").write_text("three")
    (shop.vault / "draft.md").write_text("draft")
    return shop.top / "remote.git"


def push(shop, topic="db", body="Postgres."):
    return shop.run("save", shop.transcript(marker(topic, body)), "--push", "--json")


def last_commit(folder):
    return git(folder, "show", "--name-only", "--format=").split()


def test_only_our_files_are_committed_and_pushed(shop, remote):
    run = push(shop)
    assert (run.json["committed"], run.json["pushed"], last_commit(remote)) == (OURS, True, OURS)
    assert git(shop.vault, "status", "--porcelain") == "MM mine.md\n?? draft.md\n"
    assert git(shop.vault, "show", ":mine.md") == "two"
    assert (push(shop).json["committed"], git(remote, "rev-list", "--count", "main")) == ([], "2\n")


def test_a_refused_push_keeps_the_commit(shop, remote):
    hook = refuse(remote / "hooks/pre-receive")
    run = push(shop)
    assert (run.status, run.json["pushed"], "commit is kept" in run.err) == (0, False, True)
    assert (last_commit(shop.vault), last_commit(remote)) == (OURS, ["mine.md"])
    hook.unlink()
    assert (push(shop).json["pushed"], last_commit(remote)) == (True, OURS)


def test_a_failed_commit_is_made_up_for(shop, remote):
    hook = refuse(shop.vault / ".git/hooks/pre-commit")
    run = push(shop)
    assert (run.status, run.json["pushed"], "not committed" in run.err) == (0, False, True)
    assert git(shop.vault, "ls-files") == "mine.md\n"
    hook.unlink()
    push(shop, "ui")
    assert last_commit(remote) == sorted([*OURS, "10-WIKI/shop/ui.md"])


def test_a_killed_run_is_made_up_for(shop, remote, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("graphify.agent.learnings.save._rebuild", killed)
        assert push(shop).status == 130
    assert push(shop).json["committed"] == OURS


@pytest.mark.parametrize("staged", [False, True])
def test_a_note_with_the_users_changes_too_is_left_to_them(shop, remote, staged):
    push(shop)
    (shop.vault / OURS[0]).write_text(shop.note(OURS[0]) + "\n## Half a thought\n")
    if staged:
        git(shop.vault, "add", OURS[0])
    index = git(shop.vault, "show", f":{OURS[0]}")
    run = push(shop, body="SQLite.")
    assert (last_commit(remote), "left for you to commit" in run.err) == ([JOURNAL], True)
    assert (git(shop.vault, "show", f":{OURS[0]}"), shop.state_of("db")) == (index, "SQLite.")


def test_a_vault_in_a_subfolder_with_ignored_notes(shop, remote):
    (shop.vault / ".gitignore").write_text("20-JOURNAL/\n")
    shop.vault /= "notes"
    shop.vault.mkdir()
    push(shop)
    assert last_commit(remote) == ["notes/10-WIKI/shop/db.md", "notes/50-projects/shop.md"]


def test_a_vault_outside_git(shop):
    run = push(shop)
    assert (run.status, "not in a git repository" in run.err, shop.state_of("db")) == (0, True, "Postgres.")
