"""Which vault is meant, and the settings of that vault and of the user."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from graphify.errors import GraphifyError
from graphify.folders import user_folder

SETTINGS_VERSION = 1


class VaultSettings(NamedTuple):
    """`.graphify/config.toml`. It travels with the vault, so it never holds an address, a model or a command."""

    max_file_mb: float = 10.0
    generated_folder: str = "60-graphify"


class UserSettings(NamedTuple):
    """`config.toml` in the user's config folder."""

    default_vault: str = ""
    embedding_provider: str = "local"
    embedding_model: str = ""  # empty for the provider's default
    embedding_url: str = ""


Settings = TypeVar("Settings", VaultSettings, UserSettings)


def vault_settings(root: Path) -> VaultSettings:
    return _read(root / ".graphify" / "config.toml", VaultSettings())


def user_settings() -> UserSettings:
    return _read(user_folder("config") / "config.toml", UserSettings())


def find_vault(given: str | None = None) -> Path | None:
    """The given folder, else `GRAPHIFY_VAULT`, else the nearest vault upward, else the user's default."""
    if chosen := given or os.environ.get("GRAPHIFY_VAULT"):
        return Path(chosen)
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".obsidian").is_dir() or (folder / ".graphify").is_dir():
            return folder
    default = user_settings().default_vault
    return Path(default) if default else None


def read_settings_file(path: Path) -> str:
    """The text of a settings file; nothing if there is none."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError as error:
        raise GraphifyError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise GraphifyError(f"{path}: cannot be read: {error.strerror}") from error


def _read(path: Path, defaults: Settings) -> Settings:
    if not (text := read_settings_file(path)):
        return defaults
    import tomllib

    try:
        values: dict[str, Any] = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"{path}: is not valid TOML: {error}") from error
    if values.pop("version", SETTINGS_VERSION) != SETTINGS_VERSION:
        raise GraphifyError(f"{path}: this graphify reads `version = {SETTINGS_VERSION}`; upgrade it to read this file")
    for name, value in values.items():
        if name not in defaults._fields:
            raise GraphifyError(f"{path}: `{name}` is no setting here; there are {', '.join(defaults._fields)}")
        if isinstance(getattr(defaults, name), str):
            if not isinstance(value, str):
                raise GraphifyError(f"{path}: `{name}` must be text in quotes")
        elif type(value) not in (int, float) or not 0 < value <= sys.float_info.max:
            raise GraphifyError(f"{path}: `{name}` must be a number above 0")
        else:
            values[name] = float(value)
    return defaults._replace(**values)
