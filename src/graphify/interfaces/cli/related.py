"""`graphify related`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify import Related
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault, count

EXAMPLE = "graphify related auth-refresh -k 5"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("note", metavar="NOTE", help="a note's name, path or alias")
    add("-k", type=count, default=10, metavar="N", help="at most this many notes (default: 10)")


def run(options: Namespace) -> None:
    hits = chosen_vault(options).related(options.note, options.k)
    if options.json:
        print_json({"hits": hits})
    elif not hits:
        print("Nothing found that is not linked already.", file=sys.stderr)
    else:
        print("\n\n".join(_shown(number, hit) for number, hit in enumerate(hits, 1)))


def _shown(number: int, hit: Related) -> str:
    heading = f"{number:>2}. {styled(hit.title, 'bold')}  {styled(f'{hit.score:.2f}', 'faint')}"
    return "\n    ".join([heading, styled(hit.path, "faint"), plain(hit.reason)])
