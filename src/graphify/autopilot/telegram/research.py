"""Links and forwarded messages, as notes in the research inbox. Nothing is fetched, and the text stays text."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from graphify.autopilot.research_note import as_text, escaped, write_research
from graphify.memory.filenames import file_name, title_for
from graphify.memory.journal import block_id
from graphify.memory.writer import Writer
from graphify.settings import user_settings

# It ends before the punctuation of the sentence around it, but may end in brackets of its own.
_LINK = re.compile(r"(?i)\bhttps?://(?:[^\s<>()]|\([^\s<>()]*\))+(?<![.,;:!?'\"”。，])")


def links_in(text: str) -> list[str]:
    return list(dict.fromkeys(_LINK.findall(text)))


def without_links(text: str) -> str:
    return _LINK.sub("", text).strip()


def file_research(writer: Writer, text: str, forwarded: bool) -> str:
    """Returns what to tell the user. The same message makes no second note."""
    text = writer.clean(text)
    digest = "d" + block_id(text)
    for path, known in writer.index.property_values("digest", containing=digest).items():
        if known == digest:
            return f"Already in {path}"
    links, words = [escaped(link) for link in links_in(text)], without_links(text)
    title, subfolder, properties = title_for(words), "", {"via": "telegram", "digest": digest}
    paragraphs = ["Forwarded, so in somebody else's words:"] if forwarded else []
    if words:
        paragraphs.append("\n".join(f"> {as_text(line)}".rstrip() for line in text.split("\n")))
    if links:
        site = _site(links[0])
        title = title or re.sub(r"(?i)^https?://(www\.)?|[?#].*", "", links[0])
        subfolder = _route(site)
        properties |= {"url": links[0], "site": site}
        paragraphs.append("\n".join(f"- <{link}>" for link in links))
    return f"Saved in {write_research(writer, subfolder, title, properties, paragraphs)}"


def _site(link: str) -> str:
    with suppress(ValueError):
        return (urlsplit(link).hostname or "").removeprefix("www.")
    return ""


def _route(site: str) -> str:
    """The folder of the longest name that fits, be it the site or a domain above it."""
    routes = user_settings().telegram_routes.items()
    names = [(name.lower().removeprefix("www."), folder) for folder, listed in routes for name in listed]
    fitting = [(len(name), folder) for name, folder in names if name and f".{site}".endswith(f".{name}")]
    return file_name(max(fitting)[1], "") if fitting else ""
