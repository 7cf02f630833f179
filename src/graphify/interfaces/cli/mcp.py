"""`graphify mcp`."""

from argparse import ArgumentParser, Namespace

EXAMPLE = "claude mcp add graphify -- graphify mcp"


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the options that every command has."""


def run(options: Namespace) -> None:
    from graphify.interfaces.claude.mcp.server import make_server

    # While it serves, the SDK points descriptor 1 at standard error, so no worker process can write into the protocol.
    make_server(options.vault).run("stdio")
