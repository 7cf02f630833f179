"""The rule file that tells every session which wiki pages the project has. It is never shared."""

from functools import partial
from pathlib import Path
from urllib.parse import quote

from graphify.memory.prose import for_instructions, outside_code, summary_of
from graphify.memory.reading import quotable_note
from graphify.memory.sections import section
from graphify.memory.wiki import CURRENT_STATE
from graphify.memory.writer import Writer
from graphify.notes.frontmatter import split_note
from graphify.notes.paths import title_of
from graphify.notes.resolve import folded_name
from graphify.observations.paths import without_local_paths
from graphify.views.entries import View
from graphify.views.folder import RULES
from graphify.views.ledger import digest

WIKI_INDEX = RULES.replace("*", "wiki_index")  # no domain's file name has an underscore
_MAX_PAGES = 200
_OPENING = """# Knowledge map

What is known about this project is on these wiki pages. `graphify recall "QUESTION"` searches them, and
`graphify explain PAGE` shows what one is linked to."""
_OUR_BLOCK = r"^[ \t]*<!--\s*wiki:index:start\s*-->\s*<!-- graphify"  # other tools use the same delimiters


def wiki_views(writer: Writer, root: Path) -> list[View]:
    """The list of the project's pages that are not hidden, if it has any."""
    top, project = writer.settings.wiki_folder, writer.own_project
    folder = writer.folder_in(top, project)
    files = writer.index.files(folder=folder, markdown=True, hidden=False, not_research=writer.settings.research_folder)
    pages = {
        file.path: file.digest
        for file in sorted(files, key=lambda file: (folded_name(file.path.rpartition("/")[2][:-3]), file.path))
        if folder != top or file.project == project or file.path.rpartition("/")[0] == top
    }
    if not pages:
        return []
    inputs = digest(writer.root, *pages.items())
    return [View(WIKI_INDEX, memories=0, inputs=inputs, text=partial(_text, writer, root, list(pages)))]


def index_in_instructions(root: Path) -> list[tuple[str, str]]:
    """A warning and its remedy for each CLAUDE.md that has a list of pages which graphify put there."""
    files = [root / name for name in ("CLAUDE.md", ".claude/CLAUDE.md") if (root / name).is_file()]
    return [
        (
            f"{file}: its wiki:index block quotes your wiki pages where git can see it, and is not kept up to date",
            f"Delete the block; {WIKI_INDEX} has the list. Earlier commits keep what they hold.",
        )
        for file in files
        if any(outside_code(_OUR_BLOCK, file.read_text(encoding="utf-8", errors="replace")))
    ]


def _text(writer: Writer, root: Path, paths: list[str]) -> str:
    lines = [_line(writer, root, path) for path in paths[:_MAX_PAGES]]
    if len(paths) > _MAX_PAGES:
        lines.append(f"\n{len(paths) - _MAX_PAGES:,} more left out for lack of room.")
    return "\n".join([_OPENING, "", *lines, ""])


def _line(writer: Writer, root: Path, path: str) -> str:
    note = quotable_note(writer, path)
    summary = summary_of(section(note, *CURRENT_STATE) or split_note(note)[1])
    summary = without_local_paths(summary, str(root))
    file, page = writer.files.root / path, f"`{path}`"
    if file.is_relative_to(root):
        page = f"[{title_of(path)}](../../{quote(file.relative_to(root).as_posix())})"
    return f"- {page} — {for_instructions(summary)}" if summary else f"- {page}"
