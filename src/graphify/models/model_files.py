"""Find a local model's folder, and fetch it from Hugging Face. Nothing else here downloads one."""

import os
from functools import partial
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.file_access import patiently, rename_file
from graphify.support.folders import user_folder

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"  # goes with the English model
INFERENCE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"  # likewise
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")  # the quickest first
OPTIMIZED = "optimized.onnx"  # what a fetched model is kept as
_MEGABYTES = {ENGLISH_MODEL: 24, MULTILINGUAL_MODEL: 480, RERANKER: 91, INFERENCE_MODEL: 378}
_PURPOSES = {RERANKER: "to rank the best notes", INFERENCE_MODEL: "to tell when you change your mind about a rule"}
_ANSWER_SECONDS = 10


def model_folder(name: str) -> Path:
    """Return the folder that `name` is, or else the one that the model of that name has once it is fetched."""
    if _is_folder(name):
        return Path(name).expanduser()
    models = Path(os.environ.get("GRAPHIFY_MODELS") or user_folder("cache") / "models")
    return models.expanduser().absolute() / name.replace("/", "--")


def is_here(name: str) -> bool:
    """Return whether the model is on this machine."""
    return (model_folder(name) / TOKENIZER).exists()


def may_fetch() -> bool:
    """Return whether the environment allows a model to be downloaded."""
    return os.environ.get("GRAPHIFY_NO_MODEL", "") in ("", "0")


def fetch_with_reranker(name: str) -> None:
    """Download an embedding model, and the reranker if it has one. Recall can do without that."""
    fetch(name)
    if name == ENGLISH_MODEL and may_fetch():
        try:
            fetch(RERANKER)
        except GraphifyError as error:
            feedback.warn(f"recall goes without reranking until you run `graphify embed`: {error}")


def has_inference() -> bool:
    """Return whether the models that weigh a prompt against the rules are on this machine."""
    return is_here(INFERENCE_MODEL) and is_here(ENGLISH_MODEL)


def fetch(name: str) -> None:
    """Download a model, unless it is here and runs. Its folder appears whole or not at all."""
    folder = model_folder(name)
    if is_here(name) and not (may_fetch() and _is_damaged(name)):
        return
    if _is_folder(name):
        raise GraphifyError(f"{folder}: holds no embedding model: it has no {TOKENIZER}")
    if not may_fetch():
        raise GraphifyError(f"the model {name} is not on this machine, and GRAPHIFY_NO_MODEL forbids fetching it")
    import gc
    import shutil

    from filelock import FileLock

    from graphify.models.local import load

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not is_here(name) or _is_damaged(name):  # another process may have been first
                downloaded = _download(name, Path(f"{folder}.partial"))
                load.cache_clear()
                gc.collect()  # Windows cannot delete the files of a model that is still loaded
                if folder.exists():
                    patiently(partial(shutil.rmtree, folder))
                rename_file(downloaded, folder)
    except Exception as error:  # from the hub's client, its HTTP library or the runtime, with no common base
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise GraphifyError(f"the model {name} cannot be fetched from Hugging Face: {cause}") from error


def _is_damaged(name: str) -> bool:
    """Return whether a fetched model fails to run. A folder that the user named is never replaced."""
    from graphify.models.local import load

    if _is_folder(name):
        return False
    try:
        load(model_folder(name)).embed(["test"])
    except GraphifyError:
        return True
    return False


def _is_folder(name: str) -> bool:
    return name.startswith("~") or Path(name).is_absolute()


def _download(name: str, folder: Path) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # or it asks for a token, which a public model does not need
    from huggingface_hub import hf_hub_download, model_info

    # Unlike a download, this is not tried again and again, so a machine with no network learns it at once.
    published = model_info(name, files_metadata=True, timeout=_ANSWER_SECONDS)
    sizes = {file.rfilename: file.size or 0 for file in published.siblings or ()}
    weights = next((file for file in WEIGHTS if file in sizes), None)
    if name in (MULTILINGUAL_MODEL, RERANKER, INFERENCE_MODEL) and WEIGHTS[-1] in sizes:  # we cut them to 8 bits
        weights = WEIGHTS[-1]
    if not weights or TOKENIZER not in sizes:
        raise ValueError(f"it needs {TOKENIZER} and one of {', '.join(WEIGHTS)}")
    wanted = [file for file in (TOKENIZER, "config.json", POOLING, weights, f"{weights}_data") if file in sizes]
    megabytes = sum(sizes[file] for file in wanted) / 1e6 or _MEGABYTES.get(name)  # a mirror may give no sizes
    size = f" ({megabytes:.0f} MB)" if megabytes else ""
    purpose = _PURPOSES.get(name, "for recall by meaning")
    feedback.tell(f"Fetching the model {name}{size} from Hugging Face, once, {purpose}")
    for file in wanted:
        hf_hub_download(name, file, revision=published.sha, local_dir=folder)
    from graphify.models.local import optimize

    optimize(folder / weights, to=folder / OPTIMIZED)
    (folder / weights).unlink()
    (folder / f"{weights}_data").unlink(missing_ok=True)
    return folder
