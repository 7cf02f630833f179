"""Say how likely it is that a memory bears on a prompt.

Recall's confidence is for questions, which are asked because an answer is expected. Most prompts need no memory, and
share a word or a topic with one all the same. The weights are those of logistic regressions, rounded;
`docs/benchmarks.md` says on what.
"""

from typing import NamedTuple


class Signs(NamedTuple):
    """What speaks for a memory. The same fields hold what each sign adds to the log-odds."""

    words: float = 0  # the cosine of the two texts' rare words
    phrases: float = 0  # how many pairs of words stand together in both, up to two
    code_name: float = 0  # 1 if both name one file or symbol
    lead: float = 0  # how much closer in meaning it is than the runners-up
    of_prompt: float = 0  # these two are an `Alignment`
    of_memory: float = 0


class Scale(NamedTuple):
    """Turns the signs that can be had into log-odds, counted from the bar for an offer."""

    weights: Signs
    bar: float

    def score(self, signs: Signs) -> float:
        """Return 0 or more for a memory that is worth offering."""
        return sum(weight * sign for weight, sign in zip(self.weights, signs, strict=True)) - self.bar


BY_WORDS = Scale(Signs(words=15, phrases=1.5, code_name=1), bar=2.8)
BY_MEANING = Scale(Signs(words=12, phrases=1.5, code_name=1, lead=12), bar=3)
BY_ALIGNMENT = Scale(Signs(words=5, phrases=1.5, code_name=2, lead=10, of_prompt=8, of_memory=8), bar=7.1)
