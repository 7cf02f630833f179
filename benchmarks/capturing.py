"""Which prompts the rules capture, against their labels."""

import json

from bench import REPOSITORY, Bench, print_table
from graphify.agent.capture.prompts import captures_in


def measure(bench: Bench) -> None:
    rows = []
    for name in ("tuning", "varied", "held-out"):
        lines = (REPOSITORY / "benchmarks" / "prompts" / f"{name}.jsonl").read_bytes().splitlines()
        cases = [(case["label"], captures_in(case["prompt"])) for case in map(json.loads, lines)]
        right = [label == heard[0].label for label, heard in cases if heard and label != "none"]
        precision = len(right) / sum(bool(heard) for _, heard in cases)
        recall = len(right) / sum(label != "none" for label, _ in cases)
        rows.append([name, f"{precision:.1%}", f"{recall:.1%}", f"{sum(right) / len(right):.1%}"])
    print_table(["Prompts", "Precision", "Recall", "Of those, the right type"], rows)
    bench.target("Capture precision, held out", f"{precision:.1%}", "at least 95%", precision >= 0.95)
    bench.target("Capture recall, held out", f"{recall:.1%}", "at least 70%", recall >= 0.7)
