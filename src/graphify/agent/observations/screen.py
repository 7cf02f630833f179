"""Decide what of a tool call may be stored. The hook asks before it buffers one, and the nightly run asks again.

Any program may print a secret that looks like ordinary text, and no list can name them all. So output is kept only
where the nightly run needs it: that of tests, builds and linters, and the error messages of whatever else failed.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphify.agent.observations import EDIT_TOOLS
from graphify.agent.observations.paths import is_in_project
from graphify.agent.observations.steps import ShellStep, powershell_steps, steps_in, words_in
from graphify.support.credentials import is_credential_file
from graphify.support.decisions import SHELL_TOOLS

_MAX_COMMAND = 200_000  # characters; of a longer one, only the program is kept
_MAX_FILES = 10  # that are looked up for one command
_MAX_FILE_BYTES = 10 << 20
_TEXT_WRITERS = ("echo", "printf", "cat", "tee", "sed", "perl", "awk")  # the command itself holds what they write
_NOT_IGNORED = 1  # the exit code of `git check-ignore`
_ERROR_LINE = (
    r"(?i:error|exception|violation|fail|fatal|panic|denied|refused|rejected|not found|no such|cannot|expected"
    r"|not recognized)"
    r"|ERR!|^(?:Exit code \d+$|Traceback \(|E  |\s*[●✕×] |\S+:\d+(?::\d+)?:? )"
)
# Under either heading, PowerShell's errors show the line that failed. It is cut anywhere, as in a secret's name.
_SCRIPT_ECHO = r"((?::\d+ char:\d+|Line \|).{0,20}\n).*\n?"


class ScreenedCall(NamedTuple):
    """What may be stored of a tool call."""

    subject: str  # the command, file or address
    detail: str  # the output, or the lines that changed


def is_withheld(file: str) -> bool:
    """Tell whether the file is private, excluded or ignored by git."""
    if _is_plain_source(file):
        return False
    from graphify.notes import exclusions

    return exclusions.is_withheld(Path(file))


def _is_plain_source(file: str) -> bool:
    """Settles the usual file: no note, in no vault, and not ignored. The full check would double a hook's time."""
    from graphify.notes.obsidian_settings import config_folders

    path = Path(file)
    if "\0" in file or not hasattr(os, "posix_spawnp"):
        return False
    if path.suffix.lower() == ".md" or os.path.realpath(file) != file:
        return False
    if any(os.path.exists(folder / ".graphifyignore") or config_folders(folder) for folder in path.parents):
        return False
    repository = next((folder for folder in path.parents if os.path.exists(folder / ".git")), None)
    if repository is None:
        return True
    command = ["git", "-C", str(repository), "check-ignore", "--quiet", "--no-index", "--", file]
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    nowhere = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    try:
        process = os.posix_spawnp("git", command, environment, file_actions=nowhere)
    except OSError:
        return False
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == _NOT_IGNORED


def screened(
    tool: str,
    subject: str,
    detail: str,
    *,
    failed: bool,
    folder: str,
    project: str | None = None,
    withheld: Callable[[str], bool] = is_withheld,
) -> ScreenedCall | None:
    """Return the part of a tool call that may be stored, or None. Relative paths start at `folder`.

    Nothing is kept of an edit outside `project`, which by default is `folder`.
    """
    project = project or folder
    if tool in EDIT_TOOLS:
        file = os.path.join(folder, subject)
        if not is_in_project(file, project) or withheld(file):
            return None
        is_quotable = not (is_credential_file(subject) or has_hidden_text(file, detail) or _file_has_hidden_text(file))
        return ScreenedCall(subject, detail if is_quotable else "")
    if tool not in SHELL_TOOLS:  # another tool, such as an MCP server's, may take and give anything
        return ScreenedCall(subject if subject.startswith(("http://", "https://")) else "", "")
    line = subject[:_MAX_COMMAND]
    steps = powershell_steps(line, folder) if tool == "PowerShell" else steps_in(line)
    if tool == "PowerShell" and not steps:  # it could not be read
        return ScreenedCall("", "")
    if _writes_outside(steps, folder, project):
        return None
    # The command itself may hold what it writes to such a file, or what it stores as a secret.
    if (
        len(subject) > _MAX_COMMAND
        or any(map(is_credential_file, words_in(subject)))
        or any(step.handles_secrets for step in steps)
        or _names_hidden_file(subject, steps, folder, withheld)
    ):
        return ScreenedCall(steps[0].program if steps else "", "")
    if tool == "PowerShell":
        detail = re.sub(_SCRIPT_ECHO, r"\1", detail)
    return ScreenedCall(subject, _kept_output(subject, steps, detail, failed))


