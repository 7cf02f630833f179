"""`graphify restore`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write

EXAMPLE = "graphify restore m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")


def run(options: Namespace) -> None:
    result = vault_to_write(options).restore(options.id)
    print_result(result, f"Restored {result.id}: {result.path}", as_json=options.json)
