"""Find the programs that a shell script starts, without running it. Broken syntax is read as far as it goes."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from graphify.support.decisions import Shell, program_name

MAX_DEPTH = 20
_MAX_CHARACTERS = 200_000
_MAX_SPREAD = 100_000  # words that variables stand for
UNKNOWN = "$(…)"  # stands for what only running would tell
MAX_VALUE = 1024  # characters in a variable, or a few lines could double one beyond all memory
_KNOWN_VARIABLES = ("CLAUDE_PROJECT_DIR", "GRAPHIFY_VAULT")  # the same for a hook as for the agent's shell
_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{"})
_GAP = re.compile(r"(?:[ \t\r]|\\\n|#[^\n]*)*+")
_REDIRECT = re.compile(r"\d*(<<<|<<-?|&>>?|>[>|&]?|<[>&]?)(?!\()")
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]+""")
_QUOTED = re.compile(r'[^"\\$`]+')
_ESCAPED = re.compile(r"(?:[^'\\]|\\.)*+", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-?=][^{}$`]*)?\})")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
# Few scripts have these, so they are compiled only when needed.
_ARRAY = r"([A-Za-z_]\w*)(\+?)=\("
_ALL_ITEMS = r"\$\{(\w+)\[[@*]\]\}"
_SEVERAL_WORDS = r"""(?:"\$\{(\w+)\[@\]\}"|\$\{(\w+)\[[@*]\]\}|\$(\w+)|\$\{(\w+)\})(?![^\s;&|)<>`])"""
_TILDE = re.compile(r"([A-Za-z_]\w*=)?~([\w.-]*)(?![^\s/;&|()<>`])")
MYSQL_CLIENTS = ("mysql", "mariadb", "mycli", "mysqlsh")  # where a schema is a database
MONGO_CLIENTS = ("mongo", "mongosh")
REDIS_CLIENTS = ("redis-cli", "valkey-cli")
ADMIN_CLIENTS = ("mysqladmin", "mariadb-admin")
_OTHERS = ("psql", "pgcli", "sqlcmd", "sqlite3", "duckdb", "usql", "cockroach", "clickhouse", "clickhouse-client")
DATABASE_CLIENTS = frozenset(
    {
        *MYSQL_CLIENTS,
        *MONGO_CLIENTS,
        *REDIS_CLIENTS,
        *ADMIN_CLIENTS,
        *_OTHERS,
        "cypher-shell",
        "snowsql",
        "influx",
        "dropdb",
    }
)
DOCKERS = ("docker", "podman", "nerdctl", "docker-compose", "podman-compose")
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"  # those before the action that take a value
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})
_WINDOWS_SHELLS = ("powershell", "pwsh", "cmd", "wsl")
_WINDOWS_TOOLS = ("net", "sc", "robocopy")
_RUNNER_OPTIONS = """-c -n -p -C --call --with --from --env-file --package --python --project --directory --group
--extra --name --filter"""
# Programs that run the rest of their line, each with its options that take a value.
_PREFIXES = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C -S --unset --chdir --split-string",
    "exec": "-a",
    "time": "-f -o",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -E -s -a",
    "npx": _RUNNER_OPTIONS,
    "uvx": _RUNNER_OPTIONS,
    "bunx": _RUNNER_OPTIONS,
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "caffeinate"), ""),
}
_RUNNERS = frozenset({"uv", "poetry", "pipenv", "pdm", "conda", "bundle", "pnpm", "pipx"})
_SSH_OPTIONS = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w"
_ELSEWHERE = f"/{UNKNOWN}"  # the current folder on another machine, or in a container


class TooComplexError(Exception):
    """The script is too long or too deeply nested to check."""


class ShellCommand:
    """A simple command. Its words are unquoted, with `~` and the script's own variables filled in."""

    shell: Shell = "bash"

    def __init__(self, cwd: str, source: "ShellCommand | None" = None) -> None:
        self.cwd = cwd
        self.source = source  # what is piped into it
        self.words: list[str] = []
        self.cmdlet: list[str] = []  # PowerShell's own words, where `words` are those of its Unix counterpart
        self.written: list[str] = []  # by redirects
        self.joined_by = ""  # `||`, if it runs only when the command before it fails
        self.given = ""  # by a here-document or here-string

    def input(self) -> str:
        """Return its standard input, as far as the script spells it out."""
        command = self
        while not command.given and (source := command.source):
            if source.words[:1] not in (["cat"], ["tee"]):
                return source.output()
            command = source
        return command.given

    def output(self) -> str:
        """Return its standard output, as far as the script spells it out."""
        name, *arguments = self.words or [""]
        if name in ("echo", "printf"):
            shown = [word for word in arguments if word not in ("-n", "-e", "%s", "%s\\n")]
            return " ".join(shown).replace("\\n", "\n")
        if name == "cat":
            return self.input()
        if name in ("dirname", "realpath") and len(arguments) == 1:
            path = os.path.normpath(os.path.join(self.cwd, arguments[0]))
            return os.path.dirname(path) if name == "dirname" else path
        if self.words == ["git", "rev-parse", "--show-toplevel"]:
            return _checkout(self.cwd)
        if self.words[:2] == ["git", "rev-parse"] and self.words[2:] in (["--git-dir"], ["--git-common-dir"]):
            return (root := _checkout(self.cwd)) and os.path.join(root, ".git")
        if name in ("which", "where", "where.exe") or self.words[:2] in (["command", "-v"], ["type", "-p"]):
            return located(self.words[-1])
        return self.cwd if name == "pwd" else ""


