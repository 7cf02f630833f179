"""Secrets behind a qualified label or in a command, requests to keep nothing, and marks that are never closed."""

import pytest

from graphify.agent.observations.generated_secrets import without_generated_secrets
from graphify.analysis.lint import lint
from graphify.memory.off_record import off_record
from graphify.support.secret_filter import redact


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Password for staging: §", "Zq3x9TqLm"),
        ("**Password for the old NAS:** §", "plumjam"),
        ("Password (prod): §", "Zq1x9TqLm"),
        ("Password for https://example.org:8443: §", "Zq1x9TqLm"),
        ("Password staging: §", "Zq1x9TqLm"),
        ("| Password (prod) | § |", "Zq1x9TqLm"),
        ("PIN for the card: §", "4821"),
        ("API key for Stripe: §", "Zq2x9Tq8837aaZ"),
        ("Admin password (staging) is §", "Zq4x9TqLm"),
        ("Recovery code: §", "Zq8x-9TqL-m77a"),
        ("Backup codes: §", "48213391, 99120043"),
        ("login: admin / §", "MKf6x9Tq"),
        ("Login for the router: admin/§", "MKf6x9Tq"),
        ("passphrase: §\nnext", "MKf9 horse, battery staple"),
        ("Password: §. Use it once.", "correct horse battery staple"),
        ("Seed phrase: §", "about above absent absorb abstract absurd abuse access acid act add all"),
    ],
)
def test_a_labelled_secret_is_removed(text, secret):
    assert redact(text.replace("§", secret))[0] == text.replace("§", "[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        *("Boarding pass: LH1234", "Token: ERC-20", "Password for staging: ask Bob", "Password rules: twelve letters"),
        *("Passphrase: see the safe", "login: src/Auth2.py", "Token limit: 128000", "Recovery codes: in the safe"),
        *("Secret Santa: December2024", "Password manager: KeePass2x", "First pass on the parser: python3x"),
        "a List<private> of things",
    ],
)
def test_what_is_no_secret_stays(text):
    assert redact(text)[0] == text


@pytest.mark.parametrize(
    "command",
    [
        *("sqlcmd -U sa -P MKt1x9Tq", "our-tool --login=bob/MKt1x9Tq", "our-tool 'MKt1x9Tq'"),
        *("sudo -S apt update <<< plumjam", "echo plumjam | sudo -S ls", "htpasswd -b f bob plumjam"),
        *("SETX DEPLOY plumjam", "NET USER bob plumjam", "Op.EXE item create note=plumjam"),
        "ssh host <<EOF\nvault kv put db x=plumjam\nEOF",
    ],
)
def test_a_password_in_a_command_is_not_buffered(client, command):
    client.bash(command, "PostToolUseFailure", error=f"Error in {command}")
    kept = str(client.rows("SELECT subject, detail FROM observations"))
    assert command.split()[0].lower().removesuffix(".exe") in kept
    assert "MKt1x9Tq" not in kept
    assert "plumjam" not in kept


def test_names_paths_versions_and_hashes_stay_in_a_command():
    command = (
        "run 42605fd 3f9a1c2e-1b2c-4d5e-8f90-a1b2c3d4e5f6 /tmp/tmp.JW1TT9YVh0 pkg@1.2.0rc1 python3.12 x86_64 k8s-e2e"
        " tests/test_s3.py::TestOAuth2Login Base64Encoder HEAD~2 ed25519 2024-03-11T10:00:00Z PROJ-1234 getS3Client"
    )
    assert without_generated_secrets(command, "") == (command, "")


@pytest.mark.parametrize(
    "opening", ["Please keep this private", "Not for the notes", "Nicht speichern", "No guardes esto", "Entre nous"]
)
def test_the_agent_is_told_to_keep_nothing(client, opening):
    reply = client.hook("UserPromptSubmit", prompt=f"{opening}: always pay Bob in cash")
    assert "store nothing of it" in reply["hookSpecificOutput"]["additionalContext"]
    assert "systemMessage" not in reply
    assert not client.rows("SELECT 1 FROM jobs WHERE kind = 'prompt'")


@pytest.mark.parametrize("rule", ["Keep this method private", "Always keep the repo private", "Logs nicht speichern"])
def test_a_rule_is_on_the_record(rule):
    assert off_record(rule) is None


def test_lint_names_a_mark_that_hides_the_rest_of_a_note(tmp_path):
    notes = {
        "a": "x\nWrite 100%% here.",
        "b": "<private>x",
        "c": "List<private> <!-- %%x%%",
        "d": "<private>x</private>",
    }
    for name, text in notes.items():
        (tmp_path / f"{name}.md").write_text(text)
    assert [(one.path, one.line) for one in lint(tmp_path) if one.kind == "unclosed-mark"] == [("a.md", 2), ("b.md", 1)]
