"""Send a request to a model's server, and to nobody else. Chat models and embeddings both come through here."""

import json
import os
import re
from typing import NamedTuple

import httpx

from graphify.errors import GraphifyError
from graphify.support import network

TRIES = 4
MAX_BYTES = 20_000_000  # of an answer; a batch of the longest vectors has a few million
_LONGEST_PAUSE = 60
_RETRY_STATUSES = {408, 409, 429, *range(500, 600)}
_OLLAMA_RETRY_STATUSES = {429, 502, 503}  # its 500 is a model that cannot load, or cannot take this input
# No other request would fare better. Some services say so only in the words of a 400 or a 429.
_LASTING_STATUSES = {401, 402, 403, 404, 405, 407, 410}
_NO_MONEY = "insufficient_quota|credit.balance|budget_exceeded|API usage limits|_(spend|usage|hard)_limit_"
_NO_MODEL = "invalid model|model_not_found|does not support (chat|output format)|'json_schema' is not supported"
_LASTING_ERRORS = re.compile(f"{_NO_MONEY}|{_NO_MODEL}", re.IGNORECASE)
_OWN_KEYS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}


class ServerError(GraphifyError):
    """A request failed. `lasting` is false when only this one request was at fault."""

    def __init__(self, message: str, lasting: bool = True) -> None:
        super().__init__(message)
        self.lasting = lasting


class Server(NamedTuple):
    """A model's server, and the environment variable that holds its key."""

    provider: str
    address: str
    key_variable: str

    def post(self, route: str, body: object, timeout: float, tries: int = TRIES) -> object:
        """Post JSON, and return the JSON that the server answered with."""
        try:
            url = httpx.URL(self.address + route)
            shown = url.copy_with(userinfo=b"", query=None)
        except (httpx.InvalidURL, ValueError):
            raise ServerError(f"the {self.provider} server's address in the user's settings is not valid") from None
        key = self._key(url)
        # Half a surrogate pair, as in a transcript that was cut, cannot be sent as it is.
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        try:
            with network.client_for(url, timeout) as client:
                answer = network.with_retries(lambda: self._request(client, url, key, content), tries, _LONGEST_PAUSE)
        except network.NO_ANSWER as error:
            raise ServerError(f"{shown}: no answer: {_safe_line(str(error) or type(error).__name__, key)}") from None
        except network.BadBodyError as error:
            raise ServerError(f"{shown}: the answer {error}", lasting=False) from None
        except network.RetryableError as error:
            raise ServerError(f"{shown}: {error}") from None
        except ServerError as error:
            raise ServerError(f"{shown}: {error}", error.lasting) from None
        try:
            return json.loads(answer)
        except (ValueError, RecursionError):
            raise ServerError(f"{shown}: the answer is not JSON") from None

    def _request(self, client: httpx.Client, url: httpx.URL, key: str, content: bytes) -> bytes:
        with client.stream("POST", url, content=content, headers=self._headers(key)) as response:
            answer = network.read_body(response, MAX_BYTES)
        if response.is_success:
            return answer
        status = response.status_code
        text = answer.decode(errors="replace")
        if not response.is_error:
            advice = "put the final address in the settings"
            raise ServerError(f"status {status}: a redirect, which is not followed; {advice}")
        fault = f"status {status}: {_safe_line(_error_message(text) or response.reason_phrase, key)}"
        if status == 401:
            fault += f" (check {self._key_variable_for(url)})"
        if _LASTING_ERRORS.search(text):
            raise ServerError(fault)
        if self._may_retry(response):
            raise network.RetryableError(fault, network.retry_after_seconds(response))
        raise ServerError(fault, lasting=status in _LASTING_STATUSES)

    def _key_variable_for(self, url: httpx.URL) -> str:
        """Choose the key's variable. A service's own key goes to that service alone, and never in the clear."""
        if os.environ.get(self.key_variable, "").strip() or url.scheme != "https":
            return self.key_variable
        return _OWN_KEYS.get(url.host, self.key_variable)

    def _key(self, url: httpx.URL) -> str:
        variable = self._key_variable_for(url)
        key = os.environ.get(variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ServerError(f"{variable}: holds a character that no key has")
        if not key and variable != self.key_variable:
            raise ServerError(f"{url.host} needs a key; set {variable}")
        return key

    def _headers(self, key: str) -> dict[str, str]:
        headers = {"content-type": "application/json"}
        if self.provider == "anthropic":
            return headers | {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
        return headers | ({"authorization": f"Bearer {key}"} if key else {})

    def _may_retry(self, response: httpx.Response) -> bool:
        if (advice := response.headers.get("x-should-retry")) in ("true", "false"):
            return bool(advice == "true")
        return response.status_code in (_OLLAMA_RETRY_STATUSES if self.provider == "ollama" else _RETRY_STATUSES)


def _error_message(answer: str) -> str:
    try:
        error = json.loads(answer)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, KeyError, TypeError, RecursionError):
        return answer


def _safe_line(text: str, key: str) -> str:
    return " ".join((text.replace(key, "[key]") if key else text).split())[:200]
