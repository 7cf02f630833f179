"""Save and load checkpoints: for each branch of a project, the note that says where its work stopped."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import blake2b
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.memory import editing
from graphify.memory.checkpoint_places import branch_of, checkpoint_path, usual_path
from graphify.memory.reader import Reader
from graphify.notes.exclusions import Exclusions
from graphify.notes.privacy import is_private_note
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable
from graphify.support.branches import MAIN_BRANCHES, BranchHistory, history_of, local_branches
from graphify.support.paths import long_path

if TYPE_CHECKING:
    from graphify.memory.writer import Writer

SECTIONS = ("Completed", "Remaining", "Blockers", "Notes")
_MAX_BRANCHES = 200  # that are looked at for open checkpoints
_MAX_LINES = 100  # in a section that is searched for typed lines
_SECTION_HEADING = re.compile(rf"(?im)^( {{0,3}}#{{3,6}}[ \t]+(?:{'|'.join(SECTIONS)}))[ \t#]*$")


class Checkpoint(NamedTuple):
    """The four sections of a checkpoint, and how it was saved."""

    completed: str
    remaining: str
    blockers: str
    notes: str
    saved: datetime  # local time, without a zone
    manual: bool  # asked for, or edited by hand
    path: str


def load_checkpoint(reader: Reader, branch: str | None = None) -> Checkpoint | None:
    """Read a branch's checkpoint, by default the folder's. Return None if it is missing, done, private or excluded.

    A branch that has no note gets the one of its former name, or else one that was saved for no branch.
    """
    branch = branch_of(reader) if branch is None else branch
    history = _history(reader, branch)
    former_names = [name for name in history.former_names if name not in MAIN_BRANCHES]
    for name in [branch, *former_names]:
        path = checkpoint_path(reader, reader.project, name)
        if note := reader.read_note(path):
            created = _properties(note).get("branch_created")
            if not (created and history.created and created != history.created):  # else a namesake's, now deleted
                return _if_open(reader, path, note)
    path = checkpoint_path(reader, reader.project)
    note = reader.read_note(path)
    owner = _properties(note).get("branch")
    return _if_open(reader, path, note) if not owner or owner in history.former_names else None


def last_saved(reader: Reader, branch: str) -> datetime | None:
    """Return when a branch's checkpoint was last saved, though it may be done by now."""
    path = checkpoint_path(reader, reader.project, branch)
    note = reader.read_note(path)
    return _parsed(reader, path, note).saved if note else None


def open_elsewhere(reader: Reader) -> dict[str, Checkpoint]:
    """Return the open checkpoints of the other branches that are neither deleted nor merged, the newest first."""
    own = branch_of(reader)
    if not own or not reader.checkout:
        return {}
    checkout = reader.checkout.root
    found = {}
    for branch in sorted(local_branches(checkout) - {own})[:_MAX_BRANCHES]:
        has_note = reader.files.exists(reader.on_disk(checkpoint_path(reader, reader.project, branch)))
        if has_note and (checkpoint := load_checkpoint(reader, branch)):
            found[branch] = checkpoint
    for branch in local_branches(checkout, merged=True).intersection(found) if found else ():
        if _history(reader, branch).has_commits:  # or else its work is not committed yet
            del found[branch]
    return dict(sorted(found.items(), key=lambda pair: pair[1].saved, reverse=True))


def _history(reader: Reader, branch: str) -> BranchHistory:
    if not branch or branch in MAIN_BRANCHES or not reader.checkout:
        return BranchHistory([], created="", has_commits=False)
    return history_of(reader.checkout.root, branch)


def _if_open(reader: Reader, path: str, note: str) -> Checkpoint | None:
    if not any(_texts(quotable(note))) or _properties(note).get("done") in ("true", "yes"):
        return None
    if is_private_note(note) or Exclusions(reader.root).excludes(path):
        return None
    return _parsed(reader, path, note)


def _parsed(reader: Reader, path: str, note: str) -> Checkpoint:
    properties = _properties(note)
    saved = datetime.fromtimestamp(int(long_path(reader.files.locate(reader.on_disk(path))).stat().st_mtime))
    manual = True
    if properties.get("digest") == _digest(_texts(note)):  # as we left it; a sync may have changed its time since
        manual = properties.get("manual") != "false"
        with suppress(ValueError, OverflowError, OSError):
            saved = datetime.fromisoformat(properties.get("saved", "").upper()).astimezone().replace(tzinfo=None)
    return Checkpoint(*_texts(quotable(note)), saved, manual, path)


