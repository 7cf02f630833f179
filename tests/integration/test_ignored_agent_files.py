"""The real Claude Code loads the generated files although git ignores them."""

import subprocess

import pytest

from integration.client.launch import converse

pytestmark = pytest.mark.integration


def test_ignored_rules_and_skills_are_loaded(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    subprocess.run(["git", "init", "-q", project := tmp_path / "shop"], check=True)
    (project / "src").mkdir()
    monkeypatch.chdir(project)
    cli("init", tmp_path / "vault")
    monkeypatch.setenv("GRAPHIFY_VAULT", str(tmp_path / "vault"))
    for text in ("Guard each route", "Paginate long lists", "Validate request bodies"):
        cli("remember", text, "--type", "pattern", "--tag", "backend")
    cli("rules", "--write")
    cli("skills", "generate")
    assert subprocess.run(["git", "status", "--porcelain"], capture_output=True, check=True).stdout == b""

    for folder in (project, project / "src"):
        (turn,) = converse(tmp_path, folder, ["Hello", "Hello."])
        assert "Paginate long lists" in turn.sent() and "auto-backend" in turn.start["skills"]
