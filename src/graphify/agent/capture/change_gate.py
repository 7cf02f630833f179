"""Choose, by their words alone, the passages of a prompt that the model is to weigh. Most prompts have none."""

import json
import os
from functools import cache

from graphify.agent.capture.sentences import sentences_of
from graphify.agent.capture.typed import lines_in, typed_text
from graphify.errors import GraphifyError
from graphify.models.model_files import has_inference
from graphify.support.word_grams import score_by_grams

WEIGHTS_VERSION = 1
WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "change_gate.json")  # by `benchmarks/fit_reversals.py`
_LONGEST = 60  # words that are read as one
_MOST_PASSAGES = 6


def passages_to_weigh(prompt: str) -> list[str]:
    """Return what the user typed that may change a rule. In a long prompt, that is a sentence with its neighbours."""
    if not has_inference():
        return []
    text = _without_comments(typed_text(prompt))
    lines = [text[line.start : line.end] for line in lines_in(text) if line.kind != "block"]
    passages = ["\n".join(lines)]
    if len(passages[0].split()) > _LONGEST:
        sentences = [sentence for line in lines for sentence in sentences_of(line) if sentence]
        passages = [" ".join(sentences[max(at - 1, 0) : at + 2]) for at in range(len(sentences))]
    scores = {passage: likelihood_of(passage) for passage in passages if " " in passage}
    likeliest = sorted(scores, key=lambda passage: -scores[passage])[:_MOST_PASSAGES]
    return [passage for passage in likeliest if scores[passage] >= 0]


def likelihood_of(passage: str) -> float:
    """Return how much a passage sounds like a change of mind. From 0 on, it is worth weighing."""
    return score_by_grams(passage, _weights())


def _without_comments(text: str) -> str:
    """A comment is taken out of the whole text, since a passage from its middle would not show it to be one."""
    if "%%" not in text and "<!--" not in text:
        return text
    from graphify.notes.quotable import quotable_body  # too slow to import for every prompt

    return quotable_body(text).strip()


@cache
def _weights() -> dict[str, float]:
    with open(WEIGHTS_FILE, "rb") as file:
        stored = json.load(file)
    if stored["version"] != WEIGHTS_VERSION:
        raise GraphifyError(f"{WEIGHTS_FILE}: is of another version of graphify; install it again")
    return dict(stored["grams"])
