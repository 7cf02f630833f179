"""The commands in a command line: what each does, and how it was started."""

import os
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from graphify.agent.observations import EDIT_TOOLS, Observation
from graphify.agent.observations.steps import ShellStep
from graphify.support.decisions import SHELL_TOOLS

CommandKind = Literal["routine", "run", "repair", "setup", "install", "commit"]

_ROUTINE_WORDS = """cd ls ll cat bat echo printf head tail grep egrep rg ag find fd sed awk wc sort uniq cut tr pwd
which type tree stat file du df ps top date whoami env printenv export unset source . set sleep true false test [ diff
jq less man clear xargs tee open graphify for do done if then else fi while : exit pushd popd"""
_ROUTINE = frozenset(_ROUTINE_WORDS.split())
_CHANGES_FILES = ("cp", "mv", "mkdir", "touch", "rm", "chmod", "chown", "ln", "kill", "pkill")
_READ_ONLY_VERBS = {"status", "diff", "log", "show", "list", "ls", "ps", "logs", "branch", "view", "get", "version"}
_WITH_SUBCOMMANDS = re.compile(
    r"git|gh|npm|pnpm|yarn|bun|cargo|go|make|just|docker(-compose)?|kubectl|helm|terraform|pip3?|uv|poetry|mvnw?"
    r"|gradlew?|dotnet|bundle|rake|rails|composer|alembic|manage\.py|apt(-get)?|brew|gem|conda|deno|mix|swift|flutter"
)
_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s"'])"""
_RUNNER_OPTIONS = r"(?:(?:--(?:with|extra|group|python|project|directory|env-file|name)|-[npeuw]) +\S+ +|-\S+ +)*+"
# What only starts the program that matters.
_STARTERS = re.compile(
    rf"(?:\w+={_VALUE}*+ +|(?:time|exec|nohup) +|timeout \S+ +|(?:sudo|env|npx|bunx|uvx|xvfb-run) +{_RUNNER_OPTIONS}"
    rf"|(?:(?:uv|poetry|pipenv|pdm|hatch|conda) run|(?:bundle|pnpm) exec) +{_RUNNER_OPTIONS}"
    rf"|docker(?:[ -]compose)? (?:exec|(?<=compose )run) +{_RUNNER_OPTIONS}\S+ +"
    r"|(?:\S*/)?(?:(?:python[\d.]*|py(?: -[\d.]+)?)(?:\.exe)?(?: -[abd-ln-z])*(?: -m)?|node(?: --\S+)*"
    r"|bash|sh|ruby|tsx|ts-node) +(?!-))*"
)
_WORD = re.compile(rf"{_VALUE}+")
_VARIABLE = re.compile(r"\w+=")
_SETS_UP_SHELL = re.compile(r"(?:source|\.|unset|ulimit|(?:nvm|fnm|sdk) use|(?:conda|pyenv) (?:activate|shell)) ")
_TAKES_VALUE = re.compile(
    r"-[cCkmop]|--(?:config|rootdir|prefix|project|cwd|dir|manifest-path|env-file|settings|ignore|deselect|file|cov)"
)
_MESSAGE = re.compile(r"""\s-\w*m\s*(?:"\$\(cat <<\W*\w+\W*\n\s*([^\n]+)|"([^"\n]+)|'([^'\n]+))""")
_WRITES = re.compile(r"(?:^|[;&\n] *)(?:cat|echo|printf)\b[^;&|\n>]*(?<!\d)>>? *([\w.][\w./-]*)")


class Command(NamedTuple):
    """One program that a command line runs."""

    kind: CommandKind
    name: str  # the program with its subcommand
    targets: tuple[str, ...]  # its other arguments, without the options
    text: str  # as typed, without what stood before and after; for a commit, its message
    options: tuple[str, ...] = ()  # each with its value
    runner: str = ""  # how the program is started and spelled: `uv run pytest`
    variables: tuple[str, ...] = ()  # `NAME=value`, before it or exported in its line
    setup: tuple[str, ...] = ()  # what prepared the shell in its line, as typed: `cd`, `export`, `source`
    folder: str = "."
    hides_status: bool = False  # the line's exit code is not this command's
    joiner: str = " && "  # between the commands of a line; Windows PowerShell has no `&&`

    @property
    def spoken(self) -> str:
        """Its name as it is typed: `npm run build`, and not `npm build`."""
        found = re.search(r"(?: \S+)? ".join(map(re.escape, self.name.split())), self.text)
        return found[0] if found else self.name

    @property
    def in_full(self) -> str:
        """What to type to run it in the same way."""
        return self.joiner.join([*self.setup, self.text])

    @property
    def is_check(self) -> bool:
        """Whether it tests, builds or lints, so that its targets only choose a part of the whole."""
        program, *verb = self.name.split() or [""]
        return self.kind == "run" and ShellStep(program, verb, [], is_piped=False).is_check


def commands_of(observation: Observation) -> tuple[Command, ...]:
    """Return the commands of a shell call that are not routine."""
    return commands_in(observation.subject, observation.tool) if observation.tool in SHELL_TOOLS else ()


def files_changed_by(observation: Observation) -> list[str]:
    """Return the files that a call wrote, with an edit tool or from the shell."""
    if observation.failed:
        return []
    if observation.tool in EDIT_TOOLS:
        return [observation.subject]
    return files_written_by(observation.subject, observation.tool) if observation.tool in SHELL_TOOLS else []


