"""Turn a BERT that is published as safetensors into an 8-bit ONNX model, which is a quarter of the size."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from graphify.models.onnx_file import ELEMENT_TYPES, FUSED, Graph

WEIGHT_RANGE = 63  # with the full 127, sums overflow on processors that lack VNNI


def to_onnx(weights: Path) -> bytes:
    """Return the model for one text's tokens. `config.json` must be beside the weights.

    It gives a vector for each token or, if it is a classifier, its scores for the whole text.
    """
    config = json.loads(weights.with_name("config.json").read_bytes())
    if config.get("model_type") == "deberta-v2" and config.get("share_att_key"):  # which v3 calls itself
        from graphify.models.deberta import Deberta

        return Deberta(safe_open(weights, framework="numpy"), config).whole()
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("only BERT models are run from safetensors; export this one to ONNX")
    bert = Bert(safe_open(weights, framework="numpy"), config)
    tokens = bert.embeddings("input_ids", "token_type_ids")
    *layers, last = (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"]))
    for name in layers:
        tokens = bert.layer(tokens, name, context=tokens)
    if "BertForSequenceClassification" in config.get("architectures", ()):
        # Only the first token is classified, so the last layer is not run for the others.
        output = bert.classify(bert.layer(bert.first(tokens), last, context=tokens))
    else:
        output = bert.layer(tokens, last, context=tokens)
    return bert.model(output, inputs=["input_ids", "token_type_ids"])


class Bert(Graph):
    """The parts of a BERT. Each method adds its nodes, and returns the name of their output."""

    def __init__(self, file: Any, config: dict[str, Any]) -> None:
        super().__init__()
        self._file = file
        self._config = config
        self._names = {re.sub(r"^(?:bert|deberta)\.", "", name): name for name in file.keys()}  # noqa: SIM118 (no dict)

    def word_vectors(self, ids: str) -> str:
        rows, scales = quantized(self._weight("embeddings.word_embeddings.weight"), limit=127)
        words = self.node("Cast", self.node("Gather", self.constant(rows), ids), to=ELEMENT_TYPES["float32"])
        return self.node("Mul", words, self.node("Gather", self.constant(scales[:, None]), ids))

    def embeddings(self, ids: str, types: str) -> str:
        words = self.word_vectors(ids)
        type_rows = self.constant(self._weight("embeddings.token_type_embeddings.weight"))
        words = self.node("Add", words, self.node("Gather", type_rows, types))
        places = self._weight("embeddings.position_embeddings.weight")
        length = self.node("Shape", ids, start=1)
        used = self.node("Slice", self.constant(places), self.constant(np.zeros(1, np.int64)), length)
        return self._add_and_normalize(words, used, "embeddings")

    def layer(self, tokens: str, name: str, *, context: str) -> str:
        sources = {"query": tokens, "key": context, "value": context}
        parts = [self._linear(source, f"{name}.attention.self.{part}") for part, source in sources.items()]
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        return self.after_attention(attended, tokens, name)

    def after_attention(self, attended: str, tokens: str, name: str) -> str:
        attended = self._linear(attended, f"{name}.attention.output.dense")
        tokens = self._add_and_normalize(attended, tokens, f"{name}.attention.output")
        hidden = self.node("Gelu", self._linear(tokens, f"{name}.intermediate.dense"), domain=FUSED)
        return self._add_and_normalize(self._linear(hidden, f"{name}.output.dense"), tokens, f"{name}.output")

    def first(self, tokens: str) -> str:
        return self.node("Gather", tokens, self.constant(np.zeros(1, np.int64)), axis=1)

    def classify(self, token: str) -> str:
        return self._linear(self.node("Tanh", self._linear(token, "pooler.dense")), "classifier")

    def _linear(self, tokens: str, name: str) -> str:
        rows, scales = quantized(self._weight(f"{name}.weight"), limit=WEIGHT_RANGE)
        bias = self.constant(self._weight(f"{name}.bias"))
        no_zero_point = ""
        inputs = [tokens, self.constant(rows.T), self.constant(scales), no_zero_point, bias]
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def _add_and_normalize(self, one: str, other: str, name: str) -> str:
        return self._normalize(self.node("Add", one, other), name)

    def _normalize(self, tokens: str, name: str) -> str:
        scale, bias = (self.constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", tokens, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)


def quantized(matrix: NDArray[np.float32], *, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the matrix as whole numbers within the limit, and what each row is to be multiplied by."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = np.maximum(largest, 1e-12) / limit
    matrix /= scales[:, None]  # in place, since the words' matrix may have hundreds of megabytes
    return np.rint(matrix, out=matrix).astype(np.int8), scales
