"""Compare a failed command with a later one: whether it tries the same thing, and what it does differently."""

import os
import re
from difflib import SequenceMatcher
from pathlib import Path

from graphify.agent.observations.outputs import cause_in, failing_tests
from graphify.agent.observations.runs import Command, commands_in

_SAME_PROGRAM = {
    **dict.fromkeys(("pnpm", "yarn", "bun"), "npm"),
    **dict.fromkeys(("pip3", "uv", "poetry"), "pip"),
    "docker-compose": "docker",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "py.test": "pytest",
    "apt-get": "apt",
}
_TASK_RUNNERS = ("make", "just", "npm")
# They change what is printed, and not how the run goes.
COSMETIC = re.compile(
    r"-[qvxsl]+$|-r[a-zA-Z]+$|--?(?:quiet|verbose|silent|tb|no-header|no-summary|(?:no-)?colou?r|reporter|durations"
    r"|maxfail|bail|exitfirst|showlocals|capture|nocapture|log-\w+|disable-warnings|stacktrace|info|debug|pretty)\b"
    r"|(?:DEBUG|VERBOSE|RUST_BACKTRACE|RUST_LOG|NO_COLOR|FORCE_COLOR|PYTHONUNBUFFERED|LOG_?LEVEL|COLUMNS)="
)
# Adding one of these leaves out or overrides what failed.
_EVADES = re.compile(
    r"(?:-[kmtg]|-run|-short|-f)(?:[ =]|$)|-D(?:skip|maven\.test|test=)|(?:\w*SKIP\w*|HUSKY)=|PYTEST_ADDOPTS=.*(?:-k|"
    r"--ignore|--deselect)|--(?:deselect|ignore(?!-(?:engines|scripts|platform))|exclude|skip|lf$|last-failed|sw$|co$"
    r"|collect-only|list|testNamePattern|testPath|tests$|grep|filter|only|changed|shard|lib$|package|passWithNoTests"
    r"|no-verify|no-run|no-strict|exit-zero|dry-run|reruns|retr|force(?:$|-with)|disable(?!-warnings)|select"
    r"|(?:cov-)?fail-under|max-warnings)"
)
_STRICT = re.compile(r"--(?:strict|check|(?:cov-)?fail-under|max-warnings|all|workspace)|-W ?error|-D$|-race")
_MISSPELLED = re.compile(
    r"(?i)not found|no such|can't open|unknown|unrecognized|missing script|no rule|is not a"
    r"|not recognized|cannot find path"
)
_NEEDS_ARGUMENTS = re.compile(r"(?i)\busage:|arguments? (?:are|is) required|missing (?:\w+ )?argument|no upstream")
_MIN_LIKENESS = 0.6


def is_retry(failed: Command, later: Command, *, output: str, later_output: str = "") -> bool:
    """Tell whether `later` tries all that failed in `failed`, which printed `output`."""
    if _identity(failed) != _identity(later):
        return _is_respelled(failed, later, output) or _runs_as_task(failed, later, output, later_output)
    if _evades(failed, later, output):
        return False
    tests = failing_tests(output)
    if failed.is_check and _leaves_out(failed.folder, later.folder, tests):
        return False
    if _paths(failed) == _paths(later) or _paths_from_top(failed) == _paths_from_top(later):
        return True
    if _is_respelled(failed, later, output):
        return True
    if not failed.is_check:
        return set(failed.targets) < set(later.targets) and bool(_NEEDS_ARGUMENTS.search(output))
    return _includes(later, _paths(failed)) or (bool(tests) and _includes(later, tests))


def is_narrower(failed: Command, later: Command) -> bool:
    """Tell whether `later` checks only a part of what `failed` did."""
    return failed.is_check and _identity(failed) == _identity(later) and not _includes(later, _paths(failed))


def differences(failed: Command, later: Command, *, output: str) -> list[str]:
    """Return what a retry does differently that can matter, each in words that fit after "It passed"."""
    found = []
    if not _is_same_folder(failed.folder, later.folder):
        found.append("in the project's top folder" if later.folder == "." else f"in `{later.folder}`")
    respelled = failed.name != later.name and failed.runner == later.runner
    if failed.runner != later.runner or respelled:
        found.append(f"as `{' '.join([later.runner, *later.spoken.split()[1:]])}`")
    before = _settings(failed)
    after = _settings(later)
    found += [f"with `{setting}`" for setting in after if setting not in before]
    replaced = set(map(_name_of, after))
    found += [f"without `{setting}`" for setting in before if _name_of(setting) not in replaced]
    new_targets = [target for target in later.targets if target not in failed.targets]
    if new_targets and (_is_respelled(failed, later, output) or not (failed.is_check or found)):
        found.append(f"with `{' '.join(new_targets)}`")
    return found


