"""`graphify deep`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json, print_result, print_text, styled
from graphify.interfaces.cli.options import chosen_vault, count
from graphify.support.words import counted
from graphify.vault import Vault

EXAMPLE = "graphify deep add < found.json"
_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    actions = "list what is worth reading, print a file's text, add the JSON on standard input, or drop a file's items"
    parser.add_argument("action", choices=("list", "text", "add", "drop"), help=actions)
    parser.add_argument("file", nargs="?", metavar="FILE", help="for text and drop")
    parser.add_argument("--part", type=count, default=1, metavar="N", help="which part of a long text (default: 1)")


def run(options: Namespace) -> None:
    if bool(options.file) != (options.action in ("text", "drop")):
        options.refuse(f"{options.action} takes {'no' if options.file else 'a'} FILE")
    {"list": _list, "text": _text, "add": _add, "drop": _drop}[options.action](chosen_vault(options), options)


def _list(vault: Vault, options: Namespace) -> None:
    files = vault.deep.list()
    if options.json:
        print_json({"files": files})
        return
    for file in files[:_LISTED]:
        print(f"{plain(file.path)}  {styled(counted(file.characters, 'character'), 'faint')}")
    if len(files) > _LISTED:
        print(f"and {len(files) - _LISTED:,} more, which --json lists")
    elif not files:
        print("Nothing is left to read.")


def _text(vault: Vault, options: Namespace) -> None:
    text = vault.deep.text(options.file, part=options.part)
    if options.json:
        print_json(text)
    else:
        print(styled(f"{text.path}, part {text.part} of {text.parts}", "bold"), "", sep="\n")
        print_text(text.text)


def _add(vault: Vault, options: Namespace) -> None:
    result = vault.deep.add(sys.stdin.buffer.read(vault.deep.MAX_INPUT + 1))
    if options.json:
        print_json(result)
        return
    for verdict in result.items:
        outcome = "accepted" if verdict.accepted else styled("refused", "yellow")
        print(f"{verdict.item} {outcome}: {plain(verdict.says)}")
    print(f"{result.accepted:,} accepted, {result.refused:,} refused")


def _drop(vault: Vault, options: Namespace) -> None:
    result = vault.deep.drop(options.file)
    print_result(result, f"Dropped {counted(result.dropped, 'item')} from {result.path}", as_json=options.json)
