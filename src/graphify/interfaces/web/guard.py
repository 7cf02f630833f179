"""What every request passes before any of its body is read, and the headers that every response gets."""

import re
from collections.abc import Collection
from hmac import compare_digest

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphify.support.encoding import valid_unicode

MAX_BODY = 64_000  # bytes
# Any port, so that an SSH tunnel works. A site that points its own name at this machine still sends that name.
_LOCAL = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)


class Guard:
    """Checks each request's host, origin and token. Only `public` paths need no token, so none is open by mistake."""

    def __init__(self, app: ASGIApp, token: str, public: Collection[str], script_hashes: str) -> None:
        self._app = app
        self._token = token.encode()
        self._public = public
        # The graph's frame is a blob, which inherits this policy: hence its scripts and its inline style.
        policy = (
            f"default-src 'none'; script-src 'self' {script_hashes}; style-src 'self' 'unsafe-inline';"
            " img-src data:; connect-src 'self'; frame-src blob:; base-uri 'none'; form-action 'none';"
            " frame-ancestors 'none'"
        )
        self._headers = {
            "Content-Security-Policy": policy,
            "Cache-Control": "no-store",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",  # with none at all, a browser may send `Origin: null`
            "X-Content-Type-Options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        await (self._refusal(Headers(scope=scope), scope["path"]) or self._app)(scope, receive, with_headers)

    def _refusal(self, headers: Headers, path: str) -> JSONResponse | None:
        if not _LOCAL.fullmatch(host := headers.get("host", "")):
            return failure(403, "the Host header must be 127.0.0.1 or localhost")
        if headers.getlist("origin") not in ([], [f"http://{host}"]):
            return failure(403, "requests from other sites are refused")
        if (length := headers.get("content-length", "")).isdecimal() and int(length) > MAX_BODY:
            return failure(413, f"the body is over the limit of {MAX_BODY:,} bytes")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if path in self._public or (scheme.lower() == "bearer" and compare_digest(given.strip().encode(), self._token)):
            return None
        return failure(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})


def failure(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Return an error response in the shape that all routes use."""
    return JSONResponse({"detail": valid_unicode(message)}, status, headers)
