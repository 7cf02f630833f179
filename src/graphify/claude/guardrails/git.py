"""Forced pushes."""

from graphify.claude.guardrails.options import has, split, subcommand


def git_subcommand(arguments: list[str]) -> tuple[str, list[str]]:
    return subcommand(arguments, "-C -c --git-dir --work-tree --namespace --config-env")


def push_refusal(name: str, arguments: list[str]) -> str | None:
    if name != "git":
        return None
    action, rest = git_subcommand(arguments)
    options, operands = split(rest, "-o --push-option --repo --receive-pack --exec")
    forced = has(options, "-f --force --force-with-lease --mirror") or any(word.startswith("+") for word in operands)
    if action == "push" and forced:
        return (
            "a forced push can overwrite commits on the remote. Push without force, after merging the remote's changes"
            " or to a new branch. If history must be rewritten, give the user the command to run."
        )
    return None