def located(program: str) -> str:
    """Return a program's path, as `which` gives it. Only running would tell its folder."""
    return f"{UNKNOWN}/{program}"


def _checkout(folder: str) -> str:
    """Return the root of the git checkout that a folder lies in, or ""."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    return folder


def _native(word: str) -> str:
    """Git Bash calls `C:/Users` `/c/Users`."""
    if os.name == "nt" and word[:1] == "/" == word[2:3] and word[1].isalpha():
        return f"{word[1].upper()}:{word[2:]}"
    return word


class Scanner:
    """A place in a script, and the ways to move on from it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _skip(self, mark: str) -> bool:
        found = self.text.startswith(mark, self.at)
        if found:
            self.at += len(mark)
        return found

    def _until(self, mark: str) -> str:
        start, end = self.at, self.text.find(mark, self.at)
        end = len(self.text) if end < 0 else end
        self.at = end + len(mark)
        return self.text[start:end]


class _Reader(Scanner):
    def __init__(self, text: str, cwd: str, depth: int) -> None:
        super().__init__(text)
        self.depth = depth
        self.values = {"HOME": os.path.expanduser("~"), "PWD": cwd}
        self.values["USER"] = os.path.basename(self.values["HOME"])
        self.values["USERPROFILE"] = self.values["HOME"]  # as Git Bash has them
        self.values["USERNAME"] = self.values["USER"]
        self.values.update((name, os.environ[name]) for name in _KNOWN_VARIABLES if name in os.environ)
        self.commands: list[ShellCommand] = []
        self._arrays: dict[str, list[str]] = {}
        self._spread = 0
        self._documents: list[tuple[ShellCommand, str, bool]] = []  # here-documents that start on the next line

    def read(self, closer: str = "") -> ShellCommand:
        """Read up to `closer` as a subshell, whose `cd` and variables end with it. Return its last command."""
        if self.depth > MAX_DEPTH:
            raise TooComplexError
        outer = self.values, self._arrays
        self.values, self._arrays = dict(self.values), dict(self._arrays)
        self.depth += 1
        command = ShellCommand(self.values["PWD"])
        last = ShellCommand(self.values["PWD"])
        while True:
            self._take(_GAP)
            mark = self.text[self.at : self.at + 1]
            if redirect := self._take(_REDIRECT):
                self._redirect(command, redirect[1])
            elif mark not in (closer, "", "\n", ";", "&", "|", "(", ")"):
                if "=(" in self.text[self.at : self.at + 80] and (array := self._take(re.compile(_ARRAY))):
                    self._read_array(array[1], appends=bool(array[2]))
                elif words := self._words(closer):
                    command.words += words if command.words or words[0] not in _KEYWORDS else words[1:]
            else:
                if command.words or command.written:
                    self._finish(command)
                    if mark in (";", "\n") and self._fails_to_move(command):
                        self.values["PWD"] = command.cwd
                    last, command = command, ShellCommand(self.values["PWD"])
                self.at += 1
                if mark in (closer, ""):
                    self.values, self._arrays = outer
                    self.depth -= 1
                    return last
                if mark == "(":
                    last = self.read(")")
                elif mark == "\n":
                    self._read_documents()
                elif mark == "|" and self._skip("|"):
                    command.joined_by = "||"
                elif mark == "|":
                    command.source = last

    def _finish(self, command: ShellCommand) -> None:
        self.commands.append(command)
        name, *arguments = command.words or [""]
        if name in ("cd", "pushd", "popd"):
            to = next((word for word in arguments if word == "-" or not word.startswith("-")), self.values["HOME"])
            to = self.values.get("OLDPWD", UNKNOWN) if to == "-" or name == "popd" else to
            self.values.update(OLDPWD=command.cwd, PWD=os.path.normpath(os.path.join(command.cwd, to))[-MAX_VALUE:])
        elif name in ("export", "local", "readonly") or all(map(_ASSIGNMENT.match, command.words)):
            for variable, _, value in (word.partition("=") for word in command.words if _ASSIGNMENT.match(word)):
                self.values[variable] = value if len(value) <= MAX_VALUE else UNKNOWN

    def _fails_to_move(self, command: ShellCommand) -> bool:
        """Whether a script opens with a `cd` to a missing folder. What follows a `;` then runs where it began."""
        if self.depth > 1 or len(self.commands) > 1 or command.words[:1] != ["cd"]:
            return False
        to = self.values["PWD"]
        return set(to).isdisjoint("$*?[") and os.path.isdir(command.cwd) and not os.path.isdir(to)

    def _redirect(self, command: ShellCommand, operator: str) -> None:
        self._take(_GAP)
        start = self.at
        word = self._word("")
        if operator == "<<<":
            command.given = word
        elif operator.startswith("<<"):
            self._documents.append((command, word, self.text[start : self.at] == word))
        elif ">" in operator and not (operator == ">&" and (word.isdigit() or word == "-")):
            command.written.append(word)

    def _read_documents(self) -> None:
        documents, self._documents = self._documents, []
        for command, end, expands in documents:
            lines = []
            while self.at < len(self.text) and (line := self._until("\n")).strip("\t\r") != end:
                lines.append(line)
            command.given = "\n".join(lines)
            if expands:  # with an unquoted end, the shell runs the substitutions in it
                inner = _Reader(command.given, command.cwd, self.depth)
                inner.values = self.values
                inner.commands = self.commands
                command.given = inner._quoted("")

    def _read_array(self, name: str, *, appends: bool) -> None:
        items = list(self._arrays.get(name, [])) if appends else []
        while self._take(_GAP) and self.at < len(self.text) and not self._skip(")"):
            if self.text[self.at] in "\n;&|(<>":
                self.at += 1
            else:
                items += self._words("")
        self._arrays[name] = items if len(" ".join(items)) <= MAX_VALUE else [UNKNOWN]

    def _words(self, closer: str) -> list[str]:
        """Read a word, which gives several if it is an array, or a variable that holds options and has no quotes."""
        is_variable = self.text.startswith(("$", '"${'), self.at)
        variable = re.compile(_SEVERAL_WORDS).match(self.text, self.at) if is_variable else None
        if not variable:
            return [self._word(closer)]
        if (array := variable[1] or variable[2]) in self._arrays:
            words = self._arrays[array]
        elif re.search(r"(?:^| )--?\w", value := self.values.get(variable[3] or variable[4], "")):
            words = value.split()
        else:
            return [self._word(closer)]
        self.at = variable.end()
        self._spread += len(words)
        if self._spread > _MAX_SPREAD:
            raise TooComplexError
        return words

    def _word(self, closer: str) -> str:
        parts = []
        if tilde := self._take(_TILDE):
            parts += [tilde[1] or "", f"/home/{tilde[2]}" if tilde[2] else self.values["HOME"]]
        while self.at < len(self.text) and self.text[self.at] != closer:
            if plain := self._take(_PLAIN):
                parts.append(plain[0])
            elif self._skip("'"):
                parts.append(self._until("'"))
            elif self._skip("$'"):
                parts.append((self._take(_ESCAPED) or [""])[0].replace("\\n", "\n").replace("\\'", "'"))
                self.at += 1
            elif self._skip('"'):
                parts.append(self._quoted('"'))
            elif self._skip("\\"):
                parts.append(self.text[self.at : self.at + 1].strip("\n"))
                self.at += 1
            elif self._skip("<(") or self._skip(">("):
                self.read(")")
                parts.append(UNKNOWN)
            elif self.text[self.at] in "$`":
                parts.append(self._expansion())
            else:
                break
        return _native("".join(parts))

    def _quoted(self, closer: str) -> str:
        parts = []
        while self.at < len(self.text) and not (closer and self._skip(closer)):
            if plain := self._take(_QUOTED):
                parts.append(plain[0])
            elif self._skip("\\"):
                escaped = self.text[self.at : self.at + 1]
                self.at += 1
                parts.append(escaped.strip("\n") if escaped in '"\\$`\n' else f"\\{escaped}")
            else:
                parts.append(self._expansion())
        return "".join(parts)

    def _expansion(self) -> str:
        if self._skip("$(("):  # arithmetic, where `<<` and `>` redirect nothing
            self._until("))")
            return UNKNOWN
        for opener, closer in (("$(", ")"), ("`", "`")):
            if self._skip(opener):
                return self.read(closer).output().rstrip("\n") or UNKNOWN
        if variable := self._take(_VARIABLE):
            return self.values.get(variable[1] or variable[2], variable[0])
        if self._arrays and (array := self._take(re.compile(_ALL_ITEMS))):
            return " ".join(self._arrays.get(array[1], [array[0]]))
        self.at += 1
        return self.text[self.at - 1]


