"""Where Claude Code keeps a user's own files."""

import os
from pathlib import Path


def moved_folder() -> Path | None:
    """Return the folder that `CLAUDE_CONFIG_DIR` names, if it is set."""
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    return Path(moved).expanduser().absolute() if moved else None


def claude_folder() -> Path:
    """Return `~/.claude`, or the folder that takes its place."""
    return moved_folder() or Path.home() / ".claude"
