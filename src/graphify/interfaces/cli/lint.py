"""`graphify lint`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from graphify.errors import GraphifyError
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.support.words import counted, truncate
from graphify.vault import Vault

if TYPE_CHECKING:
    from graphify import Cause, Finding, Findings, Fix

EXAMPLE = "graphify lint --fix --dry-run"

_SCREEN = 20  # lines
_FAULT_LINES = 14  # of those, when the hints do not fit too
_FEW_PLACES = 3
_HINTS_HEADING = "Hints, which may be as you want them:"
_HINTS = {
    "unreadable": "files that wait for a build",
    "broken-link": "links to notes that are not written yet",
    "missing-heading": "in comments, or in templates",
    "missing-block": "in comments, or in templates",
    "ambiguous-name": "names that fit several files",
    "orphan": "notes with no link, by folder",
    "stale-page": "wiki pages that may be out of date",
    "duplicate-topic": "wiki pages whose topic another has too",
}
_DIFF_STYLES = {"@": "faint", "-": "yellow", "+": "cyan"}


def add_arguments(parser: ArgumentParser) -> None:
    kinds = Vault.choices("kind")
    meaning = f"only this kind of finding, in full; may be repeated ({', '.join(kinds)})"
    parser.add_argument("--kind", action="append", choices=kinds, metavar="K", help=meaning)
    parser.add_argument("--folder", action="append", metavar="DIR", help="only notes in this folder; may be repeated")
    parser.add_argument("--all", action="store_true", help="list every place, and not only a screen of causes")
    parser.add_argument("--baseline", metavar="FILE", help="hide the findings in this file, which is made if missing")
    parser.add_argument("--update-baseline", action="store_true", help="make today's findings the baseline's")
    parser.add_argument("--fix", action="store_true", help="mend what is certain, and show the diff")
    parser.add_argument("--dry-run", action="store_true", help="with --fix, show the diff and change nothing")
    parser.add_argument("--strict", action="store_true", help="exit with 1 if anything is found")


def run(options: Namespace) -> int:
    _check_baseline(options)
    findings = chosen_vault(options).lint(
        kind=options.kind,
        folder=options.folder,
        baseline=options.baseline,
        update_baseline=options.update_baseline,
        fix=options.fix,
        dry_run=options.dry_run,
    )
    if options.json:
        result: dict[str, object] = {"findings": findings}
        if options.fix:
            result["fixes"] = findings.fixes
        if options.baseline:
            result["known"] = findings.known
        print_json(result)
    else:
        if options.fix:
            _print_fixes(findings.fixes, is_made=not options.dry_run)
        _print_findings(findings, options)
    return int(options.strict and bool(findings))


def _check_baseline(options: Namespace) -> None:
    if options.baseline == "" or (options.update_baseline and options.baseline is None):
        options.refuse("name the baseline with --baseline FILE")
    # Otherwise a mistyped name would let everything pass in CI.
    if options.strict and options.baseline and not options.update_baseline and not os.path.lexists(options.baseline):
        raise GraphifyError(f"{options.baseline}: no such file; run once without --strict to make it")


def _print_fixes(fixes: list[Fix], *, is_made: bool) -> None:
    for fix in fixes:
        for number, line in enumerate(fix.diff.removesuffix("\n").split("\n")):
            style = "bold" if number < 2 else _DIFF_STYLES.get(line[:1], "faint")
            print("\t".join(styled(part, style) for part in line.split("\t")))
    if fixes:
        print(f"{'Mended' if is_made else 'Would mend'} {counted(len(fixes), 'note')}.\n")
    else:
        print("Nothing is certain enough to be mended.")


def _print_findings(findings: Findings, options: Namespace) -> None:
    if findings.baseline_written:
        print(plain(f"{options.baseline} holds {counted(findings.known, 'known finding')}, which it now hides."))
        return
    known = f" The baseline hides {counted(findings.known, 'finding')}." if findings.known else ""
    if not findings:
        print(f"Nothing new.{known}" if known else "Nothing to mend.")
        return
    is_whole = _print_causes(findings.causes, in_full=options.all or bool(options.kind))
    kinds = Counter(finding.kind for finding in findings).most_common()
    print(f"{counted(len(findings), 'finding')}: {', '.join(f'{count:,} {kind}' for kind, count in kinds)}")
    advice = [known.strip()] if known else []
    if (fixable := sum(finding.fixable for finding in findings)) and not options.fix:
        advice.append(f"--fix mends {fixable:,}; add --dry-run to see how.")
    if not is_whole:
        advice.append("For the rest, add --kind K, --folder DIR or --all.")
    if advice:
        print(*advice)


def _print_causes(causes: list[Cause], *, in_full: bool) -> bool:
    """Print the faults and then the hints, in as much detail as fits a screen. Return whether every place is shown."""
    faults = [cause for cause in causes if cause.level == "fault"]
    hints = [cause for cause in causes if cause.level == "hint"]
    few = [cause for cause in causes if len(cause.findings) <= _FEW_PLACES]
    has_room = len(causes) + sum(len(cause.findings) - 1 for cause in few) <= _SCREEN
    if in_full or has_room:
        for cause in causes:
            if faults and hints and cause is hints[0]:
                print(styled(_HINTS_HEADING, "bold"))
            _print_cause(cause, every_place=in_full or len(cause.findings) <= _FEW_PLACES)
        return in_full or len(few) == len(causes)
    shown = _some_of_each_kind(faults)
    for cause in shown:
        _print_cause(cause, every_place=False)
    if len(faults) > len(shown):
        print(f"and {counted(len(faults) - len(shown), 'more fault')}")
    if hints:
        print(styled(_HINTS_HEADING, "bold"))
        _print_hints(hints)
    return False


def _some_of_each_kind(causes: list[Cause]) -> list[Cause]:
    """The kinds take turns at the lines, so that the commonest one does not crowd out the others."""
    seen: Counter[str] = Counter()
    turns = []
    for at, cause in enumerate(causes):
        seen[cause.kind] += 1
        turns.append((seen[cause.kind], at))
    return [causes[at] for at in sorted(at for _, at in sorted(turns)[:_FAULT_LINES])]


def _print_cause(cause: Cause, *, every_place: bool) -> None:
    first, *others = cause.findings
    remarks = ["a template"] if cause.template else []
    if others and not every_place:
        remarks.append(f"and {counted(len(others), 'more place')}")
    if len({finding.suggestion for finding in cause.findings}) > 1 and cause.kind == "broken-link":
        remarks.append(cause.name)  # a folder has moved
    remark = styled(f" ({', '.join(remarks)})", "faint") if remarks else ""
    print(f"{_place(first)}: {styled(first.kind, 'yellow')}: {_said(first)}{remark}")
    for finding in others if every_place else ():
        print(f"  {_place(finding)}" + ("" if _said(finding) == _said(first) else f": {_said(finding)}"))


def _print_hints(hints: list[Cause]) -> None:
    """Print a line for each kind, with its widest causes."""
    by_kind: dict[str, list[Cause]] = defaultdict(list)
    for cause in hints:
        by_kind[cause.kind].append(cause)
    for kind, causes in by_kind.items():
        widest = ", ".join(f"{truncate(cause.name, 40)} ({len(cause.findings):,})" for cause in causes[:3])
        more = f" and {len(causes) - 3:,} more" if len(causes) > 3 else ""
        print(f"  {styled(kind, 'yellow')}: {_HINTS.get(kind, 'in templates')}: {plain(widest)}{more}")


def _place(finding: Finding) -> str:
    return styled(f"{finding.path}:{finding.line}", "faint")


def _said(finding: Finding) -> str:
    return plain(finding.message + (f"; did you mean {finding.suggestion}?" if finding.suggestion else ""))