class Program:
    """A program that a script starts, with its arguments and its folder."""

    def __init__(self, words: list[str], cwd: str, command: ShellCommand) -> None:
        self.name = program_name(words[0]) if words else ""
        self.arguments = words[1:]
        self.cwd = cwd
        self.command = command
        self.outermost = command  # as the script has it: `ssh host "..."` for a program between the quotes


def programs_in(script: str, cwd: str, depth: int = 0, *, shell: Shell = "bash") -> Iterator[Program]:
    """Yield each program that a script starts, prefixes such as `sudo` too. A lone redirect has no name."""
    if len(script) > _MAX_CHARACTERS:
        raise TooComplexError
    for command in _commands_in(script, cwd, depth, shell):  # those inside substitutions and subshells too
        yield from _started(command.words, command.cwd, command, depth)


def _commands_in(script: str, cwd: str, depth: int, shell: Shell) -> Sequence[ShellCommand]:
    if shell == "powershell":
        from graphify.support.windows_shells.powershell import commands_in_powershell

        return commands_in_powershell(script, cwd, depth)
    if shell == "cmd":
        from graphify.support.windows_shells.cmd import commands_in_cmd

        return commands_in_cmd(script, cwd)
    reader = _Reader(script, cwd, depth)
    reader.read()
    return reader.commands


