"""`graphify import`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write
from graphify.support import feedback
from graphify.support.words import counted

EXAMPLE = "graphify import ~/.claude-recall"
_NOUNS = {"memories": "memory", "journal_entries": "journal entry", "wiki_pages": "wiki page"}
_MAX_WARNINGS = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a project, its .claude or .atl, ~/.claude-recall, or one file")
    parser.add_argument("--project", metavar="P", help="the project, or `global` (default: the one that PATH is in)")


def run(options: Namespace) -> None:
    result = vault_to_write(options).import_from(options.path, project=options.project)
    for unread in result.unread[:_MAX_WARNINGS]:
        feedback.warn(f"{unread.path}: {unread.problem}")
    if len(result.unread) > _MAX_WARNINGS:
        feedback.warn(f"and {len(result.unread) - _MAX_WARNINGS:,} more, which --json lists")
    counts = ", ".join(counted(number, _NOUNS[kind]) for kind, number in result.added.items() if number)
    known = f"; {result.known:,} already in the vault" if result.known else ""
    print_result(result, f"Imported {counts or 'nothing new'}{known}", as_json=options.json)
