"""`Vault.skills`: the skills and rule files that are made from a project's memories."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphify import feedback
from graphify.memory.writer import Writer, preview, write
from graphify.views.entries import Row, View, own_rows
from graphify.views.folder import (
    RULES,
    SKILLS,
    Outcome,
    ProjectFolder,
    generated_among,
    git_cannot_say,
    is_set_up,
    set_ignored,
    tracked_views,
    tracking_advice,
)
from graphify.views.ledger import Ledger
from graphify.views.rule_files import rule_views, wiki_views
from graphify.views.skills import skill_views

_Work = Callable[[Writer], list[Outcome]]


@dataclass(frozen=True)
class GeneratedFiles:
    """A project's generated files, with paths from its folder."""

    project: str
    files: list[Outcome]


@dataclass(frozen=True)
class Skills:
    """For the project in `folder`, or in the current one. Outside a project each method is an error.

    `share=True` lets git see the files, with only this project's memories in them. None leaves that as it is.
    """

    root: Path
    folder: Path | None

    def list(self) -> GeneratedFiles:
        """Say which of .claude/skills/auto-* exist, and which would change."""
        return preview(self.root, lambda one: GeneratedFiles(one.own_project, list_skills(one)), folder=self.folder)

    def generate(self, *, share: bool | None = None) -> GeneratedFiles:
        """Write a skill for each topic that has enough memories."""
        return self._write(lambda writer: generate_skills(writer, share))

    def clean(self) -> GeneratedFiles:
        """Remove the generated skills."""
        return self._write(clean_skills)

    def write_rules(self, *, share: bool | None = None) -> GeneratedFiles:
        """Write the patterns and gotchas to .claude/rules."""
        return self._write(lambda writer: write_rules(writer, share))

    def _write(self, work: _Work) -> GeneratedFiles:
        return write(self.root, lambda writer: GeneratedFiles(writer.own_project, work(writer)), folder=self.folder)


def write_rules(writer: Writer, share: bool | None = None) -> list[Outcome]:
    """`share` lets git see the files, or hides them from it again. None leaves that as it is."""
    return _write_on_demand(writer, RULES, share)


def generate_skills(writer: Writer, share: bool | None = None) -> list[Outcome]:
    """`share` is as for `write_rules`."""
    return _write_on_demand(writer, SKILLS, share)


def list_skills(writer: Writer) -> list[Outcome]:
    folder = ProjectFolder(writer)
    return folder.survey(SKILLS, _views(folder, SKILLS, own_rows(writer), tracked_views(folder.root, SKILLS)))


def clean_skills(writer: Writer) -> list[Outcome]:
    folder = ProjectFolder(writer)
    folder.ledger.asked.pop(SKILLS, None)
    return folder.update(SKILLS, [])


def keep_in_step(writer: Writer, purging: bool) -> None:
    """New files appear only where the user asked for them. Elsewhere, those that we once wrote are kept up to date."""
    folder = ProjectFolder(writer, purging)
    ledger = folder.ledger
    takes_all = is_set_up(folder.root, writer.root) or bool(ledger.imported)
    if not (takes_all or ledger.asked or ledger.written):
        return
    writer.catch_up()
    rows = own_rows(writer)

    def update(pattern: str) -> None:
        may_add = takes_all or ledger.asked.get(pattern) == writer.own_project
        _update(folder, pattern, rows, asked=False, may_add=may_add)

    try:
        update(RULES)
    finally:
        update(SKILLS)


def tracked_unasked(vault: Path | None, root: Path) -> Iterator[tuple[str, str]]:
    """A warning and its remedy for each kind of generated file that git tracks although it was never shared."""
    for pattern in (RULES, SKILLS):
        paths = generated_among(root, tracked_views(root, pattern))
        if paths and not (vault and vault.is_dir() and pattern in Ledger(vault, root).shared):
            yield tracking_advice(pattern, paths)


def _write_on_demand(writer: Writer, pattern: str, share: bool | None) -> list[Outcome]:
    folder = ProjectFolder(writer)
    folder.ledger.asked[pattern] = writer.own_project
    if share:
        folder.ledger.shared[pattern] = writer.own_project
    elif share is not None:
        folder.ledger.shared.pop(pattern, None)
    outcomes = _update(folder, pattern, own_rows(writer), asked=True, may_add=True)
    if share:
        _show_to_git(folder, pattern, outcomes)
    return outcomes


def _show_to_git(folder: ProjectFolder, pattern: str, outcomes: list[Outcome]) -> None:
    """Only now, when no global memory is left in them. A file that was edited by hand may still have some."""
    kept = generated_among(folder.root, {one.path for one in outcomes if one.status == "kept"})
    for path in kept:
        feedback.warn(f"{path}: may hold global memories, so it stays out of git; import or delete it, and share again")
    if kept and pattern == RULES:  # one line ignores them all
        return
    for outcome in outcomes:
        if outcome.status in ("written", "unchanged"):
            set_ignored(folder.files.locate(outcome.path), ignored=False)


def _update(folder: ProjectFolder, pattern: str, rows: Sequence[Row], asked: bool, may_add: bool) -> list[Outcome]:
    tracked = tracked_views(folder.root, pattern)
    generated, before = generated_among(folder.root, tracked), dict(folder.ledger.written)
    views = [view for view in _views(folder, pattern, rows, tracked) if may_add or folder.files.exists(view.path)]
    outcomes = folder.update(pattern, views, asked)

    exposed = sorted({*generated, *generated_among(folder.root, tracked)})
    is_news = any(path not in before or before[path] != folder.ledger.written.get(path) for path in exposed)
    if exposed and (asked or is_news) and not folder.is_shared(pattern):
        feedback.warn(". ".join(tracking_advice(pattern, exposed)))
    return outcomes


def _views(folder: ProjectFolder, pattern: str, rows: Sequence[Row], tracked: set[str]) -> list[View]:
    """A file that is shared, or that git tracks, shows no global memories and no wiki pages."""

    def made_from(some: Sequence[Row], shared: bool) -> list[View]:
        if pattern == RULES:
            views = rule_views(folder.writer, some, folder.root, shared)
            if not shared:
                views += wiki_views(folder.writer, folder.root)
        else:
            views = skill_views(folder.writer, some)
        return [view._replace(inputs=f"{view.inputs} shared") for view in views] if shared else views

    own = [row for row in rows if not row.is_global]
    if folder.is_shared(pattern) or (not tracked and git_cannot_say(folder.root)):
        return made_from(own, shared=True)
    views = [view for view in made_from(rows, shared=False) if view.path not in tracked]
    if tracked:
        views += [view for view in made_from(own, shared=True) if view.path in tracked]
    return views
