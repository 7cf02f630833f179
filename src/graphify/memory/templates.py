"""Find and fill note templates. They use only what Obsidian's Templates plugin fills in, so they serve both."""

import json
import re
from contextlib import suppress
from datetime import datetime
from importlib.resources import files as package_files

from graphify.memory.editing import yaml_text
from graphify.memory.files import Files
from graphify.settings import VaultSettings
from graphify.support.frontmatter import split_note

_PLACEHOLDER = re.compile(r"\{\{\s*(title|date|time)\s*(?::([^{}\n]*))?\}\}", re.IGNORECASE)
# A property's value, or an item of it, that holds a placeholder.
_SCALAR = (
    r"""(?m)(?P<before>^ *- ++|: ++\[?|, ++)(?:(?P<quote>["'])(?P<quoted>[^"'\n]*\{\{[^"'\n]*)(?P=quote)"""
    r"|(?P<plain>[\w ]*\{\{[^{}\n]*\}\}[\w ]*?))(?= *(?:$|[,\]]| #))"
)
# Moment.js's formats. Those of one letter drop a leading zero, and text in brackets stands for itself.
_MOMENT = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "DD": "%d", "dddd": "%A", "ddd": "%a"}
_MOMENT |= {"GGGG": "%G", "WW": "%V", "HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "A": "%p"}
_MOMENT_PART = rf"\[[^\[\]]*\]|{'|'.join(_MOMENT)}|Do|[MDWHhmsa]"
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_DEFAULT_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:mm"}


def template_folders(files: Files, settings: VaultSettings) -> list[str]:
    """Return the folders of our templates. The plugin reads only one, so ours may be inside the user's choice."""
    with suppress(ValueError, AttributeError, RecursionError):
        chosen = json.loads(files.read(".obsidian/templates.json") or "{}").get("folder", "").strip("/")
        if chosen and chosen != settings.templates_folder and ".." not in chosen:
            return [settings.templates_folder, f"{chosen}/graphify"]
    return [settings.templates_folder]


def find_template(files: Files, settings: VaultSettings, *names: str) -> tuple[str, str]:
    """Return the path and text of the user's template of one of these names, or else "" and the text of ours."""
    for path in (f"{folder}/{name}.md" for name in names for folder in template_folders(files, settings)):
        found = path if files.exists(path) else files.other_name(path)
        if found and (text := files.read(found)) is not None:
            return found, text
    ours = package_files("graphify.vault_templates") / "templates"
    shipped = next(file for name in names if (file := ours / f"{name}.md").is_file())
    return "", shipped.read_text(encoding="utf-8")


def fill_template(template: str, title: str, now: datetime) -> str:
    """Fill in a template's `{{title}}`, `{{date}}` and `{{time}}`, keeping its YAML valid."""

    def value(found: re.Match[str]) -> str:
        if (what := found[1].lower()) == "title":
            return title
        return re.sub(_MOMENT_PART, lambda part: _moment(part[0], now), found[2] or _DEFAULT_FORMATS[what])

    def scalar(found: re.Match[str]) -> str:
        text = _PLACEHOLDER.sub(value, found["quoted"] or found["plain"])
        # YAML needs the quotes around a placeholder, but not around the date that it gives. A title may need them.
        return found["before"] + (yaml_text(text) if found["quote"] or title in text else text)

    front, body = split_note(template)
    return _PLACEHOLDER.sub(value, re.sub(_SCALAR, scalar, front) + body)


def _moment(part: str, now: datetime) -> str:
    if part in _MOMENT:
        return now.strftime(_MOMENT[part])
    if part.startswith("["):
        return part[1:-1]
    if part == "a":
        return now.strftime("%p").lower()
    if part == "Do":
        return f"{now.day}{_ORDINALS.get(now.day, 'th')}"
    return now.strftime(_MOMENT[part * 2]).removeprefix("0")
