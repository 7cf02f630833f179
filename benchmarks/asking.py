"""How often `ask`, with no chat model, answers when the vault has the answer, and declines when it has not."""

from pathlib import Path
from statistics import mean
from typing import Any

from bench import Bench, print_table, say, with_model
from graphify.analysis.ask import ask
from quality import HELD_OUT, QuestionSet, embed, question_sets, seeded_sample

_SAMPLE = 120
_LEAST_ANSWERED = {"locomo-dev": 84, "2wiki-dev": 92, "help-en": 68}  # percent


def measure(bench: Bench) -> None:
    sets = question_sets(bench, "ask")
    _ask_each(bench, sets, "without vectors")
    with with_model():
        embed(sets)
        _ask_each(bench, sets, "with vectors")


def _ask_each(bench: Bench, sets: dict[str, QuestionSet], how: str) -> None:
    rows = []
    for name, own in sets.items():
        say(f"Asking {name} {how}")
        asked = [(own.folder / one["vault"], one) for one in seeded_sample(own.questions, _SAMPLE)]
        answers = [(cited, one["gold"]) for vault, one in asked if (cited := _cited(vault, one["query"]))]
        others = [one for other in sets if other not in (name, HELD_OUT) for one in sets[other].questions]
        answered = len(answers) / len(asked)
        declined = mean(not _cited_without_gold(vault, one) for vault, one in asked)
        shares = (
            answered,
            mean(not set(cited).isdisjoint(gold) for cited, gold in answers),
            declined,
            mean(not _cited(own.vaults[0], one["query"]) for one in seeded_sample(others, _SAMPLE)),
        )
        rows.append([name, *(f"{share:.0%}" for share in shares)])
        if least := _LEAST_ANSWERED.get(name):
            bench.target(
                f"ask answers, and declines with the gold removed: {name} {how}",
                f"{answered:.0%}, {declined:.0%}",
                f"at least {least}%, 70%",
                round(100 * answered) >= least and declined >= 0.7,
            )
    heading = ["Answered", "Of those, citing a gold note", "Declined, gold removed", "Declined, off topic"]
    print_table([how.capitalize(), *heading], rows)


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
