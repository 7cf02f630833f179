"""Write a project's rule files and skills: on demand through `Vault.skills`, or after a memory changed."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphify.agent.rule_files.entries import PlannedFile, Row, own_rows
from graphify.agent.rule_files.folder import RULES, SKILLS, FileOutcome, ProjectFolder, set_ignored
from graphify.agent.rule_files.ledger import Ledger, mark_of
from graphify.agent.rule_files.rules import plan_rule_files, plan_wiki_index
from graphify.agent.rule_files.skills import plan_skills
from graphify.memory.writer import Writer, preview, write
from graphify.settings import find_vault
from graphify.support import feedback
from graphify.support.file_access import read_text
from graphify.support.git import ask_git, is_in_git, tracked_files, untrack_command
from graphify.support.project_bindings import EVERYWHERE, load_bindings, nearest_binding
from graphify.support.repository_identity import RepositoryIdentity

_Work = Callable[[Writer], list[FileOutcome]]
_COMMANDS = {RULES: "graphify rules --write", SKILLS: "graphify skills generate"}


@dataclass(frozen=True)
class GeneratedFiles:
    """A project's generated files, with paths from its folder."""

    project: str
    files: list[FileOutcome]


@dataclass(frozen=True)
class Skills:
    """Generate the skills and rule files of the project in `folder`, or the current one. Elsewhere it is an error.

    `share=True` lets git see the files, with only this project's memories in them. None leaves that as it is.
    """

    root: Path
    folder: Path | None

    def list(self) -> GeneratedFiles:
        """Say which of .claude/skills/auto-* exist, and which would change."""

        def survey(writer: Writer) -> GeneratedFiles:
            folder = ProjectFolder(writer)
            planned_files = _plan_files(folder, SKILLS, own_rows(writer), tracked_by_git(folder.root, SKILLS))
            return GeneratedFiles(writer.own_project, folder.survey(SKILLS, planned_files))

        return preview(self.root, survey, folder=self.folder)

    def generate(self, *, share: bool | None = None) -> GeneratedFiles:
        """Write a skill for each topic that has enough memories."""
        return self._write(lambda writer: _write_on_demand(writer, SKILLS, share))

    def clean(self) -> GeneratedFiles:
        """Remove the generated skills."""
        return self._write(_remove_skills)

    def write_rules(self, *, share: bool | None = None) -> GeneratedFiles:
        """Write the patterns and gotchas to .claude/rules."""
        return self._write(lambda writer: _write_on_demand(writer, RULES, share))

    def _write(self, work: _Work) -> GeneratedFiles:
        return write(self.root, lambda writer: GeneratedFiles(writer.own_project, work(writer)), folder=self.folder)


def _remove_skills(writer: Writer) -> list[FileOutcome]:
    folder = ProjectFolder(writer)
    folder.ledger.asked.pop(SKILLS, None)
    return folder.update(SKILLS, [])


def update_generated_files(writer: Writer, purging: bool) -> None:
    """Update the files that we once wrote, and add new ones only where the user asked for them."""
    folder = ProjectFolder(writer, purging)
    ledger = folder.ledger
    takes_all = is_set_up(folder.root, writer.root) or bool(ledger.imported)
    if not (takes_all or ledger.asked or ledger.written):
        return
    writer.catch_up_with_own_changes()
    rows = own_rows(writer)

    def update(pattern: str) -> None:
        may_add = takes_all or ledger.asked.get(pattern) == writer.own_project
        _update(folder, pattern, rows, asked=False, may_add=may_add)

    try:
        update(RULES)
    finally:
        update(SKILLS)


def tracking_warnings(vault: Path | None, root: Path) -> Iterator[tuple[str, str]]:
    """Yield a warning and its remedy for each kind of generated file that git tracks but was never shared."""
    for pattern in (RULES, SKILLS):
        paths = generated_among(root, tracked_by_git(root, pattern))
        if paths and not (vault and vault.is_dir() and pattern in Ledger(vault, root).shared):
            yield tracking_advice(pattern, paths)


