"""Tell one repository from another. What is stored are keys: digests of an address or a path, which may be private.

| Key | Stands for | Holds after |
| --- | --- | --- |
| `remote` | The address of `origin` | A clone |
| `git`, `folder` | The `.git` folder, or a plain folder, as the file system knows it | A move on its disk |
| `path`, `clone` | The path, and with it the time at which `.git` was made | A restore that keeps times |
| `root`, `start` | The first commit, and the first line of the reflog | Any restore |
"""

import os
import re
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL in every hook
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from graphify.support.encoding import losslessly_decoded
from graphify.support.file_access import open_to_read, read_bytes
from graphify.support.vault_identity.records import folder_id

Kinship = Literal["moved", "same", "clone"]

_REMOTE = r'(?m)^\s*\[remote "([^"\n]+)"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)'
_CLONED_FROM = r"\tclone: from (.+)"
_SHARED_REMOTES = ("upstream", "template")  # what unrelated projects call the one that they began from
_MAX_SOURCES = 3  # clones of clones; two repositories may also name each other


class RepositoryIdentity:
    """Identifies the repository, or plain folder, at `root`. A worktree counts as its main checkout.

    Git's files are read directly: git may be missing, and starting it takes longer than all the rest.
    """

    def __init__(self, root: Path, *, depth: int = 0) -> None:
        self.root = root
        self._depth = depth
        self.git = _common_git_folder(root) if os.path.exists(root / ".git") else None
        self.main = root
        if self.git:
            self.main = self.git.parent if self.git.name in (".git", ".bare") else self.git
        self.path_key = path_key(self.main)

    @cached_property
    def name(self) -> str:
        """The folder's name. A worktree has its main checkout's."""
        return self.main.name.removesuffix(".git") if self.git else self.main.name

    @cached_property
    def remote_key(self) -> str | None:
        """The key of `origin`, else of the first remote. A checkout on this machine is known wherever it moves."""
        if self.source:
            return self.source.key_as_remote
        return self._address_key(self._address) if self._address else None

    @cached_property
    def key_as_remote(self) -> str:
        """The `remote_key` that clones of this very checkout have."""
        return _key("remote", self.disk_key or self.clone_key or self.path_key)

    @cached_property
    def source(self) -> "RepositoryIdentity | None":
        """The checkout on this machine that `origin` names, unless another repository has taken its path."""
        folder = self._address and self._local_path(self._address)
        if not folder or self._depth >= _MAX_SOURCES:
            return None
        source = RepositoryIdentity(folder, depth=self._depth + 1)
        if not source.git or source.git == self.git:
            return None
        first_commit = self._first_log_line.split()[1:2]
        if first_commit and first_commit[0] in read_or_empty(source.git / "logs" / "HEAD"):
            return source
        return source if self.root_commit_key in (None, source.root_commit_key) else None

    @cached_property
    def disk_key(self) -> str | None:
        """The key of the `.git` folder, or of the plain folder. None if the file system may reuse its number."""
        return disk_key("git", self.git) if self.git else disk_key("folder", self.root)

    @cached_property
    def clone_key(self) -> str | None:
        """The key of this `.git` folder, from the time of a file that git writes once, at `init` or `clone`."""
        return self._clone_key_at(self.main)

    @cached_property
    def root_commit_key(self) -> str | None:
        """The key of the first commit. It takes a run of git, so it is the last resort."""
        if not self.git:
            return None
        from graphify.support.git import ask_git

        commits = (ask_git(self.root, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or "").split()
        return _key("root", commits[0]) if commits else None

    @property
    def has_our_hooks(self) -> bool:
        """Whether it holds the settings that `setup` writes, which a move or a copy brings and a clone does not."""
        return "graphify" in read_or_empty(self.root / ".claude" / "settings.local.json")

    def quick_keys(self) -> list[str]:
        """Return the keys that take no run of git."""
        return sorted(key for key in (self.path_key, self.remote_key, self.clone_key, self.disk_key) if key)

    def keys_to_store(self, stored: Collection[str] = ()) -> list[str]:
        """Return the stored keys plus those that will identify this repository later."""
        keys = {*stored, *self.quick_keys(), self._start_key}
        if not has_key(stored, "root"):
            keys.add(self.root_commit_key)
        return sorted(key for key in keys if key)

    def is_recorded_in(self, stored: Collection[str]) -> bool:
        """Whether the keys were stored for this very checkout, wherever it was then and whatever its remote is now."""
        if self.disk_key in stored or self.clone_key in stored:
            return True
        is_first_repository = self.git and not has_key(stored, "git") and not self._cloned_from_key
        return bool(is_first_repository and has_key(stored, "folder") and disk_key("folder", self.main) in stored)

    def matches(self, stored: Collection[str]) -> bool:
        """Whether the keys were stored for this repository. A path alone counts only if nothing speaks against it."""
        if self.is_recorded_in(stored) or self.remote_key in stored or self._is_local_clone_of(stored):
            return True
        if self.path_key not in stored:
            return False
        if self._cloned_from_key in stored and not has_key(stored, "git"):
            return True
        if self.remote_key and has_key(stored, "remote"):  # even with one root commit, as two made from a template have
            return False
        if was_renamed(self.main, stored):
            return False
        if has_key(stored, "root"):  # as after a restore from a backup
            began_apart = self._start_key and has_key(stored, "start") and self._start_key not in stored
            return not began_apart and self.root_commit_key in stored
        return not (has_key(stored, "remote") or names_a_checkout(stored) or self._cloned_from_key)

    def kinship(self, folder: Path, stored: Collection[str]) -> Kinship | None:
        """Say what this is to the checkout that was at `folder` when these keys were stored."""
        if self.is_recorded_in(stored):
            is_main = self.root == self.main and path_key(folder) in stored  # then as now, and not a worktree
            has_left = is_main and not RepositoryIdentity(folder).is_recorded_in(stored)
            return "moved" if has_left else "same"
        if not (self.git or self.remote_key):
            return None
        if self._came_from_another_disk(folder, stored):
            return "moved" if self.root == self.main else "same"
        if self.remote_key or self.key_as_remote in stored:
            remotes = current_keys(folder, stored)  # its remote may have been added or changed since
            if self.remote_key in remotes or self.key_as_remote in remotes:
                return "clone"
        if self.source and self.source.kinship(folder, stored or current_keys(folder, stored)):
            return "clone"
        return "clone" if self._is_local_clone_of(stored) else None

    def _is_local_clone_of(self, stored: Collection[str]) -> bool:
        """Whether `origin` names the checkout with these keys, which may since have been moved or deleted."""
        if self.remote_key and any(self.remote_key == _key("remote", key) for key in stored):
            return True
        origin = self._address and self._local_path(self._address)
        return bool(origin and not self.source and path_key(origin) in stored and self.root_commit_key in stored)

    def _came_from_another_disk(self, folder: Path, stored: Collection[str]) -> bool:
        """Such a move keeps the files' times. So do some copies of a template, which is why more is asked for."""
        if self._clone_key_at(folder) not in stored or RepositoryIdentity(folder).is_recorded_in(stored):
            return False
        return (self.main.name == folder.name or self.has_our_hooks) and not was_renamed(folder, stored)

    def _clone_key_at(self, folder: Path) -> str | None:
        with suppress(OSError):
            if self.git:
                return _key("clone", f"{folder} {(self.git / 'description').stat().st_mtime_ns}")
        return None

    @cached_property
    def _address(self) -> str | None:
        remotes = dict(re.findall(_REMOTE, read_or_empty(self.git / "config"))) if self.git else {}
        own = (address for name, address in remotes.items() if name not in _SHARED_REMOTES)
        address: str | None = remotes.get("origin") or next(own, None)
        return address

    def _address_key(self, address: str) -> str:
        return _url_key(str(self._local_path(address) or address))

    def _local_path(self, address: str) -> Path | None:
        path = address.strip().removeprefix("file://")
        if "\0" in path or (":" in path.partition("/")[0] and not os.path.isabs(path)):
            return None
        folder = Path(os.path.realpath(self.main / os.path.expanduser(path)))
        return folder.parent if folder.name == ".git" else folder

    @cached_property
    def _first_log_line(self) -> str:
        with suppress(OSError):
            if self.git:
                with open_to_read(self.git / "logs" / "HEAD") as log:
                    return losslessly_decoded(log.readline())
        return ""

    @cached_property
    def _start_key(self) -> str | None:
        """The key of the first commit or clone that was made here, until git prunes that from the reflog."""
        return _key("start", self._first_log_line) if self._first_log_line.startswith("0" * 40) else None

    @cached_property
    def _cloned_from_key(self) -> str | None:
        """The key of the original remote, which the reflog's first line names."""
        found = re.search(_CLONED_FROM, self._first_log_line)
        return self._address_key(found[1]) if found else None


def current_keys(folder: Path, stored: Collection[str]) -> Collection[str]:
    """Return today's keys of the checkout for which these were stored, or the stored ones if it has left `folder`."""
    there = RepositoryIdentity(folder)
    is_there = there.is_recorded_in(stored) if stored else there.has_our_hooks  # the first release stored no keys
    return there.quick_keys() if is_there else stored


def has_key(keys: Collection[str], kind: str) -> bool:
    """Whether one of the keys is of this kind, such as `remote`."""
    return any(key.startswith(f"{kind}-") for key in keys)


def names_a_checkout(keys: Collection[str]) -> bool:
    """Whether one of the keys is of a kind that no other checkout has."""
    return any(has_key(keys, kind) for kind in ("git", "folder", "clone"))


def path_key(folder: Path) -> str:
    """Return the key of a path."""
    return _key("path", str(folder))


def disk_key(kind: str, folder: Path) -> str | None:
    """Return the key of a folder that holds wherever on its disk it is moved, if the file system has one."""
    found = folder_id(str(folder))
    return _key(kind, f"{found.inode} {found.birth}") if found and found.birth else None


def was_renamed(folder: Path, stored: Collection[str]) -> bool:
    """Whether the checkout with these keys lies beside `folder`, under another name."""
    if has_key(stored, "git") or has_key(stored, "folder"):
        with suppress(OSError):
            for other in set(folder.parent.iterdir()) - {folder}:
                if disk_key("git", other / ".git") in stored or disk_key("folder", other) in stored:
                    return True
    return False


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
        return losslessly_decoded(read_bytes(file))
    return ""
