"""Turn text into vectors, with the model that the user's settings name."""

from typing import TYPE_CHECKING, Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.models import OLLAMA_ADDRESS
from graphify.models.model_files import ENGLISH_MODEL, MULTILINGUAL_MODEL, is_here, model_folder
from graphify.settings import user_settings
from graphify.support.folders import user_folder

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from graphify.models.local import LocalModel

    Vectors = NDArray[float32]

DEFAULT_MODELS = {"local": ENGLISH_MODEL, "ollama": "nomic-embed-text", "openai": "text-embedding-3-small"}
# What some families of models were trained to find in front of a query, and of a passage.
_PREFIXES = {"nomic-embed": ("search_query: ", "search_document: "), "e5-": ("query: ", "passage: ")}
_BATCH = 64  # texts a request, so that the answer comes in time and within the limit on its size


class Model(NamedTuple):
    """An embedding model, and where it runs."""

    provider: str
    name: str
    address: str

    @property
    def prefixes(self) -> tuple[str, str]:
        """What goes in front of a query, and of a passage."""
        return next((pair for family, pair in _PREFIXES.items() if family in self.name.lower()), ("", ""))

    @property
    def is_ready(self) -> bool:
        """Whether it can be used without a download."""
        return self.provider != "local" or is_here(self.name)

    @property
    def identity(self) -> str:
        """What must be the same for vectors to be compared. A proxy may serve any model under any name."""
        from urllib.parse import urlsplit

        host = urlsplit(self.address).hostname if self.provider == "openai" else None
        return " ".join(filter(None, [self.provider, host, self.name.removesuffix(":latest"), *self.prefixes]))


class Embedder:
    """Makes unit vectors. If `blocking`, it waits for a busy server, as recall cannot."""

    def __init__(self, model: Model, blocking: bool) -> None:
        self.model = model
        self._blocking = blocking
        self._local = _load_local(model.name) if model.provider == "local" else None

    def queries(self, texts: list[str]) -> "Vectors":
        """Return a vector for each query."""
        return self._unit_vectors([self.model.prefixes[0] + text for text in texts])

    def passages(self, texts: list[str]) -> "Vectors":
        """Return a vector for each passage."""
        return self._unit_vectors([self.model.prefixes[1] + text for text in texts])

    def _unit_vectors(self, texts: list[str]) -> "Vectors":
        import numpy as np

        if self._local is None:
            answer = _embed_remotely(self.model, texts, blocking=self._blocking)
        else:
            answer = list(self._local.embed(texts))
        try:
            vectors = np.array(answer, np.float32)
        except (ValueError, TypeError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise GraphifyError(f"{self.model.name} did not answer with one vector for each text")
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors


def is_turned_off() -> bool:
    """Return whether the user's settings refuse every embedding model."""
    return user_settings().embedding_provider == "none"


def chosen_model(local_default: str = "") -> Model:
    """Return the embedding model that the user's settings name.

    If they name none, it is `local_default`, or else whichever of the two usual models is on this machine.
    """
    settings = user_settings()
    file = user_folder("config") / "config.toml"
    provider = settings.embedding_provider
    address = settings.embedding_url.rstrip("/")
    if provider == "none":
        raise GraphifyError(f'{file}: vectors are turned off by `embedding_provider = "none"`')
    if provider not in DEFAULT_MODELS:
        raise GraphifyError(f"{file}: `embedding_provider` must be one of {', '.join(DEFAULT_MODELS)}, none")
    if provider == "local" and address:
        raise GraphifyError(f'{file}: `embedding_url` needs `embedding_provider = "ollama"` or `"openai"`')
    address = address or (OLLAMA_ADDRESS if provider == "ollama" else "")
    if provider != "local" and not address.startswith(("http://", "https://")):
        raise GraphifyError(f"{file}: `embedding_url` must be an address that starts with http:// or https://")
    default = DEFAULT_MODELS[provider]
    if provider == "local":
        default = local_default or next(filter(is_here, (ENGLISH_MODEL, MULTILINGUAL_MODEL)), default)
    return Model(provider, settings.embedding_model or default, address)


def _load_local(name: str) -> "LocalModel":
    from graphify.models.local import load

    if not is_here(name):
        raise GraphifyError(f"the model {name} is not on this machine; run `graphify embed`")
    return load(model_folder(name))


def _embed_remotely(model: Model, texts: list[str], blocking: bool) -> list[object]:
    """Return a vector for each text, as Ollama or an OpenAI-compatible server sent it."""
    from graphify.models.server import TRIES, Server

    route = "/api/embed" if model.provider == "ollama" else "/embeddings"
    timeout, tries = (300, TRIES) if blocking else (15, 1)
    vectors: list[object] = []
    for start in range(0, len(texts), _BATCH):
        server = Server(model.provider, model.address, "GRAPHIFY_EMBEDDING_KEY")
        answer: Any = server.post(route, {"model": model.name, "input": texts[start : start + _BATCH]}, timeout, tries)
        try:
            if model.provider == "ollama":
                vectors += answer["embeddings"]
            else:
                vectors += [row["embedding"] for row in sorted(answer["data"], key=lambda row: row.get("index", 0))]
        except (KeyError, TypeError, AttributeError) as error:
            raise GraphifyError(f"{model.name}: the answer holds no embeddings") from error
    return vectors
