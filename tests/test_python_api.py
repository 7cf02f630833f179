"""`Vault` as a script uses it."""

import json
import subprocess
import sys
from dataclasses import FrozenInstanceError, asdict
from pathlib import Path

import pytest
from filelock import FileLock

import graphify
from graphify import GraphifyError, Vault
from graphify.support.folders import vault_folder


@pytest.fixture
def vault(tmp_path, monkeypatch):
    """With a rule and a task of the project `shop`, whose folder is the current one."""
    (tmp_path / "shop" / ".claude").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    vault = Vault.init(tmp_path / "vault")
    vault.remember("Always use tabs in [[Makefiles]]", title="Tabs")
    vault.add_task("Rotate the staging certificate")
    return vault


def test_the_example_script_runs(request, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    script = request.config.rootpath / "examples" / "script.py"
    lines = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[1] == "exported: graph.json graph.html"
    assert lines[-9:] == [
        "reinforced: 1",
        "first rule: Always pin the base image by its digest",
        "scored: 1",
        "forgotten: archived",
        "journal: added",
        "wiki: 10-WIKI/demo/builds.md",
        "open tasks: Rotate the staging certificate",
        "task: done",
        "imported: 1",
    ]


def test_every_public_name_can_be_imported():
    assert [getattr(graphify, name).__name__ for name in graphify.__all__] == graphify.__all__


@pytest.mark.parametrize(
    "command, call",
    [
        (["rules"], lambda vault: vault.rules()),
        (["cleanup"], lambda vault: vault.cleanup()),
        (["explain", "Tabs"], lambda vault: vault.explain("Tabs")),
        (["ask", "tabs in makefiles?"], lambda vault: vault.ask("tabs in makefiles?")),
        (["skills", "list"], lambda vault: vault.skills.list()),
        (["nightly", "--dry-run"], lambda vault: vault.nightly(dry_run=True)),
        (["review", "--dry-run"], lambda vault: vault.review(dry_run=True)),
        (["flush"], lambda vault: vault.flush()),
    ],
)
def test_a_result_is_frozen_and_is_what_the_command_prints(vault, cli, command, call):
    result = call(vault)
    _, printed, _ = cli(*command, "--vault", vault.root, "--json")
    assert json.loads(printed) == asdict(result)
    with pytest.raises(FrozenInstanceError):
        result.extra = 1


def test_reading_does_not_wait_for_a_writer(vault, monkeypatch):
    monkeypatch.setattr("graphify.memory.writer._WAIT_SECONDS", 0)
    with FileLock(vault_folder("state", vault.root) / "write.lock"):
        assert [rule.text for rule in vault.rules().rules] == ["Always use tabs in Makefiles"]
        assert [one.action for one in vault.cleanup().memories] == ["keep"]
        assert [task.text for task in vault.tasks()] == ["Rotate the staging certificate"]
        assert vault.skills.list().project == "shop"
        assert vault.learnings.scan([]).learnings == []
        assert "Always use tabs" in vault.read("Tabs")
        assert vault.recall("tabs")[0].title == "Tabs"
        with pytest.raises(GraphifyError, match="another graphify"):
            vault.journal("This has to wait")


def test_a_vault_seen_from_another_project_hides_this_one_and_writes_to_that(vault, tmp_path):
    (tmp_path / "blog" / ".claude").mkdir(parents=True)
    blog = vault.seen_from(tmp_path / "blog")
    assert (blog.recall("tabs"), blog.tasks(), blog.rules().rules, blog.cleanup().memories) == ([], [], [], [])
    with pytest.raises(GraphifyError):
        blog.read("Tabs")
    assert blog.add_task("Write the launch post").task.project == "blog"
    assert {task.project for task in vault.tasks()} == {"blog", "shop"}


def test_an_unknown_journal_section_is_refused(vault):
    with pytest.raises(ValueError, match="'misc' is no section"):
        vault.journal("Something", section="misc")


def test_one_value_serves_where_several_may_be_given(make_vault):
    vault = make_vault({"Trips/Kyoto.md": "Temples near [[Nara]].\n", "2026-03-09.md": "More temples.\n"})
    assert vault.build(formats="json").files == ["graph.json"]
    assert vault.read(Path("Trips/Kyoto.md")) == "Temples near [[Nara]].\n"
    assert vault.explain(Path("Trips/Kyoto.md")).title == "Kyoto"
    assert [hit.path for hit in vault.recall("temples", since=2026)] == ["2026-03-09.md"]
    [problem] = vault.learnings.scan("missing.jsonl").problems
    assert problem.file.endswith("missing.jsonl")
    with pytest.raises(GraphifyError, match="'abc'"):
        vault.learnings.decide("abc", approve=True)


def test_an_argument_that_no_vault_could_accept_is_a_value_error(make_vault):
    vault = make_vault({"Note.md": "Words.\n"})
    with pytest.raises(ValueError, match="install, status or uninstall"):
        vault.schedule("remove")
    with pytest.raises(ValueError, match="budget cannot be negative"):
        vault.rules(budget=-1)
