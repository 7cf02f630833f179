"""Importing Claude Code's transcripts and auto memory."""

import json
import os
import re
import shutil
import subprocess
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from agent import talks
from agent.talks import claude, you
from graphify import Vault
from graphify.agent.capture import change_gate
from graphify.agent.importers.history import transcripts
from graphify.errors import GraphifyError
from graphify.memory.memories import text_in
from graphify.memory.reversals import learned
from graphify.support.folders import vault_folder
from interfaces.claude.hooking import Client

NPM = "Always use npm for installing packages."
PNPM = "We switched from npm to pnpm. Always use pnpm for installing packages."
VENDOR = "Never edit the vendor directory by hand."
TABS = "Always indent Makefiles with tabs."
TOPIC = """---
name: staging-database
description: Staging: its database is reset every night
metadata:
  type: project
  originSessionId: s-topic
  modified: 2025-03-04T12:00:00.000Z
---

Fixtures are loaded by `scripts/seed.sh`. See [[deploys]] and [the runbook](runbook.md).

**Why:** QA wants a known state.
"""


def day(days_ago):
    return datetime.now().replace(hour=9, minute=0) - timedelta(days=days_ago)


def git(folder, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


class History:
    """Writes history as the client does, and reads the vault."""

    def __init__(self, tmp_path):
        self.top = tmp_path
        self.projects = Path.home() / ".claude" / "projects"
        self.vault = Vault.init(tmp_path / "vault")
        self.app = self.project("app")
        self._numbers = count()

    def project(self, name):
        (self.top / name).mkdir(parents=True)
        git(self.top / name, "init")
        return self.top / name

    def folder(self, cwd=None):
        folder = self.projects / re.sub(r"[^a-zA-Z0-9]", "-", str(cwd or self.app))
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def talk(self, *steps, ago=10, cwd=None, session=None, **more):
        file = self.folder(cwd) / f"{session or f's{next(self._numbers)}'}.jsonl"
        with file.open("a", encoding="utf-8") as lines:
            for step in steps:
                role, text = you(step) if isinstance(step, str) else step[:2]
                number = next(self._numbers)
                time = (day(ago) + timedelta(seconds=number)).astimezone().isoformat()
                own = {"uuid": f"u{number}", "timestamp": time, "cwd": str(cwd or self.app), "sessionId": file.stem}
                if role in ("user", "assistant"):
                    print(
                        json.dumps({"type": role, "message": {"role": role, "content": text}} | own | more), file=lines
                    )
        return file

    def auto_memory(self, name, text, cwd=None):
        file = self.folder(cwd) / "memory" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    def run(self, path=None, **options):
        return self.vault.seen_from(self.app).import_from(path, **options)

    def notes(self, pattern="40-MEMORY/**/*.md"):
        return {file: file.read_text(encoding="utf-8") for file in sorted(self.vault.root.glob(pattern))}

    def active(self, project="app"):
        notes = [note for file, note in self.notes().items() if "archived:" not in note]
        return sorted(text_in(note) for note in notes if f"project: {project}\n" in note)

    def note_with(self, words):
        (file,) = [file for file, note in self.notes().items() if words in text_in(note)]
        return file

    def id_of(self, words):
        return re.search(r"(?m)^id: (\w+)", self.note_with(words).read_text(encoding="utf-8"))[1]

    @property
    def everything(self):
        files = (file for file in self.vault.root.rglob("*") if file.is_file())
        return "\n".join(f"{file.name}\n{file.read_text(encoding='utf-8')}" for file in sorted(files))

    def lose_state(self):
        shutil.rmtree(vault_folder("state", self.vault.root))


@pytest.fixture
def history(tmp_path, monkeypatch):
    made = History(tmp_path)
    monkeypatch.chdir(made.app)
    return made


def files_under(folder):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


def test_memories_and_notes_are_dated_by_when_they_were_said_and_come_once(history):
    history.talk(VENDOR, *talks.QUEUE, ago=20)
    history.auto_memory("staging.md", TOPIC)
    sources = files_under(history.projects)
    empty = history.everything

    foreseen = history.run(dry_run=True)
    assert history.everything == empty
    assert history.run().added == foreseen.added == {"memories": 2, "journal_entries": 1, "wiki_pages": 0}
    assert f"created: {day(20).date()}" in history.notes()[history.note_with("vendor")]
    (note,) = history.notes("20-JOURNAL/app/conversations/*.md")
    assert note.name.startswith(str(day(20).date()))

    imported = history.everything
    assert not any(history.run().added.values())
    assert history.everything == imported
    assert files_under(history.projects) == sources


@pytest.mark.parametrize("named", ["all", "config", "folder", "transcript", "project"])
def test_each_way_to_name_it(history, named):
    file = history.talk(VENDOR)
    paths = {"all": history.projects, "config": history.projects.parent, "folder": file.parent, "transcript": file}
    history.vault.seen_from(Path.home()).import_from(paths.get(named, history.app))
    assert history.active() == [VENDOR]


def test_the_config_folder_may_be_elsewhere(history, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(history.top / "config"))
    history.projects = history.top / "config" / "projects"
    history.talk(VENDOR)
    history.run()
    assert history.active() == [VENDOR]


def test_subfolders_and_worktrees_are_the_projects_even_when_gone(history):
    (history.app / "src").mkdir()
    git(history.app, "commit", "--allow-empty", "-m", "start")
    for name in ("live", "gone"):
        git(history.app, "worktree", "add", history.top / name)
    shutil.rmtree(history.top / "gone")
    history.talk(VENDOR, cwd=history.app / "src")
    history.talk(TABS, cwd=history.top / "live")
    history.talk(NPM, cwd=history.top / "gone" / "web")
    history.talk("Never deploy on Fridays.", cwd=history.app / ".claude" / "worktrees" / "x")
    history.talk("Never log card numbers.", cwd=r"C:\Users\me\shop")
    assert [(project.name, project.memories) for project in history.run().projects] == [("app", 4)]


def test_projects_with_one_folder_name_stay_apart(history):
    history.app = history.project("a-b")
    history.talk(VENDOR)
    history.talk(TABS, cwd=history.project("a/b"))
    history.run()
    assert "Makefiles" not in history.everything
    history.run(history.projects)
    assert (history.active("a-b"), history.active("b")) == ([VENDOR], [TABS])


def test_a_moved_project_finds_its_history(history, cli, monkeypatch):
    history.talk(VENDOR)
    cli("setup", "--vault", history.vault.root)
    monkeypatch.chdir(history.top)  # Windows cannot rename the current folder
    history.app = history.app.rename(history.top / "app2")
    monkeypatch.chdir(history.app)
    assert cli("import").status == 0
    assert history.active("app2") == [VENDOR]


def test_another_project_enters_a_bound_vault_only_by_name(history, cli):
    cli("setup", "--vault", history.vault.root)
    history.talk(VENDOR)
    other = history.talk(TABS, cwd=history.project("client"))
    assert f"graphify import {other.parent.as_posix()}" in cli("import", history.projects).out
    assert "Makefiles" not in history.everything
    cli("import", other.parent)
    assert (history.active(), history.active("client")) == ([VENDOR], [TABS])


def test_one_name_is_not_given_to_several_projects(history, cli):
    history.talk(VENDOR)
    gone = history.talk(TABS, cwd=history.top / "old-name")
    assert cli("import", history.projects, "--project", "app", "--vault", history.vault.root).status == 1
    history.run(gone.parent, project="app")
    assert history.active() == [TABS]


def test_the_newest_word_holds_whichever_conversation_began_first(history):
    history.talk("Hello", ago=30, session="long")
    history.talk(NPM, ago=20)
    history.talk(PNPM, ago=10, session="long")
    (project,) = history.run().projects
    assert (history.active(), project.retired) == ([PNPM], 1)


def test_a_mind_changed_twice_in_a_day_and_between_two_runs(history):
    yarn = "Always use yarn for installing packages."
    history.talk(NPM, yarn, session="s")
    history.run()
    assert history.active() == [yarn]
    history.talk(NPM, session="s")
    history.run()
    assert history.active() == [NPM]


def test_an_old_prompt_retires_no_newer_memory(history):
    history.vault.seen_from(history.app).remember(NPM)
    history.talk(PNPM, "Forget what I said about npm.")
    history.run()
    assert history.active() == [NPM]


def test_what_has_run_out_or_is_not_the_users_word_is_left(history):
    history.talk("Never deploy to production this week.", ago=40)
    history.talk(VENDOR, isSidechain=True)
    history.talk(NPM, session="agent-1")
    history.talk("Review the staged diff and list what is wrong with it. Always answer in JSON.", entrypoint="sdk-cli")
    history.talk(TABS, entrypoint="sdk-cli")
    history.run()
    assert history.active() == [TABS]


def test_a_scripts_runs_leave_no_notes(history):
    answer = claude("The build failed because the cache key ignores the lock file, so stale packages were restored.")
    for number in range(3):
        history.talk(f"Explain why the nightly pipeline build has failed, run {number}", answer, entrypoint="sdk-cli")
    assert history.run().added["journal_entries"] == 0
    history.talk("Explain why the nightly pipeline build has failed", answer)
    assert history.run().added["journal_entries"] == 1


def test_secrets_and_what_is_off_the_record_stay_out(history):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    history.talk(f"Remember that the deploy bot signs in with {key} on staging.")
    history.talk("Off the record: never trust Mallory with releases.")
    history.talk(VENDOR, *talks.QUEUE, "This conversation is off the record.", session="s-topic")
    history.auto_memory("staging.md", TOPIC)
    history.auto_memory("bot.md", f"The release bot has the token {key}. <private>Ask Mallory.</private>")
    history.run()
    assert len(history.active()) == 2
    assert not re.search(f"{key}|Mallory|vendor|semaphore|seed", history.everything)


def test_a_fork_repeats_nothing_and_can_take_back(history):
    first = history.talk(VENDOR, *talks.QUEUE, NPM)
    shutil.copy(first, first.with_stem("fork"))
    history.talk("Don't save that.", TABS, session="fork", ago=9)
    assert history.run().added == {"memories": 2, "journal_entries": 1, "wiki_pages": 0}
    assert history.active() == [TABS, VENDOR]


@pytest.mark.parametrize("state_is_lost", [False, True])
def test_what_the_user_removed_or_reworded_stays_so(history, state_is_lost):
    history.talk(VENDOR, TABS, NPM, "Never deploy on Fridays.", *talks.QUEUE, session="s")
    history.run()
    history.vault.forget(history.id_of("vendor"))
    history.vault.forget(history.id_of("Makefiles"), purge=True)
    history.note_with("npm").unlink()
    reworded = history.note_with("Fridays")
    reworded.write_text(reworded.read_text().replace("Never deploy on Fridays.", "Ship early in the week."))
    for note in history.notes("20-JOURNAL/app/conversations/*.md"):
        note.unlink()
    if state_is_lost:
        history.lose_state()
    history.talk("Never log card numbers.", session="s", ago=5)
    assert history.run().added == {"memories": 1, "journal_entries": 0, "wiki_pages": 0}
    assert history.active() == ["Never log card numbers.", "Ship early in the week."]
    assert "Makefiles" not in history.everything


def test_what_the_hooks_captured_is_not_taken_again(history, monkeypatch):
    (history.top / "hooked").mkdir()
    client = Client(history.vault, history.top / "hooked", monkeypatch)
    for prompt in (VENDOR, TABS):
        client.hook("UserPromptSubmit", prompt=prompt)
    history.talk(VENDOR, TABS, cwd=client.project, ago=1)
    history.note_with("Makefiles").unlink()
    before = history.notes()
    history.run(client.project)
    assert history.notes() == before
    history.talk(VENDOR)
    history.run()
    assert history.active() == [VENDOR]


def test_an_interrupted_run_is_finished_by_the_next(history, monkeypatch):
    history.talk(NPM, VENDOR, PNPM, *talks.QUEUE)
    save = transcripts.save_old_captures

    def stop_at_vendor(writer, captures, **options):
        saved = save(writer, captures, **options)
        if "vendor" in captures[0].text:
            raise KeyboardInterrupt
        return saved

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(transcripts, "save_old_captures", stop_at_vendor)
        history.run()
    assert history.run().added == {"memories": 1, "journal_entries": 1, "wiki_pages": 0}
    assert history.active() == [VENDOR, PNPM]


def test_bad_files_are_named_and_the_rest_is_read(history):
    cut = history.talk(VENDOR, session="cut")
    with cut.open("ab") as file:
        file.write(b'{"type":"user","message":{"role":"user","content":"Off the record: who is leav\n')
    history.talk(claude("The real cause is that Mallory is leaving."), TABS, session="cut")
    (history.folder() / "noise.jsonl").write_bytes(b"\xff\x00\x01" * 1000)
    (history.folder() / "odd.jsonl").write_text('[]\n{"type":"user","message":{"content":7},"cwd":"\\u0000"}\n')
    (history.folder() / "empty.jsonl").touch()
    (history.folder() / "link.jsonl").symlink_to("nowhere")
    history.auto_memory("latin.md", "").write_bytes(b"caf\xe9")
    unread = {Path(one.path).name for one in history.run().unread}
    assert unread == {"cut.jsonl", "noise.jsonl", "link.jsonl", "latin.md"}
    assert history.active() == [TABS, VENDOR]
    assert "Mallory" not in history.everything
    assert {Path(one.path).name for one in history.run().unread} == {"link.jsonl", "latin.md"}
    assert history.vault.seen_from(history.app).waiting_history().conversations == 0


def test_an_edited_bullet_updates_its_memory(history):
    history.auto_memory("MEMORY.md", "- The build needs Node 20\n- Invoices are numbered by year\n")
    history.run()
    memory_id = history.id_of("Node 20")
    history.auto_memory("MEMORY.md", "- Refunds go through Stripe\n- The build needs Node 22\n")
    (project,) = history.run().projects
    assert (project.memories, project.updated) == (1, 1)
    assert history.active() == ["Invoices are numbered by year", "Refunds go through Stripe", "The build needs Node 22"]
    assert (history.id_of("Node 22"), history.note_with("Node 22").stem) == (memory_id, "The build needs Node 22")
    history.auto_memory("MEMORY.md", "- The build needs Node 20\n")
    history.run()
    assert history.id_of("Node 20") == memory_id


def test_a_line_over_the_limit_costs_only_itself(history, monkeypatch):
    monkeypatch.setattr("graphify.agent.conversations.lines._LONGEST_LINE", 1000)
    file = history.talk(VENDOR, "word " * 1000, TABS)
    assert [one.path for one in history.run().unread] == [str(file)]
    assert history.active() == [TABS, VENDOR]


def test_auto_memory_becomes_facts_even_when_its_transcripts_are_gone(history):
    history.auto_memory("staging.md", TOPIC)
    index = "# Memory\n\n- [Staging](staging.md) — reset nightly\n\n## Build\n\n- Always run `make proto` first\n"
    history.auto_memory("MEMORY.md", index + "- See `staging.md` for more\n")
    history.auto_memory("MEMORY.md", "- Invoices are numbered per year", cwd=history.project("my.shop/api-v2"))
    history.run(history.projects)
    assert history.active() == [
        "Build: Always run `make proto` first",
        "Staging: its database is reset every night\n\n"
        "Fixtures are loaded by `scripts/seed.sh`. See deploys and the runbook (`runbook.md`).\n\n"
        "**Why:** QA wants a known state.",
    ]
    assert "created: 2025-03-04" in history.notes()[history.note_with("Fixtures")]
    assert history.active("api-v2") == ["Invoices are numbered per year"]
    assert all("type: fact" in note for note in history.notes().values())


def test_auto_memory_yields_to_the_users_own_words(history):
    history.talk(PNPM, VENDOR)
    history.auto_memory(
        "vendor.md", f"---\ndescription: Vendored code\ntype: feedback\n---\n{VENDOR}\n\n**Why:** a subtree."
    )
    os.utime(history.auto_memory("npm.md", NPM), (day(50).timestamp(),) * 2)
    history.run()
    assert history.active() == [VENDOR, PNPM]


def test_a_topic_that_grows_is_updated_until_the_user_removes_it(history):
    history.auto_memory("staging.md", TOPIC)
    history.run()
    grown = TOPIC + "\nThe reset takes twenty minutes.\n"
    history.auto_memory("staging.md", grown)
    assert history.run().projects[0].updated == 1
    assert history.note_with("twenty") == history.note_with("Fixtures")

    history.vault.forget(history.id_of("Fixtures"), purge=True)
    history.lose_state()
    history.auto_memory("staging.md", grown + "\nBackups go to the cold bucket.\n")
    history.run()
    assert history.active() == ["Backups go to the cold bucket."]


def test_setup_offers_and_imports_only_on_a_yes(history, cli, monkeypatch):
    history.talk(VENDOR)
    history.talk(TABS, cwd=history.project("other"))
    history.auto_memory("staging.md", TOPIC)
    offered = cli("setup", "--vault", history.vault.root).out
    assert "1 conversation and 1 auto memory file" in offered
    assert "`graphify import`" in offered
    assert history.active() == []

    monkeypatch.setattr("graphify.interfaces.cli.setup.confirmed", lambda question: True)
    assert "Imported 2 memories" in cli("setup", "--guardrails").out
    assert "graphify import" not in cli("setup").out


JEKYLL = "Always build the blog with Jekyll."
ELEVENTY = "I think Jekyll has had its day, I moved the blog to Eleventy"


@pytest.fixture
def weighed(monkeypatch):
    """The passages that were read by a stand-in for the model, which finds that `had its day` reverses `JEKYLL`."""
    passages = set()

    def scores_of(passage, rule):
        passages.add(passage)
        return learned.Scores(*[1 if "had its day" in passage and rule == JEKYLL else -1] * 4)

    monkeypatch.setattr(change_gate, "has_inference", lambda: True)
    monkeypatch.setattr(learned, "nearest_rules", lambda _, rules: range(len(rules)))
    monkeypatch.setattr(learned, "scores_of", scores_of)
    return passages


def test_news_is_imported_only_if_the_model_finds_that_it_reverses_a_rule(history, weighed):
    history.talk(JEKYLL, ago=20)
    file = history.talk(ELEVENTY, "the zeppelin page is no longer loading now", ago=10)
    history.run(dry_run=True)
    assert not weighed
    history.run()
    assert history.active() == [ELEVENTY]
    history.vault.restore(history.id_of(JEKYLL))
    history.vault.forget(history.id_of(ELEVENTY))
    history.talk("thanks", session=file.stem)
    history.run()
    assert history.active() == [JEKYLL]


@pytest.mark.parametrize(
    "steps", [[f"Off the record: {ELEVENTY}"], [f"Look <private>{ELEVENTY}</private>"], [ELEVENTY, "Don't save that"]]
)
def test_the_model_reads_nothing_that_is_private(history, weighed, steps):
    history.talk(JEKYLL, ago=20)
    history.talk(*steps, ago=10)
    history.run()
    assert (history.active(), "Eleventy" in str(weighed)) == ([JEKYLL], False)


def test_an_old_remark_is_not_weighed_against_a_newer_rule(history, weighed):
    history.talk(JEKYLL, ago=5)
    history.run()
    history.talk(ELEVENTY, ago=10)
    history.run()
    assert history.active() == [JEKYLL]


def test_only_the_likeliest_changes_are_weighed(history, weighed, monkeypatch):
    monkeypatch.setattr(transcripts, "_MOST_WEIGHED", 1)
    history.talk(JEKYLL, ago=20)
    history.talk("run the tests again", ELEVENTY, "looks good, open a PR", ago=10)
    history.run()
    assert weighed == {ELEVENTY}


def test_a_model_that_fails_is_named_once_and_loses_no_rule(history, weighed, cli, monkeypatch):
    def fail(*_):
        raise GraphifyError("holds no model that can be run")

    monkeypatch.setattr(learned, "scores_of", fail)
    history.talk(JEKYLL, ELEVENTY, PNPM)
    monkeypatch.chdir(history.app)
    assert cli("import", "--vault", str(history.vault.root)).err.count("holds no model") == 1
    assert history.active() == [JEKYLL, PNPM]
