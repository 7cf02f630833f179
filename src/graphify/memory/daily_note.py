"""Find today's daily note, or the path and text that Obsidian would give it."""

import re
from collections import Counter
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.memory.filenames import usual_title
from graphify.memory.files import Files
from graphify.memory.templater import fill_commands
from graphify.memory.templates import DateFormats, fill_template
from graphify.memory.writer import Writer
from graphify.notes.daily_settings import DailySettings, chosen_week_rule, read_daily_settings, templater_template
from graphify.notes.moment import day_of, parts_in
from graphify.notes.moment_format import ISO_WEEKS, Locale, WeekRule, english_name, format_moment, name_tokens
from graphify.notes.obsidian_settings import path_from_top, vault_top
from graphify.notes.paths import normalise, title_of, without_md
from graphify.notes.resolve import Resolver, folded_name
from graphify.support import feedback

_IN_USE = timedelta(days=31)  # without settings that say so, a daily note this recent shows that the user keeps them
_RECENT_NOTES = 30  # these show the present language and week rule
_FILED_AWAY = re.compile(r"(?i)archiv|daily|dailies|diary|journal")
_UNFIT_NAME = re.compile(r"(?:^|/)(?:\.|/|$)|[\\\x00-\x1f]")
_MAX_NAME_BYTES = 255


class DailyNote(NamedTuple):
    """Where the note is or will be, and the text to start it with."""

    path: str
    start: str


def todays_note(writer: Writer) -> DailyNote | None:
    """Return today's note, or None if the user keeps no daily notes here. Raise if their settings cannot be used."""
    if (top := vault_top(writer.root)) is None:
        return None
    settings = read_daily_settings(top)
    prefix = path_from_top(writer.root, top)
    if not settings.folder.startswith(prefix):
        return None  # our vault is one folder of the user's, and their daily notes are in another
    notes = _DailyNotes(writer, settings, top)
    return notes.today() if notes.are_kept() else None