def files_written_by(line: str, tool: str = "Bash") -> list[str]:
    """Return the project's files into which a command line puts text, as `cat > notes.txt` does."""
    if tool == "PowerShell":
        from graphify.agent.observations.powershell_runs import files_written_in_powershell

        return files_written_in_powershell(line)
    return _WRITES.findall(_without_quoted(line).partition("\n")[0])


@lru_cache(maxsize=4096)
def commands_in(line: str, tool: str = "Bash") -> tuple[Command, ...]:
    """Return the commands of a command line that are not routine."""
    if tool == "PowerShell":
        from graphify.agent.observations.powershell_runs import commands_in_powershell_line

        return commands_in_powershell_line(line)
    line = line.replace("\\\n", " ")
    bare, _, script = _without_quoted(line).partition("<<")
    found = []
    setup: list[str] = []
    exported: list[str] = []
    folder = "."
    for part in re.finditer(r"(?:[^;&|\n()]|(?<=>)&|&(?=>))+", bare):
        text = _without_redirects(line[part.start() : part.end()], part[0])
        program, *arguments = _WORD.findall(text) or [""]
        if program == "cd" and arguments:
            folder = os.path.normpath(os.path.join(folder, arguments[0].strip("\"'")))
            setup += [text] if arguments != ["."] else []
        elif program == "export":
            exported += arguments
            setup.append(text)
        elif _SETS_UP_SHELL.match(text):
            setup.append(text)
        elif (command := command_of(text, line)).kind != "routine":
            is_given_script = bool(script) and part.end() == len(bare)
            command = command._replace(
                targets=(*command.targets, line[len(bare) :]) if is_given_script else command.targets,
                variables=(*exported, *command.variables),
                setup=tuple(setup),
                folder=folder,
                hides_status=hides_status(bare[: part.start()], bare[part.end() :]),
            )
            found.append(command)
    if not found:  # the shell may keep it for the next call
        return tuple(Command("setup", text.split()[0], (), text) for text in setup if not text.startswith("cd "))
    return tuple(found)


def _without_quoted(line: str) -> str:
    return re.sub(r""""[^"]*"|'[^']*'""", lambda quoted: "_" * len(quoted[0]), line)


def _without_redirects(text: str, bare: str) -> str:
    for redirect in reversed(list(re.finditer(r"(?:(?<!\S)[\d&])?>+\s*\S+", bare))):
        text = text[: redirect.start()].rstrip() + text[redirect.end() :]
    return text.strip()


def hides_status(before: str, after: str) -> bool:
    """Only `&&` hands a failure on to the end of the line, and a pipe does with `pipefail`."""
    operators = set(re.findall(r"&&|\|\||(?<!>)&(?!>)|[;|\n]", after.rstrip("; \n")))
    return bool(operators - {"&&", "|" if "pipefail" in before else "&&"})


def command_of(text: str, line: str) -> Command:
    """Read one command of a line, which has no redirects."""
    started = _STARTERS.match(text)
    starters = _WORD.findall(started[0]) if started else []
    program, *arguments = _WORD.findall(text[started.end() if started else 0 :]) or ["true"]
    name = re.sub(r"\.(?:exe|cmd|bat)$", "", os.path.basename(program))
    options, plain = _options_and_targets(arguments)
    if name in _CHANGES_FILES:  # their options take no values
        plain = [word.strip("\"'") for word in arguments if not word.startswith("-")]
    verb = ""
    if _WITH_SUBCOMMANDS.fullmatch(name) and plain:
        if plain[0] in ("run", "compose", "pip") and len(plain) > 1 and name != "go":
            plain = plain[1:]
        verb, *plain = plain
    kind = _kind(name, verb, plain, arguments)
    if kind == "run" and (name, verb) == ("git", "commit") and (message := _MESSAGE.search(line)):
        kind = "commit"
        text = message[message.lastindex or 0]
    runner = " ".join(word for word in [*starters, program] if not _VARIABLE.match(word))
    return Command(
        kind=kind,
        name=f"{name} {verb}".strip(),
        targets=tuple(plain),
        text=text,
        options=tuple(options),
        runner=re.sub(r"^(?:(?:time|exec|nohup|env|timeout \S+) )+", "", runner),
        variables=tuple(filter(_VARIABLE.match, starters)),
    )


def _options_and_targets(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Which options take a value is mostly unknown, so a number or a setting after one is taken for its value."""
    options: list[str] = []
    targets = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        bare = word.strip("\"'")
        follows_option = before.startswith("-") and before != "--" and "=" not in before
        is_script = before in ("-c", "-e") and word != bare
        is_setting = bare.isdecimal() or bare in ("auto", "short", "long", "line", "no", "true", "false")
        is_value = _TAKES_VALUE.fullmatch(before) or is_setting
        if word.startswith("-"):
            options += [word] if word != "--" else []
        elif follows_option and is_value and not is_script:
            options[-1] += f" {word}"
        else:
            targets.append(bare)
    return options, targets


def _kind(name: str, verb: str, targets: list[str], arguments: list[str]) -> CommandKind:
    if name in _CHANGES_FILES or (name == "sed" and "-i" in arguments) or (name == "find" and "-delete" in arguments):
        return "repair"
    if name in _ROUTINE or "=" in name or verb in _READ_ONLY_VERBS or {"--version", "--help"}.intersection(arguments):
        return "routine"
    if (name, verb) == ("git", "add"):
        return "routine"
    if name == "git" and verb in ("checkout", "switch", "stash", "fetch", "pull"):
        return "repair"
    names_packages = targets and not {"-r", "-e", "."}.intersection(arguments)
    if verb in ("add", "install", "i", "require") and names_packages and name not in ("make", "mvn", "helm"):
        return "install"
    return "run"
