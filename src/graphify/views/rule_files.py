"""`.claude/rules/claude-learn-*.md`: the patterns and gotchas, in a file for each domain."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from graphify.memory.memories import GLOBAL, project_named
from graphify.memory.writer import Writer
from graphify.views.entries import Entry, entry_for
from graphify.views.globs import chosen_globs, guessed_globs, paths_block
from graphify.views.mark import digest
from graphify.views.selection import MAX_ENTRIES, Row, View, read_rows
from graphify.views.sharing import RULES

PATTERN = RULES
DOMAINS = "domains"  # the file that lists them
_HEADINGS = {"pattern": "Patterns", "gotcha": "Gotchas"}
_MAX_CHARACTERS = 20_000  # of the entries in one file


def rule_views(writer: Writer, rows: Sequence[Row], root: Path, shared: bool = False) -> list[View]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        if row.type in _HEADINGS:
            grouped.setdefault(row.domain or GLOBAL, []).append(row)
    chosen, cleaned = chosen_globs(writer, writer.own_project), _last_cleanup(writer) if grouped else ""
    files = [_RuleFile(writer, root, name, own, chosen.get(name), cleaned) for name, own in sorted(grouped.items())]
    views = [View(file.path, len(file.rows), file.inputs, file.text) for file in files]
    if domains := [file for file in files if file.domain != GLOBAL]:
        if shared:  # the vault's settings name the domains of other projects too
            chosen = {name: globs for name, globs in chosen.items() if name in grouped}
        inputs = digest(chosen, *(file.chosen or file.inputs for file in domains), *grouped)
        views.append(View(PATTERN.replace("*", DOMAINS), 0, inputs, lambda: _domains_text(chosen, domains)))
    return views


class _RuleFile:
    def __init__(
        self, writer: Writer, root: Path, domain: str, rows: list[Row], chosen: list[str] | None, cleaned: str
    ) -> None:
        self.writer, self.root, self.domain, self.rows, self.chosen = writer, root, domain, rows, chosen
        self.path = PATTERN.replace("*", f"{domain}-domain" if domain == DOMAINS else domain)
        self.statistics = _statistics(rows, cleaned)
        self.inputs = digest(domain, chosen, self.statistics, *rows[:MAX_ENTRIES])

    @cached_property
    def entries(self) -> list[Entry]:
        entries, room = [], _MAX_CHARACTERS
        for memory, said in read_rows(self.writer, self.rows[:MAX_ENTRIES]):
            entry = entry_for(self.writer, memory, said)
            if (room := room - len(entry.text)) < 0:
                break
            entries.append(entry)
        return entries

    @property
    def globs(self) -> list[str]:
        return self.chosen or guessed_globs(self.domain, (entry.example_at for entry in self.entries), self.root)

    def text(self) -> str:
        about = "hold everywhere in this project" if self.domain == GLOBAL else f"concern **{self.domain}**"
        opening = f"Patterns and gotchas that {about}. This file is generated: add to it with `graphify remember`."
        if left_out := len(self.rows) - len(self.entries):
            opening += f"\n{left_out:,} more left out for lack of room; `graphify recall` finds them."
        parts = [f"# Claude Learn Memory: {self.domain}", opening, "---"]
        for kind, heading in _HEADINGS.items():
            entries = [f"{entry.text}\n\n---" for entry in self.entries if entry.type == kind]
            parts += [f"## {heading}", *(entries or ["---"])]
        front = "" if self.domain == GLOBAL else paths_block(self.globs)
        return front + "\n\n".join([*parts, "## Domain Statistics", self.statistics]) + "\n"


def _statistics(rows: list[Row], cleaned: str) -> str:
    """A day on which a memory was written or reinforced counts as a session."""
    written = {row.created for row in rows} | {row.last_reinforced for row in rows}
    days = {day[:10] for day in written if isinstance(day, str) and re.match(r"\d{4}-\d\d-\d\d", day)}
    patterns = sum(row.type == "pattern" for row in rows)
    figures = {
        "Total Patterns": patterns,
        "Total Gotchas": len(rows) - patterns,
        "Total Reinforcements": sum(row.reinforced for row in rows),
        "Last Session": max(days, default="-"),
        "Sessions Recorded": len(days),
        "Last Cleanup": cleaned or "-",
    }
    return "\n".join(f"- **{name}**: {value}" for name, value in figures.items())


def _last_cleanup(writer: Writer) -> str:
    rows = writer.index.last_cleanups(writer.settings.archive_folder).items()
    return max((day or "" for name, day in rows if project_named(name) in (writer.own_project, GLOBAL)), default="")


def _domains_text(chosen: dict[str, list[str]], files: list[_RuleFile]) -> str:
    domains = sorted((chosen | {file.domain: file.globs for file in files}).items())
    parts = [
        "# Claude Learn Domains",
        "The files that each domain's rules are loaded for. This file is generated: to change a domain's paths, set"
        " `domains` in the project's note, or `[domains]` in the vault's settings.",
        *(f"## {name}\n\n**Paths**: {', '.join(f'`{glob}`' for glob in globs)}" for name, globs in domains),
    ]
    return paths_block([PATTERN]) + "\n\n".join(parts) + "\n"
