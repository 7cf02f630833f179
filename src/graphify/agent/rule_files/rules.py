"""`.claude/rules/claude-learn-*.md`: a rule file for each domain, loaded by its globs, and one that lists the wiki."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from graphify.agent.observations.paths import without_local_paths
from graphify.agent.rule_files.entries import (
    MAX_ENTRIES,
    PlannedFile,
    Row,
    RuleEntry,
    entry_for,
    read_rows,
    unsettled_among,
    unsettled_notice,
)
from graphify.agent.rule_files.folder import RULES
from graphify.agent.rule_files.ledger import digest
from graphify.memory.doubts import Pair
from graphify.memory.editing import section
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, project_named
from graphify.memory.reading import for_instructions, outside_code, quotable_note, summary_of
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of
from graphify.notes.resolve import folded_name
from graphify.support.file_access import read_text
from graphify.support.frontmatter import split_note

DOMAINS = "domains"  # the file that lists them
_HEADINGS = {"pattern": "Patterns", "gotcha": "Gotchas"}
_MAX_CHARACTERS = 20_000  # of the entries in one file
_USUAL = {
    "backend": ["**/api/**", "**/server/**", "**/backend/**"],
    "frontend": ["**/components/**", "**/frontend/**", "**/*.{tsx,jsx,vue,svelte,css}"],
    "database": ["**/db/**", "**/database/**", "**/migrations/**", "**/*.sql"],
    "testing": ["**/tests/**", "**/test/**", "**/__tests__/**", "**/*.{test,spec}.*", "**/*_test.*"],
    "deployment": ["**/Dockerfile*", "**/*.{yml,yaml,tf}", "**/deploy/**"],
}
_GLOB = re.compile(r"(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|[^,\n])+")  # a comma inside braces ends nothing
# A route such as `[id]`, `[[...slug]]` or `[id].tsx`, unlike `*.[ch]` or `[Mm]akefile`.
_ROUTE = re.compile(r"(?<![^/])\[{1,2}(?:\.\.\.)?(?!\w-\w\])[\w=-]+\]{1,2}(?=[/.]|$)")
WIKI_INDEX = RULES.replace("*", "wiki_index")  # no domain's file name has an underscore
_MAX_PAGES = 200
_OPENING = """# Knowledge map

What is known about this project is on these wiki pages. `graphify recall "QUESTION"` searches them, and
`graphify explain PAGE` shows what one is linked to."""
_OUR_BLOCK = r"^[ \t]*<!--\s*wiki:index:start\s*-->\s*<!-- graphify"  # other tools use the same delimiters


def plan_rule_files(writer: Writer, rows: Sequence[Row], root: Path, shared: bool = False) -> list[PlannedFile]:
    """Return a rule file for each domain that has patterns or gotchas, and one that lists the domains."""
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        if row.type in _HEADINGS:
            grouped.setdefault(row.domain or GLOBAL, []).append(row)
    chosen = chosen_globs(writer, writer.own_project)
    days = writer.index.last_cleanups(writer.settings.archive_folder).items() if grouped else ()
    cleaned = max((day or "" for name, day in days if project_named(name) in (writer.own_project, GLOBAL)), default="")
    pairs = unsettled_among(writer, rows)
    files = [
        _RuleFile(writer, root, name, own, chosen.get(name), cleaned, pairs) for name, own in sorted(grouped.items())
    ]
    planned = [PlannedFile(file.path, len(file.rows), file.inputs, file.text) for file in files]
    if domains := [file for file in files if file.domain != GLOBAL]:
        if shared:  # the vault's settings name the domains of other projects too
            chosen = {name: globs for name, globs in chosen.items() if name in grouped}
        inputs = digest(chosen, *(file.chosen or file.inputs for file in domains), *grouped)
        planned.append(PlannedFile(RULES.replace("*", DOMAINS), 0, inputs, lambda: _domains_text(chosen, domains)))
    return planned


class _RuleFile:
    def __init__(
        self,
        writer: Writer,
        root: Path,
        domain: str,
        rows: list[Row],
        chosen: list[str] | None,
        cleaned: str,
        pairs: list[Pair],
    ) -> None:
        self.writer = writer
        self.root = root
        self.domain = domain
        self.rows = rows
        self.chosen = chosen
        self.path = RULES.replace("*", f"{domain}-domain" if domain == DOMAINS else domain)
        self.statistics = _statistics(rows, cleaned)
        self.unsettled = unsettled_notice(writer, pairs, rows[:MAX_ENTRIES])
        self.inputs = digest(domain, chosen, self.statistics, self.unsettled, *rows[:MAX_ENTRIES])

    @cached_property
    def entries(self) -> list[RuleEntry]:
        entries = []
        room = _MAX_CHARACTERS
        for memory, said in read_rows(self.writer, self.rows[:MAX_ENTRIES]):
            entry = entry_for(self.writer, memory, said)
            if (room := room - len(entry.text)) < 0:
                break
            entries.append(entry)
        return entries

    @property
    def globs(self) -> list[str]:
        """The user's globs, or a guess from the examples or the name. Without any, the file would always load."""
        if self.chosen:
            return self.chosen
        folders = sorted({glob for entry in self.entries if (glob := _around(entry.example_at, self.root))})
        return folders or _USUAL.get(self.domain) or [f"**/{self.domain}/**", f"**/{self.domain}.*"]

    def text(self) -> str:
        about = "hold everywhere in this project" if self.domain == GLOBAL else f"concern **{self.domain}**"
        opening = f"Patterns and gotchas that {about}. This file is generated: add to it with `graphify remember`."
        if left_out := len(self.rows) - len(self.entries):
            opening += f"\n{left_out:,} more left out for lack of room; `graphify recall` finds them."
        if self.unsettled:
            opening += f"\n\n{self.unsettled}"
        parts = [f"# Claude Learn Memory: {self.domain}", opening, "---"]
        for kind, heading in _HEADINGS.items():
            entries = [f"{entry.text}\n\n---" for entry in self.entries if entry.type == kind]
            parts += [f"## {heading}", *(entries or ["---"])]
        front = "" if self.domain == GLOBAL else _paths_block(self.globs)
        return front + "\n\n".join([*parts, "## Domain Statistics", self.statistics]) + "\n"


