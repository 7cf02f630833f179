"""`graphify wiki`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import add_agent, add_project, given_text, vault_to_write
from graphify.memory.footer import clean_tags
from graphify.memory.wiki import Page, write_page
from graphify.memory.writer import Writer
from graphify.views.refresh import write_memories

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
    root, text = vault_to_write(options), given_text(options.text)

    def work(writer: Writer) -> Page:
        sources, tags = list(map(writer.clean, options.source)), clean_tags(writer, options.tag)
        return write_page(writer, options.topic, writer.clean(text), options.agent, sources, tags)

    page = write_memories(root, work, options.project)
    if options.json:
        print_json(page._asdict())
    else:
        print(plain(f"{page.status.capitalize()} {page.path}"))
