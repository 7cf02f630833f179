"""Which project a folder belongs to. The vault holds only digests of its address and path, which may be private."""

import os
import re
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

_MARKERS = (".claude", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")
_ORIGIN = re.compile(r'^\s*\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)


class Checkout(NamedTuple):
    root: Path
    name: str  # of the folder; for a worktree, of the main one
    keys: list[str]  # any one of them identifies the project


def find_checkout(folder: Path, vault: Path) -> Checkout | None:
    """None in the home folder, and in the vault unless that lies inside a repository."""
    home = Path(os.path.realpath(Path.home()))
    folders = [one for one in (folder, *folder.parents) if one != home and one not in home.parents]
    for root in folders:
        if root != vault and (root / ".git").exists():
            return _repository(root)
    if not folders or folder.is_relative_to(vault):
        return None
    root = next((one for one in folders if any((one / marker).exists() for marker in _MARKERS)), folder)
    return Checkout(root, root.name, [_key("path", str(root))])


def _repository(root: Path) -> Checkout:
    """Git's files are read directly: git may be missing, and starting it takes longer than all the rest."""
    git = root / ".git"
    if pointer := _text(git).removeprefix("gitdir:").strip():
        git = root / pointer
    git = Path(os.path.realpath(git / _text(git / "commondir").strip()))
    main = git.parent if git.name in (".git", ".bare") else git
    keys = [_key("path", str(main))]
    if origin := _ORIGIN.search(_text(git / "config")):
        # The same repository by SSH or HTTPS, with or without credentials.
        address = re.sub(r"^(?:\w[\w+]*://)?(?:[^/]*@)?([^/:]+)(?::\d+(?=/))?[:/]+", r"\1/", origin[1].strip())
        keys.append(_key("remote", address.lower().rstrip("/").removesuffix(".git")))
    return Checkout(root, main.name.removesuffix(".git"), keys)


def _key(kind: str, value: str) -> str:
    return f"{kind}-{blake2b(os.fsencode(value), digest_size=6).hexdigest()}"


def _text(file: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""
