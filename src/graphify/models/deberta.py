"""Turn the lower layers of a DeBERTa-v3 that is published as safetensors into an 8-bit ONNX model."""

import numpy as np
from numpy.typing import NDArray

from graphify.models.bert import WEIGHT_RANGE, Bert, quantized
from graphify.models.onnx_file import FUSED

MAX_TOKENS = 192
_LAYERS = 10  # the two above them keep little but the answer to the model's own task
_LAYERS_GIVEN = 2


class Deberta(Bert):
    """Unlike a BERT, it adds no position to a token: its attention weighs how far apart two tokens are."""

    def whole(self) -> bytes:
        """Return a model that gives, for each token, the vectors of the last layers side by side."""
        tokens = self._normalize(self.word_vectors("input_ids"), "embeddings")
        length = self.node("Shape", "input_ids", start=1)
        outputs = []
        for number in range(_LAYERS):
            name = f"encoder.layer.{number}"
            tokens = self.after_attention(self._attend(tokens, f"{name}.attention.self", length), tokens, name)
            outputs.append(tokens)
        return self.model(self.node("Concat", *outputs[-_LAYERS_GIVEN:], axis=2))

    def _attend(self, tokens: str, name: str, length: str) -> str:
        """Add up three scores: of word for word, of word for distance, and of distance for word."""
        heads = self._config["num_attention_heads"]
        width = self._config["hidden_size"] // heads

        def by_head(part: str) -> str:
            split = self.node("Reshape", self._linear(tokens, f"{name}.{part}_proj"), self._numbers(-1, heads, width))
            return self.node("Transpose", split, perm=[1, 0, 2])

        def turned(matrices: str) -> str:
            return self.node("Transpose", matrices, perm=[0, 2, 1])

        query, key, value = map(by_head, ("query", "key", "value"))
        distances = np.arange(-MAX_TOKENS, MAX_TOKENS)
        to_distances = self.node("MatMul", query, self._distance_vectors(f"{name}.key_proj", -distances, length))
        from_distances = self.node("MatMul", key, self._distance_vectors(f"{name}.query_proj", distances, length))
        scores = self.node("MatMul", query, turned(key))
        scores = self.node("Add", scores, self._by_token(to_distances, length))
        scores = self.node("Add", scores, turned(self._by_token(from_distances, length)))
        scores = self.node("Mul", scores, self.constant(np.array([(3 * width) ** -0.5], np.float32)))
        attended = self.node("MatMul", self.node("Softmax", scores, axis=2), value)
        return self.node(
            "Reshape", self.node("Transpose", attended, perm=[1, 0, 2]), self._numbers(1, -1, heads * width)
        )

    def _by_token(self, by_distance: str, length: str) -> str:
        """Turn each token's scores for the distances into its scores for the other tokens.

        Each row must start one column before the last did. Cutting the rows anew, one shorter, does that at once.
        """
        heads = self._numbers(self._config["num_attention_heads"])
        unbroken = self.node("Reshape", by_distance, self._numbers(0, -1))
        shifted = self.node("Slice", unbroken, length, self._numbers(2 * MAX_TOKENS**2), self._numbers(1))
        rows = self.node("Reshape", shifted, self.node("Concat", heads, length, self._numbers(-1), axis=0))
        return self.node("Slice", rows, self._numbers(0), length, self._numbers(2))

    def _distance_vectors(self, projection: str, distances: NDArray[np.int64], length: str) -> str:
        """For each head, a column for each of the middle `2 * length` of the distances."""
        vectors = self._weight("encoder.rel_embeddings.weight")[self._buckets(distances)]
        vectors -= vectors.mean(axis=1, keepdims=True)
        vectors /= np.sqrt(vectors.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        vectors = vectors * self._weight("encoder.LayerNorm.weight") + self._weight("encoder.LayerNorm.bias")
        vectors = vectors @ self._weight(f"{projection}.weight").T + self._weight(f"{projection}.bias")
        columns = vectors.reshape(len(vectors), self._config["num_attention_heads"], -1).transpose(1, 2, 0)
        start, end = (self.node(operator, self._numbers(MAX_TOKENS), length) for operator in ("Sub", "Add"))
        return self.node("Slice", self.constant(columns), start, end, self._numbers(2))

    def _buckets(self, distances: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the row for each distance. Near ones have a row each, and far ones share theirs."""
        near = self._config["position_buckets"] // 2
        farthest = self._config["max_position_embeddings"] - 1
        far = np.ceil(np.log(np.maximum(abs(distances), near) / near) / np.log(farthest / near) * (near - 1)) + near
        buckets = np.where(abs(distances) <= near, distances, np.sign(distances) * far)
        return np.asarray(buckets + 2 * near, np.int64)

    def _linear(self, tokens: str, name: str) -> str:
        """Scale each token by itself. A few have such large values that one scale would round the others away."""
        rows, scales = quantized(self._weight(f"{name}.weight"), limit=WEIGHT_RANGE)
        largest = self.node("ReduceMax", self.node("Abs", tokens), axes=[2])
        inputs = [self.node("Div", tokens, largest), self.constant(rows.T), self.constant(scales)]
        product = self.node("Mul", self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED), largest)
        return self.node("Add", product, self.constant(self._weight(f"{name}.bias")))

    def _numbers(self, *numbers: int) -> str:
        return self.constant(np.array(numbers, np.int64))
