"""Embeddings on this machine, through fastembed."""

import os

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from loguru import logger

from graphify.errors import GraphifyError
from graphify.folders import user_folder
from graphify.models.providers import LOCAL_EMBEDDING_MODEL

logger.disable("fastembed")  # it logs each failure that it then raises
_loaded: dict[str, TextEmbedding] = {}


def load(name: str, download: bool) -> TextEmbedding:
    if name not in _loaded:
        if name.lower() not in {model["model"].lower() for model in TextEmbedding.list_supported_models()}:
            _register(name)
        folder = os.environ.get("FASTEMBED_CACHE_PATH") or str(user_folder("cache") / "models")
        try:
            _loaded[name] = TextEmbedding(name, cache_dir=folder, local_files_only=not download)
        except Exception as error:  # from the hub's client, the tokeniser or the runtime, with no common base
            cause = f"cannot be loaded: {error}" if download else "is not on this machine; run `graphify embed`"
            raise GraphifyError(f"the model {name} {cause}") from error
    return _loaded[name]


def embed_locally(model: TextEmbedding, texts: list[str]) -> object:
    # One at a time: a quantised model scales by the whole batch, so a text's vector would depend on its company.
    return list(model.embed(texts, batch_size=1))


def _register(name: str) -> None:
    """The default is the 8-bit MiniLM, a quarter of the size of the one that fastembed lists, and as good."""
    if name != LOCAL_EMBEDDING_MODEL:
        raise GraphifyError(f"fastembed has no model {name!r}; `TextEmbedding.list_supported_models()` lists them")
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, True, ModelSource(hf=name), dim=384, model_file="onnx/model_quantized.onnx"
    )
