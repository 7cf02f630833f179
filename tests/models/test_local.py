"""Running a model from a folder."""

import json
import math
import os

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from graphify.errors import GraphifyError
from graphify.models.local import load
from graphify.models.tokenizer import TokenizerFile
from models.tiny_model import WORDS, write_model, write_tokenizer

SIZE = 16


def write_bert(folder, model_type="bert"):
    """A BERT of one layer and two heads, with random weights."""
    write_tokenizer(folder)
    config = {"model_type": model_type, "hidden_act": "gelu", "hidden_size": SIZE, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2}))
    tables = {"word": len(WORDS), "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, SIZE) for name, rows in tables.items()}
    linear = dict.fromkeys(["self.query", "self.key", "self.value", "output.dense"], (SIZE, SIZE))
    linear = {f"attention.{name}": shape for name, shape in linear.items()}
    linear |= {"intermediate.dense": (2 * SIZE, SIZE), "output.dense": (SIZE, 2 * SIZE)}
    for name, shape in linear.items():
        shapes |= {f"encoder.layer.0.{name}.weight": shape, f"encoder.layer.0.{name}.bias": shape[:1]}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.weight": (SIZE,), f"{name}.LayerNorm.bias": (SIZE,)}
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return {name.removeprefix("encoder.layer.0."): values for name, values in weights.items()}


def by_the_book(weights, ids):
    def linear(tokens, name):
        return tokens @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalized(tokens, name):
        scaled = (tokens - tokens.mean(1, keepdims=True)) / tokens.std(1, keepdims=True)
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, place, kind = (weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type"))
    tokens = normalized(word[ids] + place[: len(ids)] + kind[0], "embeddings")
    parts = [np.hsplit(linear(tokens, f"attention.self.{name}"), 2) for name in ("query", "key", "value")]
    heads = []
    for query, key, value in zip(*parts, strict=True):
        shares = np.exp(query @ key.T / math.sqrt(SIZE / 2))
        heads.append(shares / shares.sum(1, keepdims=True) @ value)
    tokens = normalized(tokens + linear(np.hstack(heads), "attention.output.dense"), "attention.output")
    hidden = linear(tokens, "intermediate.dense")
    hidden *= (1 + np.vectorize(math.erf)(hidden / math.sqrt(2))) / 2
    return normalized(tokens + linear(hidden, "output.dense"), "output")


@pytest.mark.parametrize("first_token", [False, True])
def test_a_safetensors_bert_gives_the_vector_that_its_weights_define(tmp_path, first_token):
    weights = write_bert(tmp_path)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": first_token}))
    text = "the mechanic replaced the gearbox"
    tokens = by_the_book(weights, [WORDS.index(word) for word in text.split()])
    assert load(tmp_path).embed([text])[0] == pytest.approx(tokens[0] if first_token else tokens.mean(0), abs=0.03)


def test_a_text_may_be_too_long_or_not_unicode(tmp_path):
    write_bert(tmp_path)
    assert np.isfinite(load(tmp_path).embed(["gearbox " * 900, "caf\udce9"])).all()


def test_another_architecture_is_refused(tmp_path):
    write_bert(tmp_path, model_type="mpnet")
    with pytest.raises(GraphifyError, match="export this one to ONNX"):
        load(tmp_path)


def test_a_damaged_model_names_its_folder(tmp_path):
    (write_model(tmp_path / "mine") / "model.onnx").write_bytes(b"cut off")
    with pytest.raises(GraphifyError, match="mine: holds no embedding model"):
        load(tmp_path / "mine")


def test_the_runtime_sends_no_telemetry(tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    load(write_model(tmp_path))
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize("text", ["un seif", "ＳＥＩＦ  unul", "仓库 ☃ un", "<s>un</s>", ""])
def test_a_query_gets_the_tokens_that_the_whole_vocabulary_gives(tmp_path, text):
    pieces = ["<s>", "</s>", "<unk>", "▁", "▁se", "if", "▁seif", "▁un", "ul", "▁unul", "仓", "仓库", *"库seifunl"]
    whole = Tokenizer(models.Unigram([(piece, -1.0 - at % 5) for at, piece in enumerate(pieces)], unk_id=2))
    whole.add_special_tokens(pieces[:3])
    whole.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    whole.pre_tokenizer = pre_tokenizers.Metaspace()
    whole.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)])
    whole.save(str(tmp_path / "tokenizer.json"))
    assert TokenizerFile(tmp_path / "tokenizer.json").ids([text]) == [whole.encode(text).ids]


@pytest.mark.parametrize("text", ["Unsafe CAFÉS", "safe[CLS]un 仓", ""])
def test_a_query_gets_the_word_pieces_that_the_whole_vocabulary_gives(tmp_path, text):
    pieces = ["other", "[UNK]", "[CLS]", "un", "safe", "##safe", "##s", "##afe", "cafe"]
    whole = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    whole.add_special_tokens(["[UNK]", "[CLS]"])
    whole.normalizer = normalizers.BertNormalizer()
    whole.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    whole.save(str(tmp_path / "tokenizer.json"))
    assert TokenizerFile(tmp_path / "tokenizer.json").ids([text]) == [whole.encode(text).ids]
