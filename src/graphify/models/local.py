"""Run an embedding model on this machine, from a folder that is laid out as on Hugging Face."""

import json
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.models.model_files import OPTIMIZED, POOLING, TOKENIZER, WEIGHTS
from graphify.models.tokenizer import TokenizerFile

# From the tokens' ids, and which text of a pair each is in, to a vector for each token or a classifier's scores.
Network = Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[np.float32]]


class LocalModel:
    """A tokeniser and a network, which give one vector for a text."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tokenizer = TokenizerFile(folder / TOKENIZER)
        self._network = network_in(folder)
        pooling = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).exists() else {}
        self._uses_first_token = bool(pooling.get("pooling_mode_cls_token"))

    def embed(self, texts: list[str]) -> list[NDArray[np.float32]]:
        """Return each text's vector. They run one by one: a quantised model would scale a text by its company."""
        try:
            all_ids = [np.array(ids, np.int64) for ids in self._tokenizer.ids(texts)]
            outputs = [self._network(ids, np.zeros_like(ids)) for ids in all_ids]
        except Exception as error:
            raise _cannot_run(self._folder, error) from error
        return [tokens[0] if self._uses_first_token else tokens.mean(axis=0) for tokens in outputs]

    def embed_words(self, texts: list[str]) -> list[list[tuple[str, NDArray[np.float32]]]]:
        """Return each text's words, each with a unit vector for what it means in that text."""
        embedded = []
        for text in texts:
            ids, found = self._tokenizer.words(text)
            tokens = self._network(np.array(ids, np.int64), np.zeros(len(ids), np.int64))
            sums = [(word, tokens[place].sum(axis=0)) for word, place in found]
            embedded.append([(word, vector / max(1e-12, float(vector @ vector) ** 0.5)) for word, vector in sums])
        return embedded


@lru_cache(maxsize=2)
def load(folder: Path) -> LocalModel:
    """Return the model in a folder. It is loaded once in a process."""
    try:
        return LocalModel(folder)
    except Exception as error:
        raise _cannot_run(folder, error) from error


def _cannot_run(folder: Path, error: Exception) -> GraphifyError:
    """Wrap an error of the tokeniser or the runtime, which have no common base."""
    remedy = "; `graphify embed` fetches it again" if (folder / OPTIMIZED).exists() else ""
    return GraphifyError(f"{folder}: holds no embedding model that can be run ({error}){remedy}")


def optimize(weights: Path, to: Path) -> None:
    """Save a model as the runtime rewrites it, which then loads in a quarter of the time."""
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED  # suits any processor
    options.optimized_model_filepath = str(to)
    # Weights in a file of their own are mapped into memory, and not read whole.
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{to.name}_data")
    _session(weights, options)


def network_in(folder: Path) -> Network:
    """Load the weights in a model's folder."""
    weights = next((folder / name for name in (OPTIMIZED, *WEIGHTS) if (folder / name).exists()), None)
    if not weights:
        raise ValueError(f"it has none of {', '.join(WEIGHTS)}")
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # on one short text, more threads mostly wait for each other
    if weights.name == OPTIMIZED:
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = _session(weights, options)
    wanted = [given.name for given in session.get_inputs()]

    def run(ids: NDArray[np.int64], types: NDArray[np.int64]) -> NDArray[np.float32]:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
        output: NDArray[np.float32] = session.run(None, {name: inputs[name][None] for name in wanted})[0]
        return output.reshape(-1, output.shape[-1])

    return run


def _session(weights: Path, options: Any) -> Any:
    model: str | bytes = str(weights)
    if weights.suffix == ".safetensors":
        from graphify.models.bert import to_onnx

        model = to_onnx(weights)
    return _runtime().InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import; the call below comes too late for the first event
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)  # it logs each failure that it then raises
    return onnxruntime
