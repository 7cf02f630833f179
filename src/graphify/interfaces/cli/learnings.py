"""`graphify learnings`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from graphify import LearningsResult, Saved, Vault
from graphify.interfaces.cli.console import fail, plain, print_json
from graphify.interfaces.cli.options import add_agent, add_project, given_text, vault_to_write
from graphify.support import feedback
from graphify.support.words import counted

EXAMPLE = "graphify learnings save --push"
_DECISIONS = {"approve": "approved", "reject": "rejected"}
_Outcome = tuple[LearningsResult, dict[str, object], list[str]]  # with its own JSON keys, and its lines of text


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=("scan", "save", *_DECISIONS), metavar="ACTION", help="%(choices)s")
    given = "transcripts (default: this project's), or - for JSON on standard input; to approve or reject, ids"
    add("given", nargs="*", default=[], metavar="ARG", help=given)
    add("--transcripts", action="append", default=[], metavar="A,B", help="transcripts, with commas between them")
    add("--stdin", action="store_true", help="the same as -")
    add("--all", action="store_true", help="approve or reject all that wait")
    add("--push", action="store_true", help="commit the notes that were changed, and push them")
    add_agent(parser)
    add_project(parser)


def run(options: Namespace) -> int:
    _check(options)
    act = _decide if options.action in _DECISIONS else _scan_or_save
    result, keys, lines = act(vault_to_write(options), options)
    for file, line, message, fatal in result.problems:
        place = f"{file}:{line}" if line else file
        (fail if fatal else feedback.warn)(f"{place}: {message}")
    if options.json:
        keys["proposals"] = [proposal.as_json() for proposal in result.proposals]
        keys["problems"] = [
            {"file": problem.file, "line": problem.line, "message": problem.message} for problem in result.problems
        ]
        print_json(keys | ({"committed": result.committed, "pushed": result.pushed} if options.push else {}))
    else:
        print(*map(plain, [*lines, *_sharing(result), *_batch(result)]), sep="\n")
    return int(any(problem.fatal for problem in result.problems))


def _decide(vault: Vault, options: Namespace) -> _Outcome:
    status = _DECISIONS[options.action]
    ids = None if options.all else [id for given in options.given for id in given.split(",") if id]
    done = vault.learnings.decide(
        ids, approve=options.action == "approve", agent=options.agent, project=options.project, push=options.push
    )
    lines = []
    for proposal, path in done.decided:
        line = f"{status.capitalize()} {proposal.id}, {proposal.change} {proposal.name}"
        lines.append(f"{line}: {path}" if path else line)
    decided = [proposal.as_json() | {"path": path} for proposal, path in done.decided]
    return done, {status: decided}, lines or [f"Nothing to {options.action}."]


def _scan_or_save(vault: Vault, options: Namespace) -> _Outcome:
    names = [*options.given, *(name.strip() for names in options.transcripts for name in names.split(","))]
    paths = [name for name in names if name not in ("", "-")] if names else None
    json = given_text(["-"]) if options.stdin or "-" in names else None
    if options.action == "save":
        report = vault.learnings.save(paths, json=json, agent=options.agent, project=options.project, push=options.push)
    else:
        report = vault.learnings.scan(paths, json=json, project=options.project)
    return report, {"learnings": report.learnings, "known": report.known}, _summary(report, options.action == "save")


def _check(options: Namespace) -> None:
    if options.action in _DECISIONS:
        if options.all == bool(options.given) or options.transcripts or options.stdin:
            options.refuse(f"{options.action} takes the ids of proposals, or --all")
    elif options.all:
        options.refuse("--all goes with approve or reject")
    elif options.push and options.action == "scan":
        options.refuse("scan changes nothing, so there is nothing to --push")


def _summary(report: Saved, saved: bool) -> list[str]:
    learnings = report.learnings
    known = f" ({report.known:,} saved before)" if report.known else ""
    if not learnings:
        return [f"No new learnings{known}."]
    kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(Counter(item.kind for item in learnings).items()))
    lines = [f"{'Saved' if saved else 'Found'} {counted(len(learnings), 'new learning')}{known}: {kinds}"]
    for learning in learnings:
        subject = f"{learning.topic} ({learning.kind})" if learning.topic else learning.kind
        lines.append(f"  {subject}: {', '.join(learning.paths) or learning.summary}")
    if impacts := dict.fromkeys(f"{item.topic} ({item.doc_impact})" for item in learnings if item.doc_impact != "none"):
        lines.append(f"Doc impact: {', '.join(impacts)}")
    return lines if saved else [*lines, "To save them, run the same command with `save` for `scan`."]


def _sharing(shared: LearningsResult) -> list[str]:
    lines = [f"Committed {counted(len(shared.committed), 'note')}."] if shared.committed else []
    return [*lines, "Pushed."] if shared.pushed else lines


def _batch(result: LearningsResult) -> list[str]:
    lines = [f"  {item.id}  {item.change} {item.name}: {' '.join(item.text.split())}" for item in result.proposals]
    return ["Waiting for `graphify learnings approve ID...` or `reject ID...`:", *lines] if lines else []
