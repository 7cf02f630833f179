"""Judge a shell script by handing each of its programs to the checks for that kind."""

from graphify.interfaces.claude.guardrails.context import Context, TooSlowError
from graphify.interfaces.claude.guardrails.infrastructure import teardown_decision
from graphify.interfaces.claude.guardrails.paths import ALLOW_LIST_NAME, CHANGES_ALLOW_LIST, write_decision
from graphify.interfaces.claude.guardrails.writes import changed_files
from graphify.support.decisions import Decision, Shell, strictest
from graphify.support.shell import (
    DATABASE_CLIENTS,
    DOCKERS,
    GIT_OPTIONS,
    Program,
    TooComplexError,
    programs_in,
    subcommand,
)

_MAX_PROGRAMS = 5000
_MAX_READ = 1_000_000  # characters, since a prefix, a pipe or a variable has the same ones read again
_MAX_REASONS = 5
_TOO_COMPLEX = (
    "the command is too long or too deeply nested to be checked. Split it up, and write long texts with the Write tool."
)
_REMOVERS = ("rm", "rimraf", "find", "rsync")
_DISCARDING = ("reset", "checkout", "restore", "switch", "clean", "rm", "stash", "worktree", "branch")
_SERVICE_MANAGERS = ("launchctl", "systemctl", "brew", "service")
_INTERPRETERS = ("python", "node", "ruby", "perl")


def script_decision(script: str, context: Context, *, shell: Shell) -> Decision | None:
    """Return the strictest decision on any of a script's programs, or None if it may run."""
    decisions: list[Decision] = []
    earlier: list[Program] = []
    read = 0
    try:
        for program in programs_in(script, context.cwd, shell=shell):
            read += sum(map(len, program.arguments)) + len(program.arguments) + len(program.command.given)
            if len(earlier) == _MAX_PROGRAMS or read > _MAX_READ:
                raise TooComplexError
            if decision := _program_decision(program, earlier, context):
                if decision.action == "deny":
                    return decision
                decisions.append(decision)
            earlier.append(program)
    except TooComplexError:
        return Decision("deny", _TOO_COMPLEX)
    return strictest(decisions[:_MAX_REASONS])


def _program_decision(program: Program, earlier: list[Program], context: Context) -> Decision | None:
    files = [write_decision(path, program.command.cwd) for path in program.command.written]
    files += [write_decision(path, program.cwd) for path in changed_files(program, earlier) if path]
    if program.name in _REMOVERS:
        from graphify.interfaces.claude.guardrails.removals import home_decision

        if erases_home := home_decision(program):
            return erases_home
    try:
        harm = _harm(program, earlier, context)
    except TooSlowError:
        harm = Decision("ask", "this may discard work, and git took too long to say whether there is any.")
    decisions = [decision for decision in (*files, harm) if decision]
    if decisions:
        from graphify.interfaces.claude.guardrails.allow_list import is_allowed

        if is_allowed(program):
            decisions = [decision for decision in decisions if decision.reason == CHANGES_ALLOW_LIST]
    return strictest([*decisions, _loosens_guardrails(program)])


def _harm(program: Program, earlier: list[Program], context: Context) -> Decision | None:
    name = program.name
    git_action = subcommand(program.arguments, GIT_OPTIONS)[0] if name == "git" else ""
    if git_action == "push":
        from graphify.interfaces.claude.guardrails.git_pushes import push_decision

        return push_decision(program, earlier, context)
    if git_action in _DISCARDING:
        from graphify.interfaces.claude.guardrails.git_work import discard_decision

        return discard_decision(program, earlier, context)
    if name in _REMOVERS:
        from graphify.interfaces.claude.guardrails.removals import removal_decision

        return removal_decision(program, context)
    if name in DATABASE_CLIENTS:
        from graphify.interfaces.claude.guardrails.databases import drop_decision

        return drop_decision(program)
    if name in _SERVICE_MANAGERS:
        from graphify.interfaces.claude.guardrails.services import stop_decision

        return stop_decision(program, context.services)
    if name in DOCKERS:
        from graphify.interfaces.claude.guardrails.services import volume_decision

        return volume_decision(program) or teardown_decision(program, earlier)
    return teardown_decision(program, earlier)


def _loosens_guardrails(program: Program) -> Decision | None:
    """Ask before the agent allows itself a command or turns the guardrails off. No allow list covers that."""
    arguments = program.arguments
    is_interpreter = program.name.startswith(_INTERPRETERS) or program.name == "py"
    if is_interpreter and any(ALLOW_LIST_NAME in text for text in (*arguments, program.command.given)):
        return Decision("ask", CHANGES_ALLOW_LIST)
    if not (program.name.startswith("graphify") or (is_interpreter and {"graphify", "-mgraphify"} & set(arguments))):
        return None
    if "--help" in arguments[: arguments.index("--") if "--" in arguments else None]:
        return None
    if "allow" in arguments and "add" in arguments[arguments.index("allow") :]:
        return Decision("ask", CHANGES_ALLOW_LIST)
    turns_off = any(word.startswith(("--no-g", "--un")) for word in arguments)  # options may be abbreviated
    if "setup" in arguments and turns_off and "--dry-run" not in arguments:
        return Decision("ask", "this would turn the guardrails off, which is yours to decide.")
    return None
