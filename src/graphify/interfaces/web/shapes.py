"""What the routes take and give. These names are public."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from graphify.memory.memories import GLOBAL
from graphify.memory.task_lines import MAX_TASK, TaskStatus
from graphify.recall.rank import MAX_QUERY

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY)]
Name = Annotated[str, StringConstraints(max_length=200)]
VERSION = "That of the task's row, to refuse the change if the line has changed since"


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a mistyped filter must not widen the answer unnoticed


class Failure(BaseModel):
    detail: str


class Search(Body):
    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY)] = Field(
        "", description="With a filter it may be left out, which lists the newest notes"
    )
    k: int = Field(10, ge=1, le=200, description="At most this many notes")
    project: Name | None = Field(None, description="Only notes of this project")
    budget: int | None = Field(None, ge=1, description="Give whole passages, within this many tokens in all")
    folder: Annotated[str, StringConstraints(max_length=1000)] | None = Field(
        None, description="Only notes in this folder of the vault"
    )
    where: dict[Name, str | int | float | bool] = Field(
        {}, max_length=20, description="Only notes whose properties or inline fields have these values"
    )

    @model_validator(mode="after")
    def _asks_for_something(self) -> "Search":
        if not (self.query or self.project or self.folder or self.where):
            raise ValueError("give a query or a filter")
        return self


class Hit(BaseModel):
    path: str
    title: str
    score: float = Field(description="The best hit has 1")
    confidence: float = Field(description="From 0 to 1, that the note bears on the query; comparable across queries")
    snippet: str
    line: int
    via: list[str] = Field(description="The way through the graph, from the note that matched to this one")
    superseded_by: str | None
    labels: dict[str, str] = Field(description="What to show for the other nodes in `via` and `superseded_by`")
    corrected_query: str | None = Field(description="What was searched for in its place, if the query had a typo")
    location: str


class Hits(BaseModel):
    hits: list[Hit]


class RelatedNote(BaseModel):
    path: str
    title: str
    score: float = Field(description="The best hit has 1")
    reason: str
    via: list[str] = Field(description="The nodes from the note to this one that the reason rests on, if any")


class RelatedNotes(BaseModel):
    hits: list[RelatedNote]


class Question(Body):
    question: Words
    project: Name | None = Field(None, description="Answer only from the notes of this project")
    wait: float = Field(45, gt=0, le=600, description="Seconds for the chat model, after which the notes are quoted")


class Citation(BaseModel):
    path: str
    line: int
    quote: str
    title: str
    location: str


class Answer(BaseModel):
    answered: bool
    answer: str = Field(description="`[1]` in it is the first citation")
    citations: list[Citation]
    model: str | None = Field(description="The chat model that wrote it; null if the notes are quoted")
    corrected_query: str | None = Field(description="What was answered in its place, if the question had a typo")
    model_failure: str | None = Field(description="Why the notes are quoted, though there is a chat model")


class Quotes(BaseModel):
    quoted: Answer
    waiting_for: str | None = Field(description="The chat model that would be asked for an answer")


class Note(BaseModel):
    path: str
    title: str
    text: str = Field(description="Markdown, with its frontmatter")


class Element(BaseModel):
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"] = Field(description="A string is text, and never HTML")


class Backlink(BaseModel):
    path: str
    title: str
    line: int
    quote: str


class Reading(BaseModel):
    path: str
    title: str
    obsidian_url: str
    blocks: list[Element] = Field(description="Those with text have their lines in `data-line` and `data-end`")
    part: int
    parts: int = Field(description="Only a very long note has more than one")
    is_cut: bool = Field(description="Whether the note has more markup than is read")
    line: int | None = Field(description="The one asked for, or the anchor's; null if it is not in this part")
    backlinks: list[Backlink] = Field(description="The first 500, by title")
    backlink_count: int


class Memory(BaseModel):
    id: str
    path: str
    title: str
    type: str
    project: str
    created: str | None
    text: str


class Memories(BaseModel):
    memories: list[Memory]


class DoubtedMemory(BaseModel):
    id: str
    path: str
    project: str
    created: str | None
    until: str | None
    text: str


class UnsettledPair(BaseModel):
    newer: DoubtedMemory
    older: DoubtedMemory


class GoneName(BaseModel):
    name: str
    new_name: str = Field(description="Empty unless git knows a rename")


class Outdated(BaseModel):
    memory: DoubtedMemory
    gone: list[GoneName]


class Doubts(BaseModel):
    pairs: list[UnsettledPair]
    outdated: list[Outdated]


class Settlement(Body):
    path: str = Field(max_length=1000)
    other: str | None = Field(None, max_length=1000, description="The path of the other memory of a pair")
    keep: Literal["newer", "older", "both", "none"] | None = Field(
        None, description="Of a pair: newer, older or both. One memory is kept as it is, or archived with none"
    )

    @model_validator(mode="after")
    def _fits_the_memories(self) -> "Settlement":
        if bool(self.other) == (self.keep in (None, "none")):
            raise ValueError("a pair takes `other`, and `keep` as newer, older or both")
        return self


class Settled(BaseModel):
    kept: list[str] = Field(description="Ids")
    retired: str | None


class Task(BaseModel):
    id: str
    text: str
    status: TaskStatus
    category: str
    blocked: bool
    project: str
    origin: str
    path: str
    line: int


class Tasks(BaseModel):
    tasks: list[Task]


class NewTask(Body):
    text: str = Field(max_length=MAX_TASK)
    category: Name = Field("", description="By default its words choose one")
    project: Name = GLOBAL


class AddedTask(BaseModel):
    task: Task
    status: Literal["created", "unchanged"] = Field(description="`unchanged` if an open task says the same")


class TaskRow(Task):
    mark: str = Field(description="What stands in its box")
    wording: str = Field(description="Its words as they are typed, without its category, `fields` and id")
    content: list[Element | str] = Field(description="Those words, rendered")
    fields: list[str] = Field(description="Its dates and other marks")
    version: str = Field(description="It changes when what follows the box does")


class TaskRows(BaseModel):
    tasks: list[TaskRow]


class TaskChange(Body):
    status: TaskStatus | None = None
    text: str | None = Field(None, max_length=MAX_TASK, description="Its marks, dates and nested lines stay")
    version: Name | None = Field(None, description=VERSION)

    @model_validator(mode="after")
    def _changes_one_thing(self) -> "TaskChange":
        if (self.status is None) == (self.text is None) or (self.status and self.version):
            raise ValueError("give a `status`, or else a `text` and perhaps its `version`")
        return self


class DeletedTask(BaseModel):
    task: Task
    undo: str = Field(description="Restores it, for as long as the server runs")


class Undo(Body):
    undo: Name


class Evidence(BaseModel):
    quote: str
    path: str
    block: str
    observation: str


class Proposal(BaseModel):
    id: str
    project: str
    change: str
    name: str
    text: str
    score: float
    evidence: list[Evidence]


class Proposals(BaseModel):
    proposals: list[Proposal]


class Decision(Body):
    project: Name = Field(description="The proposal's own, since two projects may have the same id")
    status: Literal["approved", "rejected"]


class Decided(BaseModel):
    path: str | None = Field(description="The file that holds an approved proposal now")


class HookError(BaseModel):
    time: datetime
    event: str
    message: str


class Hooks(BaseModel):
    last_activity: datetime | None
    errors: list[HookError] = Field(description="The last five of this week, newest first, from all vaults")


class Waiting(BaseModel):
    observations: int
    jobs: int


class Nightly(BaseModel):
    time: datetime
    headline: str
    problems: list[str]
    report: str | None


class Health(BaseModel):
    vault: str
    revision: str = Field(description="It changes whenever a note does")
    hooks: Hooks
    waiting: Waiting
    nightly: Nightly | None
