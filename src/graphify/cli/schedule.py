"""`graphify schedule`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.nightly.schedule.timers import schedule

EXAMPLE = "graphify schedule install --vault ~/notes"

_SAID = {"failed": "scheduled, but its last run failed", "stopped": "stopped; `graphify schedule install` starts it"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "status", "uninstall"), metavar="ACTION", help="%(choices)s")


def run(options: Namespace) -> None:
    root = vault_to_write(options).root
    scheduler, timers, commands = schedule(options.action, root)
    if options.json:
        listed = [timer._asdict() for timer in timers]
        print_json({"vault": root, "scheduler": scheduler, "timers": listed, "commands": commands})
    elif commands:
        print("Nothing was changed. Run these in a Command Prompt:", file=sys.stderr)
        print(*commands, sep="\n")
    else:
        print(plain(f"Timers for {root} ({scheduler})"))
        for timer in timers:
            print(f"  {timer.command} {timer.when}: {_SAID.get(timer.state, timer.state)}")
            for file in timer.files:
                print(plain(f"    {file}"))
