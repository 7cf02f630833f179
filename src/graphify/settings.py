"""Which vault is meant, and the settings of that vault and of the user."""

import os
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from graphify.errors import GraphifyError
from graphify.support.file_access import read_text
from graphify.support.folders import user_folder
from graphify.support.vault_identity.recognise import current_path, folder_name

if TYPE_CHECKING:
    from graphify.support.project_bindings import Match

SETTINGS_VERSION = 1
MAX_SETTINGS_MB = 1


class VaultSettings(NamedTuple):
    """`.graphify/config.toml`. It travels with the vault, so it never holds an address, a model or a command."""

    max_file_mb: float = 10.0
    generated_folder: str = "60-graphify"
    memory_folder: str = "40-MEMORY"
    wiki_folder: str = "10-WIKI"
    journal_folder: str = "20-JOURNAL"
    projects_folder: str = "50-projects"
    templates_folder: str = "90-templates"
    reports_folder: str = "40-DAILY-REPORTS"
    inbox_folder: str = "00-INBOX"
    research_folder: str = "30-RESEARCH"
    duplicate_threshold: float = 0.6
    redact_contacts: bool = True
    rules_budget: float = 2000.0
    injection_budget: float = 1500.0
    injection_top_k: float = 8.0
    injection_similarity: float = 0.65
    importance_min: float = 0.3
    obsidian_importance_min: float = 0.5
    dedupe_similarity: float = 0.95
    observation_days: float = 30.0
    nightly_review: bool = False
    prompt_offers: bool = True
    conversation_notes: bool = True
    extract_tasks: bool = False
    task_categories: Sequence[str] = ("infra", "n8n", "bug", "app", "research", "video", "project")
    shared_space: str = ""  # on the user's Postgres; empty for the default one
    domains: Mapping[str, list[str]] = {}  # the files that each domain's rules are about

    @property
    def archive_folder(self) -> str:
        """Where retired memories go."""
        return f"{self.memory_folder}/archive"


class UserSettings(NamedTuple):
    """`config.toml` in the user's config folder."""

    default_vault: str = ""
    embedding_provider: str = "local"
    embedding_model: str = ""  # empty for the provider's default
    embedding_url: str = ""
    chat_provider: str = "ollama"
    chat_url: str = ""
    chat_model: str = ""  # for every job; empty for no model
    chat_context: float = 8192.0  # tokens
    compress_model: str = ""
    classify_model: str = ""
    triage_model: str = ""
    answer_model: str = ""
    vision_model: str = ""  # never `chat_model` in its place, since it is sent pictures
    whisper_model: str = "openai/whisper-base"
    postgres_url: str = ""
    task_webhook: str = ""
    feeds: Mapping[str, list[str]] = {}  # by topic
    telegram_chats: Sequence[int] = ()
    telegram_url: str = "https://api.telegram.org"
    telegram_routes: Mapping[str, list[str]] = {}  # the sites whose links go to each folder of the research inbox
    pull_vault: bool = False
    protected_services: Sequence[str] = ()


Settings = TypeVar("Settings", VaultSettings, UserSettings)


def vault_settings(root: Path) -> VaultSettings:
    """Read and validate the vault's settings."""
    return _read(root / ".graphify" / "config.toml", VaultSettings())


def user_settings() -> UserSettings:
    """Read and validate the user's settings."""
    return _read(user_folder("config") / "config.toml", UserSettings())


def find_vault(given: str | None = None, use_default: bool = True, folder: Path | None = None) -> Path | None:
    """Return `given`, else `GRAPHIFY_VAULT`, the nearest vault above `folder`, the one bound to it, or the default.

    With `use_default`, a path that a vault has left leads to where the vault is.
    """
    if chosen := given or os.environ.get("GRAPHIFY_VAULT"):
        return current_path(Path(chosen)) if use_default else Path(chosen)
    folder = folder or Path.cwd()
    for candidate in (folder, *folder.parents):
        if (candidate / ".obsidian").is_dir() or (candidate / ".graphify").is_dir():
            return candidate
    if not use_default:
        return None
    from graphify.support.project_bindings import read_bindings  # a vault that was named, or lies above, needs none

    if (bound := _bound_vault(folder)) and os.path.isdir(bound):
        folder_name(Path(bound))  # if another vault has taken that path, this moves the bindings away from it
        if bound not in read_bindings().values():
            bound = _bound_vault(folder)
    found = bound or user_settings().default_vault
    return current_path(Path(found)) if found else None


