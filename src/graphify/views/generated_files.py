"""`Vault.skills`: the skills and rule files that are made from a project's memories."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from graphify.memory.writer import Writer, preview, write
from graphify.views.commands import clean_skills, generate_skills, list_skills, write_rules
from graphify.views.folder import Outcome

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