def _statistics(rows: list[Row], cleaned: str) -> str:
    """Return a rule file's figures. A day on which a memory was written or reinforced counts as a session."""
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


def _domains_text(chosen: dict[str, list[str]], files: list[_RuleFile]) -> str:
    domains = sorted((chosen | {file.domain: file.globs for file in files}).items())
    parts = [
        "# Claude Learn Domains",
        "The files that each domain's rules are loaded for. This file is generated: to change a domain's paths, set"
        " `domains` in the project's note, or `[domains]` in the vault's settings.",
        *(f"## {name}\n\n**Paths**: {', '.join(f'`{glob}`' for glob in globs)}" for name, globs in domains),
    ]
    return _paths_block([RULES]) + "\n\n".join(parts) + "\n"


def split_globs(text: str) -> list[str]:
    """Split a line into globs, with or without quotes and the brackets of a list."""
    text = re.sub(r"(?<!\s)\s+#\s.*", "", text).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    globs = (glob.strip(" \t\"'`“”‘’").replace("\\\\", "\\") for glob in _GLOB.findall(text))
    return [glob for glob in globs if glob]


def chosen_globs(writer: Writer, project: str) -> dict[str, list[str]]:
    """Return the globs that the user set for each domain: in the project's note, or else in the settings."""
    chosen = _by_domain(writer.settings.domains)
    # Not `writer.project_note`, which would make a note where there is none.
    paths = writer.index.paths_of_type("project", folder=writer.settings.projects_folder)
    for note in sorted(writer.index.details(paths=paths), key=lambda note: note.path):
        if kebab(note.project or title_of(note.path)) == project:
            for name, value in note.properties.items():
                if name.lower() == "domains" and isinstance(value, dict):
                    return chosen | _by_domain(value)
    return chosen


def _paths_block(globs: Iterable[str]) -> str:
    """Return `paths:` frontmatter. In double quotes, YAML would read a backslash as an escape."""
    quoted = ("'" + glob.replace("'", "''") + "'" if {"\\", '"'} & set(glob) else f'"{glob}"' for glob in globs)
    return "---\npaths:\n" + "".join(f"  - {glob}\n" for glob in quoted) + "---\n"


def scoped(globs: Iterable[str]) -> list[str]:
    """Spell the globs so that Claude Code matches those files and no others. Return none if no file could match."""
    spelled = list(dict.fromkeys(filter(None, map(_spelled, globs))))
    return spelled if any(not glob.startswith("!") for glob in spelled) else []


