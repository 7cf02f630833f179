"""Whole processes on the hub vault, beside graphifyy. Each tool has its own environment and copy of the vault."""

import json
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

from bench import REPOSITORY, Bench, print_table, say

PEER = "graphifyy==0.9.113"
QUERIES = ["how do I sync my vault with git", "plugin for spaced repetition flashcards", "dark theme for writers"]
_SETTLE = 2.5  # seconds; files saved more recently than this are read again to be safe


class Run(NamedTuple):
    seconds: float
    megabytes: float


class Tool:
    def __init__(self, bench: Bench, name: str, requirement: str) -> None:
        say(f"Installing {name}")
        environment = REPOSITORY / ".cache" / "benchmark" / name
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", requirement], check=True)
        self.program, self.home = environment / "bin" / "graphify", bench.scratch / name
        self.vault = bench.unpack("vaults/hub.tar.xz") / "hub"
        self.home.mkdir()

    def run(self, *arguments: str, weigh: bool = False) -> Run:
        """With `weigh`, also the peak memory of the process and its workers together."""
        # With any other environment, graphifyy looks for a chat model to call.
        environment = {"HOME": str(self.home), "PATH": str(self.program.parent), "GRAPHIFY_BACKEND": "none"}
        quiet, peak, start = subprocess.DEVNULL, 0, time.perf_counter()
        process = psutil.Popen([self.program, *arguments], cwd=self.vault, env=environment, stdout=quiet, stderr=quiet)
        while weigh and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        if process.wait():
            raise SystemExit(f"{self.program} {' '.join(arguments)} failed")
        return Run(time.perf_counter() - start, peak / 1e6)

    def add_link(self, seed: int) -> None:
        notes = sorted(path for path in self.vault.rglob("*.md") if "graphify-out" not in path.parts)
        source, target = random.Random(seed).sample(notes, 2)
        with source.open("a", encoding="utf-8") as file:
            file.write(f"\n\nSee also [[{target.relative_to(self.vault).with_suffix('')}]].\n")

    def communities(self) -> dict[str, object]:
        nodes = json.loads((self.vault / "graphify-out" / "graph.json").read_bytes())["nodes"]
        return {node["id"]: node.get("community") for node in nodes}

    def edit(self, seed: int, *arguments: str) -> tuple[float, float]:
        """The time to rebuild after one new link, and the percentage of nodes that changed community."""
        before = self.communities()
        self.add_link(seed)
        seconds, after = self.run(*arguments).seconds, self.communities()
        return seconds, 100 * sum(after.get(node, old) != old for node, old in before.items()) / len(before)


def measure(bench: Bench) -> None:
    ours, peer = Tool(bench, "graphify", str(REPOSITORY)), Tool(bench, "graphifyy", PEER)
    say("Timing graphify")
    time.sleep(_SETTLE)
    colds = []
    for _ in range(3):
        for folder in (ours.home, ours.vault / "graphify-out"):
            shutil.rmtree(folder, ignore_errors=True)
        colds.append(ours.run("build", ".", weigh=True))
    cold, memory = median(run.seconds for run in colds), max(run.megabytes for run in colds)
    unchanged = median(ours.run("build", ".").seconds for _ in range(9))
    query = median(ours.run("recall", text, "--vault", ".").seconds for text in QUERIES * 5)
    times, moves = zip(*(ours.edit(seed, "build", ".") for seed in range(9)), strict=True)

    say("Timing graphifyy, which takes minutes")
    peer_cold = peer.run("update", ".", weigh=True)
    peer_query = median(peer.run("query", text).seconds for text in QUERIES)
    peer_edit, peer_moved = peer.edit(0, "update", ".")

    rows = []
    for name, own, other, wanted in (
        ("Cold build, all exports", cold, peer_cold.seconds, 10),
        ("Build after one new link, all exports", median(times), peer_edit, 25),
        ("Build with nothing changed (peer: cold)", unchanged, peer_cold.seconds, 200),
        ("One query", query, peer_query, 15),
    ):
        rows.append([name, f"{own:.2f} s", f"{other:.1f} s"])
        bench.target(name, f"{other / own:.1f} times faster", f"{wanted} times", other / own >= wanted)
    rows.append(["Peak memory of a cold build, all processes", f"{memory:.0f} MB", f"{peer_cold.megabytes:.0f} MB"])
    rows.append(["Nodes that change community after one new link", f"{max(moves):.2f}%", f"{peer_moved:.2f}%"])
    bench.target(*rows[-2][:2], "under 600 MB", memory < 600)
    bench.target(*rows[-1][:2], "under 0.5%", max(moves) < 0.5)
    print_table(["Hub vault", "graphify", PEER.replace("==", " ")], rows)
