"""`graphify lint`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.support.words import counted

EXAMPLE = "graphify lint --strict"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit with 1 if anything is found")


def run(options: Namespace) -> int:
    findings = chosen_vault(options).lint()
    if options.json:
        print_json({"findings": findings})
    else:
        for finding in findings:
            advice = f"; did you mean {finding.suggestion}?" if finding.suggestion else ""
            place = styled(f"{finding.path}:{finding.line}", "faint")
            print(f"{place}: {styled(finding.kind, 'yellow')}: {plain(finding.message + advice)}")
        counts = Counter(finding.kind for finding in findings)
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
        print(f"{counted(len(findings), 'finding')}: {kinds}" if findings else "Nothing to mend.")
    return int(options.strict and bool(findings))
