"""Forced pushes, and the files that git is told to change."""

from graphify.claude.guardrails.options import has, split, subcommand

_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"


def changed_by_git(arguments: list[str]) -> list[str]:
    action, rest = subcommand(arguments, _OPTIONS)
    options, operands = split(rest, "-s --source")
    if action == "checkout" and "--" in rest:  # without it, the word may be a branch
        return rest[rest.index("--") + 1 :]
    only_in_index = has(options, "--cached -S --staged") and not has(options, "-W --worktree")
    return operands if action in ("rm", "mv", "restore") and not only_in_index else []


def push_refusal(name: str, arguments: list[str]) -> str | None:
    if name != "git":
        return None
    action, rest = subcommand(arguments, _OPTIONS)
    options, operands = split(rest, "-o --push-option --repo --receive-pack --exec")
    forced = has(options, "-f --force --force-with-lease --mirror") or any(word.startswith("+") for word in operands)
    if action == "push" and forced:
        return (
            "a forced push can overwrite commits on the remote. Push without force, after merging the remote's changes"
            " or to a new branch. If history must be rewritten, give the user the command to run."
        )
    return None
