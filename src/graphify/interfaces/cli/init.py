"""`graphify init`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json
from graphify.settings import find_vault
from graphify.vault import Vault

EXAMPLE = "graphify init ~/notes"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="a new or existing folder (default: this vault, or here)"
    )


def run(options: Namespace) -> None:
    vault = Vault(find_vault(options.path or options.vault, use_default=False) or ".")
    added = vault.add_missing()
    if options.json:
        print_json({"added": added})
    else:
        print(plain(f"Added to {vault.root}:" if added else f"Nothing is missing in {vault.root}."))
        for path in added:
            print(f"  {plain(path)}")
