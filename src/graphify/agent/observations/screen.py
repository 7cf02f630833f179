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
from graphify.support.credentials import is_credential_file
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.named_secrets import MARKER

_MAX_COMMAND = 200_000  # characters; of a longer one, only the program is kept
_MAX_FILES = 10  # that are looked up for one command
_MAX_FILE_BYTES = 10 << 20
_TEXT_WRITERS = ("echo", "printf", "cat", "tee", "sed", "perl", "awk")  # the command itself holds what they write
_NOT_IGNORED = 1  # the exit code of `git check-ignore`
_WORD = r"""[^\s"'`=:,;|&<>()\[\]{}\\]{6,}"""
_PATH = r"[/~]|\.\.?/|.*\.[a-z]{1,5}$"
_HASH = r"(?i)[0-9a-f]+(?:[~^]\d*)?$"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CHECKERS = _words(
    """pytest py.test unittest tox nox ruff mypy pyright flake8 pylint black isort pre-commit jest vitest mocha tsc
    eslint prettier biome playwright cypress webpack rspec rubocop phpunit phpstan golangci-lint rustc gcc g++ clang
    clang++ javac ctest ninja shellcheck"""
)
_BUILD_TOOLS = _words(
    """make just npm pnpm yarn bun deno cargo go mvn mvnw gradle gradlew dotnet swift mix rake rails bundle composer
    flutter vite next pip pip3 uv poetry bazel manage.py"""
)
_CHECKS = _words("test tests build check lint typecheck compile verify vet clippy fmt format install ci sync add all")
_STARTERS = _words(
    "sudo time env npx bunx uvx exec nohup timeout nice python py node bash sh ruby if then else do while !"
)
_RUNNERS = _words("uv poetry pipenv pdm bundle pnpm")  # as in `uv run pytest`
_QUIET = _words("cd pushd popd true false sleep mkdir touch rm cp mv chmod ln export unset set fi done exit")
_FILTERS = _words("head tail cat tee sort uniq wc cut tr grep egrep rg sed awk")
_TAKES_PATTERN = _words("grep egrep rg sed awk")
# They print files, the environment or stored secrets, so not even a line that reads like an error can be trusted.
_PRINTERS = _FILTERS | _words(
    """printenv env export set declare typeset echo printf bat less more tac nl strings xxd od base64 jq yq ag ack fgrep
    diff show blame log config history environ getenv inspect output get token password credential
    credentials decrypt pbpaste gpg openssl get-content get-childitem gc gci select-string findstr get-clipboard reg"""
)
_SECRET_STORES = _words(
    """op pass gopass bw lpass vault security secret-tool keyring sops doppler infisical chamber cmdkey setx
    get-secret set-secret get-credential convertto-securestring convertfrom-securestring"""
)
_SECRET_VERBS = _words("secret secrets user-secrets secretsmanager keyvault ssm configure config:set --password-stdin")
_ERROR_LINE = (
    r"(?i:error|exception|violation|fail|fatal|panic|denied|refused|rejected|not found|no such|cannot|expected"
    r"|not recognized)"
    r"|ERR!|^(?:Exit code \d+$|Traceback \(|E  |\s*[●✕×] |\S+:\d+(?::\d+)?:? )"
)
# Under either heading, PowerShell's errors show the line that failed. It is cut anywhere, as in a secret's name.
_SCRIPT_ECHO = r"((?::\d+ char:\d+|Line \|).{0,20}\n).*\n?"
_TOKEN = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>`])+|>&[\d-]|&?>+|<+|\|\|?|[;&()`\n]""", re.DOTALL)
_PUNCTUATION = str.maketrans(dict.fromkeys("'\"`;&|()<>=,*[]{}", " "))


class ShellStep(NamedTuple):
    """One program of a command line, without what only starts it, such as `sudo` or `uv run`."""

    program: str
    arguments: list[str]
    redirects: list[str]  # the files that it reads or writes with `<` and `>`
    is_piped: bool  # it reads the output of the step before

    @property
    def operands(self) -> list[str]:
        """The arguments that are neither options nor numbers."""
        return [word for word in self.arguments if not word.startswith("-") and not word.isdecimal()]

    @property
    def is_check(self) -> bool:
        """Whether it tests, builds, lints or installs."""
        if self.program not in _BUILD_TOOLS:
            return self.program in _CHECKERS
        targets = [target for target in self.operands if target not in ("run", "pip")]
        if not targets:
            return not self.arguments
        named = targets if self.program in ("make", "just") else targets[:1]
        return all(target.replace("-", ":").partition(":")[0] in _CHECKS for target in named)

    @property
    def prints_nothing_new(self) -> bool:
        """It prints nothing, or only what the command line says or the step before printed."""
        flags = "".join(word for word in self.arguments if word.startswith("-") and not word.startswith("--"))
        if self.program in ("echo", "printf"):
            return not any("$" in word.replace("$?", "") for word in self.arguments)
        if self.program in ("export", "set"):
            return bool(self.arguments) and "x" not in flags and "p" not in flags
        if self.program.lower() == "activate.ps1":
            return True
        if self.program in ("source", "."):
            return all(word.endswith("activate") for word in self.arguments)
        if self.program in _FILTERS and self.is_piped:
            patterns = 1 if self.program in _TAKES_PATTERN else 0
            names_files = self.program != "tee" and len(self.operands) > patterns
            return not names_files and not ("grep" in self.program and "r" in flags.lower())
        return self.program in _QUIET

    @property
    def handles_secrets(self) -> bool:
        """Whether it reads or sets stored secrets, so that its arguments may hold one too."""
        if self.is_check or self.program == "git":
            return False
        options = self.arguments[:3]
        if self.program == "sudo" and any(re.fullmatch("-[a-zA-Z]*S[a-zA-Z]*|--stdin", word) for word in options):
            return True
        if self.program == "net" and options[:1] in (["use"], ["user"]):
            return True
        if any(word.endswith("passwd") and "/" not in word for word in [self.program, *self.arguments]):
            return True
        return self.program in _SECRET_STORES or not _SECRET_VERBS.isdisjoint(self.arguments)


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
    steps = _powershell_steps(line, folder) if tool == "PowerShell" else _steps_in(line)
    if tool == "PowerShell" and not steps:  # it could not be read
        return ScreenedCall("", "")
    if _writes_outside(steps, folder, project):
        return None
    # The command itself may hold what it writes to such a file, or what it stores as a secret.
    if (
        len(subject) > _MAX_COMMAND
        or any(map(is_credential_file, _words_in(subject)))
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
            names += [word for word in _words_in(" ".join(step.arguments)) if "." in word]
        paths = [_path(folder, name) for name in dict.fromkeys(names)]
        files += [path for path in paths if os.path.isfile(path)]
        if not step.is_check:
            files += [_path(folder, name) for name in step.redirects if not name.startswith("/dev/")]
    return list(dict.fromkeys(files))


def _path(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(name.replace("\0", "")))))


def without_generated_secrets(command: str, output: str) -> tuple[str, str]:
    """Return the command and its output, with a marker for each argument that looks like a generated secret."""
    secrets = {word for word in re.findall(_WORD, command) if _looks_generated(word)}
    if not secrets:
        return command, output

    def marked(word: re.Match[str]) -> str:
        return MARKER if word[0] in secrets or word[0].rstrip(".") in secrets else word[0]

    return re.sub(_WORD, marked, command), re.sub(_WORD, marked, output)


def _looks_generated(word: str) -> bool:
    if not any(map(str.isdigit, word)) or re.match(_PATH, word):
        return False
    if re.fullmatch(r"[A-Za-z]+\d+[!#]+|[A-Za-z]+[!#]\d+!", word):  # as people make one up: `Summer2024!`
        return True
    parts = re.split(r"[/_.@-]", word)
    if all(not part or re.match(_HASH, part) for part in parts):
        return False
    groups = [part for part in parts if len(part) >= 4 and _is_jumbled(part)]
    return len(groups) > 1 or any(len(part) >= 6 for part in groups)


def _is_jumbled(part: str) -> bool:
    """Letters and digits in no order, unlike `Base64Encoder`, `python3`, `1.2.0rc1` or a hash."""
    if re.match(_HASH, part):
        return False
    numbers = len(re.findall(r"\d+", part))
    if part.islower() or part.isupper():
        return numbers >= 3 or (numbers == 2 and len(part) >= 8 and not re.search("[A-Za-z]{4}", part))
    in_words = sum(map(len, re.findall("[A-Z][a-z]{2,}|^[a-z]{3,}", part)))
    return numbers > 0 and in_words * 2 < sum(map(str.isalpha, part)) + 2 * (numbers - 1)


def _steps_in(command: str) -> list[ShellStep]:
    """Return the programs that a command line runs, those in `$(...)` too. It is read loosely, and nothing is run."""
    steps = []
    words: list[str] = []
    redirects: list[str] = []
    is_piped = False
    previous = ""
    for token in [*_TOKEN.findall(command.replace("\\\n", " ")), ";"]:
        if token in ("|", "||", ";", "&", "(", ")", "`", "\n"):
            if words or redirects:
                steps.append(_step(words, redirects, is_piped))
            words = []
            redirects = []
            is_piped = token == "|"
        elif token[0] not in "<>&":
            word = token.replace('"', "").replace("'", "").replace("\\ ", " ")
            (redirects if previous.endswith(("<", ">")) else words).append(word)
        previous = token
    return steps


def _powershell_steps(command: str, folder: str) -> list[ShellStep]:
    """The same for PowerShell, where a cmdlet counts as its Unix counterpart."""
    from graphify.support.windows_shells.powershell import commands_if_readable

    steps = []
    for found in commands_if_readable(command, folder):
        words = [word.replace("\\", "/") for word in found.words]
        steps.append(_step(words, found.written, is_piped=bool(found.source)))
    return steps


def _step(words: list[str], redirects: list[str], is_piped: bool) -> ShellStep:
    start = 0
    while length := _starter_length(words[start : start + 3]):
        start += length
    program, *arguments = words[start:] or ["true"]
    return ShellStep(_program_name(program), arguments, redirects, is_piped)


def _program_name(word: str) -> str:
    name = word.rpartition("/")[2]
    return name[:-4] if name.lower().endswith((".exe", ".cmd", ".bat")) else name


def _words_in(command: str) -> set[str]:
    """Return every word of a command line, those inside quotes too, as in `ssh host 'cat .env'`."""
    return set(command.translate(_PUNCTUATION).split())


def _kept_output(command: str, steps: list[ShellStep], output: str, failed: bool) -> str:
    """Return the part of a command's output that may be stored: all of it, its error messages, or nothing."""
    printing = [step for step in steps if not step.prints_nothing_new]
    others = [step for step in printing if not step.is_check]
    if not others and "$(" not in command and "`" not in command:
        return output
    hides_exit_code = any(step.is_piped for step in steps)
    if not (failed or hides_exit_code) or any(map(_prints_stored_text, others)) or not printing:
        return ""
    *lines, last = output.rstrip().split("\n")
    errors = [line for line in lines if re.search(_ERROR_LINE, line)]
    # A program that fails by itself says why at its end, in whatever words.
    runs_script = any(mark in argument for argument in steps[-1].arguments for mark in ";&|\n")
    failed_alone = failed and printing == steps[-1:] and not hides_exit_code and not runs_script
    return "\n".join([*errors, last] if failed_alone or re.search(_ERROR_LINE, last) else errors)


