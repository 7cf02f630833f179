"""Read how a vault makes its daily notes: by Periodic Notes, or else by the core plugin Daily notes."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.moment_format import ISO_DAY, WEEKDAYS, WeekRule
from graphify.notes.obsidian_settings import plugin_list, read_plugin_settings
from graphify.notes.paths import normalise, without_md
from graphify.settings import read_settings_file


class DailySettings(NamedTuple):
    """Paths are from the top of the Obsidian vault."""

    # `chosen`: the user set daily notes up. `on`: the core plugin is on, as it is in every new vault, and never set up.
    state: Literal["chosen", "on", "off"]
    folder: str  # empty, or ending in a slash
    name_format: str
    template: str  # as a link would name it; may be empty
    date_format: str  # of `{{date}}`
    time_format: str  # of `{{time}}`


def read_daily_settings(top: Path) -> DailySettings:
    """Return the settings, with Obsidian's defaults. Raise if one is damaged, since a note would then be misplaced."""
    config = top / ".obsidian"
    if periodic := _periodic_notes(config):
        file = config / "plugins/periodic-notes/data.json"
        name_format = without_md(_text(periodic, "format", file)) or ISO_DAY
        return DailySettings(
            state="chosen",
            folder=_folder(_text(periodic, "folder", file)),
            name_format=name_format,
            template=_text(periodic, "templatePath", file) or _text(periodic, "template", file),
            date_format=name_format,
            time_format="HH:mm",
        )
    file = config / "daily-notes.json"
    is_on = _is_core_plugin_on(config, "daily-notes")
    core = read_plugin_settings(file) if is_on is False else _read_strictly(file)
    is_chosen = is_on is not False and file.exists()
    formats = read_plugin_settings(config / "templates.json")
    return DailySettings(
        state="chosen" if is_chosen else "on" if is_on else "off",
        folder=_folder(_text(core, "folder", file) or _folder_for_new_notes(config)),
        name_format=without_md(_text(core, "format", file)) or ISO_DAY,
        template=_text(core, "template", file),
        date_format=str(formats.get("dateFormat") or ISO_DAY),
        time_format=str(formats.get("timeFormat") or "HH:mm"),
    )


def chosen_week_rule(top: Path) -> WeekRule:
    """Return how weeks are counted in English, from the weekday that the Calendar plugin may set."""
    chosen = str(_community_settings(top / ".obsidian", "calendar").get("weekStart")).capitalize()
    first = WEEKDAYS.index(chosen) if chosen in WEEKDAYS else 0
    return WeekRule(first_weekday=first, january_day=first + 1)  # in moment, the one moves the other


def templater_template(top: Path, path: str) -> str:
    """Return the template that Templater would put into an empty note at this path, or ""."""
    settings = _community_settings(top / ".obsidian", "templater-obsidian")
    mode = settings.get("trigger_on_file_creation_mode")
    if mode is None and settings.get("trigger_on_file_creation"):  # as earlier versions store it
        by_folder = settings.get("enable_folder_templates", True)
        mode = "folder" if by_folder else "regex" if settings.get("enable_file_templates") else None
    with suppress(KeyError, TypeError, AttributeError, re.error):
        if mode == "folder":
            rules = {_folder(rule["folder"]): rule["template"] for rule in reversed(settings["folder_templates"])}
            nearest = max((folder for folder in rules if path.startswith(folder)), key=len, default=None)
            return "" if nearest is None else str(rules[nearest])
        if mode == "regex":
            fitting = (rule["template"] for rule in settings["file_templates"] if re.search(rule["regex"], path))
            return str(next(fitting, ""))
    return ""


def _periodic_notes(config: Path) -> dict[str, Any]:
    """Return the plugin's settings for days, if it is on for them. Version 1.0 has several sets, and one is active."""
    if not _may_be_on(config, "periodic-notes"):
        return {}
    settings = _read_strictly(config / "plugins/periodic-notes/data.json")
    stored = settings.get("calendarSets")
    sets = [found for found in stored if isinstance(found, dict)] if isinstance(stored, list) else []
    active = [found for found in sets if found.get("id") == settings.get("activeCalendarSet")]
    days = (active or sets)[0].get("day") if sets else settings.get("daily")
    return days if isinstance(days, dict) and days.get("enabled") else {}


def _is_core_plugin_on(config: Path, name: str) -> bool | None:
    """Return None if the vault does not say. Older versions list the plugins that are on; newer ones map them all."""
    plugins = plugin_list(config / "core-plugins.json")
    if isinstance(plugins, list):
        return name in plugins
    return bool(plugins[name]) if isinstance(plugins, dict) and name in plugins else None


def _may_be_on(config: Path, name: str) -> bool:
    plugins = plugin_list(config / "community-plugins.json")
    return not isinstance(plugins, list) or name in plugins


def _community_settings(config: Path, name: str) -> dict[str, Any]:
    return read_plugin_settings(config / "plugins" / name / "data.json") if _may_be_on(config, name) else {}


def _read_strictly(file: Path) -> dict[str, Any]:
    try:
        settings = json.loads(read_settings_file(file).strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"{file}: is not valid JSON") from error
    if not isinstance(settings, dict):
        raise GraphifyError(f"{file}: is not a JSON object")
    return settings


def _text(settings: dict[str, Any], key: str, file: Path) -> str:
    if not isinstance(value := settings.get(key) or "", str):
        raise GraphifyError(f"{file}: `{key}` is not a text")
    return normalise(value).strip()


def _folder_for_new_notes(config: Path) -> str:
    app = read_plugin_settings(config / "app.json")
    return str(app.get("newFileFolderPath") or "") if app.get("newFileLocation") == "folder" else ""


def _folder(setting: str) -> str:
    parts = normalise(setting).replace("\\", "/").split("/")
    return "".join(f"{part}/" for part in parts if part not in ("", "."))
