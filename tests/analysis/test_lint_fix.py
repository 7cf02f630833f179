"""`lint --fix` changes what is certain, and no other byte."""

import pytest

TARGETS = {
    "Derek's Blue.md": "# Act one’s end\n",
    "db/PgBouncer.md": "---\naliases: [Pooler]\n---\n# Limits\n",
    "Kubernetes.md": "",
}


@pytest.fixture
def fixed(make_vault):
    def fix(text, **more):
        vault = make_vault({"Note.md": text, **TARGETS, **more})
        promised = any(finding.fixable for finding in vault.lint())
        assert bool(vault.lint(fix=True).fixes) == promised
        assert vault.lint(fix=True).fixes == []
        return (vault.root / "Note.md").read_bytes().decode()

    return fix


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Pooler]]", "[[PgBouncer|Pooler]]"),
        ("[[Pooler#Limits|the cap]] ![[Pooler]]", "[[PgBouncer#Limits|the cap]] ![[PgBouncer]]"),
        ("| a |\n| - |\n| [[Pooler]] |", "| a |\n| - |\n| [[PgBouncer\\|Pooler]] |"),
        ("[x](Derek’s%20Blue.md)", "[x](Derek's%20Blue.md)"),
        ("[[Derek's Blue#Act one's end|end]]", "[[Derek's Blue#Act one’s end|end]]"),
        ('---\nup: "[[Pooler]]"\n---', '---\nup: "[[PgBouncer|Pooler]]"\n---'),
        ("uses:: [[Pooler]]", "uses:: [[PgBouncer|Pooler]]"),
        ("`[[Pooler]]` [[Pooler]] %%[[Pooler]]%%", "`[[Pooler]]` [[PgBouncer|Pooler]] %%[[Pooler]]%%"),
        ("---\nalias: Mine\nz:   'q' # why\n---", "---\naliases: [Mine]\nz:   'q' # why\n---"),
        ("---\nalias:\n  - One\n  - Two\n---", "---\naliases:\n  - One\n  - Two\n---"),
        ("---\ntags: a, b\n---", "---\ntags: [a, b]\n---"),
        ("---\ntags: #a #b\n---", "---\ntags: [a, b]\n---"),
        ("\ufeffa  \r\n[[Pooler]]\t\nCafe\u0301\r\nz", "\ufeffa  \r\n[[PgBouncer|Pooler]]\t\nCafe\u0301\r\nz"),
        ("[[Pooler]]\n[[PgBouncer|Pooler]]\r\n\r\n", "[[PgBouncer|Pooler]]\n[[PgBouncer|Pooler]]\r\n\r\n"),
        ("---\r\nalias: Mine\r\n---\r\n", "---\r\naliases: [Mine]\r\n---\r\n"),
    ],
)
def test_what_is_certain_is_mended(fixed, before, after):
    assert fixed(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "[[Kuberentes]] [[PgBouncer#Limts]] [[Unwritten]]",
        "```\n[[Pooler]]\n```\n<private>[[Pooler]]</private> <% [[Pooler]] %>",
        "# About [[Pooler]]",
        "---\nup: '[[Derek’s Blue]]'\n---",
        "---\nalias: Doe, Jane\n---",
        "---\nalias: A\naliases: [B]\n---",
        "---\ntags: [two words]\n---",
        "---\nprivate: true\nalias: A\n---\n[[Pooler]]",
        "---\nexcalidraw-plugin: parsed\n---\n[[Pooler]]",
    ],
)
def test_what_is_in_doubt_is_left(fixed, text):
    assert fixed(text) == text


def test_an_alias_of_two_notes_is_left(fixed):
    assert fixed("[[Pooler]]", **{"Odyssey.md": "---\naliases: [Pooler]\n---"}) == "[[Pooler]]"


def test_links_follow_a_folder_that_moved_whole(fixed):
    moved = {f"New/{name}.md": "" for name in "abc"}
    assert fixed("[[Old/a|A]] [[Old/b|B]] [c](Old/c.md)", **moved) == "[[New/a|A]] [[New/b|B]] [c](New/c.md)"


def test_the_diff_is_shown_without_hidden_text_and_a_dry_run_writes_nothing(make_vault, cli):
    text = "First\n[[Pooler]] %% my salary %%<private>and my pin</private>\n"
    root = make_vault({"Note.md": text, **TARGETS}).root
    preview = cli("lint", "--vault", root, "--fix", "--dry-run").out
    assert (root / "Note.md").read_text() == text
    made = cli("lint", "--vault", root, "--fix", "--strict", "--kind", "broken-link")
    assert (root / "Note.md").read_text() == text.replace("[[", "[[PgBouncer|")
    assert made.status == 0
    for shown in (preview, made.out):
        assert shown.startswith("--- a/Note.md\n+++ b/Note.md\n@@ -2 +2 @@\n-[[Pooler]]")
        assert "\n+[[PgBouncer|Pooler]]" in shown
        assert "salary" not in shown
        assert "my pin" not in shown


def test_only_the_chosen_findings_are_mended(make_vault, tmp_path):
    note = "---\ntag: a\n---\n[[Pooler]]"
    vault = make_vault({"In/a.md": note, "Out/b.md": note, **TARGETS})
    assert [fix.path for fix in vault.lint(fix=True, folder="In", kind="ignored-tag").fixes] == ["In/a.md"]
    assert (vault.root / "In/a.md").read_text() == "---\ntags: [a]\n---\n[[Pooler]]"
    vault.lint(baseline=tmp_path / "known.json")
    assert vault.lint(fix=True, baseline=tmp_path / "known.json").fixes == []


def test_a_read_only_note_is_named_and_does_not_stop_the_others(make_vault, cli):
    root = make_vault({"a.md": "[[Pooler]]", "b.md": "[[Pooler]]", **TARGETS}).root
    (root / "a.md").chmod(0o444)
    run = cli("lint", "--vault", root, "--fix", "--json")
    assert "a.md: is read-only" in run.err
    assert [fix["path"] for fix in run.json["fixes"]] == ["b.md"]
    assert (root / "a.md").read_text() == "[[Pooler]]"


def test_an_agent_mends_no_note_of_another_project(make_vault, tmp_path):
    vault = make_vault(TARGETS)
    pages = [vault.wiki("Database", "We use [[Pooler]].", project=name).path for name in ("shop", "bank")]
    fixes = vault.seen_from(tmp_path / "work", "shop").lint(fix=True).fixes
    assert {fix.path.split("/")[1] for fix in fixes} == {"shop"}
    assert "[[Pooler]]" in (vault.root / pages[1]).read_text()
