"""`graphify remember`."""

import gc
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import add_project, given_text, vault_to_write
from graphify.vault import Vault

EXAMPLE = 'graphify remember "Use httpOnly cookies for tokens" --tag auth'
_TEXTS = {
    "title": "the note's name (default: the first sentence)",
    "domain": "the part of the project, such as backend",
    "feature": "what was being worked on",
    "trigger": "the phrase that led to this memory, word for word",
    "solution": "for a gotcha, whose TEXT is the problem",
    "example": "code, for a pattern, whose TEXT is the description",
    "example_at": "where that code is, such as src/auth.py:10-20",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="what to remember, or - to read it from standard input")
    types = Vault.choices("type")
    add("--type", type=str.lower, choices=types, metavar="T", help="%(choices)s (default: preference or fact)")
    add("--tag", action="append", metavar="X", help="up to five (default: from the vault's own tags)")
    add("--supersedes", metavar="ID", help="retire this memory in favour of the new one")
    add("--until", metavar="DAY", help='its last day, such as 2027-03-05 or friday, or "never" (default: from TEXT)')
    forbids = 'a call to stop, such as "edit vendor/" or "run pip", or "none" (default: from TEXT)'
    add("--forbids", action="append", metavar="ENTRY", help=forbids)
    add_project(parser)
    sources = Vault.choices("source")
    add("--source", choices=sources, default="explicit", help="how it was learned (default: %(default)s)")
    add("--confidence", choices=Vault.choices("confidence"), default="high", help="(default: %(default)s)")
    add("--importance", type=_share, default=0.5, metavar="N", help="from 0 to 1 (default: %(default)s)")
    for name, meaning in _TEXTS.items():
        add(f"--{name.replace('_', '-')}", default="", metavar="TEXT", help=meaning)


def run(options: Namespace) -> None:
    gc.set_threshold(1_000_000)  # the process ends before its few cycles could add up
    passed_on = (*_TEXTS, "supersedes", "until", "forbids", "project", "source", "confidence", "importance")
    details = {name: getattr(options, name) for name in passed_on}
    result = vault_to_write(options).remember(given_text(options.text), options.type, options.tag, **details)
    until = f", until {result.until}" if result.until else ""
    forbids = [f"Forbids: {', '.join(result.forbids)}"] if result.forbids else []
    print_result(
        result, f"{result.status.capitalize()} {result.id}{until}: {result.path}", *forbids, as_json=options.json
    )


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"must be a number from 0 to 1, not {text!r}")
