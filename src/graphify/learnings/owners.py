"""The project's agents and skills, each of which owns a folder of what it has learned."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.learnings.learning import STAMP, Learning
from graphify.learnings.record import Record
from graphify.memory.filenames import kebab
from graphify.memory.files import Files
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.prose import summary_of
from graphify.memory.sections import appended, contained
from graphify.views.folder import is_generated_skill

SUMMARY = "knowledge-base-summary"
GENERATED = "auto-"  # how the names of generated skills begin

_SAVED = re.compile(rf"<!-- graphify ([0-9a-f]{{16}}) ({STAMP}) -->")


class Owner(NamedTuple):
    file: str
    folder: str
    section: str  # of the file, where the folder is listed

    @property
    def link(self) -> str:
        """From the file to the folder."""
        return PurePosixPath(self.folder).relative_to(PurePosixPath(self.file).parent).as_posix()


class _Saved(NamedTuple):
    """A learning in an owner's file."""

    content: str  # its digest
    stamp: str
    body: str


Owners = dict[tuple[str, str], Owner]  # by "agent" or "skill", and name


def find_owners(files: Files | None) -> Owners:
    if not files:
        return {}
    owners: Owners = {}
    for path in (*_markdown(files, ".claude/agents/*"), *_markdown(files, ".claude/agents/*/*", "agent.md")):
        home = path.parent if len(path.parts) == 4 else path.with_suffix("")
        owners["agent", kebab(home.name)] = Owner(str(path), f"{home}/children", "Knowledge Base")
    for path in _markdown(files, ".claude/skills/*/*", "skill.md"):
        if not _is_generated(files, path):
            skill = Owner(str(path), f"{path.parent}/learnings", "Accumulated Learnings")
            owners.setdefault(("skill", kebab(path.parent.name)), skill)
    return owners


def children_of(files: Files, owner: Owner) -> list[str]:
    """The file names."""
    folder = files.root / owner.folder
    return sorted(file.name for file in folder.glob("*.md") if file.is_file() and not file.name.startswith("."))


def title_from(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in re.split("[-_ ]+", name.removesuffix(".md")))


def summary_in(child: str) -> str:
    with suppress(ValueError):
        if stated := properties_of(child).get(SUMMARY):
            return " ".join(str(stated).split())
    return summary_of(child)


def add_child(record: Record, files: Files, owner: Owner, learning: Learning) -> str:
    """Append to the owner's file on the topic, and give its path."""
    name, origin = kebab(learning.topic), learning.origin
    names = (one for one in children_of(files, owner) if kebab(one.removesuffix(".md")) == name)
    path = f"{owner.folder}/{next(names, f'{name}.md')}"

    def change(text: str) -> str:
        saved = _saved_in(text)
        last = max(reversed(saved), key=lambda one: one.stamp, default=_Saved("", "", ""))
        is_return = origin.dated and origin.stamp > last.stamp and last.content != learning.content
        if any(one.content == learning.content for one in saved) and not is_return:
            return text
        # A summary that we took from a body follows the newest body. One that someone wrote stays until they say so.
        old = properties_of(text).get(SUMMARY)
        may_change = learning.summary or any(old == summary_of(one.body) for one in saved)
        if not old or (origin.stamp >= last.stamp and may_change):
            text = with_properties(text, {SUMMARY: learning.summary or summary_of(learning.body) or title_from(name)})
        mark = f"<!-- graphify {learning.content} {origin.stamp} -->"
        return appended(text, f"## {origin.day}: {learning.kind}\n{mark}\n\n{contained(learning.body)}")

    if not files.locate(path).exists():
        record.created(f"`{path}`", origin.day)
    files.edit(path, change, f"\n# {title_from(name)}\n")
    return path


def _saved_in(child: str) -> list[_Saved]:
    _, *parts = _SAVED.split(child)
    return list(map(_Saved, parts[::3], parts[1::3], parts[2::3]))


def _is_generated(files: Files, skill: PurePosixPath) -> bool:
    """Such a skill is made from the memories, and a section of ours in it would stop that."""
    with suppress(GraphifyError):
        return skill.parent.name.startswith(GENERATED) and is_generated_skill(files.read(str(skill)) or "")
    return False


def _markdown(files: Files, pattern: str, name: str = "") -> Iterator[PurePosixPath]:
    for file in sorted(files.root.glob(f"{pattern}.[mM][dD]")):
        if file.is_file() and file.name.lower() == (name or file.name.lower()):
            yield PurePosixPath(file.relative_to(files.root).as_posix())
