"""Read transcripts for what the hooks would have kept of them, and save that: memories first, and then notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from graphify.agent.capture.change_gate import likelihood_of, passages_to_weigh
from graphify.agent.capture.memories import is_overtaken, save_old_captures
from graphify.agent.capture.noted import Noted
from graphify.agent.capture.prompts import Capture, captures_in
from graphify.agent.conversations.ledger import Erased, read_entry
from graphify.agent.conversations.lines import Bookmark
from graphify.agent.conversations.reading import Conversation, read_conversation
from graphify.agent.conversations.saving import Status, save_conversation
from graphify.agent.importers.history.layout import Source
from graphify.agent.importers.history.receipts import Receipts
from graphify.agent.jobs import digest_of, last_captured, mark_captured
from graphify.errors import GraphifyError
from graphify.memory.memories import GLOBAL, find_memories
from graphify.memory.neighbours import name_for
from graphify.memory.reversals.judging import Judgement
from graphify.memory.writer import Writer
from graphify.support.buffer import Buffer
from graphify.support.secret_filter import redact

_MOSTLY = 0.8  # of a prompt's characters
_OPENING = 40  # characters by which a script's prompts are alike
_SCRIPT_RUNS = 3
_MOST_WEIGHED = 150  # prompts in one run; the model takes about a third of a second for each


class ModelError(GraphifyError):
    """The model for changes of mind cannot be run."""


class Prompt(NamedTuple):
    """A prompt that holds a memory, or may reverse one."""

    key: str  # the same in every transcript that repeats it
    turn: str
    time: datetime
    captures: list[Capture]
    folder: Path
    passage: str = ""  # for the model to weigh


class Transcript(NamedTuple):
    """The little that is held of a transcript while the others are read."""

    source: Source
    folder: Path
    session: str
    origin: str
    started: datetime
    prompts: list[Prompt]
    off_record: bool
    taken_back: list[str]
    one_shot: str  # a digest of how its prompt opens, if it is a single run of `claude -p`
    damaged: int  # lines
    bookmark: Bookmark


def read_transcript(source: Source, folder: Path) -> Transcript:
    """Read a transcript as far as it went when it was found."""
    conversation = read_conversation(source.file, size=source.size)
    started = conversation.started or datetime.fromtimestamp(source.modified)
    is_one_shot = conversation.is_headless and len(conversation.turns) == 1
    return Transcript(
        source=source,
        folder=folder,
        session=conversation.id,
        origin=conversation.origin,
        started=started,
        prompts=list(_prompts_in(conversation, folder, started, is_one_shot=is_one_shot)),
        off_record=conversation.off_record,
        taken_back=conversation.taken_back,
        one_shot=digest_of(conversation.turns[0].prompt[:_OPENING]) if is_one_shot else "",
        damaged=conversation.damaged,
        bookmark=conversation.bookmark,
    )


def _prompts_in(conversation: Conversation, folder: Path, time: datetime, *, is_one_shot: bool) -> Iterator[Prompt]:
    for turn in conversation.turns:
        time = min(turn.time or time, datetime.now())
        if not captures_in(turn.prompt) and not passages_to_weigh(turn.prompt):
            continue
        # The whole prompt is filtered, since a private span or a key may run over sentences.
        prompt = redact(turn.prompt, contacts=False)[0]
        captures = captures_in(prompt)
        passage = next(iter(passages_to_weigh(prompt)), "")
        # "Review this diff. Always answer in JSON." is meant for that run.
        if is_one_shot and sum(len(capture.trigger) for capture in captures) < _MOSTLY * len(prompt):
            captures = [capture for capture in captures if capture.label == "remember"]
            passage = ""
        if captures or passage:
            key = digest_of(f"{conversation.folder} {turn.time.timestamp() if turn.time else turn.id} {turn.prompt}")
            yield Prompt(key, turn.id, time, captures, folder, passage)


def prompts_in_order(transcripts: list[Transcript]) -> list[Prompt]:
    """Return each prompt once, oldest first. What one fork takes off the record is off it in the others too."""
    off_record = {transcript.origin for transcript in transcripts if transcript.off_record}
    taken_back = {(transcript.origin, turn) for transcript in transcripts for turn in transcript.taken_back if turn}
    prompts = {
        prompt.key: prompt
        for transcript in transcripts
        for prompt in transcript.prompts
        if transcript.origin not in off_record and (transcript.origin, prompt.turn) not in taken_back
    }
    return sorted(prompts.values(), key=lambda prompt: prompt.time)


def with_likeliest_passages(prompts: list[Prompt]) -> list[Prompt]:
    """Keep only the passages that sound most like a change of mind. A prompt that is left with nothing is dropped."""
    newest_first = (prompt for prompt in reversed(prompts) if prompt.passage)
    likeliest = sorted(newest_first, key=lambda prompt: -likelihood_of(prompt.passage))[:_MOST_WEIGHED]
    keys = {prompt.key for prompt in likeliest}
    kept = (prompt if prompt.key in keys else prompt._replace(passage="") for prompt in prompts)
    return [prompt for prompt in kept if prompt.captures or prompt.passage]


def scripted_runs(transcripts: list[Transcript]) -> set[str]:
    """Return the origins of single headless runs that open like several others. A program wrote those prompts."""
    alike: dict[str, set[str]] = defaultdict(set)
    for transcript in transcripts:
        if transcript.one_shot:
            alike[transcript.one_shot].add(transcript.origin)
    return {origin for origins in alike.values() if len(origins) >= _SCRIPT_RUNS for origin in origins}


def save_prompt(writer: Writer, buffer: Buffer, receipts: Receipts, prompt: Prompt) -> list[Noted]:
    """Save a prompt's memories under its own date, and return what was created or retired."""
    if prompt.key in receipts.prompts:
        return []
    said = prompt.time.timestamp()
    earlier = {memory for memory, time in receipts.said.items() if time <= said}
    weighed = _weighed(writer, prompt)
    captures = _unheard(writer, buffer, weighed, prompt.time)
    saved = save_old_captures(writer, captures, said=prompt.time, earlier=earlier, by_model=weighed)
    receipts.said |= {noted.memory: said for noted in saved if noted.memory}
    receipts.prompts.add(prompt.key)
    for capture in prompt.captures:  # or the hooks would find it again when the conversation is resumed
        mark_captured(buffer, capture.text, when=max(said, last_captured(buffer, capture.text)))
    return saved


