"""A repository has one memory wherever it is checked out, and no other folder gets it."""

import io
import json
import os
import re
import shutil
from contextvars import copy_context
from pathlib import Path

import pytest
from setting_up import SETTINGS, git, loaded, move_program, put, snapshot

from graphify import Vault
from graphify.agent import briefing, jobs
from graphify.agent.rule_files.ledger import Ledger, folders_with_generated_files
from graphify.automation.nightly.local_store import LocalStore, project_finder
from graphify.interfaces.claude.hooks import answer
from graphify.interfaces.claude.mcp.tools import Tools
from graphify.support.buffer import using_buffer
from graphify.support.project_bindings import bindings_file, read_bindings

RULE = "Never commit lock files"
REMOTE = "git@example.org:acme/app.git"


@pytest.fixture(autouse=True)
def no_worker(monkeypatch, tmp_path):
    monkeypatch.setattr(jobs, "start_worker", lambda _: None)
    monkeypatch.setattr(briefing, "start_worker", lambda root: Vault(root).run_jobs())
    move_program(monkeypatch, tmp_path / "bin")


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    """Runs a command in a folder."""

    def run(folder, *arguments):
        monkeypatch.chdir(folder)
        done = cli(*arguments)
        monkeypatch.chdir(tmp_path)
        return done

    return run


@pytest.fixture
def set_up(run, tmp_path):
    """Makes `code/app` a project with guardrails and one rule."""

    def set_up(kind="commit", vault=tmp_path / "notes", flags=()):
        app = make(tmp_path / "code/app", kind)
        run(app, "setup", "--guardrails", "--vault", vault, *flags)
        run(app, "remember", RULE, "--type", "correction")
        return app

    return set_up


def make(folder, kind="commit", remote=REMOTE):
    put(folder / "package.json", "{}")
    if kind != "plain":
        git("init", "-q", folder)
    if kind in ("commit", "remote"):
        git("-C", folder, "commit", "--allow-empty", "-m", os.urandom(4).hex())
    if kind == "remote":
        git("-C", folder, "remote", "add", "origin", remote)
    return folder


def clone(source, folder, origin=None):
    git("clone", "-q", source, folder)
    if origin:
        git("-C", folder, "remote", "set-url", "origin", origin)
    return folder


def hook(folder, event="SessionStart", **fields):
    given = json.dumps({"session_id": "one", "cwd": str(folder), **fields}).encode()
    return copy_context().run(answer, event, io.BytesIO(given).read, None, False)


def is_guarded(folder):
    return '"deny"' in hook(folder, "PreToolUse", tool_name="Write", tool_input={"file_path": str(folder / ".env")})


def as_released(tmp_path, kinds):
    """Leave only the kinds of key that an earlier release stored."""
    stored = loaded(bindings_file())
    keys = {path: [key for key in keys if key.startswith(kinds)] for path, keys in stored["keys"].items()}
    put(bindings_file(), {"version": 1, "vaults": stored["vaults"], "keys": keys if "clone" in kinds else {}})
    note = tmp_path / "notes/50-projects/app.md"
    kept = re.findall(rf"(?:{'|'.join(kinds)})-\w{{12}}", note.read_text())
    put(note, f"---\ntype: project\nproject: app\nproject_keys: [{', '.join(kept)}]\n---\n")


@pytest.mark.parametrize("kind", ["plain", "empty", "commit", "remote"])
def test_a_renamed_folder_keeps_everything(set_up, run, tmp_path, kind):
    old = set_up(kind)
    Tools(old, None).save_checkpoint("The parser", "The printer")
    app = old.rename(old.with_name("app2"))
    assert RULE in run(app, "rules").out and RULE in str(Tools(app, None).load_rules())
    first = hook(app)
    assert RULE in first and "The printer" in first and json.dumps(f"has moved from {old}")[1:-1] in first
    assert "has moved" not in hook(app)
    assert list(loaded(Path.home() / ".claude.json")["projects"]) == [app.as_posix()]
    assert list(read_bindings()) == [str(app)]
    assert run(app, "doctor").status == 0
    again = run(app, "setup", "--json").json
    assert (again["vault"], again["guardrails"], again["changes"]) == (str(tmp_path / "notes"), True, [])
    run(app, "remember", "Sort the imports", "--type", "preference")
    assert os.listdir(tmp_path / "notes/50-projects") == ["app.md"]


