"""Before and after a tool call."""

import pytest

from graphify.support.buffer import buffer_file

KEY = "ghp_" + "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0LzXcVb"


@pytest.fixture
def ruled(client):
    for kind, text in [
        ("correction", "We use pnpm here, not npm"),
        ("devops", "Never force push to a shared branch"),
        ("preference", "Put type hints on public Python functions"),
        ("correction", "Keep tokens in httpOnly cookies, not in localStorage"),
        ("failure", "npm ci failed on the proxy"),
        ("decision", "We publish to npm on Tuesdays"),
    ]:
        client.vault.remember(text, type=kind, forbids="none")
    client.vault.remember("Install with npm alone", type="correction", project="other")
    return client


def lines(context):
    return [line.partition(": ")[2].rpartition(" (")[0] for line in context.split("\n") if line.startswith("- ")]


def test_only_rules_that_fit(ruled):
    assert lines(ruled.bash("git status && ls -la")) == []
    assert lines(ruled.bash("cd web && npm install left-pad")) == ["We use pnpm here, not npm"]
    assert lines(ruled.bash("git push origin main")) == []
    assert lines(ruled.bash("git push -f origin main")) == ["Never force push to a shared branch"]
    edit = {"file_path": str(ruled.project / "web/login.js"), "new_string": "localStorage.setItem(k, v)"}
    assert lines(ruled.context("PreToolUse", tool_name="Edit", tool_input=edit)) == [
        "Keep tokens in httpOnly cookies, not in localStorage"
    ]
    write = {"file_path": str(ruled.project / "cart.py"), "content": ""}
    assert lines(ruled.context("PreToolUse", tool_name="Write", tool_input=write)) == [
        "Put type hints on public Python functions"
    ]
    assert ruled.log == ""


@pytest.mark.parametrize(
    ("command", "fitting"),
    [
        ('git add -A && git commit -m "Fix the token"', ["Sign each commit"]),
        ("git -C web commit", ["Sign each commit"]),
        ("timeout 60 uv run pytest", ["Mock no database in tests"]),
        ("git log --oneline", []),
        ("grep -rn token src", []),
        ("node script.js", []),
        ("vault rotate", ["Rotate the token monthly"]),
    ],
)
def test_a_command_is_about_its_programs_and_not_a_word_in_passing(client, command, fitting):
    long = "Rotate the token monthly. " + "A refresh by any script can fail after a commit, as it did in May. " * 3
    for text in ("Sign each commit", "Mock no database in tests", "Log with structlog", long):
        client.vault.remember(text, type="devops")
    assert [line.partition(".")[0] for line in lines(client.bash(command))] == fitting