def _weighed(writer: Writer, prompt: Prompt) -> dict[Capture, Judgement | None]:
    """Return a prompt's captures and those that the model adds, each with the rules that the model finds reversed."""
    weighed: dict[Capture, Judgement | None] = dict.fromkeys(prompt.captures)
    if not prompt.passage:
        return weighed
    from graphify.agent.capture.changes import changes_in, standing_rules  # only with a model

    rules = standing_rules(writer, [prompt.passage], said_at=prompt.time.timestamp())
    try:
        changes = changes_in([prompt.passage], prompt.captures, rules)
    except GraphifyError as error:
        raise ModelError(str(error)) from error
    for change in changes:
        if change.instead_of:
            del weighed[change.instead_of]
        weighed[change.capture] = change.rules
    return weighed


def likely_memories(writer: Writer, buffer: Buffer, prompt: Prompt) -> list[Capture]:
    """Return the captures that `save_prompt` would save if this prompt were the only one."""
    unheard = _unheard(writer, buffer, prompt.captures, prompt.time)
    stated = [capture for capture in unheard if capture.label != "retract"]
    return [capture for capture in stated if not is_overtaken(writer, capture, prompt.time.date())]


def _unheard(writer: Writer, buffer: Buffer, captures: Iterable[Capture], said: datetime) -> list[Capture]:
    """Leave out what was purged, and what was captured then or since: if that is gone, the user removed it."""
    erased = Erased(buffer)

    def was_heard(capture: Capture) -> bool:
        if last_captured(buffer, capture.text) < said.timestamp():
            return False
        namesakes = find_memories(writer.index, writer.settings, paths=writer.notes_called(name_for(capture.text)))
        is_another_projects = any(memory.project not in (writer.project, GLOBAL) for memory in namesakes)
        return not is_another_projects

    return [capture for capture in captures if not was_heard(capture) and not erased.is_in(capture.text)]


def save_note(writer: Writer, buffer: Buffer, receipts: Receipts, transcript: Transcript, *, dry_run: bool) -> Status:
    """Write or update a conversation's note."""
    source = transcript.source
    conversation = read_conversation(source.file, size=source.size, bookmark=transcript.bookmark)
    is_state_lost = transcript.origin in receipts.noted and not read_entry(buffer, conversation.note_id).transcripts
    if is_state_lost and not conversation.off_record:
        return "unchanged"  # nothing tells any more whether it was deleted, or what was purged from it
    status = save_conversation(writer, conversation, dry_run=dry_run).status
    if status in ("created", "updated", "unchanged", "deleted") and not dry_run:
        receipts.noted.add(transcript.origin)
    return status
