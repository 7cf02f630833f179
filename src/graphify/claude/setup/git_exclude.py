"""Keep the personal settings out of git, through a file that is itself never committed."""

import re
from pathlib import Path
from typing import NamedTuple

from graphify.claude.setup.places import git_folders
from graphify.claude.setup.plan import Plan
from graphify.errors import GraphifyError
from graphify.git import tracked_files, untrack_command

_COMMENT = "# Added by graphify setup"


class _Exclusion(NamedTuple):
    file: Path
    lines: list[str]

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("".join(rf"{re.escape(line)}\r?\n" for line in self.lines))


def refuse_tracked_settings(plan: Plan) -> None:
    """No exclusion helps with a file that git already tracks."""
    settings = plan.place.settings
    if plan.place.root and not plan.force and tracked_files(settings.parent, settings.name):
        command = untrack_command([settings.relative_to(plan.place.root)])
        raise GraphifyError(
            f"{settings}: is tracked by git, and the hooks would put this machine's paths in it;"
            f" run `{command}` first, or add --force"
        )


def add_exclusion(plan: Plan) -> None:
    """At the top, so that the end of the file, with or without a line end, stays as it is."""
    exclusions = _exclusions(plan)
    if exclusions and not any(one.pattern.search(plan.read(one.file) or "") for one in exclusions):
        file, lines = exclusions[0]
        if (old := plan.read(file)) == "":
            plan.receipt.note(file, (), old)
        text = old or ""
        bom = "\ufeff" if text.startswith("\ufeff") else ""
        plan.write(file, bom + "\n".join([*lines, text.removeprefix(bom)]))


def remove_exclusion(plan: Plan) -> None:
    for exclusion in _exclusions(plan):
        if old := plan.read(exclusion.file):
            plan.write(exclusion.file, exclusion.pattern.sub("", old) or plan.receipt.text_of(exclusion.file))


def _exclusions(plan: Plan) -> list[_Exclusion]:
    """The one to use comes first. Without a repository it is a `.gitignore`, which holds after `git init`."""
    if not plan.place.root:
        return []
    beside = _Exclusion(plan.place.folder / ".gitignore", [_COMMENT, "/settings.local.json", "/.gitignore"])
    if not (folders := git_folders(plan.place.root)):
        return [beside]
    own, common = folders
    where = "" if own == common else f" in the worktree {own.name}"  # they share the file, so each has its own lines
    return [_Exclusion(common / "info" / "exclude", [_COMMENT + where, "/.claude/settings.local.json"]), beside]
