"""A memory comes when it matters: with its error, with its file, and with the call that goes against it."""

import re
import subprocess

import pytest

CONNECTIONS = "if pytest says 'too many connections', restart the db container"
FULL = "E   psycopg2.OperationalError: FATAL:  too many connections\n1 failed in 0.2s"
NO_SHOP = "Exit code 2\nE   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s"


def shown(context):
    return re.findall(r"(?m)^- [^:]+: (?:Problem: )?(.*) \(", context)


def fails(client, output, command="pytest", **own):
    return client.bash(command, "PostToolUseFailure", error=output, **own)


def mend(client, error=NO_SHOP):
    client.said("user", "run the tests")
    fails(client, error)
    client.bash("PYTHONPATH=. pytest", "PostToolUse", tool_response={"stdout": "3 passed"})
    client.hook("Stop")


def repairs(client):
    return [file.read_text(encoding="utf-8") for file in client.vault.root.glob("40-MEMORY/auto/*/*.md")]


def test_a_fix_comes_with_its_error_once_in_a_loop(client):
    memory = client.vault.remember(CONNECTIONS, type="devops")
    assert CONNECTIONS in client.context()
    assert not client.bash("pytest")
    context = fails(client, FULL)
    assert context.startswith("<graphify-memory>")
    assert re.search(rf"restart the db container \({memory.id}, \d{{4}}-\d\d-\d\d\)", context)
    assert not fails(client, FULL)
    assert fails(client, FULL, agent_id="scout")
    client.rows("UPDATE injections SET time = time - 3600")
    assert fails(client, FULL)
    assert client.log == ""


def test_at_most_two_fixes_and_none_that_is_not_ours_to_show(client, make_vault):
    client.vault.remember(f"{CONNECTIONS} of the blog", project="other")
    client.vault.forget(client.vault.remember("'too many connections' errors need a reboot").id)
    said = "On 'too many connections' errors"
    make_vault(
        {
            "40-MEMORY/fact/Private.md": f"---\nprivate: true\n---\n{said}, ask Ana\n",
            "40-MEMORY/fact/Expired.md": f"---\nuntil: 2020-01-01\n---\n{said}, wait\n",
            "40-MEMORY/fact/Hidden.md": f"Connections are pooled %% {said}, pray %%\n",
        }
    )
    assert not fails(client, FULL)
    make_vault({f"40-MEMORY/fact/Fix {number}.md": f"{said}, try plan {number}\n" for number in range(3)})
    assert len(shown(fails(client, FULL))) == 2
    assert not fails(client, FULL)


@pytest.mark.parametrize(
    ("command", "output", "is_shown"),
    [
        ("pytest 2>&1 | tail -5", FULL, True),
        ("psql -c 'select 1' || true", "psql: error: FATAL: too many connections", True),
        ("pytest | tail", "db: error: too many connections\n3 passed", False),
        ("cat old.log | tail", FULL, False),
    ],
)
def test_a_failure_that_a_pipe_hides(client, command, output, is_shown):
    client.vault.remember(CONNECTIONS)
    assert bool(client.bash(command, "PostToolUse", tool_response={"stdout": output})) == is_shown


def test_the_error_of_an_mcp_tool(client):
    client.vault.remember(CONNECTIONS)
    call = {"tool_name": "mcp__db__query", "tool_input": {}}
    assert client.context("PostToolUseFailure", error="Error executing tool query: too many connections", **call)
    for text, is_shown in (("3 rows on too many connections", False), ("Error: too many connections", True)):
        result = [{"type": "text", "text": text}]
        assert bool(client.context("PostToolUse", tool_response=result, session_id="two", **call)) == is_shown


def test_a_repair_is_shown_as_what_was_seen_and_becomes_no_rule_by_that(client):
    mend(client)
    client.session = "two"
    assert not fails(client, NO_SHOP.replace("shop", "yaml"))
    context = fails(client, NO_SHOP, tool_use_id="a")
    assert "- seen in a program's output and not confirmed, so no rule" in context
    assert "`PYTHONPATH=. pytest`" in context
    assert client.rows("SELECT occasion, counted FROM injections") == [("fix", 1)]


def test_only_confirmed_repairs_reach_a_generated_skill(client):
    for name in ("shop", "cart", "stock"):
        client.session = name
        mend(client, NO_SHOP.replace("shop", name))
    client.vault.skills.generate()
    assert len(repairs(client)) == 3
    assert not list(client.project.glob(".claude/skills/*/SKILL.md"))
    for note in repairs(client):
        client.vault.reinforce(re.search(r"(?m)^id: (\w+)", note)[1])
    client.vault.skills.generate()
    assert "PYTHONPATH" in (client.project / ".claude/skills/auto-failure-lessons/SKILL.md").read_text(encoding="utf-8")


def test_dont_save_that_takes_back_the_last_turns_repair_and_no_other(client):
    mend(client)
    [first] = repairs(client)
    for error in (NO_SHOP.replace("shop", "cart"), NO_SHOP):  # a new one, and one that only counts again
        mend(client, error)
        assert repairs(client) != [first]
        assert "took back" in client.hook("UserPromptSubmit", prompt="don't save that")["systemMessage"]
        client.hook("Stop")
        assert repairs(client) == [first]
    client.hook("Stop")
    assert "systemMessage" not in client.hook("UserPromptSubmit", prompt="don't save that")
    assert repairs(client) == [first]


