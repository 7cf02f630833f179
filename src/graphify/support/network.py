"""What every request to a server that the user configured has in common."""

import ipaddress
import re
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import inf
from time import monotonic, sleep
from typing import TypeVar

import httpx

from graphify.errors import GraphifyError

T = TypeVar("T")

# The last four come from a proxy, a host name or a certificate file that cannot be used.
NO_ANSWER = (httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError)
_GZIP = b"\x1f\x8b"


class RetryableError(GraphifyError):
    """A failure that is worth retrying. `pause` is the seconds that the server asked us to wait."""

    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause


class BadBodyError(GraphifyError):
    """A response body that is too large or damaged. The message lacks a subject, as in `is damaged gzip`."""


def client_for(url: httpx.URL, timeout: float) -> httpx.Client:
    """Return a client for `url`. It uses a proxy only for what that cannot read: https, to another machine."""
    secure = url.scheme == "https"
    # Certificates are slow to load, and http has no use for them.
    direct = None if secure and not _is_localhost(url.host) else httpx.HTTPTransport(verify=secure)
    return httpx.Client(
        transport=direct,
        timeout=httpx.Timeout(timeout, connect=10),
        follow_redirects=False,
        headers={"Accept-Encoding": "gzip"},  # all that `read_body` unpacks
    )


def _is_localhost(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def read_body(response: httpx.Response, most: int, deadline: float = inf) -> bytes:
    """Read a streamed body of at most `most` bytes, packed or unpacked. httpx's own unpacking has no limit."""
    content = bytearray()
    for chunk in response.iter_raw():
        content += chunk
        if len(content) > most:
            break
        if monotonic() > deadline:
            raise httpx.ReadTimeout("timed out")
    if len(content) <= most and content.startswith(_GZIP):
        try:
            content = bytearray(zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(content, most + 1))
        except zlib.error:
            raise BadBodyError("is damaged gzip") from None
    if len(content) > most:
        raise BadBodyError(f"is larger than {round(most / 1e6, 1):g} MB")
    return bytes(content)


def with_retries(request: Callable[[], T], tries: int, longest_pause: float) -> T:
    """Repeat a request while it raises `RetryableError`, after the pause asked for, or else 1, 2, 4… seconds."""
    for attempt in range(tries - 1):
        try:
            return request()
        except RetryableError as busy:
            pause = 2.0**attempt if busy.pause is None else busy.pause
            if pause > longest_pause:
                raise
        sleep(pause)
    return request()


def retry_after_seconds(response: httpx.Response) -> float | None:
    """Return the seconds to wait according to Retry-After, which holds seconds or a date."""
    header = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    try:
        when: datetime = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
