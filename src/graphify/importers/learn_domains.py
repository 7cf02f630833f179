"""claude-learn's domains: the `paths:` of its files, and its domains file. Neither has to be valid YAML."""

import re
from pathlib import Path

from graphify.importers.batch import Batch
from graphify.memory.filenames import kebab
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.memories import GLOBAL
from graphify.views.globs import chosen_globs, scoped, split_globs

_PATHS = re.compile(r"""(?im)^["']?(?:paths|globs)["']?[ \t]*:(.*(?:\n(?:[ \t#\]-].*|$))*)""")
_YAML_SIGNS = re.compile(r"^\s*(?:-\s+|#.*|[>|][+-]?\s*$)|(?<!\s)\s+#\s.*")  # dashes, comments, block marks
_KEYS = ("paths", "path", "globs", "glob", "files", "patterns")
_NAMED = re.compile(r"[\s*+-]*[`\"]?(\w[\w -]{0,100})[`\"*]*\s*(?::\*\*|:|=|→|->|—| - )\s*(.*)")


def paths_in(front: str) -> list[str]:
    if not (found := _PATHS.search(re.sub(r"(?m)^---.*", "", front))):
        return []
    lines = (_YAML_SIGNS.sub("", line).strip() for line in found[1].split("\n"))
    return split_globs(", ".join(filter(None, lines)))


def domains_in(body: str) -> tuple[dict[str, list[str]], bool]:
    """From headings, a table, a list or YAML, since the file has no fixed form; and whether that was all it said."""
    domains: dict[str, list[str]] = {}
    domain, whole = "", True
    for line in body.split("\n"):
        globs: list[str] = []
        if heading := re.match(r"(#+)\s+(?:(?i:domain|domeniu)\s*:)?(.*)", line):
            domain = kebab(heading[2].partition("(")[0]) if len(heading[1]) > 1 else ""
            continue
        if line.lstrip().startswith("|"):
            name, *cells = line.strip().strip("|").split("|")
            domain, globs = kebab(name), next(filter(None, map(_globs_in, cells)), [])
        elif (named := _NAMED.match(line)) and kebab(named[1]) in _KEYS:
            globs = _globs_in(named[2])
        elif named and kebab(named[1]) in ("name", "domain"):
            domain = kebab(named[2])
        elif named and ((globs := _globs_in(named[2])) or not named[2]):
            domain = kebab(named[1])
        elif item := re.match(r"\s*[-*+]\s+(.*)", line):
            globs = _globs_in(item[1])
        if domain and globs:
            domains.setdefault(domain, []).extend(globs)
        elif any(map(str.isalnum, line)):
            whole = False
    return domains, whole


def store_domains(batch: Batch, file: Path, domains: dict[str, list[str]]) -> None:
    """In the project's note, beside the globs that the user has chosen already."""
    writer = batch.writer
    chosen = chosen_globs(writer, writer.project)
    new = {
        kebab(writer.clean(name)): [*chosen.get(name, ()), *spelled]
        for name, globs in domains.items()
        if name != GLOBAL and not set(spelled := scoped(map(writer.clean, globs))) <= set(chosen.get(name, ()))
    }
    if not new:
        return
    if not (note := writer.project_note(writer.project)):
        batch.skip(file, "its paths belong in a project's note; pass --project, or set [domains] in the vault")
        return

    def change(text: str) -> str:
        if not isinstance(old := properties_of(text).get("domains") or {}, dict):
            raise ValueError("its `domains` is not a table of lists")
        merged = dict(old)
        for name, globs in new.items():
            earlier = old[name] if isinstance(old.get(name), list) else []
            merged[name] = list(dict.fromkeys([*map(str, earlier), *globs]))
        return with_properties(text, {"domains": merged})

    writer.edit_note(note, change)


def _globs_in(text: str) -> list[str]:
    """Nothing for prose."""
    globs = re.findall(r"`([^`,]+|[^`]*\{[^`]*)`", text) or split_globs(text)
    like_paths = all(re.search(r"[/*]|\.\w|file$", glob) and " " not in glob for glob in globs)
    return globs if like_paths else []
