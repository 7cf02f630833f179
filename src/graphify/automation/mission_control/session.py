"""A vault that the threads of a server share. See `Vault.session`."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from graphify.agent.learnings.actions import WaitingProposal, decide_proposal
from graphify.agent.rule_files.ledger import folders_with_generated_files
from graphify.agent.rule_files.refresh import refresh_project_files
from graphify.analysis.ask import Answer, answer_from, question_to_answer, quoted_answer
from graphify.automation.mission_control.drawing import Drawing
from graphify.automation.mission_control.images import image_url
from graphify.automation.mission_control.outside import ServedReader, outside_paths
from graphify.automation.mission_control.reading import Reading, render, source_of
from graphify.automation.mission_control.task_list import TaskList
from graphify.automation.mission_control.turns import Turns
from graphify.errors import GraphifyError
from graphify.export.as_html import scripts
from graphify.memory.lifecycle import forget
from graphify.memory.memories import Memory
from graphify.memory.settling import Doubts, Settled, find_doubts, settle
from graphify.memory.webhook import send_new_tasks
from graphify.memory.writer import Writer, write
from graphify.models.chat import chat_for
from graphify.notes.paths import normalise
from graphify.recall import rank
from graphify.recall.hit import Hit
from graphify.recall.related import Related
from graphify.support.buffer import using_buffer
from graphify.support.hook_log import recent_errors
from graphify.support.sql import read_meta

# The last row of each, since the page asks every few seconds and `time` has no index.
_LONG_TABLES = ("observations", "jobs", "injections")
_LAST_ROWS = [f"SELECT time FROM {table} ORDER BY rowid DESC LIMIT 1" for table in _LONG_TABLES]
_ACTIVITY = [*_LAST_ROWS, "SELECT max(time) FROM heard", "SELECT max(time) FROM transcripts"]


class VaultSession:
    """A vault shared by a server's threads. It shows all projects, only files inside the vault, and every edit."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.drawing = Drawing(root)
        self._turns = Turns(root)
        self._read = self._turns.read
        self.tasks = TaskList(root, self._turns)

    def recall(self, query: str, k: int, **options: Any) -> list[Hit]:
        """Return the `k` best notes for the query. The options are those of `Vault.recall`."""
        question = rank.question_for(self.root, query, k=k, **options)
        return self._read(lambda reader: reader.recall(question))

    def related(self, path: str, k: int) -> list[Related] | None:
        """Return up to `k` notes that a note should link to, or None if it is missing, private or outside the vault."""
        return self._read(lambda reader: reader.related(path, k))

    def ask(self, text: str, *, project: str | None, wait: float) -> Answer:
        """Answer a question from the notes, with citations. If the chat model fails or takes too long, quote them."""
        question = question_to_answer(self.root, text, project)
        evidence = self._read(lambda reader: reader.evidence(question))
        try:
            return answer_from(self.root, question, evidence, wait=wait)  # not in a turn: a slow model holds up nobody
        except GraphifyError as error:  # the model's settings are wrong
            return replace(answer_from(self.root, question, evidence, use_model=False), model_failure=str(error))

    def quotes(self, text: str, *, project: str | None) -> tuple[Answer, str | None]:
        """Return what the notes say, to show while `ask` waits, and the chat model that it waits for, if any."""
        question = question_to_answer(self.root, text, project)
        evidence = self._read(lambda reader: reader.evidence(question))
        chat = chat_for("answer") if evidence.passages else None
        return replace(quoted_answer(evidence), corrected_query=evidence.corrected_query), chat.name if chat else None

    def script_hashes(self) -> str:
        """Return the hashes of the drawn page's scripts, for a content security policy."""
        return scripts()["script_hashes"]

    def read(self, path: str) -> tuple[str, str] | None:
        """Return a note's title and text, or None if it is missing, private or outside the vault."""
        return self._read(lambda reader: reader.title_and_text(path))

    def reading(self, path: str, *, line: int | None, anchor: str, part: int | None) -> Reading | None:
        """Return a note rendered for reading, or None if it is missing, private or outside the vault."""
        source = self._read(lambda reader: source_of(reader, path))
        return source and render(source, line=line, anchor=anchor, part=part)  # outside the lock: it may be long

    def image(self, path: str) -> str | None:
        """Return an image as a `data:` URL, or None if it is missing, excluded, too large or outside the vault."""
        return self._read(lambda reader: image_url(reader, path))

    def memories(self, limit: int) -> list[tuple[Memory, str, str]]:
        """Return the newest active memories, each with its title and text."""
        return self._read(lambda reader: reader.newest_memories(limit))

    def doubts(self) -> Doubts:
        """Return the unsettled pairs, and the memories that name what is gone."""
        return self._read(lambda reader: find_doubts(reader, withheld=reader.outside))

    def settle(self, path: str, other: str | None, keep: str | None) -> Settled | None:
        """Settle a doubt as `Vault.settle` does; to `keep` "none" archives the memory. None if it is not served."""

        def change(writer: Writer) -> Settled | None:
            reader = ServedReader(self.root, writer.index, outside_paths(self.root, writer.index))
            if not all(map(reader.serves, filter(None, (path, other)))):
                return None
            if keep == "none" and not other:
                return Settled([], forget(writer, path).id)
            return settle(writer, path, other, keep)

        def change_and_refresh() -> Settled | None:
            settled = write(self.root, change, folder=Path.home())
            for folder in folders_with_generated_files(self.root) if settled else ():
                refresh_project_files(self.root, folder)
            return settled

        return self._turns.write(change_and_refresh)

    def send_new_tasks(self) -> None:
        """Post the tasks that wait for the user's webhook, if there is one."""
        send_new_tasks(self.root)

    def proposals(self) -> list[WaitingProposal]:
        """Return the proposals that wait for a decision."""
        return self._read(ServedReader.proposals)

    def decide(self, proposal_id: str, status: Literal["approved", "rejected"], *, project: str) -> str | None:
        """Approve or reject a proposal."""
        return self._turns.write(lambda: decide_proposal(self.root, project, proposal_id, status))

    def revision(self) -> str:
        """Return a text that changes whenever a note does."""
        return self._read(lambda reader: reader.revision)

    def health(self) -> dict[str, object]:
        """Return what the hooks and the nightly run last did, their errors, and how much work waits."""
        revision = self.revision()
        with using_buffer(self.root, timeout=5) as buffer:
            times = [time for query in _ACTIVITY for (time,) in buffer.execute(query) if time]
            (observations,) = buffer.execute("SELECT count(*) FROM observations WHERE processed IS NULL").fetchone()
            (jobs,) = buffer.execute("SELECT count(*) FROM jobs").fetchone()
            night = read_meta(buffer, "nightly")
        errors = []
        for time, event, message in reversed(recent_errors()):
            with suppress(ValueError):  # a line that a full disk cut short
                errors.append({"time": datetime.fromisoformat(time).astimezone(), "event": event, "message": message})
        last_activity = datetime.fromtimestamp(max(times)).astimezone() if times else None
        return {
            "vault": normalise(self.root.name),
            "revision": revision,
            "hooks": {"last_activity": last_activity, "errors": errors},
            "waiting": {"observations": observations, "jobs": jobs},
            "nightly": json.loads(night) if night else None,
        }
