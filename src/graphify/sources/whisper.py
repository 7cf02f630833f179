"""Whisper on this machine: the words in up to 30 seconds of sound."""

import zlib
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphify.errors import GraphifyError
from graphify.sources.sound import RATE
from graphify.sources.whisper_weights import converted

WINDOW = 30  # seconds
_FRAME, _HOP = 400, 160  # samples
_STAMPS_A_SECOND = 50
# Given noise or music, Whisper makes words up. These are the signs of it.
_NO_SPEECH, _UNSURE, _GARBLED, _REPETITIVE = 0.6, -0.5, -1.5, 2.4

Samples = NDArray[np.float32]


class Whisper:
    def __init__(self, name: str) -> None:
        from ctranslate2.models import Whisper as Model
        from tokenizers import Tokenizer

        folder = converted(name)
        self._model = Model(str(folder), compute_type="auto")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._first_stamp: int = self._tokenizer.get_vocab()["<|notimestamps|>"] + 1

    def hear(self, samples: Samples, goes_on: bool) -> tuple[list[tuple[float, str]], float]:
        """Each phrase with its second, and how many seconds are done. If the sound `goes_on`, that may be fewer."""
        length = len(samples) / RATE
        phrases, second = [], 0.0
        tokens = self._tokens(samples)
        for is_stamp, run in groupby(tokens, lambda token: token >= self._first_stamp):
            if is_stamp:
                second = (max(run) - self._first_stamp) / _STAMPS_A_SECOND
            elif second < length:
                phrases.append((second, " ".join(self._tokenizer.decode(list(run)).split())))
        if goes_on and phrases and phrases[-1][0] > WINDOW / 3:
            length = phrases.pop()[0]  # the window may have cut it in mid-word, so the next one starts with it
        elif goes_on and tokens and tokens[-1] >= self._first_stamp and 1 <= second < length:
            length = second
        return [phrase for phrase in phrases if any(map(str.isalnum, phrase[1]))], length

    def _tokens(self, samples: Samples) -> list[int]:
        from ctranslate2 import StorageView

        heard = self._model.encode(StorageView.from_array(_spectrogram(samples, self._model.n_mels)))
        prompt = ["<|startoftranscript|>"]
        if self._model.is_multilingual:
            prompt += [self._model.detect_language(heard)[0][0][0], "<|transcribe|>"]
        retry: dict[str, Any]
        for retry in ({}, {"no_repeat_ngram_size": 4, "repetition_penalty": 1.2}):
            (result,) = self._model.generate(heard, [prompt], return_scores=True, return_no_speech_prob=True, **retry)
            tokens: list[int] = result.sequences_ids[0]
            text = self._tokenizer.decode([token for token in tokens if token < self._first_stamp]).encode()
            if result.scores[0] < (_UNSURE if result.no_speech_prob > _NO_SPEECH else _GARBLED):
                break
            if len(text) < _REPETITIVE * len(zlib.compress(text)):
                return tokens
        return []


@cache
def load(name: str) -> Whisper:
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
