"""Embeddings from Ollama or an OpenAI-compatible server."""

import os
import time

import httpx

from graphify.errors import GraphifyError
from graphify.models.embeddings import Model

_WORTH_A_RETRY = {408, 429, 500, 502, 503, 504}
_TRIES = 4
_LONGEST_PAUSE = 60


def embed_remotely(model: Model, patient: bool, texts: list[str]) -> object:
    body = {"model": model.name, "input": texts}
    response = _post(model.address + ("/api/embed" if model.provider == "ollama" else "/embeddings"), body, patient)
    try:
        if model.provider == "ollama":
            return response.json()["embeddings"]
        return [row["embedding"] for row in sorted(response.json()["data"], key=lambda row: row.get("index", 0))]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise GraphifyError(f"{_shown(response.url)}: the answer holds no embeddings") from error


def _post(address: str, body: object, patient: bool) -> httpx.Response:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise GraphifyError(f"`embedding_url` is no address: {error}") from error
    key = _key(url)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    for tries_left in reversed(range(_TRIES if patient else 1)):
        try:
            response = httpx.post(url, json=body, headers=headers, timeout=300 if patient else 15)
        except httpx.HTTPError as error:
            raise GraphifyError(f"{_shown(url)}: no answer: {_without(key, str(error))}") from None
        if response.status_code not in _WORTH_A_RETRY or not tries_left:
            break
        asked = response.headers.get("retry-after", "")
        time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 2 ** (_TRIES - 1 - tries_left))
    if not response.is_success:
        said = " ".join(_without(key, response.text).split())[:200]
        raise GraphifyError(f"{_shown(url)}: status {response.status_code}: {said}")
    return response


def _key(url: httpx.URL) -> str:
    """OpenAI's own key goes to OpenAI alone."""
    usual = os.environ.get("OPENAI_API_KEY", "") if url.host == "api.openai.com" else ""
    return os.environ.get("GRAPHIFY_EMBEDDING_KEY", usual).strip()


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key]") if key else text


def _shown(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None))
