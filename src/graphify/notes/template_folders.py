"""Tell which notes are templates: by the vault's settings, or else by the name of their folder."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from graphify.notes.obsidian_settings import path_from_top, read_plugin_settings, vault_top
from graphify.notes.paths import normalise, without_md
from graphify.settings import vault_settings
from graphify.support.words import words

# Folded. Chinese and Japanese have a space after each character, as `words` gives them.
_TEMPLATE_WORDS = """template, templates, templater, vorlage, vorlagen, plantilla, plantillas, modeles, modelli, sablon,
sablonlar, sabloane, szablony, sjablonen, шаблон, шаблоны, 템플릿, 模 板, 模 版, テ ン プ レ ー ト"""
TEMPLATE_WORDS = frozenset(word.strip() for word in _TEMPLATE_WORDS.split(","))
_FILLERS = frozenset({"my", "note", "obsidian", "templater", "x", "z", "zz", "zzz"})  # as in `zz My templates`
# Folders for a vault's own workings. Below any other, `Templates` may be a subject, as in `C++/Templates`.
_WORKINGS = "admin assets config extras meta misc obsidian resources settings system utilities utils vault x"
_WORKINGS_WORDS = frozenset(_WORKINGS.split())
_CODE = r"(?s)(`{3,}|~{3,}).*?(?:\1|\Z)|`[^`\n]*`"
_PLACEHOLDER = r"(?i)\{\{ ?(?:title|date|time|value)\b|<%[-_*+ ]*(?:tp\.|\n)|<%\*"


class Templates(NamedTuple):
    """Where a vault keeps its templates. Paths are in lower case, and from the top of the Obsidian vault."""

    folders: tuple[str, ...] = ()  # each ends in a slash
    files: tuple[str, ...] = ()  # without `.md`
    is_chosen: bool = False  # the user has set a folder, so a name alone makes no other one
    prefix: str = ""  # leads from that top to the folder that is read

    def holds(self, path: str, text: str) -> bool:
        """Return whether the note with this path and text is a template."""
        path = (self.prefix + path).lower()
        if self._is_set(path):
            return True
        if (above := _above_templates_folder(path)) is None:
            return False
        if not self.is_chosen and all(not _WORKINGS_WORDS.isdisjoint(words(folder)) for folder in above):
            return True
        return re.search(_PLACEHOLDER, re.sub(_CODE, "", text)) is not None

    def may_hold(self, path: str) -> bool:
        """Return whether `holds` could be true for this path."""
        path = (self.prefix + path).lower()
        return self._is_set(path) or _above_templates_folder(path) is not None

    def _is_set(self, path: str) -> bool:
        return path.startswith(self.folders) or without_md(path) in self.files


def read_templates(root: Path) -> Templates:
    """Read where the templates are from the settings of the Obsidian vault at or above `root`."""
    top = vault_top(root) or root
    config = top / ".obsidian"
    core = read_plugin_settings(config / "templates.json", lost="templates")
    templater = read_plugin_settings(config / "plugins/templater-obsidian/data.json", lost="templates")
    ours = _vault_path(vault_settings(top).templates_folder)
    chosen = {_vault_path(core.get("folder")), _vault_path(templater.get("templates_folder"))} - {"", ours}
    files = {without_md(_vault_path(file)) for file in _named_files(config, templater)} - {""}
    return Templates(
        folders=tuple(sorted(f"{folder}/" for folder in {*chosen, ours} if folder)),
        files=tuple(sorted(files)),
        is_chosen=bool(chosen),
        prefix=path_from_top(root, top),
    )


def _named_files(config: Path, templater: dict[str, Any]) -> Iterator[object]:
    """Yield the templates of Daily notes, Unique note creator, Periodic Notes and Templater's rules."""
    # Reading the calendar has warned of the files that are damaged.
    for name in ("daily-notes.json", "zk-prefixer.json"):
        yield read_plugin_settings(config / name).get("template")
    periodic = read_plugin_settings(config / "plugins/periodic-notes/data.json")
    for calendar in [periodic, *_maps_in(periodic.get("calendarSets"))]:
        for period in _maps_in(list(calendar.values())):
            yield period.get("templatePath") or period.get("template")
    for name in ("folder_templates", "file_templates"):
        for rule in _maps_in(templater.get(name)):
            yield rule.get("template")


def _maps_in(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _vault_path(setting: object) -> str:
    """Return a setting as a path in lower case; empty for the vault's top, and for what is no path."""
    if not isinstance(setting, str):
        return ""
    parts = normalise(setting).strip().replace("\\", "/").lower().split("/")
    return "/".join(part for part in parts if part not in ("", "."))


def _above_templates_folder(path: str) -> list[str] | None:
    """Return the folders above one that is called Templates, or None if the path has none."""
    folders = path.split("/")[:-1]
    return next((folders[:depth] for depth, name in enumerate(folders) if _is_called_templates(name)), None)


@lru_cache(maxsize=4096)  # it is asked for each note in the folder
def _is_called_templates(folder: str) -> bool:
    """Numbers and signs that only sort the folder do not count, as in `_templates` and `90 Templates`."""
    name = [word for word in words(folder) if not word.isdigit()]
    return name == ["templater"] or " ".join(word for word in name if word not in _FILLERS) in TEMPLATE_WORDS
