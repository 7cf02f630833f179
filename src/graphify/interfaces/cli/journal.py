"""`graphify journal`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import add_agent, add_project, given_text, vault_to_write
from graphify.vault import Vault

EXAMPLE = 'graphify journal "Traced the sign-outs to a race between tabs"'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the entry, or - to read it from standard input")
    parser.add_argument("--section", choices=Vault.choices("section"), default="summary", help="(default: %(default)s)")
    add_agent(parser)
    add_project(parser)


def run(options: Namespace) -> None:
    vault = vault_to_write(options)
    text = given_text(options.text)
    entry = vault.journal(text, section=options.section, agent=options.agent, project=options.project)
    done = "Added to" if entry.status == "added" else "Already in"
    print_result(entry, f"{done} {entry.path}", as_json=options.json)
