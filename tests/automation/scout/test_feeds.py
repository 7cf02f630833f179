"""Fetching and parsing."""

import base64
import gzip
import os
import threading
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from automation.scout.feed_server import MODIFIED, configure, item, redirect, rss, serving
from graphify.automation.scout import fetch
from graphify.automation.scout.items import item_address, page_of, parse

TITLE = "Stripe webhook signatures need the raw body"
GOOD = rss(item(TITLE))
RSS_2 = """<?xml version="1.0" encoding="{}"?><?xml-stylesheet type="text/xsl" href="/feed.xsl"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>Blog</title>
<item><title>Café &#8216;notes&#8217; &amp; more</title><link>
  /posts/1?utm_source=rss&amp;utm_medium=feed </link><pubDate>Tue, 03 Mar 2026 10:00:00 EST</pubDate>
<content:encoded><![CDATA[<style>p {{}}</style><p>Un&nbsp;<b>dé</b>but.</p><p>a &lt; b<script>go()</script></p>]]>
</content:encoded></item></channel></rss>"""
RSS_1 = """<?xml version="1.0" encoding="{}"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/"><channel rdf:about="https://blog.example/"><title>Blog</title></channel>
<item rdf:about="https://blog.example/posts/1"><title>Café &#x2018;notes&#x2019; &amp; more</title>
<link>https://blog.example/posts/1</link><dc:date>2026-03-03T10:00:00+01:00</dc:date>
<description>&lt;p&gt;Un d&amp;eacute;but.&lt;br&gt;a &amp;lt; b</description></item></rdf:RDF>"""
ATOM = """<?xml version="1.0" encoding="{}"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://blog.example/posts/"><title>Blog</title>
<entry><title type="html">Café &amp;lsquo;notes&amp;rsquo; &amp;amp; more</title><id>tag:blog.example,2026:1</id>
<link rel="replies" href="1/comments"/><link href="1"/><updated>2026-03-03T10:00:00Z</updated>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Un début.</p><p>a &lt; b</p></div></content>
</entry></feed>"""


def items_in(content, kind="application/xml"):
    address = "https://blog.example/feed"
    return parse(fetch.Fetched(content, kind, httpx.URL(address), {}), address, True).items


@pytest.mark.parametrize("text", [RSS_2, RSS_1, ATOM], ids=["rss2", "rss1", "atom"])
@pytest.mark.parametrize("kind", ["application/xml", "text/xml", "text/html", ""])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_every_format_and_encoding_gives_the_same(text, encoding, kind):
    (one,) = items_in(text.format(encoding.removesuffix("-sig")).encode(encoding), kind)
    assert one[:5] == ("Café ‘notes’ & more", "Un début. a < b", "https://blog.example/posts/1", "2026-03-03", "Blog")


def test_items_with_parts_missing():
    bare = "<item><title>B</title><guid>17</guid><pubDate>soon</pubDate></item><item/>"
    found = items_in(rss(item("", "Only a text"), bare, item("C", link="javascript:alert(1)")))
    assert [(one.title, bool(one.address), one.published) for one in found] == [
        ("Only a text", True, ""),
        ("B", False, ""),
        ("C", False, ""),
    ]


@given(st.lists(st.sampled_from(["http://", "https://", "a.b", "[::1]", "xn--", "[[", *"/?#&=%:@<> \n`$é\ud800"])))
def test_an_address_is_safe_or_empty(parts):
    address = item_address("".join(parts), httpx.URL("https://blog.example/feed"), [])
    assert set(address).isdisjoint("<> \n`$") and "[[" not in address
    assert bool(page_of(address)) == bool(address)
    path = "".join(part for part in parts if part.isprintable())
    in_a_path = item_address(f"/post/x{path}", httpx.URL("https://blog.example/feed"), [])
    assert in_a_path.startswith("https://blog.example/post/x")
    assert set(in_a_path).isdisjoint("<> \n`$") and "[[" not in in_a_path


def test_conditional_requests(cli, vault, server):
    server.pages["/feed"] = GOOD
    assert [cli("scout", "--json").json["feeds"][0]["status"] for _ in range(3)] == ["read", "unchanged", "unchanged"]
    assert [headers["If-Modified-Since"] for _, headers in server.requests] == [None, MODIFIED, MODIFIED]


