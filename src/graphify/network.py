"""What every request to a server that the user configured has in common."""

import ipaddress
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

# The last four come from a proxy, a host name or a certificate file that cannot be used.
NO_ANSWER = (httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError)
_CONNECTING = 10  # seconds


def client_for(url: httpx.URL, timeout: float) -> httpx.Client:
    """A proxy gets only what it cannot read: https, to another machine. A transport of our own goes round it."""
    secure = url.scheme == "https"
    # Certificates are slow to load, and http has no use for them.
    direct = None if secure and not _is_this_machine(url.host) else httpx.HTTPTransport(verify=secure)
    return httpx.Client(transport=direct, timeout=httpx.Timeout(timeout, connect=_CONNECTING), follow_redirects=False)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def pause_after(response: httpx.Response, tried: int) -> float:
    """Retry-After holds seconds or a date."""
    asked = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    try:
        when: datetime = parsedate_to_datetime(asked)
    except (ValueError, OverflowError):
        return 2.0 ** (tried - 1)
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
