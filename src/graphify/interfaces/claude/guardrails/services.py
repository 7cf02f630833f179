"""Deny removing containers' volumes, and stopping the services that the user has listed."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from graphify.support.decisions import Decision
from graphify.support.shell import Program, split, subcommand

_DOCKER_OPTIONS = "-H -c -l --host --context --config --log-level"
_COMPOSE_OPTIONS = "-f -p --file --project-name --project-directory --profile --env-file --ansi --progress --parallel"
_STOPPING = {
    "launchctl": ("unload", "stop", "bootout", "remove", "disable", "kill"),
    "systemctl": ("stop", "disable", "mask", "kill"),
    "brew": ("stop", "kill", "unload", "terminate"),
    "service": ("stop",),
}
_SERVICE_OPTIONS = {"systemctl": "-H -M -s -t -p --host --machine --signal --type"}


def volume_decision(program: Program) -> Decision | None:
    """Deny a command of Docker or its like that removes volumes."""
    if not _removes_volumes(
        ["compose", *program.arguments] if program.name.endswith("-compose") else program.arguments
    ):
        return None
    return Decision(
        "deny",
        "this removes Docker volumes, and the data in them cannot be brought back. Stop or remove the containers"
        " without -v or --volumes. If a volume must go, give the user the command to run.",
    )


def _removes_volumes(arguments: list[str]) -> bool:
    group, rest = subcommand(arguments, _DOCKER_OPTIONS)
    action = group
    if group in ("volume", "compose", "system", "container"):
        action, rest = subcommand(rest, f"{_DOCKER_OPTIONS} {_COMPOSE_OPTIONS}")
    options = split(rest, "-t")[0]
    if "--help" in options or "--dry-run" in arguments:
        return False
    if group == "volume":
        return action in ("rm", "remove", "prune")
    with_volumes = any(options.get(name, "false") != "false" for name in ("-v", "--volumes", "--volume"))
    return with_volumes and action in ("down", "rm", "remove", "prune")


def stop_decision(program: Program, services: Sequence[str]) -> Decision | None:
    """Deny a service manager's command that stops one of these services."""
    name = program.name
    options, words = split(program.arguments, _SERVICE_OPTIONS.get(name, ""))
    if name == "brew":
        if words[:1] != ["services"]:
            return None
        words = [*words[1:], "*"] if "--all" in options else words[1:]
    elif name == "service":  # the action comes last
        words = words[1::-1]
    if not words or words[0] not in _STOPPING[name]:
        return None
    for service in services:
        listed = _bare(service)
        for named in map(_bare, words[1:]):
            if fnmatchcase(named, listed) or fnmatchcase(listed, named) or named.partition("@")[0] == listed:
                return Decision(
                    "deny",
                    f"{service} is one of the user's protected services, and must keep running. It may be restarted."
                    " If it must stop, give the user the command to run.",
                )
    return None


def _bare(name: str) -> str:
    """Return the service's name in a unit, a launchd target such as `gui/501/label`, or a plist's path."""
    name = name.rpartition("/")[2].lower().removeprefix("homebrew.mxcl.")
    stem, _, ending = name.rpartition(".")
    return stem if ending in ("plist", "service", "socket", "timer") else name
