"""What is shown of memories that clash, have expired or name what is gone, and how each is settled."""

import os
import subprocess
from datetime import date, timedelta

import pytest

from graphify.agent import briefing_doubts
from graphify.errors import GraphifyError
from memory.notes_on_disk import files_holding, properties

TODAY = date.today()
OLD, NEW = "m0000000001", "m0000000002"
POOL = "def acquire_slot(size):\n    return size\n\n\nclass TokenCache:\n    pass\n"
FILES = {"src/pool.py": POOL, "src/auth.py": "check = 1\n" * 9, "setup.py": "setup()\n", "old/tools/lint.sh": "lint\n"}


def note(text, **more):
    front = "".join(f"{name}: {value}\n" for name, value in ({"type": "preference"} | more).items())
    return f"---\n{front}---\n{text}\n"


def found(client, kind):
    return [finding.message for finding in client.vault.lint(kind=kind)]


@pytest.fixture
def pair(client, make_vault):
    newer = note("Deploy from the laptop", id=NEW, created="2026-02-02", may_conflict_with='["[[CI]]"]')
    older = note("Only CI may deploy", id=OLD, created="2026-01-01")
    make_vault({"40-MEMORY/preference/Laptop.md": newer, "40-MEMORY/preference/CI.md": older})


@pytest.fixture
def git(client):
    def run(*arguments, when=None):
        dates = {"GIT_COMMITTER_DATE": f"{when} 12:00"} if when else {}
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
        subprocess.run(command, cwd=client.project, check=True, capture_output=True, env=os.environ | dates)

    for path, text in FILES.items():
        (client.project / path).parent.mkdir(parents=True, exist_ok=True)
        (client.project / path).write_text(text)
    run("init", "-b", "main")
    run("add", ".")
    run("commit", "-m", "Begin", when="2020-01-01")
    return run


def test_a_pair_is_shown_once_with_dates_and_ids(client, pair, cli):
    lines = f"- Newer: Deploy from the laptop ({NEW}, 2026-02-02)\n  Older: Only CI may deploy ({OLD}, 2026-01-01)"
    for shown in (client.context(), cli("rules").out, cli("settle").out):
        assert lines in shown
        assert (shown.count("laptop"), "graphify settle" in shown) == (1, True)
    (message,) = found(client, "unsettled-pair")
    assert f"graphify settle {NEW} {OLD} --keep newer" in message
    assert f"may be reversed by the newer {NEW}, 2026-02-02" in client.bash("make deploy", tool_use_id="one")


def test_a_pair_without_room_is_marked_beside_the_rule(client, pair):
    rules = client.vault.rules(budget=100)
    assert (rules.unsettled, ["unsettled" in rule.doubt for rule in rules.rules]) == ([], [True, True])


@pytest.mark.parametrize(("keep", "left"), [("newer", {NEW}), ("older", {OLD}), ("both", {OLD, NEW})])
def test_settling_a_pair(client, pair, cli, keep, left):
    assert set(cli("settle", OLD, NEW, "--keep", keep, "--json").json["kept"]) == left
    assert {rule.id for rule in client.vault.rules().rules} == left
    assert ("Unsettled" in client.context(), found(client, "unsettled-pair")) == (False, [])


def test_settling_needs_two_active_memories_and_a_choice(client, pair, cli):
    assert cli("settle", OLD, NEW).status == cli("settle", OLD, "--keep", "both").status == 2
    assert "twice" in cli("settle", OLD, "CI", "--keep", "newer").err
    client.vault.forget(OLD)
    with pytest.raises(GraphifyError, match="retired already"):
        client.vault.settle(OLD, NEW, keep="older")


