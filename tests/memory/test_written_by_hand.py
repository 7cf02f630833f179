"""Notes, templates and other tools' files as people really write them."""

import json
from datetime import datetime

import pytest
from notes_on_disk import files_holding, text_of

from graphify.memory.tasks import all_tasks, change_task
from graphify.memory.templates import fill_template
from graphify.memory.writer import write

RULE = "---\nid: m1\ntype: correction\n---\nNever push to main.\n"
SUPERSEDES = '---\nsupersedes: "[[No pushing]]"\n---\nPush away.\n'


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """From a project called shop."""
    (tmp_path / "shop/.claude").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    return lambda *arguments: cli(*arguments, "--vault", tmp_path / "vault")


@pytest.mark.parametrize(("folder", "holds"), [("70-research", True), ("Notes", False)])
def test_research_retires_no_rule(make_vault, run, tmp_path, folder, holds):
    others = {f"40-MEMORY/correction/{name}.md": f"Keep {name} small.\n" for name in ("commits", "files", "tests")}
    settings = {".graphify/config.toml": 'research_folder = "70-research"\n'}
    make_vault({"40-MEMORY/correction/No pushing.md": RULE, f"{folder}/News.md": SUPERSEDES, **others, **settings})
    run("skills", "generate")
    skill = (tmp_path / "shop/.claude/skills/auto-corrections/SKILL.md").read_text()
    assert ("Never push" in run("rules").out, "Never push" in skill) == (holds, holds)


@pytest.mark.parametrize(("more", "conflicts"), [("observations: [o1]\n", 0), ("", 1)])
def test_a_fix_does_not_conflict_with_the_nightly_note_on_its_failure(make_vault, run, more, conflicts):
    failure = "`pytest -q` failed with `connection refused on port 5432`. It passed after `docker compose up db`."
    make_vault({"40-MEMORY/auto/Refused.md": f"---\nid: m1\ntype: failure\n{more}---\n{failure}\n"})
    fix = "When `pytest -q` fails with `connection refused on port 5432`, run `docker compose up db`."
    assert len(run("remember", fix, "--type", "devops", "--json").json["conflicts"]) == conflicts


@pytest.mark.parametrize("name", ["updated", "Updated"])
def test_an_old_learning_does_not_replace_a_newer_page(make_vault, run, tmp_path, name):
    page = f"---\n{name}: 2026-06-01\n---\n## Current state\n\nSessions last a day.\n"
    vault = make_vault({"10-WIKI/shop/auth.md": page})
    marker = "<!-- learning\ntopic: auth\nkind: decision\nbody: Sessions last a week.\n-->"
    line = {"type": "assistant", "message": {"content": marker}, "timestamp": "2026-03-10T12:00:00Z"}
    (tmp_path / "session.jsonl").write_text(json.dumps(line))
    assert "has something newer" in run("learnings", "save", tmp_path / "session.jsonl").err
    assert text_of(vault, "10-WIKI/shop/auth.md") == page


def test_the_headings_of_a_gotcha_count_in_any_case(make_vault, run, tmp_path):
    make_vault({"40-MEMORY/gotcha/Hang.md": "## problem\n\nBuilds hang.\n\n## SOLUTION\n\nWait.\n\n## example\n"})
    run("rules", "--write")
    view = (tmp_path / "shop/.claude/rules/claude-learn-global.md").read_text()
    assert "**Problem**: Builds hang.\n**Solution**: Wait.\n" in view


def test_domains_count_in_any_case(make_vault, run, tmp_path):
    make_vault({"50-projects/shop.md": '---\nDomains:\n  billing: ["pay/**"]\n---\n'})
    run("remember", "Round to cents", "--type", "pattern", "--domain", "billing")
    run("rules", "--write")
    assert '"pay/**"' in (tmp_path / "shop/.claude/rules/claude-learn-billing.md").read_text()


@pytest.mark.parametrize(
    ("written", "unblocked"),
    [
        ("#blocked Get the keys", "Get the keys"),
        ("Get the keys\t#Blocked", "Get the keys"),
        ("Get the keys #blocked, ask Ops", "Get the keys, ask Ops"),
    ],
)
def test_the_blocked_tag_goes_wherever_it_stands(make_vault, written, unblocked):

    vault = make_vault({"00-INBOX/Mine.md": f"- [ ] {written}\n"})
    task = write(vault.root, lambda writer: change_task(writer, all_tasks(writer)[0], unblock=True))
    assert text_of(vault, "00-INBOX/Mine.md") == f"- [ ] {unblocked}\n"
    assert write(vault.root, all_tasks) == [task]


def test_a_task_is_found_however_its_accents_are_stored(make_vault, run):
    vault = make_vault({"00-INBOX/Mine.md": "- [ ] Call the cafe\u0301\n"})
    run("tasks", "done", "caf\u00e9")
    assert text_of(vault, "00-INBOX/Mine.md") == "- [x] Call the cafe\u0301\n"


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("dddd, MMMM Do YYYY", "Monday, March 2nd 2026"),
        ("D.M.YY", "2.3.26"),
        ("h:mm a", "3:05 pm"),
        ("GGGG-[W]WW", "2026-W10"),
        ("YYYY-MM-DDTHH:mm:ss", "2026-03-02T15:05:00"),
    ],
)
def test_date_formats_of_the_templates_plugin(form, shown):
    assert fill_template(f"{{{{date:{form}}}}}", "Title", datetime(2026, 3, 2, 15, 5)) == shown


def test_a_private_span_that_is_never_closed_covers_the_later_entries(make_vault, run, tmp_path):
    vault = make_vault({})
    entries = ["Write `<private>` around secrets.", "Cache it. <private>", "The walrus merger."]
    file = tmp_path / "claude-learn-global.md"
    file.write_text("".join(f"### Entry {at}\n**Description**: {text}\n\n" for at, text in enumerate(entries)))
    assert run("import", file, "--json").json["added"]["memories"] == 2
    assert files_holding("walrus", vault.root) == []


def test_a_heading_that_ends_in_a_hash_is_imported_once(make_vault, run, tmp_path):
    vault = make_vault({})
    (file := tmp_path / "shop/.claude/wiki/style.md").parent.mkdir()
    file.write_text("# Style\n\n## Current state\n\nTabs.\n\n## C#\n\nSpaces.\n")
    run("import", file)
    assert text_of(vault, "10-WIKI/shop/style.md").count("## C#") == 1
