"""`graphify init`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.memory.init import init
from graphify.settings import find_vault
from graphify.vault import Vault

EXAMPLE = "graphify init ~/notes"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="a new or existing folder (default: this vault, or here)"
    )


def run(options: Namespace) -> None:
    root = Vault(find_vault(options.path or options.vault, use_default=False) or ".").root
    added = init(root)
    if options.json:
        print_json({"added": added})
    else:
        print(plain(f"Added to {root}:" if added else f"Nothing is missing in {root}."))
        for path in added:
            print(f"  {plain(path)}")