def test_lint_finds_a_clash_written_by_hand_until_both_are_kept(client, make_vault):
    use = note("Always use npm for installs", created="2026-01-01")
    avoid = note("Never use npm for installs", created="2026-02-02")
    make_vault({"40-MEMORY/preference/Use npm.md": use, "40-MEMORY/preference/No npm.md": avoid})
    assert [pair.newer.text for pair in client.vault.doubts().pairs] == ["Never use npm for installs"]
    assert len(found(client, "unsettled-pair")) == 1
    client.vault.settle("Use npm", "No npm", keep="both")
    assert found(client, "unsettled-pair") == []
    client.vault.forget("40-MEMORY/preference/Use npm.md", purge=True)
    assert files_holding("[[Use npm", client.vault.root) == []


def test_generated_files_show_pairs_and_drop_what_has_expired(client, pair, make_vault):
    more = {f"40-MEMORY/preference/{name}.md": note(f"Prefer {name}") for name in ("tabs", "tea", "vim")}
    more["40-MEMORY/preference/Mirror.md"] = note("Use the mirror", until="2020-01-01")
    more["40-MEMORY/pattern/A.md"] = note("Throw errors", type="pattern", may_conflict_with='"[[B]]"', until=2099)
    more["40-MEMORY/pattern/B.md"] = note("Return errors", type="pattern")
    make_vault(more)
    client.vault.skills.generate()
    client.vault.skills.write_rules()
    skill = (client.project / ".claude/skills/auto-preferences/SKILL.md").read_text()
    assert (f"Newer: Deploy from the laptop ({NEW}, 2026-02-02) Older: Only CI" in skill, "mirror" in skill) == (
        True,
        False,
    )
    rules = (client.project / ".claude/rules/claude-learn-global.md").read_text()
    assert ("Older: Return errors" in rules, "Throw errors (until 2099-12-31)" in rules) == (True, True)


def test_remember_sets_until(client, cli):
    def until(*arguments):
        return properties(client.vault, cli("remember", *arguments, "--json").json["path"]).get("until")

    assert str(until("Skip the slow tests for the next two weeks")) == str(TODAY + timedelta(14))
    assert str(until("Use the mirror", "--until", "5 March 2099")) == "2099-03-05"
    assert str(until("Use the mirror", "--until", "tomorrow")) == str(TODAY + timedelta(1))
    assert until("Don't deploy this week", "--until", "never") is None
    assert "'soon' is not a day" in cli("remember", "Use tabs", "--until", "soon").err


def test_a_memory_holds_through_its_last_day(client):
    last_day = client.vault.remember("Always deploy with the blue script", until=TODAY)
    past = client.vault.remember("Never deploy without asking Ana", until=TODAY - timedelta(1))
    first, second = client.context(), client.context()
    assert f"({last_day.id}, {TODAY}, until {TODAY})" in first
    assert ("Ana" in first, past.id in first, past.id in second) == (False, True, False)
    assert "Ana" not in client.bash("make deploy", tool_use_id="one")
    assert [hit.path for hit in client.vault.recall("deploy", type="preference")] == [last_day.path]
    assert client.vault.recall("deploy", type="preference", as_of=TODAY + timedelta(1)) == []
    client.vault.restore(past.id)
    assert "Ana" in client.context()


@pytest.mark.parametrize(
    "line", ["Until: 5 Jan 2020", "until: [[2020-01-05]]", "until: 2020-01-05T10:00", "until: 2020"]
)
def test_an_until_written_by_hand(client, make_vault, line):
    make_vault({"40-MEMORY/preference/Tea.md": f"---\n{line}\n---\nAlways drink tea"})
    assert (client.vault.rules().rules, client.vault.recall("tea")) == ([], [])


def test_only_a_memory_expires_and_only_on_a_day(client, make_vault):
    make_vault({"Lease.md": "---\nuntil: 2020-01-01\n---\nThe lease", "40-MEMORY/a.md": note("Tea", until="soon")})
    assert [hit.path for hit in client.vault.recall("lease")] == ["Lease.md"]
    assert ("Tea" in client.context(), len(found(client, "ignored-date"))) == (True, 1)