def _bound_vault(folder: Path) -> str | None:
    from graphify.support.project_bindings import EVERYWHERE, load_bindings, nearest_binding, read_bindings

    bindings = load_bindings()
    if not (match := nearest_binding(folder, bindings)):
        return bindings[EVERYWHERE].vault if EVERYWHERE in bindings else None
    if match.project != str(match.root) and (nearby := _vault_brought_along(match)):
        folder_name(nearby)  # if that is the vault, this moves the bindings to it
        return read_bindings().get(match.project)
    return match.binding.vault


def _vault_brought_along(match: "Match") -> Path | None:
    """Return where the vault would be if it lay in the project, or beside it, and has moved with it."""
    vault = Path(match.binding.vault)
    was_inside = match.kinship == "moved" and vault.is_relative_to(match.bound_at)
    if (os.path.isdir(vault) and not was_inside) or vault.anchor != match.bound_at.anchor:
        return None
    nearby = Path(os.path.normpath(match.root / os.path.relpath(vault, match.bound_at)))
    return nearby if os.path.isdir(nearby) else None


def read_settings_file(path: Path) -> str:
    """Return the text of a settings file, or an empty string if there is none."""
    try:
        if path.stat().st_size > MAX_SETTINGS_MB * 1_000_000:
            raise GraphifyError(f"{path}: is over the size limit of {MAX_SETTINGS_MB} MB")
        return read_text(path, encoding="utf-8-sig")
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
            raise GraphifyError(f"{path}: `{name}` is no setting here; {_hint_for_unknown(name, defaults._fields)}")
        try:
            values[name] = _validate(name, value, getattr(defaults, name))
        except ValueError as error:
            raise GraphifyError(f"{path}: `{name}` must be {error}") from error
    return defaults._replace(**values)


def _hint_for_unknown(unknown: str, names: Sequence[str]) -> str:
    from difflib import get_close_matches

    if unknown in UserSettings._fields:
        return f"it belongs in {user_folder('config') / 'config.toml'}"
    if unknown in VaultSettings._fields:
        return "it belongs in the vault's .graphify/config.toml"
    if close := get_close_matches(unknown.lower(), names, 1, cutoff=0.8):
        return f"did you mean `{close[0]}`?"
    return f"there are {', '.join(names)}"


def _validate(name: str, value: Any, default: object) -> object:
    """Return the value in its usual form, or raise a ValueError that says what it should have been."""
    if isinstance(default, bool):
        _expect(isinstance(value, bool), "true or false")
    elif isinstance(default, float):
        return _validate_number(name, value)
    elif isinstance(default, dict):
        is_table = isinstance(value, dict) and all(_is_list_of(str, item) for item in value.values())
        _expect(is_table, 'a table of lists, such as backend = ["src/api/**"]')
    elif name == "telegram_chats":
        _expect(_is_list_of(int, value), "a list of numbers with no quotes, such as [123456789]")
        return list(dict.fromkeys(value))
    elif isinstance(default, tuple):
        _expect(_is_list_of(str, value), 'a list of texts, such as ["one", "two"]')
    else:
        _expect(isinstance(value, str), "text in quotes")
        return _validate_folder(value) if name.endswith("_folder") else value.strip()
    return value


def _validate_number(name: str, value: Any) -> float:
    is_number = type(value) in (int, float)
    if name.endswith("_min") or name == "injection_similarity":
        _expect(is_number and 0 <= value <= 1, "a number from 0 to 1")
    elif name.endswith(("_threshold", "_similarity")):
        _expect(is_number and 0 < value <= 1, "a number above 0 and at most 1")
    else:
        _expect(is_number and 0 < value <= sys.float_info.max, "a number above 0")
    return float(value)


def _validate_folder(written: str) -> str:
    path = unicodedata.normalize("NFC", written.strip()).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    is_inside = bool(parts) and not any(part.startswith(".") for part in parts)
    _expect(
        is_inside and set(":#^|[]\0").isdisjoint(path),
        "a folder inside the vault, with none of : # ^ | [ ] in its name and no dot in front",
    )
    return "/".join(parts)


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)


def _expect(condition: bool, expected: str) -> None:
    if not condition:
        raise ValueError(expected)
