"""Put generated files in a project's `.claude/`, out of git's sight, and never over what the vault does not hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graphify import __version__
from graphify.agent.rule_files.entries import PlannedFile, unknown_ids
from graphify.agent.rule_files.ledger import FORMAT, LABEL_LINE, LABEL_TAIL, Ledger, digest, label_in, mark_of, marked
from graphify.errors import GraphifyError
from graphify.memory.writer import Writer
from graphify.notes.paths import normalise
from graphify.support import feedback
from graphify.support.frontmatter import split_note
from graphify.support.git import keep_out_of_git, let_into_git
from graphify.support.paths import shell_word

Status = Literal["written", "unchanged", "removed", "kept", "current", "outdated", "missing"]
RULES = ".claude/rules/claude-learn-*.md"
SKILLS = ".claude/skills/auto-*/SKILL.md"


@dataclass(frozen=True, order=True)
class FileOutcome:
    """A generated file, what happened to it, and how many memories it shows."""

    path: str
    status: Status
    memories: int


class ProjectFolder:
    """The generated files of the project that a writer is in."""

    def __init__(self, writer: Writer, purging: bool = False) -> None:
        if not writer.project_files:
            raise GraphifyError("this folder is in no project; run this in the project that the files are for")
        self.writer = writer
        self.files = writer.project_files
        self.purging = purging
        self.root = self.files.root
        self.ledger = Ledger(writer.root, self.root)

    def is_shared(self, pattern: str) -> bool:
        """Tell whether the user let git see this project's files of the pattern."""
        return self.ledger.shared.get(pattern) == self.writer.own_project

    def update(self, pattern: str, planned_files: Sequence[PlannedFile], asked: bool = True) -> list[FileOutcome]:
        """Write these files and remove the pattern's others. Unless `asked`, foreign ones go unmentioned."""
        ignored = not self.is_shared(pattern)
        try:
            outcomes = [FileOutcome(file.path, self._put(file, ignored), file.memories) for file in planned_files]
            for path, text in self._others(pattern, planned_files):
                if (asked or mark_of(text) or digest(text) in self.ledger.imported) and self._may_replace(path, text):
                    self._remove(path)
                    outcomes.append(FileOutcome(path, "removed", 0))
                    continue
                if ignored and mark_of(text):
                    set_ignored(self.files.locate(path), ignored=True)
                if asked:
                    outcomes.append(FileOutcome(path, "kept", 0))
        finally:
            self.ledger.save()
        return sorted(outcomes)

    def survey(self, pattern: str, planned_files: Sequence[PlannedFile]) -> list[FileOutcome]:
        """Return what `update` would find, and change nothing."""
        others = self._others(pattern, planned_files)
        outcomes = [FileOutcome(path, "kept" if self._objection(text) else "outdated", 0) for path, text in others]
        for planned in planned_files:
            status: Status
            if (old := self._read(planned.path)) is None:
                status = "missing"
            elif self._objection(old):
                status = "kept"
            else:
                status = "current" if old == marked(planned.text()) else "outdated"
            outcomes.append(FileOutcome(planned.path, status, planned.memories))
        return sorted(outcomes)

    def _put(self, planned: PlannedFile, ignored: bool) -> Status:
        old = self._read(planned.path)
        inputs = digest(planned.inputs, FORMAT, __version__)
        mark = mark_of(old or "")
        if mark and ignored:  # even one that was edited still shows memories
            set_ignored(self.files.locate(planned.path), ignored=True)
        if mark and mark.intact and self.ledger.written.get(planned.path) == [inputs, mark.digest]:
            return "unchanged"
        if old is not None and not self._may_replace(planned.path, old):
            return "kept"
        new = marked(planned.text())
        if old and not mark:  # an edit would keep its byte-order mark, which stands in the frontmatter's way
            self._remove(planned.path)
        if ignored:
            set_ignored(self.files.locate(planned.path), ignored=True)
        # Whoever wrote to the file just now has the last word.
        changed = self.files.edit(planned.path, lambda text: new if text in (old, "") else text, "")
        if made := mark_of(new):
            self.ledger.written[planned.path] = [inputs, made.digest]
        return "written" if changed else "unchanged"

    def _may_replace(self, path: str, text: str) -> bool:
        file = self.root / path
        if objection := self._objection(text):
            feedback.warn(f"{path}: is left as it is, since {objection.format(shell_word(file))}")
            return False
        whole, ids = self.ledger.imported.get(digest(text), (True, []))
        if not whole or (ids and not self.purging and unknown_ids(self.writer, ids) == set(ids)):
            feedback.warn(f"{path}: not all of it is in the vault, so a copy is kept as {self.ledger.back_up(path)}")
        return True

    def _objection(self, text: str) -> str:
        mark = mark_of(text)
        if mark and mark.format > FORMAT:
            return "a newer graphify made it; upgrade this one"
        if not text.strip() or digest(text) in self.ledger.imported:
            return ""
        if not mark:
            return "graphify did not make it; bring it in with `graphify import {}`"
        if not mark.intact:
            return "it was changed after graphify made it; bring that in with `graphify import {}`"
        labels = (label_in(found).id for pattern in (LABEL_LINE, LABEL_TAIL) for found in pattern.finditer(text))
        if not self.ledger.made(mark.digest) and unknown_ids(self.writer, labels):
            return "it shows memories that this vault lacks; delete it, or bring them in with `graphify import {}`"
        return ""

    def _others(self, pattern: str, planned_files: Sequence[PlannedFile]) -> list[tuple[str, str]]:
        """Return the pattern's other files with their texts, except skills that someone wrote."""
        wanted = {planned.path.casefold() for planned in planned_files}
        paths = sorted(file.relative_to(self.root).as_posix() for file in self.root.glob(pattern) if file.is_file())
        texts = [(path, self._read(path) or "") for path in paths if normalise(path).casefold() not in wanted]
        if pattern == RULES:
            return texts
        imported = self.ledger.imported
        return [(path, text) for path, text in texts if is_generated_skill(text) or digest(text) in imported]

    def _read(self, path: str) -> str | None:
        try:
            return self.files.read(path)
        except GraphifyError as error:  # it is no generated file, and `import` will say what is wrong with it
            return str(error)

    def _remove(self, path: str) -> None:
        self.files.erase(path)
        self.ledger.written.pop(path, None)
        if "/skills/" in path or not any(self.root.glob(RULES)):
            set_ignored(self.files.locate(path), ignored=False)
        if "/skills/" in path:
            manifest = path.replace("/SKILL.md", "/manifest.json")
            if '"sourceHash"' in (self._read(manifest) or ""):  # claude-recall's record of the skill
                self.files.erase(manifest)
            with suppress(OSError):  # the user's own files in it stay
                (self.root / path).parent.rmdir()


def is_generated_skill(text: str) -> bool:
    """Return whether graphify or claude-recall generated this skill."""
    return bool(mark_of(text) or re.search(r"(?m)^source: *[\"']?claude-recall\b", split_note(text)[0]))


def ignore_line(file: Path) -> str:
    """Return the line for the `.gitignore` beside the file. Each skill has one: a user's may be `auto-deploy`."""
    return "/SKILL.md" if file.name == "SKILL.md" else f"/{Path(RULES).name}"


def set_ignored(file: Path, ignored: bool) -> None:
    """Hide a generated file from git, or let git see it."""
    if ignored:
        keep_out_of_git(file.parent, [ignore_line(file)])
    else:
        let_into_git(file.parent, [ignore_line(file)])
