"""`graphify allow`."""

from argparse import ArgumentParser, Namespace

from graphify.errors import GraphifyError
from graphify.interfaces.claude.guardrails.allow_list import allow, allowed_commands, disallow
from graphify.interfaces.claude.setup.places import project_here
from graphify.interfaces.cli.console import print_result

EXAMPLE = 'graphify allow add "docker compose down -v"'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("list", "add", "remove"), default="list", help="(default: list)")
    add("line", nargs="?", metavar="COMMAND", help="in quotes; a last word of * stands for any more arguments")


def run(options: Namespace) -> None:
    if (options.line is None) != (options.action == "list"):
        options.refuse(f"`{options.action}` needs a command" if options.line is None else "`list` takes no command")
    place = project_here()
    if not place or not place.root:
        raise GraphifyError("this folder is no project; run this in one")
    root = place.root
    lines = []
    if options.action == "add":
        lines = [f"{'Allowed' if allow(root, options.line) else 'Already allowed'} in {root}: {options.line}"]
    elif options.action == "remove":
        disallow(root, options.line)
        lines = [f"No longer allowed in {root}: {options.line}"]
    commands = allowed_commands(root)
    lines = lines or commands or [f"No command is exempt from the guardrails in {root}."]
    print_result({"project": root, "commands": commands}, *lines, as_json=options.json)
