"""Fetch one feed, within limits of size and time. No message holds its address, which may hold a credential."""

import ipaddress
import socket
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple, TypeVar

import httpx

from graphify import __version__
from graphify.errors import GraphifyError
from graphify.support.network import NO_ANSWER, client_for, read_body

MAX_BYTES = 10_000_000
MAX_SECONDS = 30.0
_REDIRECTS = 5
_HEADERS = {
    "User-Agent": f"graphify/{__version__} (feed reader)",
    "Accept": "application/atom+xml, application/rss+xml, application/rdf+xml, application/xml;q=0.9, */*;q=0.5",
}
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
T = TypeVar("T")


class Fetched(NamedTuple):
    """A feed's response."""

    content: bytes
    content_type: str
    url: httpx.URL  # after redirects
    validators: dict[str, str]  # the headers for the next request


def fetch(address: str, validators: dict[str, str]) -> Fetched | None:
    """Fetch a feed, or return None if it has not changed since the validators were given."""
    deadline = time.monotonic() + MAX_SECONDS
    try:
        # httpx limits each read, so it would wait for ever on headers that come a byte at a time.
        return with_time_limit(MAX_SECONDS, lambda: _follow(httpx.URL(address), validators, deadline))
    except httpx.ReadTimeout:
        raise TooSlow(MAX_SECONDS) from None
    except NO_ANSWER as error:
        raise GraphifyError(f"cannot be reached ({type(error).__name__})") from None


def _follow(url: httpx.URL, validators: dict[str, str], deadline: float) -> Fetched | None:
    if url.scheme not in ("http", "https"):
        raise GraphifyError("must start with http:// or https://")
    target = url
    is_same_server = True
    for _ in range(_REDIRECTS + 1):
        headers = httpx.Headers(_HEADERS | validators | {"Host": url.netloc.decode()}, encoding="latin-1")
        with client_for(target, MAX_SECONDS) as client, client.stream("GET", target, headers=headers) as response:
            if response.status_code == 304 and validators:
                return None
            if response.is_success:
                content = read_body(response, MAX_BYTES, deadline)
                given = httpx.Headers(response.headers.raw, encoding="latin-1")  # so that they go back byte for byte
                conditions = {condition: given[name] for name, condition in _CONDITIONS.items() if given.get(name)}
                return Fetched(content, response.headers.get("content-type", ""), url, conditions)
            if not response.has_redirect_location:
                raise GraphifyError(f"answered {response.status_code}")
            new = url.join(response.headers["location"])
        if new.scheme not in (url.scheme, "https"):
            raise GraphifyError(f"redirects from {url.scheme} to another scheme")
        # Only the server that the user named gets the password, and only it may be a private one.
        is_same_server = is_same_server and (new.host, new.port) == (url.host, url.port)
        url = new.copy_with(userinfo=url.userinfo if is_same_server else b"")
        target = url if is_same_server else _public(url)
    raise GraphifyError(f"redirects more than {_REDIRECTS} times")


def _public(url: httpx.URL) -> httpx.URL:
    """Refuse a private host. A second look-up could differ, so http uses the checked IP; https has its certificate."""
    found = [str(place[0]) for *_, place in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)]
    if not all(map(_is_public, found)):
        raise GraphifyError("redirects to a private address")
    return url if url.scheme == "https" else url.copy_with(host=min(found, key=lambda ip: ":" in ip))


def _is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global


class TooSlow(GraphifyError):
    """Work ran past its time limit."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"took more than {seconds:g} seconds")


def with_time_limit(seconds: float, work: Callable[[], T]) -> T:
    """Run `work` with a time limit, in a daemon thread: an executor's thread would keep the process from ending."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise TooSlow(seconds) from None
