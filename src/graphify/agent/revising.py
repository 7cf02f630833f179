"""The agent's judgement of what was noted from a prompt. Nothing that it does here loses words, or is final."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import NamedTuple

from graphify.agent.capture.judging import handle_of
from graphify.agent.capture.noted import Noted, last_noted, update
from graphify.agent.capture.undo import bring_back, memory_with_id, undo_reinforcement
from graphify.errors import GraphifyError
from graphify.index.narrowing import narrowed
from graphify.memory.editing import fit_into_section, items_of, with_items, with_properties
from graphify.memory.expiry import LASTING, until_given, until_in
from graphify.memory.forbids.entries import FORBIDS, entries_given, entries_in
from graphify.memory.lifecycle import archive
from graphify.memory.memories import GLOBAL, Memory, find_memories
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.reading import memory_text, one_line
from graphify.memory.remember import Draft, remember
from graphify.memory.restoring import keep_both
from graphify.memory.rewording import move_to_project, reword, statement_of
from graphify.memory.writer import Writer
from graphify.recall.scope import several
from graphify.support.buffer import Buffer

_MAX_QUOTED = 400


class Revision(NamedTuple):
    """What is to change. Whatever is left empty stays as it is."""

    content: str = ""
    supersedes: Sequence[str] | str = ()  # ids
    keep_both: Sequence[str] | str = ()  # ids
    until: str = ""  # a day, or `never`
    scope: str = ""  # project or universal
    drop: bool = False
    forbids: Sequence[str] | str | None = None  # entries; none or an empty list clears them


@dataclass(frozen=True)
class Revised:
    """A memory as it now stands, and the ids of those that were retired or brought back."""

    id: str
    status: str  # revised, merged, retracted, dropped, or for a dropped repeat `kept as it was before`
    text: str = ""
    path: str = ""
    retired: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    forbids: list[str] = field(default_factory=list)


class _Request(NamedTuple):
    """A revision that has been checked, with its ids looked up."""

    noted: Noted  # an empty one for a memory that was not just noted
    memory: Memory | None  # none for a retraction
    text: str
    until: date | None
    project: str
    outdated: list[Memory]
    beside: list[Memory]
    forbids: list[str] | None


def revise(writer: Writer, buffer: Buffer, wanted: str, revision: Revision) -> Revised:
    """Apply a revision to the capture or memory with the id `wanted`. A bad request changes nothing."""
    request = _checked(writer, last_noted(buffer, writer.own_project, wanted), wanted, revision)
    noted, memory = request.noted, request.memory
    if memory and request.text and noted.wording_digest and not noted.wording_in(writer.read_note(memory.path)):
        update(buffer, noted._replace(wording_digest=""))  # the agent knows of the edit now
        said = one_line(memory_text(writer, memory), _MAX_QUOTED)
        raise GraphifyError(f"{wanted}: was edited by hand, so it is left as it is. It now says: {said}")

    if revision.drop:
        noted, revised = _drop(writer, request)
    elif memory or request.text:
        noted, revised = _change(writer, request)
    else:
        noted, revised = _retract(writer, request)
    update(buffer, noted)
    return revised


def _checked(writer: Writer, noted: Noted | None, wanted: str, revision: Revision) -> _Request:
    memory_id = noted.memory if noted else wanted
    memory = _visible(writer, memory_id) if memory_id or not noted else None
    if not any(revision) and revision.forbids is None:
        raise GraphifyError("nothing is to change; what was noted rightly needs no call")
    if revision.drop and (revision.content or revision.until or revision.scope or revision.forbids):
        raise GraphifyError("`drop` keeps nothing, so it cannot go with `content`, `until`, `scope` or `forbids`")
    if revision.drop and not noted:
        raise GraphifyError(f"{wanted}: was not just noted from a prompt; delete_memory retires an older memory")
    noted = noted or Noted("")
    text = writer.clean(revision.content)
    if revision.content and not text:
        raise GraphifyError("`content` has nothing that may be kept")
    if not memory and not text and (revision.until or revision.scope or revision.forbids):
        raise GraphifyError(f"{wanted}: is no memory, so `until`, `scope` and `forbids` need `content`")

    outdated = [_visible(writer, other) for other in dict.fromkeys(several(revision.supersedes)) if other]
    beside = [_visible(writer, other) for other in dict.fromkeys(several(revision.keep_both)) if other]
    ids = [other.id for other in (memory, *outdated, *beside) if other]
    if len(set(ids)) < len(ids):
        raise GraphifyError("a memory's id can stand in only one of `id`, `supersedes` and `keep_both`")
    must_hold = [other for other in beside if handle_of(other) not in noted.retired]
    for other in [memory, *must_hold] if memory and not revision.drop else must_hold:
        if not other.active and not other.expired:
            raise GraphifyError(f"{other.id}: is retired; `graphify restore {other.id}` brings it back")

    usual = memory.project if memory else writer.project
    project = {"universal": GLOBAL, "project": writer.project}.get(revision.scope, usual)
    for other in outdated:
        if other.project == GLOBAL != project and (memory or text) and not revision.drop:
            raise GraphifyError(f"{other.id}: holds in all projects, so only a `universal` memory can supersede it")
    writer.check_writable(*(other.path for other in (memory, *outdated) if other))
    until = until_given(revision.until)
    if not until and not (memory and memory.until):
        until = until_in(text, said_on=writer.now.date())
    forbids = entries_given(map(writer.clean, several(revision.forbids))) if revision.forbids is not None else None
    return _Request(noted, memory, text, until, project, outdated=outdated, beside=beside, forbids=forbids)


def _drop(writer: Writer, request: _Request) -> tuple[Noted, Revised]:
    """Undo a capture. A memory that it only repeated stays, and one that it created goes to the archive."""
    noted, memory = request.noted, request.memory
    undo_reinforcement(writer, noted)
    is_overruled = memory is not None and not memory.active and not memory.expired  # and so is what it had retired
    if memory and noted.created and noted.retired and not is_overruled:  # or they would be said to stand beside it
        writer.edit_note(memory.path, partial(with_properties, changes={"supersedes": None}))
        writer.catch_up()
    restored = [] if is_overruled else bring_back(writer, noted.retired)
    path = archive(writer, memory, "dropped") if memory and noted.created else ""
    retired = _retire(writer, request.outdated)
    kept = one_line(memory_text(writer, memory)) if memory and not noted.created else ""
    revised = Revised(
        id=noted.memory or noted.id,
        status="kept as it was before" if kept else "dropped",
        text=kept,
        path=path,
        retired=retired,
        restored=[other for other in restored if other not in retired],
    )
    return noted._replace(retired=retired, changes=()), revised


def _retract(writer: Writer, request: _Request) -> tuple[Noted, Revised]:
    """Retire the rules that a retraction meant, and bring back one that it did not."""
    noted = request.noted
    restored = bring_back(writer, [handle_of(other) for other in request.beside])
    retired = _retire(writer, request.outdated)
    revised = Revised(noted.id, "retracted", retired=retired, restored=restored)
    return _with_retired(noted, revised), revised


def _change(writer: Writer, request: _Request) -> tuple[Noted, Revised]:
    """Reword and narrow a memory, and settle it with the others. The new words come first, as they may be refused."""
    noted, memory = _with_new_words(writer, request)
    if request.until:
        until = None if request.until == LASTING else request.until.isoformat()
        writer.edit_note(memory.path, partial(with_properties, changes={"until": until}))
    if request.forbids is not None:
        writer.edit_note(memory.path, partial(with_properties, changes={FORBIDS: request.forbids}))
    if request.project != memory.project and memory.id == noted.memory:
        move_to_project(writer, memory, request.project)
    writer.catch_up()

    restored = bring_back(writer, _wrongly_retired(writer, request))
    for other in request.beside:
        keep_both(writer, memory.path, handle_of(other))
    retired = _retire(writer, request.outdated, successor=memory.path)
    revised = Revised(
        id=memory.id,
        status="revised" if memory.id == noted.memory else "merged",
        text=one_line(memory_text(writer, memory)),
        path=memory.path,
        retired=retired,
        restored=restored,
        forbids=list(map(str, entries_in(items_of(writer.read_note(memory.path), FORBIDS)))),
    )
    return _with_retired(noted, revised), revised


def _with_new_words(writer: Writer, request: _Request) -> tuple[Noted, Memory]:
    """Return the memory that has the request's text: a new one, the reworded one, or another that said so already."""
    noted, memory, text = request.noted, request.memory, request.text
    if memory:
        noted = noted._replace(memory=memory.id)
        old = noted.wording_in(writer.read_note(memory.path)) or statement_of(writer, memory)
        if not text or fit_into_section(text) == old:
            return noted, memory
    same = find_nearby_notes(writer, text, request.project, but=[memory.path] if memory else []).duplicate
    if memory and not same:
        path = reword(writer, memory, old=old, new=text)
        noted = noted.with_wording(fit_into_section(text))
    else:
        with writer.writing_as(project=request.project):
            draft = Draft(text, None if memory else "preference", id=noted.id)
            stored = remember(writer, draft, [memory.path] if memory else [])
        path = stored.path
        if stored.status == "created":
            noted = noted._replace(memory=stored.id, created=True).with_wording(fit_into_section(text))
    writer.catch_up()
    if not (found := find_memories(writer.index, writer.settings, paths=[path])):
        raise GraphifyError("a private note has these words now; it is changed only by hand")
    return noted, found[0]