def test_bad_feeds_are_named_and_the_rest_go_on(cli, vault, server, monkeypatch, tmp_path):
    monkeypatch.setattr(fetch, "MAX_BYTES", 100_000)
    (tmp_path / "local.xml").write_bytes(GOOD)
    entity = b'<!DOCTYPE rss [\n<!ENTITY a "' + b"a" * 9000 + b'">\n]>\n<rss>' + b"&a;" * 9000 + b"</rss>"
    bad = [
        (None, "answered 404"),
        (b" " * 100_001, "is larger than 0.1 MB"),
        (lambda it: it.answer(200, gzip.compress(b" " * 10**7), {"Content-Encoding": "gzip"}), "is larger than 0.1 MB"),
        (b"\x1f\x8bnothing of the kind", "is damaged gzip"),
        (b"<!doctype html><html><body>Sign in</body></html>", "is not an RSS or Atom feed"),
        (b"", "is not an RSS or Atom feed"),
        (os.fsencode(tmp_path / "local.xml"), "is not an RSS or Atom feed"),
        (b'<rss version="2.0"><channel><tit', "is malformed"),
        (entity, "declares a long XML entity"),
        (lambda it: None, "cannot be reached (RemoteProtocolError)"),
        (redirect(""), "redirects more than 5 times"),
        (redirect((tmp_path / "local.xml").as_uri()), "redirects from http to another scheme"),
    ]
    server.pages = {f"/{at}": page for at, (page, _) in enumerate(bad)}
    server.pages |= {"/moved": redirect("/zipped"), "/zipped": gzip.compress(GOOD)}
    configure({"dev": [*(f"{server.url}/{at}" for at in range(len(bad))), "blog/feed", f"{server.url}/moved"]})
    run = cli("scout", "--json")
    problems = [*(problem for _, problem in bad), "must start with http:// or https://", ""]
    assert [feed["problem"] for feed in run.json["feeds"]] == problems
    assert "warning: feed 1 of dev (127.0.0.1): answered 404\n" in run.err
    assert (run.status, [one["title"] for one in run.json["items"]]) == (0, [TITLE])


def test_a_feed_that_is_cut_short_gives_what_it_has(cli, vault, server):
    server.pages["/feed"] = GOOD.removesuffix(b"</channel></rss>") + b"<item><ti"
    run = cli("scout")
    assert TITLE in run.out and "not well-formed" in run.err


def test_headers_that_never_end(cli, vault, server, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_SECONDS", 0.2)
    done = threading.Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nServer: ")
        while not done.wait(0.02):
            handler.wfile.write(b"a")

    server.pages["/feed"] = drip
    run = cli("scout")
    done.set()
    assert run.status == 1 and "took more than 0.2 seconds" in run.err and "no feed could be read" in run.err


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_no_redirect_to_another_private_server(cli, vault, server, host):
    with serving() as other:
        server.pages["/feed"] = redirect(f"http://{host}:{other.server_port}/feed")
        assert "redirects to a private address" in cli("scout").err
        assert other.requests == []


def test_a_public_server_gets_no_password(titles, server, monkeypatch):
    monkeypatch.setattr(fetch, "_is_public", lambda _: True)
    configure({"dev": [server.url.replace("//", "//ana:hunter22@") + "/feed"]})
    with serving() as other:
        server.pages = {
            "/feed": redirect(f"{server.url}/new"),
            "/new": redirect(f"http://localhost:{other.server_port}/"),
        }
        other.pages["/"] = GOOD
        assert titles() == [TITLE]
    password = f"Basic {base64.b64encode(b'ana:hunter22').decode()}"
    assert [headers["Authorization"] for _, headers in server.requests + other.requests] == [password, password, None]
    assert other.requests[0][1]["Host"] == f"localhost:{other.server_port}"


def test_credentials_reach_no_note_message_or_state(cli, vault, server):
    secrets = ["hunter22", "opensesame", "a1b2c3d4e5f6a7b8c9"]
    base = server.url.replace("//", "//ana:hunter22@")
    configure(
        {
            "dev": [f"{base}/{secrets[2]}/{name}?token=opensesame" for name in ("feed", "gone")]
            + ["http://ana:hunter22/x@"]
        }
    )
    server.pages[f"/{secrets[2]}/feed"] = rss(
        item(TITLE, f"Your feed is {secrets[2]}, with hunter22", "/post?id=4&t=opensesame"),
        item("The MQTT broker delivers duplicates to idempotent consumers", link="#latest"),
    )
    run = cli("scout", "--json")
    assert sorted(one["source"] for one in run.json["items"]) == ["", f"{server.url}/post?id=4"]
    files = [*vault.root.rglob("*.md"), *Path(os.environ["GRAPHIFY_HOME"]).glob("[sc][ta]*/*/*.*")]
    everything = (run.out + run.err).encode() + b"".join(file.read_bytes() for file in files)
    assert [secret for secret in secrets if secret.encode() in everything] == []
    assert len(server.requests) == 2  # and no item's link