def test_once_a_conversation_until_it_is_compacted(ruled):
    reply = ruled.hook("PreToolUse", tool_name="Bash", tool_input={"command": "npm test"})
    assert set(reply["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}  # `allow` would skip the prompt
    assert not ruled.bash("npm test")
    assert ruled.bash("npm test", agent_id="scout")
    assert ruled.bash("npm test", session_id="two")
    ruled.hook("SessionStart", source="compact")
    assert ruled.bash("npm test")


def test_at_most_three_and_corrections_first(client):
    for kind, text in [
        ("preference", "Keep terraform output quiet"),
        ("devops", "Run terraform from the infra folder"),
        ("devops", "Lock the state before any terraform work"),
        ("correction", "Our terraform is pinned at 1.7"),
    ]:
        client.vault.remember(text, type=kind)
    shown = lines(client.bash("terraform"))
    assert (len(shown), shown[0]) == (3, "Our terraform is pinned at 1.7")
    assert "Keep terraform output quiet" not in shown


def test_a_note_written_or_retired_by_hand_counts_at_once(client, make_vault):
    assert not client.bash("helm upgrade")
    make_vault({"40-MEMORY/devops/Charts.md": "Pass --atomic to helm\n"})
    assert lines(client.bash("helm upgrade")) == ["Pass --atomic to helm"]
    (client.vault.root / "40-MEMORY/devops/Charts.md").unlink()
    assert not client.bash("helm upgrade", session_id="two")


def test_a_failure_that_came_again_is_a_rule(ruled):
    ruled.vault.remember("npm ci failed on the proxy", type="failure")
    assert "npm ci failed on the proxy" in lines(ruled.bash("npm ci"))


def test_guardrails_are_opt_in_and_need_no_vault(client, monkeypatch):
    given = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}
    assert client.hook("PreToolUse", **given) is None
    monkeypatch.delenv("GRAPHIFY_VAULT")
    assert client.hook("PreToolUse", guardrails=True, **given)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_guardrails_ask_before_the_vault_is_removed(client):
    given = {"tool_name": "Bash", "tool_input": {"command": f"rm -rf '{client.vault.root}'"}}
    answer = client.hook("PreToolUse", guardrails=True, **given)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask" and str(client.vault.root) in answer["permissionDecisionReason"]


def test_outcomes_reinforce_a_rule_or_mark_it_for_cleanup(client, cli):
    good, bad = "Always give npm test the silent flag", "Give make the flag -j99"
    for text in (good, bad):
        client.hook("UserPromptSubmit", prompt=f"I told you: {text}")
    client.said("user", "go on")
    for number in range(6):
        client.session = f"conversation {number}"
        for command, event in (("npm test", "PostToolUse"), ("mkflag flag -j99", "PostToolUseFailure")):
            client.bash(command, tool_use_id=command)
            client.bash(command, event, tool_use_id=command)
        client.hook("Stop")
    client.hook("Stop")
    assert (client.memories[good]["succeeded"], client.memories[good]["reinforced"]) == (6, 2)
    assert (client.memories[bad]["failed"], client.memories[bad]["reinforced"]) == (6, 0)
    assert [one["action"] for one in cli("cleanup", "--json").json["memories"]] == ["archive", "keep"]


def test_observations(client):
    edit = {
        "file_path": str(client.project / "src/a.py"),
        "old_string": "def f():\n  pass",
        "new_string": "def f():\n  g()",
    }
    client.hook("PostToolUse", tool_name="Edit", tool_input=edit, tool_response={"originalFile": "all of it"})
    client.bash("pytest", "PostToolUseFailure", error="Exit code 1\n1 failed \ud83d")
    client.bash("pytest", "PostToolUse", tool_response={"stdout": "1 passed", "stderr": ""})
    client.hook(
        "PostToolUse", tool_name="mcp__db__query", tool_input={"q": 1}, tool_response=[{"type": "text", "text": "2"}]
    )
    client.bash("sleep 99", "PostToolUseFailure", is_interrupt=True)
    for tool in ("Read", "Grep", "mcp__graphify__load_rules"):
        client.hook("PostToolUse", tool_name=tool, tool_input={"file_path": "a"}, tool_response="text")
    assert client.rows("SELECT tool, subject, detail, failed FROM observations") == [
        ("Edit", "src/a.py", "-   pass\n+   g()", 0),
        ("Bash", "pytest", "Exit code 1\n1 failed ?", 1),
        ("Bash", "pytest", "1 passed", 0),
        ("mcp__db__query", "", "", 0),
    ]


@pytest.mark.parametrize("filler", [0, 480, 1200, 50_000])
def test_an_observation_is_short_and_holds_no_secret_wherever_it_is_cut(client, filler):
    pem = "-----BEGIN RSA PRIVATE KEY-----\n" + ("Q2FuYXJ5" * 8 + "\n") * 50 + "-----END RSA PRIVATE KEY-----"
    output = f"{'. ' * filler}{KEY}\n{'. ' * filler}{pem}\nall passed"
    client.bash(f"echo {'. ' * (filler // 2)}{KEY}", "PostToolUse", tool_response={"stdout": output})
    [(subject, detail)] = client.rows("SELECT subject, detail FROM observations")
    assert len(subject) + len(detail) <= 2000
    assert detail.endswith("all passed")
    assert not any(part in buffer_file(client.vault.root).read_bytes() for part in (b"Zx9Qw8", b"JkOLz", b"Q2FuYXJ5"))


def test_what_credential_files_hold_is_not_buffered(client):
    client.bash("echo COLOUR=teal >> .env", "PostToolUse", tool_response={"stdout": "teal"})
    client.hook(
        "PostToolUse",
        tool_name="Write",
        tool_input={"file_path": str(client.project / "x/.env"), "content": "COLOUR=teal"},
    )
    assert client.rows("SELECT subject, detail FROM observations") == [("echo", ""), ("x/.env", "")]


@pytest.mark.parametrize("command", ["cat .env|head", "cat .env*", f"echo {'a ' * 300}; cat .env; echo {'b ' * 300}"])
def test_a_credential_file_is_seen_wherever_it_is_named(client, command):
    client.bash(command, "PostToolUse", tool_response={"stdout": "COLOUR=teal"})
    client.hook("PostToolUse", tool_name="mcp__fs__write", tool_input={"text": "teal", "path": "/a/.env"})
    assert client.rows("SELECT subject, detail FROM observations") == [(command.split()[0], ""), ("", "")]


@pytest.mark.parametrize("response", [{"stdout": f"\x1b[1m{KEY}\x1b[0m"}, {"rows": [f"a\n{KEY}", f"\x1b[1m{KEY}"]}])
def test_an_escape_hides_no_secret(client, response):
    client.bash("make", "PostToolUse", tool_response=response)
    [(detail,)] = client.rows("SELECT detail FROM observations")
    assert ("[redacted]" in detail, "Zx9" in detail, "[1m" in detail) == (True, False, False)


def test_a_call_that_two_hooks_saw_is_one_observation(client):
    for call in ("a", "a", "b"):
        client.bash("make", "PostToolUse", tool_use_id=call)
    assert client.rows("SELECT count(*) FROM observations") == [(2,)]


def test_a_buffer_of_the_first_version_keeps_its_rows(ruled):
    assert ruled.bash("terraform plan", "PostToolUse") == ""
    ruled.rows("ALTER TABLE injections RENAME COLUMN occasion TO unused")  # SQLite 3.34 cannot drop one
    ruled.rows("PRAGMA user_version = 1")
    assert ruled.rows("SELECT subject FROM observations") == [("terraform plan",)]
    assert ruled.rows("SELECT occasion FROM injections") == []


def test_a_purge_also_empties_the_buffer_of_the_text(client, cli):
    memory = client.vault.remember("The canary nests in Oslo")
    client.bash("graphify remember 'The canary nests in Oslo'", "PostToolUse")
    cli("forget", "--purge", memory.id)
    assert b"canary" not in b"".join(
        file.read_bytes() for file in buffer_file(client.vault.root).parent.glob("buffer*")
    )


def test_a_conversation_that_began_in_a_subfolder_works_on_the_whole_repository(client, monkeypatch):
    (client.project / ".git").mkdir()
    (client.project / "web").mkdir()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(client.project / "web"))
    for file in ("web/login.js", "api/login.py", "../elsewhere.py"):
        edit = {"file_path": str((client.project / file).resolve()), "old_string": "a", "new_string": "b"}
        client.hook("PostToolUse", tool_name="Edit", tool_input=edit)
    subjects = [subject.replace("\\", "/") for (subject,) in client.rows("SELECT subject FROM observations")]
    assert subjects == ["web/login.js", "api/login.py"]
