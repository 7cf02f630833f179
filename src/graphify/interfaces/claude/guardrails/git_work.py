"""Ask before git discards uncommitted or unpushed work, but only if there is some."""

import os
from collections.abc import Callable, Iterator

from graphify.interfaces.claude.guardrails.context import Context
from graphify.interfaces.claude.guardrails.git_repository import GitCall, Repository, listed
from graphify.interfaces.claude.guardrails.git_saves import is_stashing, keeps_commits, saves_changes
from graphify.interfaces.claude.guardrails.paths import absolute, is_within, resolved, without_braces
from graphify.support.credentials import is_credential_file
from graphify.support.decisions import Decision
from graphify.support.shell import Program, has, split, values

Losses = Iterator[str]
_DATABASE_FILES = (".db", ".sqlite", ".sqlite3", ".tfstate")  # ignored, and yet no build makes them again


def discard_decision(program: Program, earlier: list[Program], context: Context) -> Decision | None:
    """Ask if the git command would lose work, and say which."""
    call = GitCall(program, context)
    if "--help" in call.words or "-h" in call.words:
        return None
    losses = list(_CHECKS[call.action](call, earlier))
    if not losses:
        return None
    return Decision("ask", f"in {call.repository.folder[-200:]}, this would discard {'; and '.join(losses[:5])}.")


def _reset(call: GitCall, earlier: list[Program]) -> Losses:
    options, operands = split(call.words)
    if "--hard" in options:
        yield from _changes(call, earlier)
        if operands:
            yield from _commits(call, earlier, call.branch(earlier) or "HEAD", kept=operands[0])


def _checkout(call: GitCall, earlier: list[Program]) -> Losses:
    options, operands = split(call.words, "-b -B --orphan --conflict")
    if has(options, "-p --patch --ours --theirs -m --merge --conflict"):  # choosing hunks, or resolving a conflict
        return
    if "-B" in options:
        yield from _commits(call, earlier, options["-B"], kept=[*operands, "HEAD"][0])
    is_forced = has(options, "-f --force")
    if "--" in call.words:
        paths = call.words[call.words.index("--") + 1 :]
        has_source = len(operands) > len(paths)
    elif has(options, "-b -B --orphan") or not (is_forced or _may_name_files(call, operands)):
        paths, has_source = [], False
    else:
        has_source = bool(operands and call.repository.commit(operands[0]))
        paths = operands[1:] if has_source else operands
    if is_forced and not ("--" in call.words or _may_name_files(call, paths)):
        yield from _changes(call, earlier)
    elif paths or _is_fed(call):
        yield from _changes(call, earlier, paths, staged=has_source)


def _may_name_files(call: GitCall, words: list[str]) -> bool:
    """Tell `checkout src/a.py` from `checkout main` without starting git."""
    if len(words) != 1:
        return bool(words)
    is_pattern = words[0].startswith(":") or any(mark in words[0] for mark in "*?[,")
    return is_pattern or os.path.lexists(absolute(words[0], call.repository.folder))


def _restore(call: GitCall, earlier: list[Program]) -> Losses:
    options, paths = split(call.words, "-s --source --conflict")
    is_staged = has(options, "-S --staged")
    if has(options, "-p --patch --ours --theirs -m --merge") or (is_staged and not has(options, "-W --worktree")):
        return
    yield from _changes(call, earlier, paths, staged=is_staged)


def _switch(call: GitCall, earlier: list[Program]) -> Losses:
    options, operands = split(call.words, "-c -C --create --force-create --orphan")
    if has(options, "-f --force --discard-changes"):
        yield from _changes(call, earlier)
    for branch in values(options, "-C --force-create"):
        yield from _commits(call, earlier, branch, kept=[*operands, "HEAD"][0])


def _rm(call: GitCall, earlier: list[Program]) -> Losses:
    options, paths = split(call.words)
    if has(options, "-f --force") and not has(options, "--cached -n --dry-run"):
        yield from _changes(call, earlier, paths)


def _clean(call: GitCall, earlier: list[Program]) -> Losses:
    options, paths = split(call.words, "-e --exclude")
    if has(options, "-n --dry-run -i --interactive") or not has(options, "-f --force"):
        return
    repository = call.repository
    spared = [f"--exclude={pattern}" for pattern in _spared(call.words)]
    files = []
    if "-X" not in options and not saves_changes(call, earlier, untracked=True):
        files = repository.untracked(_known(paths), options=spared)
    if has(options, "-x -X"):
        ignored = repository.untracked(_known(paths), options=["--ignored"])
        if spared and "-x" in options:
            kept = repository.ask("ls-files", "-z", "--others", "--ignored", "--directory", *spared)
            ignored = sorted(set(ignored) - set(kept))
        files += [file for file in ignored if _is_precious(absolute(file, repository.folder), repository.context)]
    if "-d" not in options and not paths:
        files = [file for file in files if not file.endswith("/")]
    if files:
        yield f"files that git does not track: {listed(files)}"


def _spared(words: list[str]) -> list[str]:
    """Return the pattern of every `-e`, which may be given many times."""
    pairs = (split(words[at : at + 2], "-e --exclude", mixed=False)[0] for at in range(len(words)))
    return sorted({pattern for options in pairs for pattern in values(options, "-e --exclude") if pattern})


