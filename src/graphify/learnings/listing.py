"""An agent's Knowledge Base and a skill's Accumulated Learnings: an entry for each file in its folder.

The sections have no delimiters and people write in them, so entries are changed one by one and all else stays.
"""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from graphify.learnings.owners import Owner, children_of, summary_in, title_from
from graphify.learnings.record import Record
from graphify.memory.files import Files
from graphify.memory.prose import for_instructions, outside_code
from graphify.memory.sections import appended, find_section
from graphify.notes.quotable import quotable, quotable_body

_RULE = r"\s*\n---+[ \t]*\n\s*"


class _Entry(NamedTuple):
    """A heading, some lines, and a link to the file. The numbers are offsets in the section."""

    name: str
    arrow: str
    start: int
    text_start: int
    text_end: int
    end: int


def rebuild_listing(record: Record, files: Files, owner: Owner, add_section: bool) -> None:
    if not (add_section or (files.root / owner.folder).is_dir()):
        return
    children = {name: files.read(f"{owner.folder}/{name}") or "" for name in children_of(files, owner)}

    def retire(line: str) -> None:
        """Someone may have worded this summary themselves."""
        text = f"Until now, `{owner.file}` said: {record.writer.clean(line)}"
        record.add(text, text, "learnings")

    def change(text: str) -> str:
        titles = [found["title"] for found in outside_code(rf"^## +(?P<title>\W*{owner.section}\b.*?) *$", text)]
        if not find_section(text, owner.section, *titles) and add_section and children:
            text = appended(text, f"## {owner.section}")
        if not (span := find_section(text, owner.section, *titles)):
            return text
        old = text[span.start : span.end]
        if (new := _rebuilt(old, owner.link, children, retire)) == old:
            return text
        above, below = text[: span.start].rstrip("\n") + "\n" + new.rstrip("\n") + "\n", text[span.end :]
        return f"{above}\n{below}" if below else above

    files.edit(owner.file, change)


def _rebuilt(text: str, folder: str, children: Mapping[str, str], retire: Callable[[str], None]) -> str:
    for entry in reversed(_entries(text, folder)):
        said = text[entry.text_start : entry.text_end]
        if entry.name in children:
            text = text[: entry.text_start] + _summed_up(said, children[entry.name], retire) + text[entry.text_end :]
        elif "\n" not in said.strip() and quotable_body(said) == said:  # or else it is someone's own text
            if said.strip():
                retire(said.strip())
            text = text[: entry.start] + re.sub(rf"\A(?:{_RULE}|\s*)", "", text[entry.end :])
    for name, child in children.items():
        if f"{folder}/{name}" not in unquote(text):
            text = _with_entry(text, folder, name, for_instructions(summary_in(quotable(child))))
    return text


def _entries(text: str, folder: str) -> list[_Entry]:
    link = rf"^(?P<arrow>→|->) *\[Details\]\((?:\./)?{re.escape(folder)}/(?P<name>[^/\n]+?\.md)\)[ \t]*$"
    return [
        _Entry(unquote(last["name"]), last["arrow"], first.start(), first.end(), last.start(), last.end())
        for first, last in pairwise(outside_code(rf"^#{{3,6}} .*|{link}", text))
        if last["name"] and not first["name"]
    ]


def _summed_up(said: str, child: str, retire: Callable[[str], None]) -> str:
    """What stands between an entry's heading and its link, with the file's summary in it."""
    summary = summary_in(quotable(child))
    if any(one in " ".join(said.split()) for one in (summary, for_instructions(summary))):
        return said
    lines = [line for line in said.split("\n") if line.strip()]
    earlier = [for_instructions(summary_in(quotable(part))) for part in re.split("(?m)^(?=<!-- graphify )", child)[1:]]
    if not (old := next((line for line in lines if line in earlier), None)):
        if len(lines) != 1 or quotable_body(said) != said:  # hidden text may not go to the journal
            return f"\n{for_instructions(summary)}{said}"
        old = lines[0]
        retire(old)
    return said.replace(old, for_instructions(summary), 1)


def _with_entry(text: str, folder: str, name: str, summary: str) -> str:
    """In order of file name, and in the style of the others."""
    entries = _entries(text, folder)
    arrow = entries[0].arrow if entries else "→"
    is_ruled = any(re.fullmatch(_RULE, text[one.end : other.start]) for one, other in pairwise(entries))
    gap = "\n\n---\n\n" if is_ruled else "\n\n"
    target = re.sub("[ ()%]", lambda found: f"%{ord(found[0]):02X}", f"{folder}/{name}")
    new = "\n".join(filter(None, [f"### {title_from(name)}", summary, f"{arrow} [Details]({target})"]))
    if later := next((entry for entry in entries if entry.name > name), None):
        return text[: later.start] + new + gap + text[later.start :]
    if entries:
        return text[: entries[-1].end] + gap + new + text[entries[-1].end :]
    return appended(text, new) if text.strip() else f"\n{new}\n"