@pytest.mark.parametrize("vault", ["code/app/notes", "code/notes", "notes"])
def test_a_moved_parent_may_hold_the_vault(set_up, run, tmp_path, vault):
    set_up(vault=tmp_path / vault)
    app = (tmp_path / "code").rename(tmp_path / "src") / "app"
    assert RULE in hook(app)
    assert read_bindings() == {str(app): str(tmp_path / vault.replace("code", "src"))}


@pytest.mark.parametrize("flags", [(), ("--user",)])
def test_a_move_to_another_disk(set_up, tmp_path, flags):
    old = set_up(flags=flags)
    hook(old)
    app = shutil.copytree(old, tmp_path / "disk/app")
    shutil.rmtree(old)
    assert RULE in hook(app) and RULE in hook(app)


def test_a_plain_folder_is_restored_in_place(set_up, run, tmp_path):
    app = set_up("plain")
    shutil.copytree(app, tmp_path / "backup")
    shutil.rmtree(app)
    shutil.copytree(tmp_path / "backup", app)
    assert RULE in run(app, "rules").out and RULE in hook(app) and RULE in hook(app)


def test_uninstall_after_a_move_restores_the_files(run, tmp_path):
    old = make(tmp_path / "app")
    put(old / ".claude/skills/wiki/SKILL.md", "Mine")
    before = snapshot(old, Path.home())
    run(old, "setup", "--force")
    app = old.rename(tmp_path / "app2")
    run(make(old), "setup", "--vault", tmp_path / "other")
    assert run(app, "setup", "--uninstall").err == ""
    run(old, "setup", "--uninstall")
    shutil.rmtree(old)
    assert snapshot(app.rename(old), Path.home()) == before
    assert not bindings_file().exists()


def test_the_ledger_follows(set_up, run, tmp_path):
    old = set_up(flags=["--user"])
    run(old, "remember", "Paginate every list", "--type", "pattern")
    run(old, "rules", "--write", "--share")
    app = old.rename(tmp_path / "app2")
    assert list(Ledger(tmp_path / "notes", app).shared.values()) == ["app"]
    assert folders_with_generated_files(tmp_path / "notes") == [app]


@pytest.mark.parametrize("fate", ["moved", "replaced", "replaced and used", "a deleted worktree"])
def test_what_waits_stays_with_its_project(set_up, run, tmp_path, fate):
    folder = app = set_up(flags=["--user"])
    if "worktree" in fate:
        git("-C", app, "worktree", "add", folder := tmp_path / "fix")
    hook(folder, "UserPromptSubmit", prompt="Always sort the imports")
    hook(folder, "PostToolUse", tool_name="Write", tool_input={"file_path": str(folder / "a.py"), "content": "a"})
    if "worktree" in fate:
        git("-C", app, "worktree", "remove", "--force", folder)
    else:
        app = app.rename(tmp_path / "app2")
    if "replaced" in fate:
        make(folder)
    if "used" in fate:
        hook(folder, "UserPromptSubmit", prompt="Always deploy by hand")
    Vault(vault := tmp_path / "notes").run_jobs()
    rules = run(app, "rules").out
    assert "sort the imports" in rules and "by hand" not in rules
    with using_buffer(vault) as buffer:
        waiting = LocalStore(buffer, project_finder(vault)).waiting()
        assert [(call.project, call.subject) for call in waiting] == [("app", "a.py")]


@pytest.mark.parametrize("how", ["remote", "remote added later", "original deleted", "local", "worktree"])
def test_another_checkout_needs_no_choices(set_up, run, tmp_path, how):
    app = set_up("remote" if how in ("remote", "original deleted") else "commit")
    other = tmp_path / "other"
    if how == "worktree":
        git("-C", app, "worktree", "add", other)
        assert run(other, "doctor").status == 0
    else:
        clone(app, other, None if how == "local" else "https://example.org/acme/app")
    if how == "remote added later":
        git("-C", app, "remote", "add", "origin", REMOTE)
    if how == "original deleted":
        shutil.rmtree(app)
    assert RULE in hook(other) and is_guarded(other)
    done = run(other, "setup", "--json").json
    assert (done["vault"], done["guardrails"]) == (str(tmp_path / "notes"), True)
    assert RULE in hook(other)
    run(other, "setup", "--no-guardrails")
    assert not is_guarded(other)


