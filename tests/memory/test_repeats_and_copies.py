"""A repeat loses nothing, a copy takes nothing from its original, and a private note is not written twice."""

import shutil

import pytest
from notes_on_disk import files_holding, properties, text_of

RULE = "Builds run on Jenkins"
TASKS = "00-INBOX/Tasks.md"
CONFLICTS = [
    "{}.sync-conflict-20260309-101500-ABCDEFG",
    "{} (Ana's conflicted copy 2026-03-09)",
    "{} (Conflicted copy Laptop 202603091015)",
    "{} (conflicted copy 2026-03-09 101500)",
]
COPIES = [*CONFLICTS, "{} 2", "{} 1", "{}-LAPTOP", "{} copy", "Copy of {}"]


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({".obsidian/app.json": "{}"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


@pytest.fixture
def rules(cli):
    return lambda: sorted(rule["text"] for rule in cli("rules", "--json").json["rules"])


@pytest.fixture
def tasks(cli):
    return lambda *words: cli("tasks", *words, "--global", "--json").json


def copied(vault, path, name):
    file = vault.root / path
    return shutil.copy(file, file.with_name(name.format(file.stem) + ".md"))


def replace(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_repeat_keeps_all_that_came_with_it_and_the_rule_stays_short(vault, rules):
    first = vault.remember("Run the tests", "preference", [*"abcd"], feature="login", trigger="one")
    for _ in range(2):
        more = {"title": "Testing", "domain": "api", "feature": "billing", "trigger": "two", "importance": 0.9}
        assert vault.remember("Please always run tests!", tags=["e", "f"], **more).id == first.id
    kept = {
        "other_wordings": ["Please always run tests!"],
        "other_titles": ["Testing"],
        "other_features": ["billing"],
        "other_triggers": ["two"],
        "other_tags": ["f"],
        "tags": [*"abcde"],
        "domain": "api",
        "importance": 0.9,
        "reinforced": 2,
    }
    assert properties(vault, first.path).items() >= kept.items()
    assert rules() == ["Run the tests"]


@pytest.mark.parametrize("more", [{"solution": "Wait"}, {"example": "a()"}, {"domain": "web"}, {"project": "global"}])
def test_the_same_words_with_something_else_are_another_memory(vault, more):
    usual = {"domain": "api", "project": "shop"}
    vault.remember("Validate input", **usual)
    other = vault.remember("Validate input", **usual | more)
    assert other.status == "created"
    assert vault.remember("Validate input", **usual | more).id == other.id


def test_a_text_with_a_comment_repeats_itself_and_the_comment_is_not_exported(vault, cli, tmp_path):
    first = vault.remember("Use pnpm %%zanzibar%%")
    assert (first.path, vault.remember("Please use pnpm %%zanzibar%%").id) == ("40-MEMORY/fact/Use pnpm.md", first.id)
    cli("build", "--out", str(tmp_path / "out"))
    assert files_holding("pnpm", tmp_path / "out") and not files_holding("zanzibar", tmp_path / "out")


def test_a_private_memory_is_not_written_again_in_the_open(vault):
    first = vault.remember(RULE)
    replace(vault.root / first.path, "---\nid", "---\nprivate: true\nid")
    assert vault.remember(RULE).id == first.id
    assert len(list(vault.root.glob("40-MEMORY/*/*.md"))) == 1


def test_an_ordinary_note_with_an_id_and_a_type_is_no_memory(vault, make_vault, rules):
    make_vault({"Tea.md": "---\nid: 202403111200\ntype: preference\n---\nGreen tea"})
    assert rules() == []


@pytest.mark.parametrize("name", [*COPIES, "Old"])
def test_a_copy_neither_doubles_a_rule_nor_keeps_it_active(vault, cli, rules, name):
    old = vault.remember(RULE, "devops")
    copy = copied(vault, old.path, name)
    before = copy.read_text()
    assert rules() == [RULE]
    run = cli("reinforce", old.id, "--json")
    assert (run.json["path"], copy.name in run.err) == (old.path, True)
    vault.remember("Builds run on Buildkite", supersedes=old.id)
    assert (rules(), copy.read_text()) == (["Builds run on Buildkite"], before)


@pytest.mark.parametrize("name", COPIES)
def test_a_changed_copy_is_retired_with_its_original(vault, cli, rules, name):
    old = vault.remember(RULE, "devops")
    replace(copied(vault, old.path, name), RULE, f"{RULE} 2.4")
    assert rules() == ([RULE] if name in CONFLICTS else [RULE, f"{RULE} 2.4"])
    cli("forget", old.id)
    assert rules() == []
    assert files_holding("2.4", vault.root / "40-MEMORY/devops")


def test_a_note_that_a_sync_brings_back_stays_retired(vault, cli, rules):
    old = vault.remember(RULE, "devops")
    text = text_of(vault, old.path)
    cli("forget", old.id)
    (vault.root / old.path).write_text(text)
    assert rules() == []


def test_a_copy_that_was_renamed_and_reworded_is_its_own_rule(vault, cli, rules):
    old = vault.remember(RULE, "devops")
    replace(copied(vault, old.path, "Deploys"), RULE, "Deploys need a review")
    assert "give a path" in cli("forget", old.id).err
    cli("forget", old.path)
    assert rules() == ["Deploys need a review"]


def test_copies_of_a_note_without_an_id(vault, make_vault, cli, rules):
    notes = {"Tabs": "Indent with tabs", "Tabs 2": "Indent with tabs", "Tabs in Go": "Keep gofmt's tabs"}
    notes[CONFLICTS[0].format("Tabs")] = "Indent with two tabs"
    make_vault({f"40-MEMORY/correction/{name}.md": text for name, text in notes.items()})
    assert rules() == ["Indent with tabs", "Keep gofmt's tabs"]
    cli("forget", "40-MEMORY/correction/Tabs.md")
    assert rules() == ["Keep gofmt's tabs"]


def test_a_repeated_task_keeps_its_wording_category_and_block(vault, tasks):
    first = tasks("add", "Rotate the certificate")["task"]
    for _ in range(2):
        again = tasks("add", "please rotate certificate", "--blocked", "--category", "bug")
        assert again == {"task": first | {"blocked": True}, "status": "unchanged"}
    line = f"- [ ] Rotate the certificate #infra #blocked ^{first['id']}"
    assert text_of(vault, TASKS).endswith(f"{line}\n  - Also: please rotate certificate #bug\n")
    assert tasks("add", "Rotate the staging certificate")["status"] == "created"
    assert len(tasks("list")["tasks"]) == 2


@pytest.mark.parametrize("wording", ["Pay the rent", "Pay the gas bill"])
@pytest.mark.parametrize("ticked", [0, 1])
def test_each_of_two_lines_with_one_block_id_is_ticked_by_itself(vault, make_vault, tasks, wording, ticked):
    make_vault({TASKS: f"- [ ] {wording} ^tabcde12\n- [ ] Pay the rent ^tabcde12\n"})
    tasks("done", tasks("list")["tasks"][ticked]["id"])
    assert [line[3] == "x" for line in text_of(vault, TASKS).splitlines()] == [ticked == 0, ticked == 1]


def test_the_id_stays_with_the_original_when_a_reworded_copy_stands_above(vault, tasks):
    key = tasks("add", "Pay the rent")["task"]["id"]
    replace(vault.root / TASKS, "- [ ]", f"- [ ] Pay the gas bill ^{key}\n- [ ]")
    assert [task["text"] for task in tasks("done", key)["tasks"]] == ["Pay the rent"]


@pytest.mark.parametrize("name", COPIES)
@pytest.mark.parametrize("by_id", [True, False])
def test_a_copied_note_does_not_take_the_tick(vault, cli, tasks, name, by_id):
    key = tasks("add", "Pay the rent")["task"]["id"]
    copy = copied(vault, TASKS, name)
    run = cli("tasks", "done", key if by_id else "rent")
    assert ("[x]" in text_of(vault, TASKS), "[x]" in copy.read_text(), copy.name in run.err) == (True, False, True)


def test_a_task_in_a_comment_is_none_and_a_tick_keeps_the_comment(vault, make_vault, tasks):
    note = "%%\n- [ ] Resign\n%%\n- [ ] Call Ana %%about pay%% ^t1\n"
    make_vault({TASKS: note})
    assert [task["text"] for task in tasks("list")["tasks"]] == ["Call Ana"]
    tasks("done", "t1")
    assert text_of(vault, TASKS) == note.replace("[ ] Call", "[x] Call")


@pytest.mark.parametrize("hiding", [{TASKS: "---\nprivate: true\n---\n"}, {".graphifyignore": "00-INBOX/"}])
def test_a_task_goes_into_a_private_note_once_and_can_be_ticked(vault, make_vault, tasks, hiding):
    make_vault(hiding)
    first, again = tasks("add", "See the doctor"), tasks("add", "See the doctor")
    assert (first["status"], again["status"], tasks("list")["tasks"]) == ("created", "unchanged", [])
    tasks("done", first["task"]["id"])
    assert (text_of(vault, TASKS).count("doctor"), "[x] See" in text_of(vault, TASKS)) == (1, True)


def test_imported_bullets_that_differ_in_a_sign_are_both_kept_and_a_private_one_does_not_return(vault, cli, tmp_path):
    skill = tmp_path / "shop/.claude/skills/auto-preferences/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("# Preferences\n\nAuto-generated by claude-recall\n\n- Refund up to $50\n- Refund up to €50\n")
    assert cli("import", str(skill), "--json").json["added"]["memories"] == 2
    for file in vault.root.glob("40-MEMORY/*/*.md"):
        replace(file, "---\nid", "---\nprivate: true\nid")
        replace(file, "Refund", "Pay back")
    assert cli("import", str(skill), "--json").json["added"]["memories"] == 0


def test_the_copy_of_a_forgotten_memory_is_not_recalled(vault, cli):
    old = vault.remember(RULE, "devops")
    copied(vault, old.path, CONFLICTS[0])
    cli("forget", old.id)
    assert vault.recall("Jenkins") == []


def test_a_purge_erases_an_identical_copy_and_archives_one_that_differs(vault, cli, rules):
    old = vault.remember(RULE, "devops", project="global")
    identical, changed = copied(vault, old.path, "{} 2"), copied(vault, old.path, CONFLICTS[0])
    replace(changed, RULE, f"{RULE} %%ask Ana%%")
    assert "archived and not erased" in cli("forget", old.id, "--purge").err
    assert (rules(), identical.exists()) == ([], False)
    assert "ask Ana" in text_of(vault, f"40-MEMORY/archive/{changed.name}")
