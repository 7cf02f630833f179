"""Judge by a model whether what a user said reverses a rule. It reads English, and never runs in a hook.

An inference model reads the words against the claim that the rule no longer applies. Four small classifiers each put
one question to its reading. `benchmarks/fit_reversals.py` fits them, and must run again after a change to `features`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.memory.reversals.judging import Judgement
from graphify.memory.reversals.statements import read_statement
from graphify.models.embeddings import Embedder, Model
from graphify.models.inference import load_inference
from graphify.models.model_files import ENGLISH_MODEL, INFERENCE_MODEL, model_folder
from graphify.support.word_grams import grams_in

WEIGHTS_VERSION = 1
WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_CANDIDATES = 3  # rules for one passage; the reversed one is among them 97 times in 100
_LEAST_COSINE = 0.2
# Most wrong answers are on long pairs, so each word beyond these raises the bar for retiring.
_PLAIN_WORDS = 45
_PER_WORD = 0.01

Vector = NDArray[np.float32]


class Scores(NamedTuple):
    """The classifiers' answers for a passage and a rule, from about -1 for no to 1 for yes."""

    changes: float  # the user makes a lasting change, and no exception, addition or request
    about: float  # of this rule, and not of a neighbour
    differs: float  # away from what the rule says, and not to it
    whole: float  # and the memory holds no other rule

    @property
    def fit(self) -> float:
        """How well the passage fits the rule, to choose among several."""
        return self.changes + self.about

    def reach(self, bar: "Scores") -> bool:
        """Tell whether every answer is as high as the bar's."""
        return all(score >= least for score, least in zip(self, bar, strict=True))


class Bars(NamedTuple):
    """The least scores to retire a rule, and to doubt it."""

    sure: Scores
    likely: Scores

    def to_retire(self, passage: str, rule: str) -> Scores:
        """Return the bar for a pair of this length."""
        beyond = max(0, len(passage.split()) + len(rule.split()) - _PLAIN_WORDS)
        return self.sure._replace(changes=self.sure.changes + _PER_WORD * beyond)


class Weights(NamedTuple):
    """A kernel ridge regression with a column for each of the `Scores`."""

    mean: Vector  # of each feature
    scale: Vector
    linear: Vector
    bias: Vector
    grams: dict[str, Vector]  # of the passage
    axes: Vector  # along which the features differ most
    examples: Vector  # the pairs that it was fitted on, placed on those axes
    votes: Vector  # of each example, for the pairs that are like it
    bars: Bars

    def scores(self, passage: str, values: Vector) -> Scores:
        """Return the scores for a passage and the `features` of its pair."""
        values = (values - self.mean) * self.scale
        by_words = sum(self.grams.get(gram, 0) * value for gram, value in grams_in(passage).items())
        by_examples = likeness((self.axes @ values)[None], self.examples)[0] @ self.votes
        return Scores(*(self.bias + values @ self.linear + by_words + by_examples).tolist())


def judge_by_model(passage: str, rules: Mapping[str, str]) -> Judgement:
    """Compare a few sentences with the nearest of the rules, which are given by any key."""
    keys = list(rules)
    nearest = {keys[at]: rules[keys[at]] for at in nearest_rules(passage, list(rules.values()))}
    found = {key: scores_of(passage, rule) for key, rule in nearest.items()}
    return verdict_from(passage, nearest, found, weights().bars) if found else Judgement([], [])


def may_reverse(passage: str, rule: str) -> bool:
    """Tell whether a passage is likely to reverse a rule, or a part of it."""
    return scores_of(passage, rule).reach(weights().bars.likely)


def verdict_from(passage: str, rules: Mapping[str, str], found: Mapping[str, Scores], bars: Bars) -> Judgement:
    """Only the rule that fits best is retired. Beside it, another is in doubt only if it would be retired by itself."""
    likely = sorted((key for key in found if found[key].reach(bars.likely)), key=lambda key: -found[key].fit)
    sure = [key for key in likely if found[key].reach(bars.to_retire(passage, rules[key]))]
    if likely and likely[0] in sure:
        return Judgement(sure[:1], sure[1:])
    return Judgement([], likely[:1] + sure)


def nearest_rules(passage: str, rules: Sequence[str], embed: Callable[[str], Vector] | None = None) -> list[int]:
    """Return the places of the rules that are worth reading against a passage, the nearest first."""
    embed = embed or vector_of
    cosines = [float(embed(rule) @ embed(passage)) for rule in rules]
    nearest = sorted(range(len(rules)), key=lambda at: -cosines[at])[:_CANDIDATES]
    return [at for at in nearest if cosines[at] >= _LEAST_COSINE]


@lru_cache(maxsize=32)
def scores_of(passage: str, rule: str) -> Scores:
    """Ask the classifiers. For a pair that is too long for the model, every answer is no."""
    reading = reading_of(passage, rule)
    if reading is None:
        return Scores(-1, -1, -1, -1)
    cosine = float(vector_of(passage) @ vector_of(rule))
    return weights().scores(passage, features(passage, rule, reading=reading, cosine=cosine))


def likeness(places: Vector, examples: Vector) -> Vector:
    """Return how near each place is to each example, from 0 to 1: the Gaussian kernel."""
    squares = (places**2).sum(axis=1)[:, None] + (examples**2).sum(axis=1) - 2 * places @ examples.T
    nearness: Vector = np.exp(-2 * squares)
    return nearness


def reading_of(passage: str, rule: str) -> Vector | None:
    """Return what the inference model makes of the pair."""
    model = load_inference(model_folder(INFERENCE_MODEL))
    return model.read(passage, f'From now on, the rule "{rule}" no longer applies.')


def features(passage: str, rule: str, *, reading: Vector, cosine: float) -> Vector:
    """Return the reading, and then two plain measures of how near the texts are."""
    own = read_statement(rule).mentioned
    named = len(own & read_statement(passage).mentioned) / max(len(own), 1)
    return np.append(reading, [cosine, named]).astype(np.float32)


@lru_cache(maxsize=1024)
def vector_of(text: str) -> Vector:
    """Return a text's unit vector, by the model that the classifiers were fitted with."""
    vector: Vector = Embedder(Model("local", ENGLISH_MODEL, ""), blocking=True).queries([text])[0]
    return vector


@cache
def weights() -> Weights:
    """Return the shipped weights."""
    with np.load(WEIGHTS_FILE) as file:
        if (file["version"], file["model"]) != (WEIGHTS_VERSION, INFERENCE_MODEL):
            raise GraphifyError(f"{WEIGHTS_FILE}: is of another version of graphify; install it again")
        arrays = {name: file[name].astype(np.float32) for name in Weights._fields}
        grams = dict(zip(file["gram_names"].tolist(), arrays.pop("grams"), strict=True))
    bars = Bars(*(Scores(*bar) for bar in arrays.pop("bars").tolist()))
    return Weights(**arrays, grams=grams, bars=bars)
