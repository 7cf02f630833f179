"""Ask git what a repository holds that is kept nowhere else. Every question only reads."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from graphify.interfaces.claude.guardrails.context import Context, TooSlowError
from graphify.interfaces.claude.guardrails.paths import absolute, checkout_of
from graphify.support.shell import GIT_OPTIONS, Program, split

_NAMED = 3  # files or commits in a reason
_MAX_NAME = 80


class Repository:
    """The repository at a folder. If there is none, every answer is empty."""

    def __init__(self, folder: str, context: Context, *, location: Sequence[str] = ()) -> None:
        self.folder = folder
        self.context = context
        self._location = location  # `--git-dir` and `--work-tree`

    def ask(self, *arguments: str) -> list[str]:
        """Return the lines that git prints, or with `-z` its entries."""
        if not os.path.isdir(self.folder):
            return []
        from graphify.support.git import ask_git

        seconds = self.context.deadline - time.monotonic()
        try:
            output = ask_git(Path(self.folder), *self._location, *arguments, timeout=seconds) if seconds > 0 else None
        except ValueError:  # a word that no program can be given, such as one with a NUL
            return []
        if output is None and time.monotonic() >= self.context.deadline:
            raise TooSlowError
        return [entry for entry in (output or "").split("\0" if "-z" in arguments else "\n") if entry]

    def commit(self, revision: str) -> str:
        """Return the commit that a word names, or "". Only such ids are passed on, so no word can act as an option."""
        return "".join(self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"))

    def branch(self) -> str:
        """Return the branch that is checked out, or ""."""
        return "".join(self.ask("branch", "--show-current"))

    def changed(self, paths: Sequence[str] = (), *, staged: bool = True) -> list[str]:
        """Return the files with uncommitted changes, or only unstaged ones. A deleted file has nothing to lose."""
        entries = self.ask("status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--", *paths)
        return [entry[3:] for entry in entries if set(entry[:2] if staged else entry[1]) & set("MATU")]

    def untracked(self, paths: Sequence[str] = (), *, options: Sequence[str] = ()) -> list[str]:
        """Return the untracked files that are not ignored. A folder that has only such files ends in a slash."""
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
        return self.ask(*listing, *options, "--", *paths)

    def commits_only_on(self, tip: str, *, going: Sequence[str], kept: str = "HEAD") -> list[str]:
        """Return the subjects of the commits up to `tip` that nothing holds once the branches `going` are gone."""
        if not (tip := self.commit(tip)):
            return []
        keepers = [commit for commit in (self.commit(kept),) if commit]
        others = [*(f"--exclude={branch}" for branch in going), "--branches", "--remotes", "--tags"]
        subjects = self.ask(
            "log", "--no-show-signature", "--no-merges", "--format=“%s”", tip, "--not", *others, *keepers, "--"
        )
        if subjects and any(self._has_changes_of(tip, other) for other in (*keepers, "refs/remotes/origin/HEAD")):
            return []
        return subjects

    def differing(self, *revisions: str) -> set[str]:
        """Return the files that differ between two commits, or between one and the working tree."""
        return set(self.ask("diff", "--name-only", "-z", "--no-renames", "--no-relative", *revisions, "--"))

    def _has_changes_of(self, tip: str, other: str) -> bool:
        """Whether the work up to `tip` reached another commit by a squash or a rebase."""
        touched = self.differing(f"{other}...{tip}")
        if not touched:
            return False
        if touched.isdisjoint(self.differing(other, tip)):
            return True
        marks = {line[0] for line in self.ask("cherry", other, tip)}
        return marks == {"-"}


class GitCall:
    """A git command: its action, the words after that, and the repository that it acts on."""

    def __init__(self, program: Program, context: Context) -> None:
        options, words = split(program.arguments, GIT_OPTIONS, mixed=False)
        self.action, *self.words = words or [""]
        self.program = program
        leading = program.arguments[: len(program.arguments) - len(words)]
        folder = program.cwd
        for at, word in enumerate(leading[:-1]):
            if word == "-C":  # each one starts from the one before
                folder = absolute(leading[at + 1], folder)
        location = [f"{name}={options[name]}" for name in ("--git-dir", "--work-tree") if name in options]
        self.repository = Repository(folder, context, location=location)

    def after(self, earlier: list[Program]) -> list["GitCall"]:
        """Return the script's earlier git commands in this checkout. They have not run yet, but will have."""
        if time.monotonic() >= self.repository.context.deadline:
            raise TooSlowError
        calls = [GitCall(program, self.repository.context) for program in earlier if program.name == "git"]
        root = checkout_of(self.repository.folder)
        return [call for call in calls if checkout_of(call.repository.folder) == root]

    def branch(self, earlier: list[Program]) -> str:
        """Return the branch that will be checked out when this runs."""
        for call in reversed(self.after(earlier)):
            if call.action in ("checkout", "switch") and "--" not in call.words:
                options, operands = split(call.words, "-b -B -c -C --create")
                named = [*filter(None, options.values()), *operands]
                if named[:1] == ["-"]:
                    return "".join(self.repository.ask("rev-parse", "--abbrev-ref", "@{-1}"))
                is_file = named and os.path.lexists(absolute(named[0], call.repository.folder))
                if named and (not is_file or any(options.values()) or self.repository.commit(named[0])):
                    return named[0]
        return self.repository.branch()


def listed(names: Sequence[str]) -> str:
    """Name the first few, and count the rest."""
    shown = ", ".join("".join(filter(str.isprintable, name[:_MAX_NAME])) for name in names[:_NAMED])
    return f"{shown} and {len(names) - _NAMED} more" if len(names) > _NAMED else shown
