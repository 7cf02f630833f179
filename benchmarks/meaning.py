"""A query's time with vectors beside one without, and recall in other languages by each model."""

import json
import os
import time
from pathlib import Path
from statistics import median

from bench import REPOSITORY, Bench, print_table, say, with_model
from graphify import Vault
from quality import CUTS, QuestionSet
from speed import QUERIES
from tool import SETTLE, Tool

LANGUAGES = ("help-ro", "help-tr", "help-zh")


def measure(bench: Bench) -> None:
    _time_queries(bench)
    _other_languages(bench)


def _time_queries(bench: Bench) -> None:
    plain = Tool(bench, "graphify", str(REPOSITORY), bench.unpack("vaults/hub.tar.xz") / "hub")
    embedded = plain.on(plain.vault)
    embedded.variables = {name: value for name, value in os.environ.items() if name.startswith(("HF_", "SSL_"))}
    time.sleep(SETTLE)
    plain.run("recall", "index the vault", "--vault", ".")
    say("Embedding the hub vault, which takes minutes")
    embedding = embedded.run("embed", "--vault", ".").seconds
    # The two take turns, so that a machine whose speed drifts favours neither.
    pairs = [[tool.run("recall", text, "--vault", ".").seconds for tool in (plain, embedded)] for text in QUERIES * 5]
    without, with_vectors = map(median, zip(*pairs, strict=True))
    rows = [
        ["One query, without vectors", f"{without:.2f} s"],
        ["One query, with vectors", f"{with_vectors:.2f} s"],
        ["Fetching the model and embedding every passage", f"{embedding:.0f} s"],
    ]
    print_table(["Hub vault", "Time"], rows)
    bench.target(*rows[1], "at most 0.6 s", with_vectors <= 0.6)


def _other_languages(bench: Bench) -> None:
    folder = bench.unpack("vaults/help.tar.xz")
    lines = Path(__file__).with_name("help_translated_questions.jsonl").read_bytes().splitlines()
    questions = [json.loads(line) for line in lines]
    rows = []
    for name in LANGUAGES:
        say(f"Asking {name}")
        asked = QuestionSet(folder, [one for one in questions if one["vault"] == name])
        by_words = asked.score(_recall)
        with with_model():
            Vault(folder / name).embed()
            by_meaning = asked.score(_recall)
        rows.append([name, *(" / ".join(f"{value:.1f}" for value in one.values()) for one in (by_words, by_meaning))])
        gain = by_meaning[5] - by_words[5]
        bench.target(f"Change in {name} recall@5 from vectors", f"{gain:.1f}", "at least 0", gain >= 0)
    print_table(["Recall@2 / @5 / @10", "Keywords", "With the multilingual model"], rows)


def _recall(vault: Path, query: str) -> list[str]:
    return [hit.path for hit in Vault(vault).recall(query, k=max(CUTS))]
