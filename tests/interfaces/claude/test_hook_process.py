"""The hooks as the client runs them: whole processes, which must never fail."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from graphify.index.database import connect
from graphify.interfaces.claude.hooks import EVENTS
from graphify.settings import find_vault
from graphify.support.buffer import buffer_file, open_buffer
from graphify.support.folders import vault_folder
from graphify.support.project_bindings import Binding, bindings_file, bindings_text

BASH = {"tool_name": "Bash", "tool_input": {"command": "npm test"}, "session_id": "one"}


def run(*arguments, given=b"", options=()):
    given = given if isinstance(given, bytes) else json.dumps(given).encode()
    command = [sys.executable, *options, "-m", "graphify", "hook", *arguments]
    return subprocess.run(command, input=given, capture_output=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "given", "logged"),
    [
        ([], b"{}", "no event"),
        (["Nonsense", "--what"], b"{}", "no event"),
        (["Stop"], b"", "not JSON"),
        (["PreToolUse"], b"\xff\xfe\x00", "not JSON"),
        (["UserPromptSubmit"], b"[" * 100_000, "not JSON"),
        (["PostToolUse"], b"[]", "not a JSON object"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_exit_0_and_a_line_in_the_log(client, arguments, given, logged):
    done = run(*arguments, given=given)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert logged in client.log


def test_a_missing_vault_is_told_to_the_user(client):
    done = run("SessionStart", "--vault=nowhere", given=b"{}")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "nowhere is missing, so new notes are waiting" in json.loads(done.stdout)["systemMessage"]


KEYS = st.sampled_from(["command", "file_path", "edits", "stdout", "type", "text", "content"])
ANY = st.recursive(
    st.none() | st.integers() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


def test_fields_of_any_shape_are_no_error(client):
    @given(st.sampled_from(list(EVENTS)[:5]), st.sampled_from(["Bash", "Edit", "mcp__a__b"]), ANY, ANY)
    def check(event, tool, one, other):
        client.hook(event, True, tool_name=tool, tool_input=one, tool_response=other, prompt=other, session_id=one)
        assert client.log == ""

    check()


def test_a_locked_vault_holds_no_hook_up_and_the_worker_writes_afterwards(client):
    client.vault.remember("We use pnpm here, not npm", type="correction")
    client.context()
    with FileLock(vault_folder("state", client.vault.root) / "write.lock"):
        assert run("UserPromptSubmit", given={"prompt": "Always sort the imports"}).stdout
        with closing(connect(vault_folder("cache", client.vault.root) / "index.sqlite")) as index:
            index.execute("BEGIN IMMEDIATE")
            assert b"We use pnpm" in run("PreToolUse", given=BASH).stdout
        assert len(client.memories) == 1
    for _ in range(300):
        if not client.rows("SELECT 1 FROM jobs"):
            break
        time.sleep(0.1)
    assert "Always sort the imports" in client.memories


def test_hooks_side_by_side_lose_nothing(client):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: run("PostToolUse", given=BASH), range(16)))
    assert (client.rows("SELECT count(*) FROM observations"), client.log) == ([(16,)], "")


def test_capture_imports_nothing_heavy(client):
    imported = run("PostToolUse", given=BASH, options=["-X", "importtime"]).stderr.decode()
    assert "graphify.support.buffer" in imported
    assert [name for name in ("argparse", "yaml", "networkx", "mcp", "httpx") if f" {name}\n" in imported] == []


def test_a_damaged_buffer_is_set_aside_and_a_newer_one_left_alone(client):
    buffer_file(client.vault.root).write_bytes(b"not a database" * 100)
    client.bash("ls", "PostToolUse")
    assert len(client.rows("SELECT 1 FROM observations")) == 1
    assert len(list(buffer_file(client.vault.root).parent.glob("buffer-damaged-*"))) == 1
    with closing(open_buffer(client.vault.root)) as buffer:
        buffer.execute("PRAGMA user_version = 99")
    client.bash("ls", "PostToolUse")
    assert "newer graphify" in client.log


def test_a_damaged_index_is_made_again(client):
    client.vault.remember("We use pnpm here, not npm", type="correction")
    (vault_folder("cache", client.vault.root) / "index.sqlite").write_bytes(b"rubbish" * 999)
    assert "We use pnpm" in str(client.hook("PreToolUse", **BASH))


def test_a_worktree_has_the_vault_of_its_main_checkout(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    (tree / ".git").write_text(f"gitdir: {tmp_path}/main/.git/worktrees/tree\n")
    (tmp_path / "main/.git/worktrees/tree").mkdir(parents=True)
    (tmp_path / "main/.git/worktrees/tree/commondir").write_text("../..\n")
    bindings_file().parent.mkdir()
    bindings_file().write_text(bindings_text({os.path.realpath(tmp_path / "main"): Binding("/notes")}))
    assert (find_vault(folder=tree / "src").as_posix(), find_vault(folder=tmp_path)) == ("/notes", None)
