"""The limits on memories, tasks, learnings and imports."""

import os
import re
from pathlib import Path

import frontmatter
import pytest

from limits.test_claude_limits import line

MARKER = "<!-- learning\ntopic: auth\nkind: decision\nbody: {}\n-->"


@pytest.fixture
def run(capped, make_vault):
    vault = make_vault({})
    return lambda *arguments, **more: capped(*arguments, "--vault", vault.root, **more)


def grown(file, megabytes):
    """Just past that size, without taking the room."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    os.truncate(file, (megabytes << 20) + 1)
    return file


def test_the_length_of_a_memory_and_its_tags(run):
    assert "the limit is 100,000" in run("remember", "-", given=b"a" * 100_001).err
    longest = f"Keep it\n## a{' ' * 49_000}b\n{'[[' * 25_000}".encode()
    done = run("remember", "-", "--type", "preference", "--tag", "a,b,c,d,e,f", given=longest)
    assert (done.status, "at most 5 tags" in done.err) == (0, True)
    assert "1 more left out" in run("rules").out


@pytest.mark.parametrize("command", [("journal",), ("wiki", "auth")], ids=["journal", "wiki"])
def test_the_length_of_an_entry_or_a_page(run, tmp_path, command):
    assert "the limit is 100,000" in run(*command, "-", given=b"a" * 100_001).err
    assert list(tmp_path.glob("vault/**/*.md")) == []


def test_the_length_of_a_task(run):
    assert "the limit is 500" in run("tasks", "add", "a" * 501).err


def test_the_size_of_a_note_to_change(run, tmp_path):
    file = grown(tmp_path / "vault/10-WIKI/auth.md", 100)
    assert "auth.md: is over 100 MB" in run("wiki", "auth", "Cookies.", "--global").err
    assert file.stat().st_size == (100 << 20) + 1


def test_transcripts_and_json(run, tmp_path):
    with grown(tmp_path / "session.jsonl", 32).open("a") as file:
        file.write("\n" + line(MARKER.format("a" * 100_001)) + "[" * 100_000 + "\n" + line(MARKER.format("Kept.")))
    result = run("learnings", "scan", file.name, "-", "--json", given=b"{bad\n" * 1_000_000).json
    assert [(one["body"], one["line"]) for one in result["learnings"]] == [("Kept.", 4)]
    problems = "\n".join(one["message"] for one in result["problems"])
    assert all(part in problems for part in ("over 32 MB", "limit is 100,000", "not a JSON object", "after 100 faults"))


def test_files_to_import(run, tmp_path):
    top = tmp_path / "shop/.claude"
    grown(top / "rules/claude-learn-huge.md", 10)
    (top / "export.json").write_text('{"exportDate": "", "memories": [')
    grown(top / "export.json", 100)
    long = "### Long\n**Description**: " + "a" * 100_001
    fences = "### Fences\n" + "```a\n" * 15_000
    (top / "rules/claude-learn-global.md").write_text(f"{long}\n\n{fences}")
    result = run("import", top, "--json").json
    problems = "\n".join(one["problem"] for one in result["unread"])
    assert all(part in problems for part in ("is over 10 MB", "is over 100 MB", "limit is 100,000"))
    assert result["added"]["memories"] == 1


def test_pages_and_journals_to_import(run, make_vault):
    long = "# Long\n\n## Summary\n" + "a" * 100_001
    files = {".atl/wiki/long.md": long, ".atl/journal/2026-05-01.md": long, ".atl/wiki/short.md": "# Short\n\nKept."}
    result = run("import", make_vault(files, "shop").root, "--json").json
    assert ["limit is 100,000" in one["problem"] for one in result["unread"]] == [True, True]
    assert sum(result["added"].values()) == 1


def test_the_room_in_rule_files_and_skills(run, make_vault, tmp_path):
    notes = {
        f"40-MEMORY/pattern/Note {at}.md": f"---\ntags: [t{at % 60}]\ndomain: {domain}\n---\n{text}\n"
        for at, (domain, text) in enumerate([("short", "Short.")] * 165 + [("long", "word " * 1_000)] * 15)
    }
    make_vault(notes)
    (top := tmp_path / "work/.claude").mkdir()
    assert run("rules", "--write").status == run("skills", "generate").status == 0
    short, long = ((top / f"rules/claude-learn-{name}.md").read_text() for name in ("short", "long"))
    assert (short.count("\n### "), "125 more left out" in short) == (40, True)
    assert len(long) < 21_000 and "[…]" in long and "more left out" in long
    skills = [frontmatter.load(file) for file in top.glob("skills/auto-*/SKILL.md")]
    listing = "".join(f"- {skill['name']}: {skill['description']}\n" for skill in skills)
    assert 900 < len(listing) <= 1_000 and "auto-short" in listing
    assert max(map(len, (top / "skills/auto-long/SKILL.md").read_text().split("\n"))) < 600


@pytest.mark.parametrize("taken", [19, 20])
def test_the_other_names_that_are_tried_for_a_note(run, make_vault, taken):
    names = ["auth", "auth (graphify)", *(f"auth (graphify {number})" for number in range(2, taken + 1))]
    links = " ".join(f"[[{name}]]" for name in names)
    board = "---\nkanban-plugin: board\n---\n## Doing"  # `wiki` would write in any other note of that name
    root = make_vault({f"Mine/{name}.md": board for name in names} | {"10-WIKI/Links.md": links}).root
    done = run("wiki", "auth", "Tokens last ten minutes.", "--global")
    written = [page.name for page in root.glob("10-WIKI/auth*")]
    if taken < 20:
        assert (done.status, written) == (0, ["auth (graphify 20).md"])
    else:
        assert (done.status, written, "would change where a link leads" in done.err) == (1, [], True)


def test_the_pages_in_the_wiki_index(run, make_vault):
    Path(".claude").mkdir()
    make_vault({f"10-WIKI/work/page-{number:03}.md": f"Fact {number}." for number in range(203)})
    assert run("rules", "--write").status == 0
    index = Path(".claude/rules/claude-learn-wiki_index.md").read_text(encoding="utf-8")
    assert re.findall(r"Fact (\d+)", index) == [str(number) for number in range(200)]
    assert "3 more left out" in index
