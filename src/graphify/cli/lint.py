"""`graphify lint`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from graphify.cli.console import plain, print_json, styled
from graphify.cli.options import chosen_vault
from graphify.lint import lint
from graphify.words import counted

EXAMPLE = "graphify lint --strict"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit with 1 if anything is found")


def run(options: Namespace) -> int:
    findings = lint(chosen_vault(options).root)
    if options.json:
        print_json({"findings": [finding._asdict() for finding in findings]})
    else:
        for path, line, kind, message, suggestion in findings:
            advice = f"; did you mean {suggestion}?" if suggestion else ""
            print(f"{styled(f'{path}:{line}', 'faint')}: {styled(kind, 'yellow')}: {plain(message + advice)}")
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(one.kind for one in findings).most_common())
        print(f"{counted(len(findings), 'finding')}: {kinds}" if findings else "Nothing to mend.")
    return int(options.strict and bool(findings))
