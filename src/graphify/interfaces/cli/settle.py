"""`graphify settle`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import chosen_vault, vault_to_write

EXAMPLE = "graphify settle m3f9a0c41d2 m81c07be5a3 --keep newer"


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "the two of a pair; or one that holds although what it names is gone (default: list what is in doubt)"
    parser.add_argument("ids", nargs="*", metavar="ID", help=meaning)
    parser.add_argument("--keep", choices=("newer", "older", "both"), help="of a pair; any other is archived")


def run(options: Namespace) -> None:
    if len(options.ids) > 2 or (len(options.ids) == 2) != bool(options.keep):
        options.refuse("a pair takes two ids and --keep newer, older or both")
    if not options.ids:
        doubts = chosen_vault(options).doubts()
        print_result(doubts, *(doubts.markdown() or "Nothing is in doubt.").split("\n"), as_json=options.json)
        return
    result = vault_to_write(options).settle(*options.ids, keep=options.keep)
    archived = f" Archived {result.retired}; `graphify restore {result.retired}` undoes that." if result.retired else ""
    print_result(result, f"Kept {' and '.join(result.kept)}.{archived}", as_json=options.json)