def _started(words: list[str], cwd: str, command: ShellCommand, depth: int) -> Iterator[Program]:
    if depth > MAX_DEPTH:
        raise TooComplexError
    first = next((at for at, word in enumerate(words) if not _ASSIGNMENT.match(word)), len(words))
    yield (program := Program(words[first:], cwd, command))
    for shell, script in _scripts(program):
        for nested in programs_in(script, _ELSEWHERE if program.name == "ssh" else cwd, depth + 1, shell=shell):
            nested.outermost = command
            yield nested
    for inner, folder in _inner_commands(program):
        yield from _started(inner, folder, command, depth + 1)


def _scripts(program: Program) -> list[tuple[Shell, str]]:
    """Return the scripts that a program hands to a shell, each with that shell."""
    if program.name in _WINDOWS_SHELLS:
        from graphify.support.windows_shells.launchers import scripts_of

        return scripts_of(program)
    return [("bash", script) for script in _unix_scripts(program)]


def _unix_scripts(program: Program) -> list[str]:
    name, arguments = program.name, program.arguments
    if name in _SHELLS:
        options, operands = split(arguments, "-o -O --rcfile", mixed=False)
        if "-c" in options:
            return operands[:1]
        return [program.command.input()] if "-s" in options or operands in ([], ["-"]) else []
    if name in ("su", "runuser"):
        return values(split(arguments, "-c --command")[0], "-c --command")
    if name == "env":
        return values(split(arguments, _PREFIXES[name], mixed=False)[0], "-S --split-string")
    if name == "npx":
        return values(split(arguments, _PREFIXES[name], mixed=False)[0], "-c --call")
    if name == "ssh":
        return [" ".join(split(arguments, _SSH_OPTIONS, mixed=False)[1][1:]) or program.command.input()]
    return [" ".join(arguments)] if name == "eval" else []


