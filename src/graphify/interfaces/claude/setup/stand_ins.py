"""Hooks in the user's settings that stand in for a project's own, where Claude Code does not load those.

One set serves all projects. Each ends at once unless its project's hook is missed: see `support/project_hooks.py`.
"""

from collections.abc import Iterable
from pathlib import Path

from graphify.interfaces.claude.setup.hook_entries import add_hooks, our_hooks, remove_hooks
from graphify.interfaces.claude.setup.json_file import JsonFile
from graphify.interfaces.claude.setup.places import USER, SetupScope
from graphify.interfaces.claude.setup.plan import Plan, SetupReceipt
from graphify.support.project_hooks import IF_MISSED, hook_options, reaches_subfolders


def needs_stand_ins(plan: Plan) -> bool:
    """Return whether the plan's project would have no hooks in its subfolders without them."""
    if not plan.place.root or reaches_subfolders(str(plan.place.root)):
        return False
    return not our_hooks(JsonFile(plan, USER.settings))  # those of `setup --user` run everywhere


def add_stand_ins(plan: Plan) -> None:
    """Add them, if the plan's project needs them."""
    if needs_stand_ins(plan):
        add_hooks(JsonFile(plan, USER.settings), stand_ins=True)


def share_receipts(plan: Plan, projects: Iterable[str]) -> None:
    """Learn from the other setups what the user's settings had before, since whichever goes last puts that back."""
    for project in projects:
        other = SetupReceipt(SetupScope(Path(project)) if project else USER)
        plan.receipt.adopt(other, [USER.settings, USER.folder])


def leave_stand_ins_for(plan: Plan, projects: Iterable[str]) -> None:
    """After an uninstall, have them there only if one of the remaining projects needs them."""
    settings = JsonFile(plan, USER.settings)
    set_up = [project for project in projects if project and hook_options(project, "SessionStart") is not None]
    if all(map(reaches_subfolders, set_up)):
        if IF_MISSED in settings.text:  # else the file is none of our business, even if it is broken
            remove_hooks(settings, stand_ins=True)
    elif plan.place == USER:  # its hooks had taken their place
        add_hooks(settings, stand_ins=True)
