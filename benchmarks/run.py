"""Measure graphify against its targets, and print Markdown tables. docs/benchmarks.md explains the method."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import agreement
import asking
import browsing
import capturing
import codebase
import hooks
import importing
import linting
import meaning
import mentioning
import names
import nights
import offering
import pushing
import quality
import scale
import serving
import speed
import suggesting
import writing
from bench import REPOSITORY, Bench

PARTS = {
    "agreement": agreement.measure,
    "speed": speed.measure,
    "scale": scale.measure,
    "codebase": codebase.measure,
    "recall": quality.measure,
    "meaning": meaning.measure,
    "related": suggesting.measure,
    "mentions": mentioning.measure,
    "ask": asking.measure,
    "names": names.measure,
    "lint": linting.measure,
    "writing": writing.measure,
    "browsing": browsing.measure,
    "hooks": hooks.measure,
    "offers": offering.measure,
    "capture": capturing.measure,
    "import": importing.measure,
    "nightly": nights.measure,
    "serving": serving.measure,
    "neo4j": pushing.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--shared", type=Path, default=REPOSITORY.parent / "shared", help="has data/ and tools/")
    options = parser.parse_args()
    if not PARTS.keys() >= set(options.parts):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if not (options.shared / "data").is_dir():
        parser.error(f"{options.shared}: has no data folder; pass --shared")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    # A hook's worker may still be writing there when its part ends.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["GRAPHIFY_HOME"] = f"{scratch}/home"
        os.environ.pop("GRAPHIFY_MODELS", None)  # with a model at hand, every recall would use vectors
        bench = Bench(options.shared.resolve(), Path(scratch))
        for name in options.parts or PARTS:
            PARTS[name](bench)
    return bench.report()


if __name__ == "__main__":
    raise SystemExit(main())
