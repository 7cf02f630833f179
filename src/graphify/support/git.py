"""Ask git what it tracks, and keep generated files out of it."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.encoding import losslessly_decoded, losslessly_encoded
from graphify.support.file_access import delete_file
from graphify.support.paths import shell_word
from graphify.support.programs import run_briefly

_COMMENT = "# Written by graphify: these files may hold personal notes."
# Set when we are run from a hook of one repository, which need not be the one that is asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def is_in_git(folder: Path) -> bool:
    """Whether the folder lies in a repository or a worktree. It does not start git."""
    real = Path(os.path.realpath(folder))
    return any((parent / ".git").exists() for parent in (real, *real.parents))


def git_environment() -> dict[str, str]:
    """Return our environment without the variables that would point git at another repository."""
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def ask_git(folder: Path, *arguments: str, timeout: float = 10, may_find_nothing: bool = False) -> str | None:
    """Run a read-only git command and return its output, or None if git is missing, fails or takes too long.

    `may_find_nothing` is for a search, whose exit status 1 is no failure.
    """
    try:
        result = run_briefly(
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments],
            folder=folder,
            environment=git_environment(),
            timeout=timeout,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return losslessly_decoded(result.stdout) if result.returncode in (0, int(may_find_nothing)) else None


def tracked_files(folder: Path, *patterns: str) -> list[str]:
    """List the committed or staged files under `folder`, relative to it: all, or those that match a glob."""
    if not is_in_git(folder):
        return []
    listing = ask_git(folder, "ls-files", "-z", "--", *(f":(glob){pattern}" for pattern in patterns))
    return sorted(set((listing or "").split("\0")) - {""})


def untrack_command(paths: Iterable[str | Path]) -> str:
    """Return the command that takes these files or folders out of git and leaves them on disk."""
    return f"git rm -r --cached -- {' '.join(map(shell_word, paths))}"


def keep_out_of_git(folder: Path, patterns: Sequence[str] = ("*",)) -> None:
    """Add the patterns to the folder's own `.gitignore`. Call it before writing the files.

    That holds in a worktree, in a subfolder, and in a repository that is made later. A `.gitignore` that is made here
    ignores itself too, and the lines of one that was there are kept.
    """
    file = folder / ".gitignore"
    if file.is_symlink():  # git would not read it, and it may lead anywhere
        raise GraphifyError(f"{file}: is a symbolic link, so it cannot keep files out of git")
    old = file.read_bytes() if file.exists() else b""
    present = {line.strip() for line in losslessly_decoded(old).splitlines()}
    if not (missing := [pattern for pattern in patterns if pattern not in present]):
        return
    if not old and "*" not in missing:
        missing.append("/.gitignore")
    gap = "\n" if old and not old.endswith(b"\n") else ""
    folder.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.write(losslessly_encoded(gap + "\n".join([_COMMENT, *missing]) + "\n"))


def let_into_git(folder: Path, patterns: Sequence[str] = ("*",)) -> None:
    """Undo `keep_out_of_git`, and delete the `.gitignore` if nothing else is in it."""
    file = folder / ".gitignore"
    if file.is_symlink() or not file.is_file():
        return
    text = losslessly_decoded(file.read_bytes())
    if (kept := without_our_lines(text, patterns)) == text:
        return
    if kept:
        file.write_bytes(losslessly_encoded(kept))
    else:
        delete_file(file)


def without_our_lines(text: str, patterns: Sequence[str]) -> str:
    """Return the text of a `.gitignore` as it was before `keep_out_of_git` added these patterns."""
    lines = text.splitlines(keepends=True)
    if _COMMENT not in map(str.strip, lines):
        return text
    kept = [line for line in lines if line.strip() not in (_COMMENT, *patterns)]
    return "" if {line.strip() for line in kept} <= {"/.gitignore"} else "".join(kept)
