"""`graphify path`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.vault import cited, title_of

EXAMPLE = 'graphify path "JWT decision" sync-protocol'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("start", metavar="A", help="a note's name, path or alias, a #tag, a file, a symbol or a concept")
    add("end", metavar="B", help="another")


def run(options: Namespace) -> None:
    found = chosen_vault(options).path(options.start, options.end)
    if options.json:
        print_json(found)
    elif not found.path:
        print(plain(f"No path connects {title_of(found.from_)} and {title_of(found.to)}."))
    else:
        arrows = [
            f" {'->' if step.target == node else '<-'} {title_of(node)}"
            for step, node in zip(found.steps, found.path[1:], strict=True)
        ]
        print(styled(title_of(found.from_) + "".join(arrows), "bold"))
        for step in found.steps:
            link = f"{title_of(step.source)} {step.relation.replace('_', ' ')} {title_of(step.target)}"
            print("\n" + styled(link, "cyan"))
            print(f"    {styled(cited(step.source_file, step.line), 'faint')}\n    {plain(step.context)}")
