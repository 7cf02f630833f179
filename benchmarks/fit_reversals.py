"""Fit the classifiers that tell whether a prompt reverses a rule, and the gate before them.

    python benchmarks/fit_reversals.py [--write] [--cache FILE]

Each file in `prompts/pairs/` is by one writer, and model-labelled. A line has what was `said`, a `rule` and a `label`:

reversed  The rule no longer holds.
partly    The text holds several rules, and one of them no longer holds.
stands    It holds: the prompt is a task, an exception, an addition, or a change of something else.
agrees    The prompt announces a change, to what the rule says already.
task      A prompt with no rule. So is `memory`, which states something new.

A writer's rules together are a vault, and any other pair in it is taken to stand. A `crossed` line labels such a pair
that does not. Every figure is from classifiers that were fitted without that writer's file.
"""

import argparse
import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bench import REPOSITORY, print_table
from fitting import fit
from graphify.agent.capture import change_gate
from graphify.agent.capture.several_rules import sparing_other_rules
from graphify.memory.reversals import learned
from graphify.memory.reversals.learned import Bars, Scores, Vector
from graphify.models.model_files import ENGLISH_MODEL, INFERENCE_MODEL, fetch
from graphify.support.word_grams import grams_in, score_by_grams

PAIRS = REPOSITORY / "benchmarks" / "prompts" / "pairs"
# Their rules repeat and contradict each other.
NO_VAULTS = ("contrasts", "first-rounds", "reasons", "scopes", "second-round", "writer-partial")
AXES = 64
PENALTY = 0.3
# The reversals of these files seldom name their rule, and the model can hardly tell them from the pairs that stand.
# Fitted as closely as the others, they lead to more wrong retirements.
HARD = ("reasons", "scopes")
PENALTY_OF_HARD = 4.0
LINEAR_SHARE = 0.3  # of the kernel; the Gaussian part has 1
NEARNESS_SCALE = 0.1  # of the last two features, beside a reading of length 1
NEAR = 0.42  # the cosine from which an unrelated pair is worth fitting on
FEWEST = 3  # prompts that have a gram
JOINED = 5  # one pair in so many is fitted on again, joined to another rule or to a task
GATE_MISSES = 0.01


class Question(NamedTuple):
    opposites: tuple[str, ...]  # the labels that it tells from `reversed`
    grams_share: float
    uses_examples: bool
    not_sure: float  # the share of reversals that its bar for retiring leaves out
    not_likely: float


QUESTIONS = {
    "changes": Question(("stands", "near"), 0.2, True, not_sure=0.1, not_likely=0.06),
    "about": Question(("stands", "neighbour", "agrees"), 0.2, True, not_sure=0.17, not_likely=0.06),
    "differs": Question(("agrees",), 0, True, not_sure=0.02, not_likely=0.015),
    "whole": Question(("partly",), 0, False, not_sure=0.04, not_likely=0),
}


class Pair(NamedTuple):
    writer: str
    said: str
    label: str
    rule: str = ""
    crossed: bool = False


class Outputs:
    """The models' outputs, each computed once."""

    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(file, isolation_level=None)
        self._db.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, vector)")
        self.vector = cache(lambda text: self._kept(learned.vector_of, text))

    def features(self, pair: Pair) -> Vector:
        reading = self._kept(learned.reading_of, pair.said, pair.rule)
        cosine = self.vector(pair.said) @ self.vector(pair.rule)
        return learned.features(pair.said, pair.rule, reading=reading, cosine=cosine)

    def _kept(self, model: Callable[..., Any], *texts: str) -> Vector:
        key = json.dumps(texts)
        if not (row := self._db.execute("SELECT vector FROM outputs WHERE key = ?", [key]).fetchone()):
            row = [model(*texts).tobytes()]
            self._db.execute("INSERT INTO outputs VALUES (?, ?)", [key, *row])
        return np.frombuffer(row[0], np.float32)


def written_pairs() -> list[Pair]:
    files = sorted(PAIRS.glob("*.jsonl"))
    return [Pair(file.stem, **json.loads(line)) for file in files for line in file.read_bytes().splitlines()]


