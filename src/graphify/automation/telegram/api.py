"""The Bot API client. The token is in every address, so no address and no message of httpx's leaves this module."""

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx

from graphify.errors import GraphifyError
from graphify.settings import user_settings
from graphify.support.named_secrets import MARKER
from graphify.support.network import (
    NO_ANSWER,
    BadBodyError,
    RetryableError,
    client_for,
    read_body,
    retry_after_seconds,
    with_retries,
)

TOKEN = "GRAPHIFY_TELEGRAM_TOKEN"
LONG_POLL = 30  # seconds
MAX_BYTES = 20_000_000  # of a file that a bot may fetch, and so of any answer
_TRIES = 3
_LONGEST_PAUSE = 10  # seconds; a longer one is the caller's to make


class Unusable(GraphifyError):
    """No request would work now, so the work in hand must wait."""


class Unavailable(Unusable, RetryableError):
    """Telegram cannot be used now, but may work again later."""


class Refused(GraphifyError):
    """Telegram refused this request, but may take the next."""


class Upgraded(Refused):
    """The request was for a group that has become a supergroup, with another id."""

    def __init__(self, message: str, supergroup: int) -> None:
        super().__init__(message)
        self.supergroup = supergroup


class Api:
    """Makes requests for one bot, with retries."""

    def __init__(self, client: httpx.Client, address: str, token: str) -> None:
        self._client = client
        self._address = address
        self._token = token

    def without_token(self, text: str) -> str:
        """Return the text with the token's secret part masked."""
        return text.replace(self._token.partition(":")[2], MARKER)

    def updates(self, offset: int | None, wait: int) -> list[dict[str, Any]]:
        """Long-poll for updates. An offset confirms, and so erases, every update before it."""
        asked = {"timeout": wait, "allowed_updates": ["message", "callback_query"]}
        found: list[dict[str, Any]] = self.call("getUpdates", asked | ({} if offset is None else {"offset": offset}))
        return found

    def call(self, method: str, body: dict[str, Any]) -> Any:
        """Call a Bot API method and return its result."""
        answer = _parsed(self._request("POST", f"bot{self._token}/{method}", body))
        if "result" not in answer:  # as from a hotel's sign-in page
            raise Unavailable("`telegram_url` does not answer as the Bot API does")
        return answer["result"]

    def download(self, file_id: str) -> bytes:
        """Return the contents of a file that was sent to the bot."""
        if not (path := self.call("getFile", {"file_id": file_id}).get("file_path")):
            raise Refused("Telegram no longer has the file")
        return self._request("GET", f"file/bot{self._token}/{quote(path)}", None)

    def _request(self, verb: str, path: str, body: dict[str, Any] | None) -> bytes:
        def request() -> bytes:
            try:
                with self._client.stream(verb, f"{self._address}/{path}", json=body) as response:
                    content = read_body(response, MAX_BYTES)
            except NO_ANSWER as error:
                is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
                cause = "its certificate is not trusted" if is_untrusted else type(error).__name__
                raise Unavailable(f"Telegram cannot be reached ({cause})") from None
            except BadBodyError as error:
                raise Refused(f"what Telegram sent {error}") from None
            if not response.is_success:
                raise self._fault(response, _parsed(content), is_file=body is None)
            return content

        return with_retries(request, _TRIES, _LONGEST_PAUSE)

    def _fault(self, response: httpx.Response, answer: dict[str, Any], is_file: bool) -> GraphifyError:
        status = response.status_code
        description = self.without_token(str(answer.get("description", "")))[:200]
        fault = f"Telegram answered {status} ({description})" if description else f"Telegram answered {status}"
        parameters = answer.get("parameters", {})
        if status in (408, 429) or status >= 500:
            return Unavailable(fault, parameters.get("retry_after", retry_after_seconds(response)))
        if "migrate_to_chat_id" in parameters:
            return Upgraded(fault, parameters["migrate_to_chat_id"])
        if status == 409:
            return Unusable(f"{fault}; stop the other program that reads this bot, or make a bot for this vault alone")
        if is_file or (status in (400, 403) and description):
            return Refused(fault)
        return Unusable(f"{fault}; check {TOKEN}" if status == 401 else f"{fault}; check {TOKEN} and `telegram_url`")


@contextmanager
def open_api() -> Iterator[Api]:
    """Open the API with the user's token, and keep the token out of httpx's log meanwhile."""
    token = os.environ.get(TOKEN, "").strip()
    address = user_settings().telegram_url.strip().rstrip("/")
    if not re.fullmatch(r"\d+:[\w-]{8,}", token, re.ASCII):
        raise GraphifyError(f"set {TOKEN} to the token that @BotFather gave you: digits, a colon and a long word")
    if not address.startswith(("http://", "https://")):
        raise GraphifyError("`telegram_url` must start with http:// or https://")
    try:
        client = client_for(httpx.URL(address), LONG_POLL + 15)
    except NO_ANSWER as error:
        raise GraphifyError(f"`telegram_url`, or the proxy for it, cannot be used ({type(error).__name__})") from None
    api = Api(client, address, token)
    log = logging.getLogger("httpx")

    def scrub(record: logging.LogRecord) -> bool:  # httpx logs the address of each request
        record.msg, record.args = api.without_token(record.getMessage()), ()
        return True

    log.addFilter(scrub)
    try:
        with client:
            yield api
    finally:
        log.removeFilter(scrub)


def _parsed(content: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return answer if isinstance(answer, dict) else {}
