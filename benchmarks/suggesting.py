"""Does `related` find an author's own links again once they are hidden, and how long does it take?"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench import Bench, print_table, say
from graphify import Vault

TARGETS = {"help-en": 72, "black-sun-lodge": 53}
TIMED_NOTES = 30


def measure(bench: Bench) -> None:
    help_vaults = bench.unpack("vaults/help.tar.xz")
    vaults = {
        "help-en": help_vaults / "help-en",
        "black-sun-lodge": bench.unpack("obsidian/black-sun-lodge.tar.xz") / "black-sun-lodge" / "vault",
        "help-ro": help_vaults / "help-ro",
        "help-zh": help_vaults / "help-zh",
        "dataview": bench.unpack("vaults/dataview.tar.xz") / "dataview",
        "hub": bench.unpack("vaults/hub.tar.xz") / "hub",
    }
    rows = []
    for name, folder in vaults.items():
        say(f"Hiding links in {name}")
        found, hidden = _found_again(bench, folder)
        rows.append([name, found, hidden])
        if name in TARGETS:
            bench.target(f"Related notes found@10, {name}", found, str(TARGETS[name]), float(found) >= TARGETS[name])
    print_table(["Vault", "Found@10", "Hidden links"], rows)
    _compare_times(bench, Vault(vaults["hub"]))


def _found_again(bench: Bench, folder: Path) -> list[str]:
    """The percentage that was found, and the number of hidden links."""
    command = [sys.executable, bench.shared / "tools" / "related_score.py", folder]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return re.findall(r"(?<= )[\d.]+", printed)


def _compare_times(bench: Bench, vault: Vault) -> None:
    say("Timing related and recall")
    notes = sorted(node for node, kind in vault.graph().nodes(data="kind") if kind == "note")
    sample = random.Random(0).sample(notes, TIMED_NOTES)
    vault.recall("warm up")

    def milliseconds(call: Callable[[str], object]) -> float:
        times = []
        for note in sample:
            start = time.process_time()
            call(note)
            times.append(time.process_time() - start)
        return 1000 * median(times)

    related = milliseconds(vault.related)
    recall = milliseconds(lambda note: vault.recall(Path(note).stem))
    result = f"{related:.0f} ms against {recall:.0f} ms"
    bench.target("CPU time of related and of recall, hub", result, "at most twice", related <= 2 * recall)
