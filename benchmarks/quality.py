"""Recall@2/5/10 on each question set: plain BM25, and graphify without the graph, with it, and with vectors too.

Also how often a question gets no hits, in its own vault and in another's.
"""

import json
import random
import re
import sqlite3
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from bench import Bench, print_table, say, with_model
from graphify import Vault

Ranker = Callable[[Path, str], list[str]]
CUTS = (2, 5, 10)
HELD_OUT = "black-sun-lodge, held out"
_GUESTS = 250  # questions of a set that are put to another's vault


class QuestionSet(NamedTuple):
    folder: Path  # holds a folder for each vault
    questions: list[dict[str, Any]]

    @property
    def vaults(self) -> list[Path]:
        return sorted({self.folder / question["vault"] for question in self.questions})

    def score(self, rank: Ranker) -> dict[int, float]:
        """The share of a question's gold notes among the top k, in percent."""
        answers = [
            (
                {unicodedata.normalize("NFC", path) for path in one["gold"]},
                rank(self.folder / one["vault"], one["query"]),
            )
            for one in self.questions
        ]
        return {k: 100 * mean(len(gold & set(ranked[:k])) / len(gold) for gold, ranked in answers) for k in CUTS}


def question_sets(bench: Bench, folder: str) -> dict[str, QuestionSet]:
    help_questions = _rows(Path(__file__).with_name("help_en_questions.jsonl"))
    held_out = _rows(Path(__file__).with_name("held_out_questions.jsonl"))
    return {
        "locomo-dev": _written(bench, "locomo-dev", f"{folder}/locomo"),
        "2wiki-dev": _written(bench, "2wiki-dev", f"{folder}/2wiki"),
        "help-en": QuestionSet(bench.unpack("vaults/help.tar.xz"), help_questions),
        HELD_OUT: QuestionSet(bench.unpack("obsidian/black-sun-lodge.tar.xz") / "black-sun-lodge", held_out),
    }


def seeded_sample(questions: list[dict[str, Any]], size: int) -> list[dict[str, Any]]:
    return random.Random(1).sample(questions, min(size, len(questions)))


def embed(sets: dict[str, QuestionSet]) -> None:
    for name, questions in sets.items():
        say(f"Embedding {name}")
        for vault in questions.vaults:
            Vault(vault).embed()


def measure(bench: Bench) -> None:
    plain = question_sets(bench, "recall")
    sets = plain | {"locomo-dev, a note per speaker": _with_speakers(_written(bench, "locomo-dev", "speakers"))}
    say("Asking without vectors")
    scores = {name: [one.score(rank) for rank in (_bm25, _no_graph, _recall)] for name, one in sets.items()}
    _off_topic(bench, plain, "without vectors")
    _recall.cache_clear()
    with with_model():
        embed(sets)
        say("Asking with vectors")
        for name, questions in sets.items():
            scores[name].append(questions.score(_recall))
        _off_topic(bench, plain, "with vectors")
    print_table(
        ["Recall@2 / @5 / @10", "Plain BM25", "`--no-graph`", "graphify", "With vectors"],
        [
            [name, *(" / ".join(f"{value:.1f}" for value in one.values()) for one in row)]
            for name, row in scores.items()
        ],
    )
    locomo, wiki, help_en, _, speakers = scores.values()
    for name, value, least in (
        ("locomo-dev recall@5", locomo[2][5], 86.7),
        ("2wiki-dev recall@5", wiki[2][5], 98),
        ("help-en recall@5", help_en[2][5], 67.5),
        ("2wiki-dev recall@2", wiki[2][2], 83),
        ("locomo-dev recall@5 with vectors", locomo[3][5], 90),
        ("2wiki-dev recall@5 with vectors", wiki[3][5], 98),
        ("help-en recall@5 with vectors", help_en[3][5], 82),
        ("Change in locomo-dev recall@5 from a note per speaker", speakers[2][5] - locomo[2][5], -1),
        ("Change in help-en recall@5 from the graph", help_en[2][5] - help_en[1][5], 0),
    ):
        bench.target(name, f"{value:.1f}", f"at least {least}", round(value, 1) >= least)


def _off_topic(bench: Bench, sets: dict[str, QuestionSet], how: str) -> None:
    """Put one set's questions to another's vault, where the right answer is no hits."""
    say(f"Asking off-topic questions {how}")
    silent = {}
    for host, own in sets.items():
        for guest, other in sets.items():
            if guest == host:
                asked = [(own.folder / one["vault"], one["query"]) for one in own.questions]
            else:
                asked = [(own.vaults[0], one["query"]) for one in seeded_sample(other.questions, _GUESTS)]
            silent[host, guest] = mean(not _recall(*one) for one in asked)
    print_table(
        [f"No hits {how}, in the vault of", *(f"{name} questions" for name in sets)],
        [[host, *(f"{silent[host, guest]:.1%}" + " (own)" * (guest == host) for guest in sets)] for host in sets],
    )
    tuned = {pair: share for pair, share in silent.items() if HELD_OUT not in pair}
    worst = min(share for (host, guest), share in tuned.items() if host != guest)
    lost = max(share for (host, guest), share in tuned.items() if host == guest)
    bench.target(f"No hits in the worst pairing, {how}", f"{worst:.1%}", "at least 75%", worst >= 0.75)
    bench.target(f"No hits for a set's own questions, {how}", f"{lost:.1%}", "at most 2%", lost <= 0.02)


@cache
def _recall(vault: Path, query: str) -> list[str]:
    return [hit.path for hit in Vault(vault).recall(query, k=max(CUTS))]


def _no_graph(vault: Path, query: str) -> list[str]:
    return [hit.path for hit in Vault(vault).recall(query, k=max(CUTS), graph=False)]


def _bm25(vault: Path, query: str) -> list[str]:
    """SQLite's own ranking of whole notes, each with its file name in front."""
    wanted = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    rows = _whole_notes(vault).execute("SELECT path FROM notes(?) ORDER BY rank LIMIT ?", [wanted, max(CUTS)])
    return [path for (path,) in rows]


@cache
def _whole_notes(vault: Path) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5 (path UNINDEXED, text, tokenize = 'porter unicode61')")
    for file in sorted(vault.rglob("*.md")):
        path = unicodedata.normalize("NFC", file.relative_to(vault).as_posix())
        db.execute("INSERT INTO notes VALUES (?, ?)", [path, f"{file.stem}\n{file.read_text(encoding='utf-8')}"])
    return db


def _written(bench: Bench, name: str, folder: str) -> QuestionSet:
    source = bench.shared / "data" / "recall" / name
    for note in _rows(source / "notes.jsonl"):
        file = bench.scratch / folder / note["vault"] / note["path"]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(note["text"], encoding="utf-8")
    return QuestionSet(bench.scratch / folder, _rows(source / "questions.jsonl"))


def _with_speakers(questions: QuestionSet) -> QuestionSet:
    """Every conversation then mentions two notes that are named in nearly every question, and answer none."""
    for vault in questions.vaults:
        text = "\n".join(file.read_text(encoding="utf-8") for file in vault.glob("*.md"))
        for speaker in set(re.findall(r"^([A-Z][a-z]+): ", text, re.MULTILINE)):
            (vault / f"{speaker}.md").write_text(f"# {speaker}\n\n{speaker} is a friend.\n", encoding="utf-8")
    return questions


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]
