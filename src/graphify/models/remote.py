"""Embeddings from Ollama or an OpenAI-compatible server."""

from typing import Any

from graphify.errors import GraphifyError
from graphify.models.server import TRIES, Server

_BATCH = 64  # texts a request, so that the answer comes in time and within the limit on its size


def embed_remotely(provider: str, address: str, model: str, texts: list[str], *, patient: bool) -> object:
    """One vector for each text, as the server sent it."""
    route = "/api/embed" if provider == "ollama" else "/embeddings"
    timeout, tries = (300, TRIES) if patient else (15, 1)
    vectors: list[object] = []
    for start in range(0, len(texts), _BATCH):
        server = Server(provider, address, "GRAPHIFY_EMBEDDING_KEY")
        answer: Any = server.post(route, {"model": model, "input": texts[start : start + _BATCH]}, timeout, tries)
        try:
            if provider == "ollama":
                vectors += answer["embeddings"]
            else:
                vectors += [row["embedding"] for row in sorted(answer["data"], key=lambda row: row.get("index", 0))]
        except (KeyError, TypeError, AttributeError) as error:
            raise GraphifyError(f"{model}: the answer holds no embeddings") from error
    return vectors
