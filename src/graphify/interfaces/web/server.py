"""Listen on loopback until Ctrl-C."""

import errno
import os
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from graphify.errors import GraphifyError
from graphify.interfaces.web.app import make_app
from graphify.vault import Vault

_LOOPBACK = "127.0.0.1"
_LAST_SECONDS = 2  # for requests that are under way at Ctrl-C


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
