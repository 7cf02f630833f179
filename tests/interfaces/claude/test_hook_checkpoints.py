"""A checkpoint belongs to a branch, and the latest conversation's word wins."""

import subprocess
from datetime import datetime, timedelta
from itertools import count

import pytest

from graphify.memory.checkpoint import save_checkpoint
from graphify.memory.writer import write
from platforms import WINDOWS

START = datetime(2026, 1, 5, 9)
OPEN = "I added the route.\n\nRemaining:\n- Write the refund tests"


class Work:
    """Conversations in a repository, whose messages are a minute apart."""

    def __init__(self, client):
        self.client = client
        self._minutes = count(1)
        self._numbers = count()
        self.git("init", "-b", "main")
        self.git("commit", "--allow-empty", "-m", "Begin")
        self.begin()

    def git(self, *arguments):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
        return subprocess.check_output(command, cwd=self.client.project, encoding="utf-8")

    def begin(self):
        self.client.session = f"session-{next(self._numbers)}"
        self.client.transcript = self.client.transcript.with_name(f"{self.client.session}.jsonl")

    def say(self, role, content):
        time = START + timedelta(minutes=next(self._minutes))
        self.client.said(role, content, timestamp=time.astimezone().isoformat(), gitBranch=self._branch)

    def turn(self, prompt, reply, file=None, git=""):
        self._branch = self.git("branch", "--show-current").strip() or "HEAD"
        self.say("user", prompt)
        if git:
            self._use("Bash", command=f"git {git}")
            self.git(*git.split())
            self._branch = self.git("branch", "--show-current").strip()
        if file:
            self._use("Edit", file_path=str(self.client.project / file))
        self.say("assistant", reply)

    def _use(self, tool, **arguments):
        self.say("assistant", [{"type": "tool_use", "id": "call", "name": tool, "input": arguments}])

    def end(self):
        self.client.hook("SessionEnd")
        assert not self.client.log
        self.begin()
        return self.client.context()

    def talk(self, prompt="Add refunds", reply=OPEN, file="pay.py"):
        self.turn(prompt, reply, file)
        return self.end()

    def on(self, *arguments):
        self.git("checkout", *arguments)
        return self.client.context()

    def save_by_hand(self, **more):
        def save(writer):
            save_checkpoint(writer, "The route", "Write the refund tests", saved=START, **more)

        write(self.client.vault.root, save)


@pytest.fixture
def work(client):
    return Work(client)


def test_a_later_conversation_that_finishes_closes_it_whatever_it_changed(work):
    assert "refund tests" in work.talk()
    assert work.talk("Cover it", "I wrote them, and they pass.", "tests/test_x.py") == ""


def test_a_question_changes_nothing(work):
    work.turn("Add refunds", OPEN, "pay.py")
    work.turn("What is a monad?", "A way to chain steps.")
    assert "refund tests" in work.end()
    assert "refund tests" in work.talk("How do I learn Rust?", "Read the book.\n\nNext steps:\n- Install it", None)
    assert "refund tests" in work.talk("Are the refund tests done?", "No.", None)
    assert work.talk("The refund tests are done, I wrote them myself", "Good.", None) == ""


@pytest.mark.parametrize("prompt", ["Continue", "Do the tests for refunds"])
def test_a_manual_one_outlasts_other_work_until_it_is_taken_up(work, prompt):
    work.save_by_hand()
    assert "refund tests" in work.talk("Fix the typo", "I fixed it.", "README.md")
    assert work.talk(prompt, "They pass.", "tests/test_x.py") == ""


def test_a_manual_one_gives_way_to_later_unfinished_work(work):
    work.save_by_hand()
    assert "refund" not in work.talk("Add invoices", "Remaining:\n- Number the invoices", "bill.py")


@pytest.mark.parametrize("later", ["All done.", "Remaining:\n- Update the docs"])
def test_a_conversation_that_is_closed_late_does_not_undo_a_later_one(work, later):
    work.turn("Add refunds", OPEN, "pay.py")
    left_open = work.client.session, work.client.transcript
    work.begin()
    expected = work.talk("Finish it", later)
    work.client.session, work.client.transcript = left_open
    assert work.end() == expected


def test_a_worktree_has_its_own(work, tmp_path):
    work.talk()
    main = work.client.project
    for name, how in (("hotfix", "-bfix/Rounding"), ("loose", "--detach")):
        work.git("worktree", "add", how, str(tmp_path / name))
        work.client.project = tmp_path / name
        assert "refund" not in work.client.context()
        assert f"Round in {name}" in work.talk("Fix it", f"Remaining:\n- Round in {name}")
    work.client.project = main
    assert "refund tests" in (context := work.client.context())
    assert "Round" not in context
    assert "Round in" not in work.on("--detach")


def test_names_that_are_no_file_names_stay_apart(work):
    names = ["fix/a", "fix-a", "#1ü%%" if WINDOWS else "#1|<ü>%%", "🙂"]  # git keeps a branch in a file of its name
    for number, name in enumerate(names):
        work.on("-b", name)
        work.talk(reply=f"Remaining:\n- Step {number}")
    for number, name in enumerate(names):
        assert f"Step {number}" in work.on(name)


def test_each_branch_of_one_conversation_gets_its_own_word(work):
    work.on("-b", "refunds")
    work.turn("Add refunds", OPEN, "pay.py")
    work.turn("Fix the typo on main", "I fixed it.", "README.md", git="checkout main")
    context = work.end()
    assert "`refunds`, 2026-01-05" in context
    assert "refund tests" not in context
    assert "refund tests" in work.on("refunds")


def test_work_moves_to_the_branch_that_is_made_for_it(work):
    work.talk()
    work.turn("Continue", "Remaining:\n- Update the docs", "pay.py")
    work.turn("Put it on a branch", "It is there.", git="checkout -b refunds")
    assert "Update the docs" in work.end()
    assert "Remaining" not in work.on("main")


def test_a_branch_is_renamed_merged_and_deleted(work, monkeypatch):
    work.on("-b", "refunds")
    work.git("commit", "--allow-empty", "-m", "Refund")
    work.talk()
    work.git("branch", "-m", "returns")
    assert "refund tests" in work.client.context()
    work.git("branch", "-m", "refunds")
    assert "`refunds`" in work.on("main")
    work.git("merge", "refunds")
    assert work.client.context() == ""
    work.git("branch", "-d", "refunds")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00")
    assert work.on("-b", "refunds") == ""


def test_one_that_was_saved_for_no_branch_loads_on_any(work):
    work.save_by_hand(branch="")
    assert "refund tests" in work.on("-b", "refunds")
    assert work.talk("Continue", "They pass.") == ""
    assert work.on("main") == ""
