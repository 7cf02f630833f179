"""`graphify hook`. The program itself takes a shorter way to the same place: see `__main__`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.interfaces.claude.hooks import EVENTS, answer

EXAMPLE = "graphify hook SessionStart < event.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("event", metavar="EVENT", help=f"one of {', '.join(EVENTS)}; its JSON comes on standard input")
    parser.add_argument("--guardrails", action="store_true", help="at PreToolUse, also stop what is dangerous")


def run(options: Namespace) -> None:
    sys.stdout.write(answer(options.event, sys.stdin.buffer.read, options.vault, options.guardrails))
