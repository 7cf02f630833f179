"""The tools that change memories: `store_memory` and `delete_memory`."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, model_validator

from graphify import feedback
from graphify.agent.project_memory import Place
from graphify.claude.mcp.results import Result, cut
from graphify.index.narrowing import narrowed
from graphify.memory.frontmatter import items_of, with_properties
from graphify.memory.lifecycle import archive
from graphify.memory.memories import GLOBAL, RULE_TYPES, TYPES, Memory, find_memories
from graphify.memory.reading import said_in
from graphify.memory.remember import Draft, remember
from graphify.memory.rules import one_line
from graphify.memory.writer import Writer
from graphify.recall.scope import several

_OTHER_TYPE_NAMES = {"project-knowledge": "fact", "tool-use": "fact"}  # claude-recall's
_MAX_RULE = 1000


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


class Storing(NamedTuple):
    place: Place

    def store_memory(
        self,
        content: Annotated[str, Field(description="One rule or fact, worded so that it is clear by itself")],
        metadata: Metadata | None = None,
        scope: Annotated[Literal["project", "universal"], Field(description="universal: in all projects")] = "project",
    ) -> Result:
        """Store a correction, preference, decision or lesson for later conversations, as a note in the user's vault.

        Use it when the user corrects you or asks you to remember something, and after a failure that could recur.
        A memory that says the same is reinforced instead. Secrets are left out.
        """
        return self.place.write_memories(
            lambda writer: _store(writer, content, metadata or Metadata.model_validate({})),
            GLOBAL if scope == "universal" else None,
        )

    def delete_memory(self, id: Annotated[str, Field(description="As search_memory or load_rules shows it")]) -> Result:
        """Retire a memory that is wrong or out of date. Its note moves to the vault's archive."""

        def delete(writer: Writer) -> Result:
            # Not by name, as the command does: names are matched loosely, and nobody is here to see the mistake.
            with narrowed(writer.db):
                found = [one for one in find_memories(writer.db, writer.settings) if id in (one.id, one.path)]
            if len(found) == 1:
                return {"success": True, "id": id, "message": f"Archived as {archive(writer, found[0], 'forgotten')}"}
            paths = " and ".join(one.path for one in found[:5])
            problem = f"{paths} have this id; give a path" if found else "No memory has this id; see search_memory"
            return {"success": False, "id": cut(id, _MAX_RULE), "message": problem}

        return self.place.write_memories(delete)


def _store(writer: Writer, content: str, metadata: Metadata) -> Result:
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
    result: Result = {
        "id": stored.id,
        "success": True,
        "activeRule": f"Stored ({kind}):\n- {cut(one_line(text), _MAX_RULE)}",
        "type": kind,
        "_directive": "Apply this from now on in this conversation. There is no need to call load_rules again."
        if kind in RULE_TYPES
        else "Take this into account from now on. Later conversations find it with search_memory.",
        "path": stored.path,
        "status": stored.status,
    }
    if keys := list(dict.fromkeys(filter(None, [metadata.supersedes, *(old.id for old in retired)]))):
        result |= {"supersededKeys": keys, "_supersessionNotice": "The memories in supersededKeys no longer hold."}
    return result


def type_named(given: str) -> str:
    name = given.strip().lower()
    return _OTHER_TYPE_NAMES.get(name, name)


def _type_of(metadata: Metadata, supersedes: str | None) -> str | None:
    """None leaves it to `remember`, which takes the replaced memory's type, or knows a gotcha by its solution."""
    if (kind := type_named(metadata.type)) in TYPES:
        return kind
    if kind:
        feedback.warn(f"{cut(kind, 40)!r} is no type; there are {', '.join(TYPES)}")
    return None if supersedes or metadata.solution else "preference"


def _overridden(writer: Writer, key: str, text: str) -> list[Memory]:
    """Only in the same project, and never the very rule that is being repeated."""
    return [
        one
        for one in find_memories(writer.db, writer.settings, "instr(properties, 'preference_key')")
        if one.active
        and (one.project, one.text_of("preference_key")) == (writer.project, key)
        and one_line(said_in(writer, one)) != one_line(text)
    ]
