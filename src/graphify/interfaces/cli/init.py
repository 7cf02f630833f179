"""`graphify init`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.settings import find_vault
from graphify.vault import Vault

EXAMPLE = "graphify init ~/notes"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="a new or existing folder (default: this vault, or here)")
    add("--no-model", action="store_true", help="do not fetch the model for recall by meaning")
    add("--dry-run", action="store_true", help="only list what would be added")


def run(options: Namespace) -> None:
    vault = Vault(find_vault(options.path or options.vault, use_default=False) or ".")
    added = vault.add_missing(dry_run=options.dry_run)
    done = "Would add" if options.dry_run else "Added"
    heading = f"{done} to {vault.root}:" if added else f"Nothing is missing in {vault.root}."
    result = {"added": added, "dry_run": options.dry_run}
    print_result(result, heading, *(f"  {path}" for path in added), as_json=options.json)
    if not (options.dry_run or options.no_model):
        vault.fetch_model()
