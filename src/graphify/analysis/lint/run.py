"""One run of `lint`: check, narrow, mend, and keep the baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graphify.analysis.lint.baseline import Known, read_baseline, split_known, write_baseline
from graphify.analysis.lint.findings import KINDS, Findings, Fix, Problem, by_cause
from graphify.analysis.lint.fix import Fixer
from graphify.analysis.lint.links import link_problems
from graphify.analysis.lint.memories import memory_problems
from graphify.analysis.lint.notes import note_problems
from graphify.analysis.lint.properties import property_problems
from graphify.analysis.lint.survey import Survey
from graphify.analysis.lint.wiki import wiki_problems
from graphify.index.database import Index
from graphify.index.narrowing import narrowed, unseen_in
from graphify.index.refresh import check_folder, read_index
from graphify.memory.writer import Writer, write
from graphify.notes.folder_option import folder_prefix


@dataclass(frozen=True)
class LintOptions:
    """The arguments of `Vault.lint`."""

    kinds: Sequence[str] = ()
    folders: Sequence[str] = ()
    baseline: Path | None = None
    update_baseline: bool = False
    fix: bool = False
    dry_run: bool = False
    checkout: Path | None = None  # a folder of the project that is being worked in; by default the current one

    def __post_init__(self) -> None:
        if unknown := [kind for kind in self.kinds if kind not in KINDS]:
            raise ValueError(f"there is no kind {unknown[0]!r}; the kinds are {', '.join(KINDS)}")
        if self.update_baseline and self.baseline is None:
            raise ValueError("update_baseline needs a baseline")


def lint(root: Path, options: LintOptions | None = None) -> Findings:
    """Return the vault's findings. With `fix`, mend what is certain first, and return those that are left."""
    check_folder(root)
    run = _Run(root, options or LintOptions())
    fixes = write(root, run.fix) if run.options.fix and not run.options.dry_run else []
    findings, known = read_index(root, run.report, text=False)
    findings.fixes += fixes
    if run.options.baseline and known is not None:
        write_baseline(run.options.baseline, known)
        findings.baseline_written = True
    return findings


class _Run:
    def __init__(self, root: Path, options: LintOptions) -> None:
        self.root = root
        self.options = options
        self._folders = tuple(folder_prefix(root, folder) for folder in options.folders)
        known = read_baseline(options.baseline) if options.baseline else Known()
        self._known = known or Known()
        self._writes_baseline = (known is None or options.update_baseline) and not options.dry_run

    def fix(self, writer: Writer) -> list[Fix]:
        """Check the vault while no other writer can change it, and mend the chosen problems."""
        with writer.index.transaction(), narrowed(writer.index):
            survey = Survey(self.root, writer.index)
            new, _ = split_known(_problems(survey), self._known)
            return Fixer(survey, filter(self._is_chosen, new)).apply(writer)

    def report(self, index: Index) -> tuple[Findings, Known | None]:
        """Return the findings, and what the baseline is to hold if it is to be written."""
        survey = Survey(self.root, index)
        new, old = split_known(_problems(survey, *memory_problems(survey, self.options.checkout)), self._known)
        new = list(filter(self._is_chosen, new))
        to_write = None
        if self._writes_baseline:
            old, new = old + new, []
            to_write = Counter(problem.fingerprint for problem in old)
            if unseen_in(index):  # the entries that match nothing may be other projects'
                to_write |= self._known
        is_preview = self.options.fix and self.options.dry_run
        planned = Fixer(survey, new).preview(warn=is_preview)
        fixable = {problem for mended in planned.values() for problem in mended.problems}
        findings = Findings(problem.finding(fixable=problem in fixable) for problem in new)
        findings.causes = by_cause(findings, survey.templates)
        findings.known = sum(map(self._is_chosen, old))
        if is_preview:
            findings.fixes = [Fix(path, mended.diff) for path, mended in planned.items()]
        return findings, to_write

    def _is_chosen(self, problem: Problem) -> bool:
        is_of_kind = not self.options.kinds or problem.kind in self.options.kinds
        return is_of_kind and (not self._folders or problem.path.lower().startswith(self._folders))


def _problems(survey: Survey, *others: Problem) -> list[Problem]:
    """Every problem, by path and line. A link that stands twice on one line is reported once."""
    problems = [*link_problems(survey), *property_problems(survey), *note_problems(survey), *wiki_problems(survey)]
    return sorted({*problems, *others}, key=lambda problem: (*problem[:4], str(problem[4:])))
