"""`graphify wiki`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import add_agent, add_project, given_text, vault_to_write

EXAMPLE = 'graphify wiki auth-refresh "Access tokens last ten minutes."'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("topic", metavar="TOPIC", help="the page's name")
    add("text", nargs="+", metavar="TEXT", help="all that is true now, or - to read it from standard input")
    add("--source", action="append", default=[], metavar="S", help="a link or an address to list under Sources")
    add("--tag", action="append", default=[], metavar="X", help="up to five")
    add_agent(parser)
    add_project(parser)


def run(options: Namespace) -> None:
    vault = vault_to_write(options)
    text = given_text(options.text)
    page = vault.wiki(
        options.topic, text, sources=options.source, tags=options.tag, agent=options.agent, project=options.project
    )
    print_result(page, f"{page.status.capitalize()} {page.path}", as_json=options.json)
