"""`graphify import`."""

from argparse import ArgumentParser, Namespace

from graphify import feedback
from graphify.cli.console import print_json
from graphify.cli.options import vault_to_write
from graphify.importers.run import import_path
from graphify.words import counted

EXAMPLE = "graphify import ~/.claude-recall"
_NOUNS = {"memories": "memory", "journal_entries": "journal entry", "wiki_pages": "wiki page"}
_MAX_WARNINGS = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a project, its .claude or .atl, ~/.claude-recall, or one file")
    parser.add_argument("--project", metavar="P", help="the project, or `global` (default: the one that PATH is in)")


def run(options: Namespace) -> None:
    added, known, unread = import_path(vault_to_write(options), options.path, options.project)
    for path, problem in unread[:_MAX_WARNINGS]:
        feedback.warn(f"{path}: {problem}")
    if len(unread) > _MAX_WARNINGS:
        feedback.warn(f"and {len(unread) - _MAX_WARNINGS:,} more, which --json lists")
    if options.json:
        print_json({"added": added, "known": known, "unread": [one._asdict() for one in unread]})
        return
    counts = ", ".join(counted(number, _NOUNS[kind]) for kind, number in added.items() if number)
    print(f"Imported {counts or 'nothing new'}" + (f"; {known:,} already in the vault" if known else ""))