def _wrongly_retired(writer: Writer, request: _Request) -> list[str]:
    """Return the rules that the capture retired, and that hold beside it as it is now."""
    ends = request.until not in (None, LASTING)
    wrong = [handle_of(other) for other in request.beside]
    for retired_id in set(request.noted.retired).difference(map(handle_of, request.outdated)):
        if other := memory_with_id(writer, retired_id):
            outlasts = ends and not other.until
            if outlasts or other.project == GLOBAL != request.project:
                wrong.append(retired_id)
    return sorted(set(wrong))


def _retire(writer: Writer, memories: list[Memory], successor: str | None = None) -> list[str]:
    """Archive those of the memories that are still active, and return their ids."""
    retired = []
    for known in memories:
        memory = memory_with_id(writer, handle_of(known))  # it may have been moved meanwhile
        if not memory or not memory.active or memory.path == successor:
            continue
        if successor:
            writer.edit_note(successor, partial(with_items, name="supersedes", items=[writer.link(memory.path)]))
        archive(writer, memory, "superseded" if successor else "retracted", successor)
        retired.append(handle_of(memory))
    return retired


def _with_retired(noted: Noted, revised: Revised) -> Noted:
    still_retired = [other for other in noted.retired if other not in revised.restored]
    return noted._replace(retired=[*still_retired, *revised.retired])


def _visible(writer: Writer, memory_id: str) -> Memory:
    """Find a memory by its id alone: names are matched loosely, and nobody is here to see a mistake."""
    with narrowed(writer.index):
        memory = memory_with_id(writer, memory_id)
    if not memory or memory.project not in (writer.project, GLOBAL):
        raise GraphifyError(f"no memory of this project has the id {memory_id[:80]!r}; see search_memory")
    return memory
