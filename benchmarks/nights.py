"""The nightly run without a model, on 10,000 and on 100,000 observations."""

import json
import random
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench import REPOSITORY, Bench, print_table, say
from tool import Tool

_SIZES = (10_000, 100_000)
_LOG = "".join(f"tests/test_part_{number}.py ........ [{number}%]\n" for number in range(45))
_ROUTINE = ("git status", "ls src", "grep -rn total src", "git diff", "pytest -q", "cat README.md")
_ERRORS = ("AssertionError", "KeyError", "TypeError", "ValueError", "TimeoutError")


def measure(bench: Bench) -> None:
    ours, runs, rows = Tool(bench, "graphify", str(REPOSITORY), bench.scratch), [], []
    for size in _SIZES:
        say(f"Timing {size:,} observations")
        vault = bench.scratch / f"night{size}"
        ours.run("init", str(vault))
        fill(ours, vault, size)
        runs.append(run := ours.run("nightly", "--vault", str(vault), weigh=True))
        notes = len(list(vault.glob("40-MEMORY/auto/*/*.md")))
        rows.append([f"{size:,}", f"{notes:,}", f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB"])
    print_table(["Observations", "Notes", "Time", "Peak memory"], rows)
    ratio, peak = runs[1].seconds / runs[0].seconds, runs[1].megabytes
    bench.target("Ten times the observations", f"{ratio:.1f} times", "at most 12", ratio <= 12)
    bench.target("Peak memory of the nightly run", f"{peak:.0f} MB", "under 500", peak < 500)


def fill(ours: Tool, vault: Path, size: int) -> None:
    """One observation comes through the hook, which makes the buffer."""
    event = json.dumps({"tool_name": "Bash", "tool_input": {"command": "ls"}}).encode()
    subprocess.run([ours.program, "hook", "PostToolUse", "--vault", vault], input=event, env={"HOME": str(ours.home)})
    with closing(sqlite3.connect(next(ours.home.rglob(f"{vault.name}-*/buffer.sqlite")))) as buffer, buffer:
        buffer.execute("DELETE FROM observations")
        buffer.executemany("INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", observations(vault, size))


def observations(vault: Path, size: int) -> Iterator[tuple[object, ...]]:
    """Conversations of 200 calls in five projects. About one call in forty is a failure that is then mended."""
    chance, clock, planned = random.Random(1), 1.77e9, []
    for number in range(size):
        name = f"{chance.choice(['cart', 'auth', 'mail', 'stock', 'report'])}_{chance.randrange(300)}"
        edit = ("Edit", f"src/{name}.py", f"- return total\n+ return round(total, {chance.randrange(99)})", 0)
        if not planned and chance.random() < 0.028:
            error = f"E   {chance.choice(_ERRORS)}: case {chance.randrange(999)}\nFAILED tests/test_{name}.py::test_it"
            planned = [("Bash", "pytest", _LOG, 0), edit, ("Bash", f"pytest tests/test_{name}.py", _LOG + error, 1)]
        routine = edit if chance.random() < 0.05 else ("Bash", chance.choice(_ROUTINE), _LOG, 0)
        clock += 300 if chance.random() < 0.03 else 8
        folder = vault.with_name(f"project{number // 200 % 5}")
        yield (f"o{number:016x}", f"s{number // 200}", clock, str(folder), *(planned.pop() if planned else routine))
