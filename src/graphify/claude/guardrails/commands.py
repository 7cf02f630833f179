"""Judge a shell script by each program that it starts."""

from collections.abc import Sequence

from graphify.claude.guardrails.databases import drop_refusal
from graphify.claude.guardrails.docker import volume_refusal
from graphify.claude.guardrails.files import file_refusal
from graphify.claude.guardrails.git import push_refusal
from graphify.claude.guardrails.programs import programs_in
from graphify.claude.guardrails.services import stop_refusal
from graphify.claude.guardrails.shell import TooInvolvedError

_MAX_CHARACTERS = 200_000
_MAX_PROGRAMS = 5000
_TOO_INVOLVED = (
    "the command is too long or too deeply nested to be checked. Split it up, and write long texts with the Write tool."
)


def script_refusal(script: str, cwd: str, services: Sequence[str]) -> str | None:
    if len(script) > _MAX_CHARACTERS:
        return _TOO_INVOLVED
    try:
        for number, program in enumerate(programs_in(script, cwd)):
            if number == _MAX_PROGRAMS:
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
