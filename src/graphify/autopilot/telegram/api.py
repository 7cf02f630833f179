"""The Bot API. The token is part of every address, so no address, and no text of httpx's, leaves this module."""

import json
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx

from graphify.errors import GraphifyError
from graphify.named_secrets import MARKER
from graphify.network import NO_ANSWER, client_for, pause_after
from graphify.settings import user_settings

TOKEN = "GRAPHIFY_TELEGRAM_TOKEN"
LONG_POLL = 30  # seconds
MAX_BYTES = 20 << 20  # of a file that a bot may fetch, and so of any answer
_TRIES = 3
_LONGEST_PAUSE = 10  # seconds; a longer one is the caller's to make


class Unusable(GraphifyError):
    """No request would work now. What was being done waits."""


class Unavailable(Unusable):
    """It may work again after `pause` seconds."""

    def __init__(self, message: str, pause: float) -> None:
        super().__init__(message)
        self.pause = pause


class Refused(GraphifyError):
    """This request is not taken, and the next may be."""


class Api:
    def __init__(self, client: httpx.Client, address: str, token: str) -> None:
        self._client, self._address, self._token = client, address, token

    def without_token(self, text: str) -> str:
        return text.replace(self._token.partition(":")[2], MARKER)

    def updates(self, offset: int | None, wait: int) -> list[dict[str, Any]]:
        """An offset confirms, and so erases, every update before it."""
        asked = {"timeout": wait, "allowed_updates": ["message", "callback_query"]}
        found: list[dict[str, Any]] = self.call("getUpdates", asked | ({} if offset is None else {"offset": offset}))
        return found

    def call(self, method: str, body: dict[str, Any]) -> Any:
        answer = _parsed(self._request("POST", f"bot{self._token}/{method}", body))
        if "result" not in answer:  # as from a hotel's sign-in page
            raise Unavailable("`telegram_url` does not answer as the Bot API does", 0)
        return answer["result"]

    def download(self, file_id: str) -> bytes:
        if not (path := self.call("getFile", {"file_id": file_id}).get("file_path")):
            raise Refused("Telegram no longer has the file")
        return self._request("GET", f"file/bot{self._token}/{quote(path)}", None)

    def _request(self, verb: str, path: str, body: dict[str, Any] | None) -> bytes:
        tried = 0
        while True:
            tried += 1
            try:
                with self._client.stream(verb, f"{self._address}/{path}", json=body) as response:
                    content = _content(response)
            except NO_ANSWER as error:
                fault, pause = f"Telegram cannot be reached ({type(error).__name__})", float(tried)
            else:
                if response.is_success:
                    return content
                answer = _parsed(content)
                fault = self._passing_fault(response.status_code, answer, is_file=body is None)
                pause = answer.get("parameters", {}).get("retry_after", pause_after(response, tried))
            if tried == _TRIES or pause > _LONGEST_PAUSE:
                raise Unavailable(fault, pause)
            time.sleep(pause)

    def _passing_fault(self, status: int, answer: dict[str, Any], is_file: bool) -> str:
        """One that another try will not mend is raised."""
        said = self.without_token(str(answer.get("description", "")))[:200]
        fault = f"Telegram answered {status}" + f" ({said})" * bool(said)
        if status in (408, 429) or status >= 500:
            return fault
        if status == 409:
            raise Unusable(f"{fault}; stop the other program that reads this bot, or make a bot for this vault alone")
        if is_file or (status in (400, 403) and said):
            raise Refused(fault)
        raise Unusable(f"{fault}; check {TOKEN}" + " and `telegram_url`" * (status != 401))


@contextmanager
def open_api() -> Iterator[Api]:
    token, address = os.environ.get(TOKEN, "").strip(), user_settings().telegram_url.strip().rstrip("/")
    if not re.fullmatch(r"\d+:[\w-]{8,}", token, re.ASCII):
        raise GraphifyError(f"set {TOKEN} to the token that @BotFather gave you: digits, a colon and a long word")
    if not address.startswith(("http://", "https://")):
        raise GraphifyError("`telegram_url` must start with http:// or https://")
    try:
        client = client_for(httpx.URL(address), LONG_POLL + 15)
    except NO_ANSWER as error:
        raise GraphifyError(f"`telegram_url`, or the proxy for it, cannot be used ({type(error).__name__})") from None
    api, log = Api(client, address, token), logging.getLogger("httpx")

    def scrub(record: logging.LogRecord) -> bool:  # httpx logs the address of each request
        record.msg, record.args = api.without_token(record.getMessage()), ()
        return True

    log.addFilter(scrub)
    try:
        with client:
            yield api
    finally:
        log.removeFilter(scrub)


def _content(response: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise Refused(f"Telegram sent more than {MAX_BYTES >> 20} MB")
    return bytes(content)


def _parsed(content: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return answer if isinstance(answer, dict) else {}
