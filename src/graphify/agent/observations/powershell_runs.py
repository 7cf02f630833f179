"""The commands in a PowerShell line, in the terms that `runs.py` has for Bash. Their text stays as it was typed."""

import re

from graphify.agent.observations.runs import Command, command_of, hides_status
from graphify.support.decisions import program_name
from graphify.support.windows_shells.powershell import as_bash, commands_if_readable

_REDIRECT = re.compile(r"\s+[\d*]?>(?:&\d|>?\s*\S+)(?=\s|$)(?![^'\"]*['\"])")
_ONLY_LOOKS = ("get-", "test-", "foreach-", "format-", "convert", "write-", "measure-", "compare-", "group-")


def commands_in_powershell_line(line: str) -> tuple[Command, ...]:
    """Return the commands that are not routine. What prepares the shell lasts only for its line."""
    found = []
    setup: list[str] = []
    exported: list[str] = []
    for step in commands_if_readable(line):
        start, end = step.span
        text = _REDIRECT.sub("", line[start:end]).strip()
        name = program_name(step.words[0])
        spelled = as_bash(step)
        if name == "export":
            exported += step.words[1:]
        if name in ("export", "activate", "activate.ps1"):
            setup.append(text)
        elif name in ("cd", "pushd"):
            setup.append(spelled)
        elif not name.startswith(_ONLY_LOOKS) and (command := command_of(spelled, spelled)).kind != "routine":
            command = command._replace(
                text=command.text if command.kind == "commit" else text,
                variables=tuple(exported),
                setup=tuple(setup),
                folder=step.cwd.replace("\\", "/"),
                hides_status=hides_status("", line[end:]),
                joiner="; ",
            )
            found.append(command)
    return tuple(found)


def files_written_in_powershell(line: str) -> list[str]:
    """Return the project's files into which a line puts text, as `Set-Content` does."""
    steps = [step for step in commands_if_readable(line) if step.words[0] in ("echo", "cat")]
    own_text = [step for step in steps if not step.source or step.source.words[0] in ("echo", "cat")]
    files = [file.removeprefix("./") for step in own_text for file in step.written]
    return [file for file in files if re.fullmatch(r"[\w.][\w./ -]*", file)]