def _inner_commands(program: Program) -> Iterator[tuple[list[str], str]]:
    """Yield the words of each command that a program runs without a shell, and in which folder."""
    name = program.name
    arguments = program.arguments
    cwd = program.cwd
    if name in _PREFIXES:
        options, words = split(arguments, _PREFIXES[name], mixed=False)
        if name == "xargs":
            words += program.command.input().split()
        if not (name == "command" and has(options, "-v -V")):
            folders = values(options, "-C --chdir" if name == "env" else "-D --chdir")
            yield words[1:] if name == "timeout" else words, os.path.join(cwd, *folders)
    elif name in _RUNNERS:
        action, rest = subcommand(arguments, _RUNNER_OPTIONS)
        if action in ("run", "exec"):
            yield split(rest, _RUNNER_OPTIONS, mixed=False)[1], cwd
    elif name in _WINDOWS_TOOLS:
        from graphify.support.windows_shells.launchers import counterpart_of

        if words := counterpart_of(program):
            yield words, cwd
    elif name == "find":
        unread = iter(arguments)
        for word in unread:
            if word in ("-exec", "-execdir"):
                inner = list(takewhile(lambda part: part not in (";", "+"), unread))
                yield inner, _ELSEWHERE if word == "-execdir" else cwd
    elif name in (*DOCKERS, "kubectl") and ("exec" in arguments or "run" in arguments):
        # Their options are too many to know where the inner command starts, so only the telling ones are looked for.
        for at, word in enumerate(arguments):
            if program_name(word) in _SHELLS or program_name(word) in DATABASE_CLIENTS:
                yield arguments[at:], _ELSEWHERE


def split(arguments: list[str], valued: str = "", mixed: bool = True) -> tuple[dict[str, str], list[str]]:
    """Return the options and the operands; `-rf` gives `-r` and `-f`. `valued` lists those that take a value.

    Without `mixed`, the options end at the first operand, as they do before a subcommand.
    """
    options: dict[str, str] = {}
    operands: list[str] = []
    takes_value = valued.split()
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            options[name] = next(words, "") if name in takes_value and not equals else value
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes_value:
                    options[f"-{letter}"] = word[end:] or next(words, "")
                    break
                options[f"-{letter}"] = ""
        else:
            operands.append(word)
            if not mixed:
                break
    return options, [*operands, *words]


def subcommand(arguments: list[str], valued: str = "") -> tuple[str, list[str]]:
    """Return the first operand, and the words after it."""
    name, *rest = split(arguments, valued, mixed=False)[1] or [""]
    return name, rest


def has(options: dict[str, str], names: str) -> bool:
    """Return whether any of the space-separated options is given."""
    return not options.keys().isdisjoint(names.split())


def values(options: dict[str, str], names: str) -> list[str]:
    """Return the values of those of the space-separated options that are given."""
    return [options[name] for name in names.split() if name in options]
