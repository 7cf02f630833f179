"""`graphify review`."""

from argparse import ArgumentParser, Namespace

from graphify import Proposed
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import vault_to_write
from graphify.support.words import counted

EXAMPLE = "graphify review --dry-run"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would be proposed, and queue nothing")


def run(options: Namespace) -> None:
    review = vault_to_write(options).review(dry_run=options.dry_run)
    if options.json:
        print_json(review)
        return
    for proposal in review.proposals:
        print(*_shown(proposal), "", sep="\n")
    new = sum(proposal.new for proposal in review.proposals)
    queued = f"{'Would queue' if options.dry_run else 'Queued'} {counted(new, 'new proposal')}"
    held = f"; {review.held_back} held back for another day" if review.held_back else ""
    print(f"{queued if new else 'Nothing new to propose'}{held}.")
    if review.proposals and not options.dry_run:
        print("Decide with `graphify learnings approve ID...` or `reject ID...`.")


def _shown(proposal: Proposed) -> list[str]:
    about = f"({proposal.project}, score {proposal.score:.2f}{', new' if proposal.new else ''})"
    title = styled(f"{proposal.change} {proposal.name}", "bold")
    lines = [f"{styled(proposal.id, 'yellow')}  {title} {styled(about, 'faint')}"]
    lines += [f"  {plain(line)}" for line in proposal.text.split("\n") if line]
    for item in proposal.evidence:
        place = item.observation or (f"{item.path}#^{item.block}" if item.block else item.path)
        lines.append(styled(f"    {place}  {item.quote}" if place else f"    {item.quote}", "faint"))
    return lines
