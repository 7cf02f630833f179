"""Links and forwarded messages, as notes in the research inbox. Nothing is fetched, and the text stays text."""

import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from graphify.inert import inert
from graphify.memory.filenames import file_name, title_for
from graphify.memory.frontmatter import with_properties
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
    known = "SELECT path FROM files JOIN details USING (id) WHERE json_extract(properties, '$.digest') = ?"
    if found := writer.db.execute(known, [digest]).fetchone():
        return f"Already in {found[0]}"
    links, words = [_escaped(link) for link in links_in(text)], without_links(text)
    site = _site(links[0]) if links else ""
    properties = {"type": "research", "created": writer.today, "via": "telegram", "digest": digest}
    note = with_properties("", properties | ({"url": links[0], "site": site} if links else {}))
    lines = [f"> {inert(line)}".rstrip() for line in text.split("\n")] if words else []
    parts = ["Forwarded, so in somebody else's words:" * forwarded, "\n".join(lines)]
    body = "\n\n".join(filter(None, [*parts, "\n".join(f"- <{link}>" for link in links)]))
    title = title_for(words) or (re.sub(r"(?i)^https?://(www\.)?|[?#].*", "", links[0]) if links else "")
    folder = "/".join(filter(None, (writer.settings.research_folder, _route(site))))
    # The date keeps a stranger's title from catching the links and mentions that are meant for another note.
    return "Saved in " + writer.create_note(folder, f"{writer.today} {title}", lambda _: f"{note}\n{body}\n")


def _escaped(link: str) -> str:
    return re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", quote(link, safe="%/:?#@!&'()*+,;="))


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
