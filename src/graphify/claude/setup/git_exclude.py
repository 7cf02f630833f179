"""Keep the personal settings out of git, through a file that is itself never committed."""

import re
from pathlib import Path

from graphify.claude.setup.places import git_folders
from graphify.claude.setup.plan import Plan

_PATTERN = "/.claude/settings.local.json"


def add_exclusion(plan: Plan) -> None:
    """At the top, so that the end of the file, with or without a line end, stays as it is."""
    if found := _exclude_file(plan):
        file, comment = found
        if (old := plan.read(file)) == "":
            plan.receipt.note(file, (), old)
        if not _lines(comment).search(text := old or ""):
            bom = "\ufeff" if text.startswith("\ufeff") else ""
            plan.write(file, f"{bom}{comment}\n{_PATTERN}\n{text.removeprefix(bom)}")


def remove_exclusion(plan: Plan) -> None:
    if found := _exclude_file(plan):
        file, comment = found
        if old := plan.read(file):
            plan.write(file, _lines(comment).sub("", old) or plan.receipt.text_of(file))


def _lines(comment: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(comment)}\r?\n{re.escape(_PATTERN)}\r?\n")


def _exclude_file(plan: Plan) -> tuple[Path, str] | None:
    """With our comment in it. Worktrees share the file, so each has lines of its own."""
    if not (folders := plan.place.root and git_folders(plan.place.root)):
        return None
    own, common = folders
    where = "" if own == common else f" in the worktree {own.name}"
    return common / "info" / "exclude", f"# Added by graphify setup{where}"
