"""Put the server together from the page, the routes and the guard, and listen on loopback until Ctrl-C."""

import errno
import os
import re
import socket
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from graphify import __version__
from graphify.errors import GraphifyError
from graphify.interfaces.web.guard import MAX_BODY, Guard, failure
from graphify.interfaces.web.routes import routes
from graphify.interfaces.web.shapes import Failure
from graphify.support import feedback
from graphify.vault import Vault

_LOOPBACK = "127.0.0.1"
_LAST_SECONDS = 2  # for requests that are under way at Ctrl-C
_FAILURE = Failure.model_json_schema()
_FOLDER = files("graphify.interfaces.web") / "page"
_ASSETS = [file.name for file in _FOLDER.iterdir() if file.name.endswith((".css", ".js"))]
_PAGE = {"/": "page.html"} | {f"/{name}": name for name in _ASSETS}
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def serve(root: Path, port: int, token: str, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `announce` is given the address once the vault has been read."""
    with _listening(port) as listener:
        Vault(root).session().revision()  # a first reading takes long, and here it shows its progress
        config = uvicorn.Config(
            make_app(root, token),
            log_level="critical",  # the app reports its own failures, without a traceback
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_LAST_SECONDS,
        )
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        fault = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {os.strerror(error.errno or 0)}"
        raise GraphifyError(f"port {port} {fault}; choose another with --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own
    return listener


def make_app(root: Path, token: str) -> ASGIApp:
    """Return the server's application, which answers only requests that carry the token."""
    vault = Vault(root)
    app = FastAPI(
        title="graphify",
        summary="Recall, answers, tasks and proposals of one vault",
        version=__version__,
        docs_url=None,  # both load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY,  # this one also counts a body that comes in chunks
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,  # an agent sees it as the tool's name
        exception_handlers=dict.fromkeys((RequestValidationError, GraphifyError, Exception), _failed),
    )
    app.state.root = vault.root.resolve()
    app.include_router(
        routes(vault),
        prefix="/api",
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the description; the guard checks it
        responses={"4XX": {"description": "What was wrong", "content": {"application/json": {"schema": _FAILURE}}}},
    )
    for path in _PAGE:
        app.add_route(path, _page_file, include_in_schema=False)
    return Guard(app, token, public={*_PAGE, "/openapi.json"}, script_hashes=vault.session().script_hashes())


def _page_file(request: Request) -> Response:
    file = _FOLDER / _PAGE[request.scope["path"]]
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[Path(file.name).suffix])


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
        return failure(422, "; ".join(faults[:5]))
    if isinstance(error, GraphifyError):
        in_vault = re.escape(f"{request.app.state.root}{os.sep}") + r"([^:/]*)"  # a note is named by its usual path
        return failure(400, re.sub(in_vault, lambda path: path[1].replace(os.sep, "/"), str(error)))
    feedback.warn(f"{request.method} {request.scope['path']} failed: {type(error).__name__}: {error}")
    return failure(500, "the server failed; its terminal says why")
