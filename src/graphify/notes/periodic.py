"""The vault's own formats for the names of daily, weekly and other periodic notes, and the dates that they give."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from graphify.notes.obsidian_settings import path_from_top, read_plugin_settings, vault_top
from graphify.notes.paths import normalise, without_md

# The Periodic Notes plugin names a period in one way up to 0.0.17, and in another in the calendar sets of 1.0.
_PERIODS = (
    ("daily", "day", "YYYY-MM-DD"),
    ("weekly", "week", "gggg-[W]ww"),
    ("monthly", "month", "YYYY-MM"),
    ("quarterly", "quarter", "YYYY-[Q]Q"),
    ("yearly", "year", "YYYY"),
)
_WORD = re.compile(r"[^\W_]+")


class NameFormat(NamedTuple):
    """How the periodic notes in one folder are named."""

    folder: str  # from the top of the Obsidian vault; empty, or ending in a slash
    moment_format: str


class Calendar(NamedTuple):
    """A vault's name formats for periodic notes."""

    formats: tuple[NameFormat, ...] = ()
    prefix: str = ""  # leads from the top of the Obsidian vault to the folder that is read, if that is inside it

    def date_of(self, path: str) -> str | None:
        """Return the note's day; an empty string for a periodic note of no one day; None for any other note."""
        from graphify.notes.moment import day_of, parts_in

        path = without_md(self.prefix + path)
        fitting = [known for known in self.formats if path.lower().startswith(known.folder.lower())]
        # A note that was filed away in another folder below keeps its name, and the plugin still finds it.
        for by_name_alone in (False, True):
            for folder, moment_format in fitting:
                if by_name_alone:
                    parts = parts_in(path.rpartition("/")[2], moment_format.rpartition("/")[2])
                else:
                    parts = parts_in(path[len(folder) :], moment_format)
                if parts and (day := day_of(parts)):
                    return day.isoformat()
                if parts and not by_name_alone and "day" not in parts:
                    return ""
        # A name may have a title beside the date, as in `2024-03-02 Trip`.
        for _, moment_format in fitting:
            name_format = moment_format.rpartition("/")[2]
            for part in _word_runs(name_format, path.rpartition("/")[2]):
                parts = parts_in(part, name_format)
                if parts and (day := day_of(parts)):
                    return day.isoformat()
        return None


def _word_runs(name_format: str, name: str) -> list[str]:
    """Each run of as many words as the format has. Without a whole year, any number might pass for a date."""
    if "YYYY" not in name_format or not re.search(r"(?:19|20)\d\d", name):
        return []
    words = list(_WORD.finditer(name))
    length = len(_WORD.findall(name_format))
    return [name[first.start() : last.end()] for first, last in zip(words, words[length - 1 :], strict=False)]


def read_calendar(root: Path) -> Calendar:
    """Read the name formats from the settings of the Obsidian vault at or above `root`."""
    if (top := vault_top(root)) is None:
        return Calendar()
    periodic = read_plugin_settings(top / ".obsidian/plugins/periodic-notes/data.json", lost="date formats")
    found = list(_plugin_formats(periodic))
    if daily := read_plugin_settings(top / ".obsidian/daily-notes.json", lost="date formats"):
        found.append(_name_format(daily, default="YYYY-MM-DD"))
    # The format of the nearest folder comes first, and of those the plugin's.
    formats = sorted(dict.fromkeys(found), key=lambda name_format: -len(name_format.folder))
    return Calendar(tuple(formats), path_from_top(root, top))


def _plugin_formats(settings: dict[str, Any]) -> Iterator[NameFormat]:
    sets = settings.get("calendarSets")
    for calendar in sets if sets and isinstance(sets, list) else [settings]:
        for old_name, name, default in _PERIODS if isinstance(calendar, dict) else ():
            period = calendar.get(name) or calendar.get(old_name)
            if isinstance(period, dict) and period.get("enabled"):
                yield _name_format(period, default)


def _name_format(settings: dict[str, Any], default: str) -> NameFormat:
    folder, moment_format = (normalise(str(settings.get(key) or "")).strip().strip("/") for key in ("folder", "format"))
    return NameFormat(folder=f"{folder}/" if folder else "", moment_format=without_md(moment_format) or default)
