"""`graphify offers`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import chosen_vault

EXAMPLE = 'graphify offers "add an index to the orders table"'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("prompt", nargs="*", help="a prompt to try (default: list what was offered lately)")


def run(options: Namespace) -> None:
    prompt = " ".join(options.prompt)
    offers = chosen_vault(options).offers(prompt)
    lines = []
    for offer in offers:
        lines += [offer.line(), f"  {offer.offered}: {offer.reason}" if offer.offered else f"  {offer.reason}"]
    nothing = "Nothing would be offered." if prompt else "Nothing has been offered in this project."
    print_result({"offers": offers}, *(lines or [nothing]), as_json=options.json)
