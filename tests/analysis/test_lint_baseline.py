"""A baseline hides the findings that are known, and only those."""

import json
import re

import pytest

from graphify import GraphifyError


@pytest.fixture
def vault(make_vault):
    return make_vault({"Diary.md": "---\nalias: Nickname\n---\n[[Divorce]] [[Plan#Lawyer]]", "Plan.md": "Text"})


@pytest.fixture
def baseline(vault, tmp_path):
    made = vault.lint(baseline=tmp_path / "known.json")
    assert (made, made.known, made.baseline_written) == ([], 3, True)
    return tmp_path / "known.json"


def test_it_has_a_version_and_no_text(baseline):
    stored = json.loads(baseline.read_text())
    assert stored == {"format": "graphify lint baseline", "version": 1, "known": stored["known"]}
    assert [bool(re.fullmatch("[0-9a-f]{16}", key)) for key in stored["known"]] == [True] * 3


def test_a_first_version_baseline_still_hides_its_finding(make_vault, tmp_path):
    known = {"b7c258b3215d9d70": 1}
    (tmp_path / "old.json").write_text(json.dumps({"format": "graphify lint baseline", "version": 1, "known": known}))
    findings = make_vault({"a.md": "[[Gone]]"}).lint(kind="broken-link", baseline=tmp_path / "old.json")
    assert (findings, findings.known) == ([], 1)


def test_lines_may_move_but_new_findings_show(vault, make_vault, baseline, cli):
    moved = "---\ntitle: x\nalias: Nickname\n---\nNew\n\n[[Plan#Lawyer]]\n\nAbout the [[Divorce]]\n"
    make_vault({"Diary.md": moved})
    strict = ("lint", "--vault", vault.root, "--baseline", baseline, "--strict")
    assert cli(*strict) == (0, "Nothing new. The baseline hides 3 findings.\n", "")
    make_vault({"Diary.md": moved + "[[Divorce]]\n[[Other]]", "Plan.md": "[[Divorce]]"})
    assert [(one.path, one.line) for one in vault.lint(baseline=baseline)] == [
        ("Diary.md", 10),
        ("Diary.md", 11),
        ("Plan.md", 1),
    ]
    assert cli(*strict).status == 1


def test_only_an_update_changes_it(vault, make_vault, baseline):
    before = baseline.read_bytes()
    make_vault({"Diary.md": "[[Plan]] [[Other]]"})
    assert len(vault.lint(baseline=baseline)) == 1
    vault.lint(baseline=baseline, update_baseline=True, dry_run=True)
    assert baseline.read_bytes() == before
    assert vault.lint(baseline=baseline, update_baseline=True) == []
    assert len(json.loads(baseline.read_text())["known"]) == 1


def test_a_narrowed_update_keeps_the_other_entries(vault, baseline):
    before = baseline.read_bytes()
    vault.lint(baseline=baseline, update_baseline=True, kind="orphan")
    assert baseline.read_bytes() == before


def test_strict_refuses_a_missing_baseline(vault, cli, tmp_path):
    run = cli("lint", "--vault", vault.root, "--baseline", tmp_path / "typo.json", "--strict")
    assert (run.status, "no such file" in run.err, (tmp_path / "typo.json").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("My own words", "is not a baseline"),
        ('{"name": "shop"}', "is not a baseline"),
        ('{"format": "graphify lint baseline", "version": 2}', "newer graphify"),
    ],
)
def test_another_file_is_refused_before_anything_is_changed(vault, tmp_path, content, error):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(GraphifyError, match=error):
        vault.lint(baseline=tmp_path / "other.json", update_baseline=True, fix=True)
    assert (tmp_path / "other.json").read_text() == content
    assert "alias: Nickname" in (vault.root / "Diary.md").read_text()