def _properties(note: str) -> dict[str, str]:
    written = read_frontmatter(note).properties
    return {name.lower(): str(value).lower() for name, value in written.items() if value is not None}


def save_checkpoint(
    writer: "Writer",
    completed: str,
    remaining: str,
    blockers: str = "",
    notes: str = "",
    manual: bool = True,
    *,
    project: str | None = None,
    saved: datetime | None = None,
    branch: str | None = None,
) -> Checkpoint:
    """Replace what the last save put in the four sections. Lines that were typed or changed by hand stay.

    By default it is the checkpoint of the folder's branch. That of a given `project` belongs to no branch.
    """
    from graphify.memory.footer import with_project

    # A heading in the text must not be taken for one of the four.
    cleaned = map(writer.clean, (completed, remaining, blockers, notes))
    given = [_SECTION_HEADING.sub(r"\1:", editing.fit_into_section(text)) for text in cleaned]
    if not any(given):
        raise GraphifyError("there is nothing to save in the checkpoint")
    if branch is None:
        branch = "" if project else branch_of(writer)
    project = project or writer.project
    saved = (saved or writer.now).replace(microsecond=0)
    path = writer.note_path(usual_path(writer, project, branch))
    writer.check_writable(path)
    owner = {"branch": writer.clean(branch) or None, "branch_created": _history(writer, branch).created or None}

    def change(note: str) -> str:
        known = editing.properties_of(note)
        if editing.LINE_DIGESTS not in known and known.get("digest"):
            note = _without_old_save(note, str(known["digest"]))
        note = editing.with_generated(note, dict(zip(SECTIONS, given, strict=True)))
        state = {"saved": saved.isoformat(), "manual": manual, "done": False, "digest": _digest(_texts(note))}
        return editing.with_properties(note, {"type": "checkpoint", "project": project, **owner, **state})

    start = editing.with_properties("\n" + "\n".join(f"## {title}\n" for title in SECTIONS), {"type": "checkpoint"})
    writer.edit_note(path, change, with_project(writer, start, project))
    return Checkpoint(*_texts(quotable(writer.read_note(path))), saved, manual, path)


def close_checkpoint(writer: "Writer", checkpoint: Checkpoint | None = None) -> None:
    """Mark a checkpoint as done, by default the open one of the folder's branch. Its text stays."""
    if checkpoint := checkpoint or load_checkpoint(writer):
        writer.edit_note(checkpoint.path, lambda note: editing.with_properties(note, {"done": True}))


def _without_old_save(note: str, digest: str) -> str:
    """Clear a save made before lines had digests. If typed lines cannot be told apart, move it all aside."""
    texts = _texts(note)
    typed = _typed_since(texts, digest)
    for title in SECTIONS:
        note = editing.with_section(note, (typed or {}).get(title, ""), title)
    if typed is not None or not any(texts):
        return note
    parts = [f"**{title}**\n\n{text}" for title, text in zip(SECTIONS, texts, strict=True) if text]
    return editing.appended(note, "\n\n".join(["## Earlier checkpoint (out of date)", *parts]))


def _typed_since(texts: Sequence[str], digest: str) -> dict[str, str] | None:
    """Find the run of lines without which the sections have this digest. Return it by its section, or None."""
    if _digest(texts) == digest:
        return {}
    for position, title in enumerate(SECTIONS):
        lines = texts[position].split("\n")
        for start, end in combinations(range(min(len(lines), _MAX_LINES) + 1), 2):
            rest = "\n".join(lines[:start] + lines[end:]).strip()
            if _digest([*texts[:position], rest, *texts[position + 1 :]]) == digest:
                return {title: "\n".join(lines[start:end]).strip("\n")}
    return None


def _texts(note: str) -> tuple[str, str, str, str]:
    completed, remaining, blockers, notes = (editing.section(note, title).strip() for title in SECTIONS)
    return completed, remaining, blockers, notes


def _digest(texts: Sequence[str]) -> str:
    """Hash the sections. The leading letter keeps YAML from reading it as a number."""
    return "c" + blake2b("\0".join(texts).encode(), digest_size=5).hexdigest()
