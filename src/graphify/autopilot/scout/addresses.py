"""Web addresses without their trackers, and text without the credentials of the feed that it came from."""

import re
from urllib.parse import quote, unquote, unquote_plus

import httpx

from graphify.autopilot.research_note import escaped
from graphify.named_secrets import MARKER
from graphify.secret_filter import redact

_TRACKER = re.compile(
    r"(?i)(?:utm|mc|pk|mtm|at|_hs)_.*|_hs(?:enc|mi)|\w*clid|igshid|mkt_tok|cmpid|ncid|xtor|ref|ref_src|source"
)
_SECRET_NAME = re.compile(r"(?i)token|key(?!word)|secret|pass|auth(?!or)|sig|jwt|access")
_TOKEN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4,12}){4}")
_SERVER = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?")
_SHORTEST = 4  # characters; anything shorter is also in every text by chance
_LONGEST = 1000


def credentials_in(feed: httpx.URL) -> list[str]:
    """Its password, and whatever in its path or query is named or shaped like a key. The longest come first."""
    found = {feed.password or feed.username}
    found.update(part.partition(".")[0] for part in feed.path.split("/") if _TOKEN.search(part))
    found.update(_TOKEN.findall(feed.path))
    found.update(
        value for name, value in feed.params.multi_items() if _SECRET_NAME.search(name) or _TOKEN.search(value)
    )
    spellings = {form for one in found if len(one) >= _SHORTEST for form in (one, quote(one, safe=""))}
    return sorted(spellings, key=len, reverse=True)


def without(credentials: list[str], text: str) -> str:
    for one in credentials:
        text = text.replace(one, MARKER)
    return text


def item_address(link: str, base: httpx.URL, credentials: list[str]) -> str:
    """Absolute, and safe between angle brackets. Empty if it is no web address, or cannot do without a secret."""

    def is_secret(text: str) -> bool:
        return any(one in text or one in unquote(text) for one in credentials) or bool(redact(text, contacts=False)[1])

    def kept(pair: str) -> bool:
        return bool(pair) and not _TRACKER.fullmatch(unquote_plus(pair.partition("=")[0])) and not is_secret(pair)

    try:
        url = base.copy_with(query=None).join(link.strip())
        query, fragment = ("&".join(filter(kept, part.split("&"))) for part in (url.query.decode(), url.fragment))
        server, rest = f"{url.scheme}://{url.netloc.decode()}", url.raw_path.decode().partition("?")[0]
        if query:
            rest += f"?{query}"
        if fragment:
            rest += f"#{fragment}"
        address = server + escaped(rest)
        is_web = _SERVER.fullmatch(server) and httpx.URL(address).host
    except (httpx.InvalidURL, ValueError):
        return ""
    return address if link.strip() and is_web and len(address) <= _LONGEST and not is_secret(address) else ""


def page_of(address: str) -> str:
    """The same for each way to spell a page's address."""
    url = httpx.URL(item_address(address, httpx.URL(), []))
    parts = (
        url.netloc.decode().removeprefix("www."),
        url.path.rstrip("/"),
        sorted(url.params.multi_items()),
        url.fragment,
    )
    return repr(parts) if url.host else ""
