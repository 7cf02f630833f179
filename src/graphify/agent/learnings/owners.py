"""Save learnings to the project's agents and skills. Each owns a folder of them, which a section of its file lists.

The sections have no delimiters and people write in them, so entries are changed one by one and all else stays.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from graphify.agent.learnings.learning import STAMP, Learning
from graphify.agent.learnings.record import LearningJournal
from graphify.agent.rule_files.folder import is_generated_skill
from graphify.errors import GraphifyError
from graphify.memory.editing import appended, find_section, fit_into_section, properties_of, with_properties
from graphify.memory.filenames import kebab
from graphify.memory.files import Files
from graphify.memory.reading import for_instructions, outside_code, summary_of
from graphify.notes.quotable import quotable, quotable_body

SUMMARY = "knowledge-base-summary"
GENERATED = "auto-"  # how the names of generated skills begin
_SAVED = re.compile(rf"<!-- graphify ([0-9a-f]{{16}}) ({STAMP}) -->")
_RULE = r"\s*\n---+[ \t]*\n\s*"


class Owner(NamedTuple):
    """An agent or a skill, with the folder that holds its learnings."""

    file: str
    folder: str
    section: str  # of the file, where the folder is listed

    @property
    def link(self) -> str:
        """The folder's path, relative to the file."""
        return PurePosixPath(self.folder).relative_to(PurePosixPath(self.file).parent).as_posix()


class _Saved(NamedTuple):
    """A learning in an owner's file."""

    content: str  # its digest
    stamp: str
    body: str


class _Entry(NamedTuple):
    """A heading, some lines, and a link to the file. The numbers are offsets in the section."""

    name: str
    arrow: str
    start: int
    text_start: int
    text_end: int
    end: int


Owners = dict[tuple[str, str], Owner]  # by "agent" or "skill", and name


def find_owners(files: Files | None) -> Owners:
    """Return the project's agents and hand-written skills, by role and name."""
    if not files:
        return {}
    owners: Owners = {}
    for path in (*_markdown(files, ".claude/agents/*"), *_markdown(files, ".claude/agents/*/*", "agent.md")):
        home = path.parent if len(path.parts) == 4 else path.with_suffix("")
        owners["agent", kebab(home.name)] = Owner(str(path), f"{home}/children", "Knowledge Base")
    for path in _markdown(files, ".claude/skills/*/*", "skill.md"):
        with suppress(GraphifyError):
            if path.parent.name.startswith(GENERATED) and is_generated_skill(files.read(str(path)) or ""):
                continue  # a section of ours in it would stop its updates
        skill = Owner(str(path), f"{path.parent}/learnings", "Accumulated Learnings")
        owners.setdefault(("skill", kebab(path.parent.name)), skill)
    return owners


def _learning_files(files: Files, owner: Owner) -> list[str]:
    """Return the names of the Markdown files in the owner's folder."""
    folder = files.root / owner.folder
    return sorted(file.name for file in folder.glob("*.md") if file.is_file() and not file.name.startswith("."))


def title_from(name: str) -> str:
    """Turn a name such as `error-handling.md` into a title."""
    return " ".join(word[:1].upper() + word[1:] for word in re.split("[-_ ]+", name.removesuffix(".md")))


def _summary_in(child: str) -> str:
    with suppress(ValueError):
        if stated := properties_of(child).get(SUMMARY):
            return " ".join(str(stated).split())
    return summary_of(child)


