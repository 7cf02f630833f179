"""`graphify scout`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import fail, plain, print_json, styled
from graphify.interfaces.cli.options import count, vault_to_write
from graphify.support.words import counted
from graphify.vault import title_of

EXAMPLE = "graphify scout --topic databases --dry-run"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--topic", action="append", default=[], metavar="T", help="only this topic; may be repeated")
    parser.add_argument("-k", type=count, default=3, metavar="N", help="the most notes a topic (default: %(default)s)")
    parser.add_argument("--dry-run", action="store_true", help="show the best items, and write and remember nothing")


def run(options: Namespace) -> int:
    result = vault_to_write(options).scout(topics=options.topic, k=options.k, dry_run=options.dry_run)
    feeds = result.feeds
    read = [feed for feed in feeds if feed.status != "failed"]
    if options.json:
        print_json(result)
    else:
        for item in result.items:
            print(f"{item.score:.2f}  {styled(item.title, 'bold')}")
            print(f"      {styled(item.path or f'{item.topic}: {item.source}', 'faint')}")
            print(plain(f"      bears on {', '.join(map(title_of, item.related))}"))
        new = counted(sum(feed.new for feed in read), "new item")
        wrote = "Would write" if options.dry_run else "Wrote"
        notes = counted(len(result.items), "note")
        print(f"{wrote} {notes} from {new}; {len(read)} of {counted(len(feeds), 'feed')} answered.")
    return fail("no feed could be read") if feeds and not read else 0
