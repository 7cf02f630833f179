"""`graphify embed`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import chosen_vault
from graphify.support.words import counted

EXAMPLE = "graphify embed --vault ~/notes"


def add_arguments(parser: ArgumentParser) -> None:
    """The model is a user setting and no option, since recall has to use the same one."""


def run(options: Namespace) -> None:
    result = chosen_vault(options).embed()
    line = f"{counted(result.passages, 'passage')}, {result.embedded:,} newly embedded with {result.model}"
    print_result(result, line, as_json=options.json)
