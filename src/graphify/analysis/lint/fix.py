"""Make the repairs that are certain, a note at a time, and show each change without what the note hides."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from graphify.analysis.lint.findings import Fix, LinkRepair, Problem, PropertyRepair
from graphify.analysis.lint.link_edits import LinkEditor
from graphify.analysis.lint.property_edits import with_property_mended
from graphify.analysis.lint.survey import Survey
from graphify.errors import GraphifyError
from graphify.index.queries.graph import hidden_links_in
from graphify.memory.editing import LINE_DIGESTS
from graphify.memory.writer import Writer
from graphify.notes.parse import parse_note
from graphify.notes.paths import kind_of
from graphify.notes.quotable import quotable
from graphify.support import feedback
from graphify.support.frontmatter import is_private
from graphify.support.named_secrets import MARKER

# A note with one of these properties has a second record of its text, which an edit would put out of step.
_KEPT_BY_PROGRAMS = frozenset({"excalidraw-plugin", LINE_DIGESTS})


class Mended(NamedTuple):
    """A note's new text, the diff that leads to it, and the problems that are gone."""

    text: str
    diff: str
    problems: set[Problem]


class Fixer:
    """Mends the notes of one survey."""

    def __init__(self, survey: Survey, problems: Iterable[Problem]) -> None:
        self._survey = survey
        self._problems: dict[str, list[Problem]] = defaultdict(list)
        for problem in problems:
            if problem.repair and kind_of(problem.path) == "note":
                self._problems[problem.path].append(problem)

    def preview(self, *, warn: bool) -> dict[str, Mended]:
        """Return what `apply` would make of each note that it would change, by path."""
        planned = {}
        for path in self._problems:
            try:
                mended = self._mend(path, self._survey.read_note(path))
                if mended.diff:
                    self._survey.files.check_writable(self._survey.on_disk(path))
                    planned[path] = mended
            except GraphifyError as error:
                if warn:
                    feedback.warn(str(error))
        return planned

    def apply(self, writer: Writer) -> list[Fix]:
        """Mend the notes. One that cannot be changed is warned of, and does not stop the others."""
        fixes = []
        for path in self._problems:
            try:
                if diff := self._apply_to(path, writer):
                    fixes.append(Fix(path, diff))
            except GraphifyError as error:
                feedback.warn(str(error))
        return fixes

    def _apply_to(self, path: str, writer: Writer) -> str:
        attempts = []  # the writer starts again if an editor saves the note meanwhile

        def change(text: str) -> str:
            attempts.append(self._mend(path, text))
            return attempts[-1].text

        return attempts[-1].diff if writer.edit_note(path, change) else ""

    @cached_property
    def _links(self) -> LinkEditor:
        return LinkEditor(self._survey.all_files)

    def _mend(self, path: str, text: str) -> Mended:
        unchanged = Mended(text, "", set())
        if not self._may_edit(path, text):
            return unchanged
        problems = self._problems[path]
        repairs = [problem.repair for problem in problems if isinstance(problem.repair, LinkRepair)]
        new, links = self._links.mend(text, path, repairs)
        done = {problem for problem in problems if (problem.line, problem.repair) in links}
        for problem in problems:
            if isinstance(problem.repair, PropertyRepair):
                before, new = new, with_property_mended(new, problem.repair.name)
                if new != before:
                    done.add(problem)
        shown, shown_after = quotable(text), quotable(new)
        # Some secrets are known by the words before them, and a longer link could part the two.
        if new.count("\n") != text.count("\n") or shown.count(MARKER) != shown_after.count(MARKER):
            return unchanged
        diff = _diff(path, shown, shown_after)
        return Mended(new, diff, done) if diff else unchanged

    def _may_edit(self, path: str, text: str) -> bool:
        survey = self._survey
        on_disk = survey.on_disk(path)
        # Through a symbolic link, the file may be an excluded note, or stand in a folder where its links are right.
        if (survey.root / on_disk).is_symlink() or survey.files.locate(on_disk) != survey.files.root / on_disk:
            return False
        properties = parse_note(text).properties
        repeats_hidden_page = bool(hidden_links_in(survey.index, path))
        return not (is_private(properties) or _KEPT_BY_PROGRAMS & properties.keys() or repeats_hidden_page)


def _diff(path: str, old: str, new: str) -> str:
    """A unified diff with no context, of two texts whose lines have kept their numbers."""
    hunks = [
        f"@@ -{number} +{number} @@\n-{before}\n+{after}\n"
        for number, (before, after) in enumerate(zip(old.split("\n"), new.split("\n"), strict=False), 1)
        if before != after
    ]
    return f"--- a/{path}\n+++ b/{path}\n{''.join(hunks)}" if hunks else ""