def test_a_worktree_outlives_the_move_of_its_main_checkout(set_up, tmp_path):
    app = set_up(flags=["--user"])
    git("-C", app, "worktree", "add", tree := tmp_path / "fix")
    hook(tree)
    app.rename(tmp_path / "app2")
    assert RULE in hook(tree) and RULE in hook(tree)


def test_a_local_clone_outlives_its_source_and_shuns_its_successor(set_up, run, tmp_path):
    app = set_up()
    other = clone(app, tmp_path / "other")
    run(other, "setup")
    app.rename(tmp_path / "app2")
    run(make(app), "remember", "Deploy by hand", "--type", "preference", "--vault", tmp_path / "notes")
    briefed = hook(other)
    assert RULE in briefed and "by hand" not in briefed


def stranger(case, app, tmp_path):
    """Return a folder that has something in common with the project, and is not it."""
    other = tmp_path / "elsewhere/app"
    if case.endswith("at its path"):
        moved = app.rename(tmp_path / "elsewhere")
        if "fork" in case:
            git("-C", clone(moved, app), "remote", "remove", "origin")
            return app
        return make(app, case.split()[0], remote="h:them/app")
    if case == "fork":
        git("-C", clone(app, other, "h:them/app"), "remote", "add", "upstream", REMOTE)
    elif case == "only its template":
        git("-C", clone(app, other, REMOTE), "remote", "rename", "origin", "template")
    elif case == "its template":
        git("-C", app, "remote", "set-url", "origin", "h:acme/shop")
        clone(app, other, REMOTE)
    elif case == "its files":
        make(shutil.copytree(app, other, ignore=shutil.ignore_patterns(".git")))
        shutil.rmtree(app)
    else:
        shutil.copytree(app, other)
    return other


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        ("plain", "plain at its path"),
        ("empty", "empty at its path"),
        ("commit", "commit at its path"),
        ("remote", "remote at its path"),
        ("commit", "fork at its path"),
        ("remote", "fork"),
        ("remote", "only its template"),
        ("remote", "its template"),
        ("remote", "its files"),
        ("commit", "a copy"),
        ("plain", "a copy"),
    ],
)
def test_a_stranger_gets_nothing_and_is_told_once(set_up, run, tmp_path, kind, case):
    other = stranger(case, set_up(kind), tmp_path)
    assert list(json.loads(told := hook(other))) == ["systemMessage"]
    assert "memory is off" in told and "graphify setup" in told
    assert hook(other) == hook(other, "UserPromptSubmit", prompt="Always sort the imports") == ""
    run(other, "setup", "--vault", tmp_path / "notes")
    assert RULE not in hook(other) + run(other, "rules").out


def test_a_copy_joins_when_asked(set_up, run, tmp_path):
    app = set_up()
    copy = shutil.copytree(app, tmp_path / "copy", copy_function=shutil.copy)
    assert "--same-as" in hook(copy)
    assert "no project was set up" in run(copy, "setup", "--same-as", tmp_path / "nowhere").err
    run(copy, "setup", "--same-as", app)
    assert RULE in hook(copy) and RULE in hook(app)


def test_a_binding_of_the_last_release_follows_a_move(set_up, tmp_path):
    app = set_up()
    as_released(tmp_path, ("path", "clone", "root"))
    app = app.rename(tmp_path / "app2")
    assert RULE in hook(app) and RULE in hook(app)


@pytest.mark.parametrize("kind", ["plain", "commit"])
def test_a_binding_without_keys_is_asked_about(set_up, run, tmp_path, kind):
    old = set_up(kind)
    as_released(tmp_path, ("path",))
    app = old.rename(tmp_path / "app2")
    assert json.dumps(f"Missing: {old}")[1:-1] in hook(app)
    assert "--same-as" in run(app, "setup").err and not (Path.home() / "graphify-vault").exists()
    run(app, "setup", "--same-as", old)
    assert RULE in hook(app) and "--guardrails" in (app / SETTINGS).read_text()


@pytest.mark.parametrize("kind", ["plain", "commit"])
def test_a_binding_without_keys_gains_them_in_a_conversation(set_up, tmp_path, kind):
    app = set_up(kind)
    as_released(tmp_path, ("path",))
    assert RULE in hook(app)
    assert RULE in hook(app.rename(tmp_path / "app2"))


def test_damaged_bindings_are_not_passed_over_in_silence(set_up):
    app = set_up()
    put(bindings_file(), "{")
    assert "is damaged" in hook(app)
