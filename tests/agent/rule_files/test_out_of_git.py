"""Generated rule files and skills, as git sees them."""

import shutil
import subprocess
from pathlib import Path

import pytest

RULE = Path(".claude/rules/claude-learn-backend.md")
SKILL = Path(".claude/skills/auto-backend/SKILL.md")


def git(*arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def staged_text():
    git("add", "-A")
    return "".join(git("show", f":./{path}") for path in git("ls-files").splitlines())


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch, make_vault):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(make_vault({"Home.md": "Mine."}).root))
    (tmp_path / "shop/.claude").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    return tmp_path / "shop"


@pytest.fixture
def learn(cli):
    def learn():
        for text in ("Guard each OWNED route", "Paginate long lists", "Validate request bodies"):
            cli("remember", text, "--type", "pattern", "--domain", "backend")
        return cli("remember", "Keep PERSONAL handlers thin", "--type", "pattern", "--domain", "backend", "--global")

    return learn


def test_nothing_is_generated_where_nobody_asked(cli, learn, shop):
    learn()
    assert list((shop / ".claude").iterdir()) == []
    cli("rules", "--write")
    cli("remember", "Log each refusal", "--type", "pattern", "--domain", "backend")
    assert "Log each refusal" in RULE.read_text() and not SKILL.exists()


def test_an_ordinary_note_with_an_id_and_a_type_is_no_memory(cli, make_vault):
    make_vault({"Knitting/Scarf.md": "---\nid: 20240101\ntype: pattern\n---\nCast on forty."})
    assert cli("rules", "--write", "--json").json["files"] == []


@pytest.mark.parametrize("repository", ["first", "later", "later above", "worktree"])
def test_git_stages_no_memory_and_no_path(cli, learn, shop, tmp_path, monkeypatch, repository):
    if repository in ("first", "worktree"):
        git("init")
    if repository == "worktree":
        git("commit", "--allow-empty", "-m", "Start")
        git("worktree", "add", tmp_path / "branch")
        monkeypatch.chdir(tmp_path / "branch")
    cli("setup")
    learn()
    if repository.startswith("later"):
        git("init", tmp_path if repository == "later above" else shop)
    assert "PERSONAL" in RULE.read_text() and "PERSONAL" in SKILL.read_text()
    git("add", ".")
    staged = "".join(git("show", f":./{path}") for path in git("ls-files").splitlines())
    assert "graphify" in staged
    assert not [word for word in ("PERSONAL", "OWNED", str(tmp_path)) if word in staged]


def test_what_is_shared_holds_only_the_projects_memories(cli, learn):
    git("init")
    cli("setup")
    learn()
    assert cli("rules", "--write", "--share").err == cli("skills", "generate", "--share").err == ""
    assert staged_text().count("OWNED") >= 2
    later = cli("remember", "Name PERSONAL queues plainly", "--type", "pattern", "--domain", "queues", "--global")
    assert "PERSONAL" not in staged_text() and later.err == ""
    assert f"git rm -r --cached -- {RULE.as_posix()}" in cli("rules", "--write", "--no-share").err
    assert "PERSONAL" not in staged_text()


def test_a_tracked_file_loses_its_global_memories_and_the_user_is_told(cli, learn):
    git("init")
    cli("setup")
    learn()
    git("add", "-f", RULE.as_posix(), SKILL.as_posix())
    said = cli("remember", "Close idle sockets", "--type", "pattern", "--domain", "backend").err
    assert f"git rm -r --cached -- {RULE.as_posix()}" in said
    assert f"git rm -r --cached -- {SKILL.as_posix()}" in said
    assert "PERSONAL" not in staged_text() and "OWNED" in RULE.read_text()
    assert f"git rm -r --cached -- {RULE.as_posix()}" in cli("doctor").out
    git("rm", "--cached", RULE.as_posix(), SKILL.as_posix())
    assert cli("rules", "--write").err == ""
    assert "PERSONAL" in RULE.read_text() and "OWNED" not in staged_text()


def test_setup_hides_the_files_of_an_earlier_release(cli, learn):
    git("init")
    cli("setup")
    learn()
    for file in (RULE, SKILL):
        file.with_name(".gitignore").unlink()
    cli("setup")
    assert "OWNED" not in staged_text()


def test_an_edited_file_is_not_shared_with_its_global_memories(cli, learn):
    git("init")
    cli("setup")
    learn()
    RULE.write_text(RULE.read_text() + "By hand\n")
    assert "stays out of git" in cli("rules", "--write", "--share").err
    assert "PERSONAL" not in staged_text()


def test_without_git_no_global_memory_is_written_into_a_repository(cli, learn, monkeypatch):
    git("init")
    cli("setup")
    git("add", "-A")
    monkeypatch.setenv("PATH", "")
    learn()
    assert "OWNED" in RULE.read_text() and "PERSONAL" not in RULE.read_text()


def test_the_users_own_skills_and_ignore_lines_stay(cli, learn):
    git("init")
    for path, text in {".claude/skills/auto-deploy/SKILL.md": "MY SKILL", ".claude/rules/.gitignore": "a.md\n"}.items():
        Path(path).parent.mkdir(parents=True)
        Path(path).write_text(text)
    cli("setup")
    learn()
    assert "MY SKILL" in staged_text() and "OWNED" not in staged_text()
    cli("setup", "--uninstall")
    assert Path(".claude/rules/.gitignore").read_text() == "a.md\n"


def test_setup_puts_no_path_into_tracked_settings(cli):
    git("init")
    Path(".claude/settings.local.json").write_text("{}")
    git("add", "-A")
    run = cli("setup")
    assert run.status == 1 and "git rm -r --cached -- .claude/settings.local.json" in run.err
    assert Path(".claude/settings.local.json").read_text() == "{}"


def test_the_next_repository_at_a_path_has_asked_for_nothing(cli, learn, shop, monkeypatch, tmp_path):
    git("init")
    learn()
    cli("rules", "--write")
    shutil.rmtree(".git")
    shutil.rmtree(".claude/rules")
    git("init")
    learn()
    assert list((shop / ".claude").iterdir()) == []
