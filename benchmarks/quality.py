"""Recall@2/5/10 on each question set: plain BM25, and graphify without the graph, with it, and with vectors too."""

import json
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
    return {
        "locomo-dev": _written(bench, "locomo-dev", f"{folder}/locomo"),
        "2wiki-dev": _written(bench, "2wiki-dev", f"{folder}/2wiki"),
        "help-en": QuestionSet(bench.unpack("vaults/help.tar.xz"), help_questions),
    }


def measure(bench: Bench) -> None:
    sets = question_sets(bench, "recall")
    sets["locomo-dev, a note per speaker"] = _with_speakers(_written(bench, "locomo-dev", "speakers"))
    _off_topic(sets)
    scores = {}
    for name, questions in sets.items():
        say(f"Asking {name}")
        scores[name] = [questions.score(rank) for rank in (_bm25, _no_graph, _recall)]
        with with_model():
            for vault in questions.vaults:
                Vault(vault).embed()
            scores[name].append(questions.score(_recall))
    print_table(
        ["Recall@2 / @5 / @10", "Plain BM25", "`--no-graph`", "graphify", "With vectors"],
        [
            [name, *(" / ".join(f"{value:.1f}" for value in one.values()) for one in row)]
            for name, row in scores.items()
        ],
    )
    locomo, wiki, help_en, speakers = scores.values()
    for name, value, least in (
        ("locomo-dev recall@5", locomo[2][5], 86),
        ("2wiki-dev recall@5", wiki[2][5], 96),
        ("2wiki-dev recall@2", wiki[2][2], 83),
        ("locomo-dev recall@5 with vectors", locomo[3][5], 87),
        ("Change in locomo-dev recall@5 from a note per speaker", speakers[2][5] - locomo[2][5], -1),
        ("Change in help-en recall@5 from the graph", help_en[2][5] - help_en[1][5], 0),
    ):
        bench.target(name, f"{value:.1f}", f"at least {least}", value >= least)


def _off_topic(sets: dict[str, QuestionSet]) -> None:
    """Put one set's questions to another's vault, where the right answer is no hits."""
    say("Asking off-topic questions")
    names, rows = ["locomo-dev", "2wiki-dev", "help-en"], []
    for host in names:
        row = [host]
        for guest in names:
            own, questions = guest == host, sets[guest].questions
            asked = [
                (sets[host].folder / one["vault"] if own else sets[host].vaults[0], one["query"]) for one in questions
            ]
            row.append(f"{mean(not _recall(*one) for one in asked):.1%}" + (" (own)" if own else ""))
        rows.append(row)
    print_table(["No hits, in the vault of", *(f"{name} questions" for name in names)], rows)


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
