"""`graphify journal`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import add_agent, add_project, given_text, vault_to_write
from graphify.memory.journal import SECTIONS, add_entry
from graphify.memory.writer import write

EXAMPLE = 'graphify journal "Traced the sign-outs to a race between tabs"'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the entry, or - to read it from standard input")
    parser.add_argument("--section", choices=SECTIONS, default="summary", help="(default: %(default)s)")
    add_agent(parser)
    add_project(parser)


def run(options: Namespace) -> None:
    root, text = vault_to_write(options), given_text(options.text)
    entry = write(
        root, lambda writer: add_entry(writer, writer.clean(text), options.agent, options.section), options.project
    )
    if options.json:
        print_json({"path": entry.path, "status": "added" if entry.added else "unchanged"})
    else:
        print(plain(f"{'Added to' if entry.added else 'Already in'} {entry.path}"))
