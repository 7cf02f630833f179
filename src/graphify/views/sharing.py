"""Where generated files may be written unasked, and which of them others may get to see."""

import os
from pathlib import Path

from graphify.git import ask_git, is_in_git, keep_out_of_git, let_into_git, tracked_files, untrack_command
from graphify.identity import Identity
from graphify.settings import find_vault
from graphify.ties import EVERYWHERE, read_ties, tied_to
from graphify.views.mark import mark_of

RULES = ".claude/rules/claude-learn-*.md"
SKILLS = ".claude/skills/auto-*/SKILL.md"
_COMMANDS = {RULES: "graphify rules --write", SKILLS: "graphify skills generate"}


def is_set_up(folder: Path, vault: Path) -> bool:
    """Whether `setup` ran for this project, or for all of the user's, and this is the project's vault."""
    ties = read_ties()
    if not (tied := tied_to(folder, ties) or ties.get(EVERYWHERE)):
        return False
    return vault in {Path(os.path.realpath(one)) for one in (tied, find_vault(folder=folder)) if one}


def tracked_views(root: Path, pattern: str) -> set[str]:
    """The files of this pattern that git has committed or staged. `.claude/` may be a repository of its own."""
    if not (root / ".claude").is_dir():
        return set(tracked_files(root, pattern))
    return {f".claude/{path}" for path in tracked_files(root / ".claude", pattern.removeprefix(".claude/"))}


def git_cannot_say(root: Path) -> bool:
    """Whether files may be tracked here although git lists none, since it is missing or refuses the repository."""
    if not is_in_git(root) or not (git := Identity(root).git):
        return False
    return (git / "index").exists() and ask_git(root, "rev-parse", "--git-dir") is None


def ignore_line(file: Path) -> str:
    """For the `.gitignore` beside the file. Each skill has one, since a user may call theirs `auto-deploy`."""
    return "/SKILL.md" if file.name == "SKILL.md" else f"/{Path(RULES).name}"


def set_ignored(file: Path, ignored: bool) -> None:
    if ignored:
        keep_out_of_git(file.parent, [ignore_line(file)])
    else:
        let_into_git(file.parent, [ignore_line(file)])


def generated_among(root: Path, paths: set[str]) -> list[str]:
    files = [path for path in sorted(paths) if (root / path).is_file()]
    return [path for path in files if mark_of((root / path).read_text(encoding="utf-8", errors="replace"))]


def tracking_advice(pattern: str, paths: list[str]) -> tuple[str, str]:
    """What is wrong, and what to do about it."""
    return (
        f"git tracks {', '.join(paths)}, made from your memories; earlier commits may hold your global ones too",
        f"To stop that, run `{untrack_command(paths)}` in the project's top folder."
        f" To go on sharing this project's memories, run `{_COMMANDS[pattern]} --share`.",
    )
