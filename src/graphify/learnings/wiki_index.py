"""The `wiki:index` block of CLAUDE.md, which tells every session what pages the project has."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.learnings.prose import for_instructions, outside_code, summary_of
from graphify.learnings.record import notes_in
from graphify.memory.filenames import title_for
from graphify.memory.files import Files
from graphify.memory.sections import appended, section
from graphify.memory.split import split_note
from graphify.memory.wiki import CURRENT_STATE
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of
from graphify.notes.quotable import quotable

_START, _END = "<!-- wiki:index:start -->", "<!-- wiki:index:end -->"
_SIGN = "<!-- graphify"  # other tools use the same delimiters
_OPENING = f"""{_SIGN} rewrites the list of pages, and keeps whatever else is written here. -->
## Knowledge map

What is known about this project is on these wiki pages. `graphify recall "QUESTION"` searches them, and
`graphify explain PAGE` shows what one is linked to."""
_EDGE = r"^[ \t]*<!--\s*(?P<name>[\w:-]+):(?P<edge>start|end)\s*-->"


def rebuild_index(writer: Writer, files: Files) -> None:
    paths = sorted(notes_in(writer, writer.settings.wiki_folder, hidden=False), key=lambda one: title_of(one).lower())
    target = next((path for path in ("CLAUDE.md", ".claude/CLAUDE.md") if files.exists(path)), "CLAUDE.md")
    lines = [_line(writer, files, path, up="../" * target.count("/")) for path in paths]
    folder = writer.folder_in(writer.settings.wiki_folder, writer.project)
    ours = re.compile(rf"- (?:`{re.escape(folder)}/.*?\.md`|\[.*?\]\(\S*{re.escape(quote(folder))}/\S*\))(?: — .*)?")

    def change(text: str) -> str:
        edges = [found for found in outside_code(_EDGE, text) if found["name"] == "wiki:index"]
        if not edges:
            return _with_block(text, f"{_START}\n{_OPENING}\n\n" + "\n".join([*lines, _END])) if lines else text
        if [found["edge"] for found in edges] != ["start", "end"]:
            feedback.warn(f"{target}: needs one {_START} and then one {_END}, so it is left as it is")
            return text
        inside = text[edges[0].end() : edges[1].start()]
        if inside.strip() and _SIGN not in inside:
            feedback.warn(f"{target}: its wiki:index block is another tool's, and is left; empty it to list our pages")
            return text
        inside = _with_list(inside if inside.strip() else f"\n{_OPENING}\n", lines, ours)
        return text[: edges[0].end()] + inside + text[edges[1].start() :]

    if lines or files.exists(target):
        files.edit(target, change, "")


def _line(writer: Writer, files: Files, path: str, up: str) -> str:
    """CLAUDE.md is committed, so nothing in it may depend on where this machine keeps its folders."""
    summary = ""
    with suppress(GraphifyError):
        note = quotable(writer.read_note(path))
        summary = summary_of(writer.clean(section(note, *CURRENT_STATE) or split_note(note)[1]))
    for folder, short in ((files.root, "."), (writer.files.root, "<vault>"), (Path.home(), "~")):
        summary = re.sub(rf"(?<![\w/]){re.escape(str(folder))}(?![\w-])", short, summary)
    page = f"`{path}`"
    if (file := writer.files.root / path).is_relative_to(files.root):
        page = f"[{title_of(path)}]({up}{quote(file.relative_to(files.root).as_posix())})"
    return f"- {page} — {for_instructions(summary)}" if summary else f"- {page}"


def _with_list(inside: str, lines: list[str], ours: re.Pattern[str]) -> str:
    """A page keeps its line's place, so that a remark under it stays under it."""
    wanted = {line.partition(" — ")[0]: line for line in lines}
    kept = []
    for row in inside.split("\n")[:-1]:
        if not ours.fullmatch(row):
            kept.append(row)
            continue
        page, _, summary = row.partition(" — ")
        new = wanted.pop(page, "")
        remark = "" if new == row else _remark_in(summary)
        kept += filter(None, [new, remark and f"  {remark}"])
    place = {line: number for number, line in enumerate(lines)}
    for line in wanted.values():
        listed = [at for at, row in enumerate(kept) if row in place]
        if not listed and kept and kept[-1]:
            kept.append("")
        end = listed[-1] + 1 if listed else len(kept)
        while end < len(kept) and kept[end].startswith((" ", "\t")):
            end += 1
        kept.insert(next((at for at in listed if place[kept[at]] > place[line]), end), line)
    return "\n".join([*kept, inside.rpartition("\n")[2]])


def _remark_in(summary: str) -> str:
    """We write one sentence, so whatever follows it was typed."""
    first = title_for(summary)
    return summary.removeprefix(first).strip() if first and summary.startswith(first) else ""


def _with_block(text: str, block: str) -> str:
    """After the title and the introduction, and never inside a sibling block."""
    first = next(outside_code(rf"^## |{_EDGE}", text, len(split_note(text)[0])), None)
    return f"{text[: first.start()]}{block}\n\n{text[first.start() :]}" if first else appended(text, block)
