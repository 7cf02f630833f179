"""Which of a server's spaces a vault belongs to, so that one vault's observations do not become another's notes."""

from pathlib import Path

from graphify.errors import GraphifyError
from graphify.folders import vault_folder
from graphify.memory.filenames import kebab
from graphify.settings import vault_settings

OFF = "off"
_DEFAULT = "default"
_MARK = "shared"  # an empty file in the state folder of a vault that has used the server


def space_of(root: Path) -> str:
    given = vault_settings(root).shared_space
    if given and not kebab(given):
        raise GraphifyError(f"{_settings_file(root)}: `shared_space` must have a letter or a digit")
    return kebab(given) or _DEFAULT


def usable_space(root: Path) -> str:
    if (space := space_of(root)) == OFF:
        raise GraphifyError(f'{_settings_file(root)}: `shared_space = "{OFF}"` keeps this vault off Postgres')
    return space


def space_to_join(root: Path) -> str:
    """A vault that names no space gets the default one, unless that is a guess among several vaults."""
    own = vault_folder("state", root)
    others = {file.parent for name in ("buffer.sqlite", _MARK) for file in own.parent.glob(f"*/{name}")} - {own}
    if others and not vault_settings(root).shared_space and not has_joined(root):
        raise GraphifyError(
            f"{_settings_file(root)}: this machine has several vaults, so say whom this one shares with:"
            f' set `shared_space` to "{_DEFAULT}", to a name of its own, or to "{OFF}"'
        )
    return usable_space(root)


def has_joined(root: Path) -> bool:
    return (vault_folder("state", root) / _MARK).exists()


def record_joining(root: Path) -> None:
    (vault_folder("state", root) / _MARK).touch()


def _settings_file(root: Path) -> Path:
    return root / ".graphify" / "config.toml"
