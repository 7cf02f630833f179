"""Put OpenAI's own Whisper weights into the form that CTranslate2 runs. Its converter would need PyTorch."""

import json
import shutil
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock

from graphify import feedback
from graphify.folders import user_folder

_VERSION = 1
_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def converted(name: str) -> Path:
    """The folder with the model, which is a folder itself or a name on Hugging Face. It is fetched only once."""
    digest = blake2b(name.encode(), digest_size=8).hexdigest()
    folder = user_folder("cache") / "models" / f"whisper-{digest}-v{_VERSION}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            files = _fetch(name)
            with TemporaryDirectory(dir=folder.parent) as scratch:
                (made := Path(scratch) / "model").mkdir()
                _spec(files).save(str(made))
                shutil.copyfile(files["tokenizer.json"], made / "tokenizer.json")
                made.rename(folder)
    return folder


def _fetch(name: str) -> dict[str, Path]:
    if name.startswith("~") or Path(name).is_absolute():
        return {file: Path(name).expanduser() / file for file in _FILES}
    from huggingface_hub import hf_hub_download

    feedback.warn(f"fetching the model {name} from Hugging Face, which is done once")
    return {file: Path(hf_hub_download(name, file)) for file in _FILES}


def _spec(files: dict[str, Path]) -> Any:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    shape, generation = (json.loads(files[name].read_bytes()) for name in _FILES[:2])
    if shape.get("model_type") != "whisper":
        raise ValueError("it is no Whisper model")
    sizes = (shape[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    _Weights(load_file(files["model.safetensors"])).fill(spec)
    tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab()["<|notimestamps|>"] + 1)]
    spec.register_vocabulary(tokens + [f"<|{step / 50:.2f}|>" for step in range(shape["vocab_size"] - len(tokens))])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


class _Weights:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): tensor for name, tensor in tensors.items()}

    def fill(self, spec: Any) -> None:
        for half, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
            half.position_encodings.encodings = self._take(f"{name}.embed_positions.weight")
            self._norm(half.layer_norm, f"{name}.layer_norm")
            for number, layer in enumerate(half.layer):
                self._layer(layer, f"{name}.layers.{number}")
                if half is spec.decoder:
                    self._attention(layer.attention, f"{name}.layers.{number}.encoder_attn", "q", "kv")
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._take("decoder.embed_tokens.weight")

    def _layer(self, layer: Any, name: str) -> None:
        self._attention(layer.self_attention, f"{name}.self_attn", "qkv")
        self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        self._linear(layer.ffn.linear_0, f"{name}.fc1")
        self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _attention(self, attention: Any, name: str, *stacked: str) -> None:
        """Projections of the same input are stacked into one matrix."""
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, letters in zip(attention.linear, stacked, strict=False):
            self._linear(linear, *(f"{name}.{letter}_proj" for letter in letters))
        self._linear(attention.linear[-1], f"{name}.out_proj")

    def _linear(self, linear: Any, *names: str) -> None:
        weights = [self._take(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._take(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._take(f"{name}.weight"), self._take(f"{name}.bias")

    def _take(self, name: str) -> Any:
        return self._tensors.pop(name).astype("float32", copy=False)
