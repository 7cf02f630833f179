"""Store and delete memories as an agent asks, in the terms of claude-recall's tools."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, model_validator

from graphify import feedback
from graphify.index.narrowing import narrowed
from graphify.memory.frontmatter import items_of, with_properties
from graphify.memory.lifecycle import archive
from graphify.memory.memories import RULE_TYPES, TYPES, Memory, find_memories
from graphify.memory.reading import one_line, said_in
from graphify.memory.remember import Draft, Remembered, remember
from graphify.memory.writer import Writer
from graphify.recall.scope import several
from graphify.words import truncate

_OTHER_TYPE_NAMES = {"project-knowledge": "fact", "tool-use": "fact"}  # claude-recall's


class Metadata(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = Field("", description=f"{', '.join(TYPES)}. The default is preference.")
    tags: list[str] | str = Field([], description="Up to five")
    domain: str = Field("", description="The part of the project, such as backend")
    solution: str = Field("", description="For a gotcha, whose content is the problem")
    supersedes: str = Field("", description="The id of a memory that this one replaces")
    sticky: bool = Field(False, description="Give it the highest importance")
    preference_key: str = Field("", description="A name for what the rule settles, such as indentation")
    isOverride: bool = Field(False, description="Retire the earlier memories with this preference_key")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class Stored(NamedTuple):
    memory: Remembered
    text: str  # on one line, without secrets
    type: str
    is_rule: bool
    superseded: list[str]  # ids


def delete(writer: Writer, memory_id: str) -> tuple[str | None, list[str]]:
    """Not by name, as `forget` does: names are matched loosely, and nobody is here to see a mistake."""
    with narrowed(writer.index):
        found = [one for one in find_memories(writer.index, writer.settings) if memory_id in (one.id, one.path)]
    archived_as = archive(writer, found[0], "forgotten") if len(found) == 1 else None
    return archived_as, [one.path for one in found]


def store(writer: Writer, content: str, metadata: Metadata) -> Stored:
    text = writer.clean(content)
    writer.removed.clear()  # `remember` cleans the content too, and what is left out would count twice
    key = " ".join(writer.clean(metadata.preference_key).split())
    retired = _overridden(writer, key, text) if key and metadata.isOverride else []
    supersedes = metadata.supersedes or (retired[0].path if retired else None)
    draft = Draft(
        content,
        _type_of(metadata, supersedes),
        several(metadata.tags),
        domain=metadata.domain,
        importance=1.0 if metadata.sticky else 0.5,
        solution=metadata.solution,
    )
    stored = remember(writer, draft, supersedes)
    for old in retired:
        if old.path != stored.path and writer.files.exists(writer.on_disk(old.path)):
            archive(writer, old, "superseded", stored.path)
    more: dict[str, object] = {"preference_key": key} if key else {}
    if metadata.sticky:  # also for a memory that was there already
        more["importance"] = 1.0
    if more:
        writer.edit_note(stored.path, lambda note: with_properties(note, more))
    if metadata.model_extra:
        feedback.warn(f"this metadata is not kept: {', '.join(metadata.model_extra)}")

    kind = str(*items_of(writer.read_note(stored.path), "type")[:1]).lower()
    superseded = list(dict.fromkeys(filter(None, [metadata.supersedes, *(old.id for old in retired)])))
    return Stored(stored, one_line(text), kind, is_rule=kind in RULE_TYPES, superseded=superseded)


def type_named(given: str) -> str:
    name = given.strip().lower()
    return _OTHER_TYPE_NAMES.get(name, name)


def _type_of(metadata: Metadata, supersedes: str | None) -> str | None:
    """None leaves it to `remember`, which takes the replaced memory's type, or knows a gotcha by its solution."""
    if (kind := type_named(metadata.type)) in TYPES:
        return kind
    if kind:
        feedback.warn(f"{truncate(kind, 40)!r} is no type; there are {', '.join(TYPES)}")
    return None if supersedes or metadata.solution else "preference"


def _overridden(writer: Writer, key: str, text: str) -> list[Memory]:
    """Only in the same project, and never the very rule that is being repeated."""
    return [
        one
        for one in find_memories(writer.index, writer.settings, containing="preference_key")
        if one.active
        and (one.project, one.text_of("preference_key")) == (writer.project, key)
        and one_line(said_in(writer, one)) != one_line(text)
    ]
