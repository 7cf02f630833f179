"""Embeddings from Ollama or an OpenAI-compatible server."""

from typing import Any

from graphify.errors import GraphifyError
from graphify.models.embeddings import Model
from graphify.models.server import TRIES, Server

_BATCH = 64  # texts a request, so that the answer comes in time and within the limit on its size


def embed_remotely(model: Model, patient: bool, texts: list[str]) -> object:
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    return [vector for batch in batches for vector in _vectors(model, patient, batch)]


def _vectors(model: Model, patient: bool, texts: list[str]) -> list[object]:
    server = Server(model.provider, model.address, "GRAPHIFY_EMBEDDING_KEY")
    route = "/api/embed" if model.provider == "ollama" else "/embeddings"
    timeout, tries = (300, TRIES) if patient else (15, 1)
    answer: Any = server.post(route, {"model": model.name, "input": texts}, timeout, tries)
    try:
        if model.provider == "ollama":
            return list(answer["embeddings"])
        return [row["embedding"] for row in sorted(answer["data"], key=lambda row: row.get("index", 0))]
    except (KeyError, TypeError, AttributeError) as error:
        raise GraphifyError(f"{model.name}: the answer holds no embeddings") from error