def add_to_owner(record: LearningJournal, files: Files, owner: Owner, learning: Learning) -> str:
    """Append the learning to the owner's file on its topic, and return that file's path."""
    name = kebab(learning.topic)
    origin = learning.origin
    names = (child for child in _learning_files(files, owner) if kebab(child.removesuffix(".md")) == name)
    path = f"{owner.folder}/{next(names, f'{name}.md')}"

    def change(text: str) -> str:
        _, *parts = _SAVED.split(text)
        saved = list(map(_Saved, parts[::3], parts[1::3], parts[2::3]))
        last = max(reversed(saved), key=lambda earlier: earlier.stamp, default=_Saved("", "", ""))
        is_return = origin.dated and origin.stamp > last.stamp and last.content != learning.content
        if any(earlier.content == learning.content for earlier in saved) and not is_return:
            return text
        # A summary that we took from a body follows the newest body. One that someone wrote stays until they say so.
        old = properties_of(text).get(SUMMARY)
        may_change = learning.summary or any(old == summary_of(earlier.body) for earlier in saved)
        if not old or (origin.stamp >= last.stamp and may_change):
            text = with_properties(text, {SUMMARY: learning.summary or summary_of(learning.body) or title_from(name)})
        mark = f"<!-- graphify {learning.content} {origin.stamp} -->"
        return appended(text, f"## {origin.day}: {learning.kind}\n{mark}\n\n{fit_into_section(learning.body)}")

    if not files.locate(path).exists():
        record.created(f"`{path}`", origin.day)
    files.edit(path, change, f"\n# {title_from(name)}\n")
    return path


def _markdown(files: Files, pattern: str, name: str = "") -> Iterator[PurePosixPath]:
    for file in sorted(files.root.glob(f"{pattern}.[mM][dD]")):
        if file.is_file() and file.name.lower() == (name or file.name.lower()):
            yield PurePosixPath(file.relative_to(files.root).as_posix())


def rebuild_listing(record: LearningJournal, files: Files, owner: Owner, add_section: bool) -> None:
    """Update the owner's Knowledge Base or Accumulated Learnings to list each file in its folder."""
    if not (add_section or (files.root / owner.folder).is_dir()):
        return
    children = {name: files.read(f"{owner.folder}/{name}") or "" for name in _learning_files(files, owner)}

    def retire(line: str) -> None:
        """Keep a replaced summary in the journal, since someone may have worded it themselves."""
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
        above = text[: span.start].rstrip("\n") + "\n" + new.rstrip("\n") + "\n"
        below = text[span.end :]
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
            text = _with_entry(text, folder, name, for_instructions(_summary_in(quotable(child))))
    return text


def _entries(text: str, folder: str) -> list[_Entry]:
    link = rf"^(?P<arrow>→|->) *\[Details\]\((?:\./)?{re.escape(folder)}/(?P<name>[^/\n]+?\.md)\)[ \t]*$"
    return [
        _Entry(unquote(last["name"]), last["arrow"], first.start(), first.end(), last.start(), last.end())
        for first, last in pairwise(outside_code(rf"^#{{3,6}} .*|{link}", text))
        if last["name"] and not first["name"]
    ]


def _summed_up(said: str, child: str, retire: Callable[[str], None]) -> str:
    """Return the text between an entry's heading and its link, with the file's current summary in it."""
    summary = _summary_in(quotable(child))
    if any(form in " ".join(said.split()) for form in (summary, for_instructions(summary))):
        return said
    lines = [line for line in said.split("\n") if line.strip()]
    earlier = [for_instructions(_summary_in(quotable(part))) for part in re.split("(?m)^(?=<!-- graphify )", child)[1:]]
    if not (old := next((line for line in lines if line in earlier), None)):
        if len(lines) != 1 or quotable_body(said) != said:  # hidden text may not go to the journal
            return f"\n{for_instructions(summary)}{said}"
        old = lines[0]
        retire(old)
    return said.replace(old, for_instructions(summary), 1)


def _with_entry(text: str, folder: str, name: str, summary: str) -> str:
    """Add an entry in order of file name, and in the style of the others."""
    entries = _entries(text, folder)
    arrow = entries[0].arrow if entries else "→"
    is_ruled = any(re.fullmatch(_RULE, text[first.end : second.start]) for first, second in pairwise(entries))
    gap = "\n\n---\n\n" if is_ruled else "\n\n"
    target = re.sub("[ ()%]", lambda found: f"%{ord(found[0]):02X}", f"{folder}/{name}")
    new = "\n".join(filter(None, [f"### {title_from(name)}", summary, f"{arrow} [Details]({target})"]))
    if later := next((entry for entry in entries if entry.name > name), None):
        return text[: later.start] + new + gap + text[later.start :]
    if entries:
        return text[: entries[-1].end] + gap + new + text[entries[-1].end :]
    return appended(text, new) if text.strip() else f"\n{new}\n"
