"""`graphify path`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.vault import cited

EXAMPLE = 'graphify path "JWT decision" sync-protocol'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("start", metavar="A", help="a note's name, path or alias, a #tag, a file, a symbol or a concept")
    add("end", metavar="B", help="another")


def run(options: Namespace) -> None:
    found = chosen_vault(options).path(options.start, options.end)
    labels = found.labels
    if options.json:
        print_json(found)
    elif not found.path:
        print(plain(f"No path connects {labels[found.from_]} and {labels[found.to]}."))
    else:
        arrows = [
            f" {'->' if step.target == node else '<-'} {labels[node]}"
            for step, node in zip(found.steps, found.path[1:], strict=True)
        ]
        print(styled(labels[found.from_] + "".join(arrows), "bold"))
        for step in found.steps:
            link = f"{labels[step.source]} {step.relation.replace('_', ' ')} {labels[step.target]}"
            print("\n" + styled(" ".join([link, *step.anchors]), "cyan"))
            print(f"    {styled(cited(step.source_file, step.line), 'faint')}\n    {plain(step.context)}")
