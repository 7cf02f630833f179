"""The skills and the rule that come with graphify. A line in each shows that it is ours, and whether it was edited."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Literal

from graphify.interfaces.claude.setup.plan import Plan, digest
from graphify.support import feedback
from graphify.support.frontmatter import split_note

SKILLS = ("graphify", "save-learnings", "wiki", "learn-analyze", "learn-cleanup")
RULE = "rules/graphify-learnings.md"
SHIPPED = (*(f"skills/{name}/SKILL.md" for name in SKILLS), RULE)  # here, and in the client's folder

_MARK = "<!-- Installed by graphify setup (format 1, digest {}). Once edited, this file is left alone. -->\n"
_ANY_MARK = re.compile(r"^<!-- Installed by graphify setup \(format \d+, digest (\w+)\).*\n", re.MULTILINE)

ShippedState = Literal["missing", "current", "outdated", "edited", "foreign"]


def shipped_text(name: str) -> str:
    """Return a shipped skill or rule as it is installed."""
    return marked(files("graphify.interfaces.claude.setup").joinpath(name).read_text(encoding="utf-8"))


def marked(text: str) -> str:
    """Add the line that marks a file as ours, after its frontmatter."""
    front, body = split_note(text)
    return front + _MARK.format(digest(*text.split())) + body


def state_of(plan: Plan, name: str) -> tuple[ShippedState, Path]:
    """Return an installed file's state and path, which may be another that the client takes for the same skill."""
    path = plan.place.folder / name
    if (text := plan.read(path)) is None:
        others = (path.with_name("skill.md"), plan.place.folder / "commands" / f"{path.parent.name}.md")
        other = next((file for file in others if name != RULE and file.exists()), None)
        return ("foreign", other) if other else ("missing", path)
    text = text.removeprefix("\ufeff")
    if not (mark := _ANY_MARK.search(text)):
        return "foreign", path
    if mark[1] != digest(*(text[: mark.start()] + text[mark.end() :]).split()):
        return "edited", path
    return "current" if text.split() == shipped_text(name).split() else "outdated", path


def add_shipped(plan: Plan) -> None:
    """Install the skills and the rule. Edited or foreign files are replaced only with `--force`."""
    for name in SHIPPED:
        path = plan.place.folder / name
        state, found = state_of(plan, name)
        is_others = state in ("edited", "foreign")
        if is_others and not plan.force:
            why = "was edited" if state == "edited" else "is not graphify's"
            feedback.warn(f"{found}: {why}, and is left as it is; --force puts ours in its place")
            continue
        if (old := plan.read(path)) is not None and (is_others or plan.is_first):
            plan.receipt.note(path, (), None if state == "current" else old)
        if state != "current":
            plan.write(path, shipped_text(name))


def remove_shipped(plan: Plan) -> None:
    """Remove the skills and the rule, and put back what they replaced."""
    for name in SHIPPED:
        state, path = state_of(plan, name)
        was = plan.receipt.text_of(path)
        if state == "edited" and not plan.force:
            feedback.warn(f"{path}: stays, since it was edited")
            if was is not None:
                plan.write(aside := path.with_name(f"{path.name}.before-graphify"), was)
                feedback.warn(f"{aside}: holds what --force had replaced")
        elif state != "foreign" and (was is not None or not plan.receipt.has(path)):
            plan.write(path, was)
