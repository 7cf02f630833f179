"""`graphify flush`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write
from graphify.support.words import counted

EXAMPLE = "graphify flush --vault ~/notes"
_NOT_MOVED = {
    "local": "Nothing to move: no Postgres is configured for this vault, so `graphify nightly` reads the buffer.",
    "busy": "Nothing was moved: a nightly run or another flush is at work on this vault.",
}


def add_arguments(parser: ArgumentParser) -> None:
    """The address is no option, since it may hold a password."""


def run(options: Namespace) -> None:
    result = vault_to_write(options).flush()
    line = _NOT_MOVED.get(result.status) or f"Moved {counted(result.moved, 'observation')} to Postgres."
    print_result(result, line, as_json=options.json)
