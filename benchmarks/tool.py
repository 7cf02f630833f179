"""A tool installed as a user would have it, in an environment of its own, and timed as a whole process."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import NamedTuple

import psutil

from bench import REPOSITORY, Bench, say

SETTLE = 2.5  # seconds; files saved more recently than this are read again to be safe


class Run(NamedTuple):
    seconds: float
    megabytes: float


class Tool:
    def __init__(self, bench: Bench, name: str, requirement: str, vault: Path) -> None:
        say(f"Installing {name}")
        environment = REPOSITORY / ".cache" / "benchmark" / name
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", requirement], check=True)
        self.program, self.vault = environment / "bin" / "graphify", vault
        self.home = Path(tempfile.mkdtemp(dir=bench.scratch))
        self.variables = {"GRAPHIFY_NO_MODEL": "1"}

    def on(self, vault: Path) -> "Tool":
        """The same program, with another vault and a home of its own."""
        other = copy(self)
        other.vault, other.home = vault, Path(tempfile.mkdtemp(dir=self.home.parent))
        return other

    def run(self, *arguments: str, weigh: bool = False, folder: Path | None = None) -> Run:
        """With `weigh`, also the peak memory of the process and its workers together."""
        # With any other environment, graphifyy looks for a chat model to call.
        environment = {"HOME": str(self.home), "PATH": str(self.program.parent), "GRAPHIFY_BACKEND": "none"}
        environment |= self.variables
        quiet, peak, start = subprocess.DEVNULL, 0, time.perf_counter()
        process = psutil.Popen(
            [self.program, *arguments], cwd=folder or self.vault, env=environment, stdout=quiet, stderr=quiet
        )
        while weigh and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, _memory_of(process))
            time.sleep(0.1)
        if process.wait():
            raise SystemExit(f"{self.program} {' '.join(arguments)} failed")
        return Run(time.perf_counter() - start, peak / 1e6)


def _memory_of(process: psutil.Process) -> int:
    """With its children's. One that has yet to start its own program shows its parent's memory, and is left out."""
    started = [child for child in process.children(recursive=True) if child.cmdline() != process.cmdline()]
    return sum(one.memory_info().rss for one in (process, *started))
