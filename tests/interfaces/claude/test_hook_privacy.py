"""What the hooks and the nightly run must not keep, and what they must."""

import subprocess
from pathlib import Path

import pytest

from automation.nightly.observing import edited, observe, ran
from graphify.agent import jobs
from graphify.support.buffer import buffer_file

SECRET = "plumjam"  # of no shape that the secret filter knows
OBSERVED = "SELECT subject, detail FROM observations"


def stored(client):
    """All that is in the vault's notes and in the buffer's files."""
    files = [*client.vault.root.rglob("*.md"), *buffer_file(client.vault.root).parent.glob("buffer*")]
    return " ".join(f"{file.name} {file.read_bytes().decode(errors='replace')}" for file in files)


def notes(client):
    return {file: file.read_text(encoding="utf-8") for file in client.vault.root.glob("40-MEMORY/**/*.md")}


def say(client, prompt):
    reply = client.hook("UserPromptSubmit", prompt=prompt)
    client.said("user", prompt)
    return reply and reply.get("systemMessage")


@pytest.fixture
def hidden_files(client):
    subprocess.run(["git", "init", "-q"], cwd=client.project, check=True)
    (client.project / ".gitignore").write_text("local/\n*.log\n.venv/\n")
    (client.vault.root / ".graphifyignore").write_text("Clients/\n")
    files = {
        client.project / "local/Zanzibar.py": "",
        client.vault.root / "Clients/Zanzibar.md": "",
        client.vault.root / "My Zanzibar.md": "---\nprivate: true\n---\n",
    }
    for file, start in files.items():
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"{start}{SECRET}\n")
    return list(files)


@pytest.mark.parametrize(
    "command",
    [
        *("printenv DB_PASSWORD", "env", "env A=1", "set", "export -p", "echo $TOKEN", 'printf "%s" "${KEY}"'),
        *("aws configure get key", "op read op://a/b", "gh auth token", "kubectl get secret db -o json | jq -r .a"),
        *("pass db", "security find-generic-password -w", "sudo -u app printenv X", "docker exec app env"),
        *("ssh host 'printenv X'", 'echo "$(our-tool)"', "pytest; printenv X", "grep -rn KEY .", "git diff"),
        *(
            "git show HEAD | head",
            "our-tool && false",
            "our-tool | tail -1",
            "make show-key; false",
            "source k.sh; false",
        ),
        """python -c 'import os; print(os.environ["X"])'""",
    ],
)
def test_what_a_command_prints_is_not_buffered(client, command):
    client.bash(command, "PostToolUse", tool_response={"stdout": SECRET})
    client.bash(command, "PostToolUseFailure", error=f"Exit code 1\n{SECRET}")
    assert len(client.rows(OBSERVED)) == 2
    assert SECRET not in stored(client)


def test_a_search_hit_that_reads_like_an_error_is_not_buffered(client):
    client.bash("grep -rn A . && false", "PostToolUseFailure", error=f"./.env:3: ON_ERROR={SECRET}")
    client.hook("PostToolUse", tool_name="mcp__vault__put", tool_input={"value": SECRET}, tool_response=SECRET)
    client.bash(f"gh secret set DB --body {SECRET}", "PostToolUse")
    client.bash(f"curl -H 'Cookie: sid={SECRET}' localhost", "PostToolUse")
    assert SECRET not in stored(client)


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("cd . && A=1 uv run pytest -q 2>&1 | tail -5", "starting\nKeyError: 'a'\nstopped"),
        ("source .venv/bin/activate && npm run test:unit | tee out.log", "starting\nKeyError: 'a'\nstopped"),
        ("python manage.py migrate", "KeyError: 'a'\nstopped"),
        ("git commit -m 'get the token once'", "KeyError: 'a'\nstopped"),
        ("./start && ./stop", "KeyError: 'a'"),
    ],
)
def test_what_a_failure_says_is_buffered(client, hidden_files, command, kept):
    (client.project / "out.log").touch()
    client.bash(command, "PostToolUseFailure", error="starting\nKeyError: 'a'\nstopped")
    assert client.rows(OBSERVED) == [(command, kept)]


def test_nothing_of_a_hidden_file_is_buffered_or_in_the_checkpoint(client, hidden_files):
    client.said("user", "Carry on")
    for file in hidden_files:
        client.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(file), "content": SECRET})
        client.bash(f"echo {SECRET} >> '{file}'", "PostToolUse")
        client.bash(f"python read.py '{file}'", "PostToolUseFailure", error=f"ValueError: {SECRET}")
        client.used("Edit", file_path=str(file))
    client.used("Edit", file_path=str(Path.home() / "other/b.py"))
    client.used("Bash", SECRET, failed=True, command=f"printenv X && {client.project}/run")
    client.hook("SessionEnd")
    assert set(client.rows(OBSERVED)) == {("echo", ""), ("read.py", "")}
    checkpoint = (client.vault.root / "20-JOURNAL/shop/checkpoint.md").read_text(encoding="utf-8")
    assert "b.py" not in checkpoint
    assert "`printenv X && run` failed" in checkpoint
    for file in hidden_files:
        file.unlink()
    assert SECRET not in stored(client)
    assert "Zanzibar" not in stored(client)


@pytest.mark.parametrize(
    "command",
    [
        "pytest # as local/Zanzibar.py says",
        "sort < local/Zanzibar.py",
        "psql <<'EOF'\ncopy t from local/Zanzibar.py\nEOF",
    ],
)
def test_a_hidden_file_is_not_named_by_text_that_the_shell_does_not_run(client, hidden_files, command):
    client.bash(command, "PostToolUse")
    assert client.rows(OBSERVED) == [(command.split()[0], "")]