class _DailyNotes:
    """The daily notes that a vault has, which also show what its settings leave open."""

    def __init__(self, writer: Writer, settings: DailySettings, top: Path) -> None:
        self._writer = writer
        self._settings = settings
        self._top = top
        self._prefix = path_from_top(writer.root, top)
        self._folder = settings.folder.removeprefix(self._prefix)
        self._today = writer.now.date()
        self._name_format = settings.name_format.rpartition("/")[2]
        self._paths = self._notes_of_the_user()
        # The parts of the date in each path that is just as the format has it, and the day if they give one.
        inside = (path for path in self._paths if path.lower().startswith(self._folder.lower()))
        self._parts = {path: parts for path in inside if (parts := parts_in(self._name(path), settings.name_format))}
        days = sorted((day, path) for path, parts in self._parts.items() if (day := day_of(parts)))
        self._days = {path: day for day, path in days}  # oldest first

    def are_kept(self) -> bool:
        """Tell whether the user has daily notes."""
        if self._settings.state == "chosen" or any(abs(self._today - day) <= _IN_USE for day in self._days.values()):
            return True
        # The plugin is on in every new vault, so that alone says nothing.
        return self._settings.state == "on" and bool(self._days)

    def today(self) -> DailyNote:
        """Return today's note. The template is read only for one that is not there yet."""
        writer = self._writer
        locale = Locale(weeks=self._week_rule(), words=self._words())
        usual = f"{self._folder}{format_moment(writer.now, self._settings.name_format, locale)}.md"
        usual = self._checked(normalise(usual))
        if not writer.files.exists(writer.on_disk(usual)) and (found := self._under_another_path(usual)):
            writer.files.locate(writer.on_disk(found))
            return DailyNote(found, start="")
        path = writer.note_path(usual, may_fulfil=True)
        if writer.files.exists(writer.on_disk(path)):
            return DailyNote(path, start="")
        self._check_language(locale)
        if path != usual:
            feedback.warn(f"{usual}: would take over links to another note of that name, so {path} is made instead")
        return DailyNote(path, start=self._from_template(usual, locale))

    def _notes_of_the_user(self) -> list[str]:
        """Leave out templates, and our reports, which are named by their day too."""
        ours = f"{self._writer.settings.reports_folder}/"
        notes = set(self._writer.index.paths(markdown=True).values()) - set(self._writer.index.templates().values())
        return sorted(path for path in notes if not path.startswith(ours) or self._folder.startswith(ours))

    def _name(self, path: str) -> str:
        return without_md(path[len(self._folder) :])

    def _checked(self, path: str) -> str:
        """Return the path, or raise if no note can be there."""
        where = f"the settings in {self._top / '.obsidian'} put today's daily note at {path!r}"
        if ".." in path.split("/"):
            raise GraphifyError(f"{where}, which leads out of the vault")
        if _UNFIT_NAME.search(path) or any(len(part.encode()) > _MAX_NAME_BYTES for part in path.split("/")):
            raise GraphifyError(f"{where}, which Obsidian would not show")
        self._writer.files.locate(self._writer.on_disk(path))
        return path

    def _under_another_path(self, usual: str) -> str | None:
        """Return today's note if it has been filed away, or if its name has a time or words that we cannot spell."""
        if found := [path for path, day in self._days.items() if day == self._today]:
            return found[0]
        named = [path for path in self._paths if self._day_by_name(path) == self._today]
        named.sort(key=lambda path: (len(path), path))
        # Periodic Notes and Calendar find a note at any depth in the folder.
        if below := [path for path in named if self._folder and path.lower().startswith(self._folder.lower())]:
            return below[0]
        for path in named:
            folder = path.rpartition("/")[0]
            is_meant = _FILED_AWAY.search(folder) or not self._writer.links.allow_new(usual, may_fulfil=True)
            if is_meant and not self._is_another_series(folder):
                return path
        return None

    def _day_by_name(self, path: str) -> date | None:
        parts = parts_in(title_of(path), self._name_format)
        return day_of(parts) if parts else None

    def _is_another_series(self, folder: str) -> bool:
        """Tell whether a folder has notes for days that have a daily note too, as one of meeting notes would."""
        days = {self._day_by_name(path) for path in self._paths if path.rpartition("/")[0] == folder}
        return not days.isdisjoint(self._days.values())

    # Obsidian keeps its language outside the vault, so only the names of earlier notes can show it.

    def _words(self) -> dict[tuple[str, str], str]:
        """Return how each month and weekday was last spelled."""
        tokens = name_tokens(self._settings.name_format)
        # Of several tokens for one part of a date, the last is the one that is read back.
        last = {("month_name" if token.startswith("M") else "weekday_name"): token for token in tokens}
        return {
            (token, english_name(token, day)): self._parts[path][part]
            for path, day in self._days.items()
            for part, token in last.items()
        }

    def _check_language(self, locale: Locale) -> None:
        """Raise if the name needs a word that is not English and that no earlier note has."""
        needed = {(token, english_name(token, self._today)) for token in name_tokens(self._settings.name_format)}
        if needed <= locale.words.keys():
            return
        is_foreign = any(english.lower() != word.lower() for (_, english), word in locale.words.items())
        has_unknown_months = "day" in next(iter(self._parts.values()), {}) and len(self._parts) > 2 * len(self._days)
        if is_foreign or has_unknown_months:
            raise GraphifyError("your daily notes are not named in English, and no earlier one shows today's words")

    def _week_rule(self) -> WeekRule:
        """Return the rule that gives the most recent notes their names; of equals, the one that the settings give."""
        rules = dict.fromkeys([chosen_week_rule(self._top), ISO_WEEKS, WeekRule(first_weekday=1, january_day=1)])
        words = self._words()
        fitting = Counter(
            rule
            for rule in rules
            for path, day in list(self._days.items())[-_RECENT_NOTES:]
            if self._name(path)
            == format_moment(datetime.combine(day, time()), self._settings.name_format, Locale(rule, words))
        )
        return max(rules, key=fitting.__getitem__)

    def _from_template(self, path: str, locale: Locale) -> str:
        settings = self._settings
        name = settings.template or templater_template(self._top, self._prefix + path)
        if not name.strip("/"):
            return ""
        if (template := self._read_template(name)) is None:
            feedback.warn(f"{name}: the template for daily notes is not in the vault, so the note is made without it")
            return ""
        formats = DateFormats(settings.date_format, settings.time_format, settings.name_format, locale)
        filled = fill_template(template, usual_title(path), self._writer.now, formats)
        return fill_commands(filled, usual_title(path), self._writer.now, locale)

    def _read_template(self, name: str) -> str | None:
        """The setting is a link, so a bare name will do. It may lead to a folder of the user's vault outside ours."""
        name = name.replace("\\", "/").strip("/")
        namesakes = self._writer.index.paths(stems=[folded_name(name)], markdown=True).values()
        found = Resolver(self._prefix + path for path in namesakes).resolve(name, source="")
        if found:
            return self._writer.files.read(self._writer.on_disk(found.removeprefix(self._prefix)))
        return None if _UNFIT_NAME.search(name) else Files(self._top, set()).read(f"{without_md(name)}.md")
