"""The installed networkx package as a code base: whole processes beside graphifyy, and call edges against jedi."""

import json
import os
import random
import shutil
import tempfile
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from bench import REPOSITORY, Bench, print_table, say
from calls import SAMPLE, compare
from graphify import Vault
from speed import PEER, cold_run
from tool import SETTLE, Tool

PACKAGES = ("networkx", "rich", "httpx", "jinja2")  # the targets are for the first
TURNS = 5


def measure(bench: Bench) -> None:
    _speed(bench)
    rows = []
    for name in PACKAGES:
        say(f"Asking jedi about {name}")
        folder = _copy(bench, name)
        found = compare(folder, Vault(folder).graph())
        shares = [f"{100 * share:.1f}%" for share in found]
        rows.append([f"{name} {version(name)}", *shares])
        if name == PACKAGES[0]:
            bench.target(f"Of {SAMPLE} EXTRACTED calls, jedi agrees", shares[0], "95%", found.agreed >= 0.95)
    print_table(["Package", "jedi agrees", "It has no answer", "Its calls found", "With matches by name"], rows)


def _speed(bench: Bench) -> None:
    ours = Tool(bench, "graphify-code", f"{REPOSITORY}[code]", _copy(bench, PACKAGES[0]))
    peer = Tool(bench, "graphifyy", PEER, _copy(bench, PACKAGES[0]))
    time.sleep(SETTLE)
    say("Timing builds, which takes minutes")
    turns = [
        (cold_run(ours, "build").seconds, cold_run(peer, "update").seconds, *_edits(ours, peer, turn))
        for turn in range(TURNS)
    ]
    cold, peer_cold, edit, peer_edit = map(median, zip(*turns, strict=True))
    rows = []
    for name, own, other, wanted in (("cold", cold, peer_cold, 4), ("after one new function", edit, peer_edit, 10)):
        rows.append([f"Build, {name}", f"{own:.2f} s", f"{other:.1f} s"])
        bench.target(f"networkx, {name}", f"{other / own:.1f} times faster", f"{wanted} times", other / own >= wanted)
    rows += zip(("Nodes", "Edges", "Files written"), _written(ours), _written(peer), strict=True)
    rows.append(["Load average at the end", f"{os.getloadavg()[1]:.1f}", ""])
    print_table([PACKAGES[0], "graphify", PEER.replace("==", " ")], rows)


def _copy(bench: Bench, package: str) -> Path:
    installed = Path(find_spec(package).origin).parent
    folder = Path(tempfile.mkdtemp(dir=bench.scratch)) / package
    return shutil.copytree(installed, folder, ignore=shutil.ignore_patterns("__pycache__"))


def _edits(ours: Tool, peer: Tool, seed: int) -> list[float]:
    """Each tool's time after the same edit, which its graph must then show."""
    path = random.Random(seed).choice(sorted(ours.vault.rglob("*.py"))).relative_to(ours.vault)
    times, name = [], f"added_in_turn_{seed}"
    for tool, command in ((ours, "build"), (peer, "update")):
        with (tool.vault / path).open("a", encoding="utf-8") as file:
            file.write(f"\n\ndef {name}():\n    import networkx as nx\n\n    return nx.path_graph(3)\n")
        times.append(tool.run(command, ".").seconds)
        if name not in (tool.vault / "graphify-out" / "graph.json").read_text(encoding="utf-8"):
            raise SystemExit(f"{tool.program} missed the edit of {path}")
    return times


def _written(tool: Tool) -> tuple[str, str, str]:
    out = tool.vault / "graphify-out"
    graph = json.loads((out / "graph.json").read_bytes())
    files = [file for file in sorted(out.iterdir()) if file.is_file() and not file.name.startswith(".")]
    sizes = ", ".join(f"{file.name} ({file.stat().st_size / 1e6:.1f} MB)" for file in files)
    return f"{len(graph['nodes']):,}", f"{len(graph['links']):,}", sizes
