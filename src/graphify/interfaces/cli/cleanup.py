"""`graphify cleanup`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import chosen_vault

EXAMPLE = "graphify cleanup --apply"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="archive; without this, only show what would be")
    meaning = "only this project's memories, or `global` (default: all; for an agent, its own)"
    parser.add_argument("--project", metavar="P", help=meaning)


def run(options: Namespace) -> None:
    result = chosen_vault(options, reading=not options.apply).cleanup(apply=options.apply, project=options.project)
    lines = []
    for memory in result.memories:
        if memory.action != "keep":
            its_id = f" ({memory.id})" if memory.id != memory.path else ""
            lines.append(f"{memory.action:8}{memory.score:4}  {memory.path}{its_id}")
    counts = Counter(memory.action for memory in result.memories)
    advice = " with --apply" if counts["archive"] else ""
    outcome = "archived" if options.apply else f"to archive{advice}"
    total = f"{counts['keep']:,} to keep, {counts['review']:,} to review, {counts['archive']:,} {outcome}"
    print_result(result, *lines, total, as_json=options.json)
