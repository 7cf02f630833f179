"""What the benchmarks share: the data, a scratch folder and the table of targets."""

import os
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


class Bench:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.scratch = shared, scratch
        self._targets: list[tuple[str, str, str, str]] = []

    def unpack(self, archive: str) -> Path:
        """A new copy each time."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        with tarfile.open(self.shared / "data" / archive) as files:
            files.extractall(folder, filter="data")
        return folder

    def target(self, measure: str, result: str, target: str, met: bool) -> None:
        self._targets.append((measure, result, target, "yes" if met else "NO"))

    def report(self) -> int:
        print_table(["Measure", "Result", "Target", "Met"], self._targets)
        return int(any(met != "yes" for *_, met in self._targets))


@contextmanager
def with_model() -> Iterator[None]:
    """Within this, graphify finds the embedding models that earlier runs fetched."""
    os.environ["GRAPHIFY_MODELS"] = str(REPOSITORY / ".cache" / "models")
    try:
        yield
    finally:
        del os.environ["GRAPHIFY_MODELS"]


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in (heading, ["---"] * len(heading), *rows)]
    print("", *lines, sep="\n", flush=True)


def say(doing: str) -> None:
    print(f"{doing}…", file=sys.stderr, flush=True)
