"""`graphify nightly`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json
from graphify.interfaces.cli.options import vault_to_write
from graphify.support.words import counted

EXAMPLE = "graphify nightly --now --dry-run"
_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--now", action="store_true", help="also take the chunks that may still be growing")
    parser.add_argument("--dry-run", action="store_true", help="show what would be kept, and change nothing")


def run(options: Namespace) -> None:
    night = vault_to_write(options).nightly(now=options.now, dry_run=options.dry_run)
    if options.json:
        print_json(night)
        return
    for memory in sorted(night.memories, key=lambda memory: -memory.importance)[:_SHOWN]:
        print(plain(f"{memory.kept_as:7}{memory.project}: {memory.summary}"))
    if len(night.memories) > _SHOWN:
        print(f"and {len(night.memories) - _SHOWN:,} more")
    print(night.headline if night.chunks else "Nothing was processed.")
    if night.waiting:
        advice = "" if night.problems else " --now takes them too."
        print(f"Waiting: {counted(night.waiting, 'observation')}.{advice}")
    if options.dry_run or night.report:
        print("That was a preview; nothing was changed." if options.dry_run else plain(f"Report: {night.report}"))
