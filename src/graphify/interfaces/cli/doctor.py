"""`graphify doctor`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.claude.setup.doctor import examine
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.support.hook_log import log_file, recent_errors
from graphify.support.words import counted

EXAMPLE = "graphify doctor"
_STYLES = {"ok": "faint", "warning": "yellow", "fault": "bold"}


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the options that every command has."""


def run(options: Namespace) -> int:
    findings = examine(options.vault)
    errors = recent_errors()
    faults = sum(finding.status == "fault" for _, finding in findings)
    if options.json:
        checks = [{"name": name, **finding._asdict()} for name, finding in findings]
        print_json({"ok": not faults, "checks": checks, "hook_errors": [error._asdict() for error in errors]})
        return int(faults > 0)
    for name, (status, message, mend) in findings:
        print(styled(f"{status:9}", _STYLES[status]) + plain(f"{name:10}{message}"))
        if mend:
            print(" " * 19 + plain(mend))
    if errors:
        print(plain(f"Recent errors of hooks, from {log_file()}:"))
        print(*(plain(f"  {'  '.join(error)}") for error in errors), sep="\n")
    print(f"{counted(faults, 'fault')}." if faults else "No faults.")
    return int(faults > 0)
