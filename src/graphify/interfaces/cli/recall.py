"""`graphify recall`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from graphify import Hit, Vault
from graphify.interfaces.cli.console import plain, print_json, print_text, styled
from graphify.interfaces.cli.options import chosen_vault, count
from graphify.vault import cited, is_shared_only

EXAMPLE = 'graphify recall "why did we choose JWT?" --project harbor'
_AS_MANY_AS_FIT = 200
_FILTERS = ("type", "tag", "folder", "where", "project", "since", "until")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="*", metavar="QUERY", help="plain words; put `--` before any that look like options")
    add("-k", type=count, metavar="N", help="at most this many notes (default: 10, or all that fit --budget)")
    add("--near", metavar="NOTE", help="rank around this note or #tag, with or without a query")
    add("--no-graph", action="store_true", help="rank by the notes' own text alone")
    add("--shared", action="store_true", help="also search the shared memories on Postgres")
    add("--type", action="append", metavar="T", help="only notes of this type; repeat for any of several")
    add("--tag", action="append", metavar="X", help="only notes with this tag; repeat for all of several")
    add("--folder", action="append", metavar="DIR", help="only notes in this folder; repeat for any of several")
    add("--where", action="append", type=_condition, metavar="NAME=VALUE", help="only notes with this property")
    add("--project", metavar="P", help="only notes of this project")
    add("--since", type=_date, metavar="DATE", help="only notes dated on or after this day, month or year")
    add("--until", type=_date, metavar="DATE", help="only notes dated on or before it")
    add("--as-of", type=_date, metavar="DATE", help="answer as on that day: later notes do not exist")
    add("--budget", type=count, metavar="TOKENS", help="print whole passages for a prompt, within this size")


def run(options: Namespace) -> None:
    if not options.query and options.near is None and not any(getattr(options, name) for name in _FILTERS):
        options.refuse("give a QUERY, --near NOTE, or a filter such as --folder")
    if options.near is not None and options.no_graph:
        options.refuse("--near needs the graph, so it cannot go with --no-graph")
    if options.shared and not "".join(options.query).strip():
        options.refuse("--shared needs a QUERY")
    limits = {name: getattr(options, name) for name in (*_FILTERS, "near", "as_of", "budget")}
    k = options.k or (_AS_MANY_AS_FIT if options.budget else 10)
    query = " ".join(options.query)
    hits = chosen_vault(options).recall(query, k, graph=not options.no_graph, shared=options.shared, **limits)
    if hits and (corrected := hits[0].corrected_query) and not options.json:
        # What is printed within a budget goes into a prompt.
        print(f"Showing results for: {plain(corrected)}\n", file=sys.stderr if options.budget else sys.stdout)
    if options.json:
        print_json({"hits": hits})
    elif not hits:
        print("Nothing found that fits the budget." if options.budget else "Nothing found.", file=sys.stderr)
    elif options.budget:
        print_text("".join(hit.for_prompt() for hit in hits).rstrip())
    else:
        print("\n\n".join(_shown(number, hit) for number, hit in enumerate(hits, 1)))


def _shown(number: int, hit: Hit) -> str:
    outdated = styled(f"  superseded by {hit.labels[hit.superseded_by]}", "yellow") if hit.superseded_by else ""
    route = [*(hit.labels[node] for node in hit.via[:-1]), hit.title]
    lines = [
        f"{number:>2}. {styled(hit.title, 'bold')}  {styled(f'{hit.score:.2f}', 'faint')}{outdated}",
        styled(cited(hit.path, hit.line), "yellow" if is_shared_only(hit.path) else "faint"),
        plain(hit.snippet),
        styled("via " + " -> ".join(route), "cyan") if len(route) > 1 else "",
    ]
    return "\n    ".join(filter(None, lines))


def _date(text: str) -> str:
    try:
        Vault.days_of(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
    return text


def _condition(text: str) -> str:
    try:
        Vault.condition_of(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
    return text
