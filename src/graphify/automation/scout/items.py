"""Parse a feed into items of plain text, without secrets, trackers or the feed's own credentials."""

import io
import re
import unicodedata
from contextlib import suppress
from hashlib import blake2b
from html.parser import HTMLParser
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_plus
from xml.sax import SAXParseException

import feedparser
import httpx
from feedparser.encodings import convert_to_utf8

from graphify.automation.research_note import escape_url
from graphify.automation.scout.fetch import MAX_SECONDS, Fetched, with_time_limit
from graphify.errors import GraphifyError
from graphify.recall.hit import cut
from graphify.support.named_secrets import MARKER
from graphify.support.secret_filter import redact

MAX_ITEMS = 200  # of one feed, the newest
_TITLE = 200  # characters
_SUMMARY = 700  # characters
_MARKUP = 20_000  # characters of an item that are read
_INLINE = re.compile("a|abbr|b|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|tt|u|wbr")
_INVISIBLE = ("Cc", "Cf", "Cs")  # characters that can hide or reorder text
_JOINERS = "\u200c\u200d"  # some scripts need these two of them
_LONG_ENTITY = re.compile(rb"""<!ENTITY\s+\w+\s+(?:"[^"]{40}|'[^']{40})""")
_TRACKER = re.compile(
    r"(?i)(?:utm|mc|pk|mtm|at|_hs)_.*|_hs(?:enc|mi)|\w*clid|igshid|mkt_tok|cmpid|ncid|xtor|ref|ref_src|source"
)
_SECRET_NAME = re.compile(r"(?i)token|key(?!word)|secret|pass|auth(?!or)|sig|jwt|access")
_TOKEN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4,12}){4}")
_SERVER = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?")
_MIN_SECRET = 4  # characters; anything shorter is also in every text by chance
_MAX_ADDRESS = 1000


class FeedItem(NamedTuple):
    """One entry of a feed, as plain text."""

    title: str
    summary: str
    address: str  # may be empty
    published: str  # a day, or empty
    site: str  # the feed's title
    marks: list[str]  # digests by which its own feed knows it again
    keys: list[str]  # digests by which it is known in any feed


class ParsedFeed(NamedTuple):
    """A feed's newest items, and whether its XML was well-formed."""

    items: list[FeedItem]
    is_whole: bool


def digest(*parts: str) -> str:
    """Return a short hash of the parts."""
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def parse(fetched: Fetched, address: str, contacts: bool) -> ParsedFeed:
    """Parse a fetched feed. `contacts` redacts contact details as well as secrets."""
    # feedparser takes hours over an item with endless categories.
    feed = with_time_limit(MAX_SECONDS, lambda: _feed_in(fetched))
    is_whole = not isinstance(feed.get("bozo_exception"), SAXParseException)
    if not feed.entries and not (feed.get("version") and is_whole):
        raise GraphifyError("is malformed" if feed.get("version") else "is not an RSS or Atom feed")
    reader = _EntryReader(fetched.url, _credentials_in(httpx.URL(address)), contacts)
    site = cut(reader.text(feed.feed.get("title_detail")), _TITLE)
    newest = sorted(feed.entries, key=_day, reverse=True)[:MAX_ITEMS]
    items = [reader.item(entry, site) for entry in newest]
    return ParsedFeed([item for item in items if item.title], is_whole)


