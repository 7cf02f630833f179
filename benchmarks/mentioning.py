"""How many mentions are right? A seeded sample from four vaults, against the labels in mention_labels.jsonl."""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bench import Bench, print_table, say
from graphify import Vault

SEED = 6
PER_VAULT = 50
LABELS = Path(__file__).with_name("mention_labels.jsonl")
VAULTS = {  # each one's archive, and its folder there
    "hub": ("vaults/hub.tar.xz", "hub"),
    "help-en": ("vaults/help.tar.xz", "help-en"),
    "help-zh": ("vaults/help.tar.xz", "help-zh"),
    "black-sun-lodge": ("obsidian/black-sun-lodge.tar.xz", "black-sun-lodge/vault"),
}


class Mention(NamedTuple):
    vault: str
    path: str
    line: int
    target: str


def measure(bench: Bench) -> None:
    labels = _labels()
    rows = []
    right = 0
    for name, (archive, folder) in VAULTS.items():
        say(f"Finding the mentions in {name}")
        sentences = mentions_in(name, bench.unpack(archive) / folder)
        drawn = sample(list(sentences))
        unlabelled = [mention for mention in drawn if mention not in labels]
        for mention in unlabelled:
            print(f"No label, so counted as wrong: {json.dumps(mention._asdict(), ensure_ascii=False)}")
            print(f"    {sentences[mention]}")
        right_here = sum(labels.get(mention, False) for mention in drawn)
        right += right_here
        rows.append([name, f"{len(sentences):,}", f"{right_here} of {len(drawn)}", str(len(unlabelled))])
    print_table(["Vault", "Mentions", "Right", "With no label"], rows)
    share = right / (PER_VAULT * len(VAULTS))
    bench.target("Mentions that are right", f"{share:.1%}", "at least 92%", share >= 0.92)


def mentions_in(name: str, folder: Path) -> dict[Mention, str]:
    """Return the sentence of each mention of one note by another."""
    graph = Vault(folder).graph()
    return {
        Mention(name, source, int(link["source_location"].removeprefix("L")), target): link["context"]
        for source, target, link in graph.edges(data=True)
        if link["relation"] == "mentions" and graph.nodes[source]["kind"] == graph.nodes[target]["kind"] == "note"
    }


def sample(mentions: list[Mention]) -> list[Mention]:
    """Draw by hash, so that a change to the rules leaves most of the sample, and its labels, in place."""
    return sorted(mentions, key=lambda one: sha256(f"{SEED}\n{one.path}\n{one.target}".encode()).digest())[:PER_VAULT]


def _labels() -> dict[Mention, bool]:
    rows = map(json.loads, LABELS.read_bytes().splitlines())
    return {Mention(row["vault"], row["path"], row["line"], row["target"]): row["right"] for row in rows}
