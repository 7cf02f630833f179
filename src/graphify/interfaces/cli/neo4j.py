"""`graphify neo4j push`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import chosen_vault
from graphify.support.words import counted

EXAMPLE = "graphify neo4j push --vault ~/notes"

_LONGEST_NAME = 255  # as for a folder; the name and an id share one key of the index


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["push"], help="to $NEO4J_URI and $NEO4J_DATABASE, with $NEO4J_USERNAME and $NEO4J_PASSWORD")
    add("--name", type=_name, help="the vault's name in the database (default: its folder's)")
    add("--no-text", action="store_true", help="leave excerpts and sentences out, for sharing")
    add("--force", action="store_true", help="replace a vault of this name that came from another folder")


def run(options: Namespace) -> None:
    pushed = chosen_vault(options).push_neo4j(name=options.name, text=not options.no_text, force=options.force)
    nodes = _tally("node", **asdict(pushed.nodes), reranked=pushed.reranked)
    links = _tally("relationship", **asdict(pushed.relationships))
    changed = len(nodes) > 1 or len(links) > 1
    said = f"Pushed `{pushed.vault}` to" if changed else f"Up to date: `{pushed.vault}` at"
    print_result(pushed, f"{said} {pushed.address}", ", ".join(nodes), ", ".join(links), as_json=options.json)


def _tally(noun: str, total: int, **done: int) -> list[str]:
    return [counted(total, noun), *(f"{count:,} {verb}" for verb, count in done.items() if count)]


def _name(text: str) -> str:
    if not text.strip() or len(text) > _LONGEST_NAME:
        raise ArgumentTypeError(f"must have 1 to {_LONGEST_NAME} characters")
    return text
