"""Write a memory down, unless the vault has it already."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.queries.forbids import FORBIDDING_TYPES
from graphify.index.queries.memories import GLOBAL, RULE_TYPES, TYPES
from graphify.memory import editing, memories
from graphify.memory.expiry import LASTING, until_in
from graphify.memory.filenames import file_name, kebab
from graphify.memory.footer import MAY_CONFLICT, clean_tags, footer, with_tags
from graphify.memory.forbids.entries import FORBIDS, entries_given, entries_in
from graphify.memory.lifecycle import archive, reinforce
from graphify.memory.memories import CONFIDENCES, SOURCES, Memory, find_memory, new_id, text_in, warn_of_copies
from graphify.memory.neighbours import choose_tags, find_nearby_notes, name_for, related_notes
from graphify.memory.reversals import weigh
from graphify.memory.writer import Writer
from graphify.notes.paths import tag_id
from graphify.notes.quotable import quotable_body
from graphify.support import feedback

_RULE_WORDS = re.compile(
    r"(?i)\b(?:always|never|prefer|don['’]t|do not|mereu|[iî]ntotdeauna|niciodat[aă]|daima|asla)\b"
    "|总是|始终|永远|不要|绝不"
)


class Draft(NamedTuple):
    """A memory that is yet to be written. Its text is a pattern's description, or a gotcha's problem."""

    text: str
    type: str | None = None
    tags: Sequence[str] = ()
    title: str = ""
    domain: str = ""
    feature: str = ""
    source: str = "explicit"
    confidence: str = "high"
    importance: float = 0.5
    trigger: str = ""
    solution: str = ""
    example: str = ""  # code
    example_at: str = ""  # `src/auth.py:10-20`
    language: str = ""  # of the code; by default the file's extension
    id: str = ""  # for a new memory whose id was already told to someone
    until: date | None = None  # its last day, or `LASTING`; by default `remember` reads it from the text
    forbids: Sequence[str] | None = None  # by default, what a rule's words forbid


@dataclass(frozen=True, kw_only=True)
class Remembered:
    """The memory that was created or reinforced."""

    id: str
    path: str
    status: Literal["created", "reinforced"]
    conflicts: list[str]  # paths of memories that this one may contradict
    removed: list[str]  # the kinds of secret that were left out
    until: str | None = None  # the last day on which it holds
    forbids: list[str] = field(default_factory=list)  # the calls that it stops


def remember(
    writer: Writer,
    draft: Draft,
    supersedes: str | Sequence[str] | None = None,
    *,
    about: Sequence[str] = (),
    may_reverse: Sequence[Memory] = (),
    warn_of_conflicts: bool = True,
) -> Remembered:
    """Create a memory, or reinforce its duplicate. Archive those that it `supersedes`, and no other.

    Any other memory that a new one may reverse is linked from its `may_conflict_with`, until someone settles the pair.
    The caller may know of more that it `may_reverse`. A new one also links to the notes that it is `about`, by path.
    """
    draft = _with_until(cleaned(writer, draft), writer.now.date())
    retired = _to_retire(writer, supersedes)
    retired_paths = [old.path for old in retired]
    body = body_of(draft)
    nearby = find_nearby_notes(writer, body, writer.project, but=retired_paths, domain=draft.domain, title=draft.title)
    unsettled = []
    if nearby.duplicate:
        memory_id = _reinforce_duplicate(writer, nearby.duplicate, draft, retired)
        path = nearby.duplicate.path
    else:
        # The text alone may still repeat a memory that has another solution or domain, or that is being retired.
        is_new = body.strip() == draft.text and not draft.domain and not retired
        doubted = {other.path: other for other in (*may_reverse, *_contradicted(writer, draft, is_new=is_new))}
        unsettled = [other for other in doubted.values() if other.path not in retired_paths]
        memory_id = draft.id or new_id()
        path = _create_linked(writer, draft._replace(id=memory_id), retired, unsettled, about)
    holds_in = nearby.duplicate.project if nearby.duplicate else writer.project
    for old in retired:  # last: should we be stopped before this, the link above has retired it already
        archive(writer, old, "superseded", path)
        if holds_in not in (old.project, GLOBAL):
            feedback.warn(f"the retired memory's project is {old.project}, and this one holds only in {holds_in}")
    conflicts = {other.path: other for other in (*unsettled, *nearby.conflicts)}
    for other in conflicts.values() if warn_of_conflicts else ():
        feedback.warn(f"this may conflict with {other.path}; to retire that one: graphify forget {other.id}")
    return Remembered(
        id=memory_id,
        path=path,
        status="reinforced" if nearby.duplicate else "created",
        conflicts=list(conflicts),
        removed=sorted(writer.removed),
        until=draft.until.isoformat() if draft.until and (not nearby.duplicate or nearby.duplicate.until) else None,
        forbids=list(map(str, entries_in(editing.items_of(writer.read_note(path), FORBIDS)))),
    )


def _with_until(draft: Draft, today: date) -> Draft:
    until = draft.until or until_in(draft.text, said_on=today)
    return draft._replace(until=None if until == LASTING else until)


def _to_retire(writer: Writer, supersedes: str | Sequence[str] | None) -> list[Memory]:
    """Find the memories with these ids or names, each once. Raise if one is missing or read-only."""
    names = [supersedes] if isinstance(supersedes, str) else supersedes or []
    found = [find_memory(writer.index, writer.settings, name) for name in names if name]
    by_path = {memory.path: memory for memory in found}
    writer.check_writable(*by_path)
    return list(by_path.values())


def _contradicted(writer: Writer, draft: Draft, *, is_new: bool) -> list[Memory]:
    """Return the memories that a draft reverses, or may. Those for another domain apply to other files."""
    if draft.until:  # an exception for a while
        return []
    verdict = weigh(writer, draft.text, said=draft.trigger, is_new=is_new)
    domains = {other.path: kebab(other.text_of("domain")) or draft.domain for other in verdict.retires + verdict.unsure}
    return [other for other in verdict.retires + verdict.unsure if draft.domain in ("", domains[other.path])]


def _create_linked(
    writer: Writer, draft: Draft, retired: list[Memory], unsettled: list[Memory], about: Sequence[str]
) -> str:
    """Write a new memory with its links, and return its path. It inherits the type and tags of the first it retires."""
    old = retired[0] if retired else None
    given_tags = draft.tags or (old.tags[: memories.MAX_TAGS] if old else [])
    related = related_notes(writer, body_of(draft), given_tags, writer.project, but=[old.path for old in retired])
    tags = given_tags or choose_tags(writer, quotable_body(draft.text), related)
    draft = draft._replace(tags=tags, type=draft.type or (old and old.type) or _guessed_type(draft))
    more: dict[str, object] = {"id": draft.id}
    if links := [writer.link(old.path) for old in retired]:
        more["supersedes"] = links[0] if len(links) == 1 else links
    if unsettled:
        more[MAY_CONFLICT] = [writer.link(other.path) for other in unsettled]
    return create_memory(writer, draft, writer.project, more, list(dict.fromkeys([*about, *related])))


def cleaned(writer: Writer, draft: Draft) -> Draft:
    """Validate a draft, remove its secrets, and put its tags and domain in kebab case."""
    for name, allowed in (("type", (None, *TYPES)), ("source", SOURCES), ("confidence", CONFIDENCES)):
        if getattr(draft, name) not in allowed:
            raise ValueError(f"{name} must be one of {', '.join(filter(None, allowed))}")
    if not 0 <= draft.importance <= 1:
        raise ValueError("importance must be from 0 to 1")
    draft = draft._replace(example=dedent(draft.example))  # or its first line alone would lose its indent
    draft = Draft._make(writer.clean(value) if isinstance(value, str) else value for value in draft)
    if not draft.text:
        raise GraphifyError("there is nothing to remember" + (" but private text" if writer.removed else ""))
    if draft.forbids is not None:
        draft = draft._replace(forbids=entries_given(map(writer.clean, draft.forbids)))
    return draft._replace(tags=clean_tags(writer, draft.tags), domain=kebab(draft.domain))


def create_memory(
    writer: Writer, draft: Draft, project: str, more: Mapping[str, Any], related: Sequence[str] = (), folder: str = ""
) -> str:
    """Write a `cleaned` draft as a note, with no duplicate check. `more` has its `id`, and any other properties."""
    kind = draft.type or "fact"
    properties: dict[str, object] = {"id": "", "type": kind, "created": writer.today, "project": project}
    for name in ("domain", "feature", "source", "confidence", "importance", "trigger"):
        properties[name] = getattr(draft, name)
    if draft.until:
        properties["until"] = draft.until.isoformat()
    if "observations" not in more and (forbids := _forbids_of(draft, kind)) is not None:
        properties[FORBIDS] = forbids
    links = footer(writer, draft.tags, project, related)

    def note(title: str) -> str:
        text = writer.from_template((kind, "memory"), title, {**properties, "reinforced": 0, **more})
        text = _with_body(editing.with_items(text, "tags", draft.tags), draft)  # the tags go after the template's own
        return editing.appended(text, links) if links else text

    title = file_name(draft.title, "") or name_for(draft.text)
    is_tag = writer.index.is_linked(tag_id(title))
    if is_tag or title.lower() in draft.tags:  # it would catch every link that stands for the tag
        title = f"{title} ({kind})"
    return writer.create_note(f"{writer.settings.memory_folder}/{folder or kind}", title, note)


def _forbids_of(draft: Draft, kind: str) -> list[str] | None:
    """Return the entries that were given, or else those that a rule's words imply. None if there is nothing to note."""
    if draft.forbids is not None:
        return list(draft.forbids)
    if kind not in FORBIDDING_TYPES:
        return None
    from graphify.memory.forbids.deriving import derive  # slow to import

    return derive(quotable_body(draft.text), expires=draft.until is not None, domain=draft.domain) or None


