"""`graphify path`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json, styled
from graphify.cli.options import chosen_vault
from graphify.notes.paths import cited, title_of
from graphify.recall.path import connect

EXAMPLE = 'graphify path "JWT decision" sync-protocol'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "start", metavar="A", help="a note's name, path or alias, a #tag, a file, a symbol or a concept"
    )
    parser.add_argument("end", metavar="B", help="another")


def run(options: Namespace) -> None:
    start, end, nodes, steps = connect(chosen_vault(options).root, options.start, options.end)
    if options.json:
        print_json({"from": start, "to": end, "path": nodes, "steps": [step._asdict() for step in steps]})
    elif not nodes:
        print(plain(f"No path connects {title_of(start)} and {title_of(end)}."))
    else:
        arrows = [
            f" {'->' if step.target == node else '<-'} {title_of(node)}"
            for step, node in zip(steps, nodes[1:], strict=True)
        ]
        print(styled(title_of(start) + "".join(arrows), "bold"))
        for step in steps:
            link = f"{title_of(step.source)} {step.relation.replace('_', ' ')} {title_of(step.target)}"
            print("\n" + styled(link, "cyan"))
            print(f"    {styled(cited(step.source_file, step.line), 'faint')}\n    {plain(step.context)}")
