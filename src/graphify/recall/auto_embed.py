"""Give a vault its vectors unasked: choose its model, fetch that, and start the process that embeds.

Every recall passes through here, so this imports neither numpy nor a runtime.
"""

from contextlib import suppress
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.database import Index, with_index
from graphify.index.refresh import check_folder, refresh, refresh_search
from graphify.index.vectors import vector_store, vectors_file
from graphify.index.workers import workers
from graphify.models.embeddings import Model, chosen_model, is_turned_off
from graphify.models.model_files import (
    ENGLISH_MODEL,
    INFERENCE_MODEL,
    MULTILINGUAL_MODEL,
    fetch,
    fetch_with_reranker,
    is_here,
    may_fetch,
)
from graphify.settings import user_settings
from graphify.support import feedback
from graphify.support.detached import start_detached
from graphify.support.graph_folders import graphed_repository


def uses_vectors(root: Path) -> bool:
    """Return whether a local model is at hand, or the vault has vectors. A server gets no notes before `embed`."""
    if is_turned_off():
        return False
    if vectors_file(root).exists():
        return True
    settings = user_settings()
    names = [settings.embedding_model] if settings.embedding_model else [ENGLISH_MODEL, MULTILINGUAL_MODEL]
    return settings.embedding_provider == "local" and any(map(is_here, names))


def model_for(index: Index, root: Path) -> Model:
    """Return the model that the settings name, or else the one for the vault's language."""
    return chosen_model(ENGLISH_MODEL if _is_english(index, root) else MULTILINGUAL_MODEL)


def _is_english(index: Index, root: Path) -> bool:
    """The answer is kept until the passages change, since it would take a thirtieth of every recall."""
    from graphify.recall.language import is_mostly_english

    file = vectors_file(root).with_name("is-english")
    lines = {answer: f"{index.read_meta('searchable')} {answer}".encode() for answer in (True, False)}
    with suppress(OSError):
        if (kept := file.read_bytes()) in lines.values():
            return kept == lines[True]
    answer = is_mostly_english(index)
    with suppress(OSError):
        file.write_bytes(lines[answer])
    return answer


def may_embed_unasked(root: Path, model: Model) -> bool:
    """Return whether that needs no download, and sends no notes to a server that `embed` has not sent any to."""
    if model.provider == "local":
        return model.is_ready
    with vector_store(root, model.identity) as store:
        return not store.is_empty()


def refreshed_model(root: Path) -> Model:
    """Bring the passages up to date, and return their model. A bad note is for `lint` and `build` to report."""

    def work(index: Index) -> Model:
        with workers() as pool:
            refresh(index, root, pool)
        refresh_search(index)
        return model_for(index, root)

    check_folder(root)
    return with_index(root, work)


def prepare(root: Path) -> None:
    """Fetch the vault's local model and start embedding. If that cannot be done, warn: keywords need no model."""
    try:
        if not may_fetch() or user_settings().embedding_provider != "local":
            return
        model = refreshed_model(root)
        fetch_with_reranker(model.name)
    except GraphifyError as error:
        feedback.warn(f"recall goes by keywords until you run `graphify embed`: {error}")
        return
    from graphify.recall.embed import embed_soon

    embed_soon(root, model)


def fetch_inference() -> None:
    """Fetch the model that weighs prompts against rules, if the English model, which it works with, may be used."""
    try:
        if may_fetch() and user_settings().embedding_provider == "local" and is_here(ENGLISH_MODEL):
            fetch(INFERENCE_MODEL)
    except GraphifyError as error:
        feedback.warn(f"only plain changes of mind retire a rule until you run `graphify setup` again: {error}")
    except KeyboardInterrupt:
        feedback.warn("the hooks work, but only plain changes of mind retire a rule until you run `graphify setup`")
        raise


def keep_up(root: Path) -> None:
    """After notes have changed, have them embedded in the background, if the vault has vectors."""
    with suppress(GraphifyError):  # wrong settings are for the next recall to report
        if vectors_file(root).exists() and not is_turned_off():
            start_background(root)


def start_background(root: Path) -> None:
    """Start the process that embeds what is missing. It ends at once if another is at work."""
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
    repository = map(str, graphed_repository.get() or ())
    start_detached("graphify.recall.background", str(root), *repository, variables=one_thread)


def warn_of_missing_model(root: Path, model: Model) -> None:
    """Say that the vault's model is not on this machine, unless that has been said."""
    said = vectors_file(root).with_name("missing-model")
    if not said.exists() or said.read_bytes() != model.name.encode():
        said.write_bytes(model.name.encode())
        why = ", for notes that are not in English," if model.name == MULTILINGUAL_MODEL else ""
        feedback.warn(
            f"recall goes by keywords: the model {model.name}{why} is not on this machine; `graphify embed` fetches it"
        )
