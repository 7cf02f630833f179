"""Judge a shell script by each program that it starts."""

from collections.abc import Sequence

from graphify.claude.guardrails.databases import drop_refusal
from graphify.claude.guardrails.docker import volume_refusal
from graphify.claude.guardrails.files import file_refusal
from graphify.claude.guardrails.git import push_refusal
from graphify.claude.guardrails.programs import programs_in
from graphify.claude.guardrails.services import stop_refusal
from graphify.claude.guardrails.shell import TooInvolvedError

_MAX_PROGRAMS = 5000
_MAX_READ = 1_000_000  # characters, since a prefix, a pipe or a variable has the same ones read again
_TOO_INVOLVED = (
    "the command is too long or too deeply nested to be checked. Split it up, and write long texts with the Write tool."
)


def script_refusal(script: str, cwd: str, services: Sequence[str]) -> str | None:
    read = 0
    try:
        for number, program in enumerate(programs_in(script, cwd)):
            read += sum(map(len, program.arguments)) + len(program.arguments) + len(program.command.given)
            if number == _MAX_PROGRAMS or read > _MAX_READ:
                return _TOO_INVOLVED
            name, arguments = program.name, program.arguments
            if reason := (
                file_refusal(program)
                or push_refusal(name, arguments)
                or volume_refusal(name, arguments)
                or drop_refusal(name, arguments, program.command)
                or stop_refusal(name, arguments, services)
            ):
                return reason
    except TooInvolvedError:
        return _TOO_INVOLVED
    return None
