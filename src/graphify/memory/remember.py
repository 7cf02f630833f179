"""Write a memory down, unless the vault has it already."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.queries.memories import GLOBAL, RULE_TYPES, TYPES
from graphify.memory import editing, memories
from graphify.memory.filenames import file_name, kebab
from graphify.memory.footer import clean_tags, footer, with_tags
from graphify.memory.lifecycle import archive, reinforce
from graphify.memory.memories import CONFIDENCES, SOURCES, Memory, find_memory, new_id, text_in, warn_of_copies
from graphify.memory.neighbours import choose_tags, find_nearby_notes, name_for, related_notes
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


@dataclass(frozen=True, kw_only=True)
class Remembered:
    """The memory that was created or reinforced."""

    id: str
    path: str
    status: Literal["created", "reinforced"]
    conflicts: list[str]  # paths of memories that this one may contradict
    removed: list[str]  # the kinds of secret that were left out


def remember(writer: Writer, draft: Draft, supersedes: str | None = None) -> Remembered:
    """Create a memory, or reinforce its duplicate. Archive the one that it `supersedes`."""
    draft = cleaned(writer, draft)
    old = find_memory(writer.index, writer.settings, supersedes) if supersedes else None
    if old:
        writer.check_writable(old.path)
    old_path = old.path if old else None
    body = body_of(draft)
    nearby = find_nearby_notes(writer, body, writer.project, but=old_path, domain=draft.domain, title=draft.title)
    if nearby.duplicate:
        memory_id = _reinforce_duplicate(writer, nearby.duplicate, draft, old)
        path = nearby.duplicate.path
    else:
        inherited_tags = old.tags[: memories.MAX_TAGS] if old else []
        given_tags = draft.tags or inherited_tags
        related = related_notes(writer, body, given_tags, writer.project, but=old_path)
        tags = given_tags or choose_tags(writer, quotable_body(draft.text), related)
        draft = draft._replace(tags=tags, type=draft.type or (old and old.type) or _guessed_type(draft))
        memory_id = new_id()
        more = {"id": memory_id} | ({"supersedes": writer.link(old.path)} if old else {})
        path = create_memory(writer, draft, writer.project, more, related)
    if old:  # last: should we be stopped before this, the link above has retired it already
        archive(writer, old, "superseded", path)
        holds_in = nearby.duplicate.project if nearby.duplicate else writer.project
        if holds_in not in (old.project, GLOBAL):
            feedback.warn(f"the retired memory's project is {old.project}, and this one holds only in {holds_in}")
    for other in nearby.conflicts:
        feedback.warn(f"this may conflict with {other.path}; to retire that one: graphify forget {other.id}")
    return Remembered(
        id=memory_id,
        path=path,
        status="reinforced" if nearby.duplicate else "created",
        conflicts=[other.path for other in nearby.conflicts],
        removed=sorted(writer.removed),
    )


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
    return draft._replace(tags=clean_tags(writer, draft.tags), domain=kebab(draft.domain))


def create_memory(
    writer: Writer, draft: Draft, project: str, more: Mapping[str, Any], related: Sequence[str] = (), folder: str = ""
) -> str:
    """Write a `cleaned` draft as a note, with no duplicate check. `more` has its `id`, and any other properties."""
    kind = draft.type or "fact"
    properties = {"id": "", "type": kind, "created": writer.today, "project": project}
    for name in ("domain", "feature", "source", "confidence", "importance", "trigger"):
        properties[name] = getattr(draft, name)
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
    return "preference" if _RULE_WORDS.search(draft.text) else "fact"


def _reinforce_duplicate(writer: Writer, memory: Memory, draft: Draft, old: Memory | None) -> str:
    """Reinforce a duplicate, keep whatever else came with the draft, and return the memory's id."""
    writer.check_writable(memory.path)
    writer.project_note(memory.project)  # it records a remote that was added since
    warn_of_copies(writer.index, writer.settings, memory)

    def also(note: str) -> str:
        if old:
            note = editing.with_items(note, "supersedes", [writer.link(old.path)])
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
    if draft.type in RULE_TYPES and TYPES.index(draft.type) < TYPES.index(memory.type):
        changes["type"] = draft.type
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
