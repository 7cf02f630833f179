"""A disk that is really full or read-only: a small one, mounted where only the test's processes see it."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.integration

COMMANDS = [
    "build --out $DISK/out --obsidian",
    "remember 'Never push to main' --type correction",
    "journal 'Filled the disk'",
    "wiki deploys 'They run on Fridays.'",
    "tasks add 'Free some space'",
    "recall sessions",
    "ask 'where do sessions live?'",
    "nightly",
    "hook PostToolUse",
]
NOTE = "Sessions live in [[Redis]].\n"
EVENT = {"session_id": "one", "cwd": "/", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": {}}


def on_a_small_disk(tmp_path, home, trouble, relief):
    """Runs the commands before, in and after the trouble. Gives each one's status and errors, and the notes."""
    (disk := tmp_path / "disk").mkdir()
    Path("event.json").write_text(json.dumps(EVENT))

    def commands(phase):
        return "\n".join(
            f"{shlex.quote(sys.executable)} -m graphify {command} <event.json >/dev/null 2>{phase}-{number}.err;"
            f" echo $? >{phase}-{number}.status"
            for number, command in enumerate(COMMANDS)
        )

    script = f"""
        export DISK={shlex.quote(str(disk))}; export GRAPHIFY_VAULT=$DISK/vault GRAPHIFY_HOME={home}
        mount -t tmpfs -o size=8m tmpfs $DISK || exit 1
        mkdir -p $DISK/vault/.obsidian; printf %s {shlex.quote(NOTE)} >$DISK/vault/Sessions.md
        {shlex.quote(sys.executable)} -m graphify journal 'The day begins'
        {trouble}
        {commands("during")}
        {relief}
        {commands("after")}
        cp -r $DISK/vault .
    """
    subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", script], check=True, capture_output=True)
    return [
        {
            command.split()[0]: (
                int(Path(f"{phase}-{number}.status").read_text()),
                Path(f"{phase}-{number}.err").read_text(),
            )
            for number, command in enumerate(COMMANDS)
        }
        for phase in ("during", "after")
    ]


def check(during, after, cause):
    for command, (status, errors) in during.items():
        assert "Traceback" not in errors and "unexpected" not in errors, (command, errors)
        assert status == 0 or (status == 1 and errors.splitlines()[-1].startswith("error: /")), (command, errors)
        assert status == 0 or any(word in errors for word in cause), (command, errors)
    assert during["hook"][0] == 0 and during["remember"][0] == 1
    assert after == dict.fromkeys(after, (0, ""))
    assert Path("vault/Sessions.md").read_text() == NOTE
    (journal,) = Path("vault").glob("20-JOURNAL/**/*.md")
    assert [journal.read_text().count(entry) for entry in ("The day begins", "Filled the disk")] == [1, 1]


@pytest.mark.parametrize("spare", [0, 40])
def test_a_full_disk(tmp_path, spare):
    fill = f"cat /dev/zero >$DISK/filler; truncate -s -{spare}K $DISK/filler"
    check(*on_a_small_disk(tmp_path, "$DISK/home", fill, "rm $DISK/filler"), ["No space left", "disk is full"])


def test_a_read_only_vault_can_still_be_read(tmp_path):
    during, after = on_a_small_disk(
        tmp_path, "$PWD/home", "mount -o remount,bind,ro $DISK", "mount -o remount,bind,rw $DISK"
    )
    check(during, after, ["Read-only file system", "is read-only, so it is left alone"])
    assert during["recall"] == during["ask"] == (0, "")