def _identity(command: Command) -> tuple[str, str]:
    """The same for each spelling of a command: `npm test` and `pnpm run test`, or `app/main.py` and `-m app.main`."""
    program, _, verb = command.name.partition(" ")
    if " -m " in command.runner and program != "py.test":
        program = program.rpartition(".")[2]
    program = re.sub(r"^(python)[\d.]+$", r"\1", program.removesuffix(".py"))
    return _SAME_PROGRAM.get(program, program), "install" if verb in ("add", "i", "ci") else verb


def _settings(command: Command) -> list[str]:
    shell = [text for text in command.setup if not text.startswith(("cd ", "pushd ", "export ", "$env:", "$Env:"))]
    settings = [*shell, *command.variables, *command.options]
    return [setting for setting in settings if not COSMETIC.match(setting) and not _only_chooses(command, setting)]


def _only_chooses(command: Command, setting: str) -> bool:
    return command.is_check and bool(re.match(r"-[kmt] |--lf$", setting))


def _name_of(setting: str) -> str:
    return re.split("[ =]", setting)[0]


def _evades(failed: Command, later: Command, output: str) -> bool:
    before = {*failed.options, *failed.variables}
    after = {*later.options, *later.variables}
    chooses_crate = later.name.startswith("cargo ") and any(option.startswith("-p ") for option in after - before)
    if chooses_crate or any(map(_EVADES.match, after - before)):
        return True
    return any(map(_STRICT.match, before - after)) and not _MISSPELLED.search(cause_in(output))


def _paths(command: Command) -> list[str]:
    """Return the targets. Those of a check that mean everything are left out."""
    paths = [target.removesuffix("...").removeprefix("./").rstrip("/") for target in command.targets]
    return [] if command.is_check and {"", "."}.intersection(paths) else paths


def _paths_from_top(command: Command) -> list[str]:
    return [os.path.normpath(os.path.join(command.folder, path)) for path in _paths(command)]


def _leaves_out(failed: str, later: str, tests: list[str]) -> bool:
    """Whether the later run was in a subfolder that a failing test's file is not in."""
    is_comparable = Path(later).anchor == Path(failed).anchor
    below = Path(os.path.relpath(later, failed)).as_posix() if is_comparable else ".."
    return not below.startswith(".") and any("/" in test and not test.startswith(f"{below}/") for test in tests)


def _includes(command: Command, wanted: list[str]) -> bool:
    """Whether a check takes in these files or tests. None are wanted if the whole was checked."""
    own = _paths(command)
    if not own or not wanted:
        return not own
    return all(any(f"{one}/".startswith((f"{path}/", f"{path}::", f"{path}[")) for path in own) for one in wanted)


def _is_same_folder(failed: str, later: str) -> bool:
    """A relative `cd` starts from wherever the shell was, so the next call may name the same folder otherwise."""
    return failed == later or later.endswith(f"/{failed}") or (failed.startswith("..") and ".." not in later)


def _is_respelled(failed: Command, later: Command, output: str) -> bool:
    """Whether one word that the error names was replaced by one like it: a script, a path or a package."""
    before = [*failed.name.split(), *failed.targets]
    after = [*later.name.split(), *later.targets]
    changed = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
    if len(before) != len(after) or len(changed) != 1:
        return False
    old, new = changed[0]
    cause = cause_in(output)
    if not (old in output if failed.kind == "install" else old.rstrip("/") in cause and _MISSPELLED.search(cause)):
        return False
    if re.search(r"\.[a-z]+$", old):  # another file is another matter
        return os.path.basename(old) == os.path.basename(new)
    return new.startswith(old) or SequenceMatcher(a=old, b=new).ratio() >= _MIN_LIKENESS


def _runs_as_task(failed: Command, later: Command, output: str, later_output: str) -> bool:
    """Whether `later` is a task, such as `make test`, whose first lines show that it runs the failed command."""
    if _identity(later)[0] not in _TASK_RUNNERS:
        return False
    echoed = [command for line in later_output.split("\n")[:6] for command in commands_in(line.lstrip(">$ "))]
    return any(is_retry(failed, command, output=output) for command in echoed if command.name == failed.name)
