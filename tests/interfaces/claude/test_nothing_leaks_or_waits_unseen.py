"""Hidden notes leave no copies in view, outside edits are not kept, and a save that fails is reported."""

import shutil
import subprocess

import pytest

from agent.learnings.learning_setup import marker, said
from graphify.memory.files import Files
from interfaces.claude.hooking import Client

PAGE = "10-WIKI/shop/rate.md"
INDEX = ".claude/rules/claude-learn-wiki_index.md"


@pytest.fixture
def client(make_vault, tmp_path, monkeypatch, cli):
    monkeypatch.delenv("CLAUDECODE", raising=False)
    client = Client(make_vault({}), tmp_path, monkeypatch)
    subprocess.run(["git", "init", "-q"], check=True)
    assert cli("setup", "--vault", client.vault.root).status == 0
    return client


def make_private(file):
    file.write_text(file.read_text().replace("---\n", "---\nprivate: true\n", 1))


def holding(word, folder):
    return [file.name for file in folder.rglob("*") if file.is_file() and word.encode() in file.read_bytes()]


def test_the_wiki_index_stays_out_of_git_and_follows_the_page(client, cli):
    cli("wiki", "rate", "I overcharge this client.")
    assert "overcharge" in (client.project / INDEX).read_text()
    subprocess.run(["git", "add", "-A"], check=True)
    assert subprocess.run(["git", "grep", "--cached", "overcharge"], check=False).returncode == 1
    cli("rules", "--write", "--share")
    assert holding("overcharge", client.project) == []
    cli("rules", "--write", "--no-share")
    assert (client.project / INDEX).exists()
    make_private(client.vault.root / PAGE)
    client.hook("SessionStart")
    assert holding("overcharge", client.project) == []


@pytest.mark.parametrize("how", ["private", "excluded"])
def test_the_journal_copies_of_a_page_are_hidden_with_it(client, cli, tmp_path, how):
    root, out = client.vault.root, tmp_path / "out"
    client.transcript.write_text(said(marker("rate", "I overcharge a little.")))
    cli("learnings", "save", client.transcript)
    cli("wiki", "rate", "I overcharge.\n\nAnd overcharge again.")
    cli("wiki", "rate", "I overcharge a lot.")
    cli("journal", "Moved the builds", "--section", "learnings")
    assert "20-JOURNAL" in cli("recall", "overcharge").out
    page = (root / PAGE).read_text()
    if how == "private":
        make_private(root / PAGE)
    else:
        (root / ".graphifyignore").write_text("10-WIKI/\n")

    for entry in ("Second", "Third"):  # the journal is read again when it grows
        assert "20-JOURNAL" not in cli("recall", "overcharge").out
        cli("journal", entry)
    shutil.rmtree(root / ".obsidian", ignore_errors=True)  # so that the notes are copied too
    assert cli("build", root, "--out", out, "--obsidian").status == 0
    assert any(name.endswith("_user.md") for name in holding("Moved the builds", out))
    assert holding("overcharge", out) == []

    (root / PAGE).write_text(page)
    (root / ".graphifyignore").write_text("")
    assert "20-JOURNAL" in cli("recall", "overcharge").out


@pytest.mark.parametrize("typed", ["MY LINE ^blk", "### My heading"])
def test_what_a_link_may_point_at_stays_on_the_page(client, cli, typed):
    cli("wiki", "rate", "Old.")
    page = client.vault.root / PAGE
    page.write_text(page.read_text().replace("Old.", f"Old.\n\n{typed}"))
    cli("wiki", "rate", "New.")
    assert f"New.\n\n## Earlier states\n\nOld.\n\n{typed}\n" in page.read_text()


def test_a_memory_made_private_leaves_the_skills_at_the_next_start(client, cli):
    for text in ("Never mention marigold", "Use tabs in Makefiles", "Sign every commit", "Deploy on Mondays only"):
        cli("remember", text, "--type", "correction")
    assert holding("marigold", client.project) == ["SKILL.md"]
    make_private(next(client.vault.root.rglob("*marigold*.md")))
    client.hook("SessionStart")
    assert holding("marigold", client.project) == []


def test_no_edit_outside_the_project_is_buffered(client):
    diary = client.vault.root / "Diary.md"
    diary.write_text("Fine.")
    (client.project / "link.md").symlink_to(diary)
    for file in (diary, client.project / "link.md", client.project / "../other.py", client.project / "a.py"):
        client.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file), "new_string": "awful"})
    for command in ("echo awful >> {}", "sed -i s/Fine/awful/ {}", "echo awful | tee {}"):
        client.bash(command.format(diary), "PostToolUse")
    assert client.rows("SELECT subject FROM observations") == [("a.py",)]


def test_a_save_that_fails_is_reported_until_it_works(client, cli, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied", "40-MEMORY/fact")

    with monkeypatch.context() as patch:
        patch.setattr(Files, "create", refuse)
        client.hook("UserPromptSubmit", prompt="Remember that the office closes at six")
        report = "could not save what you said in 1 prompt: 40-MEMORY/fact: Permission denied"
        assert report in client.hook("UserPromptSubmit", prompt="Go on")["systemMessage"]
        assert report in client.hook("SessionStart")["systemMessage"]
        doctor = cli("doctor")
        assert (doctor.status, report in doctor.out) == (1, True)
    assert "could not save" not in cli("doctor").out
    assert len(client.memories) == 1
    assert client.hook("UserPromptSubmit", prompt="Go on") is None
