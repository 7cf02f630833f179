"""Whole processes on the hub vault, beside graphifyy. Each tool has its own copy of the vault."""

import json
import os
import random
import shutil
import time
from statistics import median

from bench import REPOSITORY, Bench, print_table, say
from tool import SETTLE, Run, Tool

PEER = "graphifyy==0.9.113"
QUERIES = ["how do I sync my vault with git", "plugin for spaced repetition flashcards", "dark theme for writers"]


def measure(bench: Bench) -> None:
    ours = Tool(bench, "graphify", str(REPOSITORY), bench.unpack("vaults/hub.tar.xz") / "hub")
    peer = Tool(bench, "graphifyy", PEER, bench.unpack("vaults/hub.tar.xz") / "hub")
    time.sleep(SETTLE)
    # The two take turns, so that a machine whose speed drifts favours neither.
    say("Timing first builds, which takes minutes")
    colds = [cold_run(ours, "build", weigh=False) for _ in range(3)]
    peer_cold = cold_run(peer, "update", weigh=False)
    colds += [cold_run(ours, "build", weigh=False) for _ in range(2)]
    cold = median(run.seconds for run in colds)
    say("Timing queries")
    os.sync()
    queries, peer_queries, idle = [], [], []
    for text in QUERIES * 2:
        peer_queries.append(peer.run("query", text).seconds)
        queries += [ours.run("recall", text, "--vault", ".").seconds for _ in range(3)]
        idle.append(ours.run("build", ".").seconds)
    query, peer_query, unchanged = median(queries), median(peer_queries), median(idle)
    say("Timing builds after an edit")
    times, moves = zip(*(_edit(ours, "build", seed) for seed in range(9)), strict=True)
    peer_edit, peer_moved = _edit(peer, "update", 0)
    say("Weighing first builds")  # apart from the timed ones, since watching the processes takes a share of the cores
    memory, peer_memory = cold_run(ours, "build").megabytes, cold_run(peer, "update").megabytes

    rows = []
    for name, own, other, wanted in (
        ("Cold build, all exports", cold, peer_cold.seconds, 12),
        ("Build after one new link, all exports", median(times), peer_edit, 60),
        ("Build with nothing changed (peer: cold)", unchanged, peer_cold.seconds, 200),
        ("One query", query, peer_query, 20),
    ):
        rows.append([name, f"{own:.2f} s", f"{other:.1f} s"])
        bench.target(name, f"{other / own:.1f} times faster", f"{wanted} times", other / own >= wanted)
    rows.append(["Peak memory of a cold build, all processes", f"{memory:.0f} MB", f"{peer_memory:.0f} MB"])
    rows.append(["Nodes that change community after one new link", f"{max(moves):.2f}%", f"{peer_moved:.2f}%"])
    bench.target(*rows[-2][:2], "under 600 MB", memory < 600)
    bench.target(*rows[-1][:2], "under 0.5%", max(moves) < 0.5)
    print_table(["Hub vault", "graphify", PEER.replace("==", " ")], rows)


def cold_run(tool: Tool, command: str, *, weigh: bool = True) -> Run:
    for folder in (tool.home, tool.vault / "graphify-out"):
        shutil.rmtree(folder, ignore_errors=True)
    tool.home.mkdir()
    os.sync()
    return tool.run(command, ".", weigh=weigh)


def _edit(tool: Tool, command: str, seed: int) -> tuple[float, float]:
    """The time to build after one new link, and the percentage of nodes that changed community."""
    before = _communities(tool)
    notes = sorted(path for path in tool.vault.rglob("*.md") if "graphify-out" not in path.parts)
    source, target = random.Random(seed).sample(notes, 2)
    with source.open("a", encoding="utf-8") as file:
        file.write(f"\n\nSee also [[{target.relative_to(tool.vault).with_suffix('')}]].\n")
    seconds, after = tool.run(command, ".").seconds, _communities(tool)
    return seconds, 100 * sum(after.get(node, old) != old for node, old in before.items()) / len(before)


def _communities(tool: Tool) -> dict[str, object]:
    nodes = json.loads((tool.vault / "graphify-out" / "graph.json").read_bytes())["nodes"]
    return {node["id"]: node.get("community") for node in nodes}
