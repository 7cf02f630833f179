"""Turn a BERT that is published as safetensors into an 8-bit ONNX model, which is a quarter of the size."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_FUSED = "com.microsoft"  # the domain of onnxruntime's own operators
_WEIGHT_RANGE = 63  # with the full 127, sums overflow on processors that lack VNNI


def to_onnx(weights: Path) -> onnx.ModelProto:
    """Return the model for one text's `input_ids`. `config.json` must be beside the weights."""
    config = json.loads(weights.with_name("config.json").read_bytes())
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("only BERT models are run from safetensors; export this one to ONNX")
    bert = _Builder(safe_open(weights, framework="numpy"), config)
    tokens = bert.embeddings("input_ids")
    for number in range(config["num_hidden_layers"]):
        tokens = bert.layer(tokens, f"encoder.layer.{number}")
    graph = helper.make_graph(
        bert.nodes,
        "bert",
        inputs=[helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        outputs=[helper.make_tensor_value_info(tokens, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])],
        initializer=bert.constants,
    )
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)


class _Builder:
    """Collects a graph. Each method adds its nodes, and returns the name of their output."""

    def __init__(self, file: Any, config: dict[str, Any]) -> None:
        self._file = file
        self._config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self, ids: str) -> str:
        rows, scales = _quantized(self._weight("embeddings.word_embeddings.weight"), limit=127)
        words = self._node("Cast", self._node("Gather", self._constant(rows), ids), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", self._constant(scales[:, None]), ids))
        places = self._weight("embeddings.position_embeddings.weight")
        places = places + self._weight("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", ids, start=1)
        used = self._node("Slice", self._constant(places), self._constant(np.zeros(1, np.int64)), length)
        return self._add_and_normalize(words, used, "embeddings")

    def layer(self, tokens: str, name: str) -> str:
        parts = [self._linear(tokens, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        tokens = self._add_and_normalize(attended, tokens, f"{name}.attention.output")
        hidden = self._node("Gelu", self._linear(tokens, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._add_and_normalize(self._linear(hidden, f"{name}.output.dense"), tokens, f"{name}.output")

    def _linear(self, tokens: str, name: str) -> str:
        rows, scales = _quantized(self._weight(f"{name}.weight"), limit=_WEIGHT_RANGE)
        bias = self._constant(self._weight(f"{name}.bias"))
        no_zero_point = ""
        inputs = [tokens, self._constant(rows.T), self._constant(scales), no_zero_point, bias]
        return self._node("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def _add_and_normalize(self, one: str, other: str, name: str) -> str:
        scale, bias = (self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        total = self._node("Add", one, other)
        return self._node("LayerNormalization", total, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(name), np.float32)


def _quantized(matrix: NDArray[np.float32], *, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the matrix as whole numbers within the limit, and what each row is to be multiplied by."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = np.maximum(largest, 1e-12) / limit
    matrix /= scales[:, None]  # in place, since the words' matrix may have hundreds of megabytes
    return np.rint(matrix, out=matrix).astype(np.int8), scales