def test_what_is_gone_is_flagged_with_its_new_name(client, git):
    texts = ["Never edit auth.py by hand", "Always call `acquire_slot()` first", "Always keep TokenCache small"]
    ids = [client.vault.remember(text).id for text in [*texts, "Always lint what is in old/tools/"]]
    assert "gone" not in client.context()
    git("mv", "src/auth.py", "src/login.py")
    git("mv", "old", "new")
    (client.project / "src/pool.py").write_text(POOL.replace("acquire", "take"))
    git("commit", "-am", "Rename")
    git("mv", "src/login.py", "src/tokens.py")
    (client.project / "src/pool.py").write_text(POOL.replace("acquire", "take").partition("class")[0])
    flags = [
        "`auth.py` was renamed to `src/tokens.py`",
        "`acquire_slot` was renamed to `take_slot`",
        "`TokenCache` is gone",
        "`old/tools/` was renamed to `new/tools/`",
    ]
    briefing = client.context()
    assert [flag for flag in flags if f"[{flag}]" not in briefing] == []
    assert {message.partition(";")[0] for message in found(client, "gone-from-code")} == set(flags)
    client.vault.settle(ids[2])
    assert (len(found(client, "gone-from-code")), len(client.vault.rules().rules)) == (3, 4)


def test_what_only_looks_gone_is_not_flagged(client, git, make_vault):
    extra = {"dist/app.js": "1", "Node.js": "2", "and/or/x.txt": "3", "src/use.py": "def read_csv(path):\n    pass\n"}
    extra |= {"docs/a.md": "4", "src/util.py": "5", "lib/util.py": "6", "src/load.py": "from json import load_all\n"}
    make_vault(extra, name="shop")
    git("add", ".")
    git("commit", "-m", "More", when="2020-01-02")
    git("rm", "docs/a.md")
    git("commit", "-m", "Long ago", when="2020-01-03")
    texts = [
        "Never create a setup.py",
        "Use pyproject.toml, not setup.py",
        "We removed src/auth.py. Never look for src/auth.py.",
        "In the billing repo, always check src/auth.py",
        "Always read https://example.org/src/auth.py",
        "Always look at ../billing/src/auth.py and ~/src/auth.py",
        "Always serve dist/app.js",
        "Always use Node.js and/or Deno",
        "Always parse with `read_csv()` or `load_all()`",
        "Always keep util.py short",
        "Always update docs/a.md and never/seen.py, then run `make lint`",
    ]
    notes = {f"40-MEMORY/{at}.md": note(text, project="shop", created=TODAY) for at, text in enumerate(texts)}
    make_vault(notes | {"40-MEMORY/global.md": note("Always test src/auth.py", created=TODAY)})
    git("rm", "-r", "setup.py", "src/auth.py", "dist", "Node.js", "and", "src/util.py", "src/load.py")
    make_vault({".gitignore": "dist/\n", "src/use.py": "from pandas import read_csv\n"}, name="shop")
    git("commit", "-am", "Remove")
    assert (found(client, "gone-from-code"), "gone" in client.context()) == ([], False)
    client.vault.remember("Always test src/auth.py first")
    assert len(found(client, "gone-from-code")) == 1


def test_what_another_branch_has_is_not_gone(client, git):
    client.vault.remember("Always call `acquire_slot()` from src/pool.py")
    git("switch", "-c", "rewrite")
    git("rm", "src/pool.py")
    git("commit", "-m", "Remove")
    assert found(client, "gone-from-code") == []
    git("switch", "main")
    git("merge", "--no-ff", "rewrite", "-m", "Merge")
    assert len(found(client, "gone-from-code")) == 2


def test_the_worker_reads_the_history_that_a_briefing_has_no_time_for(client, git, monkeypatch):
    client.vault.remember("Never edit src/auth.py by hand")
    git("rm", "src/auth.py")
    git("commit", "-m", "Remove")
    monkeypatch.setattr(briefing_doubts, "_GIT_SECONDS", 0)
    briefing = client.context()
    assert ("Never edit" in briefing, "gone" in briefing, client.log) == (True, False, "")
    assert ["src/auth.py" in file.read_text() for file in client.project.parent.rglob("removals-*.json")] == [True]