def _write_on_demand(writer: Writer, pattern: str, share: bool | None) -> list[FileOutcome]:
    folder = ProjectFolder(writer)
    folder.ledger.asked[pattern] = writer.own_project
    if share:
        folder.ledger.shared[pattern] = writer.own_project
    elif share is not None:
        folder.ledger.shared.pop(pattern, None)
    outcomes = _update(folder, pattern, own_rows(writer), asked=True, may_add=True)
    if not share:
        return outcomes
    # Only now is no global memory left in them. A file that was edited by hand may still have some.
    kept = generated_among(folder.root, {outcome.path for outcome in outcomes if outcome.status == "kept"})
    for path in kept:
        feedback.warn(f"{path}: may hold global memories, so it stays out of git; import or delete it, and share again")
    if not (kept and pattern == RULES):  # one line ignores all rule files
        for outcome in outcomes:
            if outcome.status in ("written", "unchanged"):
                set_ignored(folder.files.locate(outcome.path), ignored=False)
    return outcomes


def _update(folder: ProjectFolder, pattern: str, rows: Sequence[Row], asked: bool, may_add: bool) -> list[FileOutcome]:
    tracked = tracked_by_git(folder.root, pattern)
    generated = generated_among(folder.root, tracked)
    before = dict(folder.ledger.written)
    planned_files = _plan_files(folder, pattern, rows, tracked)
    planned_files = [planned for planned in planned_files if may_add or folder.files.exists(planned.path)]
    outcomes = folder.update(pattern, planned_files, asked)

    exposed = sorted({*generated, *generated_among(folder.root, tracked)})
    is_news = any(path not in before or before[path] != folder.ledger.written.get(path) for path in exposed)
    if exposed and (asked or is_news) and not folder.is_shared(pattern):
        feedback.warn(". ".join(tracking_advice(pattern, exposed)))
    return outcomes


def _plan_files(folder: ProjectFolder, pattern: str, rows: Sequence[Row], tracked: set[str]) -> list[PlannedFile]:
    """Return the files to generate. One that is shared or tracked shows no global memories and no wiki pages."""

    def made_from(some: Sequence[Row], shared: bool) -> list[PlannedFile]:
        if pattern == RULES:
            files = plan_rule_files(folder.writer, some, folder.root, shared)
            files += [] if shared else plan_wiki_index(folder.writer, folder.root)
        else:
            files = plan_skills(folder.writer, some)
        return [file._replace(inputs=f"{file.inputs} shared") for file in files] if shared else files

    own = [row for row in rows if not row.is_global]
    if folder.is_shared(pattern) or (not tracked and is_tracking_unknown(folder.root)):
        return made_from(own, shared=True)
    planned_files = [planned for planned in made_from(rows, shared=False) if planned.path not in tracked]
    if tracked:
        planned_files += [planned for planned in made_from(own, shared=True) if planned.path in tracked]
    return planned_files


def is_set_up(folder: Path, vault: Path) -> bool:
    """Return whether `setup` ran for this project, or for all of the user's, and this is the project's vault."""
    bindings = load_bindings()
    match = nearest_binding(folder, bindings)
    if not (bound := match.binding if match else bindings.get(EVERYWHERE)):
        return False
    return vault in {Path(os.path.realpath(path)) for path in (bound.vault, find_vault(folder=folder)) if path}


def tracked_by_git(root: Path, pattern: str) -> set[str]:
    """Return the pattern's files that git has committed or staged. `.claude/` may be a repository of its own."""
    if not (root / ".claude").is_dir():
        return set(tracked_files(root, pattern))
    return {f".claude/{path}" for path in tracked_files(root / ".claude", pattern.removeprefix(".claude/"))}


def is_tracking_unknown(root: Path) -> bool:
    """Return whether files may be tracked although git lists none, as it is missing or refuses the repository."""
    if not is_in_git(root) or not (git := RepositoryIdentity(root).git):
        return False
    return (git / "index").exists() and ask_git(root, "rev-parse", "--git-dir") is None


def generated_among(root: Path, paths: set[str]) -> list[str]:
    """Return those of the paths that are generated files, sorted."""
    files = [path for path in sorted(paths) if (root / path).is_file()]
    return [path for path in files if mark_of(read_text(root / path, encoding="utf-8", errors="replace"))]


def tracking_advice(pattern: str, paths: list[str]) -> tuple[str, str]:
    """Return a warning that git tracks these generated files, and its remedy."""
    return (
        f"git tracks {', '.join(paths)}, made from your memories; earlier commits may hold your global ones too",
        f"To stop that, run `{untrack_command(paths)}` in the project's top folder."
        f" To go on sharing this project's memories, run `{_COMMANDS[pattern]} --share`.",
    )
