import subprocess

import pytest
from notes_on_disk import days_ago, files_holding, snapshot

from graphify.support.words import estimate_tokens


def memory(text, **properties):
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in properties.items()) + f"---\n{text}\n"


SCORES = [
    ("explicit", "high", 3, 99, 110, "keep"),
    ("explicit", "high", 0, 31, 30, "keep"),
    ("repeated", "medium", 0, 31, 0, "keep"),
    ("repeated", "low", 2, 99, 30, "keep"),
    ("inferred", "medium", 1, 99, 10, "keep"),
    ("explicit", "low", 0, 31, -10, "review"),
    ("inferred", "low", 0, 30, -30, "review"),
    ("inferred", "medium", 0, 31, -40, "review"),
    ("odd", "odd", "many", 31, -40, "review"),
    ("inferred", "low", 0, 31, -60, "archive"),
]


def test_cleanup_scores_previews_and_applies(make_vault, cli):
    vault = make_vault(
        {
            f"40-MEMORY/fact/{at}.md": memory("x", source=source, confidence=sure, reinforced=n, created=days_ago(age))
            for at, (source, sure, n, age, *_) in enumerate(SCORES)
        }
    )
    before = snapshot(vault.root)
    rows = sorted(cli("cleanup", "--vault", vault.root, "--json").json["memories"], key=lambda row: row["path"])
    assert [(row["score"], row["action"]) for row in rows] == [row[4:] for row in SCORES]
    assert snapshot(vault.root) == before
    assert cli("cleanup", "--apply", "--vault", vault.root).out.endswith("5 to keep, 4 to review, 1 archived\n")
    assert snapshot(vault.root).keys() ^ before.keys() == {"40-MEMORY/fact/9.md", "40-MEMORY/archive/9.md"}


def test_rules_come_by_priority_from_this_project_and_the_global_ones(make_vault, cli):
    notes = {
        "a": memory("Failed", id="a", type="failure"),
        "b": memory("Liked", id="b", type="preference", project="shop"),
        "c": memory("Liked more", id="c", type="preference", reinforced=2),
        "d": memory("Deploy", id="d", type="devops"),
        "e": memory("Fix [[x|this]]\nnow\n\nTags: [[x]]", id="e", type="correction", project="shop"),
        "f": memory("Not ours", id="f", type="correction", project="blog"),
        "g": memory("No rule", id="g", type="fact"),
        "archive/h": memory("Retired", id="h", type="correction"),
    }
    vault = make_vault({f"40-MEMORY/{name}.md": text for name, text in notes.items()})
    assert cli("rules", "--project", "shop", "--vault", vault.root).out == (
        "## Corrections\n- Fix this now (e)\n\n## DevOps\n- Deploy (d)\n\n"
        "## Preferences\n- Liked more (c)\n- Liked (b)\n\n## Failures\n- Failed (a)\n"
    )


@pytest.mark.parametrize("text", ["Keep rule number {} in mind", "记住第{}条规则"])
@pytest.mark.parametrize("budget", [20, 60, 150, 2000])
def test_rules_fit_the_budget_and_count_the_rest(make_vault, cli, text, budget):
    kinds = ["correction", "failure"] * 10
    vault = make_vault({f"40-MEMORY/{kind}/{n}.md": memory(text.format(n), id=f"m{n}") for n, kind in enumerate(kinds)})
    found = cli("rules", "--budget", budget, "--vault", vault.root, "--json").json
    printed = cli("rules", "--budget", budget, "--vault", vault.root).out
    assert estimate_tokens(printed) <= budget
    assert [rule["type"] for rule in found["rules"]] == sorted(kinds)[: 20 - found["left_out"]]
    assert (f"{found['left_out']} more left out" in printed) == (budget < 2000)


def git(folder, *arguments):
    folder.mkdir(parents=True, exist_ok=True)
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def test_projects_follow_repositories_and_not_folder_names(make_vault, cli, tmp_path, monkeypatch):
    vault = make_vault({})
    one, other, clone, tree = (tmp_path / path for path in ("a/api", "b/api", "c/copy", "a/feature"))

    def rules_in(folder, new=None):
        monkeypatch.chdir(folder)
        if new:
            vault.remember(new, "correction")
        return sorted(rule["text"] for rule in cli("rules", "--vault", vault.root, "--json").json["rules"])

    for folder in (one, other):
        git(folder, "init")
        git(folder, "commit", "--allow-empty", "-m", "Start")
    git(one, "worktree", "add", tree)
    (one / "src").mkdir()
    assert rules_in(tree, "Alpha") == rules_in(one / "src") == ["Alpha"]
    assert rules_in(other) == []
    assert rules_in(other, "Beta") == ["Beta"]

    git(one, "remote", "add", "origin", "https://bob:" + "hunter2@example.com/Org/api.git")
    assert rules_in(one, "Alpha") == ["Alpha"]  # a repeat records the remote too
    git(tmp_path, "clone", one, clone)
    git(clone, "remote", "set-url", "origin", "git@example.com:org/api")
    assert rules_in(clone, "Gamma") == rules_in(tree) == ["Alpha", "Gamma"]
    assert rules_in(other) == ["Beta"]
    assert rules_in(tmp_path / "home", "Delta") == ["Delta"]
    assert rules_in(other) == ["Beta", "Delta"]
    assert files_holding("hunter2", vault.root) == files_holding(str(tmp_path), vault.root) == []