def body_of(draft: Draft) -> str:
    """Return a draft's text with its solution and example, as duplicates are compared."""
    return _with_body("", draft._replace(type=None))


def _with_body(note: str, draft: Draft) -> str:
    """Put the draft's text where the template says `{{content}}`, or in its section, or else at the end."""
    text = editing.fit_into_section(draft.text)
    if "{{content}}" in note:
        note = note.replace("{{content}}", text, 1)
    elif heading := {"pattern": "Description", "gotcha": "Problem"}.get(draft.type or ""):
        note = editing.with_section(note, text, heading)
    else:
        note = editing.appended(note, text)
    if draft.solution:
        note = editing.with_section(note, editing.fit_into_section(draft.solution), "Solution")
    if draft.example or draft.example_at:
        note = editing.with_section(note, _example(draft), "Example")
    return note


def _example(draft: Draft) -> str:
    place = " ".join(draft.example_at.replace("`", "").split())
    suffix = re.search(r"\.(\w+)(?::[\d,-]+)?$", place)
    language = re.sub(r"[^\w+#-]", "", draft.language or (suffix[1] if suffix else ""))
    fence = editing.fence_for(draft.example)
    parts = [f"`{place}`" if place else "", f"{fence}{language}\n{draft.example}\n{fence}" if draft.example else ""]
    return "\n\n".join(filter(None, parts))


