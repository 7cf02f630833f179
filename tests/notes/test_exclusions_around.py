"""What is excluded stays excluded, whichever folder a command starts from."""

import subprocess
from pathlib import Path

import pytest

from graphify import Vault
from graphify.agent.observations import screen
from graphify.notes.exclusions import is_withheld

VAULT = {
    ".obsidian/app.json": '{"userIgnoreFilters": ["Work/Reviews/", "/^Work/pay/"]}',
    ".graphifyignore": "/Work/Health.md\n",
    ".graphify/config.toml": 'generated_folder = "Work/Maps"\n',
    "Work/Plan.md": "The zebra plan.",
    "Work/Reviews/Ann.md": "The zebra review.",
    "Work/payroll.md": "The zebra pay.",
    "Work/Health.md": "The zebra diagnosis.",
    "Work/Maps/Old.md": "The zebra map.",
}


def found(root):
    return sorted(hit.path for hit in Vault(root).recall("zebra", graph=False))


def git(folder, *arguments):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments], cwd=folder, check=True)


def test_a_folder_in_a_vault_and_one_above_it(make_vault):
    root = make_vault(VAULT, name="home/notes").root
    assert found(root) == ["Work/Plan.md"]
    assert found(root / "Work") == ["Plan.md"]
    assert found(root.parent) == ["notes/Work/Plan.md"]
    assert found(root / "Work/Reviews") == found(root / "Work/Maps") == []


def test_a_nested_vaults_rules_stop_at_its_edge(make_vault):
    make_vault({"inner/.graphifyignore": "A.md", "inner/A.md": "zebra", "A.md": "zebra", "inner2/A.md": "zebra"})
    assert found(make_vault({}).root) == ["A.md", "inner2/A.md"]


def test_a_vault_that_the_outer_one_excludes_still_reads_itself(make_vault):
    root = make_vault({".graphifyignore": "Diary/", "Diary/.obsidian/app.json": "{}", "Diary/A.md": "zebra"}).root
    assert (found(root), found(root / "Diary")) == ([], ["A.md"])


@pytest.mark.parametrize(("joined", "path"), [("notes/Work", "Work/Plan.md"), (".", "home/notes/Work/Plan.md")])
def test_a_joined_folder(make_vault, joined, path):
    home = make_vault(VAULT, name="home/notes").root.parent
    vault = make_vault({"Own.md": "Nothing."})
    vault.build(formats=["json"], join=[home / joined])
    assert found(vault.root) == [path]


def test_links_into_a_vault(make_vault):
    notes, root = make_vault(VAULT, name="notes").root, make_vault({}).root
    (root / "Linked").symlink_to(notes / "Work")
    (root / "Ann.md").symlink_to(notes / "Work/Reviews/Ann.md")
    assert found(root) == ["Linked/Plan.md"]


@pytest.mark.parametrize("where", ["default", "configured", "info"])
def test_what_git_ignores_besides_gitignore(make_vault, where):
    root = make_vault({"docs/Open.md": "zebra", "docs/mine.local.md": "zebra"}, name="home/repo").root
    git(root, "init", "-q")
    file = {"default": "~/.config/git/ignore", "configured": "~/ignored", "info": "~/repo/.git/info/exclude"}[where]
    Path(file).expanduser().parent.mkdir(parents=True, exist_ok=True)
    Path(file).expanduser().write_text("*.local.md\n")
    if where == "configured":
        git(root, "config", "--global", "core.excludesFile", file)
    assert found(root) == ["docs/Open.md"]
    assert found(root / "docs") == ["Open.md"]
    assert found(root.parent) == ["repo/docs/Open.md"]

    git(root, "commit", "-q", "--allow-empty", "-m", "Start")
    git(root, "worktree", "add", "-q", "../../tree")
    assert found(make_vault({"Open.md": "zebra", "mine.local.md": "zebra"}, name="tree").root) == ["Open.md"]


def test_an_ignored_folder_that_is_asked_for_keeps_the_other_rules(make_vault):
    files = {".git/HEAD": "", ".gitignore": "docs/\n*.local.md", "docs/A.md": "zebra", "docs/b.local.md": "zebra"}
    assert found(make_vault(files).root / "docs") == ["A.md"]


def test_one_file_is_judged_without_a_scan(make_vault):
    more = {".gitignore": "tmp/\n", "Work/.gitignore": "*.log\n!keep.log", "Diary.md": "---\nprivate: true\n---\nHi"}
    root = make_vault(VAULT | more | {"Talk.md": "A private talk."}).root
    git(root, "init", "-q")
    withheld = ["Work/Reviews/Gone.md", "Work/Health.md", "Diary.md", "tmp/deep/a.py", "Work/a.log"]
    assert [path for path in withheld if not is_withheld(root / path)] == []
    assert [path for path in ["Work/Plan.md", "Talk.md", "a.log", "Work/keep.log"] if is_withheld(root / path)] == []


@pytest.mark.parametrize("usual", [{}, {".obsidian/app.json": '{"userIgnoreFilters": ["Other/"]}'}])
@pytest.mark.parametrize("config", [".obsidian-phone", ".desk"])
def test_a_renamed_config_folder_excludes_too(make_vault, config, usual):
    files = {f"{config}/app.json": '{"userIgnoreFilters": ["Work/pay"]}', f"{config}/workspace.json": "{}"}
    files |= {".trash/app.json": "no settings", "Work/Plan.md": "zebra", "Work/pay.md": "zebra", "Work/pay.csv": ""}
    root = make_vault(files | usual, name="home/notes").root
    assert [found(root), found(root / "Work")] == [["Work/Plan.md"], ["Plan.md"]]
    assert found(root.parent) == ["notes/Work/Plan.md"]
    assert screen.is_withheld(str(root / "Work/pay.csv"))
