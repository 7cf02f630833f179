"""`graphify review`."""

from argparse import ArgumentParser, Namespace

from graphify import Proposed
from graphify.cli.console import plain, print_json, styled
from graphify.cli.options import vault_to_write
from graphify.words import counted

EXAMPLE = "graphify review --dry-run"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would be proposed, and queue nothing")


def run(options: Namespace) -> None:
    review = vault_to_write(options).review(dry_run=options.dry_run)
    if options.json:
        print_json(review)
        return
    for one in review.proposals:
        print(*_shown(one), "", sep="\n")
    new = sum(one.new for one in review.proposals)
    queued = f"{'Would queue' if options.dry_run else 'Queued'} {counted(new, 'new proposal')}"
    held = f"; {review.held_back} held back for another day" if review.held_back else ""
    print(f"{queued if new else 'Nothing new to propose'}{held}.")
    if review.proposals and not options.dry_run:
        print("Decide with `graphify learnings approve ID...` or `reject ID...`.")


def _shown(one: Proposed) -> list[str]:
    about = f"({one.project}, score {one.score:.2f}{', new' if one.new else ''})"
    lines = [f"{styled(one.id, 'yellow')}  {styled(f'{one.change} {one.name}', 'bold')} {styled(about, 'faint')}"]
    lines += [f"  {plain(line)}" for line in one.text.split("\n") if line]
    for item in one.evidence:
        place = item.observation or (f"{item.path}#^{item.block}" if item.block else item.path)
        lines.append(styled(f"    {place}  {item.quote}" if place else f"    {item.quote}", "faint"))
    return lines
