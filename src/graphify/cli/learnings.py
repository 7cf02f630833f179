"""`graphify learnings`."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from graphify import feedback
from graphify.cli.console import fail, plain, print_json
from graphify.cli.options import add_agent, add_project, given_text, vault_to_write
from graphify.learnings.learning import Found, Problem
from graphify.learnings.piped import read_json
from graphify.learnings.queue import decide_anywhere
from graphify.learnings.save import Item, Report
from graphify.learnings.state import Proposal
from graphify.learnings.transcripts import project_transcripts, read_transcripts
from graphify.learnings.turns import Request, Shared, decide_proposals, save_learnings, scan_learnings
from graphify.memory.prose import summary_of
from graphify.words import counted

EXAMPLE = "graphify learnings save --push"
_DECISIONS = {"approve": "approved", "reject": "rejected"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=("scan", "save", *_DECISIONS), metavar="ACTION", help="%(choices)s")
    add(
        "given",
        nargs="*",
        default=[],
        metavar="ARG",
        help="transcripts (default: this project's), or - for JSON on standard input; to approve or reject, ids",
    )
    add("--transcripts", action="append", default=[], metavar="A,B", help="transcripts, with commas between them")
    add("--stdin", action="store_true", help="the same as -")
    add("--all", action="store_true", help="approve or reject all that wait")
    add("--push", action="store_true", help="commit the notes that were changed, and push them")
    add_agent(parser)
    add_project(parser)


class _Outcome(NamedTuple):
    result: dict[str, object]  # for --json
    lines: list[str]  # and without it
    proposals: list[Proposal]  # that still wait
    problems: list[Problem]
    shared: Shared


def run(options: Namespace) -> int:
    _check(options)
    request = Request(vault_to_write(options).root, options.project, options.agent, options.push)
    act = _decide if options.action in _DECISIONS else _scan_or_save
    result, lines, proposals, problems, shared = act(request, options)
    for file, line, message, fatal in problems:
        place = f"{file}:{line}" if line else file
        (fail if fatal else feedback.warn)(f"{place}: {message}")
    if options.json:
        result |= {"proposals": [one.as_json() for one in proposals], "problems": list(map(_problem, problems))}
        print_json(result | (shared._asdict() if options.push else {}))
    else:
        print(*map(plain, [*lines, *_sharing(shared), *_batch(proposals)]), sep="\n")
    return int(any(problem.fatal for problem in problems))


def _decide(request: Request, options: Namespace) -> _Outcome:
    status = _DECISIONS[options.action]
    ids = [one.lower() for given in options.given for one in given.split(",") if one]
    done, shared = decide_proposals(request, None, status) if options.all else decide_anywhere(request, ids, status)
    lines = []
    for one, path in done.decided:
        line = f"{status.capitalize()} {one.id}, {one.change} {one.name}"
        lines.append(f"{line}: {path}" if path else line)
    decided = [one.as_json() | {"path": path} for one, path in done.decided]
    return _Outcome(
        {status: decided}, lines or [f"Nothing to {options.action}."], done.proposals, done.problems, shared
    )


def _scan_or_save(request: Request, options: Namespace) -> _Outcome:
    found, saves = _read(options, request.root), options.action == "save"
    if saves:
        report, shared = save_learnings(request, found)
    else:
        report, shared = scan_learnings(request, found), Shared([], pushed=False)
    result = {"learnings": list(map(_learning, report.items)), "known": report.known}
    return _Outcome(result, _summary(report, saves), report.proposals, report.problems, shared)


def _check(options: Namespace) -> None:
    if options.action in _DECISIONS:
        if options.all == bool(options.given) or options.transcripts or options.stdin:
            options.refuse(f"{options.action} takes the ids of proposals, or --all")
    elif options.all:
        options.refuse("--all goes with approve or reject")
    elif options.push and options.action == "scan":
        options.refuse("scan changes nothing, so there is nothing to --push")


def _read(options: Namespace, root: Path) -> Found:
    names = [*options.given, *(name.strip() for names in options.transcripts for name in names.split(","))]
    paths = [Path(os.path.expanduser(name)) for name in names if name not in ("", "-")]
    found = read_transcripts(paths if names or options.stdin else project_transcripts(root))
    if options.stdin or "-" in names:
        piped = read_json(given_text(["-"]))
        return Found(found.learnings + piped.learnings, found.problems + piped.problems)
    return found


def _summary(report: Report, saved: bool) -> list[str]:
    learnings = [item.learning for item in report.items]
    known = f" ({report.known:,} saved before)" if report.known else ""
    if not learnings:
        return [f"No new learnings{known}."]
    kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(Counter(one.kind for one in learnings).items()))
    lines = [f"{'Saved' if saved else 'Found'} {counted(len(learnings), 'new learning')}{known}: {kinds}"]
    for learning, _, paths in report.items:
        subject = f"{learning.topic} ({learning.kind})" if learning.topic else learning.kind
        lines.append(f"  {subject}: {', '.join(paths) or summary_of(learning.body)}")
    if impacts := dict.fromkeys(f"{one.topic} ({one.doc_impact})" for one in learnings if one.doc_impact != "none"):
        lines.append(f"Doc impact: {', '.join(impacts)}")
    return lines if saved else [*lines, "To save them, run the same command with `save` for `scan`."]


def _sharing(shared: Shared) -> list[str]:
    lines = [f"Committed {counted(len(shared.committed), 'note')}."] if shared.committed else []
    return [*lines, "Pushed."] if shared.pushed else lines


def _batch(proposals: list[Proposal]) -> list[str]:
    lines = [f"  {one.id}  {one.change} {one.name}: {' '.join(one.text.split())}" for one in proposals]
    return ["Waiting for `graphify learnings approve ID...` or `reject ID...`:", *lines] if lines else []


def _learning(item: Item) -> dict[str, object]:
    one = item.learning
    said = {"topic": one.topic, "kind": one.kind, "doc_impact": one.doc_impact, "body": one.body}
    return said | {"file": one.origin.file, "line": one.origin.line, "paths": item.paths}


def _problem(one: Problem) -> dict[str, object]:
    return {"file": one.file, "line": one.line, "message": one.message}
