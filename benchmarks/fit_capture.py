"""Fit the weights by which capture judges English clauses.

    python benchmarks/fit_capture.py              fits on all prompts, and writes agent/capture/weights/
    python benchmarks/fit_capture.py --validate   scores capture on each quarter of them, fitted on the other three

The prompts are in benchmarks/prompts/marked/, one a line, with \\n for a line break. What should be kept of one stands
in [[double brackets]]. Models wrote and labelled them all. Each of WRITERS is by a model of its own, and is left out
whole. The other files are left out in stretches of lines.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from bench import REPOSITORY, print_table
from capturing import share
from fitting import fit
from graphify.agent.capture import classifier
from graphify.agent.capture.classifier import Weights
from graphify.agent.capture.clauses import Clause, clauses_in, edge_features, lasting_features
from graphify.agent.capture.parts import Part
from graphify.agent.capture.passages import is_chore
from graphify.agent.capture.prompts import captures_in
from graphify.agent.capture.typed import typed_text

MARKED = REPOSITORY / "benchmarks" / "prompts" / "marked"
WRITERS = ["web-terse", "systems", "enterprise", "apps", "research", "makers", "dictated", "backend"]
# A change of mind is often told as news. Fitted on those, `lasting` would keep bug reports too.
ONLY_FOR_EDGES = "changes"
FOLDS = 4
STRETCH = 12  # lines, since neighbours in a file are alike
MARK = re.compile(r"\[\[(.*?\]*)\]\]", re.DOTALL)
SMALLEST_WEIGHT = 0.12
COST_OF_KEEPING_WRONGLY = 2.0  # against that of a miss


class Example(NamedTuple):
    file: str
    fold: int
    text: str
    thoughts: list[range]  # of characters
    clauses: list[Clause]

    def is_kept(self, clause: Clause) -> bool:
        return any((clause.start + clause.end) // 2 in thought for thought in self.thoughts)


def examples() -> Iterator[Example]:
    for file in sorted(MARKED.glob("*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()):
            marked = line.replace("\\n", "\n").strip()
            text = MARK.sub(r"\1", marked)
            marks = enumerate(MARK.finditer(marked))
            thoughts = [range(mark.start() - 4 * before, mark.end() - 4 * before - 4) for before, mark in marks]
            fold = WRITERS.index(file.stem) if file.stem in WRITERS else number // STRETCH
            clauses = clauses_in(text) if typed_text(text) == text else []
            yield Example(file.stem, fold % FOLDS, text, thoughts, clauses)


def closing_aside(example: Example) -> str:
    """Return the short sentence that follows a prompt's last thought, if there is just one."""
    after = [one for one in example.clauses if example.thoughts and one.start >= example.thoughts[-1].stop]
    if not after or not after[0].opens_sentence or any(one.opens_sentence for one in after[1:]):
        return ""
    aside = example.text[after[0].start : after[-1].end].rstrip(".")
    return aside[0].lower() + aside[1:] if 0 < len(aside) < 70 else ""


def with_asides(training: list[Example]) -> Iterator[Example]:
    """Put a task or pasted output beside some of the thoughts, since few of the written prompts have one."""
    chance = random.Random(0)
    plain = [one for one in training if not one.thoughts and one.clauses and len(one.text) < 70]
    tasks = [one.text for one in plain if is_chore(Part(one.text, 0, len(one.text)))]
    tasks += filter(None, map(closing_aside, training))  # the phrases know few of these for tasks
    outputs = [one.text for one in plain if one.file == "pasted"]
    alone = [one for one in training if one.thoughts == [range(len(one.text))] and "\n" not in one.text]
    for one in chance.sample(alone, len(alone) // 3):
        thought, task = one.text.rstrip("."), chance.choice(tasks)
        forbids = thought.lower().startswith(("never", "don't", "dont"))  # after a comma comes what to do instead
        before, after = chance.choice(
            [
                ("", f". {task}"),
                ("", f". {task.capitalize()}."),
                ("", f". {task}" if forbids else f", {task}"),
                (f"{task.capitalize()}. ", "."),
                (f"{chance.choice(outputs)}\n", ""),
            ]
        )
        text = before + thought + after
        yield one._replace(text=text, thoughts=[range(len(before), len(before + thought))], clauses=clauses_in(text))


def fitted(training: list[Example]) -> dict[str, Weights]:
    """Fit `edges` on the prompts with a memory, and `lasting` on the run of clauses that `edges` picks in each."""
    with_edges = [one for one in [*training, *with_asides(training)] if one.thoughts and len(one.clauses) > 1]
    rows = [edge_features(one.clauses, at) for one in with_edges for at in range(len(one.clauses))]
    edges = _fit(rows, [one.is_kept(clause) for one in with_edges for clause in one.clauses], fewest=6)
    rows, labels = [], []
    for one in filter(lambda one: one.clauses and one.file != ONLY_FOR_EDGES, training):
        run = classifier.best_run(classifier.belonging_of(one.clauses, edges))
        rows.append(lasting_features(one.clauses, run))
        labels.append(any(one.is_kept(one.clauses[at]) for at in run))
    return {"edges": edges, "lasting": _fit(rows, labels, fewest=3)}


def _fit(rows: list[dict[str, float]], labels: list[bool], *, fewest: int) -> Weights:
    costs = [1.0 if label else COST_OF_KEEPING_WRONGLY for label in labels]
    weights = fit(rows, labels, costs, penalty=1.5, fewest=fewest)
    # A word stays whatever its weight, since the known words tell English from other languages.
    kept = {name: weight for name, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT or name.isalpha()}
    return Weights(sorted(f"{name}\t{weight:.2f}" for name, weight in kept.items()))


def has_aside(example: Example, stored: str) -> bool:
    """Tell whether a stored text holds a clause of three or more words that is not marked."""
    asides = (one for one in example.clauses if not example.is_kept(one) and len(one.words) > 2)
    return any(example.text[one.start : one.end].lower().rstrip(",;") in stored.lower() for one in asides)


def stored_from(prompt: str) -> list[str]:
    return [capture.text for capture in captures_in(prompt) if capture.label != "retract"]


def validate(everything: list[Example]) -> None:
    outcomes = []
    for fold in range(FOLDS):
        weights = fitted([one for one in everything if one.fold != fold])
        with patch.object(classifier, "weights", weights.get):
            outcomes += [(one, stored_from(one.text)) for one in everything if one.fold == fold]
    rows = []
    for name, is_writer in (("Eight writers", True), ("The other files", False)):
        chosen = [(one, captures) for one, captures in outcomes if (one.file in WRITERS) == is_writer]
        noticed = [bool(captures) for one, captures in chosen if one.thoughts]
        invented = [bool(captures) for one, captures in chosen if not one.thoughts]
        right = [bool(one.thoughts) and not has_aside(one, kept) for one, captures in chosen for kept in captures]
        rows.append([name, share(noticed), share(invented), share(right)])
    print_table(["Prompts", "With a memory, left one", "With none, left one", "Texts within the marks"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--validate", action="store_true")
    everything = list(examples())
    if parser.parse_args().validate:
        validate(everything)
        return
    for name, weights in fitted(everything).items():
        text = "\n".join([classifier.WEIGHTS_HEADER, *weights.lines, ""])
        Path(classifier.WEIGHTS_FOLDER, f"{name}.tsv").write_bytes(text.encode())


if __name__ == "__main__":
    main()
