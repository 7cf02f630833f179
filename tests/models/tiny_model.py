"""Embedding models that are made on the spot, and a stand-in for Hugging Face that serves them."""

import shutil
from types import SimpleNamespace

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from graphify.models.model_files import RERANKER
from graphify.models.onnx_file import ELEMENT_TYPES, Graph
from meanings import NOTES

SAME_MEANING = {"car": "automobile", "repair": "mechanic", "garage": "gearbox", "mașina": "automobile"}
WORDS = ["[UNK]", *sorted({*" ".join(NOTES.values()).lower().replace(".", "").split(), *SAME_MEANING})]


def write_tokenizer(folder):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))


def write_model(folder):
    """A model that counts the words of `NOTES`, and knows a few synonyms."""
    write_tokenizer(folder)
    table = np.eye(len(WORDS), dtype=np.float32)[[WORDS.index(SAME_MEANING.get(word, word)) for word in WORDS]]
    table[[WORDS.index(word) for word in ("[UNK]", "the", "and", "a", "of")]] *= 0.01
    graph = Graph()
    tokens = graph.node("Gather", graph.constant(table), "input_ids")
    (folder / "model.onnx").write_bytes(graph.model(tokens))
    return folder


def write_reranker(folder):
    """A cross-encoder for which a passage answers any question if it has the word `oven`."""
    write_tokenizer(folder)
    graph = Graph()
    odds = graph.node("Gather", graph.constant(np.float32([10 * (word == "oven") for word in WORDS])), "input_ids")
    in_passage = graph.node("Cast", "token_type_ids", to=ELEMENT_TYPES["float32"])
    total = graph.node("ReduceSum", graph.node("Mul", odds, in_passage))
    (folder / "model.onnx").write_bytes(graph.model(total, inputs=["input_ids", "token_type_ids"]))
    return folder


class Hub:
    """Serves the files of a folder under any embedding model's name, and records which names were asked for."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._reranker = write_reranker(folder.with_name("published-reranker"))
        self.asked = []
        self.fails_at = None  # "model_info", or a model's or a file's name
        monkeypatch.delenv("GRAPHIFY_NO_MODEL")
        monkeypatch.setattr("huggingface_hub.model_info", self._model_info)
        monkeypatch.setattr("huggingface_hub.hf_hub_download", self._download)

    def _model_info(self, name, **_):
        self.asked.append(name)
        if self.fails_at in ("model_info", name):
            raise ConnectionError("Name or service not known")
        files = [SimpleNamespace(rfilename=file.name, size=2_000_000) for file in self.folder.iterdir()]
        return SimpleNamespace(sha="0" * 40, siblings=files)

    def _download(self, name, file, local_dir, **_):
        if self.fails_at == file:
            raise ConnectionError("Connection reset")
        local_dir.mkdir(exist_ok=True)
        shutil.copy((self._reranker if name == RERANKER else self.folder) / file, local_dir)
