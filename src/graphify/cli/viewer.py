"""Whether a command answers a person, who sees the whole vault, or an agent, who sees one project's part of it."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from graphify.settings import find_vault

# Those that quote or name notes. `build`, `nightly` and the like work on the whole vault, whoever starts them.
_NARROWED = ("recall", "ask", "explain", "path", "tasks", "lint", "deep", "cleanup", "reinforce", "forget")


def add_viewer(parser: ArgumentParser, command: str) -> None:
    if command in _NARROWED:
        parser.add_argument(
            "--this-project",
            action="store_true",
            help="leave out other projects' notes (the default when Claude Code runs the command)",
        )


def viewpoint(options: Namespace) -> AbstractContextManager[None]:
    """The context to run the command in."""
    if "this_project" not in options or not (options.this_project or os.environ.get("CLAUDECODE")):
        return nullcontext()
    from graphify.memory.projects import find_checkout
    from graphify.memory.visibility import seen_from

    root, here = Path(os.path.realpath(os.path.expanduser(find_vault(options.vault) or "."))), Path.cwd()
    if here.is_relative_to(root) and not find_checkout(here, root):  # the agent was started on the vault itself
        return nullcontext()
    return seen_from(root, here, getattr(options, "project", None))
