"""Turn a BERT that is published as safetensors into an 8-bit ONNX model, which is a quarter of the size."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from graphify.models.onnx_file import ELEMENT_TYPES, FUSED, Graph

_WEIGHT_RANGE = 63  # with the full 127, sums overflow on processors that lack VNNI


def to_onnx(weights: Path) -> bytes:
    """Return the model for one text's `input_ids`. `config.json` must be beside the weights."""
    config = json.loads(weights.with_name("config.json").read_bytes())
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("only BERT models are run from safetensors; export this one to ONNX")
    bert = _Bert(safe_open(weights, framework="numpy"), config)
    tokens = bert.embeddings("input_ids")
    for number in range(config["num_hidden_layers"]):
        tokens = bert.layer(tokens, f"encoder.layer.{number}")
    return bert.model(tokens)


class _Bert(Graph):
    """The parts of a BERT. Each method adds its nodes, and returns the name of their output."""

    def __init__(self, file: Any, config: dict[str, Any]) -> None:
        super().__init__()
        self._file = file
        self._config = config

    def embeddings(self, ids: str) -> str:
        rows, scales = _quantized(self._weight("embeddings.word_embeddings.weight"), limit=127)
        words = self.node("Cast", self.node("Gather", self.constant(rows), ids), to=ELEMENT_TYPES["float32"])
        words = self.node("Mul", words, self.node("Gather", self.constant(scales[:, None]), ids))
        places = self._weight("embeddings.position_embeddings.weight")
        places = places + self._weight("embeddings.token_type_embeddings.weight")[0]
        length = self.node("Shape", ids, start=1)
        used = self.node("Slice", self.constant(places), self.constant(np.zeros(1, np.int64)), length)
        return self._add_and_normalize(words, used, "embeddings")

    def layer(self, tokens: str, name: str) -> str:
        parts = [self._linear(tokens, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        tokens = self._add_and_normalize(attended, tokens, f"{name}.attention.output")
        hidden = self.node("Gelu", self._linear(tokens, f"{name}.intermediate.dense"), domain=FUSED)
        return self._add_and_normalize(self._linear(hidden, f"{name}.output.dense"), tokens, f"{name}.output")

    def _linear(self, tokens: str, name: str) -> str:
        rows, scales = _quantized(self._weight(f"{name}.weight"), limit=_WEIGHT_RANGE)
        bias = self.constant(self._weight(f"{name}.bias"))
        no_zero_point = ""
        inputs = [tokens, self.constant(rows.T), self.constant(scales), no_zero_point, bias]
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def _add_and_normalize(self, one: str, other: str, name: str) -> str:
        scale, bias = (self.constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        total = self.node("Add", one, other)
        return self.node("LayerNormalization", total, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(name), np.float32)


def _quantized(matrix: NDArray[np.float32], *, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the matrix as whole numbers within the limit, and what each row is to be multiplied by."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = np.maximum(largest, 1e-12) / limit
    matrix /= scales[:, None]  # in place, since the words' matrix may have hundreds of megabytes
    return np.rint(matrix, out=matrix).astype(np.int8), scales
