"""Do we find the links and tags that Obsidian finds?"""

import subprocess
import sys
from pathlib import Path

from bench import Bench, say
from graphify import Vault


def measure(bench: Bench) -> None:
    def score(measure: str, target: str, *arguments: str | Path) -> None:
        command = [sys.executable, bench.shared / "tools" / "agreement.py", *arguments]
        run = subprocess.run(command, capture_output=True, text=True)
        bench.target(measure, (run.stdout or run.stderr).splitlines()[-1], target, run.returncode == 0)

    say("Comparing with Obsidian")
    score("Small cases", "all", "cases", bench.shared / "data" / "obsidian" / "cases.json")
    for name in ("tasks-demo", "black-sun-lodge"):
        folder = bench.unpack(f"obsidian/{name}.tar.xz") / name
        Vault(folder / "vault").build(folder, formats=["json"])
        score(f"Obsidian's dump of {name}", "99.8%", "dump", folder / "graph.json", folder / "expected.json")
