"""Where Claude Code looks, for one project or for the user, and the command by which it starts graphify."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graphify.support.claude_folders import claude_folder, moved_folder
from graphify.support.project_bindings import EVERYWHERE
from graphify.support.projects import find_checkout
from graphify.support.repository_identity import read_or_empty
from graphify.vault import Vault

NAME = "graphify"


class SetupScope(NamedTuple):
    """What is set up: one project, or all of the user's."""

    root: Path | None  # of the project; None for the user

    @property
    def folder(self) -> Path:
        """The client's `.claude` folder."""
        return self.root / ".claude" if self.root else claude_folder()

    @property
    def settings(self) -> Path:
        """The settings file. It is a personal one, since hooks hold this machine's paths."""
        return self.folder / ("settings.local.json" if self.root else "settings.json")

    @property
    def binding_key(self) -> str:
        """The key under which its vault is in the bindings."""
        return str(self.root) if self.root else EVERYWHERE

    @property
    def command(self) -> str:
        """The command that sets it up."""
        return "graphify setup" if self.root else "graphify setup --user"

    def vault(self, root: Path | None = None) -> Vault:
        """Return the vault as this project sees it. Without `root` it is one that does not exist."""
        return Vault(root or os.devnull).seen_from(self.root or Path.home())


USER = SetupScope(None)


def project_here() -> SetupScope | None:
    """Return the working folder's project; None at or above home. A vault may be a project too."""
    checkout = find_checkout(Path(os.path.realpath(".")), vault=Path(os.devnull))
    return SetupScope(checkout.root) if checkout else None


def git_folders(root: Path) -> tuple[Path, Path] | None:
    """Return git's folder for this checkout, and the one that all worktrees of the repository share."""
    git = root / (read_or_empty(root / ".git").removeprefix("gitdir:").strip() or ".git")
    own, common = (Path(os.path.realpath(path)) for path in (git, git / read_or_empty(git / "commondir").strip()))
    return (own, common) if own.is_dir() else None


def client_key(root: Path) -> str:
    """Return what the client calls a project in its own file. A worktree goes by the main checkout."""
    own, common = git_folders(root) or (root, root)
    if own == common:
        return root.as_posix()
    return (common.parent if common.name == ".git" else common).as_posix()  # a bare repository has no checkout


def client_file() -> Path:
    """Return the client's state file, which has the user's MCP servers and each project's personal ones."""
    return (moved_folder() or Path.home()) / ".claude.json"


def this_program() -> list[str]:
    """Return the command that starts this copy of graphify."""
    name = f"{NAME}.exe" if os.name == "nt" else NAME  # without a shell, the client cannot start a .cmd file
    for folder in (sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0]))):
        if script := shutil.which(os.path.join(folder, name)):
            return [Path(script).as_posix()]
    # Without -P, a folder called graphify in the project would be imported instead.
    return [Path(sys.executable).as_posix(), "-P", "-m", NAME]


def is_on_path() -> bool:
    """Return whether this graphify is on PATH. An activated environment does not count: it will not last."""
    found = shutil.which(NAME)
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return bool(found and is_this(found) and not (active and Path(found).is_relative_to(active)))


def is_this(command: str) -> bool:
    """Return whether the command starts this copy of graphify."""
    return os.path.realpath(shutil.which(command) or command) == os.path.realpath(this_program()[0])


def is_graphify(words: Sequence[str]) -> bool:
    """Return whether the words start any copy of graphify, wherever it is or was."""
    if len(words) == 1:
        return bool(re.search(rf"(?:^|[/\\]){NAME}(?i:\.exe)?$", words[0]))
    return list(words[1:]) in (["-m", NAME], ["-P", "-m", NAME])
