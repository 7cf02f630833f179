"""The folders that a vault's hooks ran in. What they left there is still their project's once the folder is gone."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphify.support.repository_identity import RepositoryIdentity
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.user_folders import user_folder
from graphify.support.vault_identity.recognise import folder_name

KNOWN_FOLDERS_VERSION = 1


class KnownFolder(NamedTuple):
    """The checkout that a folder belonged to, when a conversation last began there."""

    main: str  # the path of its main checkout
    name: str
    keys: list[str]
    day: int  # since 1970


class FormerIdentity(RepositoryIdentity):
    """The identity that a folder had, which has since been moved or deleted."""

    def __init__(self, folder: Path, known: KnownFolder) -> None:
        super().__init__(folder)
        by_kind = {key.partition("-")[0]: key for key in known.keys}
        self.name = known.name
        self.path_key = by_kind.get("path", self.path_key)
        self.remote_key = by_kind.get("remote")
        self.clone_key = by_kind.get("clone")
        self.disk_key = by_kind.get("git") or by_kind.get("folder")

    def matches(self, stored: Collection[str]) -> bool:
        """Whether the keys were stored for it. What is at its path today says nothing."""
        has_only_path = all(key.startswith("path-") for key in stored)
        return self.is_recorded_in(stored) or self.remote_key in stored or (has_only_path and self.path_key in stored)


def read_known_folders(vault: Path) -> dict[str, KnownFolder]:
    """Return the known folders by path, or none if their file is damaged."""

    def parse(stored: dict[str, Any]) -> dict[str, KnownFolder]:
        return {
            folder: KnownFolder(str(main), str(name), [str(key) for key in keys], int(day))
            for folder, (main, name, keys, day) in stored["folders"].items()
        }

    with suppress(DamagedError):
        return read_state_file(_file(vault), KNOWN_FOLDERS_VERSION, parse) or {}
    return {}


def write_known_folders(vault: Path, folders: Mapping[str, KnownFolder]) -> None:
    """Store the known folders."""
    write_state_file(_file(vault), KNOWN_FOLDERS_VERSION, {"folders": folders})


def _file(vault: Path) -> Path:
    return user_folder("state") / folder_name(vault) / "folders.json"