def _guessed_type(draft: Draft) -> str:
    if draft.solution:
        return "gotcha"
    if draft.example or draft.example_at:
        return "pattern"
    return "preference" if _RULE_WORDS.search(draft.text) or _forbids_of(draft, "preference") else "fact"


def _reinforce_duplicate(writer: Writer, memory: Memory, draft: Draft, retired: list[Memory]) -> str:
    """Reinforce a duplicate, keep whatever else came with the draft, and return the memory's id."""
    writer.check_writable(memory.path)
    writer.project_note(memory.project)  # it records a remote that was added since
    warn_of_copies(writer.index, writer.settings, memory)

    def also(note: str) -> str:
        if retired:
            note = editing.with_items(note, "supersedes", [writer.link(old.path) for old in retired])
        note = editing.with_properties(note, _updated_properties(memory, draft))
        note = with_tags(writer, note, draft.tags, memory.project)
        return _with_leftovers(note, memory, draft)

    reinforced = reinforce(writer, memory, also)
    return memory.id if memory.copy_of else reinforced.id  # the id in a copy is the original's


def _updated_properties(memory: Memory, draft: Draft) -> dict[str, object]:
    changes: dict[str, object] = {}
    if memory.source == "inferred":
        changes["source"] = "explicit" if draft.source == "explicit" else "repeated"
    if CONFIDENCES.index(draft.confidence) < CONFIDENCES.index(memory.confidence):
        changes["confidence"] = draft.confidence
    if draft.importance != Draft._field_defaults["importance"]:
        changes["importance"] = draft.importance
    if memory.until:  # saying a lasting rule again "for this week" does not end it
        changes["until"] = draft.until and draft.until.isoformat()
    if draft.type in RULE_TYPES and TYPES.index(draft.type) < TYPES.index(memory.type):
        changes["type"] = draft.type
    if draft.forbids is not None or FORBIDS not in memory.properties:
        kind = draft.type or _guessed_type(draft)
        if not memory.is_only_observed and (forbids := _forbids_of(draft, kind)) is not None:
            changes[FORBIDS] = forbids
    for name in ("domain", "feature", "trigger"):
        if getattr(draft, name) and not memory.text_of(name):
            changes[name] = getattr(draft, name)
    return changes


def _with_leftovers(note: str, memory: Memory, draft: Draft) -> str:
    """Put what the note has no other place for into list properties, which no rule or briefing shows."""
    if editing.fit_into_section(draft.text) not in text_in(note):
        note = editing.with_items(note, "other_wordings", [draft.text])
    if draft.title and file_name(draft.title, "") != memory.title:
        note = editing.with_items(note, "other_titles", [draft.title])
    for name in ("feature", "trigger"):
        if getattr(draft, name) and memory.text_of(name) not in ("", getattr(draft, name)):
            note = editing.with_items(note, f"other_{name}s", [getattr(draft, name)])
    tags = {kebab(str(tag)) for tag in editing.items_of(note, "tags")}
    return editing.with_items(note, "other_tags", [tag for tag in draft.tags if tag not in tags])
