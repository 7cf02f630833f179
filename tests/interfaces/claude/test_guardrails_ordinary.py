"""A day's ordinary commands pass in silence, in a repository full of unsaved work. None is run."""

from pathlib import Path

from guarding import code, decided, lines  # noqa: F401

COMMANDS = lines(Path(__file__).with_name("ordinary_commands.txt").read_text(encoding="utf-8"))


def test_they_pass_and_only_a_push_that_forces_or_deletes_starts_git(code, monkeypatch):  # noqa: F811
    from graphify.support import git

    ask_git, started = git.ask_git, []
    monkeypatch.setattr(git, "ask_git", lambda *words, **given: started.append(words) or ask_git(*words, **given))
    stopped, slow = {}, []
    for command in COMMANDS:
        started.clear()
        if decision := decided(command, code / "shop", code / "notes"):
            stopped[command] = decision.reason
        if started and not command.startswith(("git push --force", "git push origin --delete", "git push origin :")):
            slow.append(command)
    assert (stopped, slow) == ({}, [])
