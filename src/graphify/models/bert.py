"""A BERT encoder in numpy, for the models that are published as safetensors and not as ONNX."""

import json
from math import pi, sqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Matrix = NDArray[np.float32]
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """The weights of a `BertModel`, whose `config.json` is beside them. Calling it encodes one text."""

    def __init__(self, weights: Path) -> None:
        config = json.loads(weights.with_name("config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("only BERT models are run from safetensors; export this one to ONNX")
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._file = safe_open(weights, framework="numpy")
        self._words = self._file.get_slice(_WORDS)  # most of the file, of which a text needs a few rows
        names = set(self._file.keys()) - {_WORDS}
        self._weights = {name: self._file.get_tensor(name).astype(np.float32, copy=False) for name in names}

    def __call__(self, ids: NDArray[np.int64]) -> Matrix:
        """Return a vector for each token."""
        positions = self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        rows = [self._words[token : token + 1] for token in ids[: len(positions)].tolist()]
        tokens = np.concatenate(rows) + positions + self._weights["embeddings.token_type_embeddings.weight"][0]
        tokens = self._normalize(tokens, "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attend(tokens, f"{layer}.attention.self")
            tokens = tokens + self._linear(attended, f"{layer}.attention.output.dense")
            tokens = self._normalize(tokens, f"{layer}.attention.output")
            hidden = _gelu(self._linear(tokens, f"{layer}.intermediate.dense"))
            tokens = tokens + self._linear(hidden, f"{layer}.output.dense")
            tokens = self._normalize(tokens, f"{layer}.output")
        return tokens

    def _attend(self, tokens: Matrix, name: str) -> Matrix:
        query, key, value = (
            self._linear(tokens, f"{name}.{part}").reshape(len(tokens), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / sqrt(query.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        by_head: Matrix = shares @ value / shares.sum(axis=-1, keepdims=True)
        return by_head.swapaxes(0, 1).reshape(tokens.shape)

    def _linear(self, tokens: Matrix, name: str) -> Matrix:
        result: Matrix = tokens @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalize(self, tokens: Matrix, name: str) -> Matrix:
        centred = tokens - tokens.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        result: Matrix = scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return result


def _gelu(values: Matrix) -> Matrix:
    """The usual approximation by tanh, since numpy has no error function."""
    result: Matrix = 0.5 * values * (1 + np.tanh(sqrt(2 / pi) * values * (1 + 0.044715 * values * values)))
    return result
