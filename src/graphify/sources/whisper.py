"""Run Whisper through CTranslate2. OpenAI's weights are converted here, since its converter would need PyTorch."""

import json
import shutil
import zlib
from functools import cache
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.sources.recording import RATE
from graphify.support import feedback
from graphify.support.file_access import rename_file
from graphify.support.folders import user_folder

WINDOW = 30  # seconds
_FRAME, _HOP = 400, 160  # samples
_STAMPS_A_SECOND = 50
# Given noise or music, Whisper makes words up. These are the signs of it.
_NO_SPEECH = 0.6
_UNSURE = -0.5
_GARBLED = -1.5
_REPETITIVE = 2.4

Samples = NDArray[np.float32]
_VERSION = 1
_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


class Whisper:
    """A speech model that takes up to 30 seconds of sound at a time."""

    def __init__(self, name: str) -> None:
        from ctranslate2.models import Whisper as Model
        from tokenizers import Tokenizer

        folder = _model_folder(name)
        self._model = Model(str(folder), compute_type="auto")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._first_stamp: int = self._tokenizer.get_vocab()["<|notimestamps|>"] + 1

    def transcribe(self, samples: Samples, has_more: bool) -> tuple[list[tuple[float, str]], float]:
        """Return each phrase with its second, and how many seconds are done: maybe not all, if the sound `has_more`."""
        length = len(samples) / RATE
        phrases = []
        second = 0.0
        tokens = self._tokens(samples)
        for is_stamp, run in groupby(tokens, lambda token: token >= self._first_stamp):
            if is_stamp:
                second = (max(run) - self._first_stamp) / _STAMPS_A_SECOND
            elif second < length:
                phrases.append((second, " ".join(self._tokenizer.decode(list(run)).split())))
        if has_more and phrases and phrases[-1][0] > WINDOW / 3:
            length = phrases.pop()[0]  # the window may have cut it in mid-word, so the next one starts with it
        elif has_more and tokens and tokens[-1] >= self._first_stamp and 1 <= second < length:
            length = second
        return [phrase for phrase in phrases if any(map(str.isalnum, phrase[1]))], length

    def _tokens(self, samples: Samples) -> list[int]:
        from ctranslate2 import StorageView

        encoded = self._model.encode(StorageView.from_array(_spectrogram(samples, self._model.n_mels)))
        prompt = ["<|startoftranscript|>"]
        if self._model.is_multilingual:
            prompt += [self._model.detect_language(encoded)[0][0][0], "<|transcribe|>"]
        retry: dict[str, Any]
        for retry in ({}, {"no_repeat_ngram_size": 4, "repetition_penalty": 1.2}):
            (result,) = self._model.generate(encoded, [prompt], return_scores=True, return_no_speech_prob=True, **retry)
            tokens: list[int] = result.sequences_ids[0]
            text = self._tokenizer.decode([token for token in tokens if token < self._first_stamp]).encode()
            if result.scores[0] < (_UNSURE if result.no_speech_prob > _NO_SPEECH else _GARBLED):
                break
            if len(text) < _REPETITIVE * len(zlib.compress(text)):
                return tokens
        return []


@cache
def load(name: str) -> Whisper:
    """Return the model with this name, loading it only once."""
    try:
        return Whisper(name)
    except Exception as error:  # from the hub's client, the tokeniser or the runtime, with no common base
        cause = str(error).strip().partition("\n")[0]
        raise GraphifyError(f"the model {name} (`whisper_model`) cannot be loaded: {cause}") from error


def _spectrogram(samples: Samples, bands: int) -> Samples:
    """The log-mel spectrogram that the model was trained on."""
    padded = np.pad(np.pad(samples, (0, WINDOW * RATE - len(samples))), _FRAME // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FRAME)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
    logs = np.log10(np.maximum(_filters(bands) @ power.T, 1e-10))
    return np.ascontiguousarray([np.maximum(logs, logs.max() - 8) / 4 + 1], np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, three, [0, 2 / (three[2] - three[0]), 0]) for three in corners])


def _model_folder(name: str) -> Path:
    """Return the converted model's folder. `name` is a folder or a name on Hugging Face, which is fetched once."""
    digest = blake2b(name.encode(), digest_size=8).hexdigest()
    folder = user_folder("cache") / "models" / f"whisper-{digest}-v{_VERSION}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            files = _fetch(name)
            with TemporaryDirectory(dir=folder.parent) as scratch:
                made = Path(scratch) / "model"
                made.mkdir()
                _spec(files).save(str(made))
                shutil.copyfile(files["tokenizer.json"], made / "tokenizer.json")
                rename_file(made, folder)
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
