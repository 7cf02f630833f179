"""Judge which of the things that were done between a failure and a pass can have made the difference."""

import os
import re

from graphify.agent.observations.retries import COSMETIC
from graphify.agent.observations.runs import Command

PROBES = ("curl", "wget", "ping", "nc")  # their failure is an answer
_PREPARES = re.compile(
    r"(?i)(?<![a-z])(?:migrate|makemigrations|upgrade|clean|generate|codegen|gen|tidy|seed|setup|bootstrap|init"
    r"|createdb|initdb|rebuild|prune|submodule|lfs|pull|rebase|login|reset)(?![a-z])"
)
_INSTALLS = re.compile(r"\b(?:install|ci|sync|download|venv|add|update)\b")
_STARTS_SERVICE = re.compile(r"\b(?:up|start|restart|serve|runserver|dev)\b|-server\b|\b(?:mongod|uvicorn)\b")
_STOPS_SERVICE = re.compile(r"^(?:p?kill|fuser)\b|\b(?:stop|down)\b")
_BUILDS = re.compile(r"\b(?:build|compile|cmake|configure|protoc)\b")
# Errors, by what can cure them.
_LACKS_SOMETHING = re.compile(
    r"(?i)import|module|not found|no such|cannot find|can't (?:find|resolve)|could not (?:find|resolve)|missing"
    r"|not installed|version|unrecognized|unknown|no attribute|not a function|does ?n.t exist|undefined|unresolved"
    r"|ENOENT|unexpected keyword|LoadError|requires?\b|not recognized"
)
_LACKS_SERVICE = re.compile(r"(?i)connect|refused|unreachable|unavailable|socket|daemon|running|resolve|\b50[23]\b")
_IS_TAKEN = re.compile(r"(?i)in use|EADDRINUSE|already (?:allocated|running)|locked|busy")
_WRONG_RESULT = re.compile(r"(?i)assert|\bexpected\b|timed? ?out")
_PLAIN_SPELLING = re.compile(r"as `(?:python3? (?:-m )?|npx )?[\w.-]+(?: run)?(?: test)?`")
_STATE = re.compile(r"node_modules|cache|\.pyc|venv|__init__\.py|conftest|lock|^(?:build|dist|target|\.next)/?$")
_DOCUMENT = re.compile(r"(?i)\.(?:md|rst|adoc)$|(?:^|/)(?:readme|changelog|license|notes|todo)(?:\.txt)?$|\.gitignore$")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?|spec|__tests__)/|(?:^|/)test_|[._](?:test|spec)\.|Tests?\.\w+$")
_SETTINGS_FILE = re.compile(r"\.(?:toml|ini|cfg|ya?ml|json|mod|gradle)$|config\.|conftest|requirements|file$|__init__")
_GENERIC = {"src", "test", "tests", "app", "lib", "run", "tmp", "scripts", "python", "the", "main", "error", "file"}


def can_cure(command: Command, *, cause: str, output: str) -> bool:
    """Tell whether a command can have cured an error. `cause` is the telling line of the failure's `output`."""
    words = " ".join([command.name, *command.targets])
    if command.kind == "setup":
        return not COSMETIC.match(command.text.removeprefix("export "))
    if command.name.startswith("git ") and not _PREPARES.search(command.name):
        return False
    if _STOPS_SERVICE.search(words):
        return bool(_IS_TAKEN.search(output))
    if command.kind == "repair" and not command.name.startswith("git "):
        is_edit = command.name == "sed" and bool(command.targets) and can_matter(command.targets[-1], output)
        return is_edit or any(map(_STATE.search, command.targets)) or is_named_in(command, cause)
    if command.kind == "install" or _INSTALLS.search(words):
        return bool(_LACKS_SOMETHING.search(cause)) or is_named_in(command, cause)
    if _STARTS_SERVICE.search(words) or command.text.startswith("docker run"):
        return bool(_LACKS_SERVICE.search(output)) or "restart" in words
    if _BUILDS.search(words):
        return bool(_LACKS_SOMETHING.search(cause))
    return not _only_looks(command) and (bool(_PREPARES.search(words)) or command.text in output)


def may_cure(command: Command, *, cause: str) -> bool:
    """Tell whether a command of unknown effect is worth naming if nothing else changed: what is missing stays so."""
    is_unknown = command.kind == "run" and not _only_looks(command) and not command.name.startswith(("git ", "gh "))
    return is_unknown and bool(_LACKS_SOMETHING.search(cause)) and not _WRONG_RESULT.search(cause)


def _only_looks(command: Command) -> bool:
    """A check, a request or a script that is given inline is taken for a look at the problem."""
    return command.is_check or command.name in PROBES or any(" " in target for target in command.targets)


def way_can_cure(way: str, *, cause: str, files: list[str], steps: list[str]) -> bool:
    """Tell whether one of a retry's `differences` can have cured an error, given what else was changed.

    Agents vary their commands freely, so beside an edit or another command only a likely cure counts.
    """
    is_wrong_result = bool(_WRONG_RESULT.search(cause))
    if not files and not steps:
        return not (is_wrong_result and _PLAIN_SPELLING.match(way))
    if re.match(r"with `\w+=", way):
        return True
    if way.startswith("without") or (steps and _PLAIN_SPELLING.match(way)):
        return False
    return not is_wrong_result and bool(steps or _LACKS_SOMETHING.search(cause))


def is_named_in(command: Command, cause: str) -> bool:
    """Tell whether the error names a file or package that the command acts on."""
    names = {os.path.basename(re.split("[=<>@]", target)[0].rstrip("/")).lower() for target in command.targets}
    return any(len(name) > 2 and name in cause.lower() for name in names - _GENERIC)


def leaves_the_code(command: Command) -> bool:
    """Tell whether the command puts other code in place, so that a pass says nothing of the code that failed."""
    if command.name == "git stash":
        return not {"pop", "apply", "list"}.intersection(command.targets)
    makes_branch = any(option.startswith(("-b", "-c")) for option in command.options)
    names_files = " -- " in command.text or any(re.search(r"\.[a-z]*$", target) for target in command.targets)
    return command.name in ("git checkout", "git switch") and not makes_branch and not names_files


def can_matter(file: str, output: str) -> bool:
    """Tell whether a change to the file can bear on a failure. One to a document does only if the output names it."""
    return not _DOCUMENT.search(file) or os.path.basename(file) in output


def is_work_in_progress(*, before: list[str], after: list[str], output: str) -> bool:
    """Tell whether a failure was a step in writing code, by the files that were changed before and after it."""
    if any(_SETTINGS_FILE.search(file) and file not in before for file in after):
        return False
    before = [file for file in before if can_matter(file, output)]
    if before and all(map(_TEST_FILE.search, after)):  # the tests were brought up to date
        return True
    return any(_TEST_FILE.search(file) or file in after or os.path.basename(file) in output for file in before)
