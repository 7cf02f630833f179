"""What each rule in the tables stops, and what it lets through."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.memory.forbids.calls import breaches
from graphify.memory.forbids.deriving import derive
from graphify.memory.forbids.entries import entries_given, entries_in
from graphify.memory.forbids.paths import ProjectFiles
from graphify.memory.forbids.stored import Prohibition


def table(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").split("\n")
    return "\n".join(line for line in lines if not line.startswith("# ")).strip()


RULES = [[line.replace("\\n", "\n") for line in block.split("\n")] for block in table("rules.txt").split("\n\n")]
NO_ENTRY = [line.replace("\\n", "\n") for line in table("no_entry.txt").split("\n")]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop").resolve()
    for name in ("vendor/lib/a.c", "src/app.py", "db/migrate/001.rb", ".git/HEAD"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("ref: refs/heads/main\n")
    return root


def outcome(project, entries, call):
    tool, _, file = call.partition(" ")
    key = {"Edit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}.get(tool)
    tool, arguments = (tool, {key: file}) if key else ("Bash", {"command": call})
    prohibitions = [Prohibition("rule.md", entry, is_global=False) for entry in entries_in(entries)]
    found = breaches(tool, arguments, prohibitions, cwd=str(project), files=ProjectFiles(project, project))
    return "+" if not found else "?" if all(breach.prohibition.entry.asks for breach in found) else "-"


@pytest.mark.parametrize("block", RULES, ids=lambda block: block[0][:50])
def test_a_rule_stops_just_the_calls_that_break_it(project, block):
    rule, *calls = block
    entries = derive(rule)
    assert [f"{outcome(project, entries, call[2:])} {call[2:]}" for call in calls] == calls, entries


@pytest.mark.parametrize("text", NO_ENTRY, ids=lambda text: text[:50])
def test_a_text_that_no_call_can_be_checked_against_stops_nothing(text):
    assert derive(text) == []


def test_a_time_is_no_condition_in_a_memory_that_expires():
    assert derive("don't run npm install this week", expires=True) == ["run npm install"]
    assert derive("don't run npm install until the release", expires=True) == []


def test_a_command_is_not_stopped_for_one_part_of_the_project():
    assert derive("Use pnpm, not npm. Never edit dist/", domain="frontend") == ["edit dist/ by hand"]
    assert derive("Use pnpm, not npm", domain="tooling") == ["run npm"]


PIECES = sorted({word for block in RULES for line in block for word in line.split()} | {"lit0", "``", "$(", "\0", "''"})
JUMBLES = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)


@given(st.sampled_from(["never use", "never edit", "don't run", "use uv, not", ""]), JUMBLES, JUMBLES)
def test_no_words_make_it_fail_and_what_it_writes_reads_back(project, start, words, call):
    entries = derive(f"{start} {words}")
    assert entries_given(entries) == entries
    assert outcome(project, [*entries, f"run {words}", f"edit {words}", "run git push main"], call) in "+-?"


def test_entries_are_read_as_people_write_them():
    written = ["vendor/", "pip install", "Edit: `*.lock`", {"run": "npm"}, "Makefile by hand", 3, None, "edit", "run ."]
    spelled = ["edit vendor/", "run pip install", "edit *.lock", "run npm", "edit Makefile by hand"]
    assert list(map(str, entries_in(written))) == spelled
    assert entries_given("none") == []
    with pytest.raises(ValueError, match="names no path or command"):
        entries_given(["edit"])
