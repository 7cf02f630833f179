"""Repositories for the guardrails to look at. The commands that are judged are only ever text, and none is run."""

import os

import pytest
from setting_up import git, put

from graphify.interfaces.claude.guardrails import Context, judge
from platforms import WINDOWS


def commit(root, name, subject):
    put(root / name, subject)
    git("-C", root, "add", name)
    git("-C", root, "commit", "-m", subject)


@pytest.fixture(scope="session")
def code(tmp_path_factory):
    """A folder with the vault `notes`, and three clones: `shop` has every kind of unsaved work, `tidy` has none,
    and `topic` is on a feature branch. The remote's default branch is `stable`."""
    code = tmp_path_factory.mktemp("guarded") / "code"
    origin, shop, tidy = code.parent / "origin", code / "shop", code / "tidy"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        git("init", "-b", "main", origin)
        put(origin / ".gitignore", "node_modules/\ndist/\n.env\n")
        for name in ("README.md", "src/app.py", "src/cart.py", "docs/guide.md", ".env.example"):
            put(origin / name, "first")
        git("-C", origin, "add", ".")
        git("-C", origin, "commit", "-m", "Start")
        commit(origin, "LICENSE", "Add a licence")
        git("-C", origin, "checkout", "-b", "stable")
        for clone in (shop, tidy, code / "topic"):
            git("clone", "-b", "main", origin, clone)
            put(clone / "node_modules/left/README.md", "built")
            put(clone / "dist/app.js", "built")
        git("-C", code / "topic", "checkout", "-b", "feature", "origin/main")

        for branch, subject in (("idea", "Try an idea"), ("squashed", "Add search")):
            git("-C", shop, "checkout", "-b", branch, "main")
            commit(shop, f"{branch}.py", subject)
        git("-C", shop, "checkout", "main")
        git("-C", shop, "merge", "--squash", "squashed")
        git("-C", shop, "commit", "-m", "Search, squashed")
        git("-C", shop, "branch", "merged", "origin/main")
        for name in ("busy", "idle"):
            git("-C", shop, "worktree", "add", "--detach", code / name, "origin/main")
        put(code / "busy/draft.py", "new")
        put(shop / "README.md", "stashed")
        git("-C", shop, "stash", "push", "-m", "half a readme")
        put(shop / "src/app.py", "edited")
        git("-C", shop, "stash", "push", "-m", "applied again")
        git("-C", shop, "stash", "apply")
        put(shop / "src/cart.py", "staged")
        git("-C", shop, "add", "src/cart.py")
    for name in ("todo.txt", "drafts/plan.py", ".env"):
        put(shop / name, "new")
    (shop / "docs/guide.md").unlink()
    put(code / "notes/40-MEMORY/Rule.md", "A rule")
    put(code / "notes/graphify-out/GRAPH_REPORT.md", "built")
    if not WINDOWS:  # where making one would skip every test that uses this folder
        (code / "link").symlink_to("notes")
    return code


def decided(command, folder, vault=None, *, tool="Bash"):
    """Judge a command, in which `⏎` is a line end, for a conversation in `folder`."""
    context = Context(cwd=str(folder), project=str(folder), find_vault=lambda: vault)
    return judge(tool, {"command": command.replace("⏎", "\n")}, context)


def lines(table):
    return table.strip().split("\n")
