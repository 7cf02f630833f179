"""Gather what a conversation's note is to say. This needs neither the vault's lock nor its index."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from graphify.agent.capture.prompts import captures_in
from graphify.agent.conversations.conclusions import Conclusions, conclusions_of
from graphify.agent.conversations.ledger import Entry, Erased, read_entry, read_on
from graphify.agent.conversations.prose import Exchange, exchanges_in
from graphify.agent.conversations.reading import Conversation
from graphify.agent.jobs import digest_of
from graphify.agent.observations.paths import file_in_project, is_in_project
from graphify.agent.observations.screen import is_withheld
from graphify.settings import VaultSettings
from graphify.support.buffer import Buffer
from graphify.support.secret_filter import redact

_MOST_FILES = 12


class Account(NamedTuple):
    """A conversation, with its forks, as its note tells it."""

    id: str  # of the note
    entry: Entry
    conversation: Conversation
    exchanges: list[Exchange]
    conclusions: Conclusions | None  # None if it is slight or off the record
    files: list[str]
    memory_keys: list[tuple[str, str]]  # a property and its value, by which each of its memories is found

    @property
    def digest(self) -> str:
        """Differs when the note would. A model's summary may draw on any turn."""
        turns = len(self.conversation.turns) if self.entry.summarised else 0
        return digest_of(repr((self.conclusions, self.files, self.memory_keys, turns)))


def account_of(conversation: Conversation, buffer: Buffer, settings: VaultSettings) -> Account:
    """Return what the note of a conversation should say now."""
    note_id = conversation.note_id
    entry = read_entry(buffer, note_id)
    own = str(conversation.transcript)
    if not entry.off_record and not all(map(os.path.exists, entry.transcripts)):
        # The client has deleted a fork's transcript. The note is all that is left of it, so it stays as it is.
        is_moved = all(Path(path).name == conversation.transcript.name for path in entry.transcripts)
        if not is_moved and not conversation.off_record:
            note_id = f"c{digest_of(conversation.id)[:10]}"
            entry = read_entry(buffer, note_id)
    others = [path for path in entry.transcripts if path != own and os.path.exists(path)]
    forks = [read_on(buffer, Path(path)) for path in others]
    sessions = sorted({conversation.id, *(fork.id for fork in forks)})
    conversation = _merged(conversation, forks)
    entry = entry._replace(transcripts=sorted([own, *others]), off_record=entry.off_record or conversation.off_record)
    if entry.off_record:
        return Account(note_id, entry, conversation, [], None, [], [])

    files = _changed_files(conversation)
    exchanges = exchanges_in(conversation, contacts=settings.redact_contacts)
    conclusions = conclusions_of(exchanges)
    keys = [("conversation", session) for session in sessions]
    if conclusions:
        conclusions = _without_erased(conclusions, Erased(buffer))
        keys += _memory_keys(conversation)
    return Account(note_id, entry, conversation, exchanges, conclusions, files, keys)


def _merged(conversation: Conversation, forks: list[Conversation]) -> Conversation:
    """Add the turns of the forks: first the shared ones, and then each one's own, so that answers follow questions."""
    if not forks:
        return conversation
    for fork in forks:
        conversation.unquotable.update(fork.unquotable)
    parts = sorted([conversation, *forks], key=lambda part: (part.turns and part.turns[-1].time) or datetime.min)
    taken_back = {turn_id for part in parts for turn_id in part.taken_back}
    turns = {turn.id: turn for part in parts for turn in part.turns if turn.id not in taken_back}
    return conversation._replace(turns=list(turns.values()), off_record=any(part.off_record for part in parts))


def _changed_files(conversation: Conversation) -> list[str]:
    """Return the project's files that were changed first. A withheld one is not named, here or in a quote."""
    folder = conversation.folder
    files: list[str] = []
    for file in dict.fromkeys(file for turn in conversation.turns for file in turn.files):
        if len(files) == _MOST_FILES or not folder or not is_in_project(file, folder):
            continue
        if is_withheld(os.path.join(folder, file)):
            conversation.unquotable.add_name(os.path.basename(file))
        else:
            files.append(file_in_project(file, folder))
    return files


def _without_erased(conclusions: Conclusions, erased: Erased) -> Conclusions | None:
    kept = [[line for line in part if not any(erased.is_in(quote.text) for quote in line)] for part in conclusions]
    return Conclusions(*kept) if any(kept) else None


def _memory_keys(conversation: Conversation) -> list[tuple[str, str]]:
    keys = []
    for turn in conversation.turns:
        keys += [("id", memory_id) for memory_id in turn.memory_ids]
        if captures_in(turn.prompt):
            for capture in captures_in(redact(turn.prompt, contacts=False)[0]):
                keys += [("trigger", capture.trigger), ("other_triggers", capture.trigger)]
    return keys
