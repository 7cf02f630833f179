"""`graphify schedule`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json
from graphify.interfaces.cli.options import vault_to_write
from graphify.support import feedback

EXAMPLE = "graphify schedule install --vault ~/notes"

_SAID = {"failed": "scheduled, but its last run failed", "stopped": "stopped; `graphify schedule install` starts it"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "status", "uninstall"), metavar="ACTION", help="%(choices)s")


def run(options: Namespace) -> None:
    result = vault_to_write(options).schedule(options.action)
    if result.problem:
        feedback.warn(result.problem)
    if options.json:
        print_json(result)
    elif result.commands:
        print("Nothing was changed. Run these in a Command Prompt:", file=sys.stderr)
        print(*result.commands, sep="\n")
    else:
        print(plain(f"Timers for {result.vault} ({result.scheduler})"))
        for timer in result.timers:
            print(f"  {timer.command} {timer.when}: {_SAID.get(timer.state, timer.state)}")
            for file in timer.files:
                print(plain(f"    {file}"))
