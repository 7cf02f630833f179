"""Removal of Docker volumes."""

from graphify.claude.guardrails.options import split, subcommand

DOCKERS = ("docker", "podman", "nerdctl", "docker-compose", "podman-compose")
_OPTIONS = "-H -c -l --host --context --config --log-level"
_COMPOSE_OPTIONS = (
    f"{_OPTIONS} -f -p --file --project-name --project-directory --profile --env-file --ansi --progress --parallel"
)


def volume_refusal(name: str, arguments: list[str]) -> str | None:
    if name in DOCKERS and _removes_volumes(["compose", *arguments] if name.endswith("-compose") else arguments):
        return (
            "this removes Docker volumes, and the data in them cannot be brought back. Stop or remove the containers"
            " without -v or --volumes. If a volume must go, give the user the command to run."
        )
    return None


def _removes_volumes(arguments: list[str]) -> bool:
    group, rest = subcommand(arguments, _OPTIONS)
    action = group
    if group in ("volume", "compose", "system", "container"):
        action, rest = subcommand(rest, _COMPOSE_OPTIONS)
    options = split(rest, "-t")[0]
    if "--help" in options:
        return False
    if group == "volume":
        return action in ("rm", "remove", "prune")
    with_volumes = any(options.get(name, "false") != "false" for name in ("-v", "--volumes", "--volume"))
    return with_volumes and action in ("down", "rm", "remove", "prune")
