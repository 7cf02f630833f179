"""Real processes, writing at once and killed while they write."""

import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
from notes_on_disk import TODAY, properties, text_of

from platforms import KILLED

START = """
import itertools, os, sys
from graphify import Vault
from graphify.interfaces.cli import main
root, me = sys.argv[1:]
"""


def start(vault, code, number=0):
    command = [sys.executable, "-c", START + code, str(vault.root), str(number)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def run_together(vault, code, processes):
    with ExitStack() as stack:
        started = [stack.enter_context(start(vault, code, number)) for number in range(processes)]
        printed = [line for process in started for line in process.communicate()[0].splitlines()]
    assert [process.returncode for process in started] == [0] * processes
    return printed


def memories(vault):
    return {file.relative_to(vault.root).as_posix() for file in vault.root.glob("40-MEMORY/**/*.md")}


def test_eight_processes_lose_no_memory(make_vault):
    vault, each = make_vault({}), 50
    ids = run_together(
        vault, f"for n in range({each}): print(Vault(root).remember(f'Worker w{{me}} did j{{n}}').id)", 8
    )
    assert len(set(ids)) == len(memories(vault)) == 8 * each
    assert {properties(vault, path)["id"] for path in memories(vault)} == set(ids)
    said = {re.search("Worker .*", text_of(vault, path))[0] for path in memories(vault)}
    assert said == {f"Worker w{me} did j{n}" for me in range(8) for n in range(each)}


def test_parallel_entries_and_reinforcements_all_count(make_vault):
    vault = make_vault({})
    code = """
for n in range(4):
    assert not main(["journal", f"Entry {me}-{n}", "--agent", "me", "--global", "--vault", root])
    assert not main(["reinforce", Vault(root).remember("Use pnpm for installs").id, "--vault", root])
"""
    run_together(vault, code, 4)
    entries = re.findall(r"Entry (\S+)", text_of(vault, f"20-JOURNAL/{TODAY}_me.md"))
    assert sorted(entries) == [f"{me}-{n}" for me in range(4) for n in range(4)]
    assert [properties(vault, path)["reinforced"] for path in memories(vault)] == [31]


@pytest.mark.parametrize("step", range(6))
def test_a_kill_at_any_step_leaves_whole_notes(make_vault, cli, step):
    vault = make_vault({})
    old = vault.remember("Builds run on Jenkins")
    code = f"""
steps = itertools.count()
def watch(event, arguments):
    if event in ("os.link", "os.remove", "os.rename", "os.chmod") and "40-MEMORY" in str(arguments[0]):
        if next(steps) == {step}:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
Vault(root).remember("Builds moved to Buildkite", supersedes="{old.id}")
"""
    with start(vault, code) as process:
        assert process.wait() == KILLED
    for path in memories(vault):
        assert text_of(vault, path).endswith("]]\n")
    assert old.id in {properties(vault, path)["id"] for path in memories(vault)}
    new = vault.remember("Builds moved to Buildkite", supersedes=old.id)
    assert memories(vault) == {new.path, "40-MEMORY/archive/Builds run on Jenkins.md"}
    assert cli("forget", new.id, "--purge", "--vault", vault.root).status == 0
    assert not list(vault.root.rglob("*.tmp"))
