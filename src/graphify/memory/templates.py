"""Find and fill note templates. Ours use only what Obsidian's Templates plugin fills in, so they serve both."""

import re
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from graphify.memory.files import Files
from graphify.notes.moment_format import ENGLISH, ISO_DAY, WEEKDAYS, Locale, format_moment, shifted
from graphify.notes.obsidian_settings import read_plugin_settings
from graphify.settings import VaultSettings
from graphify.support.frontmatter import split_note

# Those of the core plugins, and the offsets and days that Periodic Notes and Calendar add.
_PLACEHOLDER = re.compile(
    rf"\{{\{{\s*+(?P<name>title|date|time|yesterday|tomorrow|{'|'.join(WEEKDAYS)})\s*+"
    r"(?:(?P<amount>[+-]\d{1,6})(?P<unit>[yqmwdhs])\s*+)?(?::(?P<format>[^{}\n]*))?\}\}",
    re.IGNORECASE,
)
# A property's value, or an item of it, that holds a placeholder.
_SCALAR = (
    r"""(?m)(?P<before>^ *- ++|: ++\[?|, ++)(?:(?P<quote>["'])(?P<quoted>[^"'\n]*\{\{[^"'\n]*)(?P=quote)"""
    r"|(?P<plain>[\w ]*\{\{[^{}\n]*\}\}[\w ]*?))(?= *(?:$|[,\]]| #))"
)


class DateFormats(NamedTuple):
    """The formats of the placeholders that name none."""

    date: str = ISO_DAY
    time: str = "HH:mm"
    other_day: str = ISO_DAY  # of `{{yesterday}}` and `{{date+1d}}`, which lead to other daily notes
    locale: Locale = ENGLISH


_DEFAULT_FORMATS = DateFormats()


def template_folders(files: Files, settings: VaultSettings) -> list[str]:
    """Return the folders of our templates. The plugin reads only one, so ours may be inside the user's choice."""
    folder = read_plugin_settings(files.root / ".obsidian" / "templates.json").get("folder")
    chosen = folder.strip("/") if isinstance(folder, str) else ""
    if chosen and chosen != settings.templates_folder and ".." not in chosen:
        return [settings.templates_folder, f"{chosen}/graphify"]
    return [settings.templates_folder]


def find_template(files: Files, settings: VaultSettings, *names: str) -> tuple[str, str]:
    """Return the path and text of the user's template of one of these names, or else "" and the text of ours."""
    if found := users_template(files, settings, *names):
        return found
    ours = Path(import_module("graphify.vault_templates").__path__[0], "templates")  # importlib.resources is slow
    shipped = next(file for name in names if (file := ours / f"{name}.md").is_file())
    return "", shipped.read_text(encoding="utf-8")


def users_template(files: Files, settings: VaultSettings, *names: str) -> tuple[str, str] | None:
    """Return the path and text of the vault's template of one of these names, if it has one."""
    for path in (f"{folder}/{name}.md" for name in names for folder in template_folders(files, settings)):
        found = path if files.exists(path) else files.other_name(path)
        if found and (text := files.read(found)) is not None:
            return found, text
    return None


def fill_template(template: str, title: str, now: datetime, formats: DateFormats = _DEFAULT_FORMATS) -> str:
    """Fill in a template's `{{title}}`, `{{date}}`, `{{time}}` and the like, keeping its YAML valid."""

    def value(found: re.Match[str]) -> str:
        try:
            return title if found["name"].lower() == "title" else _date_for(found, now, formats)
        except ValueError:  # an offset beyond the calendar
            return found[0]

    def scalar(found: re.Match[str]) -> str:
        from graphify.memory.editing import yaml_text  # a hook fills in no properties, and YAML is slow to import

        text = _PLACEHOLDER.sub(value, found["quoted"] or found["plain"])
        # YAML needs the quotes around a placeholder, but not around the date that it gives. A title may need them.
        return found["before"] + (yaml_text(text) if found["quote"] or title in text else text)

    front, body = split_note(template)
    return _PLACEHOLDER.sub(value, re.sub(_SCALAR, scalar, front) + body)


def _date_for(placeholder: re.Match[str], now: datetime, formats: DateFormats) -> str:
    name = placeholder["name"].lower()
    days = {"yesterday": -1, "tomorrow": 1}.get(name, 0)
    if name.capitalize() in WEEKDAYS:
        weeks = formats.locale.weeks
        days = (WEEKDAYS.index(name.capitalize()) - weeks.first_weekday) % 7 - weeks.days_into_week(now)
    when = shifted(now, days, "days")
    if placeholder["amount"]:
        when = shifted(when, int(placeholder["amount"]), placeholder["unit"])
    is_today = name == "date" and not placeholder["amount"]
    usual = formats.time if name == "time" else formats.date if is_today else formats.other_day
    return format_moment(when, (placeholder["format"] or "").strip() or usual, formats.locale)