def has_hidden_text(file: str, text: str) -> bool:
    """Tell whether text from this file has a `<private>` span or, in a note, a comment."""
    is_note = file.lower().endswith((".md", ".canvas"))
    return "<private" in text.lower() or (is_note and ("%%" in text or "<!--" in text))


def _file_has_hidden_text(file: str) -> bool:
    """An edit in the middle of a long comment shows no sign of it, so the whole file is looked at."""
    if not os.path.isfile(file):
        return False
    try:
        with open(file, "rb") as opened:
            content = opened.read(_MAX_FILE_BYTES)
    except OSError:
        return True
    return len(content) == _MAX_FILE_BYTES or has_hidden_text(file, content.decode("latin-1"))


def _writes_outside(steps: list[ShellStep], folder: str, project: str) -> bool:
    """Whether the command puts text of its own into a file outside the project."""
    after_check = False
    for step in steps:
        if step.program in ("cd", "pushd") and step.operands:
            folder = _path(folder, step.operands[0])
        after_check = step.is_check or (after_check and step.is_piped)  # as in `pytest | tee /tmp/log`
        if after_check or step.program not in _TEXT_WRITERS:
            continue
        files = [_path(folder, name) for name in step.redirects]
        if step.program == "tee":
            files += [_path(folder, name) for name in step.operands]
        elif step.program in ("sed", "perl"):  # their first operand may be a script
            files += filter(os.path.isfile, (_path(folder, name) for name in step.operands))
        if any(not file.startswith("/dev/") and not is_in_project(file, project) for file in files):
            return True
    return False


def _names_hidden_file(command: str, steps: list[ShellStep], folder: str, withheld: Callable[[str], bool]) -> bool:
    files = _named_files(steps, folder)
    if len(files) > _MAX_FILES:  # too many to look up; git and the checks quote none of them in what is kept
        return not all(step.is_check or step.program in ("git", "cd") for step in steps)
    notes = [file for file in files if file.lower().endswith(".md")]
    if any(has_hidden_text(note, command) for note in notes):
        return True
    if not all(step.program == "git" for step in steps) and any(map(_file_has_hidden_text, notes)):
        return True
    return any(map(withheld, files))


def _named_files(steps: list[ShellStep], folder: str) -> list[str]:
    """Return the files that a command reads or changes. Those that it runs, and a test run's log, do not count."""
    files: list[str] = []
    after_check = False
    for step in steps:
        if step.program in ("cd", "pushd") and step.operands:
            folder = _path(folder, step.operands[0])
        after_check = step.is_check or (after_check and step.is_piped)
        if step.program in ("source", ".") or (after_check and not step.is_check):
            continue
        names = list(step.operands)
        if not step.is_check and step.program != "git":  # as in `python -c "open('Diary.md')"`
            names += [word for word in words_in(" ".join(step.arguments)) if "." in word]
        paths = [_path(folder, name) for name in dict.fromkeys(names)]
        files += [path for path in paths if os.path.isfile(path)]
        if not step.is_check:
            files += [_path(folder, name) for name in step.redirects if not name.startswith("/dev/")]
    return list(dict.fromkeys(files))


def _path(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(name.replace("\0", "")))))


def _kept_output(command: str, steps: list[ShellStep], output: str, failed: bool) -> str:
    """Return the part of a command's output that may be stored: all of it, its error messages, or nothing."""
    printing = [step for step in steps if not step.prints_nothing_new]
    others = [step for step in printing if not step.is_check]
    if not others and "$(" not in command and "`" not in command:
        return output
    hides_exit_code = any(step.is_piped for step in steps)
    if not (failed or hides_exit_code) or any(step.prints_stored_text for step in others) or not printing:
        return ""
    *lines, last = output.rstrip().split("\n")
    errors = [line for line in lines if re.search(_ERROR_LINE, line)]
    # A program that fails by itself says why at its end, in whatever words.
    runs_script = any(mark in argument for argument in steps[-1].arguments for mark in ";&|\n")
    failed_alone = failed and printing == steps[-1:] and not hides_exit_code and not runs_script
    return "\n".join([*errors, last] if failed_alone or re.search(_ERROR_LINE, last) else errors)
