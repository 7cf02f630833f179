"""The programs that a command line names, and what each may print, for `screen.py`.

`support/shell.py` finds what a line runs. A line is stored whole, so here its comments and here-documents count too,
and no variable is filled in.
"""

import re
from typing import NamedTuple

from graphify.support.decisions import program_name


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
_TOKEN = r"""(?s)(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>`])+|>&[\d-]|&?>+|<+|\|\|?|[;&()`\n]"""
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
        if self.program == "activate.ps1":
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
        if self.program == "net" and "".join(options[:1]).lower() in ("use", "user"):
            return True
        if any(word.endswith("passwd") and "/" not in word for word in [self.program, *self.arguments]):
            return True
        return self.program in _SECRET_STORES or not _SECRET_VERBS.isdisjoint(self.arguments)

    @property
    def prints_stored_text(self) -> bool:
        """Whether it may print a file or a secret. Any word counts, since `ssh` and `sh -c` run their arguments."""
        arguments = [text for text in self.arguments if self.program != "git" or " " not in text]  # not a message
        for word in words_in(" ".join([self.program, *arguments])):
            name = program_name(word).removeprefix("os.")
            if name in _PRINTERS or name in _SECRET_STORES or name in _SECRET_VERBS:
                return True
            if name.startswith(("process.env", "environ.")) or name.endswith(("-token", "-password", "-credentials")):
                return True
        return False


def steps_in(command: str) -> list[ShellStep]:
    """Return the programs that a command line runs, those in `$(...)` too. It is read loosely, and nothing is run."""
    steps = []
    words: list[str] = []
    redirects: list[str] = []
    is_piped = False
    previous = ""
    for token in [*re.findall(_TOKEN, command.replace("\\\n", " ")), ";"]:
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


def powershell_steps(command: str, folder: str) -> list[ShellStep]:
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
    return ShellStep(program_name(program), arguments, redirects, is_piped)


def words_in(command: str) -> set[str]:
    """Return every word of a command line, those inside quotes too, as in `ssh host 'cat .env'`."""
    return set(command.translate(_PUNCTUATION).split())


def _starter_length(words: list[str]) -> int:
    """How many of these words only start another program, or set a variable for it."""
    if not words:
        return 0
    first, *rest = words
    if "=" in first and first.partition("=")[0].isidentifier():
        return 1
    name = program_name(first).rstrip("0123456789.")
    if name in _RUNNERS and len(rest) > 1:
        return 2 if rest[0] == ("exec" if name in ("bundle", "pnpm") else "run") else 0
    if name not in _STARTERS or not rest:
        return 0
    if len(rest) > 1 and (rest[0] == "-m" or name == "timeout"):
        return 2
    prints_variables = name == "env" and all("=" in word for word in rest)
    return 0 if prints_variables or rest[0].startswith("-") else 1
