"""`graphify review`."""

from argparse import ArgumentParser, Namespace

from graphify.autopilot.review import review
from graphify.cli.console import plain, print_json, styled
from graphify.cli.options import vault_to_write
from graphify.learnings.queue import Waiting
from graphify.learnings.state import Evidence
from graphify.words import counted

EXAMPLE = "graphify review --dry-run"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would be proposed, and queue nothing")


def run(options: Namespace) -> None:
    waiting, new, held_back = review(vault_to_write(options), options.dry_run)
    if options.json:
        print_json({"proposals": [one.as_json() | {"new": one in new} for one in waiting], "held_back": held_back})
        return
    for one in waiting:
        print(*_shown(one, one in new), "", sep="\n")
    queued = f"{'Would queue' if options.dry_run else 'Queued'} {counted(len(new), 'new proposal')}"
    held = f"; {held_back} held back for another day" if held_back else ""
    print(f"{queued if new else 'Nothing new to propose'}{held}.")
    if waiting and not options.dry_run:
        print("Decide with `graphify learnings approve ID...` or `reject ID...`.")


def _shown(waiting: Waiting, is_new: bool) -> list[str]:
    project, one = waiting
    about = f"({project}, score {one.score:.2f}{', new' if is_new else ''})"
    lines = [f"{styled(one.id, 'yellow')}  {styled(f'{one.change} {one.name}', 'bold')} {styled(about, 'faint')}"]
    lines += [f"  {plain(line)}" for line in one.text.split("\n") if line]
    return lines + [styled(f"    {_place(item)}{item.quote}", "faint") for item in one.evidence]


def _place(evidence: Evidence) -> str:
    in_note = f"{evidence.path}#^{evidence.block}" if evidence.block else evidence.path
    place = evidence.observation or in_note
    return f"{place}  " if place else ""
