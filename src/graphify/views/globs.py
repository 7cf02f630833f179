"""The files that a domain is about, spelled so that Claude Code loads its rules for those files and no others."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from graphify.memory.filenames import kebab
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of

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


def split_globs(text: str) -> list[str]:
    """Several globs on a line, with or without quotes and the brackets of a list."""
    text = re.sub(r"(?<!\s)\s+#\s.*", "", text).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    globs = (glob.strip(" \t\"'`“”‘’").replace("\\\\", "\\") for glob in _GLOB.findall(text))
    return [glob for glob in globs if glob]


def chosen_globs(writer: Writer, project: str) -> dict[str, list[str]]:
    """What the user has set for each domain: in the project's note, or else in the vault's settings."""
    return _by_domain(writer.settings.domains) | _by_domain(_noted_domains(writer, project))


def guessed_globs(domain: str, places: Iterable[str], root: Path) -> list[str]:
    """Never empty, since a rule file without globs is loaded always."""
    folders = sorted({glob for place in places if (glob := _around(place, root))})
    return folders or _USUAL.get(domain) or [f"**/{domain}/**", f"**/{domain}.*"]


def paths_block(globs: Iterable[str]) -> str:
    """In double quotes, YAML would read the backslash before a bracket as an escape."""
    quoted = ("'" + glob.replace("'", "''") + "'" if {"\\", '"'} & set(glob) else f'"{glob}"' for glob in globs)
    return "---\npaths:\n" + "".join(f"  - {glob}\n" for glob in quoted) + "---\n"


def scoped(globs: Iterable[str]) -> list[str]:
    """Empty if no file could match."""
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
    """The folder of `src/auth.py:10-20`; for a file at the top, only that file."""
    path = posixpath.normpath(re.sub(r"(?::|#L)[\d\sL,:–-]*$", "", place.strip()).replace("\\", "/"))
    path = path.removeprefix(f"{root.as_posix()}/")
    folder, _, name = path.rpartition("/")
    if path.startswith(("/", "..", "~")) or ":" in path or not (folder or re.fullmatch(r"\S*\w", name)):
        return ""
    return f"{_literal(folder)}/**" if folder else _literal(name)


def _literal(path: str) -> str:
    """The client splits at commas and expands braces before it reads any backslash, so those become `?`."""
    return re.sub(r"[\[\]]", r"\\\g<0>", re.sub(r"[,{}*]|^[!#]", "?", _printable(path)))


def _printable(text: str) -> str:
    """Three dashes could be taken for the end of the frontmatter."""
    return "".join(one if one.isprintable() else "?" for one in text).replace("---", "-?-")


def _by_domain(table: object) -> dict[str, list[str]]:
    domains = {}
    for name, value in table.items() if isinstance(table, Mapping) else ():
        items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
        if kebab(name) and (globs := scoped(glob.strip() for item in items for glob in _GLOB.findall(item))):
            domains[kebab(name)] = globs
    return domains


def _noted_domains(writer: Writer, project: str) -> object:
    """Unlike `writer.project_note`, this makes no note where there is none."""
    paths = writer.index.paths_of_type("project", folder=writer.settings.projects_folder)
    for note in sorted(writer.index.details(paths=paths), key=lambda note: note.path):
        if kebab(note.project or title_of(note.path)) == project:
            for name, value in note.properties.items():
                if name.lower() == "domains" and isinstance(value, dict):
                    return value
    return {}
