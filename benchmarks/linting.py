"""How many of lint's suggestions are right, in a seeded sample from real vaults.

`lint_labels.json` says of each sampled suggestion whether it is right. It knows them by digest, so it holds none of the
vaults' text. A suggestion that has no label yet is printed, and counts as wrong.
"""

import json
from hashlib import sha256
from pathlib import Path

from bench import REPOSITORY, Bench, print_table, say
from graphify import Finding, Vault

SEED = 1
PER_VAULT = 25
VAULTS = {
    "vaults/hub.tar.xz": ["hub"],
    "vaults/help.tar.xz": ["help-en", "help-ro", "help-tr", "help-zh"],
    "vaults/dataview.tar.xz": ["dataview"],
    "vaults/kepano.tar.xz": ["kepano"],
    "obsidian/black-sun-lodge.tar.xz": ["black-sun-lodge/vault"],
    "obsidian/tasks-demo.tar.xz": ["tasks-demo/vault"],
}


def suggestions(root: Path) -> dict[str, Finding]:
    """Return a finding for each different suggestion, by digest. The digests' order is the seeded shuffle."""
    found: dict[str, Finding] = {}
    for finding in Vault(root).lint():
        if finding.suggestion:
            identity = f"{SEED}\n{finding.kind}\n{finding.cause}\n{finding.suggestion}"
            found.setdefault(sha256(identity.encode()).hexdigest()[:12], finding)
    return dict(sorted(found.items()))


def measure(bench: Bench) -> None:
    labels = json.loads((REPOSITORY / "benchmarks" / "lint_labels.json").read_bytes())
    rows = []
    judged: list[tuple[Finding, bool]] = []
    for archive, folders in VAULTS.items():
        unpacked = bench.unpack(archive)
        for folder in folders:
            found = suggestions(unpacked / folder)
            sample = list(found)[:PER_VAULT]
            for digest in sample:
                if digest not in labels:
                    say(f"No label for {digest} in {folder}: {found[digest]}")
            verdicts = [labels.get(digest, False) for digest in sample]
            judged += zip(map(found.__getitem__, sample), verdicts, strict=True)
            rows.append([folder.removesuffix("/vault"), str(len(found)), str(len(sample)), str(sum(verdicts))])
    fixes = [is_right for finding, is_right in judged if finding.fixable]
    rows.append(["Of those, made by --fix", "", str(len(fixes)), str(sum(fixes))])
    print_table(["Vault", "Suggestions", "Sampled", "Right"], rows)
    precision = sum(is_right for _, is_right in judged) / len(judged)
    bench.target("Lint's suggestions that are right", f"{precision:.1%}", "at least 90%", precision >= 0.9)
