"""A line typed anywhere in a note that we write survives every command, and what is hidden stays so."""

import os
import random
import re
import time
from itertools import count

import pytest
from notes_on_disk import TODAY, files_holding, properties, snapshot, text_of

from agent.learnings.learning_setup import marker, said
from automation.nightly.observing import edited, observe, ran, repair
from graphify.automation.research_note import write_research
from graphify.memory.checkpoint import load_checkpoint, save_checkpoint
from graphify.memory.editing import section, with_generated
from graphify.memory.writer import write
from graphify.notes.quotable import quotable
from graphify.support.frontmatter import split_note
from interfaces.claude.hooking import Client

CHECKPOINT = "20-JOURNAL/shop/checkpoint.md"
PAGE = "10-WIKI/shop/auth.md"
OPEN = ["{}", "- {}", "- [ ] {}", "### {}", "## {}", "> {}", "Related: {}", "  {} [[auth]]"]
HIDDEN = ["%% {} %%", "%%\n{}\n%%", "Ask <private>{}</private> first", "<private>\n{}\n</private>", "password: {}"]


@pytest.fixture
def client(make_vault, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDECODE", raising=False)
    client = Client(make_vault({}), tmp_path, monkeypatch)
    (client.project / ".claude").mkdir()
    return client


def save(client, *texts):
    return write(client.vault.root, lambda writer: save_checkpoint(writer, *texts, manual=False))


def replace(client, path, old, new):
    text = text_of(client.vault, path)
    assert old in text
    (client.vault.root / path).write_text(text.replace(old, new, 1))


def test_only_our_own_lines_are_replaced():
    note = with_generated("", {"Done": "- a\n- b\n\n- c", "Next": "None."})
    note = note.replace("- b", "- b\nmine\n\nmine too\n- a").replace("- c", "- c, edited") + "last\n"
    for _ in range(2):
        note = with_generated(note, {"Done": "- d", "Next": ""})
        assert split_note(note)[1] == "## Done\n\n- d\n\nmine\n\nmine too\n- a\n\n- c, edited\n\n## Next\n\nlast\n"


def test_a_checkpoint_that_is_loaded_and_saved_has_a_typed_line_once(client):
    save(client, "Login", "Logout")
    replace(client, CHECKPOINT, "Logout", "Logout\nCall Ana\n%% she is ill %%")
    loaded = write(client.vault.root, load_checkpoint)
    assert loaded.remaining == "Logout\nCall Ana"
    save(client, *loaded[:4])
    assert save(client, "Logout", "Invites").remaining == "Invites\n\nCall Ana"
    assert section(text_of(client.vault, CHECKPOINT), "Remaining") == "Invites\n\nCall Ana\n%% she is ill %%"


def test_an_untouched_checkpoint_without_line_digests_is_replaced(client):
    save(client, "Login", "Logout")
    replace(client, CHECKPOINT, re.search("line_digests:.*\n", text_of(client.vault, CHECKPOINT))[0], "")
    assert save(client, "Logout", "Invites")[:2] == ("Logout", "Invites")


@pytest.mark.parametrize("hidden", HIDDEN)
def test_a_state_with_hidden_text_stays_on_its_page(client, cli, hidden):
    cli("wiki", "auth", "First.")
    for old, new in (("First.", "Second."), ("Second.", "Third.")):
        replace(client, PAGE, old, f"{old}\n{hidden.format('fig-lantern-77')}")
        cli("wiki", "auth", new)
    page, typed = text_of(client.vault, PAGE), hidden.format("fig-lantern-77")
    assert section(page, "Current state") == "Third."
    assert section(page, "Earlier states") == f"Second.\n{typed}\n\nFirst.\n{typed}"
    assert files_holding("fig-lantern-77", client.vault.root) == [PAGE]


def test_a_span_that_opens_above_the_state_keeps_it_out_of_the_journal(client, make_vault, cli):
    make_vault({PAGE: "<private>\n\n## Current state\n\nmarigold\n\n## Sources\n\n</private>\n"})
    cli("wiki", "auth", "New.")
    assert files_holding("marigold", client.vault.root) == [PAGE]
    assert "marigold" not in quotable(text_of(client.vault, PAGE))


def test_an_import_takes_no_text_from_a_private_page(client, make_vault, cli):
    make_vault({PAGE: "---\nprivate: true\nupdated: 2020-01-01\n---\n## Current state\n\nA\n\n## Why\n\nmarigold\n"})
    (wiki := client.project / ".claude/wiki").mkdir()
    (wiki / "auth.md").write_text("---\nupdated: 2024-01-01\n---\n## Current state\n\nB\n\n## Why\n\nCost.\n")
    cli("import", client.project)
    assert files_holding("marigold", client.vault.root) == [PAGE]


class Day:
    """Every command and hook that writes. Each call brings new words, so that each has something to change."""

    def __init__(self, client, cli):
        self.client, self.cli, self.root, self.numbers = client, cli, client.vault.root, count(1)
        self.steps = [getattr(self, name) for name in vars(Day) if name.startswith("do_")]

    def run(self, *words):
        done = self.cli(*words, "--json")
        assert done.status == 0, done.err
        return done.json

    def do_init(self, number):
        self.run("init")

    def do_memories(self, number):
        self.run("remember", "Never push to main", "--type", "correction", "--tag", f"git{number}", "--tag", "auth")
        self.run("remember", f"Builds hang on lock {number}", "--solution", "Delete it", "--title", f"Lock {number}")

    def do_retire(self, number):
        kept = sorted(self.root.glob("40-MEMORY/gotcha/*.md"))
        for file in kept[:1]:
            self.run("reinforce", file.stem)
            self.run("remember", f"Runner {number} has no locks", "--supersedes", file.stem)
        self.run("forget", self.run("remember", f"Never push to branch b{number}")["id"], "--purge")
        self.run("cleanup", "--apply")

    def do_journal_and_wiki(self, number):
        self.run("journal", f"Entry {number}")
        self.run("wiki", "auth", f"Tokens last {number} days.", "--source", f"RFC {number}")

    def do_tasks(self, number):
        self.run("tasks", "add", f"Renew domain d{number}x")
        self.run("tasks", "done", f"d{number}x")

    def do_learnings(self, number):
        file = self.client.project.parent / f"learned-{number}.jsonl"
        file.write_text(said(marker("cookies", f"Cookies last {number} hours."), TODAY, f"00:00:{number:02}"))
        self.run("learnings", "save", file)

    def do_import(self, number):
        (wiki := self.client.project.parent / "old/.claude/wiki").mkdir(parents=True, exist_ok=True)
        page = f"---\nupdated: 20{number + 30}-01-01\n---\n## Current state\n\nV{number}\n\n## Why\n\nR{number}\n"
        (wiki / "billing.md").write_text(page)
        self.run("import", wiki.parent.parent)

    def do_research(self, number):
        write(self.root, lambda writer: write_research(writer, "feeds", "News", {}, [f"Item {number}"]))

    def do_nightly(self, number):
        start = time.time() - 3000
        observe(self.root, repair(f"part{number}", f"KeyError: 'k{number}'"), os.getcwd(), f"a{number}", start)
        slight = [edited(f"docs/page{number}.md"), ran(f"git commit -m 'Reword page {number}'", "1 file changed")]
        observe(self.root, slight, os.getcwd(), f"b{number}", start)
        self.cli("ask", f"how long do tokens last, {number}?")
        self.run("nightly")

    def do_hooks(self, number):
        client = self.client
        client.session = f"session{number}"
        client.transcript.write_text('{"type": "user", "timestamp": "2999-01-01T00:00:00Z", "message": {}}\n')
        client.hook("SessionStart")
        client.hook("UserPromptSubmit", prompt="Never push to main")
        client.bash("git push", tool_use_id=f"t{number}")
        client.bash("git push", "PostToolUse", tool_use_id=f"t{number}", tool_response={"stdout": "ok"})
        client.used("TodoWrite", todos=[{"content": f"Add form {number}", "status": "pending"}])
        for event in ("Stop", "PreCompact", "SessionEnd"):
            client.hook(event)
        assert f"Add form {number}" in text_of(client.vault, CHECKPOINT)

    def do_checkpoint(self, number):
        save(self.client, f"- Step {number}\n- Tests", f"Step {number + 1}", "", f"```\nmake {number}\n```")

    def go(self, pick):
        for step in pick.sample(self.steps, len(self.steps)):
            step(next(self.numbers))
            yield step.__name__


def _type_in(file, pick, words):
    """Type lines all over a note, and give each by its own word, with whether it is hidden."""
    front, body = split_note(file.read_text())
    lines, typed = body.split("\n"), {}
    for at in reversed(range(len(lines) + 1)):
        if at == len(lines) or pick.random() < 0.5:
            word, shape = next(words), pick.choice(OPEN + HIDDEN)
            lines.insert(at, shape.format(word))
            typed[word] = next(line for line in lines[at].split("\n") if word in line)
    if front:
        word = next(words)
        typed[word] = f"mine{len(front)}: {word}"
        front = front.replace("\n", f"\n{typed[word]}\n", 1)
    file.write_text(front + "\n".join(lines))
    return typed


@pytest.mark.parametrize("seed", range(3))
def test_a_line_typed_anywhere_survives_every_command(client, cli, seed):
    pick, day = random.Random(seed), Day(client, cli)
    list(day.go(pick))
    day.do_learnings(next(day.numbers))
    notes = [path for path in snapshot(day.root) if path.endswith(".md") and not path.startswith("90-templates")]
    kinds = {properties(client.vault, path)["type"] for path in notes}
    assert kinds >= {"checkpoint", "report", "wiki", "journal", "correction", "tasks", "digest", "project", "research"}

    def files():
        return sorted(day.root.rglob("*.md"))

    words, typed, hidden = (f"fig-{number:04}-lantern" for number in count()), {}, set()
    for file in [day.root / path for path in sorted(notes)]:
        typed |= (new := _type_in(file, pick, words))
        shown = quotable(file.read_text())
        hidden |= {word for word in new if word not in shown}
    assert len(hidden) > 20

    for step in day.go(pick):
        texts = [file.read_text() for file in files()]
        everything, shown = "\n".join(texts), "\n".join(map(quotable, texts))
        assert [line for line in typed.values() if line.strip() not in everything] == [], step
        assert [word for word in hidden if word in shown or everything.count(word) > 1] == [], step