def _spelled(glob: str) -> str:
    sign = "!" if glob.startswith("!") else ""
    glob = _printable(glob.removeprefix("!"))
    glob = re.sub(r"^(?:\./+)+", "", re.sub(r"\\(?![\[\]])", "/", glob))  # with `./` it would never match
    if not glob.strip("./") or glob.startswith("../"):
        return ""
    if not glob.strip("*/") and "**" in glob:  # by itself this counts as no `paths` at all
        glob = "**/*"
    return sign + _ROUTE.sub(lambda route: _literal(route[0]), glob)


def _around(place: str, root: Path) -> str:
    """Return a glob for the folder of `src/auth.py:10-20`; for a file at the top, for only that file."""
    path = posixpath.normpath(re.sub(r"(?::|#L)[\d\sL,:–-]*$", "", place.strip()).replace("\\", "/"))
    path = path.removeprefix(f"{root.as_posix()}/")
    folder, _, name = path.rpartition("/")
    if path.startswith(("/", "..", "~")) or ":" in path or not (folder or re.fullmatch(r"\S*\w", name)):
        return ""
    return f"{_literal(folder)}/**" if folder else _literal(name)


def _literal(path: str) -> str:
    """Escape a path. The client splits at commas and expands braces before any backslash, so those become `?`."""
    return re.sub(r"[\[\]]", r"\\\g<0>", re.sub(r"[,{}*]|^[!#]", "?", _printable(path)))


def _printable(text: str) -> str:
    """Replace what is unprintable, and three dashes, which could be taken for the end of the frontmatter."""
    return "".join(char if char.isprintable() else "?" for char in text).replace("---", "-?-")


def _by_domain(table: object) -> dict[str, list[str]]:
    domains = {}
    for name, value in table.items() if isinstance(table, Mapping) else ():
        items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
        if kebab(name) and (globs := scoped(glob.strip() for item in items for glob in _GLOB.findall(item))):
            domains[kebab(name)] = globs
    return domains


def plan_wiki_index(writer: Writer, root: Path) -> list[PlannedFile]:
    """Return the rule file that lists the project's visible wiki pages, if it has any. It is never shared."""
    top = writer.settings.wiki_folder
    folder = writer.folder_in(top, writer.own_project)
    files = writer.index.files(folder=folder, markdown=True, hidden=False, not_research=writer.settings.research_folder)
    pages = {
        file.path: file.digest
        for file in sorted(files, key=lambda file: (folded_name(file.path.rpartition("/")[2][:-3]), file.path))
        if folder != top or file.project == writer.own_project or file.path.rpartition("/")[0] == top
    }
    if not pages:
        return []

    def text() -> str:
        lines = [_page_line(writer, root, path) for path in list(pages)[:_MAX_PAGES]]
        if len(pages) > _MAX_PAGES:
            lines.append(f"\n{len(pages) - _MAX_PAGES:,} more left out for lack of room.")
        return "\n".join([_OPENING, "", *lines, ""])

    return [PlannedFile(WIKI_INDEX, memories=0, inputs=digest(writer.root, *pages.items()), text=text)]


def index_in_instructions(root: Path) -> list[tuple[str, str]]:
    """Return a warning and its remedy for each CLAUDE.md in which graphify once listed the wiki's pages."""
    files = [root / name for name in ("CLAUDE.md", ".claude/CLAUDE.md") if (root / name).is_file()]
    problem = "its wiki:index block quotes your wiki pages where git can see it, and is not kept up to date"
    remedy = f"Delete the block; {WIKI_INDEX} has the list. Earlier commits keep what they hold."
    texts = {file: read_text(file, encoding="utf-8", errors="replace") for file in files}
    return [(f"{file}: {problem}", remedy) for file, text in texts.items() if any(outside_code(_OUR_BLOCK, text))]


def _page_line(writer: Writer, root: Path, path: str) -> str:
    from graphify.memory.wiki import CURRENT_STATE  # slow to import, and many projects have no pages

    note = quotable_note(writer, path)
    summary = summary_of(section(note, *CURRENT_STATE) or split_note(note)[1])
    summary = without_local_paths(summary, str(root))
    page = f"`{path}`"
    if (file := writer.files.root / path).is_relative_to(root):
        page = f"[{title_of(path)}](../../{quote(file.relative_to(root).as_posix())})"
    return f"- {page} — {for_instructions(summary)}" if summary else f"- {page}"
