"""Turn text into vectors, with the model that the user's settings name."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.extras import install_command
from graphify.folders import user_folder
from graphify.models.providers import LOCAL_EMBEDDING_MODEL, OLLAMA_ADDRESS
from graphify.settings import user_settings

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Vectors = NDArray[float32]

DEFAULT_MODELS = {"local": LOCAL_EMBEDDING_MODEL, "ollama": "nomic-embed-text", "openai": "text-embedding-3-small"}
# What some families of models were trained to find in front of a query, and of a passage.
_PREFIXES = {"nomic-embed": ("search_query: ", "search_document: "), "e5-": ("query: ", "passage: ")}


class Model(NamedTuple):
    provider: str
    name: str
    address: str

    @property
    def prefixes(self) -> tuple[str, str]:
        return next((pair for family, pair in _PREFIXES.items() if family in self.name.lower()), ("", ""))

    @property
    def identity(self) -> str:
        """Vectors can be compared only if this is the same. A proxy may serve any model under any name."""
        from urllib.parse import urlsplit

        host = urlsplit(self.address).hostname if self.provider == "openai" else None
        return " ".join(filter(None, [self.provider, host, self.name.removesuffix(":latest"), *self.prefixes]))


class Embedder:
    """A `patient` one downloads the model and waits for a busy server; recall cannot afford either."""

    def __init__(self, model: Model, patient: bool) -> None:
        self.model = model
        self._embed: Callable[[list[str]], object]
        try:
            if model.provider == "local":
                from graphify.models.local import embed_locally, load

                self._embed = partial(embed_locally, load(model.name, patient))
            else:
                from graphify.models.remote import embed_remotely

                self._embed = partial(embed_remotely, model.provider, model.address, model.name, patient=patient)
        except ImportError as error:
            raise GraphifyError(f"vectors need the `vectors` extra; run {install_command('vectors')}") from error

    def queries(self, texts: list[str]) -> "Vectors":
        return self._unit_vectors([self.model.prefixes[0] + text for text in texts])

    def passages(self, texts: list[str]) -> "Vectors":
        return self._unit_vectors([self.model.prefixes[1] + text for text in texts])

    def _unit_vectors(self, texts: list[str]) -> "Vectors":
        import numpy as np

        answer = self._embed(texts)
        try:
            vectors = np.array(answer, np.float32)
        except (ValueError, TypeError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise GraphifyError(f"{self.model.name} did not answer with one vector for each text")
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors


def chosen_model() -> Model:
    settings, file = user_settings(), user_folder("config") / "config.toml"
    provider, address = settings.embedding_provider, settings.embedding_url.rstrip("/")
    if provider not in DEFAULT_MODELS:
        raise GraphifyError(f"{file}: `embedding_provider` must be one of {', '.join(DEFAULT_MODELS)}")
    if provider == "local" and address:
        raise GraphifyError(f'{file}: `embedding_url` needs `embedding_provider = "ollama"` or `"openai"`')
    address = address or (OLLAMA_ADDRESS if provider == "ollama" else "")
    if provider != "local" and not address.startswith(("http://", "https://")):
        raise GraphifyError(f"{file}: `embedding_url` must be an address that starts with http:// or https://")
    return Model(provider, settings.embedding_model or DEFAULT_MODELS[provider], address)
