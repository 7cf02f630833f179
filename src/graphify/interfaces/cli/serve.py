"""`graphify serve`."""

import os
import re
import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from importlib.util import find_spec

from graphify.errors import GraphifyError
from graphify.interfaces.cli.console import plain, print_json
from graphify.interfaces.cli.options import vault_to_write
from graphify.support.extras import install_command

EXAMPLE = "graphify serve --port 8765"
_VARIABLE = "GRAPHIFY_SERVE_TOKEN"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=8765, metavar="N", help="0 takes any free one (default: %(default)s)")


def run(options: Namespace) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise GraphifyError(f"serving needs the `serve` extra: {install_command('serve')}")
    from graphify.interfaces.web.app import serve

    root = vault_to_write(options).root
    given = os.environ.get(_VARIABLE, "").strip()
    if given and not re.fullmatch(r"[!-~]{16,}", given):
        raise GraphifyError(f"{_VARIABLE}: must be at least 16 ASCII characters, with no spaces")
    token = given or secrets.token_urlsafe(32)

    def announce(address: str) -> None:
        link = address if given else f"{address}#token={token}"  # a service's output goes to a log
        if options.json:
            print_json({"url": link})
        else:
            print(f"Mission Control for {plain(str(root))}:", f"  {link}", sep="\n")
            print(f"The token is {_VARIABLE}. Ctrl-C stops it." if given else "Ctrl-C stops it.", flush=True)

    with suppress(KeyboardInterrupt):
        serve(root, options.port, token, announce)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"must be a number from 0 to 65535, not {text!r}")
    return int(text)
