"""Whether a script puts work in a safe place before it discards it, as `git stash && git reset --hard` does."""

from graphify.interfaces.claude.guardrails.git_repository import GitCall
from graphify.support.shell import Program, has, split


def saves_changes(call: GitCall, earlier: list[Program], *, untracked: bool = False) -> bool:
    """Whether the script first stashes or commits all the changes, or with `untracked` all the new files."""
    is_saved = adds_all = False
    for other in call.after(earlier):
        options, operands = split(other.words, "-m --message")
        if other.action == "add":
            adds_all = adds_all or operands == ["."] or (has(options, "-A --all") and not operands)
        elif other.action == "commit":
            is_saved = is_saved or adds_all or (has(options, "-a --all") and not untracked)
        elif is_stashing(other):
            is_whole = operands[:1] == ["save"] or not (operands[1:] or has(options, "-p --patch -S --staged"))
            takes_new = adds_all or has(options, "-u --include-untracked -a --all")
            is_saved = is_saved or (is_whole and "--" not in other.words and (takes_new or not untracked))
        elif other.action == "stash" and operands[:1] == ["pop"]:
            is_saved = False
    return is_saved


def is_stashing(call: GitCall) -> bool:
    """Whether the command makes a stash."""
    return call.action == "stash" and split(call.words, "-m --message")[1][:1] in ([], ["push"], ["save"])


def keeps_commits(call: GitCall, branch: str) -> bool:
    """Whether the command merges or pushes a branch, or makes a new branch or tag as a backup."""
    options, names = split(call.words, "-m")
    if call.action in ("merge", "push"):
        return branch in names and not has(options, "-d --delete")
    if call.action in ("checkout", "switch"):
        return has(options, "-b -c") and names[1:] in ([], [branch])
    return call.action in ("branch", "tag") and bool(names) and not options and names[1:] in ([], [branch], ["HEAD"])
