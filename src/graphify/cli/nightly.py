"""`graphify nightly`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.nightly.report import headline
from graphify.nightly.run import nightly
from graphify.words import counted

EXAMPLE = "graphify nightly --now --dry-run"
_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--now", action="store_true", help="also take the chunks that may still be growing")
    parser.add_argument("--dry-run", action="store_true", help="show what would be kept, and change nothing")


def run(options: Namespace) -> None:
    night = nightly(vault_to_write(options), options.now, options.dry_run)
    kept = [(result, result.summary) for result in night.results if result.summary]
    if options.json:
        counts = Counter(result.outcome for result in night.results)
        memories = [
            {"id": one.id, "project": one.project, "kept_as": one.outcome, "path": one.path}
            | {"summary": summary.text, "importance": summary.importance}
            for one, summary in kept
        ]
        print_json(
            {
                "dry_run": options.dry_run,
                "observations": sum(len(result.observations) for result in night.results),
                "chunks": len(night.results),
                "dropped": counts["dropped"],
                "duplicates": counts["duplicate"],
                "waiting": night.waiting,
                "memories": memories,
                "problems": night.problems,
                "report": night.report,
            }
        )
        return
    for result, summary in sorted(kept, key=lambda pair: -pair[1].importance)[:_SHOWN]:
        print(plain(f"{result.outcome:7}{result.project}: {summary.text}"))
    if len(kept) > _SHOWN:
        print(f"and {len(kept) - _SHOWN:,} more")
    print(headline(night.results) if night.results else "Nothing was processed.")
    if night.waiting:
        advice = "" if night.problems else " --now takes them too."
        print(f"Waiting: {counted(night.waiting, 'observation')}.{advice}")
    if options.dry_run or night.report:
        print("That was a preview; nothing was changed." if options.dry_run else plain(f"Report: {night.report}"))
