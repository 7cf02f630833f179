"""Whatever is in a feed, it gives items of plain text or one line that says what is wrong."""

import threading
from xml.sax.saxutils import escape

import httpx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from automation.scout.feed_server import item, rss
from graphify.automation.scout import items
from graphify.automation.scout.fetch import Fetched
from graphify.errors import GraphifyError

FEED = "https://blog.example/feed"
PIECES = ["<b>", "</b>", "<![CDATA[", "]]>", "&#0;", "&#xD800;", "&lt;![", "&", "word ", "http://[", "/a b", "0000-00"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
ELEMENTS = st.dictionaries(st.sampled_from(["title", "description", "link", "guid", "pubDate"]), TEXT)


def parsed(content):
    return items.parse(Fetched(content, "", httpx.URL(FEED), {}), FEED, contacts=True).items


@given(ELEMENTS)
@example({"title": "A guid with a tag in it", "guid": "<b>"})
def test_any_item_is_read_or_refused(elements):
    inside = "".join(f"<{name}>{text}</{name}>" for name, text in elements.items())
    try:
        found = parsed(rss(item("Sound") + f"<item>{inside}</item>"))
    except GraphifyError as error:
        assert str(error).startswith(("is malformed", "cannot be parsed"))
        assert set("".join(elements.values())) & set("<>&")
        return
    assert "Sound" in [one.title for one in found]
    for one in found:
        assert one.title and f"{one.title}{one.summary}".isprintable()
        assert set(one.address).isdisjoint("<> ")


@pytest.mark.parametrize(("html", "text"), [("Before " + "<a " * 6000, "Before"), ("<p>Q&A at AT&T", "Q&A at AT&T")])
def test_html_that_stops_short(html, text):
    (found,) = parsed(rss(f"<item><title>T</title><description>{escape(html)}</description></item>"))
    assert found.summary == text


def test_a_parser_that_does_not_end_is_given_up(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(items, "MAX_SECONDS", 0.01)
    monkeypatch.setattr(items.feedparser, "parse", lambda *_, **__: done.wait())
    with pytest.raises(GraphifyError, match=r"took more than 0\.01 seconds"):
        parsed(rss(item("Title")))
    done.set()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_feed_saved_on_windows(encoding):
    clean = rss(item("Café prices", "One\ntwo"))
    saved = clean.decode().replace("\n", "\r\n").replace("?>", f' encoding="{encoding.removesuffix("-sig")}"?>')
    assert parsed(saved.encode(encoding)) == parsed(clean)
