"""`graphify forget`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write

EXAMPLE = "graphify forget m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")
    parser.add_argument("--purge", action="store_true", help="erase it for good, from exports and maps too")


def run(options: Namespace) -> None:
    result = vault_to_write(options).forget(options.id, purge=options.purge)
    print_result(result, f"{result.status.capitalize()} {result.id}: {result.path}", as_json=options.json)