def pairs_in_vaults(written: list[Pair], outputs: Outputs) -> tuple[list[Pair], dict[Pair, list[str]]]:
    """Return the pairs that the vaults add, and the rules that each prompt is read against."""
    labelled = {(pair.said, pair.rule) for pair in written}
    added, candidates = [], {}
    for writer in sorted({pair.writer for pair in written}.difference(NO_VAULTS)):
        own = [pair for pair in written if pair.writer == writer and not pair.crossed]
        rules = list(dict.fromkeys(pair.rule for pair in own if pair.rule))
        tasks = [pair.said for pair in own if pair.label == "task"]
        for number, pair in enumerate(own):
            candidates[pair] = [rules[at] for at in learned.nearest_rules(pair.said, rules, outputs.vector)]
            others = [rule for rule in candidates[pair] if (pair.said, rule) not in labelled]
            for rule in others:
                label = "near" if outputs.vector(rule) @ outputs.vector(pair.said) >= NEAR else "unrelated"
                added.append(pair._replace(rule=rule, label="neighbour" if pair.label == "reversed" else label))
            if pair.rule and tasks and number % JOINED == 1:
                both = [pair.said, tasks[number // JOINED % len(tasks)]][:: 1 if number % 2 else -1]
                added.append(pair._replace(said=f"{both[0].rstrip('.')}. {both[1]}", crossed=True))
            if pair.label == "reversed" and others and number % JOINED == 0:
                both = [pair.rule.rstrip("."), others[-1].rstrip(".")][:: 1 if number % 2 else -1]
                added.append(pair._replace(rule=(". ", ", and ", "; ")[number % 3].join(both), label="partly"))
    return added, candidates


class Classifiers:
    """The arrays of `learned.Weights`, and each pair's scores by classifiers that did not see its writer."""

    def __init__(self, pairs: list[Pair], outputs: Outputs) -> None:
        self._labels, self._writers = np.array([(pair.label, pair.writer) for pair in pairs]).T
        values = np.array([outputs.features(pair) for pair in pairs])
        mean, scale = values.mean(axis=0), values.shape[1] ** -0.5 / values.std(axis=0)
        scale[-2:] = NEARNESS_SCALE / values[:, -2:].std(axis=0)
        self._values = (values - mean) * scale
        axes = main_axes(self._values[np.isin(self._labels, ["reversed", "stands"]), :-2])
        axes = np.pad(axes, [(0, 0), (0, 2)])
        self._places = self._values @ axes.T
        gram_names, self._grams = gram_table([pair.said for pair in pairs])
        fitted = zip(*(self._fit(QUESTIONS[name]) for name in Scores._fields), strict=True)
        scores, linear, bias, grams, votes = (np.array(part).T for part in fitted)
        self.held_out = {(pair.said, pair.rule): Scores(*row) for pair, row in zip(pairs, scores, strict=True)}
        is_judged = [pair.label == "reversed" and pair.writer not in NO_VAULTS and not pair.crossed for pair in pairs]
        self.bars = bars_for(scores[is_judged])
        is_example = votes.any(axis=1)
        short = {"linear": linear, "grams": grams, "axes": axes, "examples": self._places[is_example]}
        self.arrays = {name: array.astype(np.float16) for name, array in short.items()}
        self.arrays |= {"mean": mean, "scale": scale, "bias": bias, "votes": votes[is_example]}
        self.arrays |= {"gram_names": np.array(gram_names), "bars": np.array(self.bars)}

    def _fit(self, question: Question) -> tuple[Vector, ...]:
        used = np.isin(self._labels, ["reversed", *question.opposites])
        kernel = 1 + LINEAR_SHARE * self._values @ self._values[used].T
        if question.grams_share:
            kernel += question.grams_share * self._grams @ self._grams[used].T
        if question.uses_examples:
            kernel += learned.likeness(self._places, self._places[used])
        penalties = np.where(np.isin(self._writers[used], HARD), PENALTY_OF_HARD, PENALTY)
        inverse = np.linalg.inv(kernel[used] + np.diag(penalties.astype(np.float32)))
        dual = inverse @ np.where(self._labels[used] == "reversed", 1, -1).astype(np.float32)
        held_out = np.zeros(len(used))
        for writer in set(self._writers):  # a block of the inverse gives the fit without those rows
            out = self._writers[used] == writer
            without = dual - inverse[:, out] @ np.linalg.solve(inverse[np.ix_(out, out)], dual[out])
            held_out[self._writers == writer] = kernel[self._writers == writer] @ without
        votes = np.zeros(len(used), np.float32)
        votes[used] = dual
        linear, grams = LINEAR_SHARE * votes @ self._values, question.grams_share * votes @ self._grams
        return held_out, linear, votes.sum(), grams, votes * question.uses_examples


def main_axes(rows: Vector) -> Vector:
    """Return the first principal components, by a randomised SVD."""
    sketch = np.random.default_rng(0).standard_normal((rows.shape[1], 2 * AXES), np.float32)
    for _ in range(3):
        sketch = np.linalg.qr(rows.T @ (rows @ sketch))[0]
    return np.linalg.svd(rows @ sketch, full_matrices=False)[2][:AXES] @ sketch.T


def gram_table(texts: list[str]) -> tuple[list[str], Vector]:
    counts = Counter(gram for text in set(texts) for gram in grams_in(text))
    columns = {gram: at for at, gram in enumerate(sorted(gram for gram in counts if counts[gram] >= FEWEST))}
    table = np.zeros((len(texts), len(columns)), np.float32)
    for row, text in zip(table, texts, strict=True):
        for gram, value in grams_in(text).items():
            if gram in columns:
                row[columns[gram]] = value
    return list(columns), table


def bars_for(of_reversals: Vector) -> Bars:
    columns = list(zip(of_reversals.T, map(QUESTIONS.get, Scores._fields), strict=True))
    sure = Scores(*(np.quantile(scores, question.not_sure) for scores, question in columns))
    likely = Scores(*(np.quantile(scores, question.not_likely) for scores, question in columns))
    return Bars(sure, likely._replace(whole=-np.inf))


def fit_gate(written: list[Pair]) -> tuple[dict[str, float], dict[str, bool]]:
    """Return the gate's weights, and whether one that did not see a prompt's writer lets it through."""

    def fitted(pairs: list[Pair]) -> dict[str, float]:
        rows = [grams_in(pair.said) | {"": 1.0} for pair in pairs]
        labels = [pair.label == "reversed" for pair in pairs]
        return fit(rows, labels, [1.0] * len(rows), penalty=0.2, fewest=FEWEST)

    used = [pair for pair in written if pair.label in ("reversed", "stands", "task") and not pair.crossed]
    scores = {}
    for writer in {pair.writer for pair in written}.difference(NO_VAULTS):
        weights = fitted([pair for pair in used if pair.writer != writer])
        scores |= {pair.said: score_by_grams(pair.said, weights) for pair in written if pair.writer == writer}
    of_reversals = [scores[pair.said] for pair in used if pair.label == "reversed" and pair.said in scores]
    least = float(np.quantile(of_reversals, GATE_MISSES))
    weights = fitted(used)
    weights[""] -= least
    kept = {gram: round(weight, 2) for gram, weight in weights.items() if abs(weight) >= 0.05 or not gram}
    return kept, {said: score >= least for said, score in scores.items()}


def report(written: list[Pair], candidates: dict[Pair, list[str]], classifiers: Classifiers, passes: Any) -> None:
    """Print what becomes of each prompt with its own rule alone, among all rules, and among all but its own."""
    reversed_ = {(pair.said, pair.rule) for pair in written if pair.label == "reversed"}
    rows = []
    for setting in ("Its own rule", "All rules", "All but its own"):
        counts: Counter[str] = Counter()
        for pair, nearest in candidates.items():
            alone = [pair.rule] if pair.rule else []
            rules = {"Its own rule": alone, "All rules": nearest}.get(setting, set(nearest) - {pair.rule})
            found = {rule: classifiers.held_out[pair.said, rule] for rule in rules if passes[pair.said]}
            texts = {rule: rule for rule in found}
            verdict = learned.verdict_from(pair.said, texts, found, classifiers.bars)
            verdict = sparing_other_rules(verdict, pair.said, texts)
            wrong = [rule for rule in verdict.retires if (pair.said, rule) not in reversed_]
            kind = "reversal" if pair.label == "reversed" else "other"
            counts.update({kind: 1, "retired": len(verdict.retires) - len(wrong), f"wrong {kind}": len(wrong)})
            counts[f"unsure {kind}"] += bool(verdict.unsure) and not verdict.retires
            for rule in wrong:
                print(f"{setting}: {rule!r} is retired by {pair.said!r}")
        names = ("reversal", "retired", "unsure reversal", "wrong reversal", "other", "unsure other", "wrong other")
        rows.append([setting, *(str(counts[name]) for name in names)])
    print_table(["Vault", "Reversals", "Settled", "Unsure", "Wrong", "Other prompts", "Unsure", "Wrong"], rows)
    tasks = [passes[pair.said] for pair in candidates if pair.label == "task"]
    print(f"The gate lets {sum(tasks)} of {len(tasks)} tasks through.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="replace the weights in the source tree")
    parser.add_argument("--cache", type=Path, default=REPOSITORY / ".cache" / "reversals.sqlite")
    options = parser.parse_args()
    fetch(ENGLISH_MODEL)
    fetch(INFERENCE_MODEL)
    outputs = Outputs(options.cache)
    written = written_pairs()
    added, candidates = pairs_in_vaults(written, outputs)
    classifiers = Classifiers([pair for pair in written if pair.rule] + added, outputs)
    gate, passes = fit_gate(written)
    report(written, candidates, classifiers, passes)
    if options.write:
        np.savez_compressed(
            learned.WEIGHTS_FILE, version=learned.WEIGHTS_VERSION, model=INFERENCE_MODEL, **classifiers.arrays
        )
        stored = {"version": change_gate.WEIGHTS_VERSION, "grams": gate}
        Path(change_gate.WEIGHTS_FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n", newline="\n")


if __name__ == "__main__":
    main()