def _prints_stored_text(step: ShellStep) -> bool:
    """Any word counts, since `ssh`, `docker exec` and `sh -c` run what their arguments say."""
    arguments = [text for text in step.arguments if step.program != "git" or " " not in text]  # not a commit's message
    for word in _words_in(" ".join([step.program, *arguments])):
        name = _program_name(word).lower().removeprefix("os.")
        if name in _PRINTERS or name in _SECRET_STORES or name in _SECRET_VERBS:
            return True
        if name.startswith(("process.env", "environ.")) or name.endswith(("-token", "-password", "-credentials")):
            return True
    return False


def _starter_length(words: list[str]) -> int:
    """How many of these words only start another program, or set a variable for it."""
    if not words:
        return 0
    first, *rest = words
    if "=" in first and first.partition("=")[0].isidentifier():
        return 1
    name = _program_name(first).rstrip("0123456789.")
    if name in _RUNNERS and len(rest) > 1:
        return 2 if rest[0] == ("exec" if name in ("bundle", "pnpm") else "run") else 0
    if name not in _STARTERS or not rest:
        return 0
    if len(rest) > 1 and (rest[0] == "-m" or name == "timeout"):
        return 2
    prints_variables = name == "env" and all("=" in word for word in rest)
    return 0 if prints_variables or rest[0].startswith("-") else 1
