"""Tell one repository from another. What is stored are keys: digests of an address or a path, which may be private."""

import os
import re
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL in every hook
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

_REMOTE = re.compile(r'^\s*\[remote "([^"\n]+)"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)
_CLONED_FROM = re.compile(r"\tclone: from (.+)")


class RepositoryIdentity:
    """Identifies the repository, or plain folder, at `root`. A worktree counts as its main checkout.

    Git's files are read directly: git may be missing, and starting it takes longer than all the rest.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self.git = _common_git_folder(root) if (root / ".git").exists() else None
        self.main = root
        if self.git:
            self.main = self.git.parent if self.git.name in (".git", ".bare") else self.git
        self.path_key = _key("path", str(self.main))

    @cached_property
    def remote_key(self) -> str | None:
        """The key of `origin`, else of the first remote. Others, such as a template's, may be shared by strangers."""
        remotes = dict(_REMOTE.findall(read_or_empty(self.git / "config"))) if self.git else {}
        address = remotes.get("origin") or next(iter(remotes.values()), None)
        return _url_key(address) if address else None

    @cached_property
    def clone_key(self) -> str | None:
        """The key of this `.git` folder, from the time of a file that git writes once, at `init` or `clone`."""
        with suppress(OSError):
            if self.git:
                return _key("clone", f"{self.main} {(self.git / 'description').stat().st_mtime_ns}")
        return None

    @cached_property
    def root_commit_key(self) -> str | None:
        """The key of the first commit. It takes a run of git, so it is the last resort."""
        if not self.git:
            return None
        from graphify.support.git import ask_git

        commits = (ask_git(self._root, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or "").split()
        return _key("root", commits[0]) if commits else None

    def keys_to_store(self, stored: Collection[str] = ()) -> list[str]:
        """Return the stored keys plus those that will identify this repository later."""
        keys = {*stored, self.path_key, self.remote_key, self.clone_key}
        if not self.remote_key and not has_key(stored, "root"):
            keys.add(self.root_commit_key)
        return sorted(key for key in keys if key)

    def matches(self, stored: Collection[str]) -> bool:
        """Whether the keys were stored for this repository. A path alone counts only if nothing speaks against it."""
        if self.remote_key in stored:
            return True
        if self.path_key not in stored:
            return False
        if self.clone_key in stored:  # whatever became of its remote
            return True
        if self._cloned_from_key in stored:
            return True
        if self.remote_key and has_key(stored, "remote"):  # even with one root commit, as two made from a template have
            return False
        if has_key(stored, "root"):  # as after a restore from a backup
            return self.root_commit_key in stored
        return not (has_key(stored, "remote") or has_key(stored, "clone") or self._cloned_from_key)

    @cached_property
    def _cloned_from_key(self) -> str | None:
        """The key of the original remote, which the reflog's first line names."""
        with suppress(OSError):
            if self.git:
                with (self.git / "logs" / "HEAD").open("rb") as log:
                    found = _CLONED_FROM.search(os.fsdecode(log.readline()))
                return _url_key(found[1]) if found else None
        return None


def has_key(keys: Collection[str], kind: str) -> bool:
    """Whether one of the keys is of this kind, such as `remote`."""
    return any(key.startswith(f"{kind}-") for key in keys)


def _common_git_folder(root: Path) -> Path:
    git = root / ".git"
    if pointer := read_or_empty(git).removeprefix("gitdir:").strip():
        git = root / pointer
    return Path(os.path.realpath(git / read_or_empty(git / "commondir").strip()))


def _url_key(address: str) -> str:
    """Return a key that is the same by SSH or HTTPS, with or without credentials."""
    plain = re.sub(r"^(?:\w[\w+]*://)?(?:[^/]*@)?([^/:]+)(?::\d+(?=/))?[:/]+", r"\1/", address.strip())
    return _key("remote", plain.lower().rstrip("/").removesuffix(".git"))


def _key(kind: str, value: str) -> str:
    return f"{kind}-{blake2b(os.fsencode(value), digest_size=6).hexdigest()}"


def read_or_empty(file: Path) -> str:
    """Return a file's text, or an empty string if it cannot be read."""
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""