def _is_precious(path: str, context: Context) -> bool:
    """Most of what is ignored can be built again. Credentials, databases and the vault cannot."""
    if is_credential_file(path) or path.endswith(_DATABASE_FILES):
        return True
    vault = context.find_vault()
    return bool(vault and is_within(str(vault), resolved(path)))


def _stash(call: GitCall, earlier: list[Program]) -> Losses:
    action, *named = split(call.words)[1] or [""]
    if action not in ("drop", "clear"):
        return
    before = [other for other in call.after(earlier) if other.action == "stash"]
    if action == "drop" and any(other.words[:1] == ["apply"] for other in before):
        return
    if any(map(is_stashing, before)) and (files := call.repository.changed()):
        yield f"the changes that it has just stashed, to {listed(files)}"
    stashes = [line.split(" ", 1) for line in call.repository.ask("stash", "list", "--format=%H %gs")]
    if action == "drop":
        number = "".join(filter(str.isdecimal, "".join(named)))[:9]
        stashes = stashes[int(number or 0) :][:1]
    if lost := [f"“{subject}”" for commit, subject in stashes if not _is_applied(call.repository, commit)]:
        yield f"stashed work: {listed(lost)}"


def _is_applied(repository: Repository, stash: str) -> bool:
    """Whether the working tree already has all that the stash holds."""
    if not repository.differing(f"{stash}^", stash).isdisjoint(repository.differing(stash)):
        return False
    root = "".join(repository.ask("rev-parse", "--show-toplevel"))
    untracked = repository.ask("ls-tree", "-r", "-z", "--name-only", "--full-tree", f"{stash}^3")
    return all(os.path.lexists(os.path.join(root, file)) for file in untracked)


def _worktree(call: GitCall, _earlier: list[Program]) -> Losses:
    options, operands = split(call.words)
    if operands[:1] != ["remove"] or len(operands) < 2 or not has(options, "-f --force"):
        return
    folder = absolute(operands[1], call.repository.folder)
    if not os.path.exists(os.path.join(folder, ".git")):  # git also takes the end of a worktree's path
        lines = call.repository.ask("worktree", "list", "--porcelain")
        known = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        folder = next((path for path in known if path.endswith(f"/{operands[1]}")), "")
    worktree = Repository(folder, call.repository.context)
    if files := worktree.changed() + worktree.untracked():
        yield f"uncommitted work in the worktree {folder[-200:]}: {listed(files)}"


def _branch(call: GitCall, earlier: list[Program]) -> Losses:
    options, names = split(call.words)
    if has(options, "-r --remotes") or not has(options, "-D -f --force -M"):
        return
    if has(options, "-D -d --delete"):
        if _is_fed(call) or _known(names) != names:
            if any("--merged" in other.words for other in call.after(earlier)):
                return
            names = call.repository.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        names = without_braces(names)
        for name in names:
            yield from _commits(call, earlier, name, going=names)
    elif names and has(options, "-M -m --move"):
        yield from _commits(call, earlier, names[-1], kept=names[0] if len(names) > 1 else "HEAD")
    elif names:
        yield from _commits(call, earlier, names[0], kept=[*names, "HEAD"][1])


def _changes(call: GitCall, earlier: list[Program], paths: list[str] | None = None, *, staged: bool = True) -> Losses:
    if saves_changes(call, earlier):
        return
    unstages = any(other.action in ("reset", "restore") for other in call.after(earlier))
    if files := call.repository.changed(_known(paths or []), staged=staged or unstages):
        yield f"uncommitted changes to {listed(files)}"


def _commits(
    call: GitCall, earlier: list[Program], branch: str, *, kept: str = "HEAD", going: list[str] | None = None
) -> Losses:
    """Yield the commits that are lost when a branch is deleted, or moved to `kept`."""
    before = call.after(earlier)
    if any(keeps_commits(other, branch) for other in before):
        return
    if call.action == "reset" and kept != "HEAD" and any(other.action == "commit" for other in before):
        yield "the commit that it has just made"
    if kept.startswith(("HEAD", "@")) and any(other.action in ("checkout", "switch") for other in before):
        kept = (call.branch(earlier) or "HEAD") + kept.removeprefix("HEAD")
    if subjects := call.repository.commits_only_on(branch, going=going or [branch], kept=kept):
        yield f"commits of {branch[:100]} that are neither pushed nor merged: {listed(subjects)}"


def _is_fed(call: GitCall) -> bool:
    """Whether `xargs` adds words to the command."""
    return "xargs" in call.program.command.words


def _known(paths: list[str]) -> list[str]:
    """Return the paths, or none, which stands for all, if one is known only when the command runs."""
    return [] if any("$" in path or path == "{}" for path in paths) else without_braces(paths)


_CHECKS: dict[str, Callable[[GitCall, list[Program]], Losses]] = {
    "reset": _reset,
    "checkout": _checkout,
    "restore": _restore,
    "switch": _switch,
    "rm": _rm,
    "clean": _clean,
    "stash": _stash,
    "worktree": _worktree,
    "branch": _branch,
}