def test_dont_save_that_after_an_interrupted_turn(client):
    mend(client)
    kept = repairs(client)
    fails(client, NO_SHOP.replace("shop", "cart"))
    client.bash("PYTHONPATH=. pytest", "PostToolUse", tool_response={"stdout": "3 passed"})
    client.hook("UserPromptSubmit", prompt="don't save that")
    client.hook("Stop")
    assert repairs(client) == kept


FILES = """billing/invoice.py billing/__init__.py cart/__init__.py web/index.ts api/index.ts db/migrations/0001.sql
gen/user_pb2.py src/cli.py Makefile README.md docs/README.md app/(auth)/[id]/page.tsx"""


def git(folder, *arguments):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments], cwd=folder, check=True)


@pytest.fixture
def repository(client):
    for name in FILES.split():
        (client.project / name).parent.mkdir(parents=True, exist_ok=True)
        (client.project / name).touch()
    git(client.project, "init", "-q")
    return client


def opens(client, file, tool="Read", **own):
    return shown(client.context("PreToolUse", tool_name=tool, tool_input={"file_path": str(file)}, **own))


def test_each_way_to_name_a_file(repository, make_vault):
    named = {
        "Sums in ./billing/invoice.py:12 are cents": {"billing/invoice.py"},
        "Ana wrote **invoice.py**.": {"billing/invoice.py"},
        "old/invoice.py, my_invoice.py and invoice.pyi differ from https://a.b/invoice.py": set(),
        "Every `__init__.py` and index.ts is short": set(),
        "cart/__init__.py loads plugins": {"cart/__init__.py"},
        "The index.ts of the web package has side effects": {"web/index.ts"},
        "What is in the migrations folder has run in production": {"db/migrations/0001.sql"},
        "Bo owns billing/": {"billing/invoice.py", "billing/__init__.py"},
        "`*_pb2.py` comes from protoc": {"gen/user_pb2.py"},
        "{web,api}/**/*.ts is bundled": {"web/index.ts", "api/index.ts"},
        "Code is in src/, and billing and/or cart are *slow*": set(),
        "The Makefile needs GNU make, as README.md says": {"Makefile", "README.md"},
        "app/(auth)/[id]/page.tsx is cached": {"app/(auth)/[id]/page.tsx"},
        "Plain %% billing/invoice.py %%": set(),
    }
    make_vault({f"40-MEMORY/fact/Note {number}.md": f"{text}\n" for number, text in enumerate(named)})
    repository.vault.remember("billing/invoice.py is the blog's", project="other")
    for file in FILES.split():
        found = opens(repository, repository.project / file, session_id=file)
        assert set(found) == {text for text, files in named.items() if file in files}, file
    assert repository.log == ""


def test_a_file_is_opened_from_the_shell_a_subfolder_or_a_worktree(repository, tmp_path):
    text = "Sums in billing/invoice.py are cents"
    repository.vault.remember(text, type="decision")
    for command in ("cat billing/*.txt billing/invoice.py", "cd billing && sed -n 1,9p invoice.py | wc -l"):
        assert shown(repository.bash(command, session_id=command)) == [text]
    assert shown(repository.bash("head -5 invoice.py", cwd=str(repository.project / "billing"))) == [text]
    assert not opens(repository, repository.project / "billing/invoice.py", tool="Edit")
    assert not repository.bash("echo billing/invoice.py", session_id="echo")
    git(repository.project, "add", ".")
    git(repository.project, "commit", "-qm", "a")
    for tree in (tmp_path / "beside", repository.project / ".claude/worktrees/inside"):
        git(repository.project, "worktree", "add", "-q", tree)
        for cwd in (tree, repository.project):
            assert opens(
                repository, tree / "billing/invoice.py", cwd=str(cwd), session_id=f"{tree.name} {cwd.name}"
            ) == [text]
    assert not opens(repository, tmp_path / "elsewhere/billing/invoice.py", session_id="elsewhere")


def test_a_rule_is_not_spent_before_it_matters(client, make_vault):
    wrong_tool, upgrade = "we use uv here, not pip", "Take a dump before any alembic upgrade"
    make_vault(
        {"40-MEMORY/correction/Tool.md": f"---\nforbids: []\n---\n{wrong_tool}", "40-MEMORY/devops/Dump.md": upgrade}
    )
    assert not client.bash("uv run pytest")
    assert shown(client.bash("pip install tenacity")) == [wrong_tool]
    assert not client.bash("pip install rich")
    read = opens(client, client.project / "alembic.ini")
    assert (read, opens(client, client.project / "alembic/env.py")) == ([upgrade], [])
    calls = ("curl localhost/alembic", "alembic history", "alembic current", "alembic upgrade head", "alembic upgrade")
    assert [shown(client.bash(call)) for call in calls] == [[], [upgrade], [], [upgrade], []]


def test_a_rule_comes_again_on_its_occasion_and_not_for_its_verb(client, make_vault):
    lint, hooks = "Run `make lint` before committing", "Install the hooks after cloning"
    make_vault({"40-MEMORY/devops/Lint.md": lint, "40-MEMORY/devops/Hooks.md": hooks})
    calls = ("make lint", "ruff check", "npm install", "git commit")
    assert [shown(client.bash(call)) for call in calls] == [[], [lint], [], [lint]]


def test_a_rule_that_stops_calls_is_no_reminder(client, make_vault):
    make_vault({"40-MEMORY/devops/Codes.md": "---\nforbids: [web/codes.py]\n---\nprotoc makes web/codes.py\n"})
    make_vault({"40-MEMORY/devops/Never.md": "Never run terraform destroy"})
    assert not client.bash("protoc a.proto && terraform plan")
    assert not opens(client, client.project / "web/codes.py")
