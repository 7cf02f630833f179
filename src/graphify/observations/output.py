"""How much of a shell command's output is kept.

Any program may print a secret that looks like ordinary text, and no list can name them all. So output is kept only
where the nightly run needs it: that of tests, builds and linters, and the error messages of whatever else failed.
"""

import re
from typing import NamedTuple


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
    "sudo time env npx bunx uvx exec nohup timeout nice python node bash sh ruby if then else do while !"
)
_RUNNERS = _words("uv poetry pipenv pdm bundle pnpm")  # as in `uv run pytest`
_QUIET = _words("cd pushd popd true false sleep mkdir touch rm cp mv chmod ln export unset set fi done exit")
_FILTERS = _words("head tail cat tee sort uniq wc cut tr grep egrep rg sed awk")
_TAKES_PATTERN = _words("grep egrep rg sed awk")
# They print files, the environment or stored secrets, so not even a line that reads like an error can be trusted.
_PRINTERS = _FILTERS | _words(
    """printenv env export set declare typeset echo printf bat less more tac nl strings xxd od base64 jq yq ag ack fgrep
    diff show blame log config history environ getenv inspect output get token password credential
    credentials decrypt pbpaste gpg openssl"""
)
_SECRET_STORES = _words("op pass gopass bw lpass vault security secret-tool keyring sops doppler infisical chamber")
_SECRET_VERBS = _words("secret secrets secretsmanager keyvault ssm configure config:set --password-stdin")
_ERROR_LINE = (
    r"(?i:error|exception|violation|fail|fatal|panic|denied|refused|rejected|not found|no such|cannot|expected)"
    r"|ERR!|^(?:Exit code \d+$|Traceback \(|E  |\s*[●✕×] |\S+:\d+(?::\d+)?:? )"
)
_TOKEN = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>`])+|>&[\d-]|&?>+|<+|\|\|?|[;&()`\n]""", re.DOTALL)
_PUNCTUATION = str.maketrans(dict.fromkeys("'\"`;&|()<>=,*[]{}", " "))


class Step(NamedTuple):
    """One program of a command line, without what only starts it, such as `sudo` or `uv run`."""

    program: str
    arguments: list[str]
    redirects: list[str]  # the files that it reads or writes with `<` and `>`
    is_piped: bool  # it reads the output of the step before

    @property
    def operands(self) -> list[str]:
        return [one for one in self.arguments if not one.startswith("-") and not one.isdecimal()]

    @property
    def is_check(self) -> bool:
        """Whether it tests, builds, lints or installs."""
        if self.program not in _BUILD_TOOLS:
            return self.program in _CHECKERS
        targets = [one for one in self.operands if one not in ("run", "pip")]
        if not targets:
            return not self.arguments
        named = targets if self.program in ("make", "just") else targets[:1]
        return all(one.replace("-", ":").partition(":")[0] in _CHECKS for one in named)

    @property
    def prints_nothing_new(self) -> bool:
        """It prints nothing, or only what the command line says or the step before printed."""
        flags = "".join(one for one in self.arguments if one.startswith("-") and not one.startswith("--"))
        if self.program in ("echo", "printf"):
            return not any("$" in one.replace("$?", "") for one in self.arguments)
        if self.program in ("export", "set"):
            return bool(self.arguments) and "x" not in flags and "p" not in flags
        if self.program in ("source", "."):
            return all(one.endswith("activate") for one in self.arguments)
        if self.program in _FILTERS and self.is_piped:
            names_files = self.program != "tee" and len(self.operands) > (self.program in _TAKES_PATTERN)
            return not names_files and not ("grep" in self.program and "r" in flags.lower())
        return self.program in _QUIET

    @property
    def handles_secrets(self) -> bool:
        """Whether it reads or sets stored secrets, so that its arguments may hold one too."""
        if self.is_check or self.program == "git":
            return False
        if self.program == "sudo" and any(
            re.fullmatch("-[a-zA-Z]*S[a-zA-Z]*|--stdin", one) for one in self.arguments[:3]
        ):
            return True
        if any(word.endswith("passwd") and "/" not in word for word in [self.program, *self.arguments]):
            return True
        return self.program in _SECRET_STORES or not _SECRET_VERBS.isdisjoint(self.arguments)


def steps_in(command: str) -> list[Step]:
    """The programs that a command line runs, those in `$(...)` too. It is read loosely, and nothing is run."""
    steps = []
    words: list[str] = []
    redirects: list[str] = []
    is_piped, previous = False, ""
    for token in [*_TOKEN.findall(command.replace("\\\n", " ")), ";"]:
        if token in ("|", "||", ";", "&", "(", ")", "`", "\n"):
            if words or redirects:
                program, *arguments = _without_starters(words) or ["true"]
                steps.append(Step(program.rpartition("/")[2], arguments, redirects, is_piped))
            words, redirects, is_piped = [], [], token == "|"
        elif token[0] not in "<>&":
            word = token.replace('"', "").replace("'", "").replace("\\ ", " ")
            (redirects if previous.endswith(("<", ">")) else words).append(word)
        previous = token
    return steps


def words_in(command: str) -> set[str]:
    """Every word of a command line, those inside quotes too, as in `ssh host 'cat .env'`."""
    return set(command.translate(_PUNCTUATION).split())


def kept_output(command: str, steps: list[Step], output: str, failed: bool) -> str:
    """The part of a command's output that may be stored: all of it, its error messages, or nothing."""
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


def _prints_stored_text(step: Step) -> bool:
    """Any word counts, since `ssh`, `docker exec` and `sh -c` run what their arguments say."""
    arguments = [one for one in step.arguments if step.program != "git" or " " not in one]  # not a commit's message
    for word in words_in(" ".join([step.program, *arguments])):
        name = word.rpartition("/")[2].removeprefix("os.")
        if name in _PRINTERS or name in _SECRET_STORES or name in _SECRET_VERBS:
            return True
        if name.startswith(("process.env", "environ.")) or name.endswith(("-token", "-password", "-credentials")):
            return True
    return False


def _without_starters(words: list[str]) -> list[str]:
    start = 0
    while length := _starter_length(words[start : start + 3]):
        start += length
    return words[start:]


def _starter_length(words: list[str]) -> int:
    """How many of these words only start another program, or set a variable for it."""
    if not words:
        return 0
    first, *rest = words
    if "=" in first and first.partition("=")[0].isidentifier():
        return 1
    name = first.rpartition("/")[2].rstrip("0123456789.")
    if name in _RUNNERS and len(rest) > 1:
        return 2 if rest[0] == ("exec" if name in ("bundle", "pnpm") else "run") else 0
    if name not in _STARTERS or not rest:
        return 0
    if len(rest) > 1 and (rest[0] == "-m" or name == "timeout"):
        return 2
    prints_variables = name == "env" and all("=" in word for word in rest)
    return 0 if prints_variables or rest[0].startswith("-") else 1
