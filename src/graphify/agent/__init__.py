"""What graphify does for a coding agent: capturing, briefing, learnings, imports and rule files."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from graphify.agent.session import Session


class Agent:
    """`vault.agent`: what the hooks tell an agent that works in `folder`, and what `setup` does for it."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder

    def briefing(self, *, session: str = "", source: str = "startup") -> str:
        """Return the rules, checkpoint and context to start with. `source` is the client's reason, as `compact`."""
        from graphify.agent.briefing import briefing

        with closing(Session(lambda: self.root, self.folder, session)) as conversation:
            return briefing(conversation, source)

    def rules_for(
        self, tool: str, arguments: dict[str, object], *, session: str = "", subagent: str = "", call: str = ""
    ) -> str:
        """Return the rules that fit a tool call and that this session has not seen. `call` is the call's id."""
        from graphify.agent.injections import rules_for

        with closing(Session(lambda: self.root, self.folder, session, subagent=subagent)) as conversation:
            return rules_for(conversation, tool, arguments, tool_use=call)

    def waiting_jobs(self) -> int:
        """Count the jobs that the hooks have queued for this vault. It may be missing."""
        from graphify.agent.jobs import waiting_jobs

        return waiting_jobs(self.root)

    def bind(self, project: str, *, previous: str | None) -> None:
        """Make this the project's vault, and take over its jobs if the `previous` vault is missing."""
        from graphify.agent.jobs import bind_project

        bind_project(self.root, project, previous)

    def generated_files(self, read: Callable[[Path], str | None]) -> dict[Path, str]:
        """Return the rule files and skills that `read` shows to be generated, each with its `.gitignore` line."""
        from graphify.agent.rule_files.folder import RULES, SKILLS, ignore_line
        from graphify.agent.rule_files.ledger import mark_of

        files = sorted([*self.folder.glob(RULES), *self.folder.glob(SKILLS)])
        return {file: ignore_line(file) for file in files if file.is_file() and mark_of(read(file) or "")}

    def refresh_generated_files(self) -> None:
        """Bring the project's generated files up to date, if it has any."""
        from graphify.agent.rule_files.ledger import folders_with_generated_files
        from graphify.agent.rule_files.refresh import refresh_project_files

        if self.folder in folders_with_generated_files(self.root):
            refresh_project_files(self.root, self.folder)

    def stop_generating(self, *, dry_run: bool) -> set[Path]:
        """Write no more files into the project. Return those that can be removed without loss."""
        from graphify.agent.rule_files.folder import RULES, SKILLS, ProjectFolder
        from graphify.memory.writer import Writer, write

        def release(writer: Writer) -> set[Path]:
            folder = ProjectFolder(writer)
            outcomes = [*folder.survey(RULES, []), *folder.survey(SKILLS, [])]
            if not dry_run:  # or else `forget --purge` in another project would write them again
                folder.ledger.written.clear()
                folder.ledger.asked.clear()
                folder.ledger.shared.clear()
                folder.ledger.save()
            return {folder.root / outcome.path for outcome in outcomes if outcome.status != "kept"}

        return write(self.root, release, folder=self.folder)

    def tracked_files(self, *, instructions: bool = False) -> list[tuple[str, str]]:
        """Return a warning and a remedy for generated text that git can see. `instructions` checks CLAUDE.md too."""
        from graphify.agent.rule_files.generated_files import tracking_warnings
        from graphify.agent.rule_files.rules import index_in_instructions

        warnings = list(tracking_warnings(self.root, self.folder))
        return warnings + index_in_instructions(self.folder) if instructions else warnings
