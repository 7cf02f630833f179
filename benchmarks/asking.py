"""How often `ask`, with no model, answers when the vault has the answer, and declines when it has not."""

import random
from pathlib import Path
from statistics import mean
from typing import Any

from bench import Bench, print_table, say
from graphify.analysis.ask import ask
from quality import question_sets

_SAMPLE = 120


def measure(bench: Bench) -> None:
    sets, rows = question_sets(bench, "ask"), []
    for name, own in sets.items():
        say(f"Asking {name}")
        asked = [(own.folder / one["vault"], one) for one in _sample(own.questions)]
        answers = [(cited, one["gold"]) for vault, one in asked if (cited := _cited(vault, one["query"]))]
        others = _sample([one for other, questions in sets.items() if other != name for one in questions.questions])
        shares = (
            len(answers) / len(asked),
            mean(not set(cited).isdisjoint(gold) for cited, gold in answers),
            mean(not _cited_without_gold(vault, one) for vault, one in asked),
            mean(not _cited(own.vaults[0], one["query"]) for one in others),
        )
        rows.append([name, *(f"{share:.0%}" for share in shares)])
    print_table(["", "Answered", "Of those, citing a gold note", "Declined, gold removed", "Declined, off topic"], rows)


def _sample(questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return random.Random(1).sample(questions, min(_SAMPLE, len(questions)))


def _cited(vault: Path, question: str) -> list[str]:
    return [one.path for one in ask(vault, question, use_model=False).citations]


def _cited_without_gold(vault: Path, question: dict[str, Any]) -> list[str]:
    texts = {vault / path: (vault / path).read_bytes() for path in question["gold"]}
    for file in texts:
        file.unlink()
    cited = _cited(vault, question["query"])
    for file, text in texts.items():
        file.write_bytes(text)
    return cited
