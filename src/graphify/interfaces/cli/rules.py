"""`graphify rules`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import add_project, chosen_vault, count, vault_to_write
from graphify.interfaces.cli.skills import add_share, report

EXAMPLE = "graphify rules --budget 500"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--budget", type=count, metavar="TOKENS", help="at most this much (default: `rules_budget`)")
    parser.add_argument("--write", action="store_true", help="instead, write the patterns and gotchas to .claude/rules")
    add_share(parser)
    add_project(parser)


def run(options: Namespace) -> None:
    if options.write:
        if options.project is not None or options.budget:
            options.refuse("--write is for the project that you are in, and takes no --project, --global or --budget")
        report(options, vault_to_write(options).skills.write_rules(share=options.share), "No patterns or gotchas yet.")
        return
    if options.share is not None:
        options.refuse("--share and --no-share go with --write")
    found = chosen_vault(options).rules(budget=options.budget, project=options.project)
    print_result(found, *(found.markdown() or "No rules yet.").split("\n"), as_json=options.json)
