"""`graphify cleanup`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from functools import partial

from graphify.cli.console import plain, print_json
from graphify.cli.options import chosen_vault
from graphify.index.narrowing import viewer
from graphify.memory.lifecycle import cleanup
from graphify.memory.writer import write
from graphify.views.refresh import write_memories

EXAMPLE = "graphify cleanup --apply"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="archive; without this, only show what would be")
    parser.add_argument(
        "--project", metavar="P", help="only this project's memories, or `global` (default: all; for an agent, its own)"
    )


def run(options: Namespace) -> None:
    root = chosen_vault(options, reading=not options.apply).root
    work = partial(cleanup, apply=options.apply, everywhere=options.project is None and not viewer.get())
    reviews = write_memories(root, work, options.project) if options.apply else write(root, work, options.project)
    if options.json:
        rows = [
            {"id": memory.id, "path": memory.path, "score": score, "action": action}
            for memory, score, action in reviews
        ]
        print_json({"applied": options.apply, "memories": rows})
        return
    for memory, score, action in reviews:
        if action != "keep":
            its_id = f" ({memory.id})" if memory.id != memory.path else ""
            print(plain(f"{action:8}{score:4}  {memory.path}{its_id}"))
    counts = Counter(action for *_, action in reviews)
    advice = " with --apply" if counts["archive"] else ""
    outcome = "archived" if options.apply else f"to archive{advice}"
    print(f"{counts['keep']:,} to keep, {counts['review']:,} to review, {counts['archive']:,} {outcome}")
