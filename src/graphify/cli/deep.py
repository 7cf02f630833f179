"""`graphify deep`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from graphify.cli.console import plain, print_json, print_text, styled
from graphify.cli.options import chosen_vault, count
from graphify.deep.adding import MAX_INPUT, add, drop, parse_items
from graphify.deep.texts import text_of, worth_reading
from graphify.words import counted

EXAMPLE = "graphify deep add < found.json"
_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=("list", "text", "add", "drop"),
        help="list what is worth reading, print a file's text, add the JSON on standard input, or drop a file's items",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="for text and drop")
    parser.add_argument("--part", type=count, default=1, metavar="N", help="which part of a long text (default: 1)")


def run(options: Namespace) -> None:
    if bool(options.file) != (options.action in ("text", "drop")):
        options.refuse(f"{options.action} takes {'no' if options.file else 'a'} FILE")
    vault = chosen_vault(options)
    with vault._viewpoint():
        {"list": _list, "text": _text, "add": _add, "drop": _drop}[options.action](vault.root, options)


def _list(root: Path, options: Namespace) -> None:
    files = worth_reading(root)
    if options.json:
        print_json({"files": [file._asdict() for file in files]})
        return
    for path, characters in files[:_LISTED]:
        print(f"{plain(path)}  {styled(counted(characters, 'character'), 'faint')}")
    if len(files) > _LISTED:
        print(f"and {len(files) - _LISTED:,} more, which --json lists")
    elif not files:
        print("Nothing is left to read.")


def _text(root: Path, options: Namespace) -> None:
    text = text_of(root, options.file, options.part)
    if options.json:
        print_json(text._asdict())
    else:
        print(styled(f"{text.path}, part {text.part} of {text.parts}", "bold"), "", sep="\n")
        print_text(text.text)


def _add(root: Path, options: Namespace) -> None:
    verdicts = add(root, parse_items(sys.stdin.buffer.read(MAX_INPUT + 1)))
    accepted = sum(verdict.accepted for verdict in verdicts)
    if options.json:
        items = [verdict._asdict() for verdict in verdicts]
        print_json({"accepted": accepted, "refused": len(items) - accepted, "items": items})
        return
    for item, is_accepted, says in verdicts:
        print(f"{item} {'accepted' if is_accepted else styled('refused', 'yellow')}: {plain(says)}")
    print(f"{accepted:,} accepted, {len(verdicts) - accepted:,} refused")


def _drop(root: Path, options: Namespace) -> None:
    path, dropped = drop(root, options.file)
    if options.json:
        print_json({"path": path, "dropped": dropped})
    else:
        print(plain(f"Dropped {counted(dropped, 'item')} from {path}"))
