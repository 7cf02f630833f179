"""`graphify explain`."""

from argparse import ArgumentParser, Namespace

from graphify import Explanation, Link
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.support.words import counted
from graphify.vault import cited, place_in

EXAMPLE = "graphify explain auth-refresh"
_LISTED = 25


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("note", metavar="NOTE", help="a note's name, path or alias, a #tag, a file, a symbol or a concept")


def run(options: Namespace) -> None:
    about = chosen_vault(options).explain(options.note)
    if options.json:
        print_json(about)
        return
    print(f"{styled(about.title, 'bold')}  {styled(about.id, 'faint')}")
    print(plain(f"Community: {about.community['name']} ({counted(about.community['size'], 'node')})"))
    if about.superseded_by:
        print(styled(f"Superseded by {about.superseded_by}", "yellow"))
    _print_links("Links out", about.links_out, about)
    _print_links("Links in", about.links_in, about)
    if about.close:
        print("\n" + styled("Related, but not linked", "bold"))
    for close in about.close:
        print(f"  {styled(about.labels[close.path], 'cyan')}")
        print(f"      {plain(close.reason)}")


def _print_links(heading: str, links: list[Link], about: Explanation) -> None:
    print("\n" + styled(f"{heading} ({len(links):,})", "bold"))
    for link in links[:_LISTED]:
        where = (place_in if link.source_file in (about.id, link.node) else cited)(link.source_file, link.line)
        how = " ".join([link.relation, *link.anchors])
        print(f"  {styled(about.labels[link.node], 'cyan')}  {styled(f'{how}, {where}', 'faint')}")
        if link.context:
            print(f"      {plain(link.context)}")
    if len(links) > _LISTED:
        print(f"  and {len(links) - _LISTED:,} more, which --json lists")