def _feed_in(fetched: Fetched) -> Any:
    headers = {"content-type": fetched.content_type}
    try:
        before_root = re.split(rb"<\w", convert_to_utf8(headers, fetched.content, {}), maxsplit=1)[0]
        if not _LONG_ENTITY.search(before_root):  # feedparser expands these without limit
            content = io.BytesIO(fetched.content)  # it takes bytes for a file's name
            return feedparser.parse(content, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # whatever one feed does to the parser, the others are still wanted
        raise GraphifyError(f"cannot be parsed ({type(error).__name__})") from None
    raise GraphifyError("declares a long XML entity")


def _day(entry: Any) -> str:
    when = dict(entry).get("published_parsed") or dict(entry).get("updated_parsed")
    return "{:04}-{:02}-{:02}".format(*when) if when else ""


class _EntryReader(NamedTuple):
    base: httpx.URL
    credentials: list[str]
    contacts: bool

    def item(self, entry: Any, site: str) -> FeedItem:
        details = entry.get("summary_detail"), *entry.get("content", ())
        summary = cut(next(filter(None, map(self.text, details)), ""), _SUMMARY)
        title = cut(self.text(entry.get("title_detail")), _TITLE) or cut(summary, _TITLE // 2)
        guid, link = entry.get("id") or "", entry.get("link") or ""
        if link == guid and not entry.get("links") and not link.startswith(("http", "/")):
            link = ""  # RSS takes a guid for the link, unless the feed remembers to say that it is none
        address = item_address(link, self.base, self.credentials)
        page = page_of(address)
        # A guid such as `17` means another item on every site.
        own = [digest(guid, "" if ":" in guid or len(guid) >= 32 else self.base.netloc.decode())] if guid else []
        marks = [*own, digest(page, title)]
        keys = [*own, digest(page)] if page else own
        return FeedItem(title, summary, address, _day(entry), site, marks=marks, keys=keys or marks)

    def text(self, detail: Any) -> str:
        text: str = detail["value"][:_MARKUP] if detail else ""
        if text and "html" in detail["type"]:
            page = _HtmlText()
            with suppress(AssertionError):  # its way to give up on `<![`
                page.feed(text + "\n")  # and no `close`, which starts afresh at each tag that never ends
            text = "".join(page.parts)
        text = " ".join(text.split())
        text = "".join(char for char in text if char in _JOINERS or unicodedata.category(char) not in _INVISIBLE)
        # Before it is cut, since half a secret is not recognised.
        for secret in self.credentials:
            text = text.replace(secret, MARKER)
        return redact(text, self.contacts)[0].strip()


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_hidden = tag in ("script", "style")
        self.parts.append("" if _INLINE.fullmatch(tag) else " ")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        self.parts.append("" if _INLINE.fullmatch(tag) else " ")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self._is_hidden else data)


def _credentials_in(feed: httpx.URL) -> list[str]:
    """Return a feed address's password and whatever in it is named or shaped like a key, longest first."""
    found = {feed.password or feed.username}
    found.update(part.partition(".")[0] for part in feed.path.split("/") if _TOKEN.search(part))
    found.update(_TOKEN.findall(feed.path))
    parameters = feed.params.multi_items()
    found.update(value for name, value in parameters if _SECRET_NAME.search(name) or _TOKEN.search(value))
    spellings = {form for secret in found if len(secret) >= _MIN_SECRET for form in (secret, quote(secret, safe=""))}
    return sorted(spellings, key=len, reverse=True)


def item_address(link: str, base: httpx.URL, credentials: list[str]) -> str:
    """Return a link as an absolute, escaped address. Return "" if it is no web address, or needs a secret."""

    def is_secret(text: str) -> bool:
        has_credential = any(secret in text or secret in unquote(text) for secret in credentials)
        return has_credential or bool(redact(text, contacts=False)[1])

    def kept(pair: str) -> bool:
        return bool(pair) and not _TRACKER.fullmatch(unquote_plus(pair.partition("=")[0])) and not is_secret(pair)

    try:
        url = base.copy_with(query=None).join(link.strip())
        query, fragment = ("&".join(filter(kept, part.split("&"))) for part in (url.query.decode(), url.fragment))
        server = f"{url.scheme}://{url.netloc.decode()}"
        rest = url.raw_path.decode().partition("?")[0]
        if query:
            rest += f"?{query}"
        if fragment:
            rest += f"#{fragment}"
        address = server + escape_url(rest)
        is_web = _SERVER.fullmatch(server) and httpx.URL(address).host
    except (httpx.InvalidURL, ValueError):
        return ""
    return address if link.strip() and is_web and len(address) <= _MAX_ADDRESS and not is_secret(address) else ""


def page_of(address: str) -> str:
    """Return a key that is the same for every spelling of a page's address."""
    url = httpx.URL(item_address(address, httpx.URL(), []))
    host = url.netloc.decode().removeprefix("www.")
    parts = (host, url.path.rstrip("/"), sorted(url.params.multi_items()), url.fragment)
    return repr(parts) if url.host else ""
