"""`graphify neo4j push`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import chosen_vault
from graphify.neo4j.connection import Server
from graphify.neo4j.push import push
from graphify.notes.paths import normalise
from graphify.words import counted

EXAMPLE = "graphify neo4j push --vault ~/notes"

_LONGEST_NAME = 255  # as for a folder; the name and an id share one key of the index


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["push"], help="to $NEO4J_URI and $NEO4J_DATABASE, with $NEO4J_USERNAME and $NEO4J_PASSWORD")
    add("--name", type=_name, help="the vault's name in the database (default: its folder's)")
    add("--no-text", action="store_true", help="leave excerpts and sentences out, for sharing")
    add("--force", action="store_true", help="replace a vault of this name that came from another folder")


def run(options: Namespace) -> None:
    root, server = chosen_vault(options).root, Server.from_environment()
    name = options.name or normalise(root.name)
    pushed = push(root, name, server, not options.no_text, options.force)
    nodes, links = pushed.nodes, pushed.relationships
    if options.json:
        print_json({"vault": name, **pushed._asdict(), "nodes": nodes._asdict(), "relationships": links._asdict()})
        return
    changed = any((*nodes[1:], *links[1:], pushed.reranked))
    print(plain(f"{'Pushed' if changed else 'Up to date:'} `{name}` {'to' if changed else 'at'} {server.address}"))
    for noun, (total, *counts) in (("node", nodes), ("relationship", links)):
        done = dict(zip(("added", "changed", "removed"), counts, strict=True))
        if noun == "node":
            done["reranked"] = pushed.reranked
        print(", ".join([counted(total, noun), *(f"{count:,} {verb}" for verb, count in done.items() if count)]))


def _name(text: str) -> str:
    if not text.strip() or len(text) > _LONGEST_NAME:
        raise ArgumentTypeError(f"must have 1 to {_LONGEST_NAME} characters")
    return normalise(text)
