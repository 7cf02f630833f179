"""A loopback server of feeds, which answers conditional requests as RFC 9110 says."""

import json
import os
import threading
from contextlib import contextmanager, suppress
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

MODIFIED = "Tue, 03 Mar 2026 10:00:00 GMT"


class Handler(BaseHTTPRequestHandler):
    """A page is bytes, or a function that answers by itself."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(self.path.partition("?")[0])
        with suppress(OSError):
            if callable(page):
                page(self)
            elif page is None:
                self.answer(404)
            elif self.headers["If-None-Match"] == (tag := f'W/"{sha1(page).hexdigest()}"'):
                self.answer(304)
            else:
                self.answer(200, page, {"ETag": tag, "Last-Modified": MODIFIED, "Content-Type": "application/xml"})

    def answer(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.pages, server.requests = f"http://127.0.0.1:{server.server_port}", {}, []
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def redirect(place):
    return lambda handler: handler.answer(302, headers={"Location": place})


def item(title, summary="", link=None, guid=None):
    link = f"https://blog.example/{sha1(title.encode()).hexdigest()[:6]}" if link is None else link
    parts = {"title": title, "description": summary, "link": link}
    own = f'<guid isPermaLink="false">{escape(guid)}</guid>' if guid else ""
    return f"<item>{''.join(f'<{tag}>{escape(text)}</{tag}>' for tag, text in parts.items() if text)}{own}</item>"


def rss(*items):
    return (
        f'<?xml version="1.0"?><rss version="2.0"><channel><title>Blog</title>{"".join(items)}</channel></rss>'.encode()
    )


def configure(feeds, **settings):
    file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
    file.parent.mkdir(exist_ok=True)
    own, topics = ([f"{json.dumps(k)} = {json.dumps(v)}" for k, v in table.items()] for table in (settings, feeds))
    file.write_text("\n".join([*own, "[feeds]", *topics]))