@pytest.mark.parametrize("text", [f"%%\n{SECRET}\n%%", f"<private>\n{SECRET}\n</private>"])
def test_an_edit_inside_hidden_text_keeps_only_the_name(client, text):
    (client.project / "a.md").write_text(text)
    edit = {"file_path": str(client.project / "a.md"), "old_string": "before", "new_string": SECRET}
    client.hook("PostToolUse", tool_name="Edit", tool_input=edit)
    assert client.rows(OBSERVED) == [("a.md", "")]


def test_the_night_screens_what_is_waiting(client, hidden_files, cli):
    failure = f"E   OSError: {client.project}/src/a.md needs {Path.home()}/data"
    calls = [
        ran("pytest", failure, failed=True),
        *(edited(str(file), f"+ {SECRET}") for file in hidden_files),
        edited("a.md", f"+ %% {SECRET} %%"),
        edited(str(Path.home() / "other/b.py")),
        ran("printenv X", SECRET),
        ran("pytest", "1 passed"),
    ]
    observe(client.vault.root, calls, client.project)
    assert SECRET not in str(cli("nightly", "--now", "--dry-run", "--json"))
    assert len(client.rows(OBSERVED)) == len(calls)
    cli("nightly", "--now")
    [note] = notes(client).values()
    assert "`OSError: src/a.md needs ~/data`. It passed after changing `a.md`." in note
    for file in hidden_files:
        file.unlink()
    assert SECRET not in stored(client)
    assert "Zanzibar" not in stored(client)


def test_a_turn_off_the_record_leaves_nothing(client):
    (client.vault.root / ".graphify").mkdir(exist_ok=True)
    (client.vault.root / ".graphify/config.toml").write_text("extract_tasks = true")
    assert say(client, f"Off the record: never trust {SECRET}. We need to replace {SECRET} later.") is None
    client.bash(f"git commit -m {SECRET}", "PostToolUse")
    for _ in range(5):  # the prompt is beyond what Stop reads
        client.used("Bash", command="ls")
    client.said(
        "assistant", f"The cause was {SECRET} all along. I fixed it by pinning. We still need to test {SECRET}."
    )
    for event in ("Stop", "PreCompact", "SessionEnd"):
        client.hook(event)
    assert SECRET not in stored(client)
    client.bash("make", "PostToolUse")
    assert client.rows(OBSERVED) == [("make", "")]
    assert client.log == ""


def test_a_conversation_off_the_record_keeps_only_what_is_asked_for(client):
    client.bash(f"git commit -m {SECRET}", "PostToolUse")
    say(client, "Don't save anything from this conversation")
    client.hook("Stop")
    assert say(client, f"Always use {SECRET} for builds") is None
    client.bash(f"git commit -m {SECRET}", "PostToolUse")
    say(client, "Remember that staging is shared with QA")
    client.hook("Stop")
    assert list(client.memories) == ["staging is shared with QA"]
    assert SECRET not in stored(client)


@pytest.mark.parametrize(
    "prompt",
    [f"Remember that the vendor is {SECRET}", "No, we use npm here, not pnpm", "No, we use pnpm here, not npm"],
)
def test_a_capture_is_taken_back(client, prompt):
    say(client, "We use pnpm here, not npm")
    before = notes(client)
    say(client, prompt)
    assert notes(client) != before
    assert say(client, "Oops, don't save that") == "graphify took back what it saved from your last prompt"
    client.hook("PreCompact")
    assert notes(client) == before
    assert SECRET not in stored(client)
    assert say(client, "don't save that") is None
    assert client.log == ""


def test_a_capture_that_still_waits_is_taken_back(client, monkeypatch):
    monkeypatch.setattr(jobs, "start_worker", lambda root: None)
    say(client, f"Remember that the vendor is {SECRET}")
    say(client, "don't save that")
    client.hook("Stop")
    client.work()
    assert SECRET not in stored(client)


def test_an_older_capture_is_not_taken_back(client):
    say(client, "Remember that staging is shared with QA")
    say(client, "Draft a reply to the vendor")
    assert say(client, "don't save that") is None
    assert list(client.memories) == ["staging is shared with QA"]


def test_what_is_noted_is_what_is_stored(client):
    contacts = "support is at help@example.org or +44 20 7946 0958"
    assert say(client, f"Remember that {contacts}") == f"graphify noted: {contacts}"
    told = say(client, "Remember that the staging password is Tr0ub4dor-3x")
    assert told == "graphify noted: The staging password is [redacted] (left out: password)"
    assert set(client.memories) == {contacts, "The staging password is [redacted]"}


def test_a_scan_drops_contact_details(client):
    client.said("assistant", "The cause was the alias of ann@example.org. I fixed it by removing the alias.")
    client.hook("Stop")
    assert list(client.memories) == ["The cause was the alias of [redacted]. I fixed it by removing the alias."]


def test_commands_keep_contact_details(client, cli):
    for number, command in enumerate([["remember"], ["journal"], ["wiki", "Support"], ["tasks", "add"]]):
        assert cli(*command, f"Write to help{number}@example.org").status == 0
        assert f"Write to help{number}@example.org" in stored(client)


def test_nothing_is_called_noted_while_the_vault_is_missing(client, monkeypatch):
    monkeypatch.setattr(jobs, "start_worker", lambda root: None)
    client.vault.root.rename(client.vault.root.with_name("away"))
    assert say(client, "Remember that staging is shared with QA").startswith("graphify could not save this yet")
    assert client.rows("SELECT kind FROM jobs") == [("prompt",)]
